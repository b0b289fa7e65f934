//! What an input is for, and how its content tells.

mod diff;

pub(crate) use self::diff::is_diff;
use crate::error::Problem;
use crate::source_kind::SourceKind;
use crate::{run, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What Terraform wrote in this run: plans, provider versions and an apply's errors. One log
    /// may hold all three.
    Run,
    /// A file that was planned.
    Source(SourceKind),
    /// What was edited, as a unified diff.
    Edit,
    /// The same, where the sources' names are known to start where the diff's do.
    AlignedEdit,
    /// A plan, stored report or link from before. Only the caller can know that it is one.
    Earlier { was_applied: bool },
}

impl Role {
    /// In doubt it is a run: a plan that is taken for anything else would miss the verdict.
    pub(crate) fn of(name: Option<&str>, content: &str) -> Self {
        if is_diff(content) && !text::has_plan(content) {
            return Self::Edit;
        }
        let named = name.and_then(SourceKind::of_name);
        // People do save a plan as `plan.tf` or `plan.tf.json`, so a name alone proves nothing.
        let kind = match named {
            Some(kind) => kind.fits(content).then_some(kind),
            None => SourceKind::of_content(content),
        };
        let Some(kind) = kind else {
            return Self::Run;
        };
        // A heredoc in a source can pass for a few lines of a plan, and a paste can go on with real ones.
        let is_source = if named.is_some() && !kind.is_json() {
            !text::has_plan(content)
        } else {
            matches!(
                run::read(content),
                Err(Problem::NoPlan | Problem::OtherJson)
            )
        };
        if is_source {
            Self::Source(kind)
        } else {
            Self::Run
        }
    }
}
