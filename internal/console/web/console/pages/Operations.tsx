import { Link } from "wouter";
import { itemAddress } from "../address";
import { graphql } from "../api/graphql";
import { time, words } from "../format";
import { UndoButton } from "../impact/ImpactDialog";
import { Page, Section } from "../ui/Page";
import { Table } from "../ui/Table";
import { Holds } from "./holds";

const OperationsQuery = graphql(`
  query Operations($after: String) {
    operations(first: 25, after: $after) {
      nodes {
        id
        kind
        status
        actor
        reason
        createdAt
        summary
        report { __typename ... on DeleteEntityReport { mode } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Operations() {
  return (
    <Page title="Operations and holds" about="What is protected, and what has been done.">
      <Section title="Holds">
        <Holds />
      </Section>
      <Section title="Audit log">
        <Table
          query={OperationsQuery}
          variables={{}}
          pick={({ operations }) => operations}
          rowKey={({ id }) => id}
          empty="Nothing has been deleted yet."
          columns={{
            Operation: ({ id, kind, status }) => (
              <>
                <Link href={itemAddress("operations", id)}>{words(kind)}</Link>{" "}
                {status !== "DONE" && <span className="badge warning">{words(status)}</span>}
                <small>No. {id}</small>
              </>
            ),
            Impact: ({ summary, reason }) => (
              <>
                {summary}
                {reason && <small>Reason: {reason}</small>}
              </>
            ),
            When: ({ createdAt, actor }) => (
              <>
                <time>{time(createdAt)}</time>
                <small>by {actor}</small>
              </>
            ),
            "[Actions]": ({ id, report }) => <UndoButton operation={id} report={report} />,
          }}
        />
      </Section>
    </Page>
  );
}
