import { navigate, useSearch } from "wouter/use-browser-location";

/** Paths such as /entities and /runs belong to the API, so the pages keep under one prefix. */
export const base = "/console";

type Params = Record<string, string | undefined>;

function search(params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

/** The address of one item. Its id goes in the query, since ids and URNs may hold slashes and dots. */
export function itemAddress(page: "entities" | "runs" | "catalogs" | "operations", id: string): string {
  return `/${page}${search({ id })}`;
}

/** The address's query, as state that survives a reload and can be shared. */
export function useParams(): [Params, (changes: Params) => void] {
  // wouter's own useSearchParams decodes twice, which would damage a URN that holds a percent sign.
  const params: Params = Object.fromEntries(new URLSearchParams(useSearch()));
  return [params, (changes) => navigate(location.pathname + search({ ...params, ...changes }), { replace: true })];
}
