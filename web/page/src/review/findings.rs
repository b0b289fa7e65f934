//! A cause, a risk or a fix, as a story and a change both show them.

use whyplan_report::edited::EARLIER_EDIT;
use whyplan_report::model::{Change, Fix, Risk};
use yew::prelude::*;

use super::diff;
use super::rule::AboutRule;
use crate::widgets::{CodeBlock, confidence_tag, prose, source_link, text};

pub fn cause(change: &Change) -> Html {
    let cause = &change.cause;
    let kind = if change.is_from_earlier_edit() {
        EARLIER_EDIT
    } else {
        cause.kind.label()
    };
    html! {
        <div class="cause" data-testid="cause">
            <p>
                <strong>{ text(kind) }</strong>{ " " }
                { confidence_tag(cause.confidence) }{ " " }{ prose(&cause.explanation) }
            </p>
            <div class="grounds">
                if !cause.evidence.is_empty() {
                    <details>
                        <summary>{ "Evidence" }</summary>
                        <ul>for evidence in &cause.evidence { <li>{ prose(evidence) }</li> }</ul>
                    </details>
                }
                { rule(cause.rule.as_deref()) }
            </div>
        </div>
    }
}

/// The way from the edited line and that line, or why it is not known.
pub fn way_from_edit(change: &Change) -> Option<Html> {
    let (way, lines) = (change.way_from_edit()?, &change.trace.as_ref()?.lines);
    Some(html! {
        <div class="way" data-testid="way">
            <p>{ prose(&way) }</p>
            if !lines.is_empty() {
                <div class="diff">{ for lines.iter().map(|shown| diff::line(shown.edit, &shown.line)) }</div>
            }
        </div>
    })
}

/// `addresses` names the changes, where they are not plain from the place.
pub fn risk(risk: &Risk, addresses: Option<String>) -> Html {
    html! {
        <div class={classes!("risk", risk.severity.name())} data-testid="risk">
            <p>
                <strong>{ text(risk.kind.label()) }</strong>{ " " }
                { confidence_tag(risk.confidence) }{ " " }
                if let Some(addresses) = addresses { { prose(&addresses) }<br /> }
                { prose(&risk.explanation) }
                if let Some(reason) = &risk.accepted {
                    <br /><span class="tag">{ "accepted" }</span>{ " " }{ text(reason) }
                }
            </p>
            { rule(risk.rule.as_deref()) }
        </div>
    }
}

/// Reports of the first release name no rule.
pub fn rule(id: Option<&str>) -> Html {
    html! { if let Some(id) = id { <AboutRule id={id.to_owned()} /> } }
}

/// Each comes with a sentence that names the other changes it is for. The first fix is the one to
/// try; the others are a click away.
pub fn fixes<'a>(fixes: impl Iterator<Item = (&'a Fix, Option<String>)>) -> Html {
    let one = |(position, (fix, same_goes)): (usize, (&Fix, Option<String>))| {
        html! {
            <details class="fix" data-testid="fix" open={position == 0}>
                <summary>{ prose(&fix.title) }</summary>
                <p>
                    { prose(&fix.cost) }{ " " }
                    if !fix.language.is_familiar() {
                        { format!("The code is in {}. ", text(fix.language.label())) }
                    }
                    if let Some(sentence) = same_goes { { prose(&sentence) }{ " " } }
                    if let Some(source) = &fix.source { { source_link(source) } }
                </p>
                <CodeBlock code={fix.code.clone()} what="the fix" />
            </details>
        }
    };
    fixes.enumerate().map(one).collect()
}
