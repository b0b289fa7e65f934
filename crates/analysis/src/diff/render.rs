//! Writes a value for people. This is the only way in which a value becomes text, so it masks.

use whyplan_plan::{Value, hcl_string, is_identifier};
use whyplan_report::model::Shown;
use whyplan_report::prose::code;

use crate::content;
use crate::secrets::{MASK, Secrets, names};

pub const SENSITIVE: &str = "(sensitive value)";
const UNKNOWN: &str = "(known after apply)";
const HIDDEN: &str = "(not shown)";
/// The most bytes of one value that a report carries.
pub const MAX_SHOWN: usize = 6000;
/// A collection that fits in this many bytes stays on one line.
const ONE_LINE: usize = 72;
/// Documents inside strings are opened to this depth.
pub const MAX_LAYERS: usize = 4;

pub fn shown(value: &Value, secrets: &Secrets) -> Shown {
    let placeholder = value.is_sensitive() || value.is_unknown() || value.is_hidden();
    Shown {
        text: shorten(write(value, secrets, MAX_LAYERS), MAX_SHOWN),
        placeholder,
        changed: Vec::new(),
    }
}

/// A short scalar as a code span, for a sentence. `None` for what is long, secret or not known.
pub fn brief(value: &Value, secrets: &Secrets) -> Option<String> {
    const LONGEST: usize = 100;
    let text = value
        .text()
        .filter(|text| !value.is_sensitive() && text.len() <= LONGEST && !text.contains('\n'))?;
    let is_opaque = !content::unwrap(text).layers.is_empty() || content::parse(text).is_some();
    (!is_opaque && !secrets.is_in(text)).then(|| {
        code(if value.as_str().is_some() {
            hcl_string(text)
        } else {
            text.to_owned()
        })
    })
}

/// The value as HCL on one line, for a fix. `None` unless all of it is known and none of it secret.
pub fn literal(value: &Value, secrets: &Secrets) -> Option<String> {
    let text = match value {
        Value::Null => "null".to_owned(),
        Value::Bool(_) | Value::Number(_) => {
            value.text().filter(|text| !secrets.is_in(text))?.to_owned()
        }
        Value::String(text) if !secrets.is_in(text) => hcl_string(text),
        Value::List(items) => format!(
            "[{}]",
            items
                .iter()
                .map(|item| literal(item, secrets))
                .collect::<Option<Vec<_>>>()?
                .join(", ")
        ),
        _ => return None,
    };
    (text.len() <= 300).then_some(text)
}

/// Call it on masked text only: a cut through a secret would hide it from the search.
pub fn shorten(mut text: String, most: usize) -> String {
    if text.len() > most {
        let cut = text.floor_char_boundary(most);
        let left_out = text.len() - cut;
        text.truncate(cut);
        text.push_str(&format!("… ({left_out} more bytes)"));
    }
    text
}

fn write(value: &Value, secrets: &Secrets, layers: usize) -> String {
    match value {
        _ if value.is_unknown() => UNKNOWN.into(),
        Value::Sensitive(_) => SENSITIVE.into(),
        Value::Unknown | Value::Hidden(_) => HIDDEN.into(),
        Value::Null => "null".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(digits) => secrets.mask(digits).into_owned(),
        Value::String(text) => write_string(text, secrets, layers),
        Value::Json(document, _) => format!("jsonencode({})", write(document, secrets, layers)),
        Value::List(items) => enclose(
            "[",
            "]",
            ",",
            items.iter().map(|item| write(item, secrets, layers)),
        ),
        Value::Map(map) => {
            let entries = map
                .iter()
                .filter(|(_, entry)| !entry.is_null())
                .map(|(key, entry)| {
                    let text = if names::is_secret_entry(map, key, entry) {
                        SENSITIVE.into()
                    } else {
                        write(entry, secrets, layers)
                    };
                    let key = secrets.mask(key);
                    [
                        if is_identifier(&key) {
                            key
                        } else {
                            hcl_string(&key).into()
                        }
                        .as_ref(),
                        " = ",
                        &text,
                    ]
                    .concat()
                });
            enclose("{", "}", "", entries.chain(map.partial.then(|| "…".into())))
        }
    }
}

fn write_string(text: &str, secrets: &Secrets, layers: usize) -> String {
    if secrets.is_whole(text) || (layers == 0 && secrets.is_in(text)) {
        return hcl_string(MASK);
    }
    if layers > 0 {
        let unwrapped = content::unwrap(text);
        if !unwrapped.layers.is_empty() {
            let function = if unwrapped.layers.len() > 1 {
                "base64gzip"
            } else {
                "base64encode"
            };
            return format!(
                "{function}({})",
                write_string(&unwrapped.text, secrets, layers - 1)
            );
        }
        if let Some(document) =
            content::parse(text).filter(|it| it.format == "JSON" && !it.value.is_empty())
        {
            return format!(
                "jsonencode({})",
                write(&document.value, secrets, layers - 1)
            );
        }
    }
    let masked = secrets.mask(text);
    if masked.trim_end().contains('\n') {
        let mut heredoc = "<<-EOT".to_owned();
        add_indented(&mut heredoc, masked.trim_end());
        heredoc + "\nEOT"
    } else {
        hcl_string(&masked)
    }
}

fn enclose(open: &str, close: &str, line_end: &str, parts: impl Iterator<Item = String>) -> String {
    let mut size = 0;
    let mut parts = parts.fuse();
    let mut kept: Vec<String> = Vec::new();
    while size <= MAX_SHOWN
        && let Some(part) = parts.next()
    {
        size += part.len() + 2;
        kept.push(part);
    }
    kept.extend(parts.next().map(|_| "…".into()));
    if size <= ONE_LINE && kept.iter().all(|part| !part.contains('\n')) {
        let pad = if open == "{" && !kept.is_empty() {
            " "
        } else {
            ""
        };
        return format!("{open}{pad}{}{pad}{close}", kept.join(", "));
    }
    let mut text = String::with_capacity(2 * size);
    text.push_str(open);
    for part in &kept {
        add_indented(&mut text, part);
        text.push_str(line_end);
    }
    text + "\n" + close
}

/// Each line of `lines` goes on a new line of `text`.
fn add_indented(text: &mut String, lines: &str) {
    for line in lines.lines() {
        text.push_str("\n  ");
        text.push_str(line);
    }
}
