//! Runs the analysis off the page's main thread. It is handed files and answers with a report, so
//! the page never holds a plan's secrets.
//!
//! A job is `[files, versions]`, where each version is `[provider, number]`. Each answer is
//! `[kind, text]`, with the text as UTF-8 bytes; `web/page/src/analyser.rs` reads them.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync};
use whyplan_analysis::{Input, analyse};

/// Faster and smaller than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The page's loader script calls [`run`].
fn main() {}

#[wasm_bindgen]
pub fn run(job: &Array) {
    answer("progress", "Reading the input");
    let files = Array::from(&job.get(0));
    grow_heap(files.iter().map(|file| file.unchecked_into::<File>().size() as usize).fold(0, usize::saturating_add));
    let mut inputs =
        match files.iter().map(|file| read(&file.unchecked_into())).collect::<Result<Vec<_>, _>>() {
            Ok(inputs) => inputs,
            Err(message) => return answer("error", &message),
        };
    inputs.extend(Array::from(&job.get(1)).iter().filter_map(|pair| {
        let pair = Array::from(&pair);
        Some(Input::provider_version(&pair.get(0).as_string()?, &pair.get(1).as_string()?))
    }));
    answer("progress", "Tracing causes and risks");
    match analyse(inputs) {
        Ok(report) => {
            let end = if report.is_reopened { "reopened" } else { "report" };
            report.into_parts().for_each(|part| answer("part", &part));
            answer(end, "");
        }
        Err(error) if error.is_only_versions() => answer("only-versions", &error.to_string()),
        Err(error) => answer("error", &error.to_string()),
    }
}

/// Left to itself the heap grows by 64 KiB at a time, and the browser takes long over each step.
/// Memory that is never touched costs nothing.
fn grow_heap(input_bytes: usize) {
    const LEAST: usize = 8 << 20;
    let mut room = Vec::<u8>::new();
    // If so much cannot be had, the run may still fit.
    let _ = room.try_reserve_exact(LEAST + 4 * input_bytes.min(Input::MAX_BYTES));
    drop(std::hint::black_box(room));
}

fn read(file: &File) -> Result<Input, String> {
    // One byte past the limit is enough for the reader to refuse the input.
    let content = file.slice_with_f64_and_f64(0.0, (Input::MAX_BYTES + 1) as f64);
    let buffer = content.and_then(|content| FileReaderSync::new()?.read_as_array_buffer(&content));
    let buffer = buffer.map_err(|_| {
        format!("{} could not be read. It may be a folder, or have changed since it was chosen.", file.name())
    })?;
    // A paste is a file with no name.
    Ok(Input::new(Some(file.name()).filter(|name| !name.is_empty()), Uint8Array::new(&buffer).to_vec()))
}

fn answer(kind: &str, text: &str) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&Array::of2(&kind.into(), &Uint8Array::from(text.as_bytes()))).unwrap_throw();
}
