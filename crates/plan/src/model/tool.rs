//! The two programs that make plans.

/// Input that shows no sign of OpenTofu counts as Terraform's.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Terraform,
    OpenTofu,
}

impl Tool {
    /// The sign in a provider's full address. Terraform's registry is none: configurations that
    /// name it outright go on doing so under OpenTofu.
    pub(crate) fn of_provider(address: &str) -> Option<Self> {
        address
            .starts_with("registry.opentofu.org/")
            .then_some(Self::OpenTofu)
    }
}
