//! `configuration`: references and constants, without source text, locals or `lifecycle`.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::LazyValue;
use super::document::text;
use crate::model::{
    Body, Expression, LazyBody, Mode, Module, ModuleCall, Plan, ResourceConfig, Setting, Text, Value,
    Variable,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Configuration<'a> {
    provider_config: Value,
    #[serde(borrow)]
    root_module: JsonModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonModule<'a> {
    variables: Value,
    outputs: Value,
    #[serde(borrow)]
    resources: Vec<JsonBlock<'a>>,
    #[serde(borrow)]
    module_calls: BTreeMap<Text, Box<JsonBlock<'a>>>,
}

/// A resource or a module call.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonBlock<'a> {
    mode: Text,
    #[serde(rename = "type")]
    resource_type: Text,
    name: Text,
    source: Value,
    #[serde(borrow)]
    expressions: Option<&'a RawValue>,
    count_expression: Option<Value>,
    for_each_expression: Option<Value>,
    depends_on: Value,
    #[serde(borrow)]
    module: Option<Box<JsonModule<'a>>>,
}

pub(super) fn read(source: &Rc<String>, configuration: Configuration<'_>, plan: &mut Plan) {
    let mut constants = Vec::new();
    for (_, provider) in configuration.provider_config.entries() {
        keep_constants(&body(provider.attribute("expressions")), &mut constants);
        let source = provider.attribute("full_name").as_str().or(provider.attribute("name").as_str());
        if let (Some(source), Some(constraint)) = (source, provider.attribute("version_constraint").as_str())
        {
            let constraints = &mut plan.provider_mut(source).constraints;
            if !constraints.iter().any(|known| known == constraint) {
                constraints.push(constraint.to_owned());
            }
        }
    }
    plan.config = Some(module(source, configuration.root_module, &mut constants));
    plan.other_values.push(Value::List(constants).into());
}

/// `constants` gathers literals under their argument's name: nothing marks a secret among them.
fn module(source: &Rc<String>, json: JsonModule<'_>, constants: &mut Vec<Value>) -> Module {
    let mut module = Module::default();
    for (name, variable) in json.variables.entries() {
        let sensitive = !variable.attribute("sensitive").is_zero();
        keep(name, variable.attribute("default"), sensitive, constants);
        module.variables.insert(name.into(), Variable { sensitive });
    }
    for (name, output) in json.outputs.entries() {
        if !output.attribute("sensitive").is_zero() {
            keep(name, output.attribute("expression").attribute("constant_value"), true, constants);
            module.sensitive_outputs.push(name.into());
        }
        module.outputs.insert(name.into(), expression(output.attribute("expression")));
    }
    let resources = json.resources.into_iter().map(|resource| {
        let mode = match resource.mode.as_str() {
            "data" => Mode::Data,
            "ephemeral" => Mode::Ephemeral,
            _ => Mode::Managed,
        };
        let config = ResourceConfig {
            body: resource
                .expressions
                .map(|raw| LazyBody::from_json(LazyValue::new(source, raw, &[])))
                .unwrap_or_default(),
            repetition: resource.repetition(),
            depends_on: resource.depends_on.items().iter().map(text).collect(),
            ..ResourceConfig::default()
        };
        (ResourceConfig::key(mode, &resource.resource_type, &resource.name), config)
    });
    module.resources = resources.collect();
    for (name, call) in json.module_calls {
        let call = ModuleCall {
            source: text(&call.source),
            arguments: body(
                &call.expressions.and_then(|raw| Value::from_json(raw.get())).unwrap_or_default(),
            ),
            repetition: call.repetition(),
            depends_on: call.depends_on.items().iter().map(text).collect(),
            module: self::module(source, *call.module.unwrap_or_default(), constants),
        };
        call.keep_constants(constants);
        module.calls.insert(name, call);
    }
    module
}

impl JsonBlock<'_> {
    fn repetition(&self) -> Option<Expression> {
        self.count_expression.as_ref().or(self.for_each_expression.as_ref()).map(expression)
    }
}

impl ModuleCall {
    pub(crate) fn keep_constants(&self, constants: &mut Vec<Value>) {
        for (name, setting) in self.arguments.iter() {
            if let Setting::Argument(Expression { constant: Some(value), .. }) = setting {
                keep(name, value, self.module.variables.get(name).is_some_and(|it| it.sensitive), constants);
            }
        }
    }
}

pub(crate) fn keep_constants(body: &Body, constants: &mut Vec<Value>) {
    for (name, setting) in body.iter() {
        match setting {
            Setting::Argument(Expression { constant: Some(value), .. }) => {
                keep(name, value, false, constants)
            }
            Setting::Argument(_) => {}
            Setting::Blocks(blocks) => blocks.iter().for_each(|block| keep_constants(block, constants)),
        }
    }
}

pub(crate) fn keep(name: &str, value: &Value, sensitive: bool, constants: &mut Vec<Value>) {
    if sensitive || matches!(value, Value::String(_) | Value::List(_) | Value::Map(_)) {
        let mut value = value.clone();
        if sensitive {
            value.mark();
        }
        constants.push(Value::Map(vec![(name.into(), value)].into()));
    }
}

pub(crate) fn body(json: &Value) -> Body {
    let settings = json.entries().map(|(name, json)| {
        let setting = match json {
            Value::List(blocks) => Setting::Blocks(blocks.iter().map(body).collect()),
            _ if is_expression(json) => Setting::Argument(expression(json)),
            _ => Setting::Blocks(vec![body(json)]),
        };
        (name.into(), setting)
    });
    settings.collect()
}

/// A single nested block is an object too, and may have an argument named `references`.
fn is_expression(json: &Value) -> bool {
    json.entries().all(|(name, value)| {
        name == "constant_value"
            || (name == "references" && value.items().iter().any(|it| it.as_str().is_some()))
    })
}

fn expression(json: &Value) -> Expression {
    let mut references: Vec<String> = Vec::new();
    let mut previous = "";
    for reference in json.attribute("references").items().iter().filter_map(Value::as_str) {
        // From 1.0.1 each reference is followed by its prefixes, which say nothing more.
        let is_prefix = previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '[']));
        if !is_prefix {
            references.push(reference.to_owned());
        }
        previous = reference;
    }
    let constant = json.as_map().and_then(|map| map.get("constant_value")).cloned();
    Expression { references, constant, ..Expression::default() }
}
