import { request, useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { count, time, words } from "../format";
import { CsvButton } from "../impact/CsvButton";
import type { Report } from "../impact/describe";
import {
  Deletion,
  Outcome,
  PolicyChange,
  Purge,
  ReferenceDeletion,
  Restoration,
  Rollback,
  VersionDeletion,
} from "../impact/fragments";
import { UndoButton } from "../impact/ImpactDialog";
import { ImpactView } from "../impact/ImpactView";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Facts, Json } from "../ui/values";

const OperationQuery = graphql(
  `
  query Operation($id: ID!, $whole: Boolean! = false) {
    operation(id: $id) {
      kind
      status
      actor
      reason
      createdAt
      input
      summary
      pendingObjects
      lastError
      report { ...Outcome ...Deletion ...Restoration ...ReferenceDeletion ...Rollback ...VersionDeletion ...PolicyChange ...Purge }
    }
  }
`,
  [Outcome, Deletion, Restoration, ReferenceDeletion, Rollback, VersionDeletion, PolicyChange, Purge],
);

// A request may have seven whole lists, and the reports have more between them. So they are asked for in two halves.
const WholeEntityReport = graphql(
  `
  query WholeEntityReport($id: ID!, $whole: Boolean! = true) {
    operation(id: $id) { report { ...Outcome ...Deletion ...Restoration ...ReferenceDeletion } }
  }
`,
  [Outcome, Deletion, Restoration, ReferenceDeletion],
);

const WholeOtherReport = graphql(
  `
  query WholeOtherReport($id: ID!, $whole: Boolean! = true) {
    operation(id: $id) { report { ...Outcome ...Rollback ...VersionDeletion ...PolicyChange ...Purge } }
  }
`,
  [Outcome, Rollback, VersionDeletion, PolicyChange, Purge],
);

async function loadWhole(id: string, { __typename: type }: Report): Promise<Report | undefined> {
  const ofEntities =
    type === "DeleteEntityReport" || type === "RestoreEntityReport" || type === "DeleteReferencesReport";
  const { operation } = await (ofEntities ? request(WholeEntityReport, { id }) : request(WholeOtherReport, { id }));
  return operation?.report as Report | undefined;
}

export function Operation({ id }: { id: string }) {
  const query = useRead(OperationQuery, { id });
  const operation = query.data?.operation;
  const report = operation?.report;
  const actions = report && (
    <>
      <CsvButton load={() => loadWhole(id, report)} />
      <UndoButton operation={id} report={report} />
    </>
  );
  return (
    <Page title={`Operation ${id}`} about={operation && words(operation.kind)} actions={actions}>
      <Loaded query={query}>
        {() =>
          !operation ? (
            <Empty>The audit log has no record with this id.</Empty>
          ) : (
            <>
              {operation.lastError && (
                <p className="notice danger">A problem with its objects: {operation.lastError}</p>
              )}
              <Facts
                of={{
                  Status: operation.status === "DONE" ? "Done" : `${count(operation.pendingObjects, "object")} to go`,
                  When: time(operation.createdAt),
                  By: operation.actor,
                  Reason: operation.reason,
                }}
              />
              <Section title="Impact">
                <div className="card padded">{report ? <ImpactView report={report} /> : operation.summary}</div>
              </Section>
              <Section title="Input">
                <Json value={operation.input} />
              </Section>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
