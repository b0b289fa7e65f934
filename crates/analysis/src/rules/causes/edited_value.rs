//! A line of the diff leads to the attribute.

use crate::edits::{Doubt, Lead};
use crate::rules::prelude::*;
use crate::rules::shared::{configured, wording};

pub const RULE: Rule = Rule::new(
    "edited-value",
    include_str!("edited_value.md"),
    Check::Revision(check),
);

fn check(attribute: &Attribute<'_>, found: &Cause) -> Option<Cause> {
    let lead = attribute.reach()?.lead();
    let is_sure =
        lead.is_some_and(|lead| matches!(lead.kind, LeadKind::Sure | LeadKind::NoLongerIgnored));
    // The plan shows that the configuration asks for what it asked at the last apply.
    if found.is_unasked() && found.confidence == Certain && found.recurs.is_none() && !is_sure {
        return Some(found.clone().reached(Reach::Clear));
    }
    let lead = lead?;
    if is_more_telling(attribute, found, lead) {
        return None;
    }
    if lead.kind == LeadKind::ModuleRelease && found.is_unasked() && found.confidence > Possible {
        let doubt = Doubt::Nearby(lead.line.clone());
        return Some(found.clone().reached(Reach::Unknown(doubt)));
    }
    let (confidence, how) = grounds(attribute, lead);
    let explanation = message!("{what}. {how}", what = wording::what(attribute), how);
    let cause = configured::asked_for(attribute, confidence, explanation);
    Some(cause.because(wording::set_at(attribute)))
}

/// Whether the cause says more than that the attribute was edited.
fn is_more_telling(attribute: &Attribute<'_>, found: &Cause, lead: &Lead) -> bool {
    match found.kind {
        CauseKind::Edit | CauseKind::Unknown => false,
        CauseKind::Equivalent => true,
        _ if attribute.delta.after.has_unknown() || found.recurs.is_some() => true,
        CauseKind::Cascade => lead.kind != LeadKind::Sure && found.confidence > Possible,
        CauseKind::Drift if found.confidence == Certain => true,
        _ => lead.kind == LeadKind::NoLongerIgnored,
    }
}

fn grounds(attribute: &Attribute<'_>, lead: &Lead) -> (Confidence, Message) {
    let (subject, line) = (attribute.subject, Name::of_line(&lead.line));
    let block = lead.line.block.iter().flatten().next();
    let top = attribute.delta.path.top();
    let is_inherited =
        block.is_some_and(|kind| kind == "provider") || subject.common.mirrors.contains_key(top);
    let setting = subject
        .common
        .inherited
        .get(top)
        .filter(|_setting| is_inherited);
    let through = setting.map(|setting| message!(", through the provider's {setting}", setting));
    match lead.kind {
        LeadKind::Sure => (
            Certain,
            message!("The edit at {line} asks for it{through}.", line, through),
        ),
        LeadKind::Loose => (
            Likely,
            message!("It comes from the edit at {line}{through}.", line, through),
        ),
        LeadKind::NoLongerIgnored => (
            Certain,
            message!(
                "The edit at {line} takes it out of `ignore_changes`, so a difference that was ignored is now applied.",
                line
            ),
        ),
        LeadKind::ModuleRelease | LeadKind::ProviderRelease => (
            Likely,
            message!(
                "The edit at {line} gives its module another release. That release's changelog should say why.",
                line
            ),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const SOURCE: &str = r#"
locals {
  timeout = 120
  unused  = 1
}
resource "aws_sqs_queue" "jobs" {
  visibility_timeout_seconds = local.timeout
}
"#;

    fn plan() -> Plan {
        let queue = Resource::new(
            "aws_sqs_queue.jobs",
            json!({"visibility_timeout_seconds": 30}),
        );
        json([queue.updates("visibility_timeout_seconds", 120)])
    }

    #[test]
    fn the_line_behind_a_local_is_the_cause() {
        let plan = plan().edited(SOURCE, "timeout = 30", "timeout = 120");
        assert_finds(&RULE, plan, "aws_sqs_queue.jobs", "The edit at `main.tf:3`")
            .cause(CauseKind::Edit, Certain);
    }

    #[test]
    fn the_line_beside_it_is_not() {
        assert_quiet(&RULE, plan().edited(SOURCE, "unused  = 0", "unused  = 1"));
    }
}
