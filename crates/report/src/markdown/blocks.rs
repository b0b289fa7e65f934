//! The parts of the Markdown view, each of which stands or goes as a whole.

use super::diffs;
use super::escape::{fence, folded, name, sentence, source};
use crate::digest::{Digest, Shared};
use crate::kinds::{Language, Severity};
use crate::model::{DiffLine, Fix, Notice, Report, Story};

/// How much of a story is told.
#[derive(Clone, Copy)]
pub struct Detail {
    /// How many risks, how many versions and how many fixes.
    pub findings: usize,
    /// The bytes of code in one fix.
    pub code: usize,
}

pub fn story(
    report: &Report,
    index: usize,
    number: usize,
    link: Option<&str>,
    detail: Detail,
) -> String {
    let story = &report.stories[index];
    format!("### {number}. {}\n\n", title(story)) + &body(report, story, link, detail)
}

/// All that is said of one change by itself, with its diff.
pub fn change(report: &Report, index: usize) -> String {
    let detail = Detail {
        findings: usize::MAX,
        code: usize::MAX,
    };
    let alone = report.story_of(vec![index]);
    let body = alone.map(|story| body(report, &story, None, detail));
    let diff = diffs::change(&report.changes[index]);
    body.unwrap_or_default() + &fence("diff", diff.trim_end())
}

fn body(report: &Report, story: &Story, link: Option<&str>, detail: Detail) -> String {
    let mut text = String::new();
    let Some(digest) = report.digest(story) else {
        return text;
    };
    for finding in findings(story, &digest, detail.findings) {
        text += &format!("- {finding}\n");
    }
    if let Some(url) = link {
        text += &format!("- [Open this story](<{url}>)\n");
    }
    text.push('\n');
    if let Some(trace) = digest
        .lead
        .trace
        .as_ref()
        .filter(|trace| !trace.lines.is_empty())
    {
        let line = |line: &DiffLine| format!("{} {}\n", line.edit.label(), line.line.text);
        text += &fence(
            "diff",
            trace.lines.iter().map(line).collect::<String>().trim_end(),
        );
    }

    let fixes = digest.fixes.iter().take(detail.findings);
    let mut fixes = fixes.map(|shared| fix(shared.finding, detail.code));
    text.extend(fixes.next());
    let others: String = fixes.collect();
    if !others.is_empty() {
        text += &folded("Other fixes", &others);
    }
    text
}

pub fn title(story: &Story) -> String {
    let title = format!("{}: {}", badge(story.severity), sentence(&story.title));
    match &story.unit {
        Some(unit) => format!("{title} (in {})", name(unit)),
        None => title,
    }
}

pub fn badge(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "🛑 Critical",
        Severity::High => "🟠 High",
        Severity::Medium => "🟡 Medium",
        Severity::Low => "🔵 Low",
        Severity::None => "🟢 No risk",
    }
}

pub fn notice(notice: &Notice) -> String {
    let mut heading = format!("**{}**", sentence(&notice.kind.phrase()));
    for place in notice.address.iter().chain(&notice.unit) {
        heading += &format!(" {}", name(place));
    }
    let mut text = heading + "\n\n";
    match notice.paragraphs() {
        Some(paragraphs) => text.extend(paragraphs.map(|said| sentence(said) + "\n\n")),
        None => text += &fence("text", &notice.message),
    }
    if let Some(explanation) = &notice.explanation {
        text += &format!("**Why:** {}\n\n", sentence(explanation));
    }
    text.extend(notice.fixes.iter().map(|one| fix(one, usize::MAX)));
    text
}

fn findings(story: &Story, digest: &Digest<'_>, most: usize) -> Vec<String> {
    let cause = &digest.lead.cause;
    let mut items = vec![format!(
        "**Why: {}**{}. {}",
        after_colon(&digest.lead.cause_phrase()),
        sentence(&digest.lead.cause_hedge()),
        explained(&cause.explanation, cause.rule.as_deref())
    )];
    if let Some(way) = digest.lead.way_from_edit() {
        items.push(format!("**Edit:** {}", sentence(&way)));
    }
    for shared @ Shared { finding: risk, .. } in digest.risks.iter().take(most) {
        let mut item = format!(
            "**{}** ({}){}. {}",
            sentence(&risk.kind.phrase()),
            sentence(&risk.confidence.phrase()),
            sentence(&shared.place(story)),
            explained(&risk.explanation, risk.rule.as_deref())
        );
        if let Some(reason) = &risk.accepted {
            item += &format!(" **Accepted:** {}", name(reason));
        }
        items.push(item);
    }
    if digest.risks.len() > most {
        let more = digest.risks.len() - most;
        items.push(format!("{more} lesser risks are left out."));
    }
    items.extend(digest.lead.caveat().as_deref().map(sentence));
    if let Some(reason) = &digest.lead.accepted {
        items.push(format!("**Accepted:** {}", name(reason)));
    }
    for shared @ Shared { finding: note, .. } in digest.versions.iter().take(most) {
        items.push(format!(
            "**Version: {}**{}. {}",
            after_colon(&note.kind.phrase()),
            sentence(&shared.place(story)),
            explained(&note.explanation, note.rule.as_deref())
        ));
    }
    items
}

fn after_colon(phrase: &str) -> String {
    let (initial, rest) = phrase.split_at(phrase.ceil_char_boundary(1));
    sentence(&(initial.to_ascii_lowercase() + rest))
}

fn explained(explanation: &str, rule: Option<&str>) -> String {
    match rule {
        Some(id) => format!("{} <sub>\\[{}\\]</sub>", sentence(explanation), name(id)),
        None => sentence(explanation),
    }
}

fn fix(fix: &Fix, most_code: usize) -> String {
    let mut text = format!("**Fix:** {}", sentence(&fix.sentences()));
    if let Some(url) = &fix.source {
        text += &format!(" {}", source(url));
    }
    // Half a fix would be taken for a whole one.
    if fix.code.len() > most_code {
        return text + "\n\nThe code is too long for this comment; `whyplan` prints it.\n\n";
    }
    let language = match fix.language {
        Language::Hcl => "hcl",
        Language::Shell => "sh",
        Language::Unfamiliar(_) => "text",
    };
    format!("{text}\n\n{}", fence(language, &fix.code))
}
