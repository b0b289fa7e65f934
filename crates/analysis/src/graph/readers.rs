//! Follows a variable or local forward to the arguments that read it.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use whyplan_plan::{Address, Expression, Key, Mode, Module, ModuleStep, Setting, Step, Text};

use super::budget::Budget;
use super::inputs::{Input, Parts, uses_own_key};
use super::references::add_setting;

const MAX_DEPTH: usize = 64;

/// An argument of the instances that `address` may mean. With no argument, their `count` or `for_each`.
pub(super) struct Reader {
    pub address: Address,
    pub argument: Option<Text>,
    /// It reads one part of a value that was built around the input, so perhaps not the input.
    pub is_of_wrapper: bool,
}

/// Each module's references, indexed when first asked for, by the module's place in the tree.
#[derive(Default)]
pub(super) struct Readers(RefCell<FxHashMap<Vec<Text>, Rc<Mentions>>>);

type Mentions = FxHashMap<Mentioned, Vec<Mention>>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Mentioned {
    Variable(Text),
    Local(Text),
    /// The outputs of a call.
    Call(Text),
    /// A data source, by its address in the module.
    Lookup(String),
    /// `each.value` in this block.
    EachValue(Block),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Block {
    Resource(Text),
    Call(Text),
}

#[derive(Clone)]
enum Holder {
    Argument(Block, Text),
    Repetition(Block),
    Local(Text),
    Output(Text),
}

struct Mention {
    holder: Holder,
    path: Vec<Step>,
    /// The expression has no other reference, so it probably hands the value on as it is.
    is_alone: bool,
    uses_own_key: bool,
}

impl Readers {
    /// `None` if there are too many to follow. A key that `modules` lacks stands for any.
    pub fn of(
        &self,
        root: &Module,
        input: &Input<'_>,
        modules: &[ModuleStep],
        budget: &Budget,
    ) -> Option<Vec<Reader>> {
        budget.spend()?;
        let mut walk = Walk {
            readers: self,
            root,
            found: Vec::new(),
            lookups: FxHashSet::default(),
            budget,
            depth: 0,
        };
        let changed = match input.is_local {
            true => Mentioned::Local(input.name.clone()),
            false => Mentioned::Variable(input.name.clone()),
        };
        walk.follow(modules, &changed, &input.path, None)?;
        Some(walk.found)
    }

    fn mentions(&self, root: &Module, modules: &[ModuleStep]) -> Option<Rc<Mentions>> {
        let module = root.descend(modules)?;
        let place = modules.iter().map(|step| step.name.clone()).collect();
        let mut indexed = self.0.borrow_mut();
        let mentions = indexed.entry(place).or_insert_with(|| index(module).into());
        Some(mentions.clone())
    }
}

fn index(module: &Module) -> Mentions {
    let resources = module.resources.iter().map(|(name, config)| {
        (
            Block::Resource(name.clone()),
            &*config.body,
            &config.repetition,
        )
    });
    let calls = module.calls.iter().map(|(name, call)| {
        (
            Block::Call(name.as_str().into()),
            &call.arguments,
            &call.repetition,
        )
    });
    let mut mentions = Mentions::default();
    for (block, body, repetition) in resources.chain(calls) {
        for (name, setting) in body {
            add_argument(
                &mut mentions,
                &Holder::Argument(block.clone(), name.clone()),
                setting,
            );
        }
        if let Some(repetition) = repetition {
            add(&mut mentions, &Holder::Repetition(block), repetition);
        }
    }
    for (name, local) in &module.locals {
        add(&mut mentions, &Holder::Local(name.clone()), local);
    }
    for (name, output) in &module.outputs {
        add(&mut mentions, &Holder::Output(name.clone()), output);
    }
    mentions
}

fn add_argument(mentions: &mut Mentions, holder: &Holder, setting: &Setting) {
    let mut expressions = Vec::new();
    add_setting(setting, &mut expressions);
    for expression in expressions {
        add(mentions, holder, expression);
    }
}

fn add(mentions: &mut Mentions, holder: &Holder, expression: &Expression) {
    let uses_own_key = uses_own_key(expression);
    for reference in &expression.references {
        let Some(Parts { kind, name, path }) = Parts::of(reference) else {
            continue;
        };
        let mentioned = match (kind.as_str(), holder) {
            _ if reference.starts_with("data.") => Mentioned::Lookup(format!("data.{kind}.{name}")),
            ("var", _) => Mentioned::Variable(name),
            ("local", _) => Mentioned::Local(name),
            ("module", _) => Mentioned::Call(name),
            ("each", Holder::Argument(block, _)) if name == "value" => {
                Mentioned::EachValue(block.clone())
            }
            _ => continue,
        };
        mentions.entry(mentioned).or_default().push(Mention {
            holder: holder.clone(),
            path,
            is_alone: expression.references.len() == 1,
            uses_own_key,
        });
    }
}

struct Walk<'w> {
    readers: &'w Readers,
    root: &'w Module,
    found: Vec<Reader>,
    /// The data sources that were followed already.
    lookups: FxHashSet<String>,
    budget: &'w Budget,
    depth: usize,
}

impl Walk<'_> {
    /// The part `path` of `changed` is edited; for `each.value`, only that of the instance `key`.
    fn follow(
        &mut self,
        modules: &[ModuleStep],
        changed: &Mentioned,
        path: &[Step],
        key: Option<&Key>,
    ) -> Option<()> {
        let mentions = self.readers.mentions(self.root, modules)?;
        self.depth += 1;
        for mention in mentions.get(changed).into_iter().flatten() {
            self.budget.spend()?;
            if self.depth > MAX_DEPTH {
                return None;
            }
            if mention
                .path
                .iter()
                .zip(path)
                .any(|(read, edited)| read != edited)
            {
                continue;
            }
            let inside = path.get(mention.path.len()..).unwrap_or_default();
            let first = self.found.len();
            self.reach(modules, mention, inside, key)?;
            let is_variable = matches!(changed, Mentioned::Variable(_) | Mentioned::Local(_));
            if is_variable && mention.path.len() > path.len() {
                self.found[first..]
                    .iter_mut()
                    .for_each(|reader| reader.is_of_wrapper = true);
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn reach(
        &mut self,
        modules: &[ModuleStep],
        mention: &Mention,
        inside: &[Step],
        key: Option<&Key>,
    ) -> Option<()> {
        let entry = inside.first().map(|step| match step {
            Step::Index(index) => Key::Index(*index),
            Step::Key(name) => Key::Name(name.clone()),
        });
        let picked = if mention.uses_own_key {
            entry.as_ref()
        } else {
            None
        };
        let key = key.or(picked).cloned();
        let handed_on = if mention.is_alone { inside } else { &[] };
        match &mention.holder {
            Holder::Local(name) => {
                self.follow(modules, &Mentioned::Local(name.clone()), handed_on, None)
            }
            Holder::Output(name) => match modules.split_last() {
                Some((call, outer)) => {
                    let outputs = Mentioned::Call(call.name.clone());
                    self.follow(outer, &outputs, &[Step::Key(name.clone())], None)
                }
                None => Some(()),
            },
            Holder::Argument(Block::Call(call), name) => {
                let step = ModuleStep {
                    name: call.clone(),
                    key,
                };
                let variable = Mentioned::Variable(name.clone());
                self.follow(&[modules, &[step]].concat(), &variable, handed_on, None)
            }
            Holder::Argument(Block::Resource(block), name) => {
                self.resource(modules, block, key, Some(name.clone()))
            }
            Holder::Repetition(block) => match (handed_on, block) {
                ([_, part @ ..], _) => self.follow(
                    modules,
                    &Mentioned::EachValue(block.clone()),
                    part,
                    entry.as_ref(),
                ),
                ([], Block::Resource(name)) => {
                    self.resource(modules, name, None, None)?;
                    self.follow(modules, &Mentioned::EachValue(block.clone()), &[], None)
                }
                // Whole module instances may come and go.
                ([], Block::Call(_)) => None,
            },
        }
    }

    fn resource(
        &mut self,
        modules: &[ModuleStep],
        block: &str,
        key: Option<Key>,
        argument: Option<Text>,
    ) -> Option<()> {
        let mut local = Address::parse(block)?;
        local.key = key;
        let address = local.within(modules);
        if address.mode != Mode::Data {
            self.found.push(Reader {
                address,
                argument,
                is_of_wrapper: false,
            });
            return Some(());
        }
        // A data source never changes by itself, but those who use it do.
        if !self.lookups.insert(address.resource()) {
            return Some(());
        }
        self.follow(modules, &Mentioned::Lookup(block.to_owned()), &[], None)
    }
}
