//! What a reader returns.

use crate::model::{Diagnostic, Plan, Provider, Tool};

/// What Terraform wrote into one file or paste.
#[derive(Default)]
pub(crate) struct Content {
    pub plans: Vec<Plan>,
    /// Provider versions that belong to no one plan.
    pub versions: Vec<Provider>,
    /// The program that the lines around the plans show.
    pub tool: Option<Tool>,
    pub apply_errors: Vec<Diagnostic>,
}

impl Content {
    /// Takes what only the text says, from a log that has the same plans as text too.
    pub fn add_from_log(&mut self, log: Self) {
        let providers = log.plans.into_iter().flat_map(|plan| plan.providers);
        self.versions.extend(log.versions);
        self.versions
            .extend(providers.filter(|provider| provider.version.is_some()));
        self.apply_errors.extend(log.apply_errors);
        self.tool = self.tool.or(log.tool);
        for plan in &mut self.plans {
            plan.learn_tool(self.tool);
        }
    }
}
