//! A list of changes, each of which opens to its diff.

use std::rc::Rc;

use whyplan_report::kinds::{Action, Severity};
use whyplan_report::link::Target;
use whyplan_report::model::Change;
use yew::prelude::*;

use super::diff::Diff;
use super::story::use_arrival;
use super::view::{Part, ViewEvent};
use super::{Scene, findings};
use crate::widgets::{LongList, severity_badge, text};

/// In a list no longer than this, updates and replacements start open.
const FEW: usize = 4;

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub scene: Scene,
    pub items: Rc<Vec<usize>>,
    /// The change whose cause the surrounding story has told. `None` outside a story.
    #[prop_or_default]
    pub lead: Option<usize>,
}

#[component]
pub fn Changes(props: &ListProps) -> Html {
    let (scene, lead, is_few) = (props.scene.clone(), props.lead, props.items.len() <= FEW);
    let needed = scene.view.target_change();
    let row = move |index: usize| {
        let has_two_sides = matches!(
            scene.report.changes[index].action,
            Action::Update | Action::Replace | Action::Unfamiliar(_)
        );
        let is_open = scene.view.is_open(
            Part::Change(index),
            has_two_sides && (is_few || lead == Some(index)),
        );
        html! { <ChangeRow key={index} scene={scene.clone()} {index} {is_open} {lead} {is_few} /> }
    };
    html! { <div class="changes"><LongList items={props.items.clone()} {row} {needed} /></div> }
}

#[derive(Properties, PartialEq)]
struct Props {
    scene: Scene,
    index: usize,
    is_open: bool,
    lead: Option<usize>,
    is_few: bool,
}

#[component]
fn ChangeRow(props: &Props) -> Html {
    let (scene, part, is_open) = (&props.scene, Part::Change(props.index), props.is_open);
    let change = &scene.report.changes[props.index];
    let index = props.index;
    let heading = use_arrival(scene, part);
    // A story shows alike findings once, so in a long one each change offers its own.
    let is_told = props.lead == Some(props.index) || (props.lead.is_some() && props.is_few);
    html! {
        <div class="change" data-testid="change">
            <button ref={heading} class="fold" data-stop="" aria-expanded={is_open.to_string()} onclick={scene.send.reform(move |_| ViewEvent::Fold(part, !is_open))}>
                { action_tag(change) }
                <code class="title">{ text(&change.label()) }</code>
                if change.severity >= Severity::Medium { { severity_badge(change.severity) } }
            </button>
            if is_open {
                <div class="detail">
                    { remarks(change) }
                    if props.lead != Some(props.index) { { findings::cause(&change.cause) } }
                    if !is_told {
                        { for change.risks.iter().map(|risk| findings::risk(risk, None)) }
                        { findings::fixes(change.fixes.iter().map(|fix| (fix, 0))) }
                    }
                    <Diff rows={change.diff.clone()} />
                    if props.lead != Some(index) {
                        <button class="link to-here" onclick={scene.send.reform(move |_| ViewEvent::Share(Some(Target::Change(index))))}>{ "Link to this change" }</button>
                    }
                </div>
            }
        </div>
    }
}

pub fn action_tag(change: &Change) -> Html {
    html! {
        <span class={classes!("action", action_class(change))}>
            <span aria-hidden="true">{ change.action.sign(change.order) }</span>{ change.action_label() }
        </span>
    }
}

pub fn action_class(change: &Change) -> String {
    match change.action {
        Action::Unfamiliar(_) => "unknown-action".into(),
        _ => change.action_label().replace(' ', "-"),
    }
}

fn remarks(change: &Change) -> Html {
    let mut remarks: Vec<String> = change
        .order
        .iter()
        .map(|order| format!("Terraform {}.", order.label()))
        .collect();
    remarks.extend(
        change
            .moved_from
            .as_ref()
            .map(|old| format!("Moved from {old}.")),
    );
    remarks.extend(
        change
            .accepted
            .as_ref()
            .map(|reason| format!("Accepted: {reason}")),
    );
    remarks.extend(change.imported.then(|| "Imported.".into()));
    remarks.extend(change.unknown_type.then(|| {
        "whyplan has no facts about this type, so it may have risks that are not shown.".into()
    }));
    html! { if !remarks.is_empty() { <p class="faint">{ text(&remarks.join(" ")) }</p> } }
}
