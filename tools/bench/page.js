// Measures the built site in Chromium, and prints the readings as JSON: `node tools/bench/page.js COMMAND PLAN`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, settled, start } from "../../tests/browser/harness.js";

/** @typedef {import("playwright-core").Page} Page */

const RUNS = 15;
const [command, plan] = process.argv.slice(2);
const app = await start();

/**
 * Gives `measure` the page in a new profile, so that nothing is cached or compiled yet.
 * @template T
 * @param {(page: Page) => Promise<T>} measure
 */
async function inNewProfile(measure, hash = "") {
  const page = await app.open({ hash });
  // Nobody chooses a file sooner, and until then the browser's own start would be timed.
  await page.waitForTimeout(1000);
  try {
    return await measure(page);
  } finally {
    await page.context().close();
  }
}

/**
 * Times `JSON.parse` by itself, and together with reading and decoding the file.
 * @param {Page} page
 */
async function timeParse(page) {
  await page.setContent("<input type=file>");
  await page.locator("input").setInputFiles(plan);
  return page.locator("input").evaluate(async (/** @type {HTMLInputElement} */ input) => {
    const began = performance.now();
    const text = (await input.files?.[0].text()) ?? "";
    const readAt = performance.now();
    JSON.parse(text);
    return { parseMs: performance.now() - readAt, readAndParseMs: performance.now() - began };
  });
}

/** Runs in the page. A time ends after the frame that first holds a new such element. */
function watch() {
  /** @type {number[]} */
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map((it) => it.duration))).observe({ type: "longtask" });
  let chosenAt = 0;
  addEventListener("input", () => (chosenAt = performance.now()), { capture: true, once: true });
  /** @returns {Promise<number>} */
  const painted = (/** @type {string} */ testId) =>
    new Promise((resolve) => {
      const find = () => document.querySelector(`[data-testid=${testId}]`);
      const earlier = find();
      new MutationObserver((_, observer) => {
        if ([null, earlier].includes(find())) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - chosenAt)));
      }).observe(document.body, { childList: true, subtree: true });
    });
  return { tasks, verdict: painted("verdict"), stories: painted("story") };
}

/** @param {Page} page */
async function scrollAndFilter(page) {
  const nextFrame = () => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const scroll = async () => {
    for (const distance of [...Array(12).fill(1500), -1e6]) await page.mouse.wheel(0, distance).then(nextFrame);
  };
  await scroll();
  await page.locator("input[type=search]").pressSequentially("billing 12");
  await page.locator("input[type=search]").fill("");
  for (const menu of await page.locator(".facets select").all()) {
    for (const index of [1, 0]) await menu.selectOption({ index }).then(nextFrame);
  }
  await page.locator(".segmented button").last().click();
  await scroll();
}

/** @param {Page} page */
async function choosePlan(page) {
  const watcher = await page.evaluateHandle(watch);
  await page.locator("input[type=file]").setInputFiles(plan);
  const [verdictMs, storiesMs] = await watcher.evaluate((it) => Promise.all([it.verdict, it.stories]));
  return { watcher, verdictMs, storiesMs };
}

/** @param {Page} page */
async function timeReview(page) {
  const { watcher, verdictMs, storiesMs } = await choosePlan(page);
  await scrollAndFilter(page);
  const secondMs = (await choosePlan(page)).verdictMs;
  return { verdictMs, storiesMs, secondMs, longestTaskMs: await watcher.evaluate((it) => Math.max(0, ...it.tasks)) };
}

/**
 * The gzipped size of all that the page asks for.
 * @param {(page: Page) => Promise<unknown>} use
 */
async function download(use, hash = "") {
  app.site.requests.length = 0;
  await inNewProfile(use, hash);
  const names = new Set(app.site.requests.map(({ url }) => (url.endsWith("/") ? "index.html" : path.basename(url))));
  return [...names].reduce((sum, name) => sum + gzipSync(readFileSync(path.join(ROOT, "dist", name))).length, 0);
}

try {
  const links = execFileSync(command, [plan, "--format=link", "--viewer-url", app.site.url], { encoding: "utf8", stdio: "pipe" });
  const link = new URL(links.split("\n")[0]).hash;
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const times = { ...(await inNewProfile(timeParse)), ...(await inNewProfile(timeReview)) };
    // A page that a link opened has not started its worker.
    runs.push({ ...times, unpreparedMs: (await inNewProfile(choosePlan, link)).verdictMs });
  }
  const linkBytes = await download(settled, link);
  console.log(JSON.stringify({ runs, linkBytes, allBytes: await download(timeReview) }));
} finally {
  await app.stop();
}
