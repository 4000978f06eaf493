// Runs the GraphQL-over-HTTP audit suite against WINNOW_SERVER, and fails unless every MUST and SHOULD passes.
/* global fetch, Headers */
import console from "node:console";
import process from "node:process";

import { auditServer } from "graphql-http";

const { WINNOW_SERVER: server, WINNOW_TOKEN: token } = process.env;

const results = await auditServer({
  url: `${server}/graphql`,
  fetchFn(url, init) {
    const headers = new Headers(init?.headers);
    headers.set("Authorization", `Bearer ${token}`);
    return fetch(url, { ...init, headers });
  },
});

const required = results.filter(({ name }) => /^(MUST|SHOULD) /.test(name));
const failed = required.filter(({ status }) => status !== "ok");
for (const { id, name, reason } of failed) {
  console.error(`${id} ${name}: ${reason}`);
}
console.log(`${required.length - failed.length} of ${required.length} MUST and SHOULD audits passed`);
process.exitCode = failed.length > 0 || required.length === 0 ? 1 : 0;
