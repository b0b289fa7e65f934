//! How a severity, a confidence and an action look.

use whyplan_report::kinds::{Action, Confidence, Severity};
use whyplan_report::model::Change;
use yew::prelude::*;

use super::text::text;

/// A shape and a word as well as a colour.
pub fn severity_badge(severity: Severity) -> Html {
    let (shape, label) = match severity {
        Severity::Critical => ("✖", severity.label()),
        Severity::High => ("▲", severity.label()),
        Severity::Medium => ("◆", severity.label()),
        Severity::Low => ("●", severity.label()),
        Severity::None => ("✓", "No risk"),
    };
    html! {
        <span class={classes!("badge", severity.name())}>
            <span aria-hidden="true">{ shape }</span>{ label }
        </span>
    }
}

pub fn confidence_tag(confidence: Confidence) -> Html {
    let meaning = match confidence {
        Confidence::Certain => "The plan states it, or it follows strictly",
        Confidence::Likely => "The best explanation of the evidence",
        Confidence::Possible => "One of several explanations that fit",
        Confidence::Unfamiliar(_) => "A newer release of whyplan made this report",
    };
    html! { <span class="tag" title={meaning}>{ text(confidence.label()) }</span> }
}

pub fn action_tag(change: &Change) -> Html {
    html! {
        <span class={classes!("action", action_tone(change))}>
            <span aria-hidden="true">{ change.action.sign(change.order) }</span>
            { text(change.action_label()) }
        </span>
    }
}

/// The class that gives an action its colour. A name from a report is never a class, since it could
/// be any of the page's own.
pub fn action_tone(change: &Change) -> String {
    match change.action {
        Action::Unknown | Action::Unfamiliar(_) => "unfamiliar".into(),
        _ => change.action_label().to_owned(),
    }
}
