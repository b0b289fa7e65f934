//! The review of one report: the verdict, then the stories, then everything else.

mod chain;
mod change;
mod diff;
mod filter;
mod findings;
mod listing;
mod outline;
mod rehearsal;
mod sections;
mod share;
mod story;
mod toolbar;
mod verdict;
mod view;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

use whyplan_report::Report;
use whyplan_report::link::Target;
use yew::prelude::*;

pub use self::rehearsal::rehearse;
use self::view::{Part, View, ViewEvent};
use crate::route;
use crate::session::Event;

/// Equal only to itself, so that deciding whether to render never walks a large report.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What every part of the review is handed.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub report: Shared<Report>,
    pub view: Rc<View>,
    pub send: Callback<ViewEvent>,
}

#[derive(Properties, PartialEq)]
pub struct SceneProps {
    pub scene: Scene,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
    /// The place that the URL names.
    pub target: Option<Target>,
    /// The provider versions that were typed in.
    pub typed: BTreeMap<String, String>,
    pub send: Callback<Event>,
}

#[component]
pub fn Review(props: &Props) -> Html {
    let view = use_reducer(View::default);
    let send = use_callback((), {
        let dispatcher = view.dispatcher();
        move |event, ()| match event {
            ViewEvent::GoTo(Part::Change(index)) if route::visit(Target::Change(index)) => {}
            event => dispatcher.dispatch(event),
        }
    });
    use_effect_with(props.target, {
        let dispatcher = view.dispatcher();
        move |target| match *target {
            Some(Target::Story(index)) => dispatcher.dispatch(ViewEvent::GoTo(Part::Story(index))),
            Some(Target::Change(index)) => {
                dispatcher.dispatch(ViewEvent::GoTo(Part::Change(index)))
            }
            None => gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0),
        }
    });
    let scene = Scene {
        report: props.report.clone(),
        view: Rc::new((*view).clone()),
        send,
    };
    html! {
        <>
            <verdict::VerdictCard scene={scene.clone()} />
            if let Some(target) = view.sharing {
                <share::ShareDialog report={props.report.clone()} {target} on_close={scene.send.reform(|()| ViewEvent::StopSharing)} />
            }
            // Each has an element of its own: Yew misplaces what appears beside a component that renders nothing.
            <div><sections::Notices report={props.report.clone()} /></div>
            <div>if !props.report.changes.is_empty() { <listing::Listing scene={scene.clone()} /> }</div>
            <div><sections::Versions report={props.report.clone()} send={&scene.send} /></div>
            <div><sections::Outputs report={props.report.clone()} /></div>
            <div><sections::Drift report={props.report.clone()} /></div>
            if !props.report.inputs.is_empty() {
                <sections::Inputs report={props.report.clone()} typed={props.typed.clone()} send={&props.send} />
            }
        </>
    }
}
