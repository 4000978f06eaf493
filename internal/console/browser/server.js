// Starts `winnow demo` for the browser tests, and talks to its API behind the browser's back.
/* global fetch, URL, URLSearchParams */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import process from "node:process";
import { createInterface } from "node:readline";

export async function startDemo() {
  assert.ok(process.env.WINNOW_BINARY, "Set WINNOW_BINARY to the path of a built winnow.");
  // Without the caller's WINNOW_ variables, which could name a real server's settings.
  const child = spawn(process.env.WINNOW_BINARY, ["demo", "--listen", "127.0.0.1:0"], { env: { TMPDIR: tmpdir() } });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (text) => (log += text));

  let link;
  for await (const line of createInterface({ input: child.stdout })) {
    link = /http:\S+#token=\S+/.exec(line)?.[0];
    if (link) break;
  }
  assert.ok(link, `The demo printed no link:\n${log}`);
  const { origin, hash } = new URL(link);
  const token = new URLSearchParams(hash.slice(1)).get("token");

  async function ask(query, variables) {
    const response = await fetch(`${origin}/graphql`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    assert.equal(errors, undefined);
    return data;
  }

  return {
    link,
    origin,
    token,
    ask,
    /** Ingests one dataset for each pair of a URN and its properties. */
    ingest(datasets) {
      const records = datasets.map(([entityUrn, json]) => ({
        entityUrn,
        changeType: "UPSERT",
        aspectName: "datasetProperties",
        aspect: { json },
      }));
      return ask(`mutation ($records: [JSON!]!) { ingest(input: { runId: "test", records: $records }) { records } }`, {
        records,
      });
    },
    async tokenFor(role) {
      const query = `mutation ($name: String!, $role: Role!) { createToken(name: $name, role: $role) { secret } }`;
      return (await ask(query, { name: role.toLowerCase(), role })).createToken.secret;
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
