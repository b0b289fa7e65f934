//! What was read, and a field for each provider's version.

use std::collections::BTreeMap;

use web_sys::HtmlInputElement;
use whyplan_report::model::Report;
use whyplan_report::prose::release_number;
use yew::prelude::*;

use super::scene::Shared;
use crate::session::Event;
use crate::widgets::{prose, text};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub report: Shared<Report>,
    pub typed: BTreeMap<String, String>,
    pub send: Callback<Event>,
}

#[component]
pub fn Inputs(props: &Props) -> Html {
    let mut versions: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    for provider in props
        .report
        .inputs
        .iter()
        .flat_map(|input| &input.providers)
    {
        let known = versions.entry(&provider.name).or_default();
        *known = known.or(provider.version.as_deref());
    }
    html! {
        <section class="panel" data-testid="inputs">
            <h2>{ "What was read" }</h2>
            <p>{ prose(&props.report.provenance()) }</p>
            if !versions.is_empty() && !props.report.is_reopened {
                <div class="providers">
                    <span class="faint">{ "Type a provider version to see what it changes:" }</span>
                    { for versions.iter().map(|(name, version)| field(props, name, *version)) }
                </div>
            }
        </section>
    }
}

fn field(props: &Props, provider: &str, version: Option<&str>) -> Html {
    let placeholder = match version {
        Some(version) if !props.typed.contains_key(provider) => text(version),
        _ => "x.y.z".into(),
    };
    let oninput = props.send.reform({
        let provider = provider.to_owned();
        move |event: InputEvent| {
            let typed = event.target_unchecked_into::<HtmlInputElement>().value();
            Event::SetVersion(provider.clone(), release_number(&typed).map(str::to_owned))
        }
    });
    html! {
        <label key={provider}>
            <span>{ text(provider) }<span class="unseen">{ " provider version" }</span></span>
            <input type="text" {placeholder} {oninput} spellcheck="false" autocomplete="off" />
        </label>
    }
}
