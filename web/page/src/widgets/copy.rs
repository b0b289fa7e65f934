//! Copying to the clipboard.

use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use super::text::text;

#[derive(Properties, PartialEq)]
pub struct ButtonProps {
    pub text: AttrValue,
    pub label: AttrValue,
    /// Completes the label for a screen reader.
    #[prop_or_default]
    pub what: AttrValue,
}

#[component]
pub fn CopyButton(props: &ButtonProps) -> Html {
    let outcome = use_state(|| Outcome::Idle);
    let onclick = {
        let (text, outcome) = (props.text.clone(), outcome.setter());
        move |_| {
            let (text, outcome) = (text.clone(), outcome.clone());
            yew::platform::spawn_local(async move {
                // A page that is served over plain HTTP has no clipboard.
                let clipboard = window().navigator().clipboard();
                if clipboard.is_undefined()
                    || JsFuture::from(clipboard.write_text(&text)).await.is_err()
                {
                    return outcome.set(Outcome::Failed);
                }
                outcome.set(Outcome::Copied);
                Timeout::new(2000, move || outcome.set(Outcome::Idle)).forget();
            });
        }
    };
    html! {
        <>
            <button {onclick} aria-live="polite">
                { if *outcome == Outcome::Copied { "Copied" } else { props.label.as_str() } }
                <span class="unseen">{ format!(" {}", props.what) }</span>
            </button>
            if *outcome == Outcome::Failed {
                <textarea class="by-hand" readonly=true value={props.text.clone()}
                    aria-label="The browser refused to copy, so copy this by hand" />
            }
        </>
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Idle,
    Copied,
    Failed,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub code: AttrValue,
    pub what: AttrValue,
}

#[component]
pub fn CodeBlock(props: &Props) -> Html {
    // What is copied is what is shown: a crafted report cannot hide control characters in it.
    let code = AttrValue::from(text(&props.code));
    html! {
        <div class="code">
            <pre><code>{ code.clone() }</code></pre>
            <CopyButton text={code} label="Copy" what={&props.what} />
        </div>
    }
}
