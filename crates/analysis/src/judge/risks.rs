//! Asks every rule for risks, and tempers those that rest on a type's traits.

use whyplan_knowledge::Traits;
use whyplan_plan::Mode;
use whyplan_report::kinds::{Confidence, RiskKind, Severity};

use crate::findings::Risk;
use crate::rules::{Check, RULES, Review};

pub fn find(review: &Review<'_>) -> Vec<Risk> {
    let mut risks = Vec::new();
    if review.subject.address().mode != Mode::Managed {
        return risks;
    }
    for rule in RULES {
        let found = match rule.check {
            Check::Risk(check) => Vec::from_iter(check(review)),
            Check::Risks(check) => check(review),
            _ => continue,
        };
        for mut risk in found {
            risk.rule = Some(rule.id);
            if risk.is_from_traits {
                risk = tempered(risk, &review.subject.traits, risks.is_empty());
            }
            risks.push(risk);
        }
    }
    risks
}

fn tempered(mut risk: Risk, traits: &Traits, is_first: bool) -> Risk {
    let mut at_most = traits.at_most;
    if traits.guessed {
        risk.confidence = Confidence::Possible;
        risk.explanation = risk.explanation.and(
            "This is a guess from the type's name and attributes: whyplan has no facts about it.",
        );
        at_most = Some(match risk.kind {
            RiskKind::DataLoss => Severity::High,
            _ => Severity::Medium,
        });
    } else if is_first {
        risk.explanation = risk.explanation.and(&traits.destroy_note);
    }
    if let Some(at_most) = at_most {
        risk.severity = risk.severity.min(at_most);
    }
    risk
}
