//! One story: its cause, what follows, the risks, the fixes and the changes.

use std::rc::Rc;

use whyplan_report::kinds::Severity;
use whyplan_report::link::Target;
use whyplan_report::prose::count;
use yew::prelude::*;

use super::arrival::use_arrival;
use super::chain::Chain;
use super::change::Changes;
use super::findings;
use super::scene::{Scene, Shared};
use super::view::{Part, ViewEvent};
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
    let share = move |_| ViewEvent::Share(Some(Target::Story(index)));
    html! {
        <article class={classes!("story", story.severity.name())} data-testid="story">
            <h2>
                <button ref={heading} class="fold" data-stop="" aria-expanded={is_open.to_string()}
                    onclick={scene.toggle(part, is_open)}>
                    { severity_badge(story.severity) }
                    <span class="title">{ prose(&story.title) }</span>
                    if let Some(unit) = &story.unit { <span class="tag">{ text(unit) }</span> }
                    <span class="faint size">{ count(story.changes.len(), "change") }</span>
                </button>
            </h2>
            if is_open {
                { body(props) }
                <button class="link to-here" onclick={scene.send.reform(share)}>
                    { "Link to this story" }
                </button>
            }
        </article>
    }
}

fn body(props: &Props) -> Html {
    let (scene, report) = (&props.scene, &props.scene.report);
    let story = &report.stories[props.index];
    let Some(digest) = report.digest(story) else {
        return Html::default();
    };
    let members = || story.changes.iter().copied();
    let is_single = story.changes.len() == 1;

    let has_chain = members().any(|index| report.changes[index].cause.follows.is_some());
    let chain = html! { <Chain report={report.clone()} story={props.index} send={&scene.send} /> };
    let risks = digest.risks.iter().map(|risk| {
        let addresses = (!is_single).then(|| risk.addresses());
        findings::risk(risk.finding, addresses)
    });
    let fixes = digest
        .fixes
        .iter()
        .map(|fix| (fix.finding, fix.same_goes()));
    let items: Vec<usize> = members().filter(|index| props.passes[*index]).collect();
    let lead = members().find(|index| std::ptr::eq(&report.changes[*index], digest.lead));
    let changes = html! { <Changes scene={scene.clone()} items={Rc::new(items)} {lead} /> };
    html! {
        <div class="body">
            { row("Why", findings::cause(digest.lead)) }
            if let Some(way) = findings::way_from_edit(digest.lead) { { row("Edit", way) } }
            if has_chain { { row("Chain", chain) } }
            if !digest.risks.is_empty() { { row("Risk", risks.collect()) } }
            if !digest.fixes.is_empty() { { row("Fix", findings::fixes(fixes)) } }
            { row(if is_single { "Change" } else { "Changes" }, changes) }
        </div>
    }
}

fn row(heading: &'static str, content: Html) -> Html {
    html! { <div class="row"><h3>{ heading }</h3><div>{ content }</div></div> }
}
