//! The report's types, which are also its JSON. A field may be added, never removed or retyped.
//!
//! Sentences mark code with backticks, as Markdown does, and use no other markup: see
//! [`crate::prose`]. They write a value as an HCL literal in a code span, so that it never reads as a
//! name when a report is later stripped of values.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

pub use crate::kinds::NoticeKind;
use crate::kinds::{
    Action, CauseKind, Confidence, Edit, Form, Language, Order, Outcome, RiskKind, Severity, Since,
    VersionKind,
};
use crate::prose::{code, list};
use crate::vocabulary::{open, open_optional};

macro_rules! records {
    ($($item:item)+) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )+};
}

fn is_false(flag: &bool) -> bool {
    !flag
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

records! {
    /// What a plan changes, why, at what risk, and what to do about it.
    pub struct Report {
        /// The version of this format.
        pub schema: u32,
        pub summary: Summary,
        pub verdict: Verdict,
        /// Why the report may be partial, and oddities of the input.
        pub warnings: Vec<String>,
        /// One entry for each plan that was read.
        pub inputs: Vec<PlanInput>,
        /// Worst first. Each change is in exactly one.
        pub stories: Vec<Story>,
        /// Every change, pure moves and imports included, and no untouched resource.
        pub changes: Vec<Change>,
        pub outputs: Vec<Output>,
        /// Objects that changed outside Terraform.
        pub drift: Vec<Drift>,
        /// Failed checks, actions that the apply runs, and Terraform's own messages.
        pub notices: Vec<Notice>,
        /// The changes of the earlier plan that this one lacks.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub gone: Vec<Gone>,
        /// Set where the report was shortened for sharing. `summary` and `verdict` still cover the whole plan.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub left_out: Option<LeftOut>,
        /// It was opened from a file or a link, not made from a plan just now.
        #[serde(skip)]
        pub is_reopened: bool,
    }

    pub struct Gone {
        pub unit: Option<String>,
        pub address: String,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct LeftOut {
        pub values: bool,
        /// Minor attributes, and drift that does not bear on the plan.
        pub minor: bool,
        pub diffs: usize,
        pub changes: usize,
        /// Outputs, drift, notices and warnings.
        pub others: usize,
    }

    /// Counted as Terraform's `Plan:` line does: a replacement is one `add` and one `destroy`.
    #[derive(Default)]
    pub struct Summary {
        pub add: usize,
        pub change: usize,
        pub destroy: usize,
        pub replace: usize,
        pub import: usize,
        pub forget: usize,
        #[serde(rename = "move")]
        pub moved: usize,
        pub read: usize,
    }

    pub struct Verdict {
        #[serde(deserialize_with = "Severity::read")]
        pub severity: Severity,
        /// False for a plan that is errored, targeted, cut off or partly understood. A warning says why.
        pub complete: bool,
        pub headline: String,
        /// How many findings `whyplan.toml` accepts. They still count toward `severity`.
        #[serde(default, skip_serializing_if = "is_zero")]
        pub accepted: usize,
    }

    pub struct PlanInput {
        pub unit: Option<String>,
        #[serde(deserialize_with = "open")]
        pub form: Form,
        /// The release of Terraform or OpenTofu.
        pub tool_version: Option<String>,
        pub providers: Vec<Provider>,
        /// What another input would add.
        pub hints: Vec<String>,
        /// Of this plan alone, where the report has several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub verdict: Option<Verdict>,
        /// Of this plan alone, where the report has several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub summary: Option<Summary>,
    }

    pub struct Provider {
        pub name: String,
        pub version: Option<String>,
        pub constraint: Option<String>,
    }

    /// A root cause with all that follows from it, or several changes that are alike.
    pub struct Story {
        pub unit: Option<String>,
        /// The address at which the story starts.
        pub root: String,
        #[serde(deserialize_with = "Severity::read")]
        pub severity: Severity,
        pub title: String,
        /// Positions in `changes`. A cause comes before its consequences.
        pub changes: Vec<usize>,
        /// Nothing here needs a reviewer. Never true of a story that destroys or replaces.
        #[serde(default, skip_serializing_if = "is_false")]
        pub noise: bool,
        /// How many more changes it has than a shortened report holds.
        #[serde(default, skip_serializing_if = "is_zero")]
        pub left_out: usize,
    }

    pub struct Change {
        /// The plan's name, where there are several.
        pub unit: Option<String>,
        pub address: String,
        /// The key of an old object that a failed replacement left at this address.
        pub deposed: Option<String>,
        #[serde(rename = "type")]
        pub resource_type: String,
        /// The module instance; empty at the root.
        pub module: String,
        #[serde(deserialize_with = "open")]
        pub action: Action,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[serde(deserialize_with = "open_optional")]
        pub order: Option<Order>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub moved_from: Option<String>,
        #[serde(default, skip_serializing_if = "is_false")]
        pub imported: bool,
        #[serde(deserialize_with = "Severity::read")]
        pub severity: Severity,
        /// whyplan has no facts about this type, so its risks are guessed and an empty list proves nothing.
        #[serde(default, skip_serializing_if = "is_false")]
        pub unknown_type: bool,
        /// The attributes of an update whose effect whyplan has not judged.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub not_judged: Vec<String>,
        /// The guards, rules and policies whose new value is not known until the apply, or is hidden.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub cannot_tell: Vec<String>,
        /// The reason for which `whyplan.toml` accepts a change that has no named risk.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub accepted: Option<String>,
        /// The attributes that force the replacement.
        pub forced_by: Vec<String>,
        pub cause: Cause,
        /// Whether an edited line leads to it, directly or through other changes. Absent: not known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub edited: Option<bool>,
        /// That line. Of several, the one behind the attribute that matters most.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub edited_at: Option<Place>,
        /// Present if the plan was given with its diff.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub trace: Option<Trace>,
        /// Present if an earlier plan was given.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[serde(deserialize_with = "open_optional")]
        pub since: Option<Since>,
        /// What the earlier plan asked for, or why that cannot be told.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub since_note: Option<String>,
        /// Present where the log of an apply tells.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[serde(deserialize_with = "open_optional")]
        pub outcome: Option<Outcome>,
        pub risks: Vec<Risk>,
        pub versions: Vec<VersionNote>,
        pub fixes: Vec<Fix>,
        /// Forcing attributes first, minor ones last.
        pub diff: Vec<DiffRow>,
    }

    pub struct Place {
        /// As the diff names it.
        pub file: String,
        /// A removed line has its old number.
        pub line: usize,
    }

    /// The way from the edited line to a change, or why there is none.
    #[derive(Default)]
    #[serde(default)]
    pub struct Trace {
        /// The variables, locals, outputs and changes on the way, from the line on.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub through: Vec<String>,
        /// The edited line, before and after.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub lines: Vec<DiffLine>,
        /// The change is edited, but the edit is not known to account for all of it.
        #[serde(skip_serializing_if = "is_false")]
        pub partly: bool,
        /// What the edit does not account for, or what is missing to tell.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub note: Option<String>,
    }

    pub struct Cause {
        #[serde(deserialize_with = "open")]
        pub kind: CauseKind,
        /// The id of the rule that found it. Reports of the first release have none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rule: Option<String>,
        #[serde(deserialize_with = "open")]
        pub confidence: Confidence,
        /// The address at the start of the chain of causes; the change's own where it starts there.
        pub root: String,
        pub explanation: String,
        /// The attribute that the cause is about.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub attribute: Option<String>,
        /// The address one step nearer the root.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub follows: Option<String>,
        /// What in the input supports the claim.
        pub evidence: Vec<String>,
    }

    pub struct Risk {
        #[serde(deserialize_with = "open")]
        pub kind: RiskKind,
        /// The id of the rule that found it. Reports of the first release have none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rule: Option<String>,
        #[serde(deserialize_with = "open")]
        pub confidence: Confidence,
        #[serde(deserialize_with = "Severity::read")]
        pub severity: Severity,
        pub explanation: String,
        /// The reason for which `whyplan.toml` accepts it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub accepted: Option<String>,
    }

    /// A version that moves, or a provider release that bears on the change.
    pub struct VersionNote {
        pub attribute: String,
        #[serde(deserialize_with = "open")]
        pub kind: VersionKind,
        /// The id of the rule that found it. Reports of the first release have none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rule: Option<String>,
        pub from: Option<String>,
        pub to: Option<String>,
        /// Whether it will come back with no further edit.
        pub recurs: bool,
        pub explanation: String,
    }

    pub struct Fix {
        pub title: String,
        pub code: String,
        #[serde(deserialize_with = "open")]
        pub language: Language,
        /// What the fix gives up, or needs first.
        pub cost: String,
        /// A public report or manual page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub source: Option<String>,
    }

    /// One attribute that differs. It has either `lines`, or `before` and `after` as far as they exist.
    pub struct DiffRow {
        /// As HCL writes it. It continues into a decoded document.
        pub path: String,
        #[serde(deserialize_with = "open")]
        pub edit: Edit,
        #[serde(default, skip_serializing_if = "is_false")]
        pub forces: bool,
        /// The provider computes it afresh, or null becomes empty. Views fold it away.
        #[serde(default, skip_serializing_if = "is_false")]
        pub minor: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[serde(deserialize_with = "open_optional")]
        pub cause: Option<CauseKind>,
        /// The encodings that were undone, outermost first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub decoded: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub before: Option<Shown>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub after: Option<Shown>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub lines: Vec<DiffLine>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub note: Option<String>,
    }

    /// A value or line as people see it, with secrets masked.
    pub struct Shown {
        pub text: String,
        /// The text stands in for a value that is unknown, sensitive or not in the input.
        #[serde(default, skip_serializing_if = "is_false")]
        pub placeholder: bool,
        /// The words that differ from the other side, as `[start, end)` in UTF-8 bytes of `text`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub changed: Vec<[usize; 2]>,
    }

    pub struct DiffLine {
        #[serde(deserialize_with = "open")]
        pub edit: Edit,
        pub line: Shown,
    }

    pub struct Output {
        pub unit: Option<String>,
        pub name: String,
        #[serde(deserialize_with = "open")]
        pub action: Action,
        pub diff: Vec<DiffRow>,
    }

    pub struct Drift {
        pub unit: Option<String>,
        pub address: String,
        /// `update` or `delete`: what happened outside Terraform.
        #[serde(deserialize_with = "open")]
        pub action: Action,
        /// The plan undoes it, or a change depends on it.
        pub matters: bool,
        pub diff: Vec<DiffRow>,
    }

    pub struct Notice {
        pub unit: Option<String>,
        #[serde(deserialize_with = "open")]
        pub kind: NoticeKind,
        pub address: Option<String>,
        /// Plain text, with no markup. That of the kinds `upgrade` and `outlook` is sentences.
        pub message: String,
        /// What causes an error that is about no change, or that this is not known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub explanation: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub fixes: Vec<Fix>,
    }
}

impl Notice {
    #[doc(hidden)]
    pub fn new(kind: NoticeKind, message: String) -> Self {
        Self {
            unit: None,
            kind,
            address: None,
            message,
            explanation: None,
            fixes: Vec::new(),
        }
    }

    /// The paragraphs of a message that whyplan wrote. `None` where it quotes the input.
    #[doc(hidden)]
    pub fn paragraphs(&self) -> Option<impl Iterator<Item = &str>> {
        matches!(self.kind, NoticeKind::Upgrade | NoticeKind::Outlook)
            .then(|| self.message.split("\n\n"))
    }
}

impl Report {
    /// The value of the `schema` field that this release writes.
    pub const SCHEMA: u32 = 1;

    #[doc(hidden)]
    pub fn empty() -> Self {
        Self {
            schema: Self::SCHEMA,
            summary: Summary::default(),
            verdict: Verdict {
                severity: Severity::None,
                complete: true,
                headline: String::new(),
                accepted: 0,
            },
            warnings: Vec::new(),
            inputs: Vec::new(),
            stories: Vec::new(),
            changes: Vec::new(),
            outputs: Vec::new(),
            drift: Vec::new(),
            notices: Vec::new(),
            gone: Vec::new(),
            left_out: None,
            is_reopened: false,
        }
    }

    /// Positions in `changes`, worst first, and among equals in the order of the stories.
    pub(crate) fn worst_first(&self) -> Vec<usize> {
        let told = self.stories.iter().flat_map(|story| &story.changes);
        let mut order: Vec<usize> = told.copied().collect();
        tiny_sort::stable::sort_by_key(&mut order, |index| Reverse(self.changes[*index].severity));
        order
    }
}

impl DiffRow {
    pub fn new(path: String, edit: Edit) -> Self {
        Self {
            path,
            edit,
            forces: false,
            minor: false,
            cause: None,
            decoded: Vec::new(),
            before: None,
            after: None,
            lines: Vec::new(),
            note: None,
        }
    }

    /// The old and the new value, as far as the row has them.
    pub fn sides(&self) -> Vec<(Edit, &Shown)> {
        let before = self.before.iter().map(|value| (Edit::Remove, value));
        let after = self.after.iter().map(|value| (Edit::Add, value));
        before.chain(after).collect()
    }

    /// What a view in plain text says beside the row: how it was decoded, and an unfamiliar cause.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.decoded.is_empty() {
            remarks.push(format!("decoded from {}", self.decoded.join(", ")));
        }
        if let Some(cause) = &self.cause
            && !cause.is_familiar()
        {
            remarks.push(format!("cause: {}", cause.label()));
        }
        remarks
    }
}

impl Drift {
    /// False where only nulls became empty, so that nothing changed outside.
    pub fn is_real(&self) -> bool {
        self.matters || self.action != Action::Update || !self.diff.is_empty()
    }
}

impl Fix {
    /// The title and the cost, and the language where it is unfamiliar.
    pub fn sentences(&self) -> String {
        let mut sentences = format!("{}. {}", self.title, self.cost);
        if !self.language.is_familiar() {
            sentences += &format!(" The code is in {}.", self.language.phrase());
        }
        sentences
    }
}

impl Shown {
    pub const UNKNOWN: &str = "(known after apply)";

    pub fn plain(text: String) -> Self {
        Self {
            text,
            placeholder: false,
            changed: Vec::new(),
        }
    }

    /// The text in pieces, each with whether it is highlighted. A range that does not fit is
    /// ignored.
    pub fn pieces(&self) -> Vec<(&str, bool)> {
        let mut pieces = Vec::new();
        let mut done = 0;
        for &[start, end] in &self.changed {
            if let (Some(plain), Some(changed)) =
                (self.text.get(done..start), self.text.get(start..end))
            {
                pieces.extend([(plain, false), (changed, true)]);
                done = end;
            }
        }
        pieces.push((&self.text[done..], false));
        pieces.retain(|(text, _)| !text.is_empty());
        pieces
    }
}

impl Summary {
    /// The counts that are worth saying, in the words of Terraform's `Plan:` line.
    pub fn line(&self) -> String {
        let mut line = format!(
            "{} to add, {} to change, {} to destroy",
            self.add, self.change, self.destroy
        );
        for (count, verb) in [
            (self.import, "import"),
            (self.moved, "move"),
            (self.forget, "forget"),
        ] {
            if count > 0 {
                line.push_str(&format!(", {count} to {verb}"));
            }
        }
        line
    }
}

impl Change {
    /// The address, told apart from a current object at the same address.
    pub fn label(&self) -> String {
        match &self.deposed {
            Some(key) => format!("{} (deposed {key})", self.address),
            None => self.address.clone(),
        }
    }

    /// What became of it in the apply, and how it stands to the earlier plan, as far as that is known.
    pub fn history_labels(&self) -> impl Iterator<Item = &str> {
        let since = self.since.iter().map(Since::label);
        self.outcome.iter().map(Outcome::label).chain(since)
    }

    /// Says how it differs from an earlier plan, and of which attributes an empty list of risks proves nothing.
    pub fn caveat(&self) -> Option<String> {
        let names = |paths: &[String]| list(paths.iter().map(code), 4);
        let mut sentences = Vec::from_iter(self.since_note.clone());
        if !self.cannot_tell.is_empty() {
            let names = names(&self.cannot_tell);
            sentences.push(format!(
                "What becomes of {names} cannot be told until the apply."
            ));
        }
        if !self.not_judged.is_empty() {
            sentences.push(format!(
                "whyplan has not judged {}.",
                names(&self.not_judged)
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// What happens to the object, in a few words.
    pub fn action_label(&self) -> &str {
        match &self.action {
            Action::NoOp if self.imported => "import",
            Action::NoOp => "move",
            other => other.label(),
        }
    }
}
