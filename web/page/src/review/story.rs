//! One story: its cause, what follows, the risks, the fixes and the changes.

use std::rc::Rc;

use web_sys::HtmlElement;
use whyplan_report::kinds::Severity;
use whyplan_report::link::Target;
use whyplan_report::prose::count;
use yew::prelude::*;

use super::chain::Chain;
use super::change::Changes;
use super::view::{Part, ViewEvent};
use super::{Scene, Shared, findings};
use crate::widgets::{prose, severity_badge, text};

/// So many stories start open, if they are at least of medium severity. The first always does.
const OPEN_AT_FIRST: usize = 3;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub scene: Scene,
    pub index: usize,
    /// For each change of the report, whether it passes the filter.
    pub passes: Shared<Vec<bool>>,
    /// The page is about to scroll to this story or to a change in it.
    pub is_needed: bool,
}

#[component]
pub fn StoryCard(props: &Props) -> Html {
    let (scene, index) = (&props.scene, props.index);
    let (part, story) = (Part::Story(index), &scene.report.stories[index]);
    let heading = use_arrival(scene, part);
    use_effect_with(props.is_needed, {
        let (send, is_noise) = (scene.send.clone(), story.noise);
        move |is_needed| {
            if *is_needed {
                send.emit(ViewEvent::Fold(part, true));
            }
            if *is_needed && is_noise {
                send.emit(ViewEvent::Fold(Part::Noise, true));
            }
        }
    });
    let starts_open = index == 0 || (index < OPEN_AT_FIRST && story.severity >= Severity::Medium);
    let is_open = props.is_needed || scene.view.is_open(part, starts_open);
    html! {
        <article class={classes!("story", story.severity.name())} data-testid="story">
            <h2>
                <button ref={heading} class="fold" data-stop="" aria-expanded={is_open.to_string()} onclick={scene.send.reform(move |_| ViewEvent::Fold(part, !is_open))}>
                    { severity_badge(story.severity) }
                    <span class="title">{ prose(&story.title) }</span>
                    if let Some(unit) = &story.unit { <span class="tag">{ text(unit) }</span> }
                    <span class="faint size">{ count(story.changes.len(), "change") }</span>
                </button>
            </h2>
            if is_open {
                { body(props) }
                <button class="link to-here" onclick={scene.send.reform(move |_| ViewEvent::Share(Some(Target::Story(index))))}>{ "Link to this story" }</button>
            }
        </article>
    }
}

fn body(props: &Props) -> Html {
    let scene = &props.scene;
    let story = &scene.report.stories[props.index];
    let Some(digest) = scene.report.digest(story) else {
        return Html::default();
    };
    let items: Vec<usize> = story
        .changes
        .iter()
        .copied()
        .filter(|index| props.passes[*index])
        .collect();
    let has_chain = story
        .changes
        .iter()
        .any(|index| scene.report.changes[*index].cause.follows.is_some());
    let is_single = story.changes.len() == 1;
    html! {
        <div class="body">
            { findings::row("Why", findings::cause(&digest.lead.cause)) }
            if has_chain {
                { findings::row("Chain", html! { <Chain report={scene.report.clone()} story={props.index} send={&scene.send} /> }) }
            }
            if !digest.risks.is_empty() {
                { findings::row("Risk", digest.risks.iter().map(|it| findings::risk(it.finding, (!is_single).then_some((it.change, it.others)))).collect()) }
            }
            if !digest.fixes.is_empty() {
                { findings::row("Fix", findings::fixes(digest.fixes.iter().map(|it| (it.finding, it.others)))) }
            }
            { findings::row(if is_single { "Change" } else { "Changes" }, html! { <Changes scene={scene.clone()} items={Rc::new(items)} lead={story.changes.iter().copied().find(|index| std::ptr::eq(&scene.report.changes[*index], digest.lead))} /> }) }
        </div>
    }
}

/// Gives the reference for an element that takes the focus, and scrolls into view, when `part` is the target.
#[hook]
pub fn use_arrival(scene: &Scene, part: Part) -> NodeRef {
    let node = use_node_ref();
    use_effect_with(
        (scene.view.target == Some(part)).then_some(scene.view.journey),
        {
            let (node, send) = (node.clone(), scene.send.clone());
            move |journey| {
                if let Some((element, journey)) = node.cast::<HtmlElement>().zip(*journey) {
                    // The lists around it settle their heights first, and need a moment to notice that they are in view.
                    gloo::timers::callback::Timeout::new(0, move || {
                        element.scroll_into_view();
                        let _ = element.focus();
                        gloo::timers::callback::Timeout::new(300, move || {
                            send.emit(ViewEvent::Arrived(journey))
                        })
                        .forget();
                    })
                    .forget();
                }
            }
        },
    );
    node
}
