//! Fetches the files that are published with the page.

use gloo::net::http::Request;

/// The text of the file at `path`, which is relative to the page.
pub async fn fetch_text(path: &str) -> Option<String> {
    let response = Request::get(path).send().await.ok()?;
    if !response.ok() {
        return None;
    }
    response.text().await.ok()
}
