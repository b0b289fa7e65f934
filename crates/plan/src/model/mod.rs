//! The plan as every reader fills it. It records what the input knows, never which reader ran.

mod address;
mod change;
mod config;
mod path;
mod value;

pub use address::{Address, Key, Mode, ModuleStep, hcl_string};
pub use change::{Action, Import, Order, OutputChange, Reason, ResourceChange};
pub use config::{Body, Expression, Location, Module, ModuleCall, ResourceConfig, Setting, Variable};
pub use path::{Path, Step, is_identifier};
pub use value::{Hidden, Map, Text, Value};

pub use crate::json::LazyValue;

/// One run of `plan`. It holds secrets in clear.
#[derive(Debug, Default)]
pub struct Plan {
    /// The plan's name, where there are several.
    pub unit: Option<String>,
    pub form: Form,
    pub tool_version: Option<String>,
    /// Made by Terraform 0.11 or earlier, which prints an unknown number as 0.
    pub legacy: bool,
    pub providers: Vec<Provider>,
    pub changes: Vec<ResourceChange>,
    /// From the last saved state to the refreshed object.
    pub drift: Vec<ResourceChange>,
    /// Whether an attribute that `drift` lacks is known not to have changed since the last apply.
    pub lists_all_drift: bool,
    /// The plan only updates the state to match what exists.
    pub refresh_only: bool,
    pub outputs: Vec<OutputChange>,
    /// Resources that the plan leaves alone, and data sources that it has read.
    pub untouched: Vec<Object>,
    pub failed_checks: Vec<FailedCheck>,
    pub invocations: Vec<Invocation>,
    /// Attributes that something changing refers to. The plan does not say what, and over-reports.
    pub relevant: Vec<(Address, Path)>,
    pub config: Option<Module>,
    /// Values that no report shows, kept because a secret among them may have a copy elsewhere.
    pub other_values: Vec<LazyValue>,
    pub gaps: Vec<Gap>,
    /// Oddities of the input that hide nothing.
    pub notes: Vec<String>,
}

/// The form of the input. It is for the reader's information; rules do not consult it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    #[default]
    Json,
}

/// A reason why the changes that were read may not be all that an apply would do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gap {
    Errored,
    Targeted,
    /// Resources whose planning was put off to a later run, each with the reason.
    Deferred(Vec<(String, String)>),
    /// Something that this release does not understand, as a noun phrase, and its name in the input.
    Unfamiliar(&'static str, Option<String>),
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Provider {
    /// `NAMESPACE/TYPE`, or only `TYPE` where the input gives no more. The host is dropped, because
    /// Terraform, OpenTofu and mirrors use different hosts for the same provider.
    pub source: String,
    pub version: Option<String>,
    pub constraints: Vec<String>,
}

#[derive(Debug)]
pub struct Object {
    pub address: Address,
    pub value: LazyValue,
}

#[derive(Debug)]
pub struct FailedCheck {
    pub address: String,
    pub messages: Vec<String>,
}

/// An `action` block that the apply will run.
#[derive(Debug)]
pub struct Invocation {
    pub address: String,
    pub triggered_by: Option<String>,
}

impl Plan {
    /// The provider of `change`: the one that it names, or else the one that its type starts with.
    pub fn provider_of(&self, change: &ResourceChange) -> Option<&Provider> {
        let source = change.provider.as_deref().unwrap_or_else(|| change.address.provider_prefix());
        self.providers.iter().find(|provider| provider.matches(source))
    }

    pub(crate) fn provider_mut(&mut self, source: &str) -> &mut Provider {
        let source = Provider::without_host(source);
        let index = self.providers.iter().position(|known| known.matches(source)).unwrap_or_else(|| {
            self.providers.push(Provider { source: source.to_owned(), ..Provider::default() });
            self.providers.len() - 1
        });
        &mut self.providers[index]
    }

    pub(crate) fn add_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }
}

impl Provider {
    /// The short name, such as `aws`.
    pub fn name(&self) -> &str {
        last_segment(&self.source)
    }

    pub(crate) fn without_host(source: &str) -> &str {
        source.rmatch_indices('/').nth(1).map_or(source, |(slash, _)| &source[slash + 1..])
    }

    pub(crate) fn matches(&self, source: &str) -> bool {
        if self.source.contains('/') && source.contains('/') {
            self.source.eq_ignore_ascii_case(source)
        } else {
            self.name() == last_segment(source)
        }
    }
}

fn last_segment(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}
