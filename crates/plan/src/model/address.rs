//! Resource instance addresses, such as `module.a["x"].data.t.n[0]`.

use std::fmt::{self, Write};

use super::quoting::{hcl_string, take_hcl_string};
use super::{Path, Step, Text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// As the plan spells it.
    pub text: String,
    pub modules: Vec<ModuleStep>,
    pub mode: Mode,
    pub resource_type: Text,
    pub name: Text,
    pub key: Option<Key>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ModuleStep {
    pub name: Text,
    pub key: Option<Key>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Index(usize),
    Name(Text),
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let mut traversal = Traversal::new(text);
        let address = traversal.address(text.to_owned())?;
        traversal.rest.is_empty().then_some(address)
    }

    pub fn new(
        modules: Vec<ModuleStep>,
        mode: Mode,
        resource_type: &str,
        name: &str,
        key: Option<Key>,
    ) -> Self {
        let (resource_type, name) = (resource_type.into(), name.into());
        let mut address = Self {
            text: String::new(),
            modules,
            mode,
            resource_type,
            name,
            key,
        };
        address.text = address.spelled(true, true);
        address
    }

    /// The note on a plan that has [`Self::unnamed`].
    pub(crate) const UNNAMED: &str = "The paste does not name the resource that these attributes \
                                      belong to. Copy it from its `#` line on.";

    /// Stands for the resource of a paste that names none.
    pub(crate) fn unnamed() -> Self {
        Self::new(Vec::new(), Mode::Managed, "unnamed", "resource", None)
    }

    pub fn is_unnamed(&self) -> bool {
        self.text == "unnamed.resource"
    }

    /// Splits a reference such as `t.n[0].id` into the address and the attribute.
    pub fn parse_reference(text: &str) -> Option<(Self, Path)> {
        let mut traversal = Traversal::new(text);
        let mut address = traversal.address(String::new())?;
        address.text = address.spelled(true, true);
        Some((address, traversal.path()?))
    }

    /// What this address means when it is written inside the module instance `modules`.
    pub fn within(self, modules: &[ModuleStep]) -> Self {
        Self::new(
            [modules, &self.modules].concat(),
            self.mode,
            &self.resource_type,
            &self.name,
            self.key,
        )
    }

    /// The address in HCL's own quoting, whatever the input wrote: safe to put in code.
    pub fn canonical(&self) -> String {
        self.spelled(true, true)
    }

    /// The address without its own instance key.
    pub fn resource(&self) -> String {
        self.spelled(true, false)
    }

    /// The address without any key: the block in the source that all these instances share.
    pub fn block(&self) -> String {
        self.spelled(false, false)
    }

    pub fn has_any_key(&self) -> bool {
        self.key.is_some() || self.modules.iter().any(|step| step.key.is_some())
    }

    /// The module instance; empty at the root.
    pub fn module(&self) -> String {
        let mut text = String::new();
        write_modules(&mut text, &self.modules, true);
        text.pop();
        text
    }

    pub fn provider_prefix(&self) -> &str {
        let end = self.resource_type.bytes().position(|byte| byte == b'_');
        &self.resource_type[..end.unwrap_or(self.resource_type.len())]
    }

    fn spelled(&self, module_keys: bool, own_key: bool) -> String {
        let mut text = String::with_capacity(self.text.len().max(64));
        write_modules(&mut text, &self.modules, module_keys);
        text.extend([self.mode.prefix(), &self.resource_type, ".", &self.name]);
        if own_key && let Some(key) = &self.key {
            let _ = write!(text, "{key}");
        }
        text
    }
}

impl Mode {
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Managed => "",
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
        }
    }
}

impl ModuleStep {
    /// Splits `module.NAME[KEY].OUTPUT…` into the call and what follows it.
    pub fn parse_reference(text: &str) -> Option<(Self, Path)> {
        let mut traversal = Traversal::new(text.strip_prefix("module.")?);
        Some((traversal.module_step()?, traversal.path()?))
    }
}

fn write_modules(text: &mut String, modules: &[ModuleStep], keys: bool) {
    for step in modules {
        text.extend(["module.", &step.name]);
        if keys && let Some(key) = &step.key {
            let _ = write!(text, "{key}");
        }
        text.push('.');
    }
}

/// Names and keys, read from left to right. Each method gives `None` for text that does not fit.
struct Traversal<'a> {
    rest: &'a str,
    is_at_start: bool,
}

impl<'a> Traversal<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            is_at_start: true,
        }
    }

    fn address(&mut self, text: String) -> Option<Address> {
        let mut modules = Vec::new();
        let mut word = self.name()?;
        while word == "module" {
            // Most addresses have one or two, and a large plan has many addresses.
            modules.reserve_exact(1);
            modules.push(self.module_step()?);
            word = self.name()?;
        }
        let (mode, resource_type) = match word {
            "data" => (Mode::Data, self.name()?),
            "ephemeral" => (Mode::Ephemeral, self.name()?),
            _ => (Mode::Managed, word),
        };
        let (resource_type, name) = (resource_type.into(), self.name()?.into());
        Some(Address {
            text,
            modules,
            mode,
            resource_type,
            name,
            key: self.key()?,
        })
    }

    fn module_step(&mut self) -> Option<ModuleStep> {
        Some(ModuleStep {
            name: self.name()?.into(),
            key: self.key()?,
        })
    }

    /// All that is left.
    fn path(mut self) -> Option<Path> {
        let mut steps = Vec::new();
        while !self.rest.is_empty() {
            steps.push(match self.key()? {
                Some(Key::Index(index)) => Step::Index(index),
                Some(Key::Name(name)) => Step::Key(name),
                None => Step::key(self.name()?),
            });
        }
        Some(Path(steps))
    }

    fn name(&mut self) -> Option<&'a str> {
        let word = if std::mem::take(&mut self.is_at_start) {
            self.rest
        } else {
            self.rest.strip_prefix('.')?
        };
        let is_name_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        let length = word
            .find(|letter| !is_name_part(letter))
            .unwrap_or(word.len());
        let name;
        (name, self.rest) = word.split_at(length);
        Some(name).filter(|name| !name.is_empty())
    }

    /// `Some(None)` where no key stands.
    fn key(&mut self) -> Option<Option<Key>> {
        let Some(inside) = self.rest.strip_prefix('[') else {
            return Some(None);
        };
        let (key, after) = match take_hcl_string(inside) {
            Some((name, after)) => (Key::Name(name.into()), after),
            None => {
                let (digits, after) = inside.split_at(inside.find(']')?);
                (Key::Index(digits.parse().ok()?), after)
            }
        };
        self.rest = after.strip_prefix(']')?;
        Some(Some(key))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(out, "[{index}]"),
            Self::Name(name) => write!(out, "[{}]", hcl_string(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_imitate_the_rest_of_an_address() {
        let text = r#"module.site["eu\"].module.x[\"y"].data.t.page["$${a}\n"]"#;
        let address = Address::parse(text).unwrap();
        assert_eq!(
            address.modules[0].key,
            Some(Key::Name("eu\"].module.x[\"y".into()))
        );
        assert_eq!(address.key, Some(Key::Name("${a}\n".into())));
        assert_eq!(address.block(), "module.site.data.t.page");
        assert_eq!(address.spelled(true, true), text);
    }

    #[test]
    fn a_reference_splits_into_address_and_attribute() {
        let (address, attribute) = Address::parse_reference("aws_lb.web[0].subnets[1].id").unwrap();
        assert_eq!(
            (address.text.as_str(), attribute.to_string().as_str()),
            ("aws_lb.web[0]", "subnets[1].id")
        );
    }

    #[test]
    fn other_text_is_no_address() {
        for text in [
            "", "a", "a.", "a.b.c", "a.b[", "a.b[\"x]", "module.a", "a.b c", "a.b[-1]",
        ] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
