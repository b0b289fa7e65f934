// Builds the command from the action's own checkout, so the action's ref is the command's version.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { childEnv } from "./inputs.js";
import * as runner from "./runner.js";

const SOURCE = fileURLToPath(new URL("..", import.meta.url));

/** Returns the command's path. Steps of one job that use the same ref share a build. @param {string} temp */
export function install(temp) {
  const root = path.join(temp, `whyplan-${createHash("sha256").update(SOURCE).digest("hex").slice(0, 12)}`);
  const binary = path.join(root, "bin", process.platform === "win32" ? "whyplan.exe" : "whyplan");
  if (existsSync(binary)) return binary;

  runner.info('Building the command. The input "binary" skips this.');
  const args = ["install", "--locked", "--path", path.join(SOURCE, "crates", "cli"), "--root", root];
  // In the workspace, Cargo would obey the pull request's own rust-toolchain.toml.
  const { error, status } = spawnSync("cargo", args, { cwd: SOURCE, env: childEnv(), stdio: ["ignore", 1, 2] });
  if (error) throw new Error(`Cannot run Cargo (${error.message}). Install Rust, or set the input "binary".`);
  if (status !== 0) throw new Error("Cargo could not build whyplan. Its messages are above.");
  return binary;
}
