// Feeds the files of one job to web/worker, which runs the analysis.
/* global wasm_bindgen, folder */

importScripts(`${folder}whyplan-worker.js`);
const loaded = wasm_bindgen({ module_or_path: `${folder}whyplan-worker_bg.wasm` });

/**
 * @param {File[]} files
 * @param {[string, string][]} versions Each is a provider and the release that was typed in.
 * @param {boolean} isUnedited
 * @param {boolean} leavesOutValues
 */
async function run(files, versions, isUnedited, leavesOutValues) {
  await loaded;
  const job = new wasm_bindgen.Job();
  for (const file of files) {
    try {
      await readChunks(file.slice(0, job.start_file(file.size)), (chunk) => job.append(chunk));
    } catch {
      return answer("error", `${file.name} could not be read. It may have changed since it was chosen.`);
    }
    job.end_file(file.name || undefined);
  }
  for (const [provider, version] of versions) job.state_version(provider, version);
  if (isUnedited) job.state_no_edit();
  job.run(leavesOutValues);
}

/**
 * In chunks, so that memory never holds a file twice.
 * @param {Blob} content
 * @param {(chunk: Uint8Array) => void} take
 */
async function readChunks(content, take) {
  const reader = content.stream().getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) take(read.value);
}

/**
 * The wasm calls this too. Its bytes are a view of all its memory, so they are copied.
 * @param {string} kind
 * @param {Uint8Array | string} text
 */
function answer(kind, text) {
  postMessage([kind, typeof text === "string" ? new TextEncoder().encode(text) : text.slice()]);
}

onmessage = ({ data: [files, versions, isUnedited, leavesOutValues] }) =>
  run(files, versions, isUnedited, leavesOutValues).catch(reportError);
