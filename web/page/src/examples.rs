//! Plans that open with one click. `index.html` copies them from the test corpus into the site.

use std::sync::LazyLock;

use js_sys::Array;
use serde::Deserialize;
use web_sys::File;

use crate::item::Item;
use crate::site;

#[derive(Deserialize)]
pub struct Example {
    pub title: String,
    /// What the reader of the plan sees.
    pub symptom: String,
    folder: String,
    files: Vec<String>,
}

pub static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("examples.json")).expect("a browser test opens each example")
});

impl Example {
    pub async fn load(&self) -> Option<Vec<Item>> {
        let mut files = Vec::new();
        for name in &self.files {
            let text = site::fetch_text(&format!("examples/{}/{name}", self.folder)).await?;
            let file = File::new_with_str_sequence(&Array::of1(&text.into()), name).ok()?;
            files.push(Item::File(file));
        }
        Some(files)
    }
}
