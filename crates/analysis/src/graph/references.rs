//! Follows an argument's references through module variables and outputs to the resources behind it.

use rustc_hash::{FxHashMap, FxHashSet};
use whyplan_plan::{
    Address, Body, Expression, Location, Mode, Module, ModuleStep, Path, ResourceConfig, Setting,
    Step, Value,
};

use super::objects::Objects;
use crate::diff::Delta;
use crate::subject::Subject;

/// Bounds the work on one argument, whatever the configuration looks like.
const MAX_REFERENCES: usize = 2000;
const MAX_DEPTH: usize = 64;

/// What the configuration says about an attribute.
pub enum Configured {
    /// The input has no configuration, or the attribute may be in a `dynamic` block, which it omits.
    NotShown,
    NotSet,
    Set(Origin),
}

/// Where an argument's value comes from.
#[derive(Debug, Default)]
pub struct Origin {
    pub sources: Vec<Source>,
    /// Variables of the root module.
    pub variables: Vec<Reference>,
    /// Locals that the input does not show.
    pub dead_ends: Vec<Reference>,
    /// Functions whose result differs in every run, where the input shows the source.
    pub impure_calls: Vec<Reference>,
    /// The expression uses `count.index` or `each`.
    pub by_key: bool,
    /// The argument itself is a literal.
    pub is_literal: bool,
    pub location: Option<Location>,
}

/// A variable, local or call as the configuration spells it.
#[derive(Debug, Clone)]
pub struct Reference(String);

#[derive(Debug, Clone)]
pub struct Source {
    /// A key that is missing stands for any instance.
    pub address: Address,
    /// Empty for the whole object.
    pub attribute: Path,
}

/// An argument that refers to a block.
#[derive(Debug)]
pub struct Usage {
    /// With no keys.
    pub user: Address,
    pub argument: Path,
    pub attribute: Path,
}

impl Configured {
    pub fn origin(&self) -> Option<&Origin> {
        match self {
            Self::Set(origin) => Some(origin),
            Self::NotShown | Self::NotSet => None,
        }
    }

    /// Whether the value may depend on something that the references do not show.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::NotShown => true,
            Self::NotSet => false,
            Self::Set(origin) => !origin.dead_ends.is_empty(),
        }
    }
}

impl Reference {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What a `depends_on` names.
    pub fn depended_on(names: &[String]) -> impl Iterator<Item = Self> {
        names.iter().cloned().map(Self)
    }
}

pub(super) fn configured(
    objects: &Objects<'_>,
    subject: &Subject<'_>,
    delta: &Delta,
) -> Configured {
    let Some(config) = subject.config else {
        return printed_references(subject, delta);
    };
    let mut expressions = Vec::new();
    let mut missing_at = None;
    find_expressions(&config.body, &delta.path, &mut expressions, &mut missing_at);
    if expressions.is_empty() {
        let may_be_dynamic = match missing_at.unwrap_or_default() {
            [_, Step::Index(_), _, ..] => true,
            [_, Step::Index(_)] | [_] => is_block(&delta.after),
            _ => false,
        };
        if may_be_dynamic && !config.shows_dynamic_blocks {
            return Configured::NotShown;
        }
        return Configured::NotSet;
    }
    let mut origin = resolve(objects, subject.address(), config, &expressions);
    origin.is_literal = expressions
        .iter()
        .all(|expression| expression.constant.is_some());
    origin.location = expressions
        .iter()
        .find_map(|expression| expression.location.as_deref().cloned());
    Configured::Set(origin)
}

fn is_block(value: &Value) -> bool {
    value.as_map().is_some() || value.items().iter().any(|item| item.as_map().is_some())
}

pub(super) fn inputs(objects: &Objects<'_>, subject: &Subject<'_>) -> Vec<Source> {
    let Some(config) = subject.config else {
        return Vec::new();
    };
    let expressions = all_expressions(&config.body);
    resolve(objects, subject.address(), config, &expressions).sources
}

/// Every reference in the configuration, by the block that it leads to.
pub(super) fn usages(objects: &Objects<'_>) -> FxHashMap<String, Vec<Usage>> {
    let mut usages = FxHashMap::default();
    if let Some(root) = objects.root() {
        add_usages(objects, root, &mut Vec::new(), &mut usages);
    }
    usages
}

fn add_usages(
    objects: &Objects<'_>,
    module: &Module,
    modules: &mut Vec<ModuleStep>,
    usages: &mut FxHashMap<String, Vec<Usage>>,
) {
    for (local, config) in module.resources.iter() {
        let Some(user) = Address::parse(local).map(|local| local.within(modules)) else {
            continue;
        };
        for (argument, setting) in config.body.iter() {
            let mut expressions = Vec::new();
            add_setting(setting, &mut expressions);
            expressions.retain(|expression| !expression.references.is_empty());
            for source in resolve(objects, &user, config, &expressions).sources {
                let usage = Usage {
                    user: user.clone(),
                    argument: Path(vec![Step::key(argument)]),
                    attribute: source.attribute,
                };
                let block = source.address.block();
                usages.entry(block).or_default().push(usage);
            }
        }
    }
    for (name, call) in module.calls.iter() {
        modules.push(ModuleStep {
            name: name.to_string().into(),
            key: None,
        });
        add_usages(objects, &call.module, modules, usages);
        modules.pop();
    }
}

fn resolve(
    objects: &Objects<'_>,
    user: &Address,
    config: &ResourceConfig,
    expressions: &[&Expression],
) -> Origin {
    let mut resolver = Resolver {
        objects,
        origin: Origin::default(),
        seen: FxHashSet::default(),
        depth: 0,
    };
    for expression in expressions {
        resolver.expression(expression, &user.modules, config.repetition.as_deref());
    }
    resolver.origin
}

/// Without a configuration, the references that the input prints in place of a value. Only resources can be followed.
fn printed_references(subject: &Subject<'_>, delta: &Delta) -> Configured {
    let printed = subject
        .change
        .references
        .iter()
        .filter(|(path, _)| path.top() == delta.path.top() && path.leaf() == delta.path.leaf());
    let mut origin = Origin::default();
    for reference in printed.flat_map(|(_, references)| references) {
        let is_resource = !["var.", "module.", "local."]
            .iter()
            .any(|start| reference.starts_with(start));
        match Address::parse_reference(reference) {
            Some((local, attribute)) if is_resource => origin.sources.push(Source {
                address: local.within(&subject.address().modules),
                attribute,
            }),
            _ => origin.dead_ends.push(Reference(reference.clone())),
        }
    }
    if origin.sources.is_empty() && origin.dead_ends.is_empty() {
        Configured::NotShown
    } else {
        Configured::Set(origin)
    }
}

struct Resolver<'g, 'a> {
    objects: &'g Objects<'a>,
    origin: Origin,
    seen: FxHashSet<(Vec<ModuleStep>, String)>,
    depth: usize,
}

impl Resolver<'_, '_> {
    fn expression(
        &mut self,
        expression: &Expression,
        modules: &[ModuleStep],
        repetition: Option<&Expression>,
    ) {
        let calls = expression.impure_calls.iter();
        self.origin
            .impure_calls
            .extend(calls.map(|name| Reference(format!("{name}()"))));
        for reference in &expression.references {
            if self.depth >= MAX_DEPTH || self.seen.len() >= MAX_REFERENCES {
                self.origin.dead_ends.push(Reference(reference.clone()));
                return;
            }
            if self.seen.insert((modules.to_vec(), reference.clone())) {
                self.depth += 1;
                self.reference(reference, modules, repetition);
                self.depth -= 1;
            }
        }
    }

    fn reference(
        &mut self,
        reference: &str,
        modules: &[ModuleStep],
        repetition: Option<&Expression>,
    ) {
        let Some(root) = self.objects.root() else {
            return;
        };
        let mut words = reference.split(['.', '[']);
        let (kind, name) = (
            words.next().unwrap_or_default(),
            words.next().unwrap_or_default(),
        );
        match kind {
            "path" | "terraform" | "self" => {}
            "count" | "each" => {
                self.origin.by_key = true;
                if let Some(repetition) = repetition
                    && name == "value"
                {
                    self.expression(repetition, modules, None);
                }
            }
            "var" => match root.call(modules) {
                Some(call) => {
                    if let Some(Setting::Argument(argument)) = call.arguments.get(name) {
                        self.expression(
                            argument,
                            &modules[..modules.len() - 1],
                            call.repetition.as_deref(),
                        );
                    }
                }
                None => self.origin.variables.push(Reference(format!("var.{name}"))),
            },
            "local" => match root
                .descend(modules)
                .and_then(|module| module.locals.get(name))
            {
                Some(local) => self.expression(local, modules, None),
                None => self
                    .origin
                    .dead_ends
                    .push(Reference(format!("local.{name}"))),
            },
            "module" => self.module_output(reference, modules),
            _ => self.resource(reference, modules),
        }
    }

    fn module_output(&mut self, reference: &str, modules: &[ModuleStep]) {
        let Some((step, rest)) = ModuleStep::parse_reference(reference) else {
            return;
        };
        let inner = [modules, &[step]].concat();
        let Some(module) = self.objects.root().and_then(|root| root.descend(&inner)) else {
            return;
        };
        for (_, output) in module
            .outputs
            .iter()
            .filter(|(name, _)| rest.is_empty() || rest.top() == *name)
        {
            self.expression(output, &inner, None);
        }
    }

    fn resource(&mut self, reference: &str, modules: &[ModuleStep]) {
        let Some((local, attribute)) = Address::parse_reference(reference) else {
            return;
        };
        let address = local.within(modules);
        // A data source that only computes passes its own inputs on.
        let computes = address.mode == Mode::Data
            && self
                .objects
                .knowledge
                .lookup(&address.resource_type)
                .is_some_and(|lookup| lookup.computes);
        let config = self.objects.root().and_then(|root| root.resource(&address));
        let passes_on = computes && self.objects.changes_at(&address).is_empty();
        self.origin.sources.push(Source { address, attribute });
        if passes_on && let Some(config) = config {
            for expression in all_expressions(&config.body) {
                self.expression(expression, modules, config.repetition.as_deref());
            }
        }
    }
}

/// The blocks of a set are not in the order of its values, so all blocks of a name are searched.
fn find_expressions<'a, 'p>(
    body: &'a Body,
    path: &'p [Step],
    found: &mut Vec<&'a Expression>,
    missing_at: &mut Option<&'p [Step]>,
) {
    match path {
        [] => body
            .values()
            .for_each(|setting| add_setting(setting, found)),
        [Step::Index(_), rest @ ..] => find_expressions(body, rest, found, missing_at),
        [Step::Key(name), rest @ ..] => match body.get(name) {
            Some(Setting::Argument(expression)) => found.push(expression),
            Some(Setting::Blocks(blocks)) => blocks
                .iter()
                .for_each(|block| find_expressions(block, rest, found, missing_at)),
            None => *missing_at = Some(path),
        },
    }
}

fn all_expressions(body: &Body) -> Vec<&Expression> {
    let mut found = Vec::new();
    body.values()
        .for_each(|setting| add_setting(setting, &mut found));
    found
}

pub(super) fn add_setting<'a>(setting: &'a Setting, found: &mut Vec<&'a Expression>) {
    match setting {
        Setting::Argument(expression) => found.push(expression),
        Setting::Blocks(blocks) => blocks
            .iter()
            .flat_map(Body::values)
            .for_each(|inner| add_setting(inner, found)),
    }
}
