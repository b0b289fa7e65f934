// Feeds the files of one job to web/worker, which runs the analysis.
/* global wasm_bindgen, folder */

const CHUNK_BYTES = 1 << 20;

/** @type {Promise<void> | undefined} */
let loaded;

/** @param {WebAssembly.Module} [compiled] From an earlier worker, with all that the browser optimised there. */
async function load(compiled) {
  importScripts(new URL("whyplan-worker.js", folder).href);
  await wasm_bindgen({ module_or_path: compiled ?? new URL("whyplan-worker_bg.wasm", folder).href });
}

/**
 * The wasm calls this too. Its bytes are a view of all its memory, so they are copied.
 * @param {string} kind
 * @param {Uint8Array | string} text
 */
function answer(kind, text) {
  postMessage([kind, typeof text === "string" ? new TextEncoder().encode(text) : text.slice()]);
}

/**
 * One small buffer is filled again and again, which is faster than one the size of the file.
 * @param {Blob} content
 * @param {(chunk: Uint8Array) => void} take
 */
async function readChunks(content, take) {
  const reader = content.size > CHUNK_BYTES ? byteReader(content) : undefined;
  if (!reader) return take(new Uint8Array(await content.arrayBuffer()));
  // The size says when to stop, so no read has to wait for the stream to close.
  for (let buffer = new ArrayBuffer(CHUNK_BYTES), left = content.size; left > 0; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) throw new Error("The file ended early.");
    take(value);
    left -= value.length;
    buffer = value.buffer;
  }
}

/**
 * Not every browser's files are byte streams.
 * @param {Blob} content
 */
function byteReader(content) {
  try {
    return content.stream().getReader({ mode: "byob" });
  } catch {
    return undefined;
  }
}

/**
 * @param {File[]} files
 * @param {[string, string][]} versions Each is a provider and the release that was typed in.
 * @param {WebAssembly.Module} [compiled]
 */
async function run(files, versions, compiled) {
  await (loaded ??= load(compiled));
  try {
    // It is code alone, with none of this worker's memory.
    postMessage(["compiled", wasm_bindgen.compiled()]);
  } catch {
    // Where a browser will not copy it, the next worker compiles its own.
  }
  answer("progress", "Reading the input");
  const job = new wasm_bindgen.Job(files.reduce((sum, file) => sum + file.size, 0));
  for (const file of files) {
    const content = file.slice(0, job.start_file(file.size));
    try {
      await readChunks(content, (chunk) => job.append(chunk));
    } catch {
      return answer("error", `${file.name} could not be read. It may be a folder, or have changed since it was chosen.`);
    }
    job.end_file(file.name);
  }
  for (const [provider, version] of versions) job.state_version(provider, version);
  answer("progress", "Tracing causes and risks");
  job.run();
}

onmessage = ({ data }) => {
  // A failure to load is reported with the job, since nothing listens before that.
  if (data === "prepare") (loaded = load()).catch(() => {});
  else run(data[0], data[1], data[2]).catch(reportError);
};
