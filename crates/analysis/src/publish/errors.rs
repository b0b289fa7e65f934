//! Terraform's errors and warnings, each whole, and explained where no change does that.

use whyplan_plan::Diagnostic;
use whyplan_report::model::{Notice, NoticeKind};

use super::fixes;
use super::speller::Speller;
use super::veil::{GONE, Values};
use crate::rules::explain_error;
use crate::unit::Unit;

const AS_ABOVE: &str = "The cause and the fix are those of the error above.";

pub fn notices(unit: &Unit<'_>, speller: &Speller<'_>) -> Vec<Notice> {
    // Errors are shown together, before the warnings.
    let mut above = (None, Vec::new());
    let once = |diagnostic: &Diagnostic| {
        let mut notice = notice(unit, diagnostic, speller);
        let told = (notice.explanation.clone(), notice.fixes.clone());
        if told == above && !notice.fixes.is_empty() {
            (notice.explanation, notice.fixes) = (Some(AS_ABOVE.into()), Vec::new());
        } else if diagnostic.is_error {
            above = told;
        }
        notice
    };
    unit.plan.diagnostics.iter().map(once).collect()
}

fn notice(unit: &Unit<'_>, diagnostic: &Diagnostic, speller: &Speller<'_>) -> Notice {
    let (kind, named) = match diagnostic.is_error {
        true => (
            NoticeKind::Error,
            diagnostic.address.as_ref().or(diagnostic.block.as_ref()),
        ),
        false => (NoticeKind::Warning, diagnostic.address.as_ref()),
    };
    let mut notice = Notice::new(kind, GONE.into());
    notice.unit.clone_from(&speller.unit);
    notice.address = named.map(|name| speller.name(name));
    if speller.veil.values == Values::Shown {
        notice.message = quoted(diagnostic, speller);
        explain(&mut notice, unit, diagnostic, speller);
    }
    notice
}

fn quoted(diagnostic: &Diagnostic, speller: &Speller<'_>) -> String {
    let place = diagnostic
        .location
        .as_ref()
        .filter(|_place| diagnostic.is_error);
    let place = place.map(|place| format!(" ({}, line {})", place.file, place.line));
    let detail = &diagnostic.detail;
    let text = format!(
        "{}{}\n{detail}",
        diagnostic.summary,
        place.unwrap_or_default()
    );
    speller.veil.secrets.mask(text.trim_end()).into_owned()
}

fn explain(notice: &mut Notice, unit: &Unit<'_>, error: &Diagnostic, speller: &Speller<'_>) {
    if !error.is_error || unit.fates.is_owned(error) {
        return;
    }
    let Some(explained) = explain_error(unit, error, None) else {
        notice.explanation = Some("whyplan does not know this error.".into());
        return;
    };
    notice.explanation = Some(speller.sentence(&explained.explanation));
    notice.fixes = fixes::fixes(&Vec::from_iter(&explained.fixes), speller);
}
