// Keeps one comment for each marker on a pull request.
import { ApiError } from "./github.js";
import * as runner from "./runner.js";

/** @import { GitHub } from "./github.js" */
/** @typedef {{id: number, body?: string, user: {login: string} | null}} IssueComment */

/**
 * @param {GitHub} github @param {import("./context.js").Context} context
 * @param {string} marker @param {import("./messages.js").Comment} text
 */
export async function upsertComment(github, { repository, pullRequest }, marker, { body, shortBody }) {
  const issues = `/repos/${repository}/issues`;
  const thread = `${issues}/${pullRequest}/comments`;
  const own = await ownComments(github, thread, marker);

  /** Runs that raced may have left two comments, and neither may keep an old verdict. @param {string} body */
  async function write(body) {
    let updated = false;
    for (const { id } of own) {
      // A 404 means that somebody has just deleted it.
      if (await github.request("PATCH", `${issues}/comments/${id}`, { body }).catch(unless404)) updated = true;
    }
    if (!updated) await github.request("POST", thread, { body });
    runner.info(updated ? "Updated the comment." : "Posted the comment.");
  }

  try {
    await write(body);
  } catch (error) {
    if (!(shortBody && error instanceof ApiError && error.status === 422)) throw error;
    runner.warn(`GitHub refused the report as a comment, so the comment gives only the severity. ${error.message}`);
    await write(shortBody);
  }
}

/**
 * Anyone can copy the marker, and a token that may comment may also edit the comments of others.
 * The marker counts only at the start, where no text from a plan can be.
 * @param {GitHub} github @param {string} thread @param {string} marker
 */
async function ownComments(github, thread, marker) {
  const comments = /** @type {IssueComment[]} */ (await github.list(thread));
  const marked = comments.filter((comment) => comment.body?.startsWith(marker));
  if (marked.length === 0) return [];
  const login = await ownLogin(github);
  return marked.filter((comment) => comment.user?.login === login);
}

/** @param {GitHub} github @returns {Promise<string>} */
async function ownLogin(github) {
  const user = await github.request("GET", "/user").catch(unlessForbidden);
  if (user) return user.login;
  // REST will not name an installation token, which GITHUB_TOKEN is too. GraphQL will.
  const answer = await github.graphql("{ viewer { login } }").catch(unlessForbidden);
  const app = answer?.data?.viewer?.login ?? "github-actions";
  return app.endsWith("[bot]") ? app : `${app}[bot]`;
}

/** @param {unknown} error */
function unless404(error) {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
}

/** @param {unknown} error */
function unlessForbidden(error) {
  if (!(error instanceof ApiError && error.forbidden)) throw error;
}
