// Drives the Chromium that is installed, and watches each page for what must never happen.
/* global URL */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";

export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  assert.ok(executablePath, "The browser tests need chromium on PATH.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Opens an address in a fresh profile and hands the page to `use`. It fails on any console error, which includes
 * violations of the content security policy, and on any request to another origin, which is not sent.
 */
export async function visit(browser, address, use) {
  const { origin } = new URL(address);
  const problems = [];
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      problems.push(`A request to ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  try {
    await page.goto(address);
    await use(page);
  } finally {
    await context.close();
    // A problem is usually the cause of a failed step, so it is reported in its place.
    assert.deepEqual(problems, []);
  }
}
