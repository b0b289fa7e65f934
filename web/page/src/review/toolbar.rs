//! Search, filters and grouping.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use whyplan_report::model::Report;
use yew::prelude::*;

use super::filter::Facet;
use super::scene::{SceneProps, Shared};
use super::view::ViewEvent;
use crate::widgets::text;

/// Past this many values, searching serves better than a menu.
const MOST_OPTIONS: usize = 300;

#[component]
pub fn Toolbar(props: &SceneProps) -> Html {
    let scene = &props.scene;
    let view = &scene.view;
    let shows_filters = use_state(|| false);
    let oninput = scene.send.reform(|event: InputEvent| {
        ViewEvent::Search(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    let group = |label: &'static str, by_module: bool| {
        html! {
            <button aria-pressed={(view.by_module == by_module).to_string()}
                onclick={scene.send.reform(move |_| ViewEvent::GroupByModule(by_module))}>
                { label }
            </button>
        }
    };
    let toggle = {
        let shows_filters = shows_filters.clone();
        move |_| shows_filters.set(!*shows_filters)
    };
    html! {
        <div class="toolbar" role="search">
            <input type="search" placeholder="Search  /" aria-label="Search the changes"
                value={view.filter.text.clone()} {oninput} spellcheck="false" autocomplete="off" />
            <button class="more-filters" aria-expanded={shows_filters.to_string()} onclick={toggle}>
                { "Filters" }
            </button>
            <div class={classes!("facets", shows_filters.then_some("shown"))}>
                for facet in Facet::ALL {
                    <Menu report={scene.report.clone()} {facet} send={&scene.send}
                        chosen={view.filter.chosen(facet).map(str::to_owned)} />
                }
                <div class="segmented" role="group" aria-label="Group">
                    { group("By story", false) }{ group("By module", true) }
                </div>
            </div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct MenuProps {
    report: Shared<Report>,
    facet: Facet,
    chosen: Option<String>,
    send: Callback<ViewEvent>,
}

#[component]
fn Menu(props: &MenuProps) -> Html {
    let (facet, node) = (props.facet, use_node_ref());
    // Once the reader has used a menu, its `selected` attributes no longer steer it.
    use_effect_with((props.chosen.clone(), node.clone()), |(chosen, node)| {
        if let Some(menu) = node.cast::<HtmlSelectElement>() {
            menu.set_value(chosen.as_deref().unwrap_or_default());
        }
    });
    let onchange = props.send.reform(move |event: Event| {
        let value = event.target_unchecked_into::<HtmlSelectElement>().value();
        ViewEvent::Choose(facet, (!value.is_empty()).then_some(value))
    });
    let values = facet.values(&props.report.changes);
    let class = props.chosen.is_some().then_some("chosen");
    html! {
        <select ref={node} aria-label={facet.label()} {class} {onchange}>
            <option value="">{ format!("Any {}", facet.label().to_ascii_lowercase()) }</option>
            for (value, count) in values.into_iter().take(MOST_OPTIONS) {
                <option value={value.to_owned()}>{ format!("{} ({count})", text(value)) }</option>
            }
        </select>
    }
}
