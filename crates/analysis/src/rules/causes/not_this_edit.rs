//! What looked like an edit, where the diff shows that no edited line leads to it.

use whyplan_plan::Mode;

use crate::rules::prelude::*;
use crate::rules::shared::{drift, floating, wording};

pub const RULE: Rule = Rule::new(
    "not-this-edit",
    include_str!("not_this_edit.md"),
    Check::Revision(check),
);

fn check(attribute: &Attribute<'_>, found: &Cause) -> Option<Cause> {
    let reach = found.reach.as_ref().or(attribute.reach())?;
    if found.kind != CauseKind::Edit || !reach.is_clear() {
        return None;
    }
    let start = message!(
        "{what}. No edited line leads to it.",
        what = wording::what(attribute)
    );
    let mut cause = by_lookup(attribute, &start)
        .or_else(|| by_absence(attribute, &start))
        .unwrap_or_else(|| by_configuration(attribute, start));
    cause.overwrites_drift = found.overwrites_drift;
    // A defect that may be behind it stays in view.
    let defect = found
        .version
        .clone()
        .filter(|note| note.kind == VersionKind::ProviderRelease);
    cause.version = defect.or(cause.version);
    cause.fixes.extend(found.fixes.iter().cloned());
    Some(cause.because(wording::set_at(attribute)))
}

fn by_lookup(attribute: &Attribute<'_>, start: &Message) -> Option<Cause> {
    let (unit, delta) = (attribute.unit, attribute.delta);
    if delta.before.is_empty() || delta.after.is_null() {
        return None;
    }
    let mut sources = attribute
        .origin()
        .into_iter()
        .flat_map(|origin| &origin.sources);
    let lookup = sources.find(|source| {
        let facts = unit.knowledge.lookup(&source.address.resource_type);
        source.address.mode == Mode::Data && facts.is_none_or(|facts| facts.floats.is_some())
    });
    if let Some(lookup) = lookup.map(|source| &source.address) {
        let how = message!(
            "It comes from {lookup}, which may return something else than at the last apply.",
            lookup
        );
        return Some(
            floating::moving(attribute, Possible, start.clone().and(how), lookup)
                .following_source(lookup),
        );
    }
    if !attribute.configured.is_opaque() || !attribute.subject.common.images.matches(&delta.dotted)
    {
        return None;
    }
    let how =
        "An image that changes with no edit nearly always comes from a lookup of the newest one.";
    Some(floating::moving(
        attribute,
        Likely,
        start.clone().and(how),
        "a lookup of the newest image",
    ))
}

/// The configuration does not ask for the old value.
fn by_absence(attribute: &Attribute<'_>, start: &Message) -> Option<Cause> {
    let is_unset = matches!(attribute.configured, Configured::NotSet);
    let is_removed = attribute.delta.after.is_empty();
    if !attribute.unit.plan.lists_all_drift
        && (is_unset || is_removed)
        && !attribute.delta.before.is_null()
    {
        let how = "The old value was probably set outside Terraform, or filled in by the cloud. Otherwise an earlier edit took it out and was never applied.";
        let explanation = start.clone().and(how).and(how_to_tell());
        return Some(drift::reverting(attribute, Possible, explanation));
    }
    let is_inherited = attribute.subject.is_label(attribute.delta);
    if !is_unset || is_removed || is_inherited {
        return None;
    }
    let how = "The configuration does not set it, so the new value is the provider's default. Either that default has changed, or an earlier edit took the argument out and was never applied.";
    Some(Cause::new(
        CauseKind::ProviderDefault,
        Possible,
        start.clone().and(how),
    ))
}

fn by_configuration(attribute: &Attribute<'_>, start: Message) -> Cause {
    if !attribute.unit.plan.lists_all_drift {
        let either = "Either it was changed outside Terraform and the plan takes that back, or an earlier edit was merged and never applied.";
        return Cause::new(
            CauseKind::Unknown,
            Possible,
            start.and(either).and(how_to_tell()),
        );
    }
    let how = "Probably an earlier edit was merged and never applied, or the last apply was of another branch or had other variables. A plan of the base branch would show the same change.";
    let cause = Cause::new(CauseKind::Edit, Likely, start.and(how));
    match attribute.subject.drift {
        None => cause.because(
            "The refresh found no change outside Terraform since the state was last saved.",
        ),
        Some(_) => cause,
    }
}

fn how_to_tell() -> Message {
    message!(
        "{refresh} lists it only if it changed outside Terraform.",
        refresh = Command("plan -refresh-only")
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    const PLAN: &str = r#"
        # aws_instance.web will be updated in-place
        ~ resource "aws_instance" "web" {
              ~ instance_type = "t3.large" -> "t3.small"
            }"#;

    #[test]
    fn text_cannot_tell_drift_from_work_that_was_never_applied() {
        assert_finds(
            &RULE,
            text(PLAN).unedited(),
            "aws_instance.web",
            "plan -refresh-only",
        )
        .cause(CauseKind::Unknown, Possible);
    }

    #[test]
    fn a_plan_that_lists_all_drift_leaves_an_earlier_edit() {
        let web = Resource::new("aws_instance.web", json!({"instance_type": "t3.large"}));
        let plan = json([web
            .updates("instance_type", "t3.small")
            .sets("instance_type")]);
        assert_finds(
            &RULE,
            plan.unedited(),
            "aws_instance.web",
            "merged and never applied",
        )
        .cause(CauseKind::Edit, Likely);
    }

    #[test]
    fn an_image_that_nobody_edited_floats() {
        let plan = text(PLAN).with("instance_type", "ami").unedited();
        assert_finds(&RULE, plan, "aws_instance.web", "newest")
            .cause(CauseKind::FloatingInput, Likely);
    }

    #[test]
    fn without_a_diff_no_edit_is_cleared() {
        assert_quiet(&RULE, text(PLAN));
    }
}
