//! Runs the analysis off the page's main thread. It is handed files and answers with a report, so
//! the page never holds a plan's secrets.
//!
//! A job is `[files, versions]`, where each version is `[provider, number]`. Each answer is
//! `[kind, text]`; `web/page/src/analyser.rs` reads them.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageEvent};
use whyplan_analysis::{Input, analyse};

fn main() {
    let on_job = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| run(&Array::from(&event.data())));
    scope().set_onmessage(Some(on_job.as_ref().unchecked_ref()));
    on_job.forget();
    answer("ready", "");
}

fn run(job: &Array) {
    answer("progress", "Reading the input");
    let files = Array::from(&job.get(0));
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
        Ok(report) => answer(if report.is_reopened { "reopened" } else { "report" }, &report.to_json()),
        Err(error) if error.is_only_versions() => answer("only-versions", &error.to_string()),
        Err(error) => answer("error", &error.to_string()),
    }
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
    scope().post_message(&Array::of2(&kind.into(), &text.into())).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
