//! The headings and the footer of an Atlantis comment, as Markdown or as copied from the page.

use crate::ledger::{Failure, Roster, Scope};
use crate::model::Diagnostic;

#[derive(Default)]
pub(super) struct Comment {
    /// The project whose section the last line was in.
    pub project: Option<String>,
    /// The comment answers another command than `plan`, so its projects need no plan.
    is_of_other_command: bool,
}

impl Comment {
    pub fn read(&mut self, line: &str, roster: &mut Roster) {
        let mut line = line.trim_start_matches(['#', '*']).trim_end();
        line = line.strip_prefix(' ').unwrap_or(line);
        if let Some((command, rest)) = line
            .strip_prefix("Ran ")
            .and_then(|rest| rest.split_once(" for "))
        {
            let total = rest.strip_suffix(" projects:").and_then(number);
            if total.is_some() || project(rest).is_some() {
                self.is_of_other_command = command != "Plan";
                self.project = None;
            }
            if !self.is_of_other_command {
                roster.projects.total = roster.projects.total.max(total.unwrap_or_default());
            }
            line = rest;
        }
        if let Some(name) = project(line) {
            if !self.is_of_other_command {
                roster.projects.names.insert(name.clone());
            }
            self.project = Some(name);
        } else if matches!(line, "Plan Error**" | "Plan Error") {
            self.fail(None, roster);
        } else if let Some(reason) = ["Plan Failed**: ", "Plan Failed: "]
            .iter()
            .find_map(|start| line.strip_prefix(start))
        {
            self.fail(Some(Diagnostic::error(reason)), roster);
        } else if let Some([total, unchanged, failed]) = footer(line) {
            roster.projects.total = roster.projects.total.max(total);
            roster.projects.unchanged = unchanged;
            roster.has_failure |= failed > 0;
            self.project = None;
        }
    }

    fn fail(&self, reason: Option<Diagnostic>, roster: &mut Roster) {
        let scope = Scope {
            project: self.project.clone(),
            unit: None,
        };
        roster.failed_units.push(Failure { scope, reason });
    }
}

/// The name in `1. project: NAME dir: FOLDER workspace: WORKSPACE`. The first two parts may be absent.
fn project(line: &str) -> Option<String> {
    let line = line.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let line = line.strip_prefix(' ').unwrap_or(line);
    if !(line.starts_with("project: ") || line.starts_with("dir: ")) {
        return None;
    }
    let (project, rest) = line.split_once("dir: ")?;
    let (folder, workspace) = rest.split_once(" workspace: ")?;
    let project = project.strip_prefix("project: ");
    let [name, workspace] =
        [project.unwrap_or(folder), workspace].map(|name| name.trim_matches(['`', ' ']));
    Some(if workspace == "default" || workspace == name {
        name.to_owned()
    } else {
        format!("{name} ({workspace})")
    })
}

/// The total, the unchanged and the failed in `3 projects, 1 with changes, 1 with no changes, 1 failed`.
fn footer(line: &str) -> Option<[usize; 3]> {
    let (rest, failed) = line.strip_suffix(" failed")?.rsplit_once(", ")?;
    let (rest, unchanged) = rest.strip_suffix(" with no changes")?.rsplit_once(", ")?;
    let (total, _) = rest.split_once(" projects, ")?;
    Some([number(total)?, number(unchanged)?, number(failed)?])
}

fn number(text: &str) -> Option<usize> {
    text.parse().ok()
}
