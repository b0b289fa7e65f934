//! A file that comes in chunks, as in the page, reads like one that comes whole.

use serde_json::json;
use whyplan_analysis::{Arriving, Input, analyse};

use crate::support::{cases, fixture, plan, update};

#[track_caller]
fn assert_alike(bytes: &[u8], chunk_size: usize) {
    let mut file = Arriving::new(bytes.len());
    bytes
        .chunks(chunk_size)
        .for_each(|chunk| file.append(chunk));
    let [chunked, whole] = [file.into_input(None), Input::new(None, bytes.to_vec())]
        .map(|input| analyse(vec![input]).map_err(|error| error.to_string()));
    assert_eq!(chunked, whole);
}

fn with_note(note: &str) -> String {
    plan([update(
        "a_b.c",
        json!({"note": "old"}),
        json!({"note": note}),
    )])
    .to_string()
}

#[test]
fn every_form_of_the_founding_cases() {
    for case in cases()
        .iter()
        .filter(|case| case.name.starts_with("founding"))
    {
        for file in case.runs().flat_map(|(_, files)| files) {
            assert_alike(&fixture(&format!("{}/{file}", case.name)), 997);
        }
    }
}

#[test]
fn a_chunk_may_end_inside_a_letter_an_escape_or_a_long_number() {
    let letters = with_note(&"é😀\"\u{1}".repeat(200));
    let number = with_note("N").replace("\"N\"", &format!("1.{}e5", "7".repeat(3000)));
    for chunk_size in [1, 2, 3, 7, 64, 1000] {
        assert_alike(letters.as_bytes(), chunk_size);
        assert_alike(number.as_bytes(), chunk_size);
    }
}

#[test]
fn damage_gets_the_same_answer() {
    let whole = with_note(&"é ".repeat(1000)).into_bytes();
    for at in (0..whole.len()).step_by(61) {
        assert_alike(&whole[..at], 500);
        for byte in [b'"', b'}', 0xff, 0xf0] {
            assert_alike(&[&whole[..at], &[byte], &whole[at..]].concat(), 500);
        }
    }
    assert_alike(&[&whole[..], b"\n", &whole[..], b"\n$ \xf0"].concat(), 500);
}
