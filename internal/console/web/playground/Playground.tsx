import { GraphiQL, type GraphiQLProps } from "graphiql";
import "graphiql/style.css";
import { useCallback } from "react";
import { post } from "../session/api";
import { ApplyBar } from "./ApplyBar";
import { exampleTabs } from "./examples";
import "./playground.css";

type Fetcher = GraphiQLProps["fetcher"];

export function Playground({ onRefused }: { onRefused: () => void }) {
  const fetcher = useCallback<Fetcher>(
    async (request, options) => {
      const response = await post(request, options?.headers);
      if (response.status === 401) onRefused();
      return (await response.json()) as object;
    },
    [onRefused],
  );

  return (
    <GraphiQL fetcher={fetcher} defaultTabs={exampleTabs} defaultQuery="" defaultEditorToolsVisibility="variables">
      <GraphiQL.Logo>
        <a className="graphiql-logo-link" href="/">
          Winnow console →
        </a>
      </GraphiQL.Logo>
      <GraphiQL.Footer>
        <ApplyBar />
      </GraphiQL.Footer>
    </GraphiQL>
  );
}
