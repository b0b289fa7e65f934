// Plans made for one point each.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { COMMAND, ROOT, fixturePath } from "./harness.js";

export const entry = (address, actions, before, after, more = {}) => ({ address, change: { actions, before, after, ...more } });

export const planFile = (changes) => ({
  name: "plan.json",
  buffer: Buffer.from(JSON.stringify({ format_version: "1.2", resource_changes: changes })),
});

/** The command's report of a plan in the corpus. */
export const reportOf = (name) => JSON.parse(execFileSync(COMMAND, ["--format", "json", fixturePath(name)], { encoding: "utf8" }));

export const reportFile = (report) => ({ name: "report.json", buffer: Buffer.from(JSON.stringify(report)) });

/** One replacement that `count` resources of eight types follow. */
export function fanOut(count) {
  const id = "net-0123456789";
  const root = entry("acme_network.main", ["delete", "create"], { id, size: 1 }, { size: 2 }, { after_unknown: { id: true }, replace_paths: [["size"]] });
  const follower = (_, index) => entry(`acme_kind${index % 8}.r${index}`, ["update"], { network: id }, {}, { after_unknown: { network: true } });
  return planFile([root, ...Array.from({ length: count }, follower)]);
}

export const largePlan = (resources, ...flags) =>
  execFileSync("python3", [path.join(ROOT, "tools/scripts/make-large-plan"), String(resources), ...flags], { maxBuffer: 1 << 30 });
