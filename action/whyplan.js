// Runs the command: one analysis, from whose JSON every other form is rendered.
import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { childEnv } from "./inputs.js";
import * as runner from "./runner.js";

/** @typedef {ReturnType<typeof analyse>} Report */
/** @typedef {{severity: string, complete: boolean, headline: string}} Verdict */

const GATE_MATCHED = 1;

/** @param {string} binary @param {import("./inputs.js").Inputs} inputs @param {string} temp */
export function analyse(binary, inputs, temp) {
  const shared = [
    ...option("config", inputs.config),
    ...option("viewer-url", inputs.viewerUrl),
    ...(inputs.noValues.toLowerCase() === "true" ? ["--no-values"] : []),
  ];
  const gate = option("fail-on", inputs.failOn.join(","));
  const { status, stdout, stderr } = run(binary, ["--format=json", ...shared, ...gate, "--", ...inputs.files]);
  if (stderr) runner.info(stderr);

  const folder = mkdtempSync(path.join(temp, "whyplan-report-"));
  const jsonPath = path.join(folder, "report.json");
  const htmlPath = path.join(folder, "report.html");
  const render = (/** @type {string[]} */ ...flags) => run(binary, [...flags, ...shared, "--", jsonPath]).stdout;
  writeFileSync(jsonPath, stdout);
  writeFileSync(htmlPath, render("--format=html"));
  return {
    verdict: /** @type {Verdict} */ (JSON.parse(stdout).verdict),
    gateMatched: status === GATE_MATCHED,
    jsonPath,
    htmlPath,
    markdown: (/** @type {number} */ limit) => render("--format=markdown", `--comment-limit=${limit}`),
  };
}

/** Joined by `=`, a value cannot be taken for a flag. @param {string} name @param {string} value */
function option(name, value) {
  return value ? [`--${name}=${value}`] : [];
}

/** Captures both streams, as either may quote the plan. @param {string} binary @param {string[]} args */
function run(binary, args) {
  const { error, status, signal, stdout, stderr } = spawnSync(binary, args, {
    encoding: "utf8",
    env: childEnv(),
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (error) throw new Error(`Cannot run whyplan: ${error.message}`);
  const said = stderr.trim().replace(/^whyplan: /gm, "");
  if (status !== 0 && status !== GATE_MATCHED) throw new Error(said || `whyplan ended with ${signal ?? `status ${status}`}.`);
  return { status, stdout, stderr: said };
}
