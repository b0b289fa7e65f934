// Stands in for the runner: runs the step of action.yml in a scratch workspace, against a mock GitHub.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { COMMAND, fixturePath, requireTool, ROOT } from "../browser/harness.js";
import { mockGitHub, PULL_REQUEST, REPOSITORY } from "./mock-github.js";

export const WHYPLAN = path.resolve(process.env.WHYPLAN ?? COMMAND);
export const ACTION = requireTool("yaml").parse(readFileSync(path.join(ROOT, "action.yml"), "utf8"));
export const [STEP] = ACTION.runs.steps;
export const COMMIT = "0123456789abcdef0123456789abcdef01234567";

export const HARMLESS = fixturePath("aws/benign-tag-edits/plan.json");
export const DESTRUCTIVE = fixturePath("aws/rds-encryption-replace/plan.json");
export const ERRORED = fixturePath("core/errored-prevent-destroy/plan.json");

export async function startJob(t, options) {
  const github = await mockGitHub(t, options);
  const folder = mkdtempSync(path.join(tmpdir(), "whyplan action "));
  t.after(() => rmSync(folder, { recursive: true }));

  function write(name, text, mode) {
    writeFileSync(path.join(folder, name), text, { mode });
    return path.join(folder, name);
  }

  async function run(inputs, { event = { pull_request: { number: PULL_REQUEST, head: { sha: COMMIT } } }, env } = {}) {
    const given = { files: HARMLESS, token: "workflow-token", binary: WHYPLAN, ...inputs };
    // Only PATH is inherited, so that a test run on a real runner knows nothing of its API or token.
    const runner = {
      PATH: `${path.dirname(process.execPath)}${path.delimiter}${process.env.PATH}`,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_API_URL: github.url,
      GITHUB_EVENT_PATH: write("event.json", JSON.stringify(event)),
      GITHUB_OUTPUT: write("outputs", ""),
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_RUN_ID: "42",
      GITHUB_SERVER_URL: "https://github.example",
      GITHUB_STEP_SUMMARY: write("summary", ""),
      RUNNER_TEMP: folder,
    };
    for (const [variable, expression] of Object.entries(STEP.env)) {
      const [, name] = expression.match(/^\$\{\{ inputs\.(\S+) \}\}$/);
      runner[variable] = given[name] ?? ACTION.inputs[name].default ?? "";
    }
    const ended = await new Promise((resolve) =>
      execFile("bash", ["--noprofile", "--norc", "-e", "-c", STEP.run], { cwd: folder, env: { ...runner, ...env } }, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, log: stdout + stderr }),
      ),
    );
    const outputs = readFileSync(runner.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\n([^]*?)\n\2$/gm);
    return {
      ...ended,
      outputs: Object.fromEntries([...outputs].map(([, name, , value]) => [name, value])),
      summary: readFileSync(runner.GITHUB_STEP_SUMMARY, "utf8"),
    };
  }

  return { github, folder, write, run };
}

/** A plan that destroys one database for each key. */
export function planDestroying(keys) {
  const changes = keys.map((index, number) => ({
    address: `aws_db_instance.db${number}[${JSON.stringify(index)}]`,
    mode: "managed",
    type: "aws_db_instance",
    name: `db${number}`,
    index,
    provider_name: "registry.terraform.io/hashicorp/aws",
    change: { actions: ["delete"], before: { identifier: `db-${number}`, skip_final_snapshot: true }, after: null },
  }));
  return JSON.stringify({ format_version: "1.2", terraform_version: "1.9.0", planned_values: {}, resource_changes: changes });
}
