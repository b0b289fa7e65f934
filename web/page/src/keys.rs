//! Keyboard shortcuts, and the dialog that lists them.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement};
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
            drop(
                dialog
                    .cast::<HtmlDialogElement>()
                    .map(|dialog| dialog.show_modal()),
            )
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
            dialog
                .cast::<HtmlDialogElement>()
                .iter()
                .for_each(HtmlDialogElement::close)
        }
    };
    html! {
        <>
            <button class="quiet keys" onclick={show.reform(|_| ())}>{ "Keys" }</button>
            <dialog ref={dialog} aria-label="Keyboard shortcuts">
                <h2>{ "Keyboard shortcuts" }</h2>
                <dl class="shortcuts">
                    for (key, meaning) in SHORTCUTS { <dt><kbd>{ *key }</kbd></dt><dd>{ *meaning }</dd> }
                </dl>
                <button onclick={close}>{ "Close" }</button>
            </dialog>
        </>
    }
}

fn press(event: &KeyboardEvent, show_help: &Callback<()>) {
    let field = event.target_dyn_into::<HtmlElement>().filter(|target| {
        target
            .matches("textarea, select, input:not([type=file])")
            .unwrap_or(false)
    });
    match (event.key().as_str(), field) {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
        ("Escape", Some(field)) => return drop(field.blur()),
        (_, Some(_)) => return,
        ("/", _) => focus(
            document()
                .query_selector("input[type=search]")
                .ok()
                .flatten(),
        ),
        ("j", _) => step(true),
        ("k", _) => step(false),
        ("?", _) => show_help.emit(()),
        _ => return,
    }
    event.prevent_default();
}

/// Moves the focus to the next or previous story or change in the document.
fn step(forward: bool) {
    const PRECEDES: u16 = 2;
    const FOLLOWS: u16 = 4;
    let (Ok(stops), Some(current)) = (
        document().query_selector_all("[data-stop]"),
        document().active_element(),
    ) else {
        return;
    };
    let wanted = if forward { FOLLOWS } else { PRECEDES };
    let mut beyond = (0..stops.length())
        .filter_map(|index| stops.get(index))
        .filter(|stop| current.compare_document_position(stop) & wanted != 0);
    focus(
        if forward {
            beyond.next()
        } else {
            beyond.next_back()
        }
        .and_then(|stop| stop.dyn_into().ok()),
    );
}

fn focus(element: Option<Element>) {
    if let Some(element) = element.and_then(|element| element.dyn_into::<HtmlElement>().ok()) {
        let _ = element.focus();
    }
}
