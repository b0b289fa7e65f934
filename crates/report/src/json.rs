//! The one stored form of a report.

use std::fmt;

use serde::Deserialize;

use crate::Report;

/// A stored report that cannot be opened. The message says why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenError(pub(crate) String);

impl Report {
    /// The value of the `schema` field that this release writes.
    pub const SCHEMA: u32 = 1;

    /// The report as compact JSON. The same report always gives the same bytes.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has only string keys")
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
            return Err(OpenError(format!("This report has format {schema}, which needs a newer whyplan.")));
        }
        let report = report.map_err(|error| {
            let fault = if error.is_eof() { "cut off" } else { "damaged" };
            OpenError(format!("The report is {fault} at line {}, column {}.", error.line(), error.column()))
        })?;
        // Views index `changes` by these.
        if report.stories.iter().flat_map(|story| &story.changes).any(|index| *index >= report.changes.len())
        {
            return Err(OpenError("The report is damaged: a story names a change that is not there.".into()));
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
