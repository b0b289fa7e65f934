//! The review of one report: the verdict, then the stories, then everything else.

mod arrival;
mod chain;
mod change;
mod diff;
mod filter;
mod findings;
mod inputs;
mod listing;
mod outline;
mod rule;
mod scene;
mod sections;
mod share;
mod story;
mod toolbar;
mod verdict;
mod view;

use std::rc::Rc;

use whyplan_report::Report;
use whyplan_report::link::Target;
use yew::prelude::*;

use self::scene::Scene;
pub use self::scene::Shared;
use self::view::{Part, View, ViewEvent};
use crate::route;
use crate::session::{Event, Job};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
    /// The input that the report was made from.
    pub job: Job,
    /// The place that the URL names.
    pub target: Option<Target>,
    pub send: Callback<Event>,
}

#[component]
pub fn Review(props: &Props) -> Html {
    let view = use_reducer(View::default);
    let send = use_callback((), {
        let view = view.dispatcher();
        move |event, ()| match event {
            ViewEvent::GoTo(Part::Change(index)) if route::visit(Target::Change(index)) => {}
            event => view.dispatch(event),
        }
    });
    use_effect_with(props.target, {
        let view = view.dispatcher();
        move |target| match *target {
            Some(Target::Story(index)) => view.dispatch(ViewEvent::GoTo(Part::Story(index))),
            Some(Target::Change(index)) => view.dispatch(ViewEvent::GoTo(Part::Change(index))),
            None => gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0),
        }
    });
    let report = &props.report;
    let scene = Scene {
        report: report.clone(),
        view: Rc::new((*view).clone()),
        send,
    };
    html! {
        <>
            <verdict::VerdictCard scene={scene.clone()} />
            if let Some(target) = view.sharing {
                <share::ShareDialog report={report.clone()} job={props.job.clone()} {target}
                    on_close={scene.send.reform(|()| ViewEvent::StopSharing)} />
            }
            // Each has an element of its own, because Yew misplaces what appears beside a component
            // that renders nothing.
            <div><sections::Notices report={report.clone()} /></div>
            <div>if !report.changes.is_empty() { <listing::Listing scene={scene.clone()} /> }</div>
            <div><sections::Versions report={report.clone()} send={&scene.send} /></div>
            <div><sections::Outputs report={report.clone()} /></div>
            <div><sections::Drift report={report.clone()} /></div>
            if !report.inputs.is_empty() {
                <inputs::Inputs report={report.clone()} typed={props.job.versions.clone()}
                    send={&props.send} />
            }
        </>
    }
}
