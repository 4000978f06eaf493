import { print } from "@0no-co/graphql.web";
import { useQuery } from "@tanstack/react-query";
import { post } from "../../session/api";
import type { Document } from "./graphql";

/** A refusal by the server. `code` is its `extensions.code`. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string | undefined,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

interface Answer<Result> {
  data?: Result | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export async function request<Result, Variables>(document: Document<Result, Variables>, variables: Variables) {
  const response = await post({ query: print(document), variables }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  // A proxy's error page is not JSON.
  const { data, errors } = (await response.json().catch(() => ({}))) as Answer<Result>;
  const error = errors?.[0];
  if (response.status === 401) throw new ApiError("The server does not accept this token.", "UNAUTHENTICATED");
  if (error) throw new ApiError(error.message, error.extensions?.code);
  if (!data) throw new Error(`The server answered with HTTP status ${response.status}.`);
  return data;
}

/** The start of every read's cache key. A change to the catalog refreshes them all. */
export const reads = ["read"];

export function readOptions<Result, Variables>(document: Document<Result, Variables>, variables: Variables) {
  return { queryKey: [...reads, print(document), variables], queryFn: () => request(document, variables) };
}

export function useRead<Result, Variables>(document: Document<Result, Variables>, variables: NoInfer<Variables>) {
  return useQuery(readOptions(document, variables));
}
