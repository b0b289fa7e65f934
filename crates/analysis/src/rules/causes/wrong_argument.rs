//! The provider reads a value back into another argument, so this one never converges.

use crate::message::literal;
use crate::rules::prelude::*;
use crate::rules::shared::{blocks, cascade, hcl};

pub const RULE: Rule = Rule::new(
    "wrong-argument",
    include_str!("wrong_argument.md"),
    Check::KnownValue(check),
);

fn check(attribute: &Attribute<'_>) -> Option<Cause> {
    let (subject, delta) = (attribute.subject, attribute.delta);
    let right = subject.traits.belongs_in.get(&delta.dotted)?;
    let stored = subject.change.before.attribute(right);
    let wanted = subject.change.after.attribute(delta.path.top()).items();
    let mut shown = wanted.iter().filter(|item| !item.is_hidden()).peekable();
    if shown.peek().is_none() || !shown.all(|item| cascade::holds(stored, item)) {
        return None;
    }
    let wrong = Label::top_of(&delta.path);
    let explanation = message!(
        "{wrong} lists what the object already has in {right}. The provider reads these values \
         back into {right} only, so every plan adds them to {wrong} again{forces}.",
        wrong,
        right,
        forces = delta
            .forces
            .then_some(", and each time that forces the replacement")
    );
    let values = literal(stored).unwrap_or(Message::Withheld).or("[]");
    let fix = blocks::in_own_block(
        attribute.unit,
        subject,
        message!("Use {right} in place of {wrong}", right, wrong),
        hcl::lines([
            hcl::unset(attribute.unit, &wrong),
            hcl::argument(right, values),
        ]),
        "Keep your references in place of the literal ids. Nothing changes in the cloud.",
    );
    let again = message!(
        "{wrong} never matches what is read back, so the next plan shows this change again.",
        wrong
    );
    Some(
        Cause::new(CauseKind::Equivalent, Likely, explanation)
            .because(message!(
                "The new {wrong} equals the old {right}.",
                wrong,
                right
            ))
            .fix(fix)
            .recurring(Likely, again),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn instance_adds(group: &str) -> Plan {
        let old = json!({"security_groups": [], "vpc_security_group_ids": ["sg-0a1b2c3d"]});
        let instance = Resource::new("aws_instance.web", old)
            .replaces("security_groups", [group])
            .sets("security_groups");
        json([instance])
    }

    #[test]
    fn a_group_that_the_instance_has_is_in_the_wrong_argument() {
        assert_finds(
            &RULE,
            instance_adds("sg-0a1b2c3d"),
            "aws_instance.web",
            "already has in `vpc_security_group_ids`",
        )
        .cause(CauseKind::Equivalent, Likely)
        .fix(r#"vpc_security_group_ids = ["sg-0a1b2c3d"]"#);
    }

    #[test]
    fn a_new_group_is_a_real_change() {
        assert_quiet(&RULE, instance_adds("sg-0e4f5a6b"));
    }
}
