// Without the input `binary`. A script stands in for Cargo, since a real build takes minutes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../browser/harness.js";
import { startJob, WHYPLAN } from "./job.js";

async function jobWithCargo(t, script) {
  const job = await startJob(t);
  job.write("cargo", `#!/bin/sh\n${script}\n`, 0o755);
  const env = { PATH: [job.folder, path.dirname(process.execPath), process.env.PATH].join(path.delimiter), WHYPLAN };
  return { ...job, run: () => job.run({ binary: "" }, { env }) };
}

test("builds its own checkout once in a job, and keeps the token from the build", async (t) => {
  const { folder, run } = await jobWithCargo(
    t,
    `echo "$1 $2 $3 $4 token=$INPUT_TOKEN" >> "$RUNNER_TEMP/calls"; mkdir -p "$6/bin"; ln -s "$WHYPLAN" "$6/bin/whyplan"`,
  );
  assert.equal((await run()).outputs.severity, "none");
  assert.equal((await run()).outputs.severity, "none");
  assert.equal(readFileSync(path.join(folder, "calls"), "utf8"), `install --locked --path ${ROOT}/crates/cli token=\n`);
});

test("a failed build fails the step, and the comment says that nothing was checked", async (t) => {
  const { github, run } = await jobWithCargo(t, "exit 101");
  const { status, log } = await run();
  assert.equal(status, 1);
  assert.match(log, /^::error::Cargo could not build/m);
  assert.match(github.comments[0].body, /has not been checked/);
});
