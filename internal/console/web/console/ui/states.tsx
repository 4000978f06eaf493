import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

export function Empty({ children }: { children: ReactNode }) {
  return <p className="empty">{children}</p>;
}

export function Problem({ error, retry }: { error: Error | null; retry?: () => unknown }) {
  if (!error) return null;
  return (
    <p className="notice danger" role="alert">
      {error.message}{" "}
      {retry && (
        <button type="button" className="link" onClick={() => void retry()}>
          Try again
        </button>
      )}
    </p>
  );
}

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or why there is none. After a failed refresh the old data stays, under the error. */
export function Loaded<Data>({ query, children }: Props<Data>) {
  if (query.isPending)
    return (
      <p className="loading" role="status">
        Loading…
      </p>
    );
  return (
    <>
      <Problem error={query.error} retry={query.refetch} />
      {query.data !== undefined && children(query.data)}
    </>
  );
}
