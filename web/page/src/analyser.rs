//! Runs one analysis in a worker of its own. Dropping it ends the worker, which is how a run is
//! cancelled, how a crash is recovered from, and how a plan leaves memory.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, JSON, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, MessageEvent, Url, Worker};
use whyplan_report::{Report, Stored};
use yew::Callback;

use crate::session::{Job, Outcome};

const CRASHED: &str = "The analysis stopped unexpectedly, perhaps for lack of memory. Your input is kept, and the next run starts afresh.";

thread_local! {
    static PREPARED: Cell<Option<Analyser>> = const { Cell::new(None) };
    /// The last worker's wasm. A worker gives it back once it has loaded, so one that fails to is not tried twice.
    static COMPILED: Cell<JsValue> = const { Cell::new(JsValue::UNDEFINED) };
}

pub struct Analyser {
    worker: Worker,
    script: String,
    listeners: Vec<EventListener>,
}

impl Analyser {
    /// Has the first run's worker download and compile while the reader is still finding their plan.
    /// `on_sample` gets the report that the worker warms up with, unless a run starts first.
    pub fn prepare(on_sample: fn(Rc<Report>)) {
        let Ok(mut analyser) = Self::new() else {
            return;
        };
        analyser.listeners.push(EventListener::once(
            &analyser.worker,
            "message",
            move |event| {
                Report::from_json(&text_of(&answer_in(event)))
                    .into_iter()
                    .map(Rc::new)
                    .for_each(on_sample)
            },
        ));
        let _ = analyser.worker.post_message(&"prepare".into());
        PREPARED.set(Some(analyser));
    }

    pub fn start(job: &Job, report: &Callback<Outcome>) -> Option<Self> {
        let analyser = PREPARED
            .take()
            .map_or_else(Self::new, Ok)
            .and_then(|it| it.run(job, report));
        let refusal =
            || Outcome::Failed("This browser would not start the analysis in a web worker.".into());
        analyser.inspect_err(|_| report.emit(refusal())).ok()
    }

    fn new() -> Result<Self, JsValue> {
        let script = loader()?;
        Ok(Self {
            worker: Worker::new(&script)?,
            script,
            listeners: Vec::new(),
        })
    }

    fn run(mut self, job: &Job, report: &Callback<Outcome>) -> Result<Self, JsValue> {
        let (on_answer, on_error, mut so_far) = (report.clone(), report.clone(), None);
        self.listeners = vec![
            EventListener::new(&self.worker, "message", move |event| {
                if let Some(outcome) = receive(event, &mut so_far) {
                    on_answer.emit(outcome);
                }
            }),
            EventListener::new(&self.worker, "error", move |_| {
                on_error.emit(Outcome::Failed(CRASHED.into()))
            }),
        ];
        let versions: Array = job
            .versions
            .iter()
            .map(|(name, number)| Array::of2(&name.into(), &number.into()))
            .collect();
        let files: Array = job.files.iter().collect();
        self.worker
            .post_message(&Array::of3(&files, &versions, &COMPILED.take()))?;
        Ok(self)
    }
}

impl Drop for Analyser {
    fn drop(&mut self) {
        self.worker.terminate();
        let _ = Url::revoke_object_url(&self.script);
    }
}

/// A kind, and what goes with it.
fn answer_in(message: &web_sys::Event) -> Array {
    Array::from(&message.unchecked_ref::<MessageEvent>().data())
}

fn text_of(answer: &Array) -> String {
    String::from_utf8(answer.get(1).unchecked_into::<Uint8Array>().to_vec()).unwrap_or_default()
}

/// `so_far` gathers the parts of the report.
fn receive(message: &web_sys::Event, so_far: &mut Option<Report>) -> Option<Outcome> {
    let answer = answer_in(message);
    let kind = answer.get(0).as_string().unwrap_or_default();
    if kind == "compiled" {
        COMPILED.set(answer.get(1));
        return None;
    }
    let text = text_of(&answer);
    let opened = |stored: Stored| {
        stored.open().map_or_else(
            |error| Outcome::Failed(error.to_string()),
            |it| Outcome::Done(Rc::new(it)),
        )
    };
    Some(match (kind.as_str(), so_far.take()) {
        ("sample", _) => return None,
        ("progress", _) => Outcome::Progress(text),
        ("verdict", _) => Outcome::Verdict(Rc::new(Report::from_json(&text).ok()?)),
        ("part", earlier) => {
            *so_far = Report::with_part(earlier, &text);
            return so_far.is_none().then(|| Outcome::Failed(CRASHED.into()));
        }
        ("done", Some(report)) => Outcome::Done(Rc::new(report)),
        ("stored", _) => opened(Stored::Json(text)),
        ("link", _) => opened(Stored::Link(text)),
        ("only-versions", _) => Outcome::OnlyVersions(text),
        ("error", _) => Outcome::Failed(text),
        _ => Outcome::Failed(CRASHED.into()),
    })
}

/// A worker loaded by URL would not obey the page's Content-Security-Policy; one from a blob does.
fn loader() -> Result<String, JsValue> {
    let base = gloo::utils::document().base_uri()?.unwrap_or_default();
    let folder = String::from(JSON::stringify(
        &Url::new_with_base(".", &base)?.href().into(),
    )?);
    let source = format!("const folder = {folder}; importScripts(folder + 'worker.js');");
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(
        &Array::of1(&source.into()),
        &options,
    )?)
}
