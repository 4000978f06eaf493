# `go tool gqlgen generate` writes graph/generated.go. The resolvers beside it are written by hand.
schema:
  - schema.graphqls

exec:
  filename: graph/generated.go
  package: graph
  # gqlgen starts a goroutine for each element of a list. A few at a time are quicker than a thousand, and lighter.
  worker_limit: 4

# The handler works out a query's cost from the schema, so gqlgen's code for it is not needed.
omit_complexity: true
omit_root_models: true
omit_typed_input_unmarshalers: true
skip_mod_tidy: true
skip_validation: true

# A paged field needs a resolver, to turn first and after into a page.Request.
models:
  ID:
    model:
      - github.com/99designs/gqlgen/graphql.ID
      - winnow/internal/gql/scalar.Serial
  Int: { model: winnow/internal/gql/scalar.Int }
  Int64: { model: winnow/internal/gql/scalar.Int64 }
  Time: { model: winnow/internal/gql/scalar.Time }
  JSON: { model: winnow/internal/gql/scalar.Raw }

  ImpactReport: { model: winnow/internal/operation.Report }
  Blocker: { model: winnow/internal/operation.Blocker }
  BlockerKind: { model: winnow/internal/operation.BlockerKind }
  Operation: { model: winnow/internal/operation.Operation }
  OperationStatus: { model: winnow/internal/operation.Status }
  Hold: { model: winnow/internal/operation.Hold }
  PlaceHoldInput: { model: winnow/internal/operation.HoldInput }
  IntegrityReport: { model: winnow/internal/operation.Findings }
  DataSize: { model: winnow/internal/operation.DataSize }
  Count: { model: winnow/internal/operation.Count }
  Reference: { model: winnow/internal/operation.Reference }

  Role: { model: winnow/internal/role.Role }
  Viewer: { model: winnow/internal/auth.Caller }
  Token: { model: winnow/internal/token.Token }
  CreatedToken: { model: winnow/internal/token.Created }

  Entity:
    model: winnow/internal/entity.Entity
    fields:
      aspects: { resolver: true, batch: true }
      aspect: { resolver: true, batch: true }
      timeseries: { resolver: true }
      referencedBy: { resolver: true }
  Aspect:
    model: winnow/internal/entity.Aspect
    fields:
      history: { resolver: true, batch: true }
  AspectVersion: { model: winnow/internal/entity.AspectVersion }
  TimeseriesValue: { model: winnow/internal/entity.TimeseriesValue }
  DataLocation: { model: winnow/internal/entity.DataLocation }
  StatusFilter: { model: winnow/internal/entity.StatusFilter }
  EntityFilter: { model: winnow/internal/entity.Filter }
  IngestReport: { model: winnow/internal/entity.IngestReport }
  DeleteMode: { model: winnow/internal/entity.DeleteMode }
  DeleteEntityInput: { model: winnow/internal/entity.DeleteInput }
  DeleteEntityReport:
    model: winnow/internal/entity.DeleteReport
    fields:
      entities: { resolver: true }
      references: { resolver: true }
      orphanedChildren: { resolver: true }
      editedEntities: { resolver: true }
  DeleteReferencesReport:
    model: winnow/internal/entity.DeleteReferencesReport
    fields:
      references: { resolver: true }
  Run:
    model: winnow/internal/entity.Run
    fields:
      entities: { resolver: true }
      unsafeEntities: { resolver: true }
  RunStatus: { model: winnow/internal/entity.RunStatus }
  RollbackRunInput: { model: winnow/internal/entity.RollbackInput }
  RollbackRunReport:
    model: winnow/internal/entity.RollbackReport
    fields:
      deletedEntities: { resolver: true }
      unsafeEntities: { resolver: true }
      restoredEntities: { resolver: true }
      hiddenEntities: { resolver: true }

  Catalog:
    model: winnow/internal/catalog.Catalog
    fields:
      versions: { resolver: true }
      partitions: { resolver: true }
  CatalogSavings: { model: winnow/internal/catalog.Savings }
  Layer: { model: winnow/internal/catalog.Layer }
  LayerType: { model: winnow/internal/catalog.LayerType }
  CatalogVersion: { model: winnow/internal/catalog.Version }
  VersionDependency: { model: winnow/internal/catalog.Dependency }
  Partition: { model: winnow/internal/catalog.Partition }
  CreateCatalogInput: { model: winnow/internal/catalog.CreateInput }
  LayerInput: { model: winnow/internal/catalog.LayerInput }
  PublishInput: { model: winnow/internal/catalog.PublishInput }
  PartitionChange: { model: winnow/internal/catalog.PartitionChange }
  VersionDependencyInput: { model: winnow/internal/catalog.Dependency }
  SetMinimumVersionInput: { model: winnow/internal/catalog.SetMinimumVersionInput }
  SetAutomaticVersionDeletionInput: { model: winnow/internal/catalog.SetAutomaticVersionDeletionInput }
  VersionDeletionReport: { model: winnow/internal/catalog.VersionDeletionReport }

  RestoreEntityInput: { model: winnow/internal/lifecycle.RestoreInput }
  RestoreEntityReport:
    model: winnow/internal/lifecycle.RestoreReport
    fields:
      entities: { resolver: true }
      dataLost: { resolver: true }
  Store: { model: winnow/internal/lifecycle.Store }
  DataDeletionMethod: { model: winnow/internal/lifecycle.Method }
  LifecyclePolicy: { model: winnow/internal/lifecycle.Policy }
  SetLifecyclePolicyInput: { model: winnow/internal/lifecycle.Policy }
  LifecyclePolicyReport:
    model: winnow/internal/lifecycle.PolicyReport
    fields:
      expiringEntities: { resolver: true }
  BucketRuleChange: { model: winnow/internal/lifecycle.BucketRuleChange }
  RecycleBinItem: { model: winnow/internal/lifecycle.BinItem }
  PurgeReport:
    model: winnow/internal/lifecycle.PurgeReport
    fields:
      entities: { resolver: true }

  PageInfo: { model: winnow/internal/page.Info }
  UrnConnection: { model: winnow/graph/internal/model.URNPage }
  EntityConnection: { model: winnow/graph/internal/model.EntityPage }
  ReferenceConnection: { model: winnow/graph/internal/model.ReferencePage }
  TimeseriesConnection: { model: winnow/graph/internal/model.TimeseriesPage }
  RunConnection: { model: winnow/graph/internal/model.RunPage }
  CatalogConnection: { model: winnow/graph/internal/model.CatalogPage }
  CatalogVersionConnection: { model: winnow/graph/internal/model.CatalogVersionPage }
  PartitionConnection: { model: winnow/graph/internal/model.PartitionPage }
  RecycleBinConnection: { model: winnow/graph/internal/model.RecycleBinPage }
  HoldConnection: { model: winnow/graph/internal/model.HoldPage }
  TokenConnection: { model: winnow/graph/internal/model.TokenPage }
  OperationConnection: { model: winnow/graph/internal/model.OperationPage }

  ApplyOptions: { model: winnow/graph/internal/model.ApplyOptions }
  IngestInput: { model: winnow/graph/internal/model.IngestInput }
