//! Makes a link or a comment of the report, after saying what that discloses.

use std::rc::Rc;

use web_sys::{HtmlDialogElement, HtmlInputElement};
use whyplan_report::link::{
    DEFAULT_LIMIT, DISCLOSURE, DISCLOSURE_WITHOUT_VALUES, Link, Target, Viewer,
};
use whyplan_report::markdown::{self, Links};
use whyplan_report::model::Report;
use yew::prelude::*;

use super::scene::Shared;
use crate::analyser::{Values, use_analysis};
use crate::route;
use crate::session::{Job, Outcome};
use crate::widgets::{CopyButton, prose};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
    pub job: Job,
    pub target: Option<Target>,
    pub on_close: Callback<()>,
}

#[component]
pub fn ShareDialog(props: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            let _ = dialog.show_modal();
        }
    });
    let hides_values = use_state(|| false);
    let onchange = {
        let hides_values = hides_values.setter();
        move |event: Event| {
            hides_values.set(event.target_unchecked_into::<HtmlInputElement>().checked())
        }
    };
    let disclosure = if *hides_values {
        DISCLOSURE_WITHOUT_VALUES
    } else {
        DISCLOSURE
    };
    let (report, target) = (props.report.clone(), props.target);
    html! {
        <dialog ref={dialog} class="share" aria-label="Share" data-testid="share"
            onclose={props.on_close.reform(|_| ())}>
            <h2>{ "Share this review" }</h2>
            <p>{ disclosure }{ " No server sees it." }</p>
            <label>
                <input type="checkbox" checked={*hides_values} {onchange} />
                { " Leave out all values" }
            </label>
            <div class="copies">
                if !*hides_values {
                    <Copies {report} {target} />
                } else if report.is_reopened {
                    <Copies report={Shared(Rc::new((*report).clone().without_values()))} {target} />
                } else {
                    <CopiesWithoutValues job={props.job.clone()} {target} />
                }
            </div>
            <button onclick={props.on_close.reform(|_| ())}>{ "Close" }</button>
        </dialog>
    }
}

#[derive(Properties, PartialEq)]
struct WithoutValuesProps {
    job: Job,
    target: Option<Target>,
}

/// Analyses the input again, since only the analysis knows for sure what in a report is a value.
/// Until it has, there is nothing to copy.
#[component]
fn CopiesWithoutValues(props: &WithoutValuesProps) -> Html {
    let outcome = use_state(|| None);
    let on_outcome = {
        let outcome = outcome.setter();
        Callback::from(move |finished| outcome.set(Some(finished)))
    };
    let running = outcome.is_none().then(|| props.job.clone());
    use_analysis(running, Values::LeftOut, on_outcome);
    match &*outcome {
        None => html! { <p role="status">{ "Making the review again without values…" }</p> },
        Some(Outcome::Done(report)) => {
            html! { <Copies report={Shared(report.clone())} target={props.target} /> }
        }
        Some(Outcome::Failed(message) | Outcome::LacksPlan(message)) => {
            html! { <p role="alert">{ "There is nothing to share. " }{ prose(message) }</p> }
        }
    }
}

#[derive(Properties, PartialEq)]
struct CopiesProps {
    report: Shared<Report>,
    target: Option<Target>,
}

#[component]
fn Copies(props: &CopiesProps) -> Html {
    let (links, comment) = links_and_comment(&props.report, props.target);
    let link = |link: &Link| {
        let story = link.story.and_then(|story| props.report.stories.get(story));
        let left_out = link.left_out.as_deref().unwrap_or_default();
        html! {
            <li>
                <CopyButton text={link.url.clone()} label="Copy link" />
                <span>
                    if let Some(story) = story { { prose(&story.title) }<br /> }
                    <span class="faint">{ link.url.len() }{ " characters. " }{ left_out }</span>
                </span>
            </li>
        }
    };
    html! {
        <>
            if links.len() > 1 {
                <p>{ "The review is too large for one link, so the worst stories have one each." }</p>
            }
            if links.is_empty() { <p>{ "No link can be made of this report at this address." }</p> }
            <ul>
                { for links.iter().map(link) }
                <li>
                    <CopyButton text={comment} label="Copy Markdown" />
                    <span class="faint">
                        { "The comment that the command writes for a pull request." }
                    </span>
                </li>
            </ul>
        </>
    }
}

fn links_and_comment(report: &Report, target: Option<Target>) -> (Vec<Link>, String) {
    let comment = |links| markdown::render(report, Some(markdown::DEFAULT_LIMIT), &links);
    let Ok(viewer) = route::page_url().parse::<Viewer>() else {
        return (Vec::new(), comment(Links::Never));
    };
    let links = match target {
        Some(target) => Vec::from_iter(viewer.link_to(report, target, DEFAULT_LIMIT)),
        None => viewer.links(report, DEFAULT_LIMIT),
    };
    let to_viewer = Links::To {
        viewer: &viewer,
        limit: DEFAULT_LIMIT,
    };
    (links, comment(to_viewer))
}
