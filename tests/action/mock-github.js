// GitHub's REST API for issue comments, on loopback, with its documented answers.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const REPOSITORY = "OWNER/infra";
export const PULL_REQUEST = 7;
export const ACTIONS_BOT = "github-actions[bot]";

/** By token. An installation token, as GITHUB_TOKEN is, belongs to a bot. */
const ACCOUNTS = {
  "workflow-token": { login: ACTIONS_BOT, type: "Bot" },
  "fork-token": { login: ACTIONS_BOT, type: "Bot", readOnly: true },
  "app-token": { login: "test-app[bot]", type: "Bot" },
  "personal-token": { login: "test-user", type: "User" },
};

export const FORBIDDEN = { status: 403, body: { message: "Resource not accessible by integration" } };
export const NOT_FOUND = { status: 404, body: { message: "Not Found" } };
export const TOO_LONG = {
  status: 422,
  body: {
    message: "Validation Failed",
    errors: [{ resource: "IssueComment", code: "unprocessable", field: "data", message: "Body is too long (maximum is 65536 characters)" }],
  },
};

/** Lives as long as the test `t`. An `enterprise` server has its API under /api/v3. */
export async function mockGitHub(t, { enterprise = false } = {}) {
  const [rest, graphql] = enterprise ? ["/api/v3", "/api/graphql"] : ["", "/graphql"];
  const scripted = [];
  let lastId = 1000;
  const github = {
    comments: [],
    /** Each as "METHOD /path". */
    requests: [],
    addComment(login, body) {
      const user = login && { login, type: login.endsWith("[bot]") ? "Bot" : "User" };
      github.comments.push({ id: ++lastId, user, body });
      return github.comments.at(-1);
    },
    /** Answers the next requests that start with `request` from `answers`. A null answer drops the connection. */
    script: (request, ...answers) => scripted.push(...answers.map((answer) => ({ request, answer }))),
    count: (request) => github.requests.filter((seen) => seen.startsWith(request)).length,
  };

  function answer({ method, headers }, url, sent) {
    const account = ACCOUNTS[headers.authorization?.replace(/^(Bearer|token) /, "")];
    if (!account) return { status: 401, body: { message: "Bad credentials" } };
    const refusal = () => (account.readOnly ? FORBIDDEN : [...sent.body].length > 65_536 ? TOO_LONG : undefined);
    const edited = github.comments.find(({ id }) => url.pathname === `${rest}/repos/${REPOSITORY}/issues/comments/${id}`);

    switch (`${method} ${url.pathname}`) {
      case `GET ${rest}/user`:
        return account.type === "Bot" ? FORBIDDEN : { body: account };
      case `POST ${graphql}`:
        return { body: { data: { viewer: { login: account.login } } } };
      case `GET ${rest}/repos/${REPOSITORY}/issues/${PULL_REQUEST}/comments`:
      case `GET ${rest}/repositories/1/issues/${PULL_REQUEST}/comments`:
        return page(url.searchParams);
      case `POST ${rest}/repos/${REPOSITORY}/issues/${PULL_REQUEST}/comments`:
        return refusal() ?? { status: 201, body: github.addComment(account.login, sent.body) };
      default:
        // As on GitHub, a token that may write may edit anyone's comment.
        return method === "PATCH" && edited ? (refusal() ?? { body: Object.assign(edited, { body: sent.body }) }) : NOT_FOUND;
    }
  }

  function page(query) {
    const size = Math.min(100, Number(query.get("per_page") ?? 30));
    const number = Number(query.get("page") ?? 1);
    const last = Math.ceil(github.comments.length / size);
    // GitHub's links name the repository by its id.
    const link = (rel, to) => `<${github.url}/repositories/1/issues/${PULL_REQUEST}/comments?per_page=${size}&page=${to}>; rel="${rel}"`;
    const links = [number > 1 && link("prev", number - 1), number < last && link("next", number + 1), number < last && link("last", last)];
    const headers = last > 1 ? { link: links.filter(Boolean).join(", ") } : {};
    return { headers, body: github.comments.slice((number - 1) * size, number * size) };
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, github.url);
    const sent = request.method === "GET" ? undefined : await json(request);
    const line = `${request.method} ${url.pathname}`;
    github.requests.push(line);
    const index = scripted.findIndex((step) => line.startsWith(step.request));
    const reply = index < 0 ? answer(request, url, sent) : scripted.splice(index, 1)[0].answer;
    if (!reply) return response.destroy();
    // Every answer has the rate limit's headers, refusals included.
    const usual = { "x-ratelimit-remaining": "999", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 3600) };
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...usual, ...reply.headers });
    response.end(JSON.stringify(reply.body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  github.url = `http://127.0.0.1:${server.address().port}${rest}`;
  return github;
}
