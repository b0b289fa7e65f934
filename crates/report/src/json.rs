//! The one stored form of a report.

use std::{fmt, io};

use serde::Deserialize;

use crate::Report;

/// A stored report that cannot be opened. The message says why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenError(pub(crate) String);

/// A report that was made earlier, perhaps by someone else.
#[doc(hidden)]
pub enum Stored {
    Json(String),
    /// The payload of a link.
    Link(String),
}

impl Stored {
    pub fn open(&self) -> Result<Report, OpenError> {
        let report = match self {
            Self::Json(text) => Report::from_json(text),
            Self::Link(payload) => crate::link::decode(payload),
        };
        report.map(|report| Report {
            is_reopened: true,
            ..report
        })
    }
}

impl Report {
    /// The value of the `schema` field that this release writes.
    pub const SCHEMA: u32 = 1;

    /// The report as compact JSON. The same report always gives the same bytes.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has only string keys")
    }

    /// Writes what [`Self::to_json`] gives, without holding all of it in memory.
    #[doc(hidden)]
    pub fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, self)?)
    }

    /// Opens a report that this or an earlier release wrote.
    pub fn from_json(text: &str) -> Result<Self, OpenError> {
        #[derive(Deserialize)]
        struct Header {
            schema: u32,
        }

        let report = serde_json::from_str::<Self>(text);
        let schema = report
            .as_ref()
            .map(|it| it.schema)
            .or_else(|_| serde_json::from_str(text).map(|it: Header| it.schema));
        if let Some(schema) = schema.ok().filter(|schema| *schema > Self::SCHEMA) {
            return Err(OpenError(format!(
                "This report has format {schema}, which needs a newer whyplan."
            )));
        }
        let report = report.map_err(|error| {
            let fault = if error.is_eof() { "cut off" } else { "damaged" };
            OpenError(format!(
                "The report is {fault} at line {}, column {}.",
                error.line(),
                error.column()
            ))
        })?;
        // Views index `changes` by these.
        if report
            .stories
            .iter()
            .flat_map(|story| &story.changes)
            .any(|index| *index >= report.changes.len())
        {
            return Err(OpenError(
                "The report is damaged: a story names a change that is not there.".into(),
            ));
        }
        Ok(report)
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for OpenError {}
