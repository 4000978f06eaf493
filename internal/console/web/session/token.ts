const key = "winnow:token";

export function savedToken(): string | null {
  return localStorage.getItem(key);
}

export function saveToken(token: string): void {
  localStorage.setItem(key, token);
}

export function forgetToken(): void {
  localStorage.removeItem(key);
}

/**
 * Saves the token of a `#token=…` link and takes it out of the address, so
 * that it is not bookmarked or passed on with the address.
 */
export function saveTokenFromLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  saveToken(token);
}
