//! `configuration`: references and constants, without source text, locals or `lifecycle`.

use super::document::text;
use crate::model::{
    Body, Expression, Mode, Module, ModuleCall, Plan, ResourceConfig, Setting, Text, Value, Variable,
};

pub(super) fn read(configuration: &Value, plan: &mut Plan) {
    let mut constants = Vec::new();
    for (_, provider) in configuration.attribute("provider_config").entries() {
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
    plan.config = Some(module(configuration.attribute("root_module"), &mut constants));
    plan.other_values.push(Value::List(constants).into());
}

/// `constants` gathers literals under their argument's name: nothing marks a secret among them.
fn module(json: &Value, constants: &mut Vec<Value>) -> Module {
    let mut module = Module::default();
    for (name, variable) in json.attribute("variables").entries() {
        let sensitive = !variable.attribute("sensitive").is_zero();
        keep(name, variable.attribute("default"), sensitive, constants);
        module.variables.insert(name.into(), Variable { sensitive });
    }
    for (name, output) in json.attribute("outputs").entries() {
        let expression = expression(output.attribute("expression"));
        if !output.attribute("sensitive").is_zero() {
            keep(name, output.attribute("expression").attribute("constant_value"), true, constants);
            module.sensitive_outputs.push(name.into());
        }
        module.outputs.insert(name.into(), expression);
    }
    for resource in json.attribute("resources").items() {
        let mode = match resource.attribute("mode").as_str() {
            Some("data") => Mode::Data,
            Some("ephemeral") => Mode::Ephemeral,
            _ => Mode::Managed,
        };
        let config = ResourceConfig {
            body: body(resource.attribute("expressions")),
            repetition: repetition(resource),
            depends_on: depends_on(resource),
            ..ResourceConfig::default()
        };
        keep_constants(&config.body, constants);
        let word = |name| Text::from(resource.attribute(name).as_str().unwrap_or_default());
        module.resources.insert((mode, word("type"), word("name")), config);
    }
    for (name, call) in json.attribute("module_calls").entries() {
        let call = ModuleCall {
            source: text(call.attribute("source")),
            arguments: body(call.attribute("expressions")),
            repetition: repetition(call),
            depends_on: depends_on(call),
            module: self::module(call.attribute("module"), constants),
        };
        call.keep_constants(constants);
        module.calls.insert(name.into(), call);
    }
    module
}

impl ModuleCall {
    pub(crate) fn keep_constants(&self, constants: &mut Vec<Value>) {
        for (name, setting) in &self.arguments {
            if let Setting::Argument(Expression { constant: Some(value), .. }) = setting {
                keep(name, value, self.module.variables.get(name).is_some_and(|it| it.sensitive), constants);
            }
        }
    }
}

pub(crate) fn keep_constants(body: &Body, constants: &mut Vec<Value>) {
    for (name, setting) in body {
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

fn body(json: &Value) -> Body {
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

fn repetition(json: &Value) -> Option<Expression> {
    ["count_expression", "for_each_expression"]
        .iter()
        .find_map(|name| json.as_map()?.get(name))
        .map(expression)
}

fn depends_on(json: &Value) -> Vec<String> {
    json.attribute("depends_on").items().iter().map(text).collect()
}
