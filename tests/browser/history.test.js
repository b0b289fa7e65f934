import assert from "node:assert/strict";
import { after, test } from "node:test";
import { choose, settled, start, textOf } from "./harness.js";

const app = await start();
after(() => app.stop());

async function relate(page, label) {
  await page.getByTestId("relation").getByRole("button", { name: label }).click();
  await page.getByTestId("relation").waitFor({ state: "detached" });
  await settled(page);
}

test("a second plan asks once what it is, and what is new can be filtered", async () => {
  const page = await app.open();
  await choose(page, "../pairs/gained-danger/plan.json");
  assert.equal(await page.getByTestId("relation").count(), 0);
  await choose(page, "../pairs/gained-danger/earlier.json");
  await relate(page, "An earlier plan");
  assert.match(await textOf(page, "verdict"), /2 new, 1 of them critical\. 2 are the same/);
  await page.getByLabel("History").selectOption("New");
  await page.getByText("aws_sns_topic.alerts").first().waitFor({ state: "detached" });
});

test("the log of an apply joins the plan that was open", async () => {
  const page = await app.open();
  await choose(page, "applies/name-collision/plan.json");
  await choose(page, "applies/name-collision/apply.log");
  await relate(page, "its apply's log");
  assert.match(await textOf(page, "verdict"), /destroyed and not made again; 2 changes failed; 2 did not start/);
  assert.doesNotMatch(await textOf(page, "verdict"), /approve/);
  assert.match(await page.locator("main").innerText(), /What to do next[^]*Why: [^]*InvalidGroup\.Duplicate/);
});

test("an error about no change shows its cause, and its fix as code", async () => {
  const page = await app.open();
  await choose(page, { name: "log.txt", buffer: Buffer.from("Error: Error acquiring the state lock\n\nLock Info:\n  ID: 0854975c-dbf5\n") });
  assert.match(await textOf(page, "notices"), /Why: Another run holds the lock[^`]*$/);
  assert.equal(await page.getByTestId("fix").locator("pre").first().innerText(), "terraform plan -lock-timeout=10m");
});
