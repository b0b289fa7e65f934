//! The first thing that a reviewer reads: one sentence, advice, and counts that filter.

use whyplan_report::kinds::Severity;
use whyplan_report::model::Report;
use yew::prelude::*;

use super::SceneProps;
use super::filter::Facet;
use super::view::ViewEvent;
use crate::widgets::{prose, severity_badge};

const ACTIONS: [&str; 9] = [
    "destroy",
    "replace",
    "unknown action",
    "update",
    "create",
    "import",
    "move",
    "forget",
    "read",
];

#[component]
pub fn VerdictCard(props: &SceneProps) -> Html {
    let (scene, report) = (&props.scene, &props.scene.report);
    let verdict = &report.verdict;
    let counts = use_memo(report.clone(), |report| {
        let summary = &report.summary;
        let is_whole =
            !report.changes.is_empty() && report.left_out.as_ref().is_none_or(|it| it.changes == 0);
        let totals = [
            ("destroy", summary.destroy.saturating_sub(summary.replace)),
            ("replace", summary.replace),
            ("update", summary.change),
            ("create", summary.add.saturating_sub(summary.replace)),
        ];
        let values = if is_whole {
            Facet::Action.values(&report.changes)
        } else {
            totals.into_iter().filter(|(_, count)| *count > 0).collect()
        };
        ACTIONS
            .iter()
            .filter_map(|action| {
                Some((*action, values.iter().find(|(value, _)| value == action)?.1))
            })
            .collect::<Vec<_>>()
    });
    let count = |&(action, number): &(&'static str, usize)| {
        let is_chosen = scene.view.filter.chosen(Facet::Action) == Some(action);
        let onclick = scene
            .send
            .reform(move |_| ViewEvent::Choose(Facet::Action, (!is_chosen).then(|| action.into())));
        html! {
            <button class={classes!("count", action.replace(' ', "-"))} aria-pressed={is_chosen.to_string()} {onclick}>
                <strong>{ number }</strong>{ if action.contains(' ') { format!(" with an {action}") } else { format!(" to {action}") } }
            </button>
        }
    };
    html! {
        <section class={classes!("verdict", verdict.severity.name(), (!verdict.complete).then_some("incomplete"))} data-testid="verdict" aria-label="Verdict" aria-live="polite">
            <p class="advice">
                { severity_badge(verdict.severity) }
                if !verdict.complete { <span class="badge medium"><span aria-hidden="true">{ "◐" }</span>{ "Incomplete" }</span> }
                <span>{ advice(report) }</span>
                // A verdict that came ahead of its report names no input yet.
                <button class="share-button" disabled={report.inputs.is_empty() && !report.is_reopened} onclick={scene.send.reform(|_| ViewEvent::Share(None))}>{ "Share" }</button>
            </p>
            <h1>{ prose(&verdict.headline) }</h1>
            if !report.warnings.is_empty() {
                <ul class="warnings">for warning in &report.warnings { <li>{ prose(warning) }</li> }</ul>
            }
            if report.is_reopened {
                <p class="faint" data-testid="shared">
                    { "This is a shared report. It was not checked against a plan here, so trust it as far as you trust its sender. " }{ report.shortening().unwrap_or_default() }
                </p>
            }
            if !counts.is_empty() {
                <div class="counts" role="group" aria-label="Filter by action">{ for counts.iter().map(count) }</div>
            }
        </section>
    }
}

fn advice(report: &Report) -> &'static str {
    match (report.verdict.severity, report.verdict.complete) {
        (Severity::Critical, _) => "Do not approve unless this loss is intended.",
        (Severity::High, _) => "Do not approve before you have read the first story.",
        (_, false) => "Do not approve on this input alone.",
        (Severity::Medium, _) => "Read the first story before you approve.",
        (Severity::Low, _) => {
            "Nothing known stands in the way. Check that the changes are the intended ones."
        }
        (Severity::None, _) => "Nothing here stands in the way.",
    }
}
