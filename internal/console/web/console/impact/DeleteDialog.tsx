import { useState } from "react";
import type { graphql } from "../api/graphql";
import { useCan } from "../api/viewer";
import { Choice, Field } from "../ui/fields";
import { deleteEntity } from "./actions";
import { ImpactDialog } from "./ImpactDialog";

type Input = ReturnType<typeof graphql.scalar<"DeleteEntityInput">>;

interface Props {
  title: string;
  target: Pick<Input, "urn" | "urns" | "filter" | "onlySoftDeleted">;
  onApplied?: () => void;
}

/** The impact view with the options of `deleteEntity`. Each change of an option is previewed at once. */
export function DeleteDialog({ title, target, onApplied }: Props) {
  const can = useCan();
  const [hard, setHard] = useState(Boolean(target.onlySoftDeleted));
  const [recursive, setRecursive] = useState(false);
  const [deleteData, setDeleteData] = useState(false);
  const [unlink, setUnlink] = useState(false);
  const input: Input = {
    ...target,
    mode: hard ? "HARD" : "SOFT",
    recursive,
    deleteData,
    removeReferences: hard && unlink,
  };
  return (
    <ImpactDialog
      title={title}
      verb={hard ? "Erase" : "Soft-delete"}
      action={deleteEntity({ input })}
      onApplied={onApplied}
    >
      <Choice checked={recursive} onChange={setRecursive}>
        Include descendants
      </Choice>
      {can("OPERATOR") && (
        <Choice checked={deleteData} onChange={setDeleteData}>
          Delete attached data
        </Choice>
      )}
      {can("OPERATOR") && !target.onlySoftDeleted && (
        <Choice checked={hard} onChange={setHard}>
          Hard delete
        </Choice>
      )}
      {hard && (
        <Choice checked={unlink} onChange={setUnlink}>
          Remove references
        </Choice>
      )}
    </ImpactDialog>
  );
}

/** The impact view for deleting a time range of one time-series aspect. */
export function DeleteValuesDialog({ urn, aspect }: { urn: string; aspect: string }) {
  const [start, setStart] = useState("");
  const [end, setEnd] = useState("");
  // The field gives local time without an offset. toJSON gives UTC, or null for an empty field.
  const input: Input = {
    urn,
    aspect,
    mode: "HARD",
    startTime: new Date(start).toJSON(),
    endTime: new Date(end).toJSON(),
  };
  return (
    <ImpactDialog title={`Delete values of ${aspect}`} verb="Erase" action={deleteEntity({ input })}>
      <Field label="From" type="datetime-local" max="9999-12-31T23:59" value={start} onChange={setStart} />
      <Field label="Until" type="datetime-local" max="9999-12-31T23:59" value={end} onChange={setEnd} />
    </ImpactDialog>
  );
}
