//! What stands beside the stories: notices, version drift, outputs and drift.

use std::collections::BTreeMap;
use std::rc::Rc;

use whyplan_report::addresses;
use whyplan_report::kinds::Action;
use whyplan_report::model::{Change, Notice, NoticeKind, Report};
use whyplan_report::prose::count;
use yew::prelude::*;

use super::diff::Diff;
use super::findings;
use crate::session::filter::Shown;
use crate::session::review::Shared;
use crate::session::view::ViewEvent;
use crate::widgets::{LongList, code, prose, text};
use whyplan_report::link::Target;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
}

#[derive(Properties, PartialEq)]
pub struct NoticesProps {
    pub report: Shared<Report>,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Top,
    /// An error that a story explains is shown whole after the stories.
    AfterStories,
    /// By the field that asks for them.
    OfUpgrade,
}

#[component]
pub fn Notices(props: &NoticesProps) -> Html {
    let report = props.report.clone();
    let place_of = |notice: &Notice| {
        let is_its = |change: &Change| {
            change.outcome.is_some() && notice.address.as_ref() == Some(&change.address)
        };
        match notice.kind {
            NoticeKind::Upgrade => Place::OfUpgrade,
            NoticeKind::Error if report.changes.iter().any(is_its) => Place::AfterStories,
            _ => Place::Top,
        }
    };
    let is_shown = |index: &usize| place_of(&report.notices[*index]) == props.place;
    let shown: Vec<usize> = (0..report.notices.len()).filter(is_shown).collect();
    let length = shown.len();
    let row = move |index: usize| {
        let notice = &report.notices[shown[index]];
        let tone = match notice.kind {
            NoticeKind::Error | NoticeKind::Unfamiliar(_) => "high",
            NoticeKind::Upgrade if notice.address.is_none() => "low",
            _ => "medium",
        };
        let message = match notice.paragraphs() {
            Some(paragraphs) => paragraphs
                .map(|said| html! { <p>{ prose(said) }</p> })
                .collect(),
            None => html! { <p>{ text(&notice.message) }</p> },
        };
        html! {
            <div key={index} class={classes!("notice", tone)}>
                <strong>{ text(notice.kind.label()) }</strong>{ " " }
                if let Some(address) = &notice.address { { code(address) } }
                { unit_tag(notice.unit.as_deref()) }
                { message }
                { findings::advice(notice) }
            </div>
        }
    };
    let label = match props.place {
        Place::Top => "Errors, checks and actions",
        Place::AfterStories => "The errors in full",
        Place::OfUpgrade => "Before the upgrade",
    };
    html! {
        if length > 0 {
            <section aria-label={label}
                data-testid="notices">
                { list(length, row) }
            </section>
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct VersionsProps {
    pub report: Shared<Report>,
    pub shown: Shared<Shown>,
    pub send: Callback<ViewEvent>,
}

#[component]
pub fn Versions(props: &VersionsProps) -> Html {
    let groups = alike_notes(&props.report, &props.shown);
    let (report, send, length) = (props.report.clone(), props.send.clone(), groups.len());
    let row = move |index: usize| {
        let group = &groups[index];
        let (first, change) = (group.change, &report.changes[group.change]);
        let note = &change.versions[group.note];
        let side = |value: &Option<String>| text(value.as_deref().unwrap_or("?"));
        let onclick = send.reform(move |_| ViewEvent::GoTo(Target::Change(first)));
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

fn alike_notes(report: &Report, shown: &Shown) -> Vec<AlikeNotes> {
    let mut groups: Vec<AlikeNotes> = Vec::new();
    for story in &report.stories {
        let mut seen = BTreeMap::new();
        for &index in story.changes.iter().filter(|index| shown.has(**index)) {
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
                    { code(&drift.address) }{ remark }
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
