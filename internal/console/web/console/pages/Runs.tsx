import { Link } from "wouter";
import { itemAddress } from "../address";
import { graphql } from "../api/graphql";
import { time } from "../format";
import { Page } from "../ui/Page";
import { Table } from "../ui/Table";
import { RollbackButton, RunStatus } from "./Run";

const RunsQuery = graphql(`
  query Runs($after: String) {
    runs(first: 50, after: $after) {
      nodes {
        id
        status
        startedAt
        lastWriteAt
        unsafeEntities(first: 1) { nodes }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Runs() {
  return (
    <Page title="Runs" about="Each ingestion, newest first. Any of them can be rolled back, in any order.">
      <Table
        query={RunsQuery}
        variables={{}}
        pick={({ runs }) => runs}
        rowKey={({ id }) => id}
        empty="Nothing has been ingested under a run id yet."
        columns={{
          Run: ({ id }) => <Link href={itemAddress("runs", id)}>{id}</Link>,
          Status: ({ status, unsafeEntities }) => (
            <>
              <RunStatus status={status} />{" "}
              {unsafeEntities.nodes.length > 0 && <span className="badge warning">Needs a decision</span>}
            </>
          ),
          Started: ({ startedAt }) => <time>{time(startedAt)}</time>,
          "Last write": ({ lastWriteAt }) => <time>{time(lastWriteAt)}</time>,
          "[Actions]": ({ id, status }) => status === "ACTIVE" && <RollbackButton runId={id} />,
        }}
      />
    </Page>
  );
}
