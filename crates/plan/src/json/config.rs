//! `configuration`: references and constants, without source text, locals or `lifecycle`.

use std::borrow::Cow;

use super::fields::Fields;
use super::node::Node;
use crate::error::Problem;
use crate::model::{
    Body, Expression, LazyBody, Mode, Module, ModuleCall, Plan, ResourceConfig, Setting, Tool,
    Value, Variable, keep_constant, keep_constants,
};

pub(super) fn read(mut configuration: Fields<'_>, plan: &mut Plan) -> Result<(), Problem> {
    let mut constants = Vec::new();
    for (_, mut provider) in configuration.take_named("provider_config")? {
        keep_constants(
            &provider.peek("expressions").map(body).unwrap_or_default(),
            &mut constants,
        );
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
    )?);
    plan.other_values.push(Value::List(constants).into());
    Ok(())
}

/// `constants` gathers literals under their argument's name: nothing marks a secret among them.
fn module(mut json: Fields<'_>, constants: &mut Vec<Value>) -> Result<Module, Problem> {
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
        let expression = output
            .peek("expression")
            .and_then(expression)
            .unwrap_or_default();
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
            .map(|node| LazyBody::new(node.text(), parse_body));
        let config = ResourceConfig {
            body: expressions.unwrap_or_default(),
            repetition: repetition(&resource),
            depends_on: resource.take_or_default("depends_on")?,
            ..ResourceConfig::default()
        };
        module.resources.insert(key, config);
    }

    for (name, mut call) in json.take_named("module_calls")? {
        let call = ModuleCall {
            source: call.take_or_default("source")?,
            arguments: call.peek("expressions").map(body).unwrap_or_default(),
            repetition: repetition(&call),
            depends_on: call.take_or_default("depends_on")?,
            module: self::module(call.take_or_default("module")?, constants)?,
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
    json.map(|json| Box::new(expression(json).unwrap_or_default()))
}

/// Parses the `expressions` of a block.
fn parse_body(json: &str) -> Body {
    body(Node::again(json))
}

fn body(json: Node<'_>) -> Body {
    let settings = json
        .entries()
        .unwrap_or_default()
        .into_iter()
        .map(|(name, json)| {
            let setting = match (json.items(), expression(json)) {
                (Some(blocks), _) => Setting::Blocks(blocks.into_iter().map(body).collect()),
                (None, Some(expression)) => Setting::Argument(expression),
                (None, None) => Setting::Blocks(vec![body(json)]),
            };
            (name.into(), setting)
        });
    settings.collect()
}

/// `None` for a single nested block, which is an object too, and may have an argument named `references`.
fn expression(json: Node<'_>) -> Option<Expression> {
    let mut expression = Expression::default();
    for (name, value) in json.entries().unwrap_or_default() {
        match name.as_ref() {
            "constant_value" => expression.constant = Some(value.to_value()),
            "references" => {
                expression.references = references(value);
                if expression.references.is_empty() {
                    return None;
                }
            }
            _ => return None,
        }
    }
    Some(expression)
}

fn references(json: Node<'_>) -> Vec<String> {
    let mut references = Vec::new();
    let mut previous = Cow::Borrowed("");
    for reference in json
        .items()
        .unwrap_or_default()
        .into_iter()
        .filter_map(Node::string)
    {
        // From 1.0.1 each reference is followed by its prefixes, which say nothing more.
        let is_prefix = previous
            .strip_prefix(&*reference)
            .is_some_and(|rest| rest.starts_with(['.', '[']));
        if !is_prefix {
            references.push(reference.as_ref().to_owned());
        }
        previous = reference;
    }
    references
}
