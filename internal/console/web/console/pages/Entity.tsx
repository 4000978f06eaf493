import { useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { time } from "../format";
import { deleteReferences, restoreEntity } from "../impact/actions";
import { DeleteDialog } from "../impact/DeleteDialog";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { EntityLink, Facts } from "../ui/values";
import { Aspect, Timeseries } from "./aspects";
import { PlaceHoldButton } from "./holds";

const EntityQuery = graphql(`
  query Entity($urn: String!) {
    entity(urn: $urn, includeDeleted: true) {
      name
      type
      platform
      env
      deleted
      deletedAt
      data { store prefix }
      aspects { name runId writtenAt }
      timeseriesAspects
    }
  }
`);

const ReferencesQuery = graphql(`
  query ReferencedBy($urn: String!, $after: String) {
    entity(urn: $urn, includeDeleted: true) {
      referencedBy(first: 25, after: $after) {
        nodes { source aspect relationship }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function Entity({ id: urn }: { id: string }) {
  const query = useRead(EntityQuery, { urn });
  const entity = query.data?.entity;
  const actions = entity && (
    <>
      <PlaceHoldButton target={{ urn }} name={entity.name} />
      {entity.deleted && (
        <DialogButton
          needs="WRITER"
          dialog={
            <ImpactDialog title={`Restore ${entity.name}`} verb="Restore" action={restoreEntity({ input: { urn } })} />
          }
        >
          Restore…
        </DialogButton>
      )}
      <DialogButton
        needs={entity.deleted ? "OPERATOR" : "WRITER"}
        dialog={<DeleteDialog title={`Delete ${entity.name}`} target={{ urn, onlySoftDeleted: entity.deleted }} />}
      >
        Delete…
      </DialogButton>
    </>
  );
  const removeReferences = (
    <DialogButton
      needs="OPERATOR"
      dialog={<ImpactDialog title="Remove references" verb="Remove" action={deleteReferences({ urn })} />}
    >
      Remove references…
    </DialogButton>
  );

  return (
    <Page title={entity?.name ?? "Entity"} about={<span className="urn">{urn}</span>} actions={actions}>
      <Loaded query={query}>
        {() =>
          !entity ? (
            <Empty>No entity has this URN. Others may still refer to it. {removeReferences}</Empty>
          ) : (
            <>
              {entity.deletedAt && <p className="notice">Soft-deleted on {time(entity.deletedAt)}.</p>}
              <Facts
                of={{
                  Type: entity.type,
                  Platform: entity.platform,
                  Environment: entity.env,
                  "Attached data": entity.data && `${entity.data.store}: ${entity.data.prefix}`,
                }}
              />
              <Section title="Aspects" about="Open one for its value and its history.">
                {entity.aspects.length === 0 ? (
                  <Empty>It has no versioned aspects.</Empty>
                ) : (
                  <div className="card">
                    {entity.aspects.map((aspect) => (
                      <Aspect key={aspect.name} urn={urn} {...aspect} />
                    ))}
                  </div>
                )}
              </Section>
              {entity.timeseriesAspects.map((aspect) => (
                <Timeseries key={aspect} urn={urn} aspect={aspect} />
              ))}
              <Section title="Referenced by" actions={removeReferences}>
                <Table
                  query={ReferencesQuery}
                  variables={{ urn }}
                  pick={(result) => result.entity?.referencedBy}
                  rowKey={({ source, aspect }) => `${source} ${aspect}`}
                  empty="No live entity refers to this one."
                  columns={{
                    Entity: ({ source }) => <EntityLink urn={source} />,
                    Relationship: ({ relationship }) => <span className="badge">{relationship}</span>,
                    Aspect: ({ aspect }) => aspect,
                  }}
                />
              </Section>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
