//! Runs the analysis off the page's main thread. It is handed files and answers with a report, so
//! the page never holds a plan's secrets.
//!
//! `web/static/worker.js` reads the files into a [`Job`]. Each answer is `[kind, text]`, with the
//! text as UTF-8 bytes; `web/page/src/analyser.rs` reads them.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use whyplan_analysis::{Analysed, Input, Report, Stored, analyse_in_steps};

/// Faster and smaller than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    fn answer(kind: &str, text: &[u8]);
}

/// With fewer changes, the whole report follows its verdict too soon for anyone to notice.
const MANY_CHANGES: usize = 200;

/// Trunk builds a binary, but `worker.js` calls the functions below.
fn main() {}

/// Pays, while there is no job, for what is slow the first time: a browser compiles a function
/// when it is first called, and the system supplies memory when it is first touched.
#[wasm_bindgen]
pub fn warm_up() {
    drop(std::hint::black_box(vec![1u8; 32 << 20]));
    let sample = Input::new(None, include_bytes!("warm-up.json").to_vec());
    let _ = analyse_in_steps(vec![sample], &|head| drop(head.to_json()));
}

#[wasm_bindgen]
pub struct Job {
    inputs: Vec<Input>,
    /// The file that is being read.
    bytes: Vec<u8>,
}

#[wasm_bindgen]
impl Job {
    /// Left to itself the heap grows by 64 KiB at a time, and the browser takes long over each
    /// step. So it is grown once, to suit the size of the input. Untouched memory costs nothing.
    #[wasm_bindgen(constructor)]
    pub fn new(total_bytes: f64) -> Self {
        const LEAST: usize = 8 << 20;
        let mut room = Vec::<u8>::new();
        // If so much cannot be had, the run may still fit.
        let _ = room.try_reserve_exact(LEAST + 4 * Input::MAX_BYTES.min(total_bytes as usize));
        drop(std::hint::black_box(room));
        Self { inputs: Vec::new(), bytes: Vec::new() }
    }

    /// Returns how much of the file to read. One byte past the limit is enough for a refusal.
    pub fn start_file(&mut self, size: f64) -> usize {
        let wanted = (size as usize).min(Input::MAX_BYTES + 1);
        self.bytes.reserve_exact(wanted);
        wanted
    }

    pub fn append(&mut self, chunk: &Uint8Array) {
        let start = self.bytes.len();
        self.bytes.resize(start + chunk.length() as usize, 0);
        chunk.copy_to(&mut self.bytes[start..]);
    }

    /// A paste is a file with no name.
    pub fn end_file(&mut self, name: String) {
        let name = Some(name).filter(|name| !name.is_empty());
        self.inputs.push(Input::new(name, std::mem::take(&mut self.bytes)));
    }

    pub fn state_version(&mut self, provider: &str, version: &str) {
        self.inputs.push(Input::provider_version(provider, version));
    }

    pub fn run(self) {
        let on_verdict = |head: Report| {
            if head.summary.add + head.summary.change + head.summary.destroy >= MANY_CHANGES {
                answer("verdict", head.to_json().as_bytes());
            }
        };
        match analyse_in_steps(self.inputs, &on_verdict) {
            Ok(Analysed::Fresh(report)) => {
                report.into_parts().for_each(|part| answer("part", part.as_bytes()));
                answer("done", &[]);
            }
            Ok(Analysed::Stored(Stored::Json(text))) => answer("stored", text.as_bytes()),
            Ok(Analysed::Stored(Stored::Link(payload))) => answer("link", payload.as_bytes()),
            Err(error) => {
                let kind = if error.is_only_versions() { "only-versions" } else { "error" };
                answer(kind, error.to_string().as_bytes());
            }
        }
    }
}
