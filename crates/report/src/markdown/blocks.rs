//! The parts of the Markdown view, each of which stands or goes as a whole.

use std::fmt::Write;

use super::escape::{fence, name, sentence, source};
use crate::digest::Shared;
use crate::kinds::{Action, Edit, Language, Severity};
use crate::model::{Change, DiffRow, Notice, Report, Story};
use crate::prose::printable;

pub fn badge(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "🛑 Critical",
        Severity::High => "🟠 High",
        Severity::Medium => "🟡 Medium",
        Severity::Low => "🔵 Low",
        Severity::None => "🟢 No risk",
    }
}

pub fn title(story: &Story) -> String {
    let unit = story
        .unit
        .as_ref()
        .map(|unit| format!(" (in {})", name(unit)))
        .unwrap_or_default();
    format!(
        "{}: {}{unit}",
        badge(story.severity),
        sentence(&story.title)
    )
}

/// `most` bounds the risks, versions and fixes, and `most_code` the bytes of one fix.
pub fn story(
    report: &Report,
    number: usize,
    story: &Story,
    link: Option<&str>,
    most: usize,
    most_code: usize,
) -> String {
    let mut text = format!("### {number}. {}\n\n", title(story));
    let Some(digest) = report.digest(story) else {
        return text;
    };
    fn about<T>(story: &Story, shared: &Shared<'_, T>) -> String {
        let others = if shared.others > 0 {
            format!(" and {} like it", shared.others)
        } else {
            String::new()
        };
        if story.changes.len() > 1 {
            format!(" in {}{others}", name(&shared.change.label()))
        } else {
            String::new()
        }
    }
    let cause = &digest.lead.cause;
    let _ = writeln!(
        text,
        "- **Why: {}** ({}). {}",
        cause.kind.label().to_ascii_lowercase(),
        cause.confidence.label(),
        sentence(&cause.explanation)
    );
    for shared in digest.risks.iter().take(most) {
        let risk = shared.finding;
        let accepted = risk
            .accepted
            .as_ref()
            .map(|reason| format!(" **Accepted:** {}", name(reason)))
            .unwrap_or_default();
        let _ = writeln!(
            text,
            "- **{}** ({}){}. {}{accepted}",
            risk.kind.label(),
            risk.confidence.label(),
            about(story, shared),
            sentence(&risk.explanation)
        );
    }
    if let Some(more) = digest
        .risks
        .len()
        .checked_sub(most)
        .filter(|more| *more > 0)
    {
        let _ = writeln!(text, "- {more} lesser risks are left out.");
    }
    if let Some(reason) = &digest.lead.accepted {
        let _ = writeln!(text, "- **Accepted:** {}", name(reason));
    }
    for shared in digest.versions.iter().take(most) {
        let _ = writeln!(
            text,
            "- **Version: {}**{}. {}",
            shared.finding.kind.label().to_ascii_lowercase(),
            about(story, shared),
            sentence(&shared.finding.explanation)
        );
    }
    text.extend(link.map(|url| format!("- [Open this story](<{url}>)\n")));
    text.push('\n');

    let mut fixes = digest.fixes.iter().take(most).map(|shared| {
        let fix = shared.finding;
        let code = match fix.code.len() > most_code {
            // Half a fix would be taken for a whole one.
            true => "The code is too long for this comment; `whyplan` prints it.\n\n".into(),
            false => fence(
                if fix.language == Language::Hcl {
                    "hcl"
                } else {
                    "sh"
                },
                &fix.code,
            ),
        };
        format!(
            "**Fix:** {}. {}{}\n\n{code}",
            sentence(&fix.title),
            sentence(&fix.cost),
            fix.source
                .as_deref()
                .map(|url| format!(" {}", source(url)))
                .unwrap_or_default()
        )
    });
    text.extend(fixes.next());
    let others: String = fixes.collect();
    if !others.is_empty() {
        text += &folded("Other fixes", &others);
    }
    text
}

/// `summary` is HTML, so it must be whyplan's own words.
pub fn folded(summary: &str, content: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{content}</details>\n\n")
}

pub fn notice(notice: &Notice) -> String {
    let about = notice
        .address
        .iter()
        .chain(&notice.unit)
        .map(|text| format!(" {}", name(text)))
        .collect::<String>();
    format!(
        "**{}**{about}\n\n{}",
        notice.kind.label(),
        fence("text", &notice.message)
    )
}

pub fn change(change: &Change) -> String {
    let mut text = format!(
        "@@ {} {} @@\n",
        change.action_label(),
        printable(&change.label(), &[])
    );
    if change.action != Action::Read {
        text += &rows(&change.diff);
    }
    text
}

/// Lines for a `diff` fence, which colours by the sign in column 0.
pub fn rows(rows: &[DiffRow]) -> String {
    let mut text = String::new();
    for row in rows.iter().filter(|row| !row.minor) {
        let decoded =
            (!row.decoded.is_empty()).then(|| format!("decoded from {}", row.decoded.join(", ")));
        let remarks: String = row
            .forces
            .then(|| "forces replacement".to_owned())
            .into_iter()
            .chain(decoded)
            .chain(row.note.clone())
            .map(|it| format!("  # {it}"))
            .collect();
        let sign = if row.edit == Edit::Change {
            "!"
        } else {
            row.edit.label()
        };
        let sides: Vec<(&str, &str)> = [("-", &row.before), ("+", &row.after)]
            .into_iter()
            .filter_map(|(sign, side)| Some((sign, side.as_ref()?.text.as_str())))
            .collect();
        let is_short = sides
            .iter()
            .all(|(_, side)| side.len() <= 60 && !side.contains('\n'))
            && !sides.is_empty();
        let values = if is_short {
            format!(
                " = {}",
                sides
                    .iter()
                    .map(|(_, side)| *side)
                    .collect::<Vec<_>>()
                    .join(" -> ")
            )
        } else {
            String::new()
        };
        let _ = writeln!(text, "{sign} {}{values}{remarks}", row.path);
        let long = sides
            .iter()
            .filter(|_| !is_short)
            .flat_map(|(sign, side)| side.lines().map(move |line| (*sign, line)));
        for (sign, line) in long.chain(
            row.lines
                .iter()
                .map(|it| (it.edit.label(), it.line.text.as_str())),
        ) {
            let _ = writeln!(text, "{sign}     {line}");
        }
    }
    text
}
