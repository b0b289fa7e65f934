import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { ROOT, choose, start, textOf } from "./harness.js";
import { reportFile, reportOf } from "./plans.js";

const app = await start();
after(() => app.stop());

const fetches = () => app.site.requests.filter(({ url }) => url.endsWith("/rules.md")).length;

/** A page on a report whose first cause, risk and version note name these rules. */
async function openWithRules(cause, risk = cause, note = cause) {
  const report = reportOf("aws/rds-minor-upgrade-drift/plan.json");
  const [change] = report.changes;
  [change.cause.rule, change.risks[0].rule, change.versions[0].rule] = [cause, risk, note];
  app.site.requests.length = 0;
  const page = await app.open();
  await choose(page, reportFile(report));
  return page;
}

/** Opens the first rule in a place, and gives it once its text has loaded. */
async function openRule(page, place) {
  const rule = page.getByTestId(place).first().getByTestId("rule").first();
  await rule.locator("summary").click();
  await rule.locator("p").filter({ hasNotText: "Loading" }).first().waitFor();
  return rule;
}

test("a cause, a risk and a version note name their rules, whose pages are fetched once, on request", async () => {
  const ids = [...readFileSync(path.join(ROOT, "docs/rules.md"), "utf8").matchAll(/^## (\S+)$/gm)].map(([, id]) => id);
  const named = { cause: ids[0], risk: ids.at(-1), versions: ids[ids.length >> 1] };
  const page = await openWithRules(...Object.values(named));
  for (const [place, id] of Object.entries(named)) assert.ok((await textOf(page, place)).includes(`About the rule ${id}`));
  assert.equal(fetches(), 0);

  for (const place of Object.keys(named)) {
    const rule = await openRule(page, place);
    assert.deepEqual(await rule.locator("h4").allInnerTexts(), ["What it finds", "Why it matters", "Example", "The fix"]);
  }
  assert.equal(fetches(), 1);
  assert.deepEqual(page.problems, []);
});

test("a page has paragraphs, lists and code, and markup in it stays text", async (context) => {
  context.after(() => app.site.files.clear());
  const lines = ["## one", "Not this.", "## two", "A <b>bold</b> `span`.", "- First\n- Second", "```hcl\na = <img src=x>\n```", "## three", "Nor this."];
  app.site.files.set("rules.md", lines.join("\n\n"));
  const rule = await openRule(await openWithRules("two"), "cause");
  assert.equal(
    await rule.locator("div").innerHTML(),
    "<p>A &lt;b&gt;bold&lt;/b&gt; <code>span</code>.</p><ul><li>First</li><li>Second</li></ul><pre><code>a = &lt;img src=x&gt;</code></pre>",
  );
});

test("a rule of a newer release gets a plain message", async () => {
  const rule = await openRule(await openWithRules("not-written-yet"), "cause");
  assert.match(await rule.innerText(), /not-written-yet[^]*no page for this rule/);
});

test("a failed fetch gets a plain message, and opening the rule again tries again", async () => {
  app.site.files.set("rules.md", "");
  const rule = await openRule(await openWithRules("tainted"), "cause");
  app.site.files.clear();
  assert.match(await rule.innerText(), /could not be loaded/);
  await rule.locator("summary").click();
  await rule.locator("summary").click();
  await rule.getByRole("heading", { name: "What it finds" }).waitFor();
});

test("a report of the first release names no rule", async () => {
  const page = await app.open();
  await choose(page, reportFile(JSON.parse(readFileSync(path.join(ROOT, "tests/stored/1-cascade.json"), "utf8"))));
  assert.ok(await page.getByTestId("cause").count());
  assert.equal(await page.getByTestId("rule").count(), 0);
});
