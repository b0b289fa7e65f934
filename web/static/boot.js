// Starts the page. This is a file because the Content-Security-Policy allows no inline script.
try {
  /** @type {{default: () => Promise<unknown>}} */
  const page = await import(new URL("whyplan-page.js", import.meta.url).href);
  await page.default();
} catch (error) {
  document.body.textContent = `whyplan could not start. It needs WebAssembly, and to be served over HTTP. (${error})`;
}

export {};
