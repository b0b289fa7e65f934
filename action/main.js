// The GitHub Action: makes a report, publishes it, and only then decides whether the step fails.
import { upsertComment } from "./comment.js";
import { readContext } from "./context.js";
import { ApiError, GitHub } from "./github.js";
import { checkInputs, readInputs } from "./inputs.js";
import { install } from "./install.js";
import * as messages from "./messages.js";
import * as runner from "./runner.js";
import { analyse } from "./whyplan.js";

/** @import { Context } from "./context.js" */
/** @import { Inputs } from "./inputs.js" */

try {
  await main(readInputs(process.env), readContext(process.env));
} catch (error) {
  runner.fail(reason(error));
}

/** @param {Inputs} inputs @param {Context} context */
async function main(inputs, context) {
  const frame = messages.frame(inputs.project, context);
  const outcome = makeReport(inputs, context, frame);
  runner.setOutputs(outcome.outputs);
  runner.writeSummary(outcome.summary);
  if (inputs.comment.toLowerCase() !== "false") {
    await comment(inputs, context, frame, outcome.comment).catch((error) =>
      runner.fail(`The comment was not written, so an earlier one may be out of date. ${reason(error)}`),
    );
  }
  if (outcome.failure) runner.fail(outcome.failure);
}

/**
 * Whatever goes wrong, there is something to publish: an earlier verdict must not stand as if current.
 * @param {Inputs} inputs @param {Context} context @param {messages.Frame} frame
 */
function makeReport(inputs, context, frame) {
  try {
    checkInputs(inputs);
    const report = analyse(inputs.binary || install(context.temp), inputs, context.temp);
    const { severity, complete, headline } = report.verdict;
    runner.info(`${severity}: ${headline}`);
    return {
      outputs: { severity, complete, "json-report": report.jsonPath, "html-report": report.htmlPath },
      summary: messages.summary(frame, report),
      comment: messages.comment(frame, report),
      failure: report.gateMatched && `The plan does not pass fail-on. ${headline}`,
    };
  } catch (error) {
    const notice = messages.noReport(frame);
    return { outputs: { complete: false }, summary: notice, comment: { body: notice }, failure: reason(error) };
  }
}

/** @param {Inputs} inputs @param {Context} context @param {messages.Frame} frame @param {messages.Comment} text */
async function comment(inputs, context, frame, text) {
  if (!context.pullRequest) return runner.info("This run is not for a pull request, so there is no comment.");
  const github = new GitHub(context.apiUrl, inputs.token);
  try {
    await upsertComment(github, context, frame.marker, text);
  } catch (error) {
    if (!(error instanceof ApiError && error.forbidden)) throw error;
    runner.warn(
      "The token may not comment, so the report is only in the job summary. A pull request from a fork gets a " +
        `read-only token; any other needs the permission "pull-requests: write". ${error.message}`,
    );
  }
}

/** @param {unknown} error */
function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
