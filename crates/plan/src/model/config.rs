//! The configuration that was planned, as far as the input shows it.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use super::{Address, LazyValue, Mode, ModuleStep, Table, Text, Value};
use crate::json;

#[derive(Debug, Default)]
pub struct Module {
    /// By [`ResourceConfig::key`].
    pub resources: Table<ResourceConfig>,
    pub calls: Table<ModuleCall>,
    pub outputs: Table<Expression>,
    pub sensitive_outputs: Vec<Text>,
    pub variables: Table<Variable>,
    /// Empty in plan JSON, where `local.x` is a dead end.
    pub locals: Table<Expression>,
}

#[derive(Debug, Default)]
pub struct ResourceConfig {
    pub body: LazyBody,
    /// The `count` or `for_each` expression.
    pub repetition: Option<Box<Expression>>,
    pub depends_on: Vec<String>,
    /// Empty in plan JSON, which omits `lifecycle`.
    pub replace_triggered_by: Vec<String>,
    pub prevents_destroy: bool,
    /// Plan JSON leaves `dynamic` blocks out, so that they look like an argument that is not set.
    pub shows_dynamic_blocks: bool,
    pub location: Option<Rc<Location>>,
}

#[derive(Debug, Default)]
pub struct ModuleCall {
    pub source: String,
    pub arguments: Body,
    pub repetition: Option<Box<Expression>>,
    pub depends_on: Vec<String>,
    pub module: Module,
}

#[derive(Debug, Default)]
pub struct Variable {
    pub sensitive: bool,
}

/// Arguments and nested blocks by name.
pub type Body = Table<Setting>;

/// A body that is parsed when first asked for, since most blocks of a large plan do not change.
#[derive(Debug, Default)]
pub struct LazyBody {
    json: Option<LazyValue>,
    parsed: OnceCell<Body>,
}

impl LazyBody {
    pub(crate) fn from_json(json: LazyValue) -> Self {
        Self {
            json: Some(json),
            parsed: OnceCell::new(),
        }
    }

    pub(crate) fn extend(&mut self, more: impl Iterator<Item = (Text, Setting)>) {
        let mut body = self.parsed.take().unwrap_or_default();
        body.extend(more);
        self.parsed = body.into();
    }

    /// The literals, each under its argument's name, unless `is_of_interest` rules the unparsed text out.
    pub fn constants(&self, is_of_interest: impl Fn(&str) -> bool) -> Vec<Value> {
        let mut constants = Vec::new();
        match &self.json {
            Some(json)
                if json
                    .unmarked_json()
                    .is_some_and(|text| !is_of_interest(text)) => {}
            Some(json) => json::keep_constants(&json::parse_body(json), &mut constants),
            None => json::keep_constants(self, &mut constants),
        }
        constants
    }
}

impl Deref for LazyBody {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.parsed
            .get_or_init(|| self.json.as_ref().map(json::parse_body).unwrap_or_default())
    }
}

#[derive(Debug)]
pub enum Setting {
    Argument(Expression),
    Blocks(Vec<Body>),
}

#[derive(Debug, Default, Clone)]
pub struct Expression {
    /// Such as `var.x` or `aws_vpc.main.id`, relative to the module.
    pub references: Vec<String>,
    /// Set for a literal. With no references either, the expression is a function call.
    pub constant: Option<Value>,
    /// Such as `timestamp()`. Plan JSON names no functions.
    pub impure_calls: Vec<String>,
    pub location: Option<Rc<Location>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

impl Module {
    pub fn descend(&self, modules: &[ModuleStep]) -> Option<&Self> {
        modules.iter().try_fold(self, |module, step| {
            module.calls.get(&step.name).map(|call| &call.module)
        })
    }

    /// The call that makes the innermost of `modules`.
    pub fn call(&self, modules: &[ModuleStep]) -> Option<&ModuleCall> {
        let (last, parents) = modules.split_last()?;
        self.descend(parents)?.calls.get(&last.name)
    }

    pub fn resource(&self, address: &Address) -> Option<&ResourceConfig> {
        let key = ResourceConfig::key(address.mode, &address.resource_type, &address.name);
        self.descend(&address.modules)?.resources.get(&key)
    }
}

impl ResourceConfig {
    /// The block's address within its module.
    pub(crate) fn key(mode: Mode, resource_type: &str, name: &str) -> Text {
        [mode.prefix(), resource_type, ".", name]
            .into_iter()
            .collect()
    }
}

impl ModuleCall {
    /// Whether the module's source is in the caller's own repository, where they can edit it.
    pub fn is_local(&self) -> bool {
        ["./", "../", ".\\", "..\\"]
            .iter()
            .any(|prefix| self.source.starts_with(prefix))
    }
}
