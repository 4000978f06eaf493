import { print } from "@0no-co/graphql.web";
import { request } from "../api/client";
import { type Document, graphql } from "../api/graphql";
import type { Report } from "./describe";
import {
  Deletion,
  Outcome,
  PolicyChange,
  Purge,
  ReferenceDeletion,
  Restoration,
  Rollback,
  VersionDeletion,
} from "./fragments";

interface Call {
  dryRun: boolean;
  whole?: boolean;
  options?: { plan: string; reason: string | null };
}

/** A mutation with its input. The preview and the real call both go through `send`, so they cannot differ. */
export interface Action {
  key: unknown[];
  send: (call: Call) => Promise<Report>;
}

function action<Variables>(document: Document<{ report: Report }, Variables>) {
  return (input: Omit<Variables, keyof Call>): Action => ({
    key: [print(document), input],
    send: async (call) => (await request(document, { ...input, ...call } as Variables)).report,
  });
}

export const deleteEntity = action(
  graphql(
    `
  mutation DeleteEntity($input: DeleteEntityInput!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: deleteEntity(input: $input, dryRun: $dryRun, options: $options) { ...Outcome ...Deletion }
  }
`,
    [Outcome, Deletion],
  ),
);

export const restoreEntity = action(
  graphql(
    `
  mutation RestoreEntity($input: RestoreEntityInput!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: restoreEntity(input: $input, dryRun: $dryRun, options: $options) { ...Outcome ...Restoration }
  }
`,
    [Outcome, Restoration],
  ),
);

export const deleteReferences = action(
  graphql(
    `
  mutation DeleteReferences($urn: String!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: deleteReferences(urn: $urn, dryRun: $dryRun, options: $options) { ...Outcome ...ReferenceDeletion }
  }
`,
    [Outcome, ReferenceDeletion],
  ),
);

export const rollbackRun = action(
  graphql(
    `
  mutation RollbackRun($input: RollbackRunInput!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: rollbackRun(input: $input, dryRun: $dryRun, options: $options) { ...Outcome ...Rollback }
  }
`,
    [Outcome, Rollback],
  ),
);

export const setMinimumVersion = action(
  graphql(
    `
  mutation SetMinimumVersion($input: SetMinimumVersionInput!, $dryRun: Boolean!, $options: ApplyOptions) {
    report: setMinimumVersion(input: $input, dryRun: $dryRun, options: $options) { ...Outcome ...VersionDeletion }
  }
`,
    [Outcome, VersionDeletion],
  ),
);

export const setAutomaticVersionDeletion = action(
  graphql(
    `
  mutation SetAutomaticVersionDeletion($input: SetAutomaticVersionDeletionInput!, $dryRun: Boolean!, $options: ApplyOptions) {
    report: setAutomaticVersionDeletion(input: $input, dryRun: $dryRun, options: $options) { ...Outcome ...VersionDeletion }
  }
`,
    [Outcome, VersionDeletion],
  ),
);

export const setLifecyclePolicy = action(
  graphql(
    `
  mutation SetLifecyclePolicy($input: SetLifecyclePolicyInput!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: setLifecyclePolicy(input: $input, dryRun: $dryRun, options: $options) { ...Outcome ...PolicyChange }
  }
`,
    [Outcome, PolicyChange],
  ),
);

export const clearLifecyclePolicy = action(
  graphql(
    `
  mutation ClearLifecyclePolicy($store: String!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: clearLifecyclePolicy(store: $store, dryRun: $dryRun, options: $options) { ...Outcome ...PolicyChange }
  }
`,
    [Outcome, PolicyChange],
  ),
);

export const purge = action(
  graphql(
    `
  mutation Purge($items: [ID!]!, $dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: purge(items: $items, dryRun: $dryRun, options: $options) { ...Outcome ...Purge }
  }
`,
    [Outcome, Purge],
  ),
);

export const sweep = action(
  graphql(
    `
  mutation Sweep($dryRun: Boolean!, $options: ApplyOptions, $whole: Boolean! = false) {
    report: sweep(dryRun: $dryRun, options: $options) { ...Outcome ...Purge }
  }
`,
    [Outcome, Purge],
  ),
);
