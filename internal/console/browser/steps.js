// The steps that the tests share, in the words of someone at the screen.
/* global URLSearchParams */
import { readFile } from "node:fs/promises";

export const dataset = (platform, name) => `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},PROD)`;
export const item = (page, id) => `/console/${page}?${new URLSearchParams({ id })}`;
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
// By default a label matches in part, so "Platform" would also match a list's checkboxes once the list has loaded.
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const see = (scope, text) => scope.getByText(text).first().waitFor();

export async function apply(page, name) {
  await press(page.getByRole("dialog"), name);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

export async function downloadCsv(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download CSV")]);
  return readFile(await download.path(), "utf8");
}
