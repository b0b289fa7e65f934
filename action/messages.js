// The Markdown of the comment and the job summary, each within GitHub's limit.

/** @import { Report } from "./whyplan.js" */
/** @typedef {ReturnType<typeof frame>} Frame */
/** @typedef {{body: string, shortBody?: string}} Comment `shortBody` is for when GitHub refuses `body`. */

const COMMENT_CHARACTERS = 65_536;
const SUMMARY_BYTES = 1024 * 1024;
const MOST_BYTES_IN_A_CHARACTER = 4;

/**
 * What surrounds every message: the marker, the project, and the commit, by which a reader can tell its age.
 * @param {string} project @param {import("./context.js").Context} context
 */
export function frame(project, { commit, runUrl }) {
  // Changing the marker would strand the comments of earlier releases.
  const marker = `<!-- whyplan project=${encodeURIComponent(project)} -->`;
  const title = project && `**Project \`${project.replace(/[\s`]+/g, " ").trim()}\`**\n\n`;
  const footer = `<sub>${commit ? `For commit ${commit}, from` : "From"} [this run](${runUrl}).</sub>`;
  return { marker, wrap: (/** @type {string} */ text) => `${marker}\n\n${title}${text.trimEnd()}\n\n${footer}\n` };
}

/** @param {Frame} frame @param {Report} report @returns {Comment} */
export function comment({ wrap }, report) {
  const { severity, complete } = report.verdict;
  const caveat = complete ? "" : ", and the plan is **incomplete**";
  return {
    body: wrap(report.markdown(COMMENT_CHARACTERS - wrap("").length)),
    shortBody: wrap(`whyplan: the severity is **${severity}**${caveat}. GitHub refused the report as a comment, so read it in the job summary.`),
  };
}

/** GitHub drops the whole of a summary that is too large. @param {Frame} frame @param {Report} report */
export function summary({ wrap }, report) {
  const room = SUMMARY_BYTES - Buffer.byteLength(wrap(""));
  const text = report.markdown(room);
  return wrap(Buffer.byteLength(text) <= room ? text : report.markdown(Math.floor(room / MOST_BYTES_IN_A_CHARACTER)));
}

/** The reason stays in the log: it may quote the input, and only the log masks the job's secrets. @param {Frame} frame */
export function noReport({ wrap }) {
  return wrap("> [!CAUTION]\n> **whyplan made no report, so this plan has not been checked.** The log of the run says why.");
}
