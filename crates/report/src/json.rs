//! The one stored form of a report.

use std::{fmt, io};

use serde::Deserialize;

use crate::model::Report;
use crate::vocabulary::NEEDS_NEWER;

impl Report {
    /// The report as compact JSON. The same report always gives the same bytes.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has only string keys")
    }

    /// Writes what [`Self::to_json`] gives, without holding all of it in memory.
    #[doc(hidden)]
    pub fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, self)?)
    }

    /// Opens a report that any release wrote, unless its `schema` is above [`Self::SCHEMA`].
    /// Kinds that a later release added are kept by name, and fields that it added are dropped.
    pub fn from_json(text: &str) -> Result<Self, OpenError> {
        let report: Self = serde_json::from_str(text).map_err(|error| diagnose(text, &error))?;
        if report.schema > Self::SCHEMA {
            return Err(newer_format(report.schema));
        }
        // Views index `changes` by these.
        let mut positions = report.stories.iter().flat_map(|story| &story.changes);
        if positions.any(|index| *index >= report.changes.len()) {
            return Err(OpenError(
                "The report is damaged: a story names a change that is not there.".into(),
            ));
        }
        Ok(report)
    }
}

/// A stored report that cannot be opened. The message says why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenError(pub(crate) String);

impl fmt::Display for OpenError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for OpenError {}

fn diagnose(text: &str, error: &serde_json::Error) -> OpenError {
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
    }

    if let Ok(Header { schema }) = serde_json::from_str(text)
        && schema > Report::SCHEMA
    {
        return newer_format(schema);
    }
    // serde's own messages quote the input, so only ours are passed on.
    let message = error.to_string();
    if message.starts_with(NEEDS_NEWER) {
        return OpenError(message + ".");
    }
    let fault = if error.is_eof() { "cut off" } else { "damaged" };
    OpenError(format!(
        "The report is {fault} at line {}, column {}.",
        error.line(),
        error.column()
    ))
}

fn newer_format(schema: u32) -> OpenError {
    OpenError(format!(
        "This report has format {schema}, which needs a newer whyplan."
    ))
}
