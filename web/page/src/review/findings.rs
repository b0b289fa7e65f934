//! A cause, a risk or a fix, as a story and a change both show them.

use whyplan_report::edited::EARLIER_EDIT;
use whyplan_report::model::{Change, Fix, Notice, Risk};
use yew::prelude::*;

use super::rule::AboutRule;
use crate::widgets::{CodeBlock, code, confidence_tag, prose, source_link, text};

/// Of one fix, in a story. No fewer than a short list has changes, which then do not repeat theirs.
const MOST_CODES: usize = 4;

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
                <strong>{ text(kind) }</strong>
                if let Some(confidence) = change.cause_confidence() {
                    { " " }{ confidence_tag(confidence) }
                } else {
                    { "." }
                }
                { " " }{ prose(&cause.explanation) }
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

/// The first fix is the one to try; the others are a click away. Each change that needs its own code has it.
pub fn fixes(changes: &[&Change]) -> Html {
    let mut groups: Vec<Vec<(&Change, &Fix)>> = Vec::new();
    for &change in changes {
        for fix in &change.fixes {
            // One upgrade, or one list of `moved` blocks, serves all the changes that ask for it.
            let mut shown = groups
                .iter()
                .flat_map(|group| group.iter().take(MOST_CODES));
            if shown.any(|(_, known)| known.code.contains(&fix.code)) {
                continue;
            }
            match groups
                .iter_mut()
                .find(|group| group[0].1.title == fix.title)
            {
                Some(group) => group.push((change, fix)),
                None => groups.push(vec![(change, fix)]),
            }
        }
    }
    let one = |(position, group): (usize, &Vec<(&Change, &Fix)>)| {
        let others = group.len().saturating_sub(MOST_CODES);
        html! {
            <details class="fix" data-testid="fix" open={position == 0}>
                <summary>{ prose(&group[0].1.title) }</summary>
                for (change, fix) in group.iter().take(MOST_CODES) {
                    { fix_body(fix, (group.len() > 1).then_some(*change)) }
                }
                if others > 0 {
                    <p>{ format!("For {} more, open the change below: each has its own code.", others) }</p>
                }
            </details>
        }
    };
    groups.iter().enumerate().map(one).collect()
}

pub fn advice(notice: &Notice) -> Html {
    html! {
        <>
            if let Some(explanation) = &notice.explanation {
                <p><b>{ "Why: " }</b>{ prose(explanation) }</p>
            }
            for (position, fix) in notice.fixes.iter().enumerate() {
                <details class="fix" data-testid="fix" open={position == 0}>
                    <summary>{ prose(&fix.title) }</summary>
                    { fix_body(fix, None) }
                </details>
            }
        </>
    }
}

fn fix_body(fix: &Fix, owner: Option<&Change>) -> Html {
    html! {
        <>
            <p>
                if let Some(owner) = owner { { "For " }{ code(&owner.label()) }{ ": " } }
                { prose(&fix.cost) }{ " " }
                if !fix.language.is_familiar() {
                    { format!("The code is in {}. ", text(fix.language.label())) }
                }
                if let Some(source) = &fix.source { { source_link(source) } }
            </p>
            <CodeBlock code={fix.code.clone()} what="the fix" />
        </>
    }
}
