// Rate limits and server faults. All but the last two tests record the waits and do not sit through them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GitHub } from "../../action/github.js";
import { startJob } from "./job.js";
import { FORBIDDEN, mockGitHub, PULL_REQUEST, REPOSITORY } from "./mock-github.js";

const THREAD = `/repos/${REPOSITORY}/issues/${PULL_REQUEST}/comments`;
// Far from this machine's clock.
const SERVER_TIME = 1_000_000_000;

const primary = (status, seconds) => ({
  status,
  headers: { date: new Date(SERVER_TIME * 1000).toUTCString(), "x-ratelimit-remaining": "0", "x-ratelimit-reset": SERVER_TIME + seconds },
  body: { message: "API rate limit exceeded for installation ID 1." },
});
const secondary = (status, seconds) => ({
  status,
  headers: seconds === undefined ? {} : { "retry-after": seconds },
  body: { message: "You have exceeded a secondary rate limit. Please wait a few minutes before you try again." },
});

const CASES = [
  ["a primary limit waits for the reset", "POST", [primary(403, 20), primary(429, -5)], [21, 1], true],
  ["a reset that is far off is not waited for", "POST", [primary(403, 3000)], [], false],
  ["a secondary limit waits as retry-after says", "POST", [secondary(403, 7), secondary(429, 30)], [7, 30], true],
  ["without retry-after it waits a minute, then two", "POST", [secondary(403), secondary(403)], [60, 120], true],
  ["the waits have a bound in all", "POST", [secondary(403, 100), secondary(403, 100)], [100], false],
  ["the attempts have a bound", "POST", Array(9).fill(secondary(429, 0)), [0, 0, 0], false],
  ["a read is tried again after a fault", "GET", [{ status: 502 }, null], [1, 2], true],
  ["a new comment is not, since it may exist", "POST", [{ status: 502 }], [], false],
  ["a lack of permission is not a limit", "POST", [FORBIDDEN], [], false],
];
for (const [name, method, answers, expectedWaits, succeeds] of CASES) {
  test(name, async (t) => {
    t.mock.method(console, "log", () => {});
    const mock = await mockGitHub(t);
    mock.script(method, ...answers);
    const waits = [];
    const github = new GitHub(mock.url, "workflow-token", async (seconds) => waits.push(seconds));
    const request = github.request(method, THREAD, method === "POST" ? { body: "text" } : undefined);
    await (succeeds ? request : assert.rejects(request, /GitHub answered/));
    assert.deepEqual(waits, expectedWaits);
    assert.equal(mock.requests.length, waits.length + 1);
  });
}

test("there is no default API", () => {
  assert.throws(() => new GitHub("", "workflow-token"), /GITHUB_API_URL is not set/);
});

test("the action waits, then comments", async (t) => {
  const { github, run } = await startJob(t);
  github.script("POST", secondary(403, 1));
  const started = performance.now();
  assert.equal((await run()).status, 0);
  assert.ok(performance.now() - started >= 1000);
  assert.equal(github.comments.length, 1);
});

test("a limit that outlasts the waits fails the step, unlike a fork's 403", async (t) => {
  const { github, run } = await startJob(t);
  github.script("GET", primary(403, 3000));
  const { status, log, summary } = await run();
  assert.equal(status, 1);
  assert.match(log, /^::error::.*may be out of date.*rate limit/m);
  assert.notEqual(summary, "");
});
