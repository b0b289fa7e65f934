//! What stands beside the stories: notices, version drift, outputs, drift, and what was read.

use std::collections::BTreeMap;
use std::rc::Rc;

use web_sys::HtmlInputElement;
use whyplan_report::kinds::Action;
use whyplan_report::model::{NoticeKind, Report};
use whyplan_report::prose::{count, release_number};
use yew::prelude::*;

use super::Shared;
use super::diff::Diff;
use super::view::{Part, ViewEvent};
use crate::session::Event;
use crate::widgets::{LongList, prose, text};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
}

fn list(length: usize, row: impl Fn(usize) -> Html + 'static) -> Html {
    html! { <LongList items={Rc::new((0..length).collect::<Vec<_>>())} {row} /> }
}

fn unit_tag(unit: Option<&String>) -> Html {
    html! { if let Some(unit) = unit { { " " }<span class="tag">{ text(unit) }</span> } }
}

#[component]
pub fn Notices(props: &Props) -> Html {
    let report = props.report.clone();
    let row = move |index: usize| {
        let notice = &report.notices[index];
        html! {
            <div key={index} class={classes!("notice", if notice.kind == NoticeKind::Error { "high" } else { "medium" })}>
                <strong>{ notice.kind.label() }</strong>{ " " }
                if let Some(address) = &notice.address { <code>{ text(address) }</code> }
                { unit_tag(notice.unit.as_ref()) }
                <p>{ text(&notice.message) }</p>
            </div>
        }
    };
    html! {
        if !props.report.notices.is_empty() {
            <section aria-label="Errors, checks and actions" data-testid="notices">{ list(props.report.notices.len(), row) }</section>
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
    // Each is a change, a note of it, and how many other changes of the story have its like.
    let mut notes: Vec<(usize, usize, usize)> = Vec::new();
    for story in &props.report.stories {
        let mut seen = BTreeMap::new();
        for &index in &story.changes {
            let change = &props.report.changes[index];
            for (position, note) in change.versions.iter().enumerate() {
                let first = *seen
                    .entry((&change.resource_type, note.kind, &note.attribute))
                    .or_insert(notes.len());
                match notes.get_mut(first) {
                    Some((.., others)) => *others += 1,
                    None => notes.push((index, position, 0)),
                }
            }
        }
    }
    let (report, send, length) = (props.report.clone(), props.send.clone(), notes.len());
    let row = move |row: usize| {
        let (index, position, others) = notes[row];
        let (change, note) = (
            &report.changes[index],
            &report.changes[index].versions[position],
        );
        let side = |value: &Option<String>| text(value.as_deref().unwrap_or("?"));
        html! {
            <div key={row} class="entry version">
                <div>
                    <strong>{ note.kind.label() }</strong>
                    if note.from.is_some() || note.to.is_some() { <code>{ format!("{} → {}", side(&note.from), side(&note.to)) }</code> }
                    if note.recurs { <span class="tag">{ "will come back" }</span> }
                </div>
                <p>
                    <button class="link address" onclick={send.reform(move |_| ViewEvent::GoTo(Part::Change(index)))}>{ text(&change.address) }</button>
                    if others > 0 { { format!(" and {others} like it") } }
                    <br />{ prose(&note.explanation) }
                </p>
            </div>
        }
    };
    html! {
        if length > 0 {
            <section class="panel" data-testid="versions"><h2>{ "Version drift" }</h2>{ list(length, row) }</section>
        }
    }
}

#[component]
pub fn Outputs(props: &Props) -> Html {
    let report = props.report.clone();
    let row = move |index: usize| {
        let output = &report.outputs[index];
        html! { <div key={index} class="entry">{ unit_tag(output.unit.as_ref()) }<Diff rows={output.diff.clone()} /></div> }
    };
    html! {
        if !props.report.outputs.is_empty() {
            <section class="panel" data-testid="outputs"><h2>{ "Outputs" }</h2>{ list(props.report.outputs.len(), row) }</section>
        }
    }
}

#[component]
pub fn Drift(props: &Props) -> Html {
    let (drift, shows_all) = (&props.report.drift, use_state(|| false));
    let (mut items, folded): (Vec<usize>, Vec<usize>) =
        (0..drift.len()).partition(|index| drift[*index].matters);
    items.extend(folded.iter().filter(|_| *shows_all));
    let report = props.report.clone();
    let row = move |index: usize| {
        let drift = &report.drift[index];
        let remark = match drift.action {
            Action::Delete => " was deleted",
            Action::Unfamiliar(_) => &format!(" ({})", drift.action.label()),
            _ if drift.diff.is_empty() => " differs only in null and empty values",
            _ => "",
        };
        html! {
            <div key={index} class="entry">
                <p><code>{ text(&drift.address) }</code>{ remark }{ unit_tag(drift.unit.as_ref()) }</p>
                <Diff rows={drift.diff.clone()} />
            </div>
        }
    };
    html! {
        if !drift.is_empty() {
            <section class="panel" data-testid="drift">
                <h2>{ "Changed outside Terraform" }</h2>
                <LongList items={Rc::new(items)} {row} />
                if !folded.is_empty() && !*shows_all {
                    <button class="link" onclick={move |_| shows_all.set(true)}>{ format!("Show {} whose drift does not bear on this plan", count(folded.len(), "object")) }</button>
                }
            </section>
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct InputsProps {
    pub report: Shared<Report>,
    pub typed: BTreeMap<String, String>,
    pub send: Callback<Event>,
}

#[component]
pub fn Inputs(props: &InputsProps) -> Html {
    let providers = || {
        props
            .report
            .inputs
            .iter()
            .flat_map(|input| &input.providers)
    };
    let field = |name: &String| {
        let known = providers().filter(|it| it.name == *name).find_map(|it| {
            it.version
                .as_ref()
                .filter(|_| !props.typed.contains_key(name))
        });
        let oninput = {
            let (name, send) = (name.clone(), props.send.clone());
            move |event: InputEvent| {
                let typed = event.target_unchecked_into::<HtmlInputElement>().value();
                send.emit(Event::SetVersion(
                    name.clone(),
                    release_number(&typed).map(str::to_owned),
                ));
            }
        };
        html! {
            <label key={name.as_str()}>
                <span>{ text(name) }<span class="unseen">{ " provider version" }</span></span>
                <input type="text" placeholder={known.map_or_else(|| "x.y.z".into(), |version| text(version))} {oninput} spellcheck="false" autocomplete="off" />
            </label>
        }
    };
    let mut names: Vec<&String> = providers().map(|provider| &provider.name).collect();
    names.sort();
    names.dedup();
    html! {
        <section class="panel" data-testid="inputs">
            <h2>{ "What was read" }</h2>
            <p>{ prose(&props.report.provenance()) }</p>
            if !names.is_empty() && !props.report.is_reopened {
                <div class="providers"><span class="faint">{ "Type a provider version to see what it changes:" }</span>{ for names.into_iter().map(field) }</div>
            }
        </section>
    }
}
