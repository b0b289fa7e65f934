//! Small parts that any view may use. Text from a report only ever becomes a text node.

mod copy;
mod long_list;
mod theme;

use whyplan_report::kinds::{Confidence, Severity};
use whyplan_report::prose::{Span, printable, spans};
use yew::prelude::*;

pub use self::copy::{CodeBlock, CopyButton};
pub use self::long_list::LongList;
pub use self::theme::ThemeButton;

/// A sentence of a report, with its code set apart.
pub fn prose(sentence: &str) -> Html {
    let part = |span| match span {
        Span::Words(words) => html! { { text(words) } },
        Span::Code(code) => html! { <code>{ text(code) }</code> },
    };
    spans(sentence).into_iter().map(part).collect()
}

/// Characters that would reorder or hide text are spelled out.
pub fn text(text: &str) -> String {
    printable(text, &['\n', '\t']).into_owned()
}

/// A shape and a word as well as a colour.
pub fn severity_badge(severity: Severity) -> Html {
    let shape = match severity {
        Severity::Critical => "✖",
        Severity::High => "▲",
        Severity::Medium => "◆",
        Severity::Low => "●",
        Severity::None => "✓",
    };
    let label = if severity == Severity::None {
        "No risk"
    } else {
        severity.label()
    };
    html! { <span class={classes!("badge", severity.name())}><span aria-hidden="true">{ shape }</span>{ label }</span> }
}

pub fn confidence_tag(confidence: Confidence) -> Html {
    let meaning = match confidence {
        Confidence::Certain => "The plan states it, or it follows strictly",
        Confidence::Likely => "The best explanation of the evidence",
        Confidence::Possible => "One of several explanations that fit",
        Confidence::Unfamiliar(_) => "A newer whyplan made this report",
    };
    html! { <span class="tag" title={meaning}>{ confidence.label() }</span> }
}

/// A link only for `https`, since anyone can craft a report.
pub fn source_link(source: Option<&str>) -> Html {
    let Some(source) = source else {
        return Html::default();
    };
    match source
        .strip_prefix("https://")
        .and_then(|rest| rest.split(['/', '\\', '?', '#']).next())
        .filter(|host| !host.contains('@'))
    {
        Some(host) => {
            html! { <a href={source.to_owned()} target="_blank" rel="noopener noreferrer">{ format!("Source ({})", text(host)) }</a> }
        }
        None => html! { <span>{ text(source) }</span> },
    }
}
