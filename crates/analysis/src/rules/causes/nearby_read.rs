//! For input without references: a data source nearby is read only during the apply.

use crate::rules::prelude::*;
use crate::rules::shared::deferral;
use crate::shapes;

pub const RULE: Rule = Rule::new(
    "nearby-read",
    include_str!("nearby_read.md"),
    Check::UnknownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    if !attribute.is_untraced() {
        return None;
    }
    let address = attribute.subject.address();
    let reads = attribute.unit.graph.reads_near(address);
    let (read, confidence) = match reads.iter().find(|read| has_like_result(attribute, read)) {
        Some(read) => (read, Likely),
        None => (
            reads
                .iter()
                .find(|read| read.address().modules == address.modules)?,
            Possible,
        ),
    };
    let evidence = message!(
        "{name} goes unknown in the same plan that defers {read}. The input shows no reference \
         between them.",
        name = attribute.delta,
        read
    );
    Some(deferral::waiting_for(attribute, read, confidence).because(evidence))
}

/// Whether the name of one of the read's unknown results fits the attribute's.
fn has_like_result(attribute: &Attribute<'_>, read: &Subject<'_>) -> bool {
    let (links, leaf) = (&read.common.links, attribute.delta.path.leaf());
    let fits = |result: &str| {
        if links.is_own_id(result) {
            return leaf.contains(shapes::last_word(&read.address().resource_type));
        }
        match links.read_results.get(result) {
            Some(words) => words.iter().any(|word| leaf.contains(word)),
            None => leaf == result || leaf.ends_with(&format!("_{result}")),
        }
    };
    let mut results = read.change.after.entries();
    results.any(|(name, value)| value.is_unknown() && fits(name))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const READ: &str = r#"
        # data.aws_iam_policy_document.app will be read during apply
        <= data "aws_iam_policy_document" "app" {
             + json = (known after apply)
           }"#;
    const POLICY: &str = r#"
        # aws_iam_policy.app will be updated in-place
        ~ resource "aws_iam_policy" "app" {
            ~ policy = jsonencode({}) -> (known after apply)
          }"#;

    #[test]
    fn an_unknown_policy_comes_from_a_document_that_is_read_late() {
        assert_finds(
            &RULE,
            text(READ).and(POLICY),
            "aws_iam_policy.app",
            "is read only during the apply",
        )
        .cause(CauseKind::DeferredRead, Likely)
        .follows("data.aws_iam_policy_document.app");
    }

    #[test]
    fn a_document_that_has_been_read_is_not_the_cause() {
        let read = "data.aws_iam_policy_document.app: Read complete after 0s [id=1234]";
        assert_quiet(&RULE, text(read).and(POLICY));
    }
}
