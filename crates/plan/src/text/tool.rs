//! The lines that show whether Terraform or OpenTofu ran. A mere mention of either in prose is none.

use crate::lock_file;
use crate::model::Tool;

/// A plan's own sentences, by what stands before and after the program's name.
const PLAN_SENTENCES: &[(&str, &str)] = &[
    ("", " used the selected providers"),
    ("", " will perform the following actions"),
    ("", " planned the following actions"),
    ("", " has compared your real infrastructure"),
    ("", " has checked that the real remote objects"),
    ("", " detected the following changes"),
    ("Planning failed. ", " encountered an error"),
    (
        "You can apply this plan to save these new output values to the ",
        "",
    ),
];

/// What `version` and `init` print.
const SETUP_SENTENCES: &[(&str, &str)] = &[
    ("", " v0."),
    ("", " v1."),
    ("", " has been successfully initialized"),
];

/// The program that wrote this line of a plan.
pub(super) fn of_plan_line(content: &str) -> Option<Tool> {
    named_in(content, PLAN_SENTENCES)
}

/// The program that wrote this line of a lock file, of `version` or of `init`.
pub(super) fn of_setup_line(content: &str) -> Option<Tool> {
    named_in(content, SETUP_SENTENCES)
        .or_else(|| lock_file::tool(content))
        .or_else(|| Tool::of_provider(content.strip_prefix("provider ")?))
}

fn named_in(content: &str, sentences: &[(&str, &str)]) -> Option<Tool> {
    sentences.iter().find_map(|(before, after)| {
        let rest = content.strip_prefix(before)?;
        let (tool, rest) = match rest.strip_prefix("OpenTofu") {
            Some(rest) => (Tool::OpenTofu, rest),
            None => (Tool::Terraform, rest.strip_prefix("Terraform")?),
        };
        rest.starts_with(after).then_some(tool)
    })
}
