// What the action makes of a plan: outputs, sizes, the gate, and input that it cannot use.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fixturePath } from "../browser/harness.js";
import { ACTION, DESTRUCTIVE, ERRORED, HARMLESS, planDestroying, startJob } from "./job.js";

test("sets every output, and shows no secret", async (t) => {
  const { github, run } = await startJob(t);
  const files = `${DESTRUCTIVE}\r\n\n  ${fixturePath("aws/rds-encryption-replace/terraform.lock.hcl")}\n`;
  const { outputs, summary, log } = await run({ files });
  assert.deepEqual(Object.keys(outputs), Object.keys(ACTION.outputs));
  assert.deepEqual([outputs.severity, outputs.complete], ["critical", "true"]);

  const [json, html] = [outputs["json-report"], outputs["html-report"]].map((file) => readFileSync(file, "utf8"));
  assert.equal(JSON.parse(json).summary.destroy, 1);
  assert.match(html, /^<!doctype html/i);
  const secret = JSON.parse(readFileSync(DESTRUCTIVE)).variables.orders_password.value;
  for (const text of [json, html, summary, log, github.comments[0].body]) {
    assert.match(text, /aws_db_instance\.orders/);
    assert.ok(!text.includes(secret));
  }
});

test("a second step keeps the reports of the first", async (t) => {
  const { run } = await startJob(t);
  const { outputs } = await run({ files: DESTRUCTIVE });
  await run();
  assert.equal(JSON.parse(readFileSync(outputs["json-report"])).verdict.severity, "critical");
});

test("links to a viewer only where one is given", async (t) => {
  const { github, run } = await startJob(t);
  await run({ files: DESTRUCTIVE, "viewer-url": "https://viewer.example/whyplan/" });
  assert.ok(github.comments[0].body.includes("https://viewer.example/whyplan/#"));
  await run({ files: DESTRUCTIVE });
  assert.doesNotMatch(github.comments[0].body, /viewer\.example/);
});

test("no-values reaches every report", async (t) => {
  const { github, write, run } = await startJob(t);
  const plan = JSON.parse(planDestroying(["a"]));
  plan.resource_changes[0].change = { actions: ["update"], before: { instance_class: "db.old" }, after: { instance_class: "db.telling" } };
  const files = write("plan.json", JSON.stringify(plan));
  for (const hidden of [false, true]) {
    const { outputs, summary } = await run({ files, "no-values": String(hidden) });
    const reports = [outputs["json-report"], outputs["html-report"]].map((file) => readFileSync(file, "utf8"));
    for (const text of [...reports, summary, github.comments[0].body]) assert.equal(text.includes("db.telling"), !hidden);
  }
});

for (const [alphabet, key] of Object.entries({ ASCII: "k".repeat(60), "four-byte characters": "🗄".repeat(60) })) {
  test(`a huge plan in ${alphabet} fits the comment and the summary`, async (t) => {
    const { github, write, run } = await startJob(t);
    const files = write("plan.json", planDestroying(Array(4000).fill(key)));
    const { status, log, summary } = await run({ files, project: "p".repeat(2000) });
    assert.equal(status, 0, log);
    assert.doesNotMatch(log, /::warning::/);
    const { body } = github.comments[0];
    assert.ok([...body].length <= 65_536);
    assert.ok(Buffer.byteLength(summary) <= 1024 * 1024);
    assert.ok(summary.length > body.length);
  });
}

test("the gate fails the step, after the comment, the summary and the outputs", async (t) => {
  const { github, run } = await startJob(t);
  const { status, log, summary, outputs } = await run({ files: DESTRUCTIVE, "fail-on": "downtime, data-loss" });
  assert.equal(status, 1);
  assert.match(log, /Posted the comment\.\n::error::.*fail-on/);
  assert.equal(outputs.severity, "critical");
  for (const text of [summary, github.comments[0].body]) assert.match(text, /aws_db_instance\.orders/);
});

test("the gate passes a harmless plan, but not an errored one", async (t) => {
  const { run } = await startJob(t);
  assert.equal((await run({ files: HARMLESS, "fail-on": "high" })).status, 0);
  const { status, outputs } = await run({ files: ERRORED, "fail-on": "critical" });
  assert.deepEqual([status, outputs.complete], [1, "false"]);
});

test("a gate in whyplan.toml holds too, and the comment is still the report", async (t) => {
  const { github, write, run } = await startJob(t);
  write("whyplan.toml", 'fail_on = ["high"]\n');
  assert.equal((await run({ files: DESTRUCTIVE })).status, 1);
  assert.match(github.comments[0].body, /aws_db_instance\.orders/);
  assert.equal((await run({ files: DESTRUCTIVE, config: write("lenient.toml", "") })).status, 0);
});

const UNUSABLE = {
  "a file that is not a plan": [{ files: "notes.txt" }, /plan/],
  "an empty file": [{ files: "empty.json" }, /empty/],
  "a missing file": [{ files: "missing.json" }, /missing\.json/],
  "a file named like a flag": [{ files: "--help" }, /cannot read --help/],
  "no file": [{ files: "" }, /"files"/],
  "a misspelt gate": [{ "fail-on": "hihg" }, /hihg/],
  "a switch that is neither true nor false": [{ "no-values": "yes" }, /"no-values"/],
  "a missing settings file": [{ config: "missing.toml" }, /missing\.toml/],
  "a missing binary": [{ binary: "./missing" }, /Cannot run whyplan/],
};
for (const [name, [inputs, reason]] of Object.entries(UNUSABLE)) {
  test(`${name} fails the step and withdraws the earlier verdict`, async (t) => {
    const { github, write, run } = await startJob(t);
    write("notes.txt", "Remember the milk.");
    write("empty.json", "");
    await run();
    const { status, log, summary, outputs } = await run(inputs);
    assert.equal(status, 1);
    assert.match(log.match(/^::error::.*/m)[0], reason);
    assert.deepEqual(outputs, { complete: "false" });
    assert.match(summary, /has not been checked/);
    assert.deepEqual(github.comments.map(({ body }) => body), [summary]);
  });
}

test("text from a plan or an error issues no workflow command", async (t) => {
  const { write, run } = await startJob(t);
  const commands = "##[add-mask]a\n::add-mask::b\r::add-mask::c%0A";
  const noisy = write("noisy", `#!/bin/sh\nprintf '%s' '${commands}' >&2\nexit 2\n`, 0o755);
  const runs = [await run({ files: write("plan.json", planDestroying([commands])), "fail-on": "high" }), await run({ binary: noisy })];
  for (const { log } of runs) {
    assert.match(log, /add-mask/);
    assert.doesNotMatch(log, /##\[/);
    for (const line of log.trimEnd().split(/[\r\n]/)) assert.match(line, /^(whyplan: |::error::)/);
  }
});
