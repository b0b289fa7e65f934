import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "**/target"] },
  js.configs.recommended,
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  { files: ["action/**"], languageOptions: { globals: globals.node } },
  // Tests run in Node, and hand functions to the browser.
  { files: ["tests/**", "bench/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
