// The inputs of action.yml, which arrive as environment variables.

/** @typedef {ReturnType<typeof readInputs>} Inputs */

/** @param {NodeJS.ProcessEnv} env */
export function readInputs(env) {
  const text = (/** @type {string} */ name) => env[name]?.trim() ?? "";
  return {
    files: split(text("INPUT_FILES"), /\n/),
    project: text("INPUT_PROJECT"),
    failOn: split(text("INPUT_FAIL_ON"), /[\s,]/),
    viewerUrl: text("INPUT_VIEWER_URL"),
    noValues: text("INPUT_NO_VALUES"),
    config: text("INPUT_CONFIG"),
    comment: text("INPUT_COMMENT"),
    token: text("INPUT_TOKEN"),
    binary: text("INPUT_BINARY"),
  };
}

/**
 * The runner enforces neither `required` nor a type, and `no-values: yes` must not publish values.
 * @param {Inputs} inputs
 */
export function checkInputs(inputs) {
  if (inputs.files.length === 0) throw new Error('The input "files" names no plan.');
  for (const [name, value] of Object.entries({ "no-values": inputs.noValues, comment: inputs.comment })) {
    if (!/^(true|false|)$/i.test(value)) throw new Error(`The input "${name}" must be true or false, not "${value}".`);
  }
}

/** The environment for a child process, which has no use for the token. */
export function childEnv() {
  return { ...process.env, INPUT_TOKEN: undefined };
}

/** @param {string} text @param {RegExp} separator */
function split(text, separator) {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
