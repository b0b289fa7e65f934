//! Terragrunt's log formats, and what it says of its own run.

use std::borrow::Cow;

use crate::ledger::{Failure, Roster, Scope};
use crate::model::{Value, take_quoted};

const LEVELS: &[&str] = &["STDOUT", "STDERR", "INFO", "WARN", "ERROR", "DEBUG"];
const TOOLS: &[&str] = &["terraform:", "tofu:", "terraform.exe:", "tofu.exe:"];
/// How releases that had no log levels report a failure.
const FAILURES: &[&str] = &[
    " has finished with an error",
    "Encountered the following errors",
    "Hit multiple errors",
];

/// One entry of the log.
pub(super) struct Entry<'a> {
    level: Cow<'a, str>,
    pub unit: Option<Cow<'a, str>>,
    /// Terraform wrote the message, not Terragrunt.
    pub is_output: bool,
    /// In JSON it may have several lines.
    pub message: Cow<'a, str>,
}

impl<'a> Entry<'a> {
    /// `line` has lost its time. Without one, a level's name is only a word.
    pub fn of(line: &'a str, had_time: bool) -> Option<Self> {
        match line.as_bytes().first()? {
            b'{' => Self::of_json(line),
            b't' => Self::of_pairs(line),
            b'A'..=b'Z' => Self::of_bare(line)
                .or_else(|| Self::of_pretty(line).filter(|entry| had_time || entry.is_output)),
            _ => None,
        }
    }

    /// `STDOUT [unit] terraform: message`.
    fn of_pretty(line: &'a str) -> Option<Self> {
        let (level, rest) = line
            .split_once(' ')
            .filter(|(level, _)| LEVELS.contains(level))?;
        // The level is padded to this width, and what follows may be indented.
        let padding = "STDOUT".len().saturating_sub(level.len());
        let rest = rest.strip_prefix(&"      "[..padding]).unwrap_or(rest);
        let (unit, rest) = (rest.trim_start().strip_prefix('['))
            .and_then(|rest| rest.split_once("] "))
            .map_or((None, rest), |(unit, rest)| (Some(unit), rest));
        let output = TOOLS
            .iter()
            .find_map(|tool| rest.trim_start().strip_prefix(tool));
        let message = output.map_or(rest, |output| output.strip_prefix(' ').unwrap_or(output));
        Some(Self::new(level, unit, output.is_some(), message))
    }

    /// `ERRO[0003] message`.
    fn of_bare(line: &'a str) -> Option<Self> {
        let (level, rest) = line.split_at_checked(4)?;
        let (seconds, message) = rest.strip_prefix('[')?.split_once("] ")?;
        let is_time = seconds.bytes().all(|digit| digit.is_ascii_digit());
        is_time.then(|| Self::new(level, None, false, message))
    }

    /// `time=… level=stdout prefix=unit tf-path=tofu msg=message`.
    fn of_pairs(line: &'a str) -> Option<Self> {
        let (pairs, message) = line.strip_prefix("time=")?.split_once(" msg=")?;
        let (pairs, tool) = pairs.split_once(" tf-path=").unwrap_or((pairs, ""));
        let (pairs, unit) = pairs.split_once(" prefix=").unwrap_or((pairs, ""));
        let (_, level) = pairs.split_once(" level=")?;
        let unit = Some(unit).filter(|unit| !unit.is_empty());
        let mut entry = Self::new(level, unit, !tool.is_empty(), message);
        if !entry.is_output
            && let Some((unquoted, _)) = take_quoted(message)
        {
            entry.message = unquoted.into();
        }
        Some(entry)
    }

    /// `{"level":"stdout", "working-dir":"unit", "tf-path":"tofu", "msg":"lines"}`.
    fn of_json(line: &str) -> Option<Self> {
        let is_log = ["{\"time\"", "{\"level\"", "{\"executedCommandArgs\""]
            .iter()
            .any(|start| line.starts_with(start));
        if !is_log {
            return None;
        }
        let json = Value::from_json(line)?;
        let field = |names: &[&str]| names.iter().find_map(|name| json.attribute(name).as_str());
        let entry = Entry::new(
            field(&["level"])?,
            field(&["working-dir", "workingDir", "prefix"]),
            field(&["tf-path", "outputStream"]).is_some(),
            field(&["msg"])?,
        );
        Some(Self {
            level: entry.level.into_owned().into(),
            unit: entry.unit.map(|unit| unit.into_owned().into()),
            is_output: entry.is_output,
            message: entry.message.into_owned().into(),
        })
    }

    fn new(level: &'a str, unit: Option<&'a str>, names_tool: bool, message: &'a str) -> Self {
        let is_stream = |name: &&str| level.eq_ignore_ascii_case(name);
        Self {
            level: level.into(),
            unit: unit.map(|unit| unit_name(unit).into()),
            is_output: names_tool || ["stdout", "stderr"].iter().any(is_stream),
            message: message.into(),
        }
    }

    fn has_level(&self, start: &str) -> bool {
        let level = self.level.get(..start.len());
        level.is_some_and(|level| level.eq_ignore_ascii_case(start))
    }

    /// Enters what the entry's level says. Units that only `init` ran in may be mere dependencies.
    pub fn note(&self, project: Option<&String>, roster: &mut Roster) {
        let unit = self.unit.as_deref();
        if let Some(unit) = unit
            && self.has_level("std")
            && !roster.printing_units.contains(unit)
        {
            roster.printing_units.insert(unit.to_owned());
        }
        if self.is_output || !(self.has_level("erro") || self.has_level("fata")) {
            return;
        }
        roster.has_failure = true;
        if let Some(unit) = unit.filter(|unit| roster.printing_units.contains(*unit)) {
            let scope = Scope {
                project: project.cloned(),
                unit: Some(unit.to_owned()),
            };
            let reason = None;
            roster.failed_units.push(Failure { scope, reason });
        }
    }
}

fn unit_name(path: &str) -> &str {
    path.strip_prefix("./").unwrap_or(path)
}

/// The list of units before a run and the summary after it, which span lines.
#[derive(Default, Clone, Copy, PartialEq)]
pub(super) enum Listing {
    #[default]
    None,
    Units,
    Summary,
}

impl Listing {
    /// `line` is Terragrunt's own, or of no known writer. `starts_entry` if it had a log level.
    pub fn read(&mut self, line: &str, starts_entry: bool, roster: &mut Roster) {
        let line = line.trim();
        roster.has_failure |= FAILURES.iter().any(|failure| line.contains(failure));
        let listed = ["- Unit ", "- Module "]
            .iter()
            .find_map(|start| line.strip_prefix(start));
        let is_number = |text: &str| text.parse::<usize>().is_ok();
        if let Some(name) = listed
            && (starts_entry || *self == Self::Units)
        {
            roster.units.names.insert(unit_name(name).to_owned());
            *self = Self::Units;
        } else if line.strip_prefix("Group ").is_some_and(is_number) {
            *self = Self::Units;
        } else if let Some((_, rest)) = line.split_once(" Run Summary  ") {
            roster.units.total = roster.units.total.max(first_number(rest));
            *self = Self::Summary;
        } else if line.is_empty() || starts_entry {
            *self = Self::None;
        } else if *self == Self::Summary {
            let count = |label| line.strip_prefix(label).map_or(0, first_number);
            roster.has_failure |= count("Failed ") > 0 || count("Early Exits ") > 0;
            roster.units.excluded = roster.units.excluded.max(count("Excluded "));
        }
    }
}

fn first_number(text: &str) -> usize {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.trim_matches(['(', ')']).parse().unwrap_or_default()
}
