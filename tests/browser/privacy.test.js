import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { ROOT, choose, fixture, paste, serve, settled, start } from "./harness.js";

const app = await start();
const elsewhere = await serve();
after(() => (elsewhere.close(), app.stop()));

test("the page asks only for its own files, stores nothing, and shows no secret", async () => {
  const page = await app.open();
  const seen = [];
  page.context().on("request", (request) => seen.push(request.url()));
  await page.reload();
  await paste(page, fixture("core/sensitive-values/plan.json"));
  await settled(page);

  const { origin, pathname } = new URL(app.site.url);
  assert.deepEqual(seen.filter((url) => new URL(url).origin !== origin), []);
  assert.ok(app.site.requests.some(({ url }) => url.endsWith("whyplan-worker_bg.wasm")));
  for (const { method, url, headers } of app.site.requests) {
    assert.equal(method, "GET");
    // A file's exact name leaves no room for a query, and a GET has no body.
    assert.ok(url.startsWith(pathname) && existsSync(path.join(ROOT, "dist", url.slice(pathname.length))), url);
    assert.equal(headers.cookie, undefined);
  }

  const stored = await page.evaluate(async () => [
    localStorage.length,
    sessionStorage.length,
    document.cookie.length,
    (await indexedDB.databases()).length,
    (await caches.keys()).length,
    location.search.length + location.hash.length,
  ]);
  assert.deepEqual(stored, [0, 0, 0, 0, 0, 0]);
  const shown = (await page.content()) + (await page.getByTestId("paste").inputValue());
  for (const secret of JSON.parse(fixture("core/sensitive-values/case.json")).secrets) assert.ok(!shown.includes(secret));
});

test("the policy stops the page and its worker from reaching another origin", async () => {
  // The real worker, with a request added that a compromised dependency might make.
  const worker = readFileSync(path.join(ROOT, "dist/whyplan-worker.js"), "utf8");
  const attempts = `for (const url of ${JSON.stringify([elsewhere.url, `${app.site.url}tried`])}) {
    try { const request = new XMLHttpRequest(); request.open("GET", url, false); request.send(); } catch {} }`;
  app.site.files.set("whyplan-worker.js", `${attempts}\n${worker}`);
  const page = await app.open();
  await choose(page, "core/no-changes/plan.json");
  app.site.files.clear();
  assert.ok(app.site.requests.some(({ url }) => url.endsWith("/tried")));

  const outcomes = await page.evaluate(async (url) => {
    const load = (tag) =>
      new Promise((resolve) => document.body.append(Object.assign(document.createElement(tag), { src: url, onerror: () => resolve("blocked") })));
    return [await fetch(url, { mode: "no-cors" }).catch(() => "blocked"), await load("img"), await load("script")];
  }, elsewhere.url);
  assert.deepEqual(outcomes, ["blocked", "blocked", "blocked"]);
  assert.deepEqual(elsewhere.requests, []);
});
