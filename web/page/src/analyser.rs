//! Runs one analysis in a worker of its own. Dropping it ends the worker, which is how a run is
//! cancelled, how a crash is recovered from, and how a plan leaves memory.

use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, JSON, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, MessageEvent, Url, Worker};
use whyplan_report::{Report, Stored};
use yew::prelude::*;

use crate::item::Item;
use crate::session::{Job, Outcome};

const REFUSED: &str = "This browser would not start the analysis in a web worker.";
const CRASHED: &str = "The analysis stopped unexpectedly, perhaps for lack of memory or because its code could not be loaded. Your input is kept, and the next run starts afresh.";

/// Runs `job` for as long as it is given. Another job, or none, ends the run.
#[hook]
pub fn use_analysis(job: Option<Job>, values: Values, on_outcome: Callback<Outcome>) {
    use_effect_with((job, values), move |(job, values)| {
        let analyser = job
            .as_ref()
            .map(|job| Analyser::start(job, *values, &on_outcome));
        if let Some(Err(_)) = analyser {
            on_outcome.emit(Outcome::Failed(REFUSED.into()));
        }
        move || drop(analyser)
    });
}

/// Whether the report is to show values.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Shown,
    LeftOut,
}

struct Analyser {
    worker: Worker,
    script: String,
    _listeners: [EventListener; 2],
}

impl Analyser {
    fn start(job: &Job, values: Values, on_outcome: &Callback<Outcome>) -> Result<Self, JsValue> {
        let script = loader()?;
        let worker = Worker::new(&script)?;
        let on_message = EventListener::new(&worker, "message", {
            let on_outcome = on_outcome.clone();
            let mut so_far = None;
            move |event| {
                if let Some(outcome) = receive(event.unchecked_ref(), &mut so_far) {
                    on_outcome.emit(outcome);
                }
            }
        });
        let on_error = EventListener::new(&worker, "error", {
            let on_outcome = on_outcome.clone();
            move |_| on_outcome.emit(Outcome::Failed(CRASHED.into()))
        });
        let analyser = Self {
            worker,
            script,
            _listeners: [on_message, on_error],
        };
        analyser.worker.post_message(&request(job, values))?;
        Ok(analyser)
    }
}

impl Drop for Analyser {
    fn drop(&mut self) {
        self.worker.terminate();
        let _ = Url::revoke_object_url(&self.script);
    }
}

/// The arguments of `run` in `web/static/worker.js`.
fn request(job: &Job, values: Values) -> Array {
    let files: Array = job.files.iter().flat_map(Item::files).collect();
    let versions: Array = job
        .versions
        .iter()
        .map(|(provider, version)| Array::of2(&provider.into(), &version.into()))
        .collect();
    Array::of4(
        &files,
        &versions,
        &job.is_unedited.into(),
        &(values == Values::LeftOut).into(),
    )
}

/// The outcome, once there is one. Until then, `so_far` gathers the parts of the report.
fn receive(message: &MessageEvent, so_far: &mut Option<Report>) -> Option<Outcome> {
    let answer = Array::from(&message.data());
    let kind = answer.get(0).as_string().unwrap_or_default();
    let bytes = answer.get(1).unchecked_into::<Uint8Array>().to_vec();
    let text = String::from_utf8(bytes).unwrap_or_default();
    Some(match (kind.as_str(), so_far.take()) {
        ("part", earlier) => {
            *so_far = Report::with_part(earlier, &text);
            if so_far.is_some() {
                return None;
            }
            Outcome::Failed(CRASHED.into())
        }
        ("done", Some(report)) => Outcome::Done(Rc::new(report)),
        ("stored", _) => Outcome::of_opening(Stored::Json(text)),
        ("link", _) => Outcome::of_opening(Stored::Link(text)),
        ("lacks-plan", _) => Outcome::LacksPlan(text),
        ("error", _) => Outcome::Failed(text),
        _ => Outcome::Failed(CRASHED.into()),
    })
}

/// A worker loaded by URL would not obey the page's Content-Security-Policy; one from a blob does.
fn loader() -> Result<String, JsValue> {
    let base = gloo::utils::document().base_uri()?.unwrap_or_default();
    let folder = Url::new_with_base(".", &base)?.href();
    let literal = String::from(JSON::stringify(&folder.into())?);
    let source = format!("const folder = {literal}; importScripts(folder + 'worker.js');");
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&source.into()), &options)?;
    Url::create_object_url_with_blob(&blob)
}
