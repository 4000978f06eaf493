import { graphql } from "../api/graphql";
import { useCan } from "../api/viewer";
import { count, size, time } from "../format";
import { purge, restoreEntity, sweep } from "../impact/actions";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Page } from "../ui/Page";
import { useSelection } from "../ui/selection";
import { Table } from "../ui/Table";
import { EntityLink } from "../ui/values";

const RecycleBinQuery = graphql(`
  query RecycleBin($after: String) {
    recycleBin(first: 50, after: $after) {
      nodes {
        id
        urn
        deletedAt
        hasMetadata
        metadataExpiresAt
        trashPath
        data { objects bytes }
        dataExpiresAt
        keptBecause
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const expiry = (moment: string | null) => <time>{moment ? time(moment) : "Never"}</time>;

export function RecycleBin() {
  const can = useCan();
  const selection = useSelection();
  const { keys: items, clear } = selection;
  const what = count(items.length, "item");
  const actions = (
    <div className="actions">
      <DialogButton
        needs="WRITER"
        dialog={
          items.length > 0 && (
            <ImpactDialog
              title={`Restore ${what}`}
              verb="Restore"
              action={restoreEntity({ input: { items } })}
              onApplied={clear}
            />
          )
        }
      >
        Restore selected…
      </DialogButton>
      <DialogButton
        needs="OPERATOR"
        dialog={
          items.length > 0 && (
            <ImpactDialog title={`Purge ${what}`} verb="Purge" action={purge({ items })} onApplied={clear} />
          )
        }
      >
        Purge selected…
      </DialogButton>
    </div>
  );
  const sweepDialog = <ImpactDialog title="Purge what has expired" verb="Purge" action={sweep({})} onApplied={clear} />;
  return (
    <Page
      title="Recycle bin"
      about="Soft-deleted entities and trashed data. They can be restored until they expire."
      actions={
        <DialogButton needs="OPERATOR" dialog={sweepDialog}>
          Purge expired…
        </DialogButton>
      }
    >
      <Table
        query={RecycleBinQuery}
        variables={{}}
        pick={({ recycleBin }) => recycleBin}
        rowKey={({ id }) => id}
        empty="The recycle bin is empty."
        select={can("WRITER") ? { selection, actions } : undefined}
        label={({ urn }) => urn}
        columns={{
          Item: ({ urn, hasMetadata, keptBecause }) => (
            <>
              {hasMetadata ? <EntityLink urn={urn} /> : <span className="urn">{urn}</span>}
              {keptBecause && <small>Kept: {keptBecause}</small>}
            </>
          ),
          Deleted: ({ deletedAt }) => <time>{time(deletedAt)}</time>,
          "Metadata expires": (item) => (item.hasMetadata ? expiry(item.metadataExpiresAt) : "Only data is left"),
          "Data expires": (item) =>
            item.trashPath ? (
              <>
                {expiry(item.dataExpiresAt)}
                <small>{size(item.data)}</small>
              </>
            ) : (
              "No data"
            ),
        }}
      />
    </Page>
  );
}
