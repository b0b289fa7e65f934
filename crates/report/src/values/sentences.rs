//! Takes the values out of a sentence. All that it has from a plan is in its code spans.

use super::names::{Attributes, Names};
use super::paths::{GONE, is_snake_case, schema_part, split_name};
use crate::prose::{Span, code, spans};

const FILE_ENDINGS: [&str; 5] = [".tf", ".tofu", ".tf.json", ".tfvars", ".hcl"];

pub fn clear(text: &mut String, names: &Names, attributes: &Attributes) {
    let mut cleared = String::new();
    // Once a sentence has named a document, it may name the keys inside it.
    let mut is_in_document = false;
    for span in spans(text) {
        match span {
            Span::Words(words) => {
                is_in_document &= !words.contains(". ");
                cleared.push_str(words);
            }
            Span::Code(name) if names.has(name) => cleared.push_str(&code(name)),
            Span::Code(_) if is_in_document => cleared.push_str(&code(GONE)),
            Span::Code(name) => {
                is_in_document = attributes.may_be_document(split_name(name).0);
                let kept = allowed(name, names, attributes);
                cleared.push_str(&code(kept.as_deref().unwrap_or(GONE)));
            }
        }
    }
    *text = cleared;
}

fn allowed(text: &str, names: &Names, attributes: &Attributes) -> Option<String> {
    let (first, rest) = split_name(text);
    let is_path = is_snake_case(first) && !matches!(first, "true" | "false" | "null");
    if is_path && attributes.has(first) && !text.starts_with("data.") {
        return Some(schema_part(text));
    }
    if let Some(reference) = names.reference(text) {
        return Some(reference);
    }
    if is_our_own(text) || (!attributes.has(first) && is_file(text)) {
        return Some(text.to_owned());
    }
    (is_path && (rest.is_empty() || rest.starts_with(['.', '[']))).then(|| schema_part(text))
}

/// A command, a flag or a function. A value is a number, or has quotes.
fn is_our_own(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || b" -=".contains(&byte);
    let starts = ["terraform ", "tofu ", "-"];
    text == "Plan:"
        || text.strip_suffix("()").is_some_and(is_snake_case)
        || (starts.iter().any(|start| text.starts_with(start)) && text.bytes().all(is_plain))
}

/// A source file, or a local module's folder.
fn is_file(text: &str) -> bool {
    let is_folder = text.starts_with("./") || text.starts_with("../");
    let is_source = FILE_ENDINGS.iter().any(|ending| text.ends_with(ending));
    (is_folder || is_source) && !text.contains([' ', '"'])
}

/// Replaces `number` where it is a word of its own.
pub fn remove_number(text: &mut String, number: &str) {
    if number.parse::<u64>().is_err() {
        return;
    }
    let replace = |word: &str| {
        if word.trim_end_matches([',', '.']) == number {
            return word.replace(number, GONE);
        }
        word.to_owned()
    };
    *text = text.split(' ').map(replace).collect::<Vec<_>>().join(" ");
}
