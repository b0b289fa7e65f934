//! An update drops a part of an object, adds one that does harm, or rebuilds it.

use whyplan_knowledge::Harm;

use crate::rules::prelude::*;
use crate::rules::shared::harm;

pub const RULE: Rule = Rule::new(
    "part-dropped",
    include_str!("part_dropped.md"),
    Check::Risks(check),
);

fn check(review: &Review<'_>) -> Vec<Risk> {
    let mut risks = Vec::new();
    for (setting, moves) in harm::harmed(review, &[Harm::EntryGoes, Harm::EntryComes, Harm::Change])
    {
        let (verb, side) = match setting.harm {
            Harm::EntryGoes => ("loses", 0),
            Harm::EntryComes => ("gains", 1),
            _ => {
                risks.push(harm::of_moves(review, setting, &moves));
                continue;
            }
        };
        let (delta, entries) = (
            moves[0].delta,
            moves
                .iter()
                .map(|one| quote([&one.before, &one.after][side])),
        );
        let name = Label::top_of(&delta.path);
        let what = message!(
            "{name} {verb} {entries}.",
            name,
            verb,
            entries = list(entries, 4)
        )
        .or(message!("{name} {verb} an entry.", name, verb));
        risks.push(harm::risk(review, setting, what).fix(harm::way_back(review, delta)));
    }
    risks
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::*;

    fn table(columns: &[&str]) -> Plan {
        let schema = |names: &[&str]| {
            json!(Vec::from_iter(
                names
                    .iter()
                    .map(|name| json!({"name": name, "type": "STRING"}))
            ))
            .to_string()
        };
        json([Resource::new(
            "google_bigquery_table.orders",
            json!({"schema": schema(&["id", "total"])}),
        )
        .updates("schema", schema(columns))])
    }

    #[test]
    fn a_column_that_is_dropped_or_renamed_loses_its_data() {
        for columns in [&["id"][..], &["id", "sum"]] {
            assert_finds(
                &RULE,
                table(columns),
                "google_bigquery_table.orders",
                r#"loses `"total"`"#,
            )
            .risk(RiskKind::DataLoss, Severity::High, Likely);
        }
    }

    #[test]
    fn one_that_is_added_does_not() {
        assert_quiet(&RULE, table(&["tax", "id", "total"]));
    }
}
