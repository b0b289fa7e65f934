//! What stands beside the stories: notices, version drift, outputs and drift.

use std::collections::BTreeMap;
use std::rc::Rc;

use whyplan_report::addresses;
use whyplan_report::kinds::Action;
use whyplan_report::model::{NoticeKind, Report};
use whyplan_report::prose::count;
use yew::prelude::*;

use super::diff::Diff;
use super::findings;
use super::scene::Shared;
use super::view::{Part, ViewEvent};
use crate::widgets::{LongList, prose, text};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
}

#[component]
pub fn Notices(props: &Props) -> Html {
    let report = props.report.clone();
    let row = move |index: usize| {
        let notice = &report.notices[index];
        let tone = match notice.kind {
            NoticeKind::Error | NoticeKind::Unfamiliar(_) => "high",
            _ => "medium",
        };
        html! {
            <div key={index} class={classes!("notice", tone)}>
                <strong>{ text(notice.kind.label()) }</strong>{ " " }
                if let Some(address) = &notice.address { <code>{ text(address) }</code> }
                { unit_tag(notice.unit.as_deref()) }
                <p>{ text(&notice.message) }</p>
            </div>
        }
    };
    html! {
        if !props.report.notices.is_empty() {
            <section aria-label="Errors, checks and actions" data-testid="notices">
                { list(props.report.notices.len(), row) }
            </section>
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct VersionsProps {
    pub report: Shared<Report>,
    pub send: Callback<ViewEvent>,
}

#[component]
pub fn Versions(props: &VersionsProps) -> Html {
    let groups = alike_notes(&props.report);
    let (report, send, length) = (props.report.clone(), props.send.clone(), groups.len());
    let row = move |index: usize| {
        let group = &groups[index];
        let (first, change) = (group.change, &report.changes[group.change]);
        let note = &change.versions[group.note];
        let side = |value: &Option<String>| text(value.as_deref().unwrap_or("?"));
        let onclick = send.reform(move |_| ViewEvent::GoTo(Part::Change(first)));
        html! {
            <div key={index} class="entry version">
                <div class="movement">
                    <strong>{ text(note.kind.label()) }</strong>
                    if note.from.is_some() || note.to.is_some() {
                        <code>{ format!("{} → {}", side(&note.from), side(&note.to)) }</code>
                    }
                    if note.recurs { <span class="tag">{ "will come back" }</span> }
                </div>
                <div>
                    <p>
                        <button class="link address" {onclick}>{ text(&change.address) }</button>
                        if !group.others.is_empty() {
                            { ", and " }{ prose(&addresses::several(&group.others)) }
                        }
                        <br />{ prose(&note.explanation) }
                    </p>
                    { findings::rule(note.rule.as_deref()) }
                </div>
            </div>
        }
    };
    html! {
        if length > 0 {
            <section class="panel" data-testid="versions">
                <h2>{ "Version drift" }</h2>{ list(length, row) }
            </section>
        }
    }
}

/// The first of a story's version notes that are alike, by position, and whose the others are.
struct AlikeNotes {
    change: usize,
    note: usize,
    others: Vec<String>,
}

fn alike_notes(report: &Report) -> Vec<AlikeNotes> {
    let mut groups: Vec<AlikeNotes> = Vec::new();
    for story in &report.stories {
        let mut seen = BTreeMap::new();
        for &index in &story.changes {
            let change = &report.changes[index];
            for (position, note) in change.versions.iter().enumerate() {
                let likeness = (&change.resource_type, note.kind.name(), &note.attribute);
                let first = *seen.entry(likeness).or_insert(groups.len());
                match groups.get_mut(first) {
                    Some(group) => group.others.push(change.label()),
                    None => groups.push(AlikeNotes {
                        change: index,
                        note: position,
                        others: Vec::new(),
                    }),
                }
            }
        }
    }
    groups
}

#[component]
pub fn Outputs(props: &Props) -> Html {
    let report = props.report.clone();
    let row = move |index: usize| {
        let output = &report.outputs[index];
        html! {
            <div key={index} class="entry">
                { unit_tag(output.unit.as_deref()) }
                if !output.action.is_familiar() {
                    <p><code>{ text(&output.name) }</code>{ ": " }{ text(output.action.label()) }</p>
                }
                <Diff rows={output.diff.clone()} />
            </div>
        }
    };
    html! {
        if !props.report.outputs.is_empty() {
            <section class="panel" data-testid="outputs">
                <h2>{ "Outputs" }</h2>{ list(props.report.outputs.len(), row) }
            </section>
        }
    }
}

#[component]
pub fn Drift(props: &Props) -> Html {
    let drift = &props.report.drift;
    let shows_all = use_state(|| false);
    let (mut items, mut folded): (Vec<usize>, Vec<usize>) = (0..drift.len())
        .filter(|index| drift[*index].is_real())
        .partition(|index| drift[*index].matters);
    if *shows_all {
        items.append(&mut folded);
    }
    let report = props.report.clone();
    let row = move |index: usize| {
        let drift = &report.drift[index];
        let remark = match drift.action {
            Action::Delete => " was deleted",
            Action::Unfamiliar(_) => &format!(": {}", text(drift.action.label())),
            _ => "",
        };
        html! {
            <div key={index} class="entry">
                <p>
                    <code>{ text(&drift.address) }</code>{ remark }
                    { unit_tag(drift.unit.as_deref()) }
                </p>
                <Diff rows={drift.diff.clone()} />
            </div>
        }
    };
    html! {
        if !items.is_empty() || !folded.is_empty() {
            <section class="panel" data-testid="drift">
                <h2>{ "Changed outside Terraform" }</h2>
                <LongList items={Rc::new(items)} {row} />
                if !folded.is_empty() {
                    <button class="link" onclick={move |_| shows_all.set(true)}>
                        { "Show " }{ count(folded.len(), "object") }
                        { " whose drift does not bear on this plan" }
                    </button>
                }
            </section>
        }
    }
}

fn list(length: usize, row: impl Fn(usize) -> Html + 'static) -> Html {
    html! { <LongList items={Rc::new(Vec::from_iter(0..length))} {row} /> }
}

fn unit_tag(unit: Option<&str>) -> Html {
    html! { if let Some(unit) = unit { { " " }<span class="tag">{ text(unit) }</span> } }
}
