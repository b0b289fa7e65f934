//! The configuration that was planned, as far as the input shows it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

use super::{Address, Hidden, Location, Mode, ModuleStep, Text, Value};

#[derive(Debug, Default)]
pub struct Module {
    /// By [`ResourceConfig::key`].
    pub resources: BTreeMap<Text, ResourceConfig>,
    pub calls: BTreeMap<String, ModuleCall>,
    pub outputs: BTreeMap<Text, Expression>,
    pub sensitive_outputs: Vec<Text>,
    pub variables: BTreeMap<Text, Variable>,
    /// Empty in plan JSON, where `local.x` is a dead end.
    pub locals: BTreeMap<Text, Expression>,
}

#[derive(Debug, Default)]
pub struct ResourceConfig {
    pub body: LazyBody,
    /// The key of its provider's configuration. Only plan JSON has it.
    pub provider: Option<Text>,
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
    /// In the root module, what the run gave it. In any other, its default.
    pub value: Option<Value>,
    /// The line that gives a variable of the root module its value.
    pub location: Option<Rc<Location>>,
}

/// Arguments and nested blocks by name.
pub type Body = BTreeMap<Text, Setting>;

/// A body from JSON is parsed when first asked for, since most blocks of a large plan do not change.
#[derive(Debug)]
pub enum LazyBody {
    /// The calls of one module share theirs.
    Json(Rc<JsonBody>),
    Source(Body),
}

#[derive(Debug)]
pub struct JsonBody {
    pub(crate) text: Box<str>,
    pub(crate) parse: fn(&str) -> Body,
    pub(crate) parsed: OnceCell<Body>,
}

impl Default for LazyBody {
    fn default() -> Self {
        Self::Source(Body::new())
    }
}

impl LazyBody {
    /// As an object, in which all that is no literal is hidden.
    pub fn literals(&self) -> Value {
        literals(self)
    }

    /// An override file adds to a body from the sources.
    pub(crate) fn extend(&mut self, more: impl Iterator<Item = (Text, Setting)>) {
        if let Self::Source(body) = self {
            body.extend(more);
        }
    }
}

fn literals(body: &Body) -> Value {
    let value = |setting: &Setting| match setting {
        Setting::Argument(expression) => {
            let hidden = Value::Hidden(Hidden::Unchanged);
            expression.constant.clone().unwrap_or(hidden)
        }
        Setting::Blocks(blocks) => Value::List(blocks.iter().map(literals).collect()),
    };
    let entries = body
        .iter()
        .map(|(name, setting)| (name.clone(), value(setting)));
    Value::Map(entries.collect())
}

impl Deref for LazyBody {
    type Target = Body;

    fn deref(&self) -> &Body {
        match self {
            Self::Json(json) => json.parsed.get_or_init(|| (json.parse)(&json.text)),
            Self::Source(body) => body,
        }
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
    /// It is one reference and nothing else. Plan JSON does not say.
    pub is_reference: bool,
    /// Such as `timestamp()`. Plan JSON names no functions.
    pub impure_calls: Vec<String>,
    pub location: Option<Rc<Location>>,
}

impl Module {
    pub fn descend(&self, modules: &[ModuleStep]) -> Option<&Self> {
        modules.iter().try_fold(self, |module, step| {
            module
                .calls
                .get(step.name.as_str())
                .map(|call| &call.module)
        })
    }

    /// The call that makes the innermost of `modules`.
    pub fn call(&self, modules: &[ModuleStep]) -> Option<&ModuleCall> {
        let (last, parents) = modules.split_last()?;
        self.descend(parents)?.calls.get(last.name.as_str())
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
        is_local_source(&self.source)
    }
}

pub fn is_local_source(source: &str) -> bool {
    let mut prefixes = ["./", "../", ".\\", "..\\"].iter();
    prefixes.any(|prefix| source.starts_with(prefix)) || matches!(source, "." | "..")
}
