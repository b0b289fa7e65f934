//! Keyboard shortcuts, and the dialog that lists them.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement, Node};
use yew::prelude::*;

const SHORTCUTS: &[(&str, &str)] = &[
    ("/", "Search"),
    ("j", "Next story or change"),
    ("k", "Previous story or change"),
    ("Enter", "Open or close it"),
    ("Esc", "Leave the search, or close this"),
    ("?", "Show these keys"),
];

#[component]
pub fn Keys() -> Html {
    let dialog = use_node_ref();
    let show = {
        let dialog = dialog.clone();
        Callback::from(move |()| {
            if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
                let _ = dialog.show_modal();
            }
        })
    };
    use_effect_with((), {
        let show = show.clone();
        move |()| {
            let options = EventListenerOptions::enable_prevent_default();
            let listener =
                EventListener::new_with_options(&document(), "keydown", options, move |event| {
                    press(event.unchecked_ref(), &show)
                });
            move || drop(listener)
        }
    });
    let close = {
        let dialog = dialog.clone();
        move |_| {
            if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
                dialog.close();
            }
        }
    };
    html! {
        <>
            <button class="quiet keys" onclick={show.reform(|_| ())}>{ "Keys" }</button>
            <dialog ref={dialog} aria-label="Keyboard shortcuts">
                <h2>{ "Keyboard shortcuts" }</h2>
                <dl class="shortcuts">
                    for (key, meaning) in SHORTCUTS {
                        <dt><kbd>{ *key }</kbd></dt><dd>{ *meaning }</dd>
                    }
                </dl>
                <button onclick={close}>{ "Close" }</button>
            </dialog>
        </>
    }
}

fn press(event: &KeyboardEvent, show_help: &Callback<()>) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    if let Some(target) = event.target_dyn_into::<HtmlElement>()
        && target.matches("textarea, select, input:not([type=file])") == Ok(true)
    {
        if event.key() == "Escape" {
            let _ = target.blur();
        }
        return;
    }
    match event.key().as_str() {
        "/" => focus(search_field()),
        "j" => focus(next_stop()),
        "k" => focus(previous_stop()),
        "?" => show_help.emit(()),
        _ => return,
    }
    event.prevent_default();
}

fn search_field() -> Option<Node> {
    let field = document().query_selector("input[type=search]").ok()??;
    Some(field.into())
}

fn next_stop() -> Option<Node> {
    let following = stops_beyond_focus(Node::DOCUMENT_POSITION_FOLLOWING);
    following.into_iter().next()
}

fn previous_stop() -> Option<Node> {
    stops_beyond_focus(Node::DOCUMENT_POSITION_PRECEDING).pop()
}

/// The stories and changes on one side of the focus, in the order of the document.
fn stops_beyond_focus(side: u16) -> Vec<Node> {
    let stops = document().query_selector_all("[data-stop]");
    let (Ok(stops), Some(focused)) = (stops, document().active_element()) else {
        return Vec::new();
    };
    (0..stops.length())
        .filter_map(|index| stops.get(index))
        .filter(|stop| focused.compare_document_position(stop) & side != 0)
        .collect()
}

fn focus(node: Option<Node>) {
    if let Some(element) = node.as_ref().and_then(Node::dyn_ref::<HtmlElement>) {
        let _ = element.focus();
    }
}
