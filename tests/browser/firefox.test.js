// Playwright drives only its own build of Firefox, so this one test uses Puppeteer, over WebDriver BiDi.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixturePath, onPath, requireTool, serve } from "./harness.js";

const puppeteer = requireTool("puppeteer-core");

test("in Firefox, a saved plan gives its verdict, cause and fix, and a second plan takes its place", async (context) => {
  const site = await serve();
  context.after(() => site.close());
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"), timeout: 120_000 });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  await (await page.waitForSelector("input[type=file]")).uploadFile(fixturePath("founding/imagebuilder-component-4.23/plan.tfplan"));
  await page.waitForSelector("[data-testid=verdict]");
  assert.match(await page.$eval("main", (main) => main.textContent), /destroys a published version[^]*A likely edit to data[^]*skip_destroy = true/);

  await (await page.$("input[type=file]")).uploadFile(fixturePath("aws/rds-encryption-replace/plan.json"));
  await page.waitForFunction(() => document.querySelector("[data-testid=verdict]")?.textContent.includes("aws_db_instance.orders"));
});
