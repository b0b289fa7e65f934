//! Names that the configuration's author or a tool chose. Each is made from a part of the plan
//! that is no value, and `publish` still masks it.

use std::rc::Rc;

use whyplan_knowledge::Release;
use whyplan_plan::{Action, Address, Key, Location, ModuleCall, ModuleStep};

use crate::diff::Label;
use crate::graph::{Reference, Source};

/// A sentence shows it as code, and HCL as a quoted string.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name(Rc<str>);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The address without its own instance key.
    pub fn of_resource(address: &Address) -> Self {
        Self(address.resource().into())
    }

    pub fn of_module(address: &Address) -> Self {
        Self(address.module().into())
    }

    pub fn of_type(address: &Address) -> Self {
        Self(address.resource_type.as_str().into())
    }

    /// The second label of the resource's block.
    pub fn of_block(address: &Address) -> Self {
        Self(address.name.as_str().into())
    }

    /// A name for a new object in the cloud, after the block: `main-db-final`.
    pub fn after_block(address: &Address, ending: &'static str) -> Self {
        Self(format!("{}{ending}", address.name.replace('_', "-")).into())
    }

    pub fn of_key(key: &Key) -> Self {
        Self(key.to_string().into())
    }

    /// The label of a `module` block.
    pub fn of_call(step: &ModuleStep) -> Self {
        Self(step.name.as_str().into())
    }

    /// `module.NAME`.
    pub fn of_call_address(step: &ModuleStep) -> Self {
        Self(format!("module.{}", step.name).into())
    }

    pub fn of_module_source(call: &ModuleCall) -> Self {
        Self(call.source.as_str().into())
    }

    pub fn of_file(location: &Location) -> Self {
        Self(location.file.as_str().into())
    }

    /// As the plan spells an action that this release does not know.
    pub fn of_action(action: &Action) -> Option<Self> {
        match action {
            Action::Unfamiliar(words) => Some(Self(words.as_str().into())),
            _ => None,
        }
    }

    pub fn of_provider(release: &Release) -> Self {
        Self(release.name.as_str().into())
    }

    pub fn of_provider_source(release: &Release) -> Option<Self> {
        Some(Self(release.source.as_deref()?.into()))
    }

    pub fn of_constraint(release: &Release) -> Option<Self> {
        Some(Self(release.constraint.as_deref()?.into()))
    }

    /// `ADDRESS.ATTRIBUTE`, for a top-level attribute.
    pub fn of_attribute(address: &Address, attribute: &Label) -> Option<Self> {
        Some(Self(format!("{address}.{}", attribute.as_name()?).into()))
    }

    pub(super) fn of_reference(reference: &Reference) -> Self {
        Self(reference.as_str().into())
    }

    pub(super) fn of_source(source: &Source) -> Self {
        if source.attribute.is_empty() {
            return Self(source.address.text.as_str().into());
        }
        Self(format!("{}.{}", source.address, source.attribute).into())
    }
}
