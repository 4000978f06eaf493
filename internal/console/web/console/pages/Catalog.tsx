import { useState } from "react";
import { useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { useCan } from "../api/viewer";
import { count, number, size } from "../format";
import { setAutomaticVersionDeletion } from "../impact/actions";
import { ImpactDialog } from "../impact/ImpactDialog";
import { DialogButton } from "../ui/DialogButton";
import { Field, wholeNumber } from "../ui/fields";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Facts } from "../ui/values";
import { MinimumVersion } from "./MinimumVersion";

const CatalogQuery = graphql(`
  query Catalog($id: ID!) {
    catalog(id: $id) {
      name
      store
      layers { id }
      minimumVersion
      latestVersion
      numberOfVersionsToKeep
      storage { objects bytes }
    }
  }
`);

export function Catalog({ id }: { id: string }) {
  const query = useRead(CatalogQuery, { id });
  const catalog = query.data?.catalog;
  return (
    <Page title={catalog?.name ?? "Catalog"} about={<span className="urn">{id}</span>}>
      <Loaded query={query}>
        {() =>
          !catalog ? (
            <Empty>No catalog has this id.</Empty>
          ) : (
            <>
              <Facts
                of={{
                  Versions: catalog.latestVersion
                    ? `${number(catalog.minimumVersion ?? 1)} to ${number(catalog.latestVersion)}`
                    : "None",
                  Storage: size(catalog.storage),
                  Layers: catalog.layers.map((layer) => layer.id).join(", ") || "None",
                  Store: catalog.store,
                }}
              />
              <Section
                title="Minimum version"
                about="Each bar is the data freed if that version became the oldest. Pick one."
              >
                <MinimumVersion catalog={id} />
              </Section>
              <AutomaticDeletion
                key={catalog.numberOfVersionsToKeep}
                catalog={id}
                keep={catalog.numberOfVersionsToKeep}
              />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function AutomaticDeletion({ catalog, keep }: { catalog: string; keep: number | null }) {
  const can = useCan();
  const [text, setText] = useState(String(keep ?? ""));
  const wanted = wholeNumber(text, 1, 50_000);
  const rule = "A whole number from 1 to 50,000.";
  const dialog = (title: string, numberOfVersionsToKeep: number | null) => (
    <ImpactDialog
      title={title}
      verb="Apply"
      action={setAutomaticVersionDeletion({ input: { catalog, numberOfVersionsToKeep } })}
    />
  );
  return (
    <Section
      title="Automatic deletion"
      about={
        keep
          ? `On: the catalog keeps its newest ${count(keep, "version")}.`
          : "Off: versions stay until someone deletes them."
      }
    >
      {can("OPERATOR") && (
        <div className="card padded inline-form">
          <Field
            label="Versions to keep"
            inputMode="numeric"
            hint={rule}
            problem={text && !wanted ? rule : undefined}
            value={text}
            onChange={setText}
          />
          <DialogButton
            needs="OPERATOR"
            dialog={wanted && dialog(`Keep only the newest ${count(wanted, "version")}`, wanted)}
          >
            {keep ? "Change…" : "Turn on…"}
          </DialogButton>
          {keep && (
            <DialogButton needs="OPERATOR" dialog={dialog("Turn off automatic deletion", null)}>
              Turn off…
            </DialogButton>
          )}
        </div>
      )}
    </Section>
  );
}
