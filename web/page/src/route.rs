//! The URL's fragment: a shared report or a hosted file, and a place in it. Back and Forward
//! follow it.

use gloo::events::EventListener;
use gloo::net::http::Request;
use gloo::utils::{history, window};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{File, RequestMode, Url};
use whyplan_report::link::{Fragment, Target};
use yew::prelude::*;

pub fn current() -> Fragment {
    Fragment::parse(&window().location().hash().unwrap_or_default())
}

/// The fragment, and a callback that leaves it for the plain page, as a step that Back undoes.
#[hook]
pub fn use_fragment() -> (Fragment, Callback<()>) {
    let fragment = use_state_eq(current);
    use_effect_with((), {
        let set = fragment.setter();
        move |()| {
            let listener = EventListener::new(&window(), "hashchange", move |_| set.set(current()));
            move || drop(listener)
        }
    });
    let leave = use_callback((), {
        let set = fragment.setter();
        move |(), ()| {
            if current() != Fragment::default() {
                let _ = history().push_state_with_url(&JsValue::NULL, "", Some(&page_url()));
                set.set(Fragment::default());
            }
        }
    });
    ((*fragment).clone(), leave)
}

/// Records a place in a report that came by URL. Returns whether the fragment changed, which then
/// leads there.
pub fn visit(target: Target) -> bool {
    let mut fragment = current();
    let came_by_url = fragment.payload.is_some() || fragment.source.is_some();
    if !came_by_url || fragment.target == Some(target) {
        return false;
    }
    fragment.target = Some(target);
    window().location().set_hash(&fragment.to_string()).is_ok()
}

pub fn page_url() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split('#').next().unwrap_or_default().to_owned()
}

/// Fetches `#src=PATH`. Anyone can craft a link, so only the page's own origin is asked.
pub async fn fetch_beside(encoded_path: &str) -> Result<File, String> {
    let path = js_sys::decode_uri_component(encoded_path)
        .map(String::from)
        .unwrap_or_else(|_| encoded_path.to_owned());
    let url = match Url::new_with_base(&path, &page_url()) {
        Ok(url) if Ok(url.origin()) == window().location().origin() => url,
        _ => return Err("`#src=` opens only files on the same origin as this page.".into()),
    };
    let failed = |why: String| format!("The file that `#src=` names could not be loaded: {why}.");
    let response = Request::get(&url.href())
        .mode(RequestMode::SameOrigin)
        .send()
        .await
        .map_err(|_| failed("the request failed".into()))?;
    if !response.ok() {
        return Err(failed(format!("the server answered {}", response.status())));
    }
    let bytes = response
        .binary()
        .await
        .map_err(|_| failed("it was cut off".into()))?;
    let path = url.pathname();
    let name = path.rsplit('/').next().unwrap_or_default();
    File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes.as_slice())), name)
        .map_err(|_| failed("it is too large".into()))
}
