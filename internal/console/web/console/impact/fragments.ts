import { graphql } from "../api/graphql";

// A report shows the start of each list. With $whole it also brings all of each list, for the CSV file.

export const Urns = graphql(`
  fragment Urns on UrnConnection {
    nodes
    totalCount
    urnFile @include(if: $whole)
  }
`);

export const References = graphql(`
  fragment References on ReferenceConnection {
    nodes { source aspect relationship target }
    totalCount
    tsvFile @include(if: $whole)
  }
`);

export const Outcome = graphql(`
  fragment Outcome on ImpactReport {
    plan
    irreversible
    summary
    blockers { kind subject message }
    operation { id }
  }
`);

export const Deletion = graphql(
  `
  fragment Deletion on DeleteEntityReport {
    __typename
    mode
    entities { ...Urns }
    entitiesByType { name count }
    notFound
    aspects
    timeseriesValues
    references { ...References }
    referencesRemoved
    orphanedChildren { ...Urns }
    editedEntities { ...Urns }
    owners { name count }
    dataTrashed { objects bytes }
    dataErased { objects bytes }
  }
`,
  [Urns, References],
);

export const Restoration = graphql(
  `
  fragment Restoration on RestoreEntityReport {
    __typename
    entities { ...Urns }
    notFound
    dataRestored { objects bytes }
    dataLost { ...Urns }
  }
`,
  [Urns],
);

export const ReferenceDeletion = graphql(
  `
  fragment ReferenceDeletion on DeleteReferencesReport {
    __typename
    references { ...References }
  }
`,
  [References],
);

export const Rollback = graphql(
  `
  fragment Rollback on RollbackRunReport {
    __typename
    deletedEntities { ...Urns }
    unsafeEntities { ...Urns }
    restoredEntities { ...Urns }
    hiddenEntities { ...Urns }
    aspectsDeleted
    aspectsReverted
    timeseriesValues
  }
`,
  [Urns],
);

export const VersionDeletion = graphql(`
  fragment VersionDeletion on VersionDeletionReport {
    __typename
    minimumVersion
    versionsDeleted
    partitionsDeleted
    partitionsDeletedByLayer { name count }
    dataErased { objects bytes }
  }
`);

export const PolicyChange = graphql(
  `
  fragment PolicyChange on LifecyclePolicyReport {
    __typename
    expiringEntities { ...Urns }
    expiringData { objects bytes }
    bucketRule
    warnings
  }
`,
  [Urns],
);

export const Purge = graphql(
  `
  fragment Purge on PurgeReport {
    __typename
    entities { ...Urns }
    dataErased { objects bytes }
  }
`,
  [Urns],
);
