// The tests share one server and run in order. Each changes its own part of the sample catalog.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, visit } from "./chromium.js";
import { startDemo } from "./server.js";
import { apply, dataset, downloadCsv, field, follow, item, press, see } from "./steps.js";

let demo, browser;
before(async () => {
  demo = await startDemo();
  browser = await launch();
});
after(() => Promise.all([browser?.close(), demo?.stop()]));

const open = (path, use, token = demo.token) => visit(browser, `${demo.origin}${path}#token=${token}`, use);
const entity = async (urn) =>
  (await demo.ask(`query ($urn: String!) { entity(urn: $urn, includeDeleted: true) { deleted } }`, { urn })).entity;

test("the printed link opens the playground, which runs a query and leads to the console", () =>
  visit(browser, demo.link, async (page) => {
    // The button is there before the editor, and does nothing until that has loaded.
    await see(page.getByRole("region", { name: "Query Editor" }), "Welcome to Winnow");
    await page.getByRole("button", { name: /^Execute query/ }).click();
    await see(page.getByRole("region", { name: "Result Window" }), "totalCount");
    await page.getByRole("link", { name: "Winnow console" }).click();
    await see(page, dataset("hive", "lake.clicks"));
    assert.equal(page.url(), `${demo.origin}/console/entities`);
    assert.equal(await page.locator("[src*=playground], link[href*=playground]").count(), 0);
  }));

test("a soft delete shows what breaks, and the audit log undoes it", () =>
  open("/", async (page) => {
    const urn = dataset("postgres", "shop.orders");
    await field(page, "Platform").fill("postgres");
    await page.keyboard.press("Enter");
    await page.reload();
    await see(page, /\d entities found/);
    await field(page, `Select ${urn}`).check();
    await press(page, "Delete selected…");
    await see(page, "What breaks downstream");
    assert.match(await downloadCsv(page), /"What breaks downstream","urn:li:.*shop\.orders,PROD\)"\r\n/);
    await field(page, "Reason").fill("Moved to the warehouse");
    await apply(page, "Soft-delete");
    assert.deepEqual(await entity(urn), { deleted: true });

    await press(page, "Dismiss");
    await follow(page, "Operations and holds");
    await press(page.getByRole("row", { name: "Moved to the warehouse" }), "Undo…");
    await apply(page, "Restore");
    assert.deepEqual(await entity(urn), { deleted: false });
  }));

test("a plan that has changed is not applied, and the new impact is shown", async () => {
  const [first, second] = [dataset("kafka", "first"), dataset("kafka", "second")];
  await demo.ingest([[first, {}]]);
  await open("/console/entities?platform=kafka", async (page) => {
    const dialog = page.getByRole("dialog");
    await press(page, "Delete all matches…");
    await field(page, "Hard delete").check();
    await see(dialog, "This cannot be undone.");
    await demo.ingest([[second, {}]]);
    await press(dialog, "Erase for good");
    await see(dialog, "The impact has changed");
    await see(dialog, second);
    assert.deepEqual(await entity(first), { deleted: false });

    await apply(page, "Erase for good");
    await see(page, "No entity matches");
    assert.deepEqual([await entity(first), await entity(second)], [null, null]);
  });
});

test("a rollback leaves an unsafe entity to decide on", () =>
  open(item("runs", "snowflake-misconfigured"), async (page) => {
    const [junk, unsafe] = ["tmp_load_test", "tmp_refunds"].map((name) =>
      dataset("snowflake", `analytics.sales.${name}`),
    );
    await press(page, "Roll back…");
    await apply(page, "Roll back for good");
    assert.deepEqual([await entity(junk), await entity(unsafe)], [null, { deleted: true }]);
    await press(page, "Keep…");
    await apply(page, "Restore");
    assert.deepEqual(await entity(unsafe), { deleted: false });

    await follow(page, "Operations and holds");
    await follow(page, "Rollback run");
    assert.ok((await downloadCsv(page)).includes(`"Deleted","${junk}"`));
  }));

test("a minimum version is picked on the chart, and cannot pass a version that is depended on", () =>
  open(item("catalogs", "delivery-zones"), async (page) => {
    await field(page, "Oldest version to keep").fill("12");
    await press(page, "Delete earlier versions…");
    await see(page, "This is blocked.");
    assert.ok(
      await page
        .getByRole("dialog")
        .getByRole("button", { name: /^Delete/ })
        .isDisabled(),
    );
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assert.equal(await page.locator(":focus").textContent(), "Delete earlier versions…");

    await page.locator("rect", { hasText: "Version 9:" }).click();
    await press(page, "Delete earlier versions…");
    await apply(page, "Delete for good");
    await see(page, "9 to 12");
    assert.deepEqual(await demo.ask(`{ catalog(id: "delivery-zones") { minimumVersion } }`), {
      catalog: { minimumVersion: 9 },
    });
  }));

test("the lifecycle form shows its rules while one types, and sets the policy", () =>
  open("/console/lifecycle", async (page) => {
    await field(page, "Delete metadata after (days)").fill("14");
    await see(page, "Data may not be kept longer than metadata");
    assert.ok(await page.getByRole("button", { name: "Set the policy…" }).isDisabled());
    await field(page, "Delete data after (days)").fill("7");
    await press(page, "Set the policy…");
    await apply(page, "Set the policy");
    const { lifecyclePolicy } = await demo.ask(`{ lifecyclePolicy { deleteDataAfterDays deleteMetadataAfterDays } }`);
    assert.deepEqual(lifecyclePolicy, { deleteDataAfterDays: 7, deleteMetadataAfterDays: 14 });
  }));

test("a hold blocks a purge until it is released", () => {
  const urn = dataset("hive", "lake.coupons_2024");
  return open(item("entities", urn), async (page) => {
    const startPurge = async () => {
      await follow(page, "Recycle bin");
      await field(page, `Select ${urn}`).check();
      await press(page, "Purge selected…");
    };
    await press(page, "Hold this entity…");
    await field(page, "Reason").fill("Tax audit");
    await apply(page, "Place the hold");
    await startPurge();
    await see(page.getByRole("alert"), "Tax audit");
    await press(page, "Cancel");

    await follow(page, "Operations and holds");
    await press(page, "Release…");
    await apply(page, "Release the hold");
    await startPurge();
    await apply(page, "Purge for good");
    assert.equal(await entity(urn), null);
  });
});

test("markup and formulas in metadata stay text", async () => {
  const markup = "<img src=/missing><b>bold</b>";
  const urn = dataset("s3", "a%2Cb/<i>c");
  await demo.ingest([[urn, { name: markup, description: markup }]]);
  await demo.ask(`mutation { createCatalog(input: { id: "sums", layers: [{ id: "-1-1" }] }) { id } }`);
  for (const data of ["YQ==", "Yg=="]) {
    await demo.ask(
      `mutation { publish(input: { catalog: "sums", changes: [{ layer: "-1-1", partition: "p", data: "${data}" }] }) { id } }`,
    );
  }
  await open("/console/entities?platform=s3", async (page) => {
    await follow(page, markup);
    await page.getByText("datasetProperties").click();
    await see(page.locator("pre"), markup);
    assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), markup);
    assert.equal(await page.locator("main :is(img, b, i)").count(), 0);

    await page.goto(demo.origin + item("catalogs", "sums"));
    await field(page, "Oldest version to keep").fill("2");
    await press(page, "Delete earlier versions…");
    assert.match(await downloadCsv(page), /"Partitions by layer","'-1-1"/);
  });
});

test("a long list comes in pages, and its CSV file is whole", async () => {
  await demo.ingest(Array.from({ length: 120 }, (_, i) => [dataset("mysql", `table_${100 + i}`), {}]));
  await open("/console/entities?platform=mysql", async (page) => {
    await press(page, "Next");
    await see(page, "table_150");
    assert.equal(await page.locator("tbody tr").count(), 50);
    await press(page, "Delete all matches…");
    assert.equal((await downloadCsv(page)).match(/^"Entities","urn/gm).length, 120);
  });
});

test("a reader is offered no action", async () => {
  const clicks = dataset("hive", "lake.clicks");
  await demo.ask(`mutation { deleteEntity(input: { urn: "urn:li:tag:certified" }) { plan } }`);
  const pages = {
    "/console/entities?platform=hive": clicks,
    [item("entities", clicks)]: "Referenced by",
    "/console/runs": "nightly",
    [item("runs", "nightly")]: clicks,
    [item("catalogs", "delivery-zones")]: "Oldest version to keep",
    "/console/recycle-bin": "urn:li:tag:certified",
    "/console/lifecycle": "for 7 days",
    "/console/operations": "Moved to the warehouse",
  };
  await open(
    "/",
    async (page) => {
      await see(page, "Sign out");
      for (const [path, text] of Object.entries(pages)) {
        await page.goto(demo.origin + path);
        await see(page, text);
        const buttons = await page.getByRole("main").getByRole("button").allTextContents();
        assert.deepEqual(
          buttons.filter((name) => !["Filter", "Previous", "Next"].includes(name)),
          [],
          path,
        );
      }
    },
    await demo.tokenFor("READER"),
  );
});

test("a writer can soft-delete, and is offered nothing irreversible", async () => {
  const urn = "urn:li:chart:(looker,checkout_steps)";
  await open(
    item("entities", urn),
    async (page) => {
      await press(page, "Delete…");
      await see(page, "This destroys nothing.");
      assert.deepEqual(await page.getByRole("group", { name: "Options" }).locator("label").allTextContents(), [
        "Include descendants",
      ]);
      await apply(page, "Soft-delete");
      assert.deepEqual(await entity(urn), { deleted: true });
    },
    await demo.tokenFor("WRITER"),
  );
});

test("the catalog is sound after all of it", async () => {
  assert.deepEqual(await demo.ask("{ check { ok problems } }"), { check: { ok: true, problems: [] } });
});
