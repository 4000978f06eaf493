import { useState } from "react";
import { useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { count, number, size } from "../format";
import { setMinimumVersion } from "../impact/actions";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Field, wholeNumber } from "../ui/fields";
import { Empty, Loaded } from "../ui/states";
import { PlaceHoldButton } from "./holds";
import { type Savings, SavingsChart } from "./SavingsChart";

const SavingsQuery = graphql(`
  query Savings($id: ID!) {
    catalog(id: $id) {
      savings { minimumVersion bytes objects heldVersions dependedOnVersions }
    }
  }
`);

export function MinimumVersion({ catalog }: { catalog: string }) {
  return (
    <Loaded query={useRead(SavingsQuery, { id: catalog })}>
      {(result) => {
        const savings = result.catalog?.savings;
        if (!savings?.minimumVersion) return <Empty>Nothing has been published to this catalog yet.</Empty>;
        return (
          <Picker
            key={savings.minimumVersion}
            catalog={catalog}
            savings={{ ...savings, minimumVersion: savings.minimumVersion }}
          />
        );
      }}
    </Loaded>
  );
}

function Picker({ catalog, savings }: { catalog: string; savings: Savings }) {
  const first = savings.minimumVersion;
  const last = first + savings.bytes.length - 1;
  const limit = Math.min(savings.heldVersions[0] ?? last, savings.dependedOnVersions[0] ?? last);
  const [text, setText] = useState(String(first));
  const picked = wholeNumber(text, first, last);
  const version = picked ?? first;
  const freed = { bytes: savings.bytes[version - first] ?? 0, objects: savings.objects[version - first] ?? 0 };
  const rule = `From ${number(first)} to ${number(last)}.`;

  const dialog = version > first && (
    <ImpactDialog
      title={`Delete the versions below ${number(version)}`}
      verb="Delete"
      action={setMinimumVersion({ input: { catalog, version } })}
    />
  );
  return (
    <div className="card padded">
      <SavingsChart savings={savings} version={version} limit={limit} onPick={(next) => setText(String(next))} />
      <div className="inline-form">
        <Field
          label="Oldest version to keep"
          type="number"
          min={first}
          max={last}
          hint={rule}
          problem={picked ? undefined : rule}
          value={text}
          onChange={setText}
        />
        <p role="status">
          {version === first ? (
            "This is the minimum now."
          ) : (
            <>
              Deletes {count(version - first, "version")} and frees <strong>{size(freed)}</strong>.
            </>
          )}
          {version > limit && <small className="danger">Version {number(limit)} stands in the way.</small>}
        </p>
        {picked && <PlaceHoldButton target={{ catalog, version }} name={`version ${number(version)}`} />}
        <DialogButton needs="OPERATOR" look="primary" dialog={dialog}>
          Delete earlier versions…
        </DialogButton>
      </div>
    </div>
  );
}
