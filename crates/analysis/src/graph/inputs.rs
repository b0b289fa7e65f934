//! Follows an argument back through the variables and locals that give it its value.

use whyplan_plan::{
    Address, Body, Expression, Key, Location, Module, ModuleStep, Setting, Step, Text, Value,
};

use super::objects::Objects;
use crate::subject::Subject;

/// Bounds the work on one argument, whatever the configuration looks like.
const MAX_STEPS: usize = 256;
/// A shorter text equals a variable's value too easily by chance.
const SHORTEST_TELLING: usize = 3;

/// What an argument is made from.
#[derive(Default)]
pub struct Trail<'a> {
    pub written: Written,
    /// Each comes after those that it is made from.
    pub inputs: Vec<Input<'a>>,
    /// How many references the argument itself has.
    pub references: usize,
}

/// How a value stands in the source.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    /// The plan has no configuration, or the argument may be in a `dynamic` block.
    #[default]
    NotShown,
    /// For a variable: it has its default.
    NotSet,
    Literal,
    /// An expression with `count.index` or `each`.
    ByKey,
    Expression,
}

/// A variable or a local of one module instance, or a part of one.
#[derive(Debug, Clone)]
pub struct Input<'a> {
    pub modules: Vec<ModuleStep>,
    pub is_local: bool,
    pub name: Text,
    /// The part of it that is used.
    pub path: Vec<Step>,
    /// That part's value, where the plan shows it.
    pub value: Option<&'a Value>,
    /// The list, where the part is an element of one.
    pub list: Option<&'a Value>,
    pub written: Written,
    pub location: Option<&'a Location>,
    /// The argument itself refers to it.
    pub is_direct: bool,
    /// The source shows that the argument is this value and nothing else.
    pub is_passed_on: bool,
    /// The way to it leads through a local that the plan does not show, so only its value tells.
    pub is_inferred: bool,
}

/// A reference, split up: `var.a.b[0]` is `var`, `a` and `b[0]`.
pub(super) struct Parts {
    pub kind: Text,
    pub name: Text,
    pub path: Vec<Step>,
}

/// The `count` or `for_each` of the block that an expression stands in, and the instance's key.
type Repetition<'a, 'k> = Option<(&'a Expression, &'k Key)>;

pub(super) fn trail<'a>(
    objects: &Objects<'a>,
    subject: &Subject<'_>,
    path: &[Step],
    planned: &Value,
) -> Trail<'a> {
    let address = subject.address();
    let Some(root) = objects.root() else {
        return Trail::default();
    };
    let Some(config) = root.resource(address) else {
        return Trail::default();
    };
    let mut tracer = Tracer {
        objects,
        root,
        planned,
        inputs: Vec::new(),
        depth: 0,
        is_passed_on: true,
        steps: 0,
    };
    let repetition = config.repetition.as_deref().zip(address.key.as_ref());
    let found = expressions_at(&config.body, path);
    for (expression, rest) in &found {
        tracer.expression(expression, &address.modules, rest, repetition);
    }
    let is_in_block =
        |step: &Step| matches!(step, Step::Key(name) if config.body.contains_key(name));
    let mut spellings = found.iter().map(|(expression, _)| written(expression));
    let written = match (&found[..], path) {
        ([], [block, _, ..]) if !is_in_block(block) && !config.shows_dynamic_blocks => {
            Written::NotShown
        }
        ([], _) => Written::NotSet,
        // A value that is no literal holds the argument, as in `settings = var.settings`.
        ([(only, [_, ..])], _) if only.constant.is_none() => Written::NotShown,
        _ => spellings
            .find(|written| *written != Written::Literal)
            .unwrap_or(Written::Literal),
    };
    Trail {
        written,
        inputs: tracer.inputs,
        references: found
            .iter()
            .map(|(expression, _)| expression.references.len())
            .sum(),
    }
}

fn written(expression: &Expression) -> Written {
    let is_key =
        |reference: &String| reference.starts_with("count.") || reference.starts_with("each.");
    if expression.constant.is_some() {
        Written::Literal
    } else if expression.references.iter().any(is_key) {
        Written::ByKey
    } else {
        Written::Expression
    }
}

/// The expressions that may set `path`, each with the part of the path that lies inside its value.
fn expressions_at<'a, 'p>(body: &'a Body, path: &'p [Step]) -> Vec<(&'a Expression, &'p [Step])> {
    match path {
        [] => Vec::new(),
        [Step::Index(_), rest @ ..] => expressions_at(body, rest),
        [Step::Key(name), rest @ ..] => match body.get(name) {
            Some(Setting::Argument(expression)) => vec![(expression, rest)],
            Some(Setting::Blocks(blocks)) => {
                let inner = blocks.iter().flat_map(|block| expressions_at(block, rest));
                inner.take(MAX_STEPS).collect()
            }
            None => Vec::new(),
        },
    }
}

impl Parts {
    pub fn of(reference: &str) -> Option<Self> {
        if let Some((call, output)) = ModuleStep::parse_reference(reference) {
            return Some(Self {
                kind: "module".into(),
                name: call.name,
                path: output.0,
            });
        }
        let (address, attribute) = Address::parse_reference(reference)?;
        let key = address.key.iter().map(step_to);
        Some(Self {
            path: key.chain(attribute.0).collect(),
            kind: address.resource_type,
            name: address.name,
        })
    }
}

fn step_to(key: &Key) -> Step {
    match key {
        Key::Index(index) => Step::Index(*index),
        Key::Name(name) => Step::Key(name.clone()),
    }
}

/// Whether the expression may pick its instance's entry, as `var.names[count.index]` does.
pub(super) fn uses_own_key(expression: &Expression) -> bool {
    let mut references = expression.references.iter();
    references.any(|reference| reference == "count.index" || reference == "each.key")
}

struct Tracer<'t, 'a> {
    objects: &'t Objects<'a>,
    root: &'a Module,
    planned: &'t Value,
    inputs: Vec<Input<'a>>,
    /// How many references lie between the argument and here.
    depth: usize,
    /// Each expression on the way is a reference and nothing else.
    is_passed_on: bool,
    steps: usize,
}

impl<'a> Tracer<'_, 'a> {
    fn expression(
        &mut self,
        expression: &'a Expression,
        modules: &[ModuleStep],
        rest: &[Step],
        repetition: Repetition<'a, '_>,
    ) {
        let key = Vec::from_iter(repetition.map(|(_, key)| step_to(key)));
        let picked = if uses_own_key(expression) {
            &key[..]
        } else {
            &[]
        };
        let was_passed_on = self.is_passed_on;
        self.is_passed_on &= expression.is_reference && expression.references.len() == 1;
        self.depth += 1;
        for reference in &expression.references {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                break;
            }
            let Some(Parts { kind, name, path }) = Parts::of(reference) else {
                continue;
            };
            match (kind.as_str(), repetition) {
                ("var", _) => self.variable(modules, &name, &[&path, picked, rest].concat()),
                ("local", _) => self.local(modules, &name, &[&path, picked, rest].concat()),
                ("each", Some((collection, _))) if name == "value" => {
                    let entry = [&key, &path, rest].concat();
                    self.expression(collection, modules, &entry, None);
                }
                _ => {}
            }
        }
        self.depth -= 1;
        self.is_passed_on = was_passed_on;
    }

    fn variable(&mut self, modules: &[ModuleStep], name: &Text, path: &[Step]) {
        let mut input = self.input(modules, name, false);
        let call = self.root.call(modules);
        if let Some(((step, outer), call)) = modules.split_last().zip(call)
            && call.arguments.contains_key(name)
        {
            // The source keeps the entries of an object literal apart.
            let whole = [&[Step::Key(name.clone())], path].concat();
            let [(argument, rest)] = expressions_at(&call.arguments, &whole)[..] else {
                return self.inputs.push(input);
            };
            input.path = path[..path.len() - rest.len()].to_vec();
            let repetition = call.repetition.as_deref().zip(step.key.as_ref());
            return self.through(input, argument, outer, rest, repetition);
        }
        let module = self.root.descend(modules);
        let declared = module.and_then(|module| module.variables.get(name));
        input.written = if modules.is_empty() {
            Written::Literal
        } else {
            Written::NotSet
        };
        input.location = declared.and_then(|variable| variable.location.as_deref());
        let value = declared.and_then(|variable| variable.value.as_ref());
        self.inputs.push(input.holding(value, path));
    }

    fn local(&mut self, modules: &[ModuleStep], name: &Text, path: &[Step]) {
        let module = self.root.descend(modules);
        match module.and_then(|module| module.locals.get(name)) {
            Some(local) => {
                self.through(self.input(modules, name, true), local, modules, path, None)
            }
            None => self.past_hidden_local(modules),
        }
    }

    /// Goes on into the expression that `input` is given.
    fn through(
        &mut self,
        mut input: Input<'a>,
        given: &'a Expression,
        modules: &[ModuleStep],
        path: &[Step],
        repetition: Repetition<'a, '_>,
    ) {
        (input.written, input.location) = (written(given), given.location.as_deref());
        if given.constant.is_some() {
            return self
                .inputs
                .push(input.holding(given.constant.as_ref(), path));
        }
        let first = self.inputs.len();
        self.expression(given, modules, path, repetition);
        // What starts out as the planned value has it all the way.
        let mut earlier = self.inputs[first..].iter().filter_map(|input| input.value);
        input.value = earlier
            .find(|value| value.same_as(self.planned))
            .or_else(|| self.attribute_value(given, modules));
        input.path.extend_from_slice(path);
        self.inputs.push(input);
    }

    /// Plan JSON has no locals. The one variable of the module that has the very value is taken to
    /// feed it.
    fn past_hidden_local(&mut self, modules: &[ModuleStep]) {
        let planned = self.planned.as_str().unwrap_or_default();
        if planned.len() < SHORTEST_TELLING {
            return;
        }
        let left = MAX_STEPS.saturating_sub(self.steps);
        let names: Vec<&Text> = match self.root.call(modules) {
            Some(call) => call.arguments.keys().take(left).collect(),
            None => self.root.variables.keys().take(left).collect(),
        };
        self.steps += names.len();
        let first = self.inputs.len();
        for name in names {
            self.variable(modules, name, &[]);
        }
        let mut tried = self.inputs.split_off(first);
        tried.retain(|input| {
            input.written == Written::Literal
                && input.value.and_then(Value::as_str) == Some(planned)
        });
        if let [only] = &mut tried[..] {
            (only.is_inferred, only.is_direct) = (true, false);
            self.inputs.append(&mut tried);
        }
    }

    /// The value of the one attribute that the expression refers to, if it is the planned one.
    fn attribute_value(&self, given: &Expression, modules: &[ModuleStep]) -> Option<&'a Value> {
        let [reference] = &given.references[..] else {
            return None;
        };
        let (local, attribute) = Address::parse_reference(reference)?;
        let only = self.objects.instances(&local.within(modules)).next()?;
        let value = only.after().at(&attribute);
        value.same_as(self.planned).then_some(value)
    }

    fn input(&self, modules: &[ModuleStep], name: &Text, is_local: bool) -> Input<'a> {
        Input {
            modules: modules.to_vec(),
            is_local,
            name: name.clone(),
            path: Vec::new(),
            value: None,
            list: None,
            written: Written::NotShown,
            location: None,
            is_direct: self.depth == 1,
            is_passed_on: self.is_passed_on,
            is_inferred: false,
        }
    }
}

impl<'a> Input<'a> {
    /// The module in whose source it gets its value. For a variable, that is the caller.
    pub fn set_in(&self) -> &[ModuleStep] {
        let depth = self
            .modules
            .len()
            .saturating_sub(usize::from(!self.is_local));
        &self.modules[..depth]
    }

    /// The call that gives a module's variable its value.
    pub fn call(&self) -> Option<&ModuleStep> {
        self.modules.get(self.set_in().len())
    }

    /// An expression on the way may have wrapped a scalar, so the path counts only as far as it leads.
    fn holding(mut self, whole: Option<&'a Value>, path: &[Step]) -> Self {
        self.value = whole;
        for step in path {
            let Some(collection @ (Value::Map(_) | Value::List(_))) = self.value else {
                break;
            };
            let part = collection.at(std::slice::from_ref(step));
            self.value = (!part.is_null()).then_some(part);
            self.list = matches!(step, Step::Index(_)).then_some(collection);
            self.path.push(step.clone());
        }
        self
    }
}
