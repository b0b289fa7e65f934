//! What a reader returns.

use crate::model::{Plan, Provider};

/// What Terraform wrote into one file or paste.
#[derive(Default)]
pub(crate) struct Content {
    pub plans: Vec<Plan>,
    /// Provider versions that belong to no one plan.
    pub versions: Vec<Provider>,
}
