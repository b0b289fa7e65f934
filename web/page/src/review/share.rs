//! Makes a link or a comment of the report, after saying what that discloses.

use web_sys::{HtmlDialogElement, HtmlInputElement};
use whyplan_report::link::{
    DEFAULT_LIMIT, DISCLOSURE, DISCLOSURE_WITHOUT_VALUES, Link, Target, Viewer,
};
use whyplan_report::markdown::{self, Links};
use whyplan_report::model::Report;
use yew::prelude::*;

use super::Shared;
use crate::route;
use crate::widgets::{CopyButton, prose};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
    pub target: Option<Target>,
    pub on_close: Callback<()>,
}

#[component]
pub fn ShareDialog(props: &Props) -> Html {
    let (dialog, hides_values) = (use_node_ref(), use_state(|| false));
    use_effect_with((), {
        let dialog = dialog.clone();
        move |()| {
            drop(
                dialog
                    .cast::<HtmlDialogElement>()
                    .map(|dialog| dialog.show_modal()),
            )
        }
    });
    let made = use_memo(
        (props.report.clone(), props.target, *hides_values),
        |(report, target, hides_values)| {
            let stripped = hides_values.then(|| (*report.0).clone().without_values());
            make(stripped.as_ref().unwrap_or(report), *target)
        },
    );
    let (links, comment) = &*made;
    let onchange = {
        let hides_values = hides_values.setter();
        move |event: Event| {
            hides_values.set(event.target_unchecked_into::<HtmlInputElement>().checked())
        }
    };
    let link = |link: &Link| {
        html! {
            <li>
                <CopyButton text={link.url.clone()} label="Copy link" />
                <span>
                    if let Some(story) = link.story.and_then(|story| props.report.stories.get(story)) { { prose(&story.title) }<br /> }
                    <span class="faint">{ format!("{} characters. {}", link.url.len(), link.left_out.as_deref().unwrap_or_default()) }</span>
                </span>
            </li>
        }
    };
    html! {
        <dialog ref={dialog} class="share" aria-label="Share" data-testid="share" onclose={props.on_close.reform(|_| ())}>
            <h2>{ "Share this review" }</h2>
            <p>{ if *hides_values { DISCLOSURE_WITHOUT_VALUES } else { DISCLOSURE } }{ " No server sees it." }</p>
            <label><input type="checkbox" checked={*hides_values} {onchange} />{ " Leave out all values" }</label>
            if links.len() > 1 { <p>{ "The review is too large for one link, so the worst stories have one each." }</p> }
            if links.is_empty() { <p>{ "No link can be made of this report at this address." }</p> }
            <ul>
                { for links.iter().map(link) }
                <li><CopyButton text={comment.clone()} label="Copy Markdown" /><span class="faint">{ "The comment that the command writes for a pull request." }</span></li>
            </ul>
            <button onclick={props.on_close.reform(|_| ())}>{ "Close" }</button>
        </dialog>
    }
}

fn make(report: &Report, target: Option<Target>) -> (Vec<Link>, String) {
    let Ok(viewer) = route::page_url().parse::<Viewer>() else {
        return (
            Vec::new(),
            markdown::render(report, Some(markdown::DEFAULT_LIMIT), &Links::Never),
        );
    };
    let links = match target {
        Some(target) => viewer
            .link_to(report, target, DEFAULT_LIMIT)
            .into_iter()
            .collect(),
        None => viewer.links(report, DEFAULT_LIMIT),
    };
    (
        links,
        markdown::render(
            report,
            Some(markdown::DEFAULT_LIMIT),
            &Links::To {
                viewer: &viewer,
                limit: DEFAULT_LIMIT,
            },
        ),
    )
}
