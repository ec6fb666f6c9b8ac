// Uses the workbench in Chromium. Run it with scripts/with-browser npm test.
// WAYBILL_SCREENSHOTS names a folder that gets a picture of each flow.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../../../../scripts/chromium.js";
import { serve } from "./served.js";

const inCheckout = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const DRUID_REPLY = inCheckout("../shared/data/plans/druid/join_subquery.json");
const MARKUP = `</script><img src=x onerror="document.title='ran'">&lt;`;
const QUERY = `SELECT city, SUM(total) AS revenue
FROM orders o JOIN customers c ON o.customer = c.id
GROUP BY city ORDER BY city`;

const askedOfDruid = [];
const druid = createServer(async (request, response) => {
  askedOfDruid.push((await json(request)).query);
  response.setHeader("Content-Type", "application/json").end(readFileSync(DRUID_REPLY));
}).listen(0, "127.0.0.1");
await once(druid, "listening");

const [server, browser] = await Promise.all([
  serve("--temporary", "--nodes", "4", `--engine=druid=http://127.0.0.1:${druid.address().port}`),
  launchChromium(),
]);
after(() => Promise.all([browser.close(), server.stop(), druid.close()]));

await server.run(`
  CREATE TABLE customers WITH (DISTRIBUTION = HASH(id)) AS
    SELECT id, CAST(CONCAT('City ', id % 5) AS varchar(20)) AS city
    FROM (SELECT 1 + a.d + 10 * b.d + 100 * c.d AS id
          FROM ${["a", "b", "c"].map((name) => `(VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9)) ${name}(d)`)}) n;
  CREATE TABLE orders WITH (DISTRIBUTION = HASH(id)) AS
    SELECT a.id + 1000 * (b.id - 1) AS id, a.id AS customer, CAST(b.id AS money) AS total
    FROM customers a, customers b WHERE b.id <= 120;
  CREATE TABLE visits WITH (DISTRIBUTION = HASH(city)) AS SELECT id, city FROM customers;
  CREATE TABLE people (id int PRIMARY KEY, name nvarchar(40) NOT NULL, born date) AS NODE;
  CREATE TABLE [${MARKUP}] ([${MARKUP}] nvarchar(100)) WITH (DISTRIBUTION = REPLICATE);
  INSERT [${MARKUP}] VALUES ('${MARKUP.replaceAll("'", "''")}');`);

/**
 * A test on a fresh page. It also fails if the page throws, breaks its content security policy,
 * asks another host for anything, or lets a user's markup become an element.
 */
function flow(name, body, { skip, link = async () => server.link, ...look } = {}) {
  test(name, { skip }, async (t) => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, ...look });
    t.after(() => page.close());
    page.setDefaultTimeout(60_000);
    const address = await link(t);
    const noise = [];
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(address).origin) noise.push(request.url());
    });
    page.on("console", (message) => {
      if (!message.text().startsWith("Failed to load resource")) noise.push(message.text());
    });
    page.on("pageerror", (error) => noise.push(error.stack));
    await page.goto(address);
    await page.waitForSelector(".object, #sign-in[open]", { state: "attached" });
    await body(page);
    assert.equal(await page.locator("img:not(.brand img)").count(), 0);
    assert.deepEqual(noise, []);
  });
}

async function screenshot(page, name) {
  const folder = process.env.WAYBILL_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

/** Waits until something that is visible there has the text. */
const sees = (page, selector, hasText) =>
  page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();
const script = (page) => page.$eval(".CodeMirror", (editor) => editor.CodeMirror.getValue());
const tab = (page, name) => page.getByRole("tab", { name }).click();
const cells = (page, row) =>
  page.locator(`.line[aria-rowindex="${row + 1}"] .cell`).allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.textContent.trim());

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function write(page, sql) {
  await page.focus(".CodeMirror textarea");
  await press(page, "ControlOrMeta+a");
  await page.keyboard.insertText(sql);
}

async function run(page, sql, outcome) {
  await write(page, sql);
  await press(page, "Control+Enter");
  await sees(page, "#status", outcome);
}

async function downloaded(page, button) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return text(await file.createReadStream());
}

flow("the link's token leaves the address, and lasts until signing out", async (page) => {
  assert.equal(page.url(), `${server.origin}/`);
  await screenshot(page, "empty");
  await write(page, "SELECT 1 AS kept");
  await page.reload();
  await sees(page, ".CodeMirror", "SELECT 1 AS kept");
  await page.click("#sign-out");
  await page.fill("[name=secret]", "wrong");
  await press(page, "Enter");
  await sees(page, ".complaint", /./);
  await screenshot(page, "sign-in");
  await page.fill("[name=secret]", server.token);
  await press(page, "Enter");
  await sees(page, ".object", "orders");
});

flow(
  "a login sees and runs only what it was granted",
  async (page) => {
    await server.run(`CREATE LOGIN reader WITH PASSWORD = 'pässword 1';
      CREATE USER reader FOR LOGIN reader; GRANT SELECT ON customers TO reader;`);
    await page.fill("[name=login]", "reader");
    await page.fill("[name=secret]", "pässword 1");
    await press(page, "Enter");
    await sees(page, ".object", "customers");
    assert.equal(await page.locator(".object").count(), 1);
    await run(page, "SELECT COUNT(*) FROM customers", "1 row");
    await sees(page, "#results .cell", "1000");
    await tab(page, "Plan");
    await sees(page, "#plan", "SHOWPLAN");
    assert.equal(await page.textContent("#problem"), "");
    await screenshot(page, "login");
    await run(page, "DELETE customers", "Failed");
    await sees(page, ".failure", "permission");
  },
  { link: async () => server.origin },
);

flow("the schema shows distributions, sizes and skew", async (page) => {
  const table = (name) => page.locator(`.object:has([title="dbo.${name}"])`);
  assert.match(await table("orders").textContent(), /120K rowsHASH\(id\)/);
  for (const name of ["orders", "visits"]) {
    await table(name).locator("summary").click();
    await table(name).locator(".bars").waitFor();
  }
  assert.equal(await table("orders").locator(".bars > *").count(), 60);
  assert.match(await table("orders").locator(".space:not(.skewed)").textContent(), /B.*skew 1\.0/);
  assert.match(await table("visits").locator(".skewed").textContent(), /skew (12|24)×/);
  await screenshot(page, "schema");
  await page.fill("#schema input", "BORN");
  assert.deepEqual(await page.locator("summary .name").allTextContents(), ["people"]);
  await page.click("summary");
  await page.getByRole("button", { name: "Query its first rows" }).click();
  assert.equal(await script(page), "SELECT TOP 100 * FROM dbo.people;");
});

flow("the editor colours T-SQL, and completes tables and an alias's columns", async (page) => {
  await page.keyboard.type("SELECT 'it''s' FROM ord");
  await sees(page, ".CodeMirror-hint-active", "orders");
  // The list catches up with the last letter in the next frame, and puts off an Enter until then.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await press(page, "Enter");
  await page.keyboard.type(" o WHERE o.");
  await sees(page, ".CodeMirror-hint", "total");
  assert.deepEqual(await page.locator(".CodeMirror-hint > :first-child").allTextContents(), [
    "id",
    "customer",
    "total",
  ]);
  await screenshot(page, "completion");
  await press(page, "ArrowDown", "Tab");
  await page.keyboard.type(" = id\nORDER BY 1");
  assert.equal(
    await script(page),
    "SELECT 'it''s' FROM orders o WHERE o.customer = id\nORDER BY 1",
  );
  assert.deepEqual(await page.locator(".cm-keyword").allTextContents(), [
    "SELECT",
    "FROM",
    "WHERE",
    "ORDER",
    "BY",
  ]);
  assert.equal((await page.locator(".cm-string").allTextContents()).join(""), "'it''s'");

  await write(page, "SELECT * FROM customers ");
  await page.keyboard.type("cu\nWHERE c");
  await press(page, "Control+Space");
  await sees(page, ".CodeMirror-hint-active", "city");
  await press(page, "Enter");
  assert.equal(await script(page), "SELECT * FROM customers cu\nWHERE city");
});

flow(
  "the plan follows the typing and the cursor, with findings and errors in place",
  async (page) => {
    await write(page, QUERY);
    await sees(page, "#plan .card", "SHUFFLE_MOVE");
    await page.locator("#plan [data-node]", { hasText: "SHUFFLE_MOVE" }).first().click();
    await sees(page, "#plan #details", "reason");
    await screenshot(page, "node");

    await write(page, `${QUERY};\nSELECT N'🚚' AS t, citty FROM customers`);
    await sees(page, "#problem", "did you mean city");
    assert.equal(await page.textContent(".wrong"), "citty");
    await screenshot(page, "error");
    await press(page, "F8");
    await page.keyboard.insertText("city");
    await press(page, "End");
    await page.keyboard.insertText(", orders");
    await sees(page, "#plan .finding", "cross-join");
    await sees(page, "#finding-count", "finding");
    assert.equal(await page.locator(".wrong").count(), 0);
    await screenshot(page, "findings");
    await press(page, "ControlOrMeta+Home");
    await sees(page, "#plan .card", "SUM(total)");
  },
);

flow("a selection runs alone, and its error is marked where it stands", async (page) => {
  await write(page, "DELETE customers;\nSELECT 1 AS one; SELECT nothing");
  await press(page, ...Array(14).fill("Shift+ArrowLeft"), "Control+Enter");
  await sees(page, "#results .failure", "unknown_column");
  assert.equal(await page.textContent(".wrong"), "nothing");
  assert.deepEqual((await server.run("SELECT COUNT(*) FROM customers")).rows, [[1000]]);
});

flow("a script that has run is not marked as wrong for what it made", async (page) => {
  await write(page, "CREATE TABLE made (k int)");
  await sees(page, "#plan", "Nothing to draw");
  await page.click("#run");
  await sees(page, "summary", "made");
  await tab(page, "Plan");
  await sees(page, "#plan", "No plan");
  assert.equal(await page.textContent("#problem"), "");
  await run(page, "BEGIN TRAN; INSERT made VALUES (1); ROLLBACK", "1 row not committed");
  await run(page, "DROP TABLE made", "Committed");
});

flow("a script's results, messages and exact values are shown", async (page) => {
  await run(
    page,
    `PRINT 'first'; ${QUERY}; SELECT CAST(9223372036854775807 AS bigint), CAST(NULL AS int), 'NULL'`,
    "2 results",
  );
  await sees(page, ".messages", "first");
  await sees(page, ".cell", "City 0");
  assert.deepEqual(await cells(page, 1), ["City 0", "1452000.0000"]);
  await screenshot(page, "results");
  await page.getByLabel("Result", { exact: true }).selectOption({ index: 1 });
  await sees(page, ".null", "NULL");
  assert.deepEqual(await cells(page, 1), ["9223372036854775807", "NULL", "NULL"]);
  assert.equal(await page.locator(".null").count(), 1);
});

flow("a large result is cut, draws only what is in view, and downloads whole", async (page) => {
  await run(page, "SELECT * FROM orders ORDER BY id", "Over 100,000 rows");
  await page.focus(".grid");
  await press(page, "Control+End", "ArrowRight");
  assert.deepEqual(await cells(page, 100_000), ["100000", "1000", "100.0000"]);
  assert.equal(await page.textContent(".cell[aria-selected=true]"), "1000");
  assert.ok((await page.locator(".line").count()) < 100);
  await screenshot(page, "large");
  assert.equal((await downloaded(page, "Download CSV")).trimEnd().split("\n").length, 120_001);
});

flow("a download starts no formula", async (page) => {
  await run(page, "SELECT '=1+1' AS [@a], '+x' AS b, -5 AS c, 'plain' AS d", "1 row");
  const csv = await downloaded(page, "Download CSV");
  assert.equal(csv.replace("\uFEFF", ""), "'@a,b,c,d\n'=1+1,'+x,-5,plain\n");
});

flow("a running statement is cancelled, and the next one runs", async (page) => {
  await run(page, "SELECT MAX(a.id ^ b.id ^ c.id) FROM orders a, orders b, orders c", "Running");
  await screenshot(page, "running");
  await press(page, "Control+.");
  await sees(page, "#status", "Cancelled");
  await run(page, "SELECT 1", "1 row");
});

flow("estimates stand beside measurements, and a measured write changes nothing", async (page) => {
  await write(page, "DELETE customers WHERE id > 10");
  await page.click("#measure");
  await sees(page, "#status", "Measured");
  await write(page, QUERY);
  await press(page, "Control+Shift+Enter");
  await sees(page, ".steps tr", /RETURN.*≈5\s*5\s*within 10%/);
  await sees(page, "#measured .card text.measured", "5 rows");
  await screenshot(page, "measurements");
});

flow(
  "a what-if compares plans, and changes the warehouse only if its script is run",
  async (page) => {
    await write(page, QUERY);
    await tab(page, "What if");
    await page.getByLabel("dbo.orders", { exact: true }).selectOption("HASH(customer)");
    await sees(page, ".better", /moves2 → 1/);
    await sees(page, "#what-if .card .removed", "_MOVE");
    await screenshot(page, "what-if");
    await page.getByRole("button", { name: "Add the change to the script" }).click();
    assert.equal(
      await script(page),
      `${QUERY};\n\nALTER TABLE [dbo].[orders] SET (DISTRIBUTION = HASH([customer]));`,
    );
    await page.getByLabel("dbo.orders", { exact: true }).selectOption({ index: 0 });
    await page.getByLabel("Compute nodes").fill("60");
    await sees(page, ".worse", "bytes moved");
    await page.getByLabel("Compute nodes").fill("61");
    await sees(page, "#what-if .failure", "nodes");
    const layout = await server.run("EXPLAIN (FORMAT TREE) SELECT id FROM orders GROUP BY id");
    assert.doesNotMatch(layout.rows[0][0], /SHUFFLE/);
  },
);

flow("a load shows its plan first, its refusal, and its receipt after", async (page) => {
  const choose = (content) =>
    page.setInputFiles("#load [name=file]", {
      name: "people.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(content),
    });
  const loaded = async () => (await server.run("SELECT name, born FROM people ORDER BY id")).rows;
  await tab(page, "Load a file");
  assert.ok(await page.isDisabled("[name=load]"));
  await screenshot(page, "load-empty");
  await choose("id;name\n1;first\n1;second\n");
  await sees(page, ".checks", "primary key (id)");
  await page.click("[name=load]");
  await sees(page, "#load .failure", /key_conflictpeople.csv, line 2/);
  await screenshot(page, "load-refused");

  await choose("id;name;born\n1;first;31/12/1999\n2;second;\n");
  await page.getByLabel("Dates").selectOption("dmy");
  await sees(page, ".intent", "DATEFORMAT = 'dmy'");
  await sees(page, "#load .card", "CsvSource");
  assert.deepEqual(await loaded(), []);
  await screenshot(page, "load-plan");
  await page.click("[name=load]");
  await sees(page, ".receipt", /2 rows written.*CsvSource.*Validate.*FragmentWrite/);
  await screenshot(page, "load-receipt");
  assert.equal(JSON.parse(await downloaded(page, "Save the receipt")).executed.rows, 2);
  assert.deepEqual(await loaded(), [
    ["first", "1999-12-31"],
    ["second", null],
  ]);
  await tab(page, "Query");
  await sees(page, "summary", /people2 rows/);
});

flow("history outlasts the page, and keeps no password", async (page) => {
  await run(page, "SELECT 42 AS answer", "1 row");
  await run(page, "SELECT * FROM nowhere", "Failed");
  for (const mistyped of [
    "CREATE LOGIN a WITH PASWORD = 'hunter2'",
    "COPY INTO t FROM 'https://host.invalid/a?sv=hunter2'",
    "CREAT USER a WITH PASSWORD = 'hunter2'",
  ]) {
    await run(page, mistyped, "Failed");
  }
  assert.doesNotMatch(
    await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])),
    /hunter2/,
  );
  await page.reload();
  await tab(page, "History");
  assert.equal(await page.locator(".run").count(), 2);
  await screenshot(page, "history");
  await page.locator(".run", { hasText: "42" }).click();
  assert.equal(await script(page), "SELECT 42 AS answer");
  page.once("dialog", (question) => question.accept());
  await page.getByRole("button", { name: "Clear" }).click();
  await sees(page, "#history", "Nothing has run yet");
});

flow("a write goes to the chosen branch alone", async (page) => {
  await run(page, "CREATE BRANCH trial", /Done|Committed/);
  await page.selectOption("#branch", "trial");
  await run(page, "DELETE visits WHERE id > 400", "600 rows written");
  await sees(page, "summary", /visits400 rows/);
  await screenshot(page, "branch");
  await page.selectOption("#branch", "main");
  await sees(page, "summary", /visits1,000 rows/);
});

flow("a pasted plan is drawn, and anything else is refused", async (page) => {
  await tab(page, "Other engines");
  await screenshot(page, "engines-empty");
  await page.getByLabel("Plan text").fill("not a plan");
  await sees(page, "#engines .failure", "plan");
  await page.getByLabel("Plan text").fill(`Hash Join  (cost=1.09..26.12 rows=40 width=12)
  Hash Cond: (a.id = b.id)
  ->  Seq Scan on a  (cost=0.00..20.70 rows=1070 width=8)
  ->  Hash  (cost=1.04..1.04 rows=4 width=4)
        ->  Seq Scan on b  (cost=0.00..1.04 rows=4 width=4)`);
  await sees(page, "#engines .card", "Hash Join");
  await screenshot(page, "pasted");
  assert.match(await downloaded(page, "Save"), /^<!doctype html>[^]*Hash Join/);
});

flow(
  "a configured Druid is asked only on request",
  async (page) => {
    const sql =
      "SELECT o.region, COUNT(*) FROM orders o\nJOIN (SELECT region FROM sales_rollup GROUP BY region) r\nON o.region = r.region GROUP BY 1";
    await tab(page, "Other engines");
    await page.getByLabel("Source").selectOption("druid");
    await page.fill("#engines textarea", sql);
    await press(page, "Control+Enter");
    await sees(page, "#engines .card", "sales_rollup");
    assert.deepEqual(askedOfDruid, [`EXPLAIN PLAN FOR ${sql}`]);
    await screenshot(page, "druid");
  },
  { skip: !existsSync(DRUID_REPLY) && `there is no ${DRUID_REPLY}` },
);

flow("markup in names and values stays text", async (page) => {
  await page.locator("summary", { hasText: MARKUP }).click();
  await sees(page, ".column", MARKUP);
  await page.getByRole("button", { name: "Query its first rows" }).click();
  await sees(page, "#plan .card", "</script><img");
  await press(page, "Control+Enter");
  await sees(page, ".line .cell", MARKUP);
  await sees(page, ".heads .cell", MARKUP);
  await tab(page, "What if");
  await sees(page, "#what-if label", MARKUP);
  await tab(page, "History");
  await sees(page, ".run", MARKUP);
  await write(page, `SELECT * FROM [x${MARKUP}]`);
  await sees(page, "#problem", MARKUP);
  await write(page, "SELECT * FROM ");
  await press(page, "Control+Space");
  await sees(page, ".CodeMirror-hint", MARKUP);
  await screenshot(page, "markup");
  assert.notEqual(await page.title(), "ran");
});

flow("the keyboard alone goes from the schema to a plan's node and a cell", async (page) => {
  await press(page, "F6", "F6", "Tab");
  await page.keyboard.type("total");
  await press(page, "Tab", "Tab", "Enter");
  await sees(page, ".column", "total");
  await press(page, "End");
  assert.equal(await focused(page), "Query its first rows");
  await press(page, "Enter");
  await sees(page, "#plan .card", "dbo.orders");
  await press(page, "Tab", "ArrowDown");
  assert.equal(await page.getAttribute("#splitter", "aria-valuenow"), "37");
  await press(page, "Tab", "Tab", "ArrowDown");
  await sees(page, "#plan #details h2", "RETURN");
  await press(page, "Control+Enter");
  await sees(page, "#status", "100 rows");
  assert.equal(await focused(page), "Results");
  await press(page, "Tab", "ArrowDown");
  assert.equal(await page.getAttribute(".grid:focus", "aria-activedescendant"), "cell-1-0");
  await press(page, "Shift+Tab", "ArrowRight");
  await sees(page, "#measured", "How good are the estimates?");
});

flow(
  "the theme follows the system until it is switched, in the picture too",
  async (page) => {
    const colours = () =>
      Promise.all([
        page.$eval("body", (body) => getComputedStyle(body).backgroundColor),
        page.$eval("#plan .box", (box) => getComputedStyle(box).fill),
      ]);
    await write(page, QUERY);
    await sees(page, "#plan .card", "RETURN");
    assert.deepEqual(await colours(), ["rgb(17, 21, 27)", "rgb(28, 34, 43)"]);
    await screenshot(page, "dark");
    await page.click("#account #theme");
    assert.deepEqual(await colours(), ["rgb(245, 246, 248)", "rgb(255, 255, 255)"]);
    await page.click("#show-keys");
    await sees(page, "#keys", "Cancel");
    await screenshot(page, "keys");
  },
  { colorScheme: "dark" },
);

flow(
  "every view fits a narrow window",
  async (page) => {
    const fits = async (name) => {
      await screenshot(page, `narrow-${name}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, name);
    };
    await page.click("#show-sidebar");
    await page.click("summary[title='dbo.customers']");
    await sees(page, ".skew", "skew");
    await fits("schema");
    await page.getByRole("button", { name: "Query its first rows" }).click();
    assert.ok(await page.isHidden("#sidebar"));
    await write(page, QUERY);
    await sees(page, "#plan .card", "SHUFFLE_MOVE");
    await fits("plan");
    await page.click("#run");
    await sees(page, ".cell", "City 4");
    await fits("results");
    for (const name of ["What if", "Load a file", "Other engines"]) {
      await tab(page, name);
      await fits(name.split(" ")[0].toLowerCase());
    }
  },
  { viewport: { width: 375, height: 740 } },
);

flow("a server that has gone away is reported, and the script is kept", async (page) => {
  await page.context().setOffline(true);
  await run(page, "SELECT 1", "Failed");
  await sees(page, "#results .failure", "did not answer");
  await page.context().setOffline(false);
  await page.click("#run");
  await sees(page, "#status", "1 row");
});

flow(
  "a schema without a warehouse is planned, and nothing can run",
  async (page) => {
    await sees(page, "summary", /Sales≈290M rows/);
    await write(page, readFileSync(inCheckout("examples/picture/query.sql"), "utf8"));
    await sees(page, "#plan .card", "BROADCAST_MOVE");
    for (const button of ["#run", "#measure"]) assert.ok(await page.isDisabled(button));
    await screenshot(page, "schema-only");
    await tab(page, "What if");
    await page.getByLabel("dbo.Customer", { exact: true }).selectOption("REPLICATE");
    await sees(page, ".better", /moves2 → 1/);
    await tab(page, "Load a file");
    await sees(page, "#load", "Nothing can run here");
  },
  {
    async link(t) {
      const planner = await serve(
        "--schema",
        inCheckout("examples/picture/schema.sql"),
        "--nodes=8",
      );
      t.after(planner.stop);
      return planner.link;
    },
  },
);
