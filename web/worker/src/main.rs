//! Runs the analysis off the page's main thread. It is handed files and answers with a report, so
//! the page never holds a plan's secrets.
//!
//! `web/static/worker.js` reads the files into a [`Job`]. Each answer is a kind and a text in
//! UTF-8; `web/page/src/analyser.rs` reads them.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use whyplan_analysis::{Analysed, Arriving, Input, Report, Stored, analyse_in_steps};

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

/// This module, for the page to give to its next worker.
#[wasm_bindgen]
pub fn compiled() -> JsValue {
    wasm_bindgen::module()
}

/// Pays, while there is no job, for what is slow at first: the system supplies memory when it is
/// first touched, and a browser compiles a function when it is first called and optimises it once it
/// has run for a while. Each round is short, so a job does not wait. The page gets a sample to do the same.
#[wasm_bindgen]
pub fn warm_up(round: usize) {
    const PLAN: &[u8] = include_bytes!("warm-up.json");
    // Up to what a plan of 10,000 resources needs.
    if (1..=3).contains(&round) {
        drop(std::hint::black_box(vec![1u8; round * (32 << 20)]));
    }
    let mut file = Arriving::new(PLAN.len());
    file.append(PLAN);
    if let Ok(Analysed::Fresh(report)) = analyse_in_steps(vec![file.into_input(None)], &drop)
        && round == 0
    {
        answer("sample", report.to_json().as_bytes());
    }
}

#[wasm_bindgen]
pub struct Job {
    inputs: Vec<Input>,
    file: Arriving,
    chunk: Vec<u8>,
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
            file: Arriving::new(0),
            chunk: Vec::new(),
        }
    }

    /// Returns how much of the file to read. One byte past the limit is enough for a refusal.
    pub fn start_file(&mut self, size: f64) -> usize {
        let wanted = (size as usize).min(Input::MAX_BYTES + 1);
        self.file = Arriving::new(wanted);
        wanted
    }

    pub fn append(&mut self, chunk: &Uint8Array) {
        const MOST: u32 = 1 << 18;
        for start in (0..chunk.length()).step_by(MOST as usize) {
            let part = chunk.subarray(start, start + MOST);
            self.chunk.resize(part.length() as usize, 0);
            part.copy_to(&mut self.chunk);
            self.file.append(&self.chunk);
        }
    }

    /// A paste is a file with no name.
    pub fn end_file(&mut self, name: String) {
        let name = Some(name).filter(|name| !name.is_empty());
        self.inputs
            .push(std::mem::replace(&mut self.file, Arriving::new(0)).into_input(name));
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
