//! Runs one analysis in a worker of its own. Dropping it ends the worker, which is how a run is
//! cancelled, how a crash is recovered from, and how a plan leaves memory.

use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, JSON};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, MessageEvent, Url, Worker};
use whyplan_report::Report;
use yew::Callback;

use crate::session::{Job, Outcome};

const CRASHED: &str = "The analysis stopped unexpectedly, perhaps for lack of memory. Your input is kept, and the next run starts afresh.";

pub struct Analyser {
    worker: Worker,
    script: String,
    _listeners: [EventListener; 2],
}

impl Analyser {
    pub fn start(job: &Job, report: &Callback<Outcome>) -> Option<Self> {
        Self::try_start(job, report)
            .inspect_err(|_| {
                report.emit(Outcome::Failed(
                    "This browser would not start the analysis in a web worker.".into(),
                ))
            })
            .ok()
    }

    fn try_start(job: &Job, report: &Callback<Outcome>) -> Result<Self, JsValue> {
        let script = loader()?;
        let worker = Worker::new(&script)?;
        let versions: Array =
            job.versions.iter().map(|(name, number)| Array::of2(&name.into(), &number.into())).collect();
        let message = Array::of2(&job.files.iter().collect::<Array>(), &versions);
        let on_message = EventListener::new(&worker, "message", {
            let (worker, report) = (worker.clone(), report.clone());
            move |event| {
                let answer = Array::from(&event.unchecked_ref::<MessageEvent>().data());
                let [kind, text] = [0, 1].map(|index| answer.get(index).as_string().unwrap_or_default());
                report.emit(match kind.as_str() {
                    "ready" if worker.post_message(&message).is_ok() => return,
                    "progress" => Outcome::Progress(text),
                    "report" | "reopened" => match Report::from_json(&text) {
                        Ok(report) => {
                            Outcome::Done(Rc::new(Report { is_reopened: kind == "reopened", ..report }))
                        }
                        Err(error) => Outcome::Failed(error.to_string()),
                    },
                    "only-versions" => Outcome::OnlyVersions(text),
                    "error" => Outcome::Failed(text),
                    _ => Outcome::Failed(CRASHED.into()),
                });
            }
        });
        let report = report.clone();
        let on_error =
            EventListener::new(&worker, "error", move |_| report.emit(Outcome::Failed(CRASHED.into())));
        Ok(Self { worker, script, _listeners: [on_message, on_error] })
    }
}

impl Drop for Analyser {
    fn drop(&mut self) {
        self.worker.terminate();
        let _ = Url::revoke_object_url(&self.script);
    }
}

/// A worker loaded by URL would not obey the page's Content-Security-Policy; one from a blob does.
fn loader() -> Result<String, JsValue> {
    let base = gloo::utils::document().base_uri()?.unwrap_or_default();
    let quoted_url =
        |file: &str| JSON::stringify(&Url::new_with_base(file, &base)?.href().into()).map(String::from);
    let source = format!(
        "importScripts({}); wasm_bindgen({{ module_or_path: {} }}).catch(reportError);",
        quoted_url("whyplan-worker.js")?,
        quoted_url("whyplan-worker_bg.wasm")?
    );
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(
        &Array::of1(&source.into()),
        &options,
    )?)
}
