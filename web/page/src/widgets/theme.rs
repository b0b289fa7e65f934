//! Switches between light and dark. The page follows the system until then, and remembers nothing.

use gloo::utils::{document_element, window};
use yew::prelude::*;

#[component]
pub fn ThemeButton() -> Html {
    let is_dark = use_state(system_is_dark);
    let (label, theme) = if *is_dark {
        ("Light", "light")
    } else {
        ("Dark", "dark")
    };
    let onclick = move |_| {
        let _ = document_element().set_attribute("data-theme", theme);
        is_dark.set(!*is_dark);
    };
    html! {
        <button class="quiet" {onclick}>{ label }<span class="unseen">{ " theme" }</span></button>
    }
}

fn system_is_dark() -> bool {
    let query = window().match_media("(prefers-color-scheme: dark)");
    query.ok().flatten().is_some_and(|query| query.matches())
}
