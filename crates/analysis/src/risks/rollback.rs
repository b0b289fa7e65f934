//! Something live goes back to an older version or a smaller size.

use whyplan_report::kinds::{Confidence, RiskKind, Severity};

use super::{Findings, Review, apply_failure};

pub fn check(review: &Review<'_, '_>, findings: &mut Findings) {
    let (subject, unit) = (review.subject, review.unit);
    // A replacement's own risks say more, and a value that cannot go down makes the apply fail instead.
    if review.is_replace() {
        return;
    }
    for (delta, finding) in review
        .causes
        .attributes(subject)
        .filter(|(delta, _)| !subject.traits.one_way.matches(&delta.dotted))
    {
        let (is_size, is_version) = (
            subject.traits.sizes.matches(&delta.dotted),
            unit.common.versions.matches(&delta.dotted),
        );
        let Some((old, new)) = unit.brief(&delta.before).zip(unit.brief(&delta.after)) else {
            continue;
        };
        let change = format!("{} goes back from {old} to {new}", unit.name(delta));
        match &finding.undoes {
            Some(mover)
                if is_size
                    || is_version
                    || subject.traits.moved_by.get(&delta.dotted).is_some() =>
            {
                let explanation = format!("{change}, which undoes what {mover} did.");
                findings.add(
                    RiskKind::Rollback,
                    Severity::Medium,
                    finding.confidence.min(Confidence::Likely),
                    explanation,
                );
            }
            None if is_version && apply_failure::goes_down(delta) => {
                findings.add(
                    RiskKind::Rollback,
                    Severity::Medium,
                    Confidence::Likely,
                    format!("{change}, an older version than the one that runs."),
                );
            }
            _ => {}
        }
    }
}
