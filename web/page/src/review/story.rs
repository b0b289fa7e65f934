//! One story: a line to decide by, and then its cause, what follows, the risks, the fixes and the changes.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use whyplan_report::digest::Digest;
use whyplan_report::link::Target;
use whyplan_report::model::{Change, Story};
use whyplan_report::prose::count;
use yew::prelude::*;

use super::arrival::use_arrival;
use super::chain::Chain;
use super::change::Changes;
use super::scene::Scene;
use super::{findings, way};
use crate::session::Event;
use crate::session::view::{Part, ViewEvent};
use crate::widgets::{prose, severity_badge, text};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub scene: Scene,
    pub index: usize,
    pub starts_open: bool,
    /// The page is about to scroll to this story or to a change in it.
    pub is_needed: bool,
}

#[component]
pub fn StoryCard(props: &Props) -> Html {
    let (scene, index) = (&props.scene, props.index);
    let (part, whole) = (Part::Story(index), &scene.report.stories[index]);
    let heading = use_arrival(scene, part);
    use_effect_with(props.is_needed, {
        let (send, is_noise) = (scene.send.clone(), whole.noise);
        move |is_needed| {
            if *is_needed {
                send.emit(ViewEvent::Fold(part, true));
            }
            if *is_needed && is_noise {
                send.emit(ViewEvent::Fold(Part::Noise, true));
            }
        }
    });
    let Some(story) = scene.shown.story(&scene.report, whole) else {
        return Html::default();
    };
    let digest = scene.report.digest(&story);
    let is_seen = scene.review.is_seen(whole);
    let is_open = props.is_needed || scene.view.is_open(part, props.starts_open && !is_seen);
    let share = move |_| ViewEvent::Share(Some(Target::Story(index)));
    let mark = {
        let scene = scene.clone();
        move |event: web_sys::Event| {
            let is_seen = event.target_unchecked_into::<HtmlInputElement>().checked();
            scene.send_to_session.emit(Event::MarkSeen(index, is_seen));
            scene.send.emit(ViewEvent::Fold(part, !is_seen));
        }
    };
    html! {
        <article class={classes!("story", story.severity.name(), is_seen.then_some("seen"))} data-testid="story">
            <h2>
                <button ref={heading} class="fold" data-stop="" aria-expanded={is_open.to_string()}
                    onclick={scene.toggle(part, is_open)}>
                    { severity_badge(story.severity) }
                    <span class="title">{ prose(&story.title) }</span>
                    if let Some(unit) = &story.unit { <span class="tag">{ text(unit) }</span> }
                    <span class="faint size">{ size(&story) }</span>
                </button>
            </h2>
            <div class="gist">
                <p data-testid="gist">{ digest.as_ref().map(gist) }</p>
                // A part of a story cannot stand for all of it.
                if !whole.noise && story.changes.len() == whole.changes.len() {
                    <label class="switch">
                        <input type="checkbox" checked={is_seen} onchange={mark} />{ "Seen" }
                    </label>
                }
            </div>
            if let Some(digest) = digest && is_open {
                { body(scene, &story, &digest) }
                <button class="link to-here" onclick={scene.send.reform(share)}>
                    { "Link to this story" }
                </button>
            }
        </article>
    }
}

fn size(story: &Story) -> String {
    let held = story.changes.len();
    match story.left_out {
        0 => count(held, "change"),
        left_out => format!(
            "{} changes, {held} in this copy",
            held.saturating_add(left_out)
        ),
    }
}

/// What is lost, why, whether it is from this edit, and what a version does.
fn gist(digest: &Digest<'_>) -> Html {
    let mut losses: Vec<&str> = Vec::new();
    for risk in &digest.risks {
        if !losses.contains(&risk.finding.kind.label()) {
            losses.push(risk.finding.kind.label());
        }
    }
    let lead = digest.lead;
    let origin = lead.trace.as_ref().map(|_| match lead.edited {
        Some(true) => "from this edit",
        Some(false) => "not from this edit",
        None => "not known whether from this edit",
    });
    let mut versions = digest.versions.iter();
    let version = versions.find(|note| std::ptr::eq(note.change, lead));
    html! {
        <>
            if !losses.is_empty() { <strong>{ text(&losses.join(", ")) }</strong>{ " · " } }
            { "Why: " }{ prose(&(lead.cause_phrase().to_ascii_lowercase() + &lead.cause_hedge())) }
            if let Some(origin) = origin { { " · " }<strong class="origin">{ origin }</strong> }
            if let Some(note) = version { { " · " }{ prose(&note.finding.explanation) } }
        </>
    }
}

fn body(scene: &Scene, story: &Story, digest: &Digest<'_>) -> Html {
    let report = &scene.report;
    let members: Vec<&Change> = story
        .changes
        .iter()
        .map(|index| &report.changes[*index])
        .collect();
    let is_single = members.len() == 1;
    let items = Rc::new(story.changes.clone());

    let has_chain = members.iter().any(|change| change.cause.follows.is_some());
    let chain = html! { if has_chain { <Chain report={report.clone()} members={items.clone()} send={&scene.send} /> } };
    let way = way::from_edit(digest.lead);
    let risks = digest.risks.iter().map(|risk| {
        let addresses = (!is_single).then(|| risk.addresses());
        findings::risk(risk.finding, addresses)
    });
    let fixes = findings::fixes(&members);
    let lead = members
        .iter()
        .position(|change| std::ptr::eq(*change, digest.lead));
    let lead = lead.map(|position| story.changes[position]);
    let changes = html! { <Changes scene={scene.clone()} {items} {lead} /> };
    html! {
        <div class="body">
            { row("Why", findings::cause(digest.lead)) }
            if has_chain || way.is_some() {
                { row(if way.is_some() { "Edit" } else { "Chain" }, html! { <>{ way }{ chain }</> }) }
            }
            if !digest.risks.is_empty() { { row("Risk", risks.collect()) } }
            if !digest.fixes.is_empty() { { row("Fix", fixes) } }
            { row(if is_single { "Change" } else { "Changes" }, changes) }
        </div>
    }
}

fn row(heading: &'static str, content: Html) -> Html {
    html! { <div class="row"><h3>{ heading }</h3><div>{ content }</div></div> }
}
