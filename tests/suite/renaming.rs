//! No rule is fitted to a name: renaming every resource, module and id changes nothing else in a report.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::support::{cases, fixture, items, report, seeded};

/// A name gets a random ending, which keeps the names in order. An id gets random digits.
struct Renaming(BTreeMap<String, String>);

impl Renaming {
    fn of(report: &Value, text: &str, salt: u64) -> Self {
        let mut names = BTreeMap::new();
        let letter = |name: &str, position: usize, alphabet: &[u8]| {
            let mixed = name.bytes().fold(salt ^ position as u64, |sum, byte| {
                (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            });
            char::from(alphabet[(mixed >> 20) as usize % alphabet.len()])
        };
        for change in items(&report["changes"]) {
            for address in [
                &change["address"],
                &change["cause"]["root"],
                &change["moved_from"],
            ]
            .into_iter()
            .filter_map(Value::as_str)
            {
                let bare: String = address
                    .split('[')
                    .map(|part| part.rsplit(']').next().unwrap())
                    .collect();
                let bare = bare.replace(".data.", ".");
                let parts: Vec<&str> = bare.trim_start_matches("data.").split('.').collect();
                for pair in parts.chunks_exact(2) {
                    let fresh: String = (0..4)
                        .map(|position| letter(pair[1], position, b"ghjkmnpqrstvwxz"))
                        .collect();
                    names.insert(
                        format!("{}.{}", pair[0], pair[1]),
                        format!("{}.{}_{fresh}", pair[0], pair[1]),
                    );
                }
            }
        }
        for id in text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-') {
            if let Some((kind, digits)) = id.split_once('-').filter(|(_, digits)| {
                digits.len() == 17 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
            }) {
                let fresh: String = (0..digits.len())
                    .map(|position| letter(id, position, b"0123456789abcdef"))
                    .collect();
                names.insert(id.to_owned(), format!("{kind}-{fresh}"));
            }
        }
        Self(names)
    }

    fn apply(&self, text: &str) -> String {
        let mut renamed = text.to_owned();
        for (old, new) in &self.0 {
            let is_whole = |rest: &str| {
                !rest.starts_with(|next: char| next.is_ascii_alphanumeric() || "_-".contains(next))
            };
            let mut parts = renamed.split(old.as_str());
            let first = parts.next().unwrap().to_owned();
            renamed = parts.fold(first, |done, rest| {
                done + if is_whole(rest) { new } else { old } + rest
            });
            // Where a block is declared, its name stands apart from its type.
            if let Some(((kind, old), (_, new))) = old.split_once('.').zip(new.split_once('.')) {
                let forms: [fn(&str, &str) -> String; 5] = [
                    |kind, name| format!("\"{kind}\" \"{name}\""),
                    |kind, name| format!("\\\"{kind}\\\" \\\"{name}\\\""),
                    |kind, name| format!("{kind} \\\"{name}\\\""),
                    |kind, name| format!("\"type\":\"{kind}\",\"name\":\"{name}\""),
                    |kind, name| {
                        if kind == "module" {
                            format!("\"{name}\":{{\"source\"")
                        } else {
                            String::from("\0")
                        }
                    },
                ];
                renamed = forms.iter().fold(renamed, |text, form| {
                    text.replace(&form(kind, old), &form(kind, new))
                });
            }
        }
        renamed
    }
}

#[test]
fn renaming_changes_nothing_but_the_names() {
    let cases = cases();
    let files = cases.iter().flat_map(|case| {
        case.runs()
            .map(move |(_, files)| format!("{}/{}", case.name, files[0]))
    });
    let paths: Vec<String> = files
        .filter(|path| path.ends_with("plan.json") || path.ends_with("plan.txt"))
        .collect();
    seeded(500, (select(paths), any::<u64>()), |(path, salt)| {
        let text = String::from_utf8(fixture(&path)).unwrap();
        let original = report(&text);
        let renaming = Renaming::of(&original, &text, salt);
        // A suggested snapshot's name is made from the resource's, and so changes with it.
        let comparable = |report: String| {
            report
                .split("final_snapshot_identifier = ")
                .map(|part| part.split_once("-final").map_or(part, |(_, rest)| rest))
                .collect::<String>()
        };
        let (renamed, expected) = (
            comparable(report(renaming.apply(&text)).to_string()),
            comparable(renaming.apply(&original.to_string())),
        );
        prop_assert!(
            items(&original["changes"]).is_empty() || renamed != comparable(original.to_string()),
            "nothing was renamed"
        );
        let differs_at = renamed
            .bytes()
            .zip(expected.bytes())
            .position(|(a, b)| a != b)
            .unwrap_or(0)
            .saturating_sub(80);
        prop_assert!(
            renamed == expected,
            "{:.200}\nexpected\n{:.200}",
            &renamed[renamed.floor_char_boundary(differs_at)..],
            &expected[expected.floor_char_boundary(differs_at)..]
        );
        Ok(())
    });
}
