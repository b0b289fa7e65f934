//! Runs the analysis off the page's main thread. It is handed files and answers with a report, so
//! the page never holds a plan's secrets.
//!
//! `web/static/worker.js` reads the files into a [`Job`]. Each answer is a kind and a text in
//! UTF-8; `web/page/src/analyser.rs` reads them.

use std::borrow::Cow;
use std::hint::black_box;
use std::mem::take;

use wasm_bindgen::prelude::*;
use whyplan_analysis::{Analysed, Input, Knowledge, Role, Sheet, Stored, Values, analyse_into};

const ROOM_FOR_FACTS: usize = 8 << 20;

#[wasm_bindgen]
#[derive(Default)]
pub struct Job {
    inputs: Vec<Input>,
    /// What has been read of the next input.
    file: Vec<u8>,
    /// Of all the files, in bytes.
    size: usize,
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns how much of the file to read. One byte past the limit is enough for a refusal.
    pub fn start_file(&mut self, size: f64) -> usize {
        let wanted = (size as usize).min(Input::MAX_BYTES + 1);
        self.file = Vec::with_capacity(wanted);
        self.size += wanted;
        wanted
    }

    pub fn append(&mut self, chunk: &[u8]) {
        self.file.extend_from_slice(chunk);
    }

    /// A paste is a file with no name, and only a folder's files have a path.
    pub fn end_file(&mut self, name: Option<String>) {
        let bytes = take(&mut self.file);
        self.inputs.push(match name {
            Some(path) if path.contains('/') => Input::found(path, None, bytes),
            name => Input::new(name, bytes),
        });
    }

    pub fn end_earlier_file(&mut self, name: Option<String>, was_applied: bool) {
        self.inputs.push(Input::beside_earlier(
            was_applied,
            name,
            take(&mut self.file),
        ));
    }

    pub fn state_no_edit(&mut self) {
        self.inputs
            .push(Input::in_role(Role::Edit, None, Vec::new()));
    }

    pub fn state_version(&mut self, provider: &str, version: &str) {
        self.inputs.push(Input::provider_version(provider, version));
    }

    pub fn upgrade_to(&mut self, provider: &str, version: &str) {
        self.inputs.push(Input::upgrade_to(provider, version));
    }

    pub fn run(self, leaves_out_values: bool) {
        make_room(self.size + ROOM_FOR_FACTS);
        let values = if leaves_out_values {
            Values::LeftOut
        } else {
            Values::Shown
        };
        if let Err(error) = analyse_into(self.inputs, &knowledge(), values, &mut send) {
            let kind = match () {
                () if error.is_only_versions() => "only-versions",
                () if error.lacks_plan() => "lacks-plan",
                () if error.is_state() => "state",
                () => "refused",
            };
            answer(kind, error.to_string().as_bytes());
        }
    }
}

fn send(analysed: Analysed) {
    match analysed {
        Analysed::Fresh(report) => {
            // The page parses each part in a task of its own, and so stays responsive.
            for part in report.into_parts() {
                answer("part", part.as_bytes());
            }
            answer("done", &[]);
        }
        Analysed::Stored(Stored::Json(text)) => answer("stored", text.as_bytes()),
        Analysed::Stored(Stored::Link(payload)) => answer("link", payload.as_bytes()),
    }
}

#[wasm_bindgen]
pub fn look_up(resource_type: &str, version: Option<String>) {
    match Sheet::new(&knowledge(), resource_type, version.as_deref()) {
        Ok(sheet) => answer("page", sheet.page().as_bytes()),
        Err(why) => answer("page", why.as_bytes()),
    }
}

/// The allocator grows the memory 64 KB at a time, and the browser does much work at each step.
/// Room that is never used takes no memory.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    let _ = room.try_reserve_exact(bytes);
    black_box(room);
}

fn knowledge() -> Knowledge {
    Knowledge::fetching(|file| Some(Cow::Owned(String::from_utf8(fetch_pack(file)?).ok()?)))
}

#[wasm_bindgen]
extern "C" {
    fn answer(kind: &str, text: &[u8]);

    #[wasm_bindgen(js_name = fetchPack)]
    fn fetch_pack(file: &str) -> Option<Vec<u8>>;
}

/// Faster and smaller than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Trunk builds a binary, but `worker.js` calls only [`Job`] and [`look_up`].
fn main() {}
