import { useState } from "react";
import { useRead } from "../api/client";
import { graphql, type ResultOf } from "../api/graphql";
import { useCan } from "../api/viewer";
import { count } from "../format";
import { clearLifecyclePolicy, setLifecyclePolicy } from "../impact/actions";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Choice, Field, wholeNumber } from "../ui/fields";
import { Page, Section } from "../ui/Page";
import { Loaded } from "../ui/states";

const StoresQuery = graphql(`
  query Stores {
    stores {
      name
      url
      policy { dataDeletionMethod deleteDataAfterDays deleteMetadataAfterDays }
    }
  }
`);

type Policy = NonNullable<ResultOf<typeof StoresQuery>["stores"][number]["policy"]>;

const maxDays = 30;
const forEver = -1;

export function Lifecycle() {
  const can = useCan();
  const query = useRead(StoresQuery, {});
  return (
    <Page title="Lifecycle" about="How each store treats deleted data, and when deleted things expire.">
      <Loaded query={query}>
        {({ stores }) =>
          stores.map(({ name, url, policy }) => (
            <Section key={name} title={`Store: ${name}`} about={<span className="urn">{url}</span>}>
              <div className="card padded policy">
                <p>
                  <strong>Now:</strong>{" "}
                  {policy ? inWords(policy) : "No policy. Deleted data goes to the recycle bin, and nothing expires."}
                </p>
                {can("ADMIN") && <PolicyForm key={JSON.stringify(policy)} store={name} policy={policy} />}
              </div>
            </Section>
          ))
        }
      </Loaded>
    </Page>
  );
}

function inWords({ deleteDataAfterDays: dataDays, deleteMetadataAfterDays: metadataDays }: Policy): string {
  const metadata = `Soft-deleted entities are erased after ${count(metadataDays, "day")}.`;
  if (dataDays === null) return `Deleted data is erased at once. ${metadata}`;
  return `Deleted data stays in the recycle bin ${dataDays === forEver ? "until it is purged" : `for ${count(dataDays, "day")}`}. ${metadata}`;
}

/** The server checks the same rules. They are here so that they show while one types. */
function check(direct: boolean, dataText: string, metadataText: string) {
  const metadataDays = wholeNumber(metadataText, 1, maxDays);
  const dataDays = direct ? null : wholeNumber(dataText, forEver, maxDays);
  const metadataProblem = metadataDays ? undefined : `Enter a whole number from 1 to ${maxDays}.`;
  let dataProblem;
  if (dataDays === undefined || dataDays === 0) dataProblem = `Enter a whole number from 1 to ${maxDays}, or -1.`;
  else if (dataDays && metadataDays && dataDays > metadataDays)
    dataProblem = `Data may not be kept longer than metadata (${count(metadataDays, "day")}).`;

  if (!metadataDays || dataDays === undefined || dataProblem) return { dataProblem, metadataProblem };
  const policy: Policy = {
    dataDeletionMethod: direct ? "DELETE_DIRECTLY" : "RECYCLE_BIN",
    deleteDataAfterDays: dataDays,
    deleteMetadataAfterDays: metadataDays,
  };
  return { policy };
}

function PolicyForm({ store, policy: current }: { store: string; policy: Policy | null }) {
  const [direct, setDirect] = useState(current?.dataDeletionMethod === "DELETE_DIRECTLY");
  const [dataText, setDataText] = useState(String(current?.deleteDataAfterDays ?? maxDays));
  const [metadataText, setMetadataText] = useState(String(current?.deleteMetadataAfterDays ?? maxDays));
  const { policy, dataProblem, metadataProblem } = check(direct, dataText, metadataText);
  const save = policy && (
    <ImpactDialog
      title={`Set the policy of ${store}`}
      verb="Set the policy"
      action={setLifecyclePolicy({ input: { store, ...policy } })}
    />
  );
  const clear = (
    <ImpactDialog
      title={`Remove the policy of ${store}`}
      verb="Remove the policy"
      action={clearLifecyclePolicy({ store })}
    />
  );
  return (
    <>
      <fieldset>
        <legend>Data deletion method</legend>
        <Choice type="radio" name={store} checked={!direct} onChange={() => setDirect(false)}>
          Move to recycle bin <small>The data can be restored until it expires.</small>
        </Choice>
        <Choice type="radio" name={store} checked={direct} onChange={() => setDirect(true)}>
          Delete directly <small>The data is erased at once, even by a soft delete.</small>
        </Choice>
      </fieldset>
      <Field
        label="Delete data after (days)"
        hint={
          direct
            ? "Does not apply when data is deleted directly."
            : `1 to ${maxDays}, and no more than for metadata. With -1 it never expires.`
        }
        problem={dataProblem}
        disabled={direct}
        value={direct ? "" : dataText}
        onChange={setDataText}
      />
      <Field
        label="Delete metadata after (days)"
        inputMode="numeric"
        hint={`1 to ${maxDays}.`}
        problem={metadataProblem}
        value={metadataText}
        onChange={setMetadataText}
      />
      {policy && <p className="notice good">{inWords(policy)} This also governs what is already deleted.</p>}
      <div className="actions">
        <DialogButton needs="ADMIN" look="primary" dialog={save}>
          Set the policy…
        </DialogButton>
        {current && (
          <DialogButton needs="ADMIN" dialog={clear}>
            Remove the policy…
          </DialogButton>
        )}
      </div>
    </>
  );
}
