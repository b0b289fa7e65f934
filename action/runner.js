// Everything that the action tells the runner: log lines, outputs and the job summary.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";

/** The runner obeys a line that starts with `::`, so every line gets a prefix. @param {string} text */
export function info(text) {
  for (const line of defuse(text).split(/[\r\n]+/)) console.log(`whyplan: ${line}`);
}

/** @param {string} text */
export function warn(text) {
  annotate("warning", text);
}

/** Marks the step as failed, and lets it finish. @param {string} text */
export function fail(text) {
  annotate("error", text);
  process.exitCode = 1;
}

/** @param {Record<string, string | boolean | undefined>} outputs */
export function setOutputs(outputs) {
  const end = randomUUID();
  for (const [name, value] of Object.entries(outputs)) append("GITHUB_OUTPUT", `${name}<<${end}\n${value}\n${end}\n`);
}

/** @param {string} markdown */
export function writeSummary(markdown) {
  append("GITHUB_STEP_SUMMARY", markdown);
}

/** @param {"warning" | "error"} level @param {string} text */
function annotate(level, text) {
  console.log(`::${level}::${defuse(text).replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/** The runner also obeys the older `##[command]`, anywhere in a line. @param {string} text */
function defuse(text) {
  return text.replaceAll("##[", "## [");
}

/** @param {string} variable @param {string} text */
function append(variable, text) {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}
