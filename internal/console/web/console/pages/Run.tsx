import { useState } from "react";
import { useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { time, words } from "../format";
import { restoreEntity, rollbackRun } from "../impact/actions";
import { DeleteDialog } from "../impact/DeleteDialog";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Choice } from "../ui/fields";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { Counts, EntityLink, Facts } from "../ui/values";

const RunQuery = graphql(`
  query Run($id: ID!) {
    run(id: $id) {
      status
      startedAt
      lastWriteAt
      unsafeEntities(first: 1) { nodes }
    }
  }
`);

// This counts every write of the run, so the page does not wait for it.
const AspectsQuery = graphql(`
  query RunAspects($id: ID!) {
    run(id: $id) { aspects { name count } }
  }
`);

const EntitiesQuery = graphql(`
  query RunEntities($id: ID!, $after: String) {
    run(id: $id) {
      entities(first: 25, after: $after) { nodes pageInfo { hasNextPage endCursor } }
    }
  }
`);

const UnsafeQuery = graphql(`
  query UnsafeEntities($id: ID!, $after: String) {
    run(id: $id) {
      unsafeEntities(first: 25, after: $after) { nodes pageInfo { hasNextPage endCursor } }
    }
  }
`);

export function Run({ id }: { id: string }) {
  const query = useRead(RunQuery, { id });
  const run = query.data?.run;
  return (
    <Page title={id} about="An ingestion run." actions={run?.status === "ACTIVE" && <RollbackButton runId={id} />}>
      <Loaded query={query}>
        {() =>
          !run ? (
            <Empty>No run has this id.</Empty>
          ) : (
            <>
              <Facts
                of={{ Status: words(run.status), Started: time(run.startedAt), "Last write": time(run.lastWriteAt) }}
              />
              {run.unsafeEntities.nodes.length > 0 && <Unsafe id={id} />}
              {run.status === "ACTIVE" ? <Writes id={id} /> : <Empty>All that this run wrote has been removed.</Empty>}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Writes({ id }: { id: string }) {
  const aspects = useRead(AspectsQuery, { id });
  return (
    <>
      <Section title="Aspects written">
        <Loaded query={aspects}>
          {({ run }) => (
            <div className="card padded">
              <Counts counts={run?.aspects ?? []} />
            </div>
          )}
        </Loaded>
      </Section>
      <Section title="Entities written to">
        <Table
          query={EntitiesQuery}
          variables={{ id }}
          pick={({ run }) => run?.entities}
          rowKey={(urn) => urn}
          empty="None of them is left."
          columns={{ Entity: (urn) => <EntityLink urn={urn} /> }}
        />
      </Section>
    </>
  );
}

function Unsafe({ id }: { id: string }) {
  const eraseAll = (
    <ImpactDialog
      title="Erase all unsafe entities"
      verb="Erase"
      action={rollbackRun({ input: { runId: id, nuke: true } })}
    />
  );
  return (
    <Section
      title="Unsafe entities"
      about="The run created these and others added to them, so the rollback only hid them. They wait for your decision."
      actions={
        <DialogButton needs="OPERATOR" dialog={eraseAll}>
          Erase all…
        </DialogButton>
      }
    >
      <Table
        query={UnsafeQuery}
        variables={{ id }}
        pick={({ run }) => run?.unsafeEntities}
        rowKey={(urn) => urn}
        empty="None is left."
        columns={{
          Entity: (urn) => <EntityLink urn={urn} />,
          "[Actions]": (urn) => (
            <div className="actions">
              <DialogButton
                needs="WRITER"
                dialog={
                  <ImpactDialog title="Keep this entity" verb="Restore" action={restoreEntity({ input: { urn } })} />
                }
              >
                Keep…
              </DialogButton>
              <DialogButton
                needs="OPERATOR"
                dialog={<DeleteDialog title="Erase this entity" target={{ urn, onlySoftDeleted: true }} />}
              >
                Erase…
              </DialogButton>
            </div>
          ),
        }}
      />
    </Section>
  );
}

export function RunStatus({ status }: { status: "ACTIVE" | "ROLLED_BACK" }) {
  return <span className={status === "ACTIVE" ? "badge good" : "badge"}>{words(status)}</span>;
}

export function RollbackButton({ runId }: { runId: string }) {
  return (
    <DialogButton needs="OPERATOR" dialog={<RollbackDialog runId={runId} />}>
      Roll back…
    </DialogButton>
  );
}

function RollbackDialog({ runId }: { runId: string }) {
  const [nuke, setNuke] = useState(false);
  return (
    <ImpactDialog title={`Roll back ${runId}`} verb="Roll back" action={rollbackRun({ input: { runId, nuke } })}>
      <Choice checked={nuke} onChange={setNuke}>
        Also erase unsafe entities, with what others added to them
      </Choice>
    </ImpactDialog>
  );
}
