//! Switches between light and dark. The page follows the system until then, and remembers nothing.

use gloo::utils::{document_element, window};
use yew::prelude::*;

#[component]
pub fn ThemeButton() -> Html {
    let is_dark = use_state(|| {
        window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches())
    });
    let onclick = {
        let is_dark = is_dark.clone();
        move |_| {
            let _ = document_element()
                .set_attribute("data-theme", if *is_dark { "light" } else { "dark" });
            is_dark.set(!*is_dark);
        }
    };
    html! { <button class="quiet" {onclick}>{ if *is_dark { "Light" } else { "Dark" } }<span class="unseen">{ " theme" }</span></button> }
}
