//! Runs the analysis off the page's main thread. It is handed files and answers with a report, so
//! the page never holds a plan's secrets.
//!
//! `web/static/worker.js` reads the files into a [`Job`]. Each answer is a kind and a text in
//! UTF-8; `web/page/src/analyser.rs` reads them.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use whyplan_analysis::{Analysed, Input, Knowledge, Stored, Values, analyse_with};

/// Faster and smaller than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    fn answer(kind: &str, text: &[u8]);
}

/// Trunk builds a binary, but `worker.js` calls the functions below.
fn main() {}

/// This module, for the page to give to its next worker.
#[wasm_bindgen]
pub fn compiled() -> JsValue {
    wasm_bindgen::module()
}

#[wasm_bindgen]
pub struct Job {
    inputs: Vec<Input>,
    file: Vec<u8>,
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
        Self {
            inputs: Vec::new(),
            file: Vec::new(),
        }
    }

    /// Returns how much of the file to read. One byte past the limit is enough for a refusal.
    pub fn start_file(&mut self, size: f64) -> usize {
        let wanted = (size as usize).min(Input::MAX_BYTES + 1);
        self.file = Vec::with_capacity(wanted);
        wanted
    }

    pub fn append(&mut self, chunk: &Uint8Array) {
        self.file.extend(chunk.to_vec());
    }

    /// A paste is a file with no name.
    pub fn end_file(&mut self, name: String) {
        let name = Some(name).filter(|name| !name.is_empty());
        self.inputs
            .push(Input::new(name, std::mem::take(&mut self.file)));
    }

    pub fn state_version(&mut self, provider: &str, version: &str) {
        self.inputs.push(Input::provider_version(provider, version));
    }

    pub fn run(self) {
        match analyse_with(self.inputs, &Knowledge::built_in(), Values::Shown) {
            Ok(Analysed::Fresh(report)) => {
                report
                    .into_parts()
                    .for_each(|part| answer("part", part.as_bytes()));
                answer("done", &[]);
            }
            Ok(Analysed::Stored(Stored::Json(text))) => answer("stored", text.as_bytes()),
            Ok(Analysed::Stored(Stored::Link(payload))) => answer("link", payload.as_bytes()),
            Err(error) => {
                let kind = if error.is_only_versions() {
                    "only-versions"
                } else {
                    "error"
                };
                answer(kind, error.to_string().as_bytes());
            }
        }
    }
}
