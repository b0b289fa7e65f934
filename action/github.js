// A small client for GitHub's API: one origin, paged lists, and bounded retries.
import { setTimeout } from "node:timers/promises";
import * as runner from "./runner.js";

const MOST_ATTEMPTS = 4;
const MOST_PAGES = 100;
const MOST_SECONDS_WAITING = 180;
const SECONDS_FOR_A_REQUEST = 30;

export class ApiError extends Error {
  /** @param {string} request @param {Response} response @param {any} answer */
  constructor(request, { status, headers }, answer) {
    const details = Array.isArray(answer?.errors) ? answer.errors : [];
    const said = [answer?.message, ...details.map((/** @type {any} */ detail) => detail?.message)].filter(Boolean);
    super([`GitHub answered ${request} with ${status}`, ...said].join(": "));
    this.status = status;
    this.headers = headers;
    // A 403 is either a rate limit or a lack of permission.
    const limitHit = headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0" || /rate limit/i.test(this.message);
    this.rateLimited = status === 429 || (status === 403 && limitHit);
    this.forbidden = status === 403 && !limitHit;
  }
}

export class GitHub {
  #base;
  #token;
  #sleep;
  #waited = 0;

  /** @param {string} base @param {string} token @param {(seconds: number) => Promise<unknown>} sleep */
  constructor(base, token, sleep = (seconds) => setTimeout(seconds * 1000)) {
    if (!base) throw new Error("GITHUB_API_URL is not set.");
    if (!token) throw new Error('The input "token" is empty.');
    this.#base = base.replace(/\/$/, "");
    this.#token = token;
    this.#sleep = sleep;
  }

  /** @param {"GET" | "POST" | "PATCH"} method @param {string} path @param {object} [body] */
  async request(method, path, body) {
    // A POST that seems to have failed may have made its comment.
    return (await this.#send(method, new URL(this.#base + path), body, method !== "POST")).answer;
  }

  /** GitHub Enterprise Server has REST under /api/v3, and GraphQL at /api/graphql. @param {string} query */
  async graphql(query) {
    return (await this.#send("POST", new URL(`${this.#base.replace(/\/v3$/, "")}/graphql`), { query }, true)).answer;
  }

  /** Every item of a paged list. @param {string} path @returns {Promise<unknown[]>} */
  async list(path) {
    const items = [];
    let url = new URL(`${this.#base}${path}?per_page=100`);
    for (let page = 0; page < MOST_PAGES; page++) {
      const { answer, headers } = await this.#send("GET", url, undefined, true);
      if (!Array.isArray(answer)) throw new Error(`GitHub answered GET ${url.pathname} with no list.`);
      items.push(...answer);
      const link = headers.get("link")?.match(/<([^>]+)>;\s*rel="next"/)?.[1];
      if (!link) return items;
      const next = new URL(link, url);
      if (next.origin !== url.origin) throw new Error(`The next page is on another origin, ${next.origin}, which may not have the token.`);
      url = next;
    }
    throw new Error(`${path} has more than ${MOST_PAGES} pages.`);
  }

  /** @param {string} method @param {URL} url @param {object | undefined} body @param {boolean} repeatable */
  async #send(method, url, body, repeatable) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#sendOnce(method, url, body);
      } catch (error) {
        const seconds = secondsBeforeRetry(error, attempt, repeatable);
        if (seconds === undefined || attempt === MOST_ATTEMPTS || this.#waited + seconds > MOST_SECONDS_WAITING) throw error;
        runner.info(`Trying ${method} ${url.pathname} again in ${seconds} s.`);
        this.#waited += seconds;
        await this.#sleep(seconds);
      }
    }
  }

  /** @param {string} method @param {URL} url @param {object | undefined} body */
  async #sendOnce(method, url, body) {
    const request = `${method} ${url.pathname}`;
    const response = await fetch(url, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        accept: "application/vnd.github+json",
        authorization: `Bearer ${this.#token}`,
        "content-type": "application/json",
        "user-agent": "whyplan",
        "x-github-api-version": "2022-11-28",
      },
      // A redirect could lead to another origin.
      redirect: "manual",
      signal: AbortSignal.timeout(SECONDS_FOR_A_REQUEST * 1000),
    }).catch((error) => {
      throw new Error(`GitHub did not answer ${request}: ${error.cause?.message || error.name}`, { cause: error });
    });
    // A gateway's error page is not JSON.
    const answer = /** @type {any} */ (await response.json().catch(() => undefined));
    if (!response.ok) throw new ApiError(request, response, answer);
    return { answer, headers: response.headers };
  }
}

/**
 * The waits that GitHub documents, or `undefined` where trying again is useless or unsafe.
 * @param {unknown} error @param {number} attempt @param {boolean} repeatable
 */
function secondsBeforeRetry(error, attempt, repeatable) {
  const backoff = 2 ** (attempt - 1);
  if (!(error instanceof ApiError) || error.status >= 500) return repeatable ? backoff : undefined;
  if (!error.rateLimited) return undefined;

  const { headers } = error;
  const retryAfter = Number.parseInt(headers.get("retry-after") ?? "");
  if (retryAfter >= 0) return retryAfter;
  const reset = Number.parseInt(headers.get("x-ratelimit-reset") ?? "");
  if (headers.get("x-ratelimit-remaining") === "0" && reset > 0) {
    // By the server's clock, since the runner's may differ.
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    return Math.max(0, Math.ceil(reset - now / 1000)) + 1;
  }
  return 60 * backoff;
}
