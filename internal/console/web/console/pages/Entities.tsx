import { Link } from "wouter";
import { itemAddress, useParams } from "../address";
import { useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { useCan } from "../api/viewer";
import { count } from "../format";
import { restoreEntity } from "../impact/actions";
import { DeleteDialog } from "../impact/DeleteDialog";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Page } from "../ui/Page";
import { useSelection } from "../ui/selection";
import { Table } from "../ui/Table";
import { EntityFilters, readFilters } from "./EntityFilters";

const EntitiesQuery = graphql(`
  query Entities($filter: EntityFilter, $status: StatusFilter!, $after: String) {
    entities(filter: $filter, status: $status, first: 50, after: $after) {
      nodes { urn name type platform env deleted }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

// Counting reads every match, so it has its own request and the list does not wait for it.
const CountQuery = graphql(`
  query EntityCount($filter: EntityFilter, $status: StatusFilter!) {
    entities(filter: $filter, status: $status, first: 0) { totalCount }
  }
`);

export function Entities() {
  const [params] = useParams();
  const variables = readFilters(params);
  const total = useRead(CountQuery, variables).data?.entities.totalCount;
  const counted =
    total === undefined ? "" : `${count(total, "entity", "entities")}${variables.filter ? " found" : ""}.`;
  // The key drops the selection with the filter, so that nothing out of sight is deleted.
  const list = JSON.stringify(variables);
  return (
    <Page title="Entities" about={`What the catalog describes. ${counted}`}>
      <EntityFilters />
      <EntityTable key={list} {...variables} />
    </Page>
  );
}

function EntityTable({ filter, status }: ReturnType<typeof readFilters>) {
  const can = useCan();
  const selection = useSelection();
  const { keys: urns, clear } = selection;
  const deleted = status === "DELETED";

  // Ticked rows come first. Without any, an action takes all that the filter matches.
  const target = urns.length > 0 ? { urns } : filter && { filter };
  const scope = urns.length === 0 && filter ? "all matches" : "selected";
  const what = urns.length > 0 ? count(urns.length, "entity", "entities") : "all matches";
  const actions = (
    <div className="actions">
      {deleted && (
        <DialogButton
          needs="WRITER"
          dialog={
            target && (
              <ImpactDialog
                title={`Restore ${what}`}
                verb="Restore"
                action={restoreEntity({ input: target })}
                onApplied={clear}
              />
            )
          }
        >
          Restore {scope}…
        </DialogButton>
      )}
      <DialogButton
        needs={deleted ? "OPERATOR" : "WRITER"}
        dialog={
          target && (
            <DeleteDialog title={`Delete ${what}`} target={{ ...target, onlySoftDeleted: deleted }} onApplied={clear} />
          )
        }
      >
        Delete {scope}…
      </DialogButton>
    </div>
  );

  return (
    <Table
      query={EntitiesQuery}
      variables={{ filter, status }}
      pick={({ entities }) => entities}
      rowKey={({ urn }) => urn}
      empty={
        filter || deleted ? (
          "No entity matches these filters."
        ) : (
          <>
            The catalog is empty. Fill it with <code>winnow ingest</code>.
          </>
        )
      }
      select={can("WRITER") ? { selection, actions } : undefined}
      columns={{
        Name: (entity) => (
          <>
            <Link href={itemAddress("entities", entity.urn)}>{entity.name}</Link>{" "}
            {entity.deleted && <span className="badge warning">Soft-deleted</span>}
            <small className="urn">{entity.urn}</small>
          </>
        ),
        Type: ({ type }) => <span className="badge">{type}</span>,
        Platform: ({ platform }) => platform,
        Environment: ({ env }) => env,
      }}
    />
  );
}
