import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { readOptions } from "../api/client";
import type { Document } from "../api/graphql";
import { number } from "../format";
import { Choice } from "./fields";
import type { Selection } from "./selection";
import { Empty, Loaded } from "./states";

interface Connection<Row> {
  nodes: Row[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface Props<Result, Variables, Row> {
  /** A query that takes the cursor as `$after`. */
  query: Document<Result, Variables>;
  variables: NoInfer<Variables>;
  pick: (result: Result) => Connection<Row> | undefined;
  rowKey: (row: Row) => string;
  /** The cells by heading. A heading in brackets is only for screen readers. */
  columns: Record<string, (row: Row) => ReactNode>;
  empty: ReactNode;
  /** Gives each row a checkbox, and shows the actions on the ticked rows. */
  select?: { selection: Selection; actions: ReactNode } | undefined;
  /** Names a row's checkbox, where its key would mean nothing to a reader. */
  label?: (row: Row) => string;
}

/** Shows a connection one cursor page at a time, so that its length costs nothing. */
export function Table<Result, Variables, Row>(props: Props<Result, Variables, Row>) {
  const { query, variables, pick, rowKey, columns, empty, select, label = rowKey } = props;
  const list = JSON.stringify(variables);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  // A cursor means nothing under another filter.
  const cursors = trail.list === list ? trail.cursors : [];
  const page = useQuery({
    ...readOptions(query, { ...variables, after: cursors.at(-1) }),
    placeholderData: keepPreviousData,
  });
  const stale = page.isPlaceholderData;

  return (
    <Loaded query={page}>
      {(result) => {
        const { nodes = [], pageInfo } = pick(result) ?? {};
        const next = pageInfo?.hasNextPage ? pageInfo.endCursor : null;
        if (nodes.length === 0 && cursors.length === 0) return <Empty>{empty}</Empty>;
        return (
          <>
            <div inert={stale} aria-busy={stale}>
              {select && <Toolbar page={nodes.map(rowKey)} {...select} />}
              <div className="card table">
                <table>
                  <thead>
                    <tr>
                      {select && <Heading name="[Select]" />}
                      {Object.keys(columns).map((name) => (
                        <Heading key={name} name={name} />
                      ))}
                    </tr>
                  </thead>
                  <tbody>
                    {nodes.map((row) => (
                      <tr key={rowKey(row)}>
                        {select && (
                          <td>
                            <Tick selection={select.selection} rowKey={rowKey(row)} label={label(row)} />
                          </td>
                        )}
                        {Object.entries(columns).map(([name, cell]) => (
                          <td key={name} data-label={isUnseen(name) ? undefined : name}>
                            {cell(row)}
                          </td>
                        ))}
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>
            </div>
            {(next !== null || cursors.length > 0) && (
              <nav className="pager" aria-label="Pages of the list">
                <button
                  className="button plain"
                  disabled={cursors.length === 0}
                  onClick={() => setTrail({ list, cursors: cursors.slice(0, -1) })}
                >
                  Previous
                </button>
                <span role="status">Page {cursors.length + 1}</span>
                <button
                  className="button plain"
                  disabled={!next}
                  onClick={() => next && !stale && setTrail({ list, cursors: [...cursors, next] })}
                >
                  Next
                </button>
              </nav>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

const isUnseen = (heading: string) => heading.startsWith("[");

function Heading({ name }: { name: string }) {
  if (!isUnseen(name)) return <th scope="col">{name}</th>;
  return (
    <th scope="col" className="narrow">
      <span className="unseen">{name.slice(1, -1)}</span>
    </th>
  );
}

function Tick({ selection: { keys, set }, rowKey, label }: { selection: Selection; rowKey: string; label: string }) {
  return (
    <input
      type="checkbox"
      aria-label={`Select ${label}`}
      checked={keys.includes(rowKey)}
      onChange={(event) => set([rowKey], event.target.checked)}
    />
  );
}

function Toolbar({
  selection: { keys, set, clear },
  actions,
  page,
}: {
  selection: Selection;
  actions: ReactNode;
  page: string[];
}) {
  return (
    <div className="toolbar">
      <div className="actions">
        <Choice checked={page.every((key) => keys.includes(key))} onChange={(ticked) => set(page, ticked)}>
          Select this page
        </Choice>
        {keys.length > 0 && (
          <button className="link" onClick={clear}>
            Clear {number(keys.length)} selected
          </button>
        )}
      </div>
      {actions}
    </div>
  );
}
