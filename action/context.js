// What the runner says about this run.
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";

/** @typedef {ReturnType<typeof readContext>} Context */

/** @param {NodeJS.ProcessEnv} env */
export function readContext(env) {
  const event = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8")) : {};
  // An `issue_comment` event describes a pull request as an issue.
  const pullRequest = event.pull_request ?? (event.issue?.pull_request ? event.issue : undefined);
  return {
    // No default: a token goes only to the server that the runner names.
    apiUrl: env.GITHUB_API_URL ?? "",
    repository: env.GITHUB_REPOSITORY ?? "",
    pullRequest: /** @type {number | undefined} */ (pullRequest?.number),
    commit: /** @type {string | undefined} */ (pullRequest?.head?.sha),
    runUrl: `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`,
    temp: env.RUNNER_TEMP ?? tmpdir(),
  };
}
