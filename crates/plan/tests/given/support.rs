use std::path::Path;

use whyplan_plan::{Given, Input, Read, read};

pub const PLAN: &str = r#"{"format_version":"1.2","planned_values":{}}"#;

pub fn fixture(path: &str) -> Vec<u8> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus");
    std::fs::read(corpus.join(path)).unwrap()
}

pub fn file(name: &str, content: impl Into<Vec<u8>>) -> Input {
    Input::new(Some(name.to_owned()), content.into())
}

pub fn paste(content: impl Into<Vec<u8>>) -> Input {
    Input::new(None, content.into())
}

#[track_caller]
pub fn given(inputs: impl IntoIterator<Item = Input>) -> Given {
    match read(Vec::from_iter(inputs)).unwrap() {
        Read::Given(given) => given,
        Read::Report(_) | Read::Link(_) => panic!("a stored report"),
    }
}

#[track_caller]
pub fn refusal(inputs: impl IntoIterator<Item = Input>) -> String {
    read(Vec::from_iter(inputs)).err().unwrap().to_string()
}
