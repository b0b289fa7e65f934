//! Code with a Copy button.

use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

/// Whether the text reached the clipboard. A page that is served over plain HTTP has none.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub code: AttrValue,
    /// Completes "Copy …" for a screen reader.
    pub what: AttrValue,
}

#[component]
pub fn CodeBlock(props: &Props) -> Html {
    let (label, block) = (use_state(|| "Copy"), use_node_ref());
    let onclick = {
        let (code, label, block) = (props.code.clone(), label.setter(), block.clone());
        move |_| {
            let (code, label, block) = (code.clone(), label.clone(), block.clone());
            yew::platform::spawn_local(async move {
                if copy(&code).await {
                    label.set("Copied");
                } else if let Some((selection, block)) =
                    window().get_selection().ok().flatten().zip(block.get())
                {
                    let _ = selection.select_all_children(&block);
                    label.set("Selected: press Ctrl+C");
                }
                Timeout::new(2000, move || label.set("Copy")).forget();
            });
        }
    };
    html! {
        <div class="code">
            <pre ref={block}><code>{ super::text(&props.code) }</code></pre>
            <button {onclick} aria-live="polite">{ *label }<span class="unseen">{ format!(" {}", props.what) }</span></button>
        </div>
    }
}
