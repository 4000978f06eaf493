schema:
  - schema.graphqls

exec:
  filename: generated.go
  package: schema
  worker_limit: 4

model:
  filename: models.go
  package: schema

omit_complexity: true
omit_root_models: true
omit_typed_input_unmarshalers: true
skip_mod_tidy: true
skip_validation: true
omit_slice_element_pointers: true

models:
  Int: { model: winnow/internal/gql/scalar.Int }
  EntityType: { model: github.com/99designs/gqlgen/graphql.String }
  FacetFilterInput: { model: winnow/internal/gms/internal/schema.Rule }
  AndFilterInput: { model: winnow/internal/gms/internal/schema.Group }
