//! What a replacement of each resource would cost, where the input has a configuration and no plan.

use whyplan_report::model::{Notice, NoticeKind};

use super::fixes;
use super::speller::Speller;
use super::veil::{GONE, Values};
use crate::judge::Judgement;
use crate::message;
use crate::message::{Mention, Message};
use crate::subject::Subject;
use crate::unit::Unit;

const MOST_DEFECTS: usize = 3;

pub fn notices(
    unit: &Unit<'_>,
    judgements: &[Judgement<'_>],
    speller: &Speller<'_>,
) -> Vec<Notice> {
    let notice = |(subject, judgement): (&Subject<'_>, &Judgement<'_>)| {
        let mut notice = Notice::new(NoticeKind::Outlook, GONE.into());
        notice.unit.clone_from(&speller.unit);
        notice.address = Some(speller.address(subject.address()));
        if speller.veil.values == Values::Shown {
            notice.message = paragraphs(subject, judgement, speller).join("\n\n");
            notice.fixes = fixes::fixes(&judgement.fixes(subject), speller);
        }
        notice
    };
    unit.subjects.iter().zip(judgements).map(notice).collect()
}

fn paragraphs(
    subject: &Subject<'_>,
    judgement: &Judgement<'_>,
    speller: &Speller<'_>,
) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for risk in &judgement.risks {
        paragraphs.push(format!(
            "{}: {}",
            risk.kind.label(),
            speller.sentence(&risk.explanation)
        ));
    }
    if paragraphs.is_empty() {
        paragraphs.push(match subject.traits.guessed {
            true => {
                "whyplan has no facts about this type, so what that would cost is not known.".into()
            }
            false => "That has no known risk to data or service.".into(),
        });
    }
    paragraphs.extend(defects(subject).map(|defect| speller.sentence(&defect)));
    paragraphs
}

fn defects<'s>(subject: &'s Subject<'_>) -> impl Iterator<Item = Message> + 's {
    let release = &subject.release;
    let defects = subject
        .defects
        .iter()
        .filter(|defect| defect.affects(release) == Some(true));
    defects.take(MOST_DEFECTS).map(|defect| {
        let fixed = defect
            .fixed
            .as_ref()
            .map(|fixed| message!("It is fixed in {fixed}.", fixed));
        "This release has a known defect."
            .mention()
            .and(&defect.explanation)
            .and(fixed)
    })
}
