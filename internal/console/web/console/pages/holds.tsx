import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { itemAddress } from "../address";
import { request } from "../api/client";
import { graphql, type VariablesOf } from "../api/graphql";
import { time } from "../format";
import { DialogButton } from "../ui/DialogButton";
import { Field } from "../ui/fields";
import { Dialog, useOverlays } from "../ui/Overlays";
import { Problem } from "../ui/states";
import { Table } from "../ui/Table";
import { EntityLink } from "../ui/values";

const HoldsQuery = graphql(`
  query Holds($after: String) {
    holds(first: 10, after: $after) {
      nodes { id urn catalog version reason actor createdAt }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const PlaceHold = graphql(`
  mutation PlaceHold($input: PlaceHoldInput!) {
    placeHold(input: $input) { id }
  }
`);

const ReleaseHold = graphql(`
  mutation ReleaseHold($id: ID!) {
    releaseHold(id: $id) { id }
  }
`);

export function Holds() {
  return (
    <Table
      query={HoldsQuery}
      variables={{}}
      pick={({ holds }) => holds}
      rowKey={({ id }) => id}
      empty="Nothing is held. An admin places a hold on the page of an entity or a catalog."
      columns={{
        Held: ({ urn, catalog, version }) =>
          urn ? (
            <EntityLink urn={urn} />
          ) : (
            catalog && (
              <Link href={itemAddress("catalogs", catalog)}>
                {catalog}, version {version}
              </Link>
            )
          ),
        Reason: ({ reason }) => reason,
        Placed: ({ createdAt, actor }) => (
          <>
            <time>{time(createdAt)}</time>
            <small>by {actor}</small>
          </>
        ),
        "[Actions]": ({ id, reason }) => (
          <DialogButton needs="ADMIN" dialog={<ReleaseDialog id={id} reason={reason} />}>
            Release…
          </DialogButton>
        ),
      }}
    />
  );
}

/** A change of holds has no dry run, so it is sent as it is. */
function useHoldChange(send: () => Promise<unknown>, outcome: string) {
  const { show, notify } = useOverlays();
  return useMutation({
    mutationFn: send,
    onSuccess: () => {
      show(null);
      notify(<p>{outcome}</p>);
    },
  });
}

interface PlaceProps {
  target: Omit<VariablesOf<typeof PlaceHold>["input"], "reason">;
  name: string;
}

export function PlaceHoldButton(props: PlaceProps) {
  return (
    <DialogButton needs="ADMIN" dialog={<PlaceDialog {...props} />}>
      Hold {props.target.urn ? "this entity" : props.name}…
    </DialogButton>
  );
}

function PlaceDialog({ target, name }: PlaceProps) {
  const [reason, setReason] = useState("");
  const place = useHoldChange(() => request(PlaceHold, { input: { ...target, reason } }), `Placed a hold on ${name}.`);
  const button = (
    <button className="button" disabled={place.isPending || !reason.trim()} onClick={() => place.mutate()}>
      Place the hold
    </button>
  );
  return (
    <Dialog title={`Hold ${name}`} busy={place.isPending} buttons={button}>
      <p>Nothing can destroy it until the hold is released.</p>
      <Field label="Reason" hint="Shown to whoever the hold blocks." required value={reason} onChange={setReason} />
      <Problem error={place.error} />
    </Dialog>
  );
}

function ReleaseDialog({ id, reason }: { id: string; reason: string }) {
  const release = useHoldChange(() => request(ReleaseHold, { id }), "Released the hold.");
  const button = (
    <button className="button danger" disabled={release.isPending} onClick={() => release.mutate()}>
      Release the hold
    </button>
  );
  return (
    <Dialog title="Release this hold" busy={release.isPending} buttons={button}>
      <p>
        It was placed for this reason: <q>{reason}</q>
      </p>
      <p className="notice">
        If only this hold keeps something from expiry or automatic deletion, that will be erased for good.
      </p>
      <Problem error={release.error} />
    </Dialog>
  );
}
