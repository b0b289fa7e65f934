//! A report in either of the forms in which people keep one.

use crate::json::OpenError;
use crate::link;
use crate::model::Report;

/// A report that was made earlier, perhaps by someone else.
#[doc(hidden)]
pub enum Stored {
    Json(String),
    /// The payload of a link.
    Link(String),
}

impl Stored {
    pub fn open(&self) -> Result<Report, OpenError> {
        let mut report = match self {
            Self::Json(text) => Report::from_json(text)?,
            Self::Link(payload) => link::decode(payload)?,
        };
        report.is_reopened = true;
        Ok(report)
    }
}
