//! A new value that, by the date in it, has moved on by itself.

use crate::rules::prelude::*;
use crate::rules::shared::{floating, wording};
use crate::shapes;

pub const RULE: Rule = Rule::new(
    "later-date",
    include_str!("later_date.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let name = attribute.delta;
    let (old, new) = name.texts()?;
    let is_written = attribute.origin().is_some_and(|origin| {
        origin.is_literal || (!origin.variables.is_empty() && origin.dead_ends.is_empty())
    });
    if is_written || shapes::moment(old)? >= shapes::moment(new)? {
        return None;
    }
    let is_image = attribute.subject.common.images.matches(&name.dotted);
    let mover = if is_image {
        "the newest image of a family"
    } else if is_clock_reading(new) {
        "a clock or a file's time"
    } else {
        return None;
    };
    let explanation = message!(
        "{what}. The date in it moves on, as it does when the value follows {mover}.",
        what = wording::what(attribute),
        mover
    );
    let cause = floating::moving(attribute, Possible, explanation, mover)
        .because("The new value holds a later date than the old one.");
    if is_image {
        return Some(cause);
    }
    let again = message!(
        "{name} seems to follow {mover}, so later plans may change it again.",
        name,
        mover
    );
    Some(cause.recurring(Possible, again))
}

/// A time of day, or seconds since 1970. People write plain dates by hand.
fn is_clock_reading(text: &str) -> bool {
    const DATE: usize = "2026-01-31".len();
    let has_words =
        text.contains(|letter: char| letter.is_ascii_alphabetic() && !"TZ".contains(letter));
    (text.len() > DATE && !has_words) || (text.len() == DATE && !text.contains('-'))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
          # google_compute_disk.boot must be replaced
        -/+ resource "google_compute_disk" "boot" {
              ~ image = "debian-12-v20240312" -> "debian-12-v20240415" # forces replacement
            }"#;

    #[test]
    fn an_image_with_a_later_date_may_float() {
        assert_finds(
            &RULE,
            text(PLAN),
            "google_compute_disk.boot",
            "the newest image of a family",
        )
        .cause(CauseKind::FloatingInput, Possible)
        .fix(r#"image = "debian-12-v20240312""#);
    }

    #[test]
    fn an_image_with_an_earlier_date_does_not() {
        let plan = text(PLAN).with("v20240415", "v20240215");
        assert_quiet(&RULE, plan);
    }
}
