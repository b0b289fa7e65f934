//! An attachment has no identity, so creating it again and then destroying the old one detaches.

use crate::rules::prelude::*;
use crate::rules::shared::destroy;

pub const RULE: Rule = Rule::new(
    "attachment-undone",
    include_str!("attachment_undone.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let (subject, noun) = (review.subject, &review.subject.traits.noun);
    let may_be_the_same = matches!(
        review.causes.main.kind,
        CauseKind::DeferredRead | CauseKind::Forced | CauseKind::Equivalent
    );
    let creates_first = subject.change.action == Action::Replace(Order::CreateFirst);
    if !(subject.traits.attachment && creates_first && may_be_the_same) {
        return Vec::new();
    }
    let Some(grants) = destroy::lost_grant(subject) else {
        return Vec::new();
    };
    let loss = message!(
        "If the unknown value turns out the same, the new {noun} is the old one, and destroying \
         the old one last removes {grants}.",
        noun,
        grants
    );
    let repair = message!(
        "The apply may end with no {noun}, and only the next plan puts it back.",
        noun
    );
    vec![
        Risk::new(RiskKind::AccessLoss, Severity::High, Likely, loss).by_traits(),
        Risk::new(RiskKind::SecondApply, Severity::Medium, Likely, repair),
    ]
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_iam_role_policy_attachment.app will be replaced, as requested
        +/- resource "aws_iam_role_policy_attachment" "app" {
              ~ id   = "app-1" -> (known after apply)
                role = "app"
            }"#;

    #[test]
    fn destroying_the_old_attachment_last_detaches() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_iam_role_policy_attachment.app",
            "removes the policy from the role",
        )
        .risk(RiskKind::AccessLoss, Severity::High, Likely);
    }

    #[test]
    fn only_a_second_apply_puts_it_back() {
        assert_finds(
            &RULE,
            text(PLAN),
            "aws_iam_role_policy_attachment.app",
            "only the next plan puts it back",
        )
        .risk(RiskKind::SecondApply, Severity::Medium, Likely);
    }

    #[test]
    fn destroying_it_first_leaves_it_attached() {
        assert_quiet(&RULE, text(PLAN).with("+/-", "-/+"));
    }
}
