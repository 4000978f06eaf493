import { savedToken } from "./token";

/** Posts a GraphQL request with the saved token, unless `extraHeaders` brings its own. */
export function post(request: object, extraHeaders: Record<string, string> = {}): Promise<Response> {
  const headers = new Headers({ "Content-Type": "application/json" });
  const token = savedToken();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  for (const [name, value] of Object.entries(extraHeaders)) headers.set(name, value);
  return fetch("/graphql", { method: "POST", headers, body: JSON.stringify(request) });
}

export type Access = "granted" | "refused" | "unreachable";

/** Asks the server, since only it knows whether it wants a token at all. */
export async function checkAccess(): Promise<Access> {
  // No header can carry such a token, and fetch would report that as a network failure.
  if (/[^ -~]/.test(savedToken() ?? "")) return "refused";
  try {
    const response = await post({ query: "{ __typename }" });
    if (response.status === 401) return "refused";
    return response.ok ? "granted" : "unreachable";
  } catch {
    return "unreachable";
  }
}
