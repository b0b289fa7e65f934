//! JSON syntax, read in the manner of simdjson: one pass checks all of a document and notes how
//! long each object and array is, after which any of them is skipped in one step.
//!
//! Nine tenths of a large plan are only skipped. serde_json takes several times as long over that,
//! and the SIMD crates either build the whole tree or have no wasm support. serde_json still
//! undoes escapes and words the errors, and a test holds this module to its verdicts.

mod blocks;
mod grammar;
mod node;
mod outline;

pub(super) use self::node::Node;

pub(super) use self::outline::{Fault, Outline};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value as Json;

    use super::*;
    use crate::model::Value;

    fn expected(json: &Json) -> Value {
        match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => Value::Number(number.to_string().into()),
            Json::String(text) => Value::string(text),
            Json::Array(items) => Value::List(items.iter().map(expected).collect()),
            Json::Object(map) => Value::Map(
                map.iter()
                    .map(|(key, it)| (key.into(), expected(it)))
                    .collect(),
            ),
        }
    }

    fn document() -> impl Strategy<Value = Json> {
        let text = "[a\"\\\\\n\u{1}é😀{}\\[\\]:, ]{0,70}";
        let leaf = prop_oneof![
            Just(Json::Null),
            any::<bool>().prop_map(Json::from),
            any::<i64>().prop_map(Json::from),
            any::<f64>().prop_map(Json::from),
            text.prop_map(Json::from),
        ];
        leaf.prop_recursive(5, 40, 5, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Json::from),
                prop::collection::vec((text, inner), 0..5).prop_map(Json::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn reads_what_serde_json_writes_and_stops_at_its_end(json in document(), tail in "\n[\"\\\\\u{1b}a}]{0,9}") {
            for text in [json.to_string(), format!("{json:#}")] {
                prop_assert_eq!(Value::from_json(&text), Some(expected(&json)));
                let longer = format!("{text}{tail}");
                let outline = Outline::of(&longer).unwrap();
                prop_assert_eq!(outline.root().text(), text);
            }
        }

        #[test]
        fn accepts_damaged_text_just_when_serde_json_does(
            json in document(),
            at in any::<prop::sample::Index>(),
            removed in 0..3usize,
            inserted in "[\"\\\\\t\u{1}{}\\[\\]:, ue0.+-]{0,2}",
        ) {
            let mut letters: Vec<char> = json.to_string().chars().collect();
            let at = at.index(letters.len() + 1);
            letters.splice(at..letters.len().min(at + removed), inserted.chars());
            let text = String::from_iter(letters);
            let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            prop_assert_eq!(Value::from_json(&text).is_some(), is_valid, "{}", text);
        }
    }

    #[test]
    fn accepts_a_run_of_tokens_just_when_serde_json_does_wherever_a_block_ends() {
        const TOKENS: [&str; 9] = ["{", "}", "[", "]", ":", ",", "\"a\"", "10", " "];
        for number in 0..TOKENS.len().pow(5) {
            let run: String = (0..5)
                .map(|place| TOKENS[number / 9usize.pow(place) % 9])
                .collect();
            let gap = " ".repeat(50 + number % 16);
            for text in [
                format!("[{gap}{run}]"),
                format!("{{{gap}\"a\"{run}}}"),
                format!("{{{gap}{run}:1}}"),
            ] {
                let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
                assert_eq!(Value::from_json(&text).is_some(), is_valid, "{text}");
            }
        }
    }

    #[test]
    fn nesting_is_limited_to_128_levels() {
        let fault = |depth| Outline::of(&("[".repeat(depth) + &"]".repeat(depth))).err();
        assert_eq!([fault(128), fault(129)], [None, Some(Fault::TooDeep)]);
    }
}
