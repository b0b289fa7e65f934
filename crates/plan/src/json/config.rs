//! `configuration`: references and constants, without source text, locals or `lifecycle`.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::node::Node;
use crate::error::Problem;
use crate::model::{
    Body, Expression, JsonBody, LazyBody, Mode, Module, ModuleCall, Plan, ResourceConfig, Setting,
    Tool, Value, Variable, keep_constant, keep_constants,
};

/// By their text. A plan repeats a module's configuration for each call of it.
type Bodies<'a> = FxHashMap<&'a str, Rc<JsonBody>>;

pub(super) fn read(mut configuration: Fields<'_>, plan: &mut Plan) -> Result<(), Problem> {
    let mut constants = Vec::new();
    for (_, mut provider) in configuration.take_named("provider_config")? {
        let settings = body(provider.take_or_default("expressions")?);
        keep_constants(&settings, &mut constants);
        let source = provider
            .take::<String>("full_name")?
            .or(provider.take("name")?);
        plan.learn_tool(source.as_deref().and_then(Tool::of_provider));
        if let Some((source, constraint)) =
            source.zip(provider.take::<String>("version_constraint")?)
        {
            let constraints = &mut plan.provider_mut(&source).constraints;
            if !constraints.contains(&constraint) {
                constraints.push(constraint);
            }
        }
    }
    plan.config = Some(module(
        configuration.take_or_default("root_module")?,
        &mut constants,
        &mut Bodies::default(),
    )?);
    plan.other_values.push(Value::List(constants).into());
    Ok(())
}

/// `constants` gathers literals under their argument's name: nothing marks a secret among them.
fn module<'a>(
    mut json: Fields<'a>,
    constants: &mut Vec<Value>,
    bodies: &mut Bodies<'a>,
) -> Result<Module, Problem> {
    let mut module = Module::default();
    for (name, mut variable) in json.take_named("variables")? {
        let sensitive = variable.take_or_default("sensitive")?;
        let default: Value = variable.take_or_default("default")?;
        keep_constant(&name, &default, sensitive, constants);
        let value = (!sensitive).then_some(default);
        module.variables.insert(
            name.into(),
            Variable {
                sensitive,
                value,
                location: None,
            },
        );
    }
    for (name, mut output) in json.take_named("outputs")? {
        let expression = expression(output.take_or_default("expression")?);
        if output.take_or_default("sensitive")? {
            expression
                .constant
                .iter()
                .for_each(|constant| keep_constant(&name, constant, true, constants));
            module.sensitive_outputs.push(name.as_ref().into());
        }
        module.outputs.insert(name.into(), expression);
    }
    for mut resource in json.take_each("resources")? {
        let mut word = |name| resource.take_or_default::<Cow<'_, str>>(name);
        let mode = match word("mode")?.as_ref() {
            "data" => Mode::Data,
            "ephemeral" => Mode::Ephemeral,
            _ => Mode::Managed,
        };
        let key = ResourceConfig::key(mode, &word("type")?, &word("name")?);
        let expressions = resource
            .peek("expressions")
            .map(|node| lazy_body(node.text(), bodies));
        let config = ResourceConfig {
            body: expressions.unwrap_or_default(),
            provider: resource
                .take::<Cow<'_, str>>("provider_config_key")?
                .map(Into::into),
            repetition: repetition(&resource),
            depends_on: resource.take_or_default("depends_on")?,
            ..ResourceConfig::default()
        };
        module.resources.insert(key, config);
    }

    for (name, mut call) in json.take_named("module_calls")? {
        let call = ModuleCall {
            source: call.take_or_default("source")?,
            arguments: body(call.take_or_default("expressions")?),
            repetition: repetition(&call),
            depends_on: call.take_or_default("depends_on")?,
            module: self::module(call.take_or_default("module")?, constants, bodies)?,
        };
        call.keep_constants(constants);
        module.calls.insert(name.into(), call);
    }
    Ok(module)
}

/// Of a resource or a module call.
fn repetition(block: &Fields<'_>) -> Option<Box<Expression>> {
    let json = block
        .peek("count_expression")
        .or_else(|| block.peek("for_each_expression"));
    json.map(|json| Box::new(expression(json.to_value())))
}

/// The `expressions` of a block.
fn lazy_body<'a>(text: &'a str, bodies: &mut Bodies<'a>) -> LazyBody {
    let json = bodies.entry(text).or_insert_with(|| {
        Rc::new(JsonBody {
            text: text.into(),
            parse: |text| body(Node::again(text).to_value()),
            parsed: OnceCell::new(),
        })
    });
    LazyBody::Json(json.clone())
}

fn body(json: Value) -> Body {
    let mut settings = Body::new();
    let Value::Map(entries) = json else {
        return settings;
    };
    for (name, json) in entries {
        let setting = match json {
            Value::List(blocks) => Setting::Blocks(blocks.into_iter().map(body).collect()),
            _ if is_expression(&json) => Setting::Argument(expression(json)),
            _ => Setting::Blocks(vec![body(json)]),
        };
        settings.insert(name, setting);
    }
    settings
}

/// A single nested block is an object too, and may have an argument named `references`.
fn is_expression(json: &Value) -> bool {
    json.entries().all(|(name, value)| match name {
        "references" => value.items().iter().any(|item| item.as_str().is_some()),
        _ => name == "constant_value",
    })
}

fn expression(json: Value) -> Expression {
    let mut expression = Expression::default();
    let Value::Map(entries) = json else {
        return expression;
    };
    for (name, value) in entries {
        match name.as_str() {
            "constant_value" => expression.constant = Some(value),
            "references" => expression.references = references(&value),
            _ => {}
        }
    }
    expression
}

fn references(json: &Value) -> Vec<String> {
    let mut references = Vec::new();
    let mut previous = "";
    for reference in json.items().iter().filter_map(Value::as_str) {
        // From 1.0.1 each reference is followed by its prefixes, which say nothing more.
        let is_prefix = previous
            .strip_prefix(reference)
            .is_some_and(|rest| rest.starts_with(['.', '[']));
        if !is_prefix {
            references.push(reference.to_owned());
        }
        previous = reference;
    }
    references
}
