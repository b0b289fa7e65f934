// Which comment the action writes, and what it does when GitHub refuses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { COMMIT, DESTRUCTIVE, startJob } from "./job.js";
import { ACTIONS_BOT, FORBIDDEN, mockGitHub, NOT_FOUND, PULL_REQUEST, TOO_LONG } from "./mock-github.js";

// Spelled out, because comments that earlier releases wrote must still be found.
const MARKER = "<!-- whyplan project= -->";
const DATABASE = /aws_db_instance\.orders/;

test("creates a comment, then updates it", async (t) => {
  const { github, run } = await startJob(t);
  assert.equal((await run({ files: DESTRUCTIVE })).status, 0);
  const [comment] = github.comments;
  assert.ok(comment.body.startsWith(MARKER));
  assert.match(comment.body, DATABASE);
  assert.ok(comment.body.includes(COMMIT));

  assert.equal((await run()).status, 0);
  assert.equal(github.comments.length, 1);
  assert.doesNotMatch(comment.body, DATABASE);
});

test("each project has its own comment, whatever its name", async (t) => {
  const { github, run } = await startJob(t);
  const projects = ["prod", "prod/eu", "a --> `b`\n$(c)"];
  for (const project of projects) await run({ project });
  await run({ project: "prod", files: DESTRUCTIVE });
  await run({ project: projects[2] });
  assert.deepEqual(github.comments.map(({ body }) => DATABASE.test(body)), [true, false, false]);
  assert.match(github.comments[1].body, /`prod\/eu`/);
  assert.match(github.comments[2].body, /^<!-- whyplan project=[^\s>]+ -->\n/);
});

test("finds its comment on a later page", async (t) => {
  const { github, run } = await startJob(t);
  for (let i = 0; i < 250; i++) github.addComment("other-user", "Looks fine");
  const own = github.addComment(ACTIONS_BOT, `${MARKER}\nold`);
  await run({ files: DESTRUCTIVE });
  assert.equal(github.comments.length, 251);
  assert.match(own.body, DATABASE);
  assert.equal(github.count("GET /repos"), 3);
});

test("follows neither a link nor a redirect to another origin", async (t) => {
  const { github, run } = await startJob(t);
  const elsewhere = await mockGitHub(t);
  const answers = [
    { body: [], headers: { link: `<${elsewhere.url}/page2>; rel="next"` } },
    { status: 307, headers: { location: `${elsewhere.url}/moved` } },
  ];
  for (const answer of answers) {
    github.script("GET /repos", answer);
    assert.equal((await run()).status, 1);
  }
  assert.deepEqual(elsewhere.requests, []);
  assert.deepEqual(github.comments, []);
});

const LOGINS = { "workflow-token": ACTIONS_BOT, "app-token": "test-app[bot]", "personal-token": "test-user" };
for (const [token, login] of Object.entries(LOGINS)) {
  test(`the ${token} edits only its own comment`, async (t) => {
    const { github, run } = await startJob(t);
    const others = [...Object.values(LOGINS), "github-actions", null].filter((other) => other !== login);
    for (const other of others) github.addComment(other, `${MARKER}\ncopied`);
    github.addComment(login, `Another tool quotes ${MARKER}`);
    const before = structuredClone(github.comments);

    await run({ token });
    await run({ token, files: DESTRUCTIVE });
    assert.deepEqual(github.comments.slice(0, -1), before);
    assert.match(github.comments.at(-1).body, DATABASE);
  });
}

test("works on an Enterprise Server", async (t) => {
  const { github, run } = await startJob(t, { enterprise: true });
  const own = github.addComment("test-app[bot]", `${MARKER}\nold`);
  await run({ token: "app-token", files: DESTRUCTIVE });
  assert.match(own.body, DATABASE);
});

test("a token that nothing will name is taken for GITHUB_TOKEN", async (t) => {
  const { github, run } = await startJob(t);
  const own = github.addComment(ACTIONS_BOT, `${MARKER}\nold`);
  github.script("POST /graphql", FORBIDDEN);
  await run({ files: DESTRUCTIVE });
  assert.match(own.body, DATABASE);
});

test("updates both comments after a race, and replaces one that was just deleted", async (t) => {
  const { github, run } = await startJob(t);
  const twins = [1, 2].map(() => github.addComment(ACTIONS_BOT, `${MARKER}\nold`));
  await run({ files: DESTRUCTIVE });
  for (const { body } of twins) assert.match(body, DATABASE);

  github.script("PATCH", NOT_FOUND, NOT_FOUND);
  assert.equal((await run()).status, 0);
  assert.equal(github.count("POST /repos"), 1);
});

test("a fork's read-only token gives a warning and the summary, and the gate still holds", async (t) => {
  const { github, run } = await startJob(t);
  const { status, log, summary } = await run({ token: "fork-token", files: DESTRUCTIVE });
  assert.equal(status, 0);
  assert.match(log, /^::warning::.*read-only/m);
  assert.match(summary, DATABASE);
  assert.deepEqual(github.comments, []);
  assert.equal((await run({ token: "fork-token", files: DESTRUCTIVE, "fail-on": "high" })).status, 1);
});

test("after a 422 the comment gives the severity alone, and after two the step fails", async (t) => {
  const { github, run } = await startJob(t);
  await run();
  github.script("PATCH", TOO_LONG);
  const { status, log } = await run({ files: DESTRUCTIVE });
  assert.equal(status, 0);
  assert.match(log, /^::warning::.*Body is too long/m);
  assert.match(github.comments[0].body, /\*\*critical\*\*.*job summary/);

  github.script("PATCH", TOO_LONG, TOO_LONG);
  assert.equal((await run()).status, 1);
});

test("a bad token fails the step, and is not logged", async (t) => {
  const { run } = await startJob(t);
  const { status, log, summary } = await run({ token: "expired-token", files: DESTRUCTIVE });
  assert.equal(status, 1);
  assert.match(log, /^::error::.*Bad credentials/m);
  assert.doesNotMatch(log, /expired-token/);
  assert.match(summary, DATABASE);
});

test("there is no request outside a pull request, or with comment: false", async (t) => {
  const { github, run } = await startJob(t);
  const runs = [
    await run({}, { event: { ref: "refs/heads/main" } }),
    await run({}, { event: { issue: { number: PULL_REQUEST } } }),
    await run({ comment: "false" }),
  ];
  for (const { status, outputs, summary } of runs) assert.deepEqual([status, outputs.severity, summary !== ""], [0, "none", true]);
  assert.deepEqual(github.requests, []);
});

test("comments when a comment on the pull request started the run", async (t) => {
  const { github, run } = await startJob(t);
  await run({}, { event: { issue: { number: PULL_REQUEST, pull_request: {} } } });
  assert.equal(github.comments.length, 1);
});
