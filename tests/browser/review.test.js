import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { choose, fixture, paste, requireTool, settled, start, textOf } from "./harness.js";
import { entry, fanOut, largePlan, planFile, reportFile, reportOf } from "./plans.js";

const app = await start();
after(() => app.stop());

const MIXED = planFile([
  entry("module.data.aws_db_instance.orders", ["delete"], { skip_final_snapshot: true }, null),
  entry("module.web.aws_instance.app", ["update"], { instance_type: "t3.small" }, { instance_type: "t3.large" }),
  entry("module.web.aws_s3_bucket.logs", ["update"], { tags: { Owner: "1" } }, { tags: { Owner: "2" } }),
  entry("aws_iam_policy.read", ["update"], { policy: '{"a":1,"b":2}' }, { policy: '{"b":2,"a":1}' }),
  entry("aws_sqs_queue.jobs", ["create"], null, { name: "jobs" }),
]);
const titles = (page) => page.locator("[data-testid=story] > h2 .title").allInnerTexts();
const focused = (page) => page.evaluate(() => document.activeElement.innerText);
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

test("the first screen holds the verdict, the advice and the worst story, on a phone too", async () => {
  for (const viewport of [{ width: 1440, height: 900 }, { width: 390, height: 844 }]) {
    const page = await app.open({ viewport });
    await choose(page, MIXED);
    assert.match(await textOf(page, "verdict"), /Critical[^]*Do not approve[^]*destroys the data in module\.data\.aws_db_instance\.orders/);
    assert.ok(await isInView(page.getByTestId("verdict")));
    assert.ok(await isInView(page.getByTestId("story").first().locator("h2")));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  }
});

test("stories come worst first, and noise is folded with its count", async () => {
  const page = await app.open();
  await choose(page, MIXED);
  assert.deepEqual((await titles(page)).map((title) => title.match(/aws_\w+/)[0]), ["aws_db_instance", "aws_instance", "aws_sqs_queue"]);
  assert.match(await textOf(page, "noise"), /^2 changes/);
  await page.getByTestId("noise").click();
  assert.equal((await titles(page)).length, 5);
});

test("counts, menus and search filter, and changes group by module", async () => {
  const page = await app.open();
  await choose(page, MIXED);
  const showsOnly = async (...names) => {
    await page.getByText(`Showing ${names.length} of 5`).waitFor();
    assert.deepEqual((await titles(page)).map((title) => title.match(/aws_\w+\.(\w+)/)[1]).sort(), names);
    await page.getByRole("button", { name: "Show all" }).click();
  };
  await page.getByRole("button", { name: "1 to destroy" }).click();
  await showsOnly("orders");
  for (const [menu, value, ...names] of [
    ["Action", "create", "jobs"],
    ["Severity", "Medium", "app"],
    ["Cause", "Same meaning", "read"],
    ["Module", "module.web", "app", "logs"],
    ["Type", "aws_s3_bucket", "logs"],
  ]) {
    await page.getByRole("combobox", { name: menu }).selectOption(value);
    await showsOnly(...names);
    assert.equal(await page.getByRole("combobox", { name: menu }).inputValue(), "");
  }
  await page.getByRole("searchbox").fill("T3.LARGE web");
  await showsOnly("app");
  await page.getByRole("button", { name: "By module" }).click();
  assert.deepEqual(await page.locator("[data-testid=module] > h2 .title").allInnerTexts(), ["module.data", "module.web", "(root)"]);
});

test("a story has its evidence, and a fix that can be copied", async () => {
  const page = await app.open();
  await choose(page, "aws/rename-without-moved/plan.json");
  await page.getByText("Evidence").first().click();
  assert.match(await textOf(page, "cause"), /Both have the same name/);
  await page.getByRole("button", { name: "Copy the fix" }).first().click();
  await page.getByText("Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, "moved {\n  from = aws_dynamodb_table.table\n  to   = aws_dynamodb_table.profiles\n}");
});

test("the chain names the attribute on each arrow, is coloured by action, and leads to the change", async () => {
  const page = await app.open();
  await choose(page, "aws/instance-ami-cascade/plan.json");
  const chain = page.getByTestId("chain");
  assert.deepEqual((await chain.locator(".edge").allInnerTexts()).sort(), ["instance_id", "records"]);
  const colour = (action) => chain.locator(`.node.${action}`).first().evaluate((node) => getComputedStyle(node).borderColor);
  assert.notEqual(await colour("replace"), await colour("update"));
  await chain.getByRole("button", { name: /update.*aws_route53_record/ }).click();
  await page.waitForFunction(() => document.activeElement.closest("[data-testid=change]")?.innerText.includes("aws_route53_record.wiki"));
});

test("a chain with 200 consequences stays small", async () => {
  const page = await app.open();
  await choose(page, fanOut(200));
  const chain = page.getByTestId("chain");
  assert.ok((await chain.locator(".node").count()) <= 7);
  assert.ok((await chain.boundingBox()).height < 450);
  const counts = (await chain.innerText()).match(/\d+(?= ×| more)/g).map(Number);
  assert.equal(counts.reduce((sum, count) => sum + count), 200);
});

test("a diff marks what forces, gives each attribute's cause, and says what was decoded", async () => {
  const page = await app.open();
  await choose(page, "aws/ecs-task-definition-revision/plan.json");
  const row = page.locator(".attribute").first();
  assert.match(await row.innerText(), /container_definitions\[0\]\.image[^]*forces replacement[^]*decoded: JSON[^]*Edit/);
  assert.deepEqual(await row.locator("mark").allInnerTexts(), ["8", "9"]);
  await page.getByRole("button", { name: /computed or empty/ }).click();
  assert.match(await textOf(page, "diff"), /revision/);
});

test("version drift, outputs, drift, failed checks and errors each have a place", async () => {
  const page = await app.open();
  for (const [file, place, text] of [
    ["aws/rds-minor-upgrade-drift/plan.json", "versions", /Upgraded outside Terraform[^]*15\.7 → 15\.4[^]*will come back/],
    ["aws/tag-drift/plan.json", "drift", /aws_vpc\.shared[^]*CostCenter/],
    ["core/outputs-and-checks/plan.json", "outputs", /replicas[^]*3[^]*1/],
    ["core/outputs-and-checks/plan.txt", "notices", /Failed check check\.redundant[^]*two replicas/],
    ["core/errored-prevent-destroy/plan.txt", "notices", /Error[^]*Instance cannot be destroyed/],
    ["aws/provider-upgrade-5-to-6/plan.tfplan", "drift", /Show 3 objects/],
  ]) {
    await choose(page, file);
    assert.match(await textOf(page, place), text);
  }
});

test("a typed provider version sharpens the explanation at once", async () => {
  const page = await app.open();
  await paste(page, fixture("founding/codebuild-queued-timeout-5.25/plan.txt"));
  assert.match(await textOf(page, "cause"), /^Provider default/);
  const field = page.getByRole("textbox", { name: "aws provider version" });
  await field.pressSequentially("5.25.0");
  await page.getByTestId("cause").getByText("you have 5.25.0").waitFor();
  assert.match(await textOf(page, "cause"), /^Provider defect/);
  await field.fill("");
  await page.getByTestId("cause").getByText("Provider default", { exact: true }).waitFor();
});

test("the keyboard reaches search, stories, changes and help", async () => {
  const page = await app.open();
  await paste(page, MIXED.buffer.toString());
  await settled(page);
  await page.keyboard.press("j");
  assert.match(await focused(page), /orders is destroyed/);
  await page.keyboard.press("j");
  assert.match(await focused(page), /A change to instance_type/);
  await page.keyboard.press("Enter");
  await page.getByTestId("cause").waitFor();
  await page.keyboard.press("k");
  assert.match(await focused(page), /orders is destroyed/);
  await page.keyboard.type("/jobs?");
  assert.equal(await page.getByRole("searchbox").inputValue(), "jobs?");
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

test("the theme follows the system and can be switched", async () => {
  const page = await app.open({ colorScheme: "dark" });
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  assert.ok((await brightness()) < 50);
  await page.getByRole("button", { name: "Light theme" }).click();
  assert.ok((await brightness()) > 200);
});

test("axe-core finds no serious violation, in either theme or width", async () => {
  const axe = readFileSync(requireTool.resolve("axe-core/axe.min.js"), "utf8");
  const withRule = reportOf("aws/instance-type-change/plan.json");
  withRule.changes[0].cause.rule = "tainted";
  for (const [colorScheme, width] of [["light", 1440], ["dark", 1440], ["light", 390], ["dark", 390]]) {
    const page = await app.open({ colorScheme, viewport: { width, height: 900 } });
    await page.evaluate(axe);
    const check = async () => {
      const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
    };
    await check();
    for (const file of [{ name: "bad", buffer: Buffer.from("{}") }, MIXED, "core/errored-prevent-destroy/plan.txt", "founding/launch-template-asg-modern/plan.json"]) {
      await choose(page, file);
      await check();
    }
    await choose(page, reportFile(withRule));
    await page.getByTestId("rule").first().locator("summary").click();
    await page.getByRole("heading", { name: "The fix" }).waitFor();
    await check();
    await page.getByRole("button", { name: "Share" }).click();
    await check();
  }
});

test("a long analysis shows progress and can be cancelled, and a crashed worker is replaced", async () => {
  app.site.files.set("whyplan-worker.js", "for (;;);");
  const page = await app.open();
  await paste(page, MIXED.buffer.toString());
  await page.getByTestId("progress").getByRole("button", { name: "Cancel" }).click();
  assert.match(await textOf(page, "error"), /cancelled/);

  app.site.files.set("whyplan-worker.js", "throw new WebAssembly.RuntimeError('unreachable');");
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("stopped unexpectedly").waitFor();

  app.site.files.clear();
  await page.getByRole("button", { name: "Try again" }).click();
  assert.match(await textOf(page, "verdict"), /Critical/);
});

test("the empty page starts no worker, and each run has one that ends with it", async () => {
  app.site.requests.length = 0;
  const page = await app.open();
  await page.waitForLoadState("networkidle");
  assert.deepEqual(app.site.requests.filter(({ url }) => url.includes("worker")), []);
  for (const file of [MIXED, "core/no-changes/plan.json"]) {
    const ended = page.waitForEvent("worker").then((worker) => worker.waitForEvent("close"));
    await choose(page, file);
    await ended;
  }
  assert.match(await textOf(page, "verdict"), /No changes/);
});

test("a 50 MB paste never enters the text area, and long lists render only what is in view", async () => {
  const page = await app.open();
  app.site.files.set("large.json", largePlan(10_000));
  const longest = await page.evaluate(async () => {
    const area = document.querySelector("[data-testid=paste]");
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", await (await fetch("large.json")).text());
    const isPrevented = !area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    return isPrevented ? area.value.length : Infinity;
  });
  app.site.files.clear();
  assert.equal(longest, 0);
  await settled(page);
  assert.match(await textOf(page, "verdict"), /1266 to update/);
  assert.ok(!(await page.content()).includes("CANARY"));

  await page.getByRole("button", { name: "By module" }).click();
  const modules = page.getByTestId("module");
  const first = await modules.first().locator("h2").innerText();
  assert.ok((await modules.count()) < 100);
  await page.mouse.wheel(0, 15_000);
  await page.waitForFunction((first) => document.querySelector("[data-testid=module] h2")?.innerText !== first, first);
  await modules.first().waitFor();
  assert.ok((await modules.count()) < 100);
});

test("a search with many hits unfolds only those near the view, and scrolling brings the next", async () => {
  const page = await app.open();
  await choose(page, { name: "plan.json", buffer: largePlan(1000) });
  await page.getByRole("searchbox").fill("b");
  await page.locator(".changes").first().evaluate((list) => list.scrollIntoView());
  const unfolded = page.locator("[data-testid=change] > [aria-expanded=true] .title");
  await unfolded.first().waitFor();
  const before = await unfolded.allInnerTexts();
  assert.ok(before.length <= 20, `${before.length} changes are rendered`);
  await page.mouse.wheel(0, 20_000);
  await unfolded.filter({ hasNotText: new RegExp(before.map((title) => title.replace(/\W/g, "\\$&")).join("|")) }).first().waitFor();
});

test("on a phone, a long address breaks between its names", async () => {
  const page = await app.open({ viewport: { width: 390, height: 844 } });
  const address = "module.applications.module.persistence.module.events.aws_dynamodb_table.this";
  await choose(page, planFile([entry(address, ["delete"], { name: "events" }, null)]));
  const code = page.locator("h1 code");
  assert.equal(await code.innerText(), address);
  const linesOfEachName = await code.evaluate((element) => {
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    return texts.map((text) => {
      const range = new Range();
      range.selectNode(text);
      return range.getClientRects().length;
    });
  });
  assert.deepEqual(new Set(linesOfEachName), new Set([1]));
});
