//! A setting in the state makes the cloud or the provider refuse the destroy.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule::new(
    "deletion-protection",
    include_str!("deletion_protection.md"),
    Check::Risk(check),
);

fn check(review: &Review<'_>) -> Option<Risk> {
    let (subject, change) = (review.subject, review.subject.change);
    let protection = subject.protection()?;
    if !subject.is_lost() {
        return None;
    }
    let setting = protection.attribute();
    let state = match change.before.attribute(&setting) {
        choice if choice.as_str().is_some() => quote(choice).or("on"),
        _ => message!("on"),
    };
    let mut explanation = message!(
        "{setting} is {state} in the state, so the destroy of this {noun} is refused.",
        setting,
        state,
        noun = subject.traits.noun
    );
    if subject.is_replace() && protection.holds(&change.after) == Some(false) {
        explanation = explanation
            .and("This plan turns it off, but too late: that takes an apply of its own first.");
    }
    let confidence = if subject.traits.guessed {
        Possible
    } else {
        Likely
    };
    Some(Risk::failure(confidence, explanation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_lb.web will be destroyed
        - resource "aws_lb" "web" {
            - enable_deletion_protection = true -> null
          }"#;

    #[test]
    fn the_destroy_of_a_protected_object_fails() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_lb.web",
            "`enable_deletion_protection` is on in the state",
        )
        .risk(RiskKind::ApplyFailure, Severity::High, Likely);
    }

    #[test]
    fn protection_that_is_off_stops_nothing() {
        assert_quiet(&RULE, text(PLAN).with("true", "false"));
    }
}
