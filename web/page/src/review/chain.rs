//! The picture of a story's chain, from its root to its consequences.

use std::rc::Rc;

use whyplan_report::link::Target;
use whyplan_report::model::{Change, Report};
use yew::prelude::*;

use super::outline::{Branches, Node, outline};
use crate::session::review::Shared;
use crate::session::view::ViewEvent;
use crate::widgets::{action_tag, action_tone, code, text};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
    /// The story's changes that are shown.
    pub members: Rc<Vec<usize>>,
    pub send: Callback<ViewEvent>,
}

#[component]
pub fn Chain(props: &Props) -> Html {
    let changes = &props.report.changes;
    let top = outline(changes, &props.members);
    // A data source that floats is no change, so it has no node of its own in the outline.
    let first = props.members.first();
    let source = first.and_then(|first| changes[*first].cause.follows.as_ref());
    html! {
        <div class="chain" data-testid="chain" role="group" aria-label="Chain of causes"
            tabindex="0">
            if let Some(source) = source {
                <div class="branch">
                    <div class="node source">
                        <span class="action">{ "source" }</span>{ code(source) }
                    </div>
                    { branches(props, &top, true) }
                </div>
            } else {
                { branches(props, &top, false) }
            }
        </div>
    }
}

fn branches(props: &Props, branches: &Branches, has_arrows: bool) -> Html {
    let go_to = |index: usize| {
        props
            .send
            .reform(move |_| ViewEvent::GoTo(Target::Change(index)))
    };
    let branch = |node: &Node| {
        let change = &props.report.changes[node.changes[0]];
        let attribute = change.cause.attribute.as_deref().unwrap_or_default();
        html! {
            <li class="branch">
                if has_arrows { <span class="edge"><span>{ text(attribute) }</span></span> }
                <button class={classes!("node", action_tone(change))} title={text(&change.address)}
                    onclick={go_to(node.changes[0])}>
                    { action_tag(change) }{ name(change, node.changes.len()) }
                </button>
                { self::branches(props, &node.children, true) }
            </li>
        }
    };
    html! {
        if !(branches.nodes.is_empty() && branches.rest.is_empty()) {
            <ul class={classes!(has_arrows.then_some("followers"))}>
                { for branches.nodes.iter().map(branch) }
                if let Some(first) = branches.rest.first() {
                    <li class="branch">
                        if has_arrows { <span class="edge"><span /></span> }
                        <button class="node rest" onclick={go_to(*first)}>
                            { format!("{} more", branches.rest.len()) }
                        </button>
                    </li>
                }
            </ul>
        }
    }
}

fn name(change: &Change, count: usize) -> Html {
    if count > 1 {
        return html! { <code>{ text(&format!("{count} × {}", change.resource_type)) }</code> };
    }
    let local = change
        .address
        .strip_prefix(&change.module)
        .unwrap_or(&change.address)
        .trim_start_matches('.');
    html! {
        <>
            { code(local) }
            if !change.module.is_empty() { <small>{ text(&change.module) }</small> }
        </>
    }
}
