import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./schema";

/** Parses a document. Its result and variables get their types from the server's schema. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; Time: string; Int64: number; JSON: unknown };
}>();

export type { ResultOf, TadaDocumentNode as Document, VariablesOf } from "gql.tada";
