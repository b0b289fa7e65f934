//! Who else is changed by an edit to a block, a variable or a local.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Address, ModuleStep, Path, Step, Value};

use super::budget::Budget;
use super::index::fits;
use super::inputs::Input;
use super::instance::Instance;
use super::objects::Objects;
use super::readers::{Reader, Readers};
use super::references::Source;
use super::siblings::{Siblings, without_keys};

/// How many are looked for: enough to name some, and to know that there are more.
const MAX_OTHERS: usize = 6;

/// A few of the objects that something reaches. `None` if the input does not show them all, or
/// there is too much to follow.
pub type Others = Option<Vec<Address>>;

/// One value is written in place of another.
#[derive(Clone, Copy)]
pub struct Rewrite<'v> {
    pub from: &'v Value,
    pub to: &'v Value,
}

pub(super) struct Memory {
    readers: Readers,
    siblings: Siblings,
    budget: Budget,
    /// The instances of a block all ask the same.
    answers: RefCell<FxHashMap<Question, Option<Vec<Source>>>>,
}

type Question = (String, Value, Value);

pub struct Sharing<'g, 'a> {
    pub(super) objects: &'g Objects<'a>,
    pub(super) memory: &'g Memory,
}

impl Memory {
    pub fn new(changes: usize) -> Self {
        Self {
            readers: Readers::default(),
            siblings: Siblings::default(),
            budget: Budget::new(changes),
            answers: RefCell::default(),
        }
    }
}

impl<'a> Sharing<'_, 'a> {
    /// Whether the plan shows that the module's source makes only this instance.
    pub fn is_used_once(&self, modules: &[ModuleStep]) -> bool {
        self.memory.siblings.is_used_once(self.objects, modules)
    }

    /// Whether the module's source is in the root module's own repository.
    pub fn is_own_source(&self, modules: &[ModuleStep]) -> bool {
        (1..=modules.len()).all(|depth| {
            let call = self
                .objects
                .root()
                .and_then(|root| root.call(&modules[..depth]));
            call.is_some_and(|call| call.is_local())
        })
    }

    /// The other instances that come from the same lines of source as `address`.
    pub fn siblings(&self, address: &Address) -> Others {
        self.siblings_that(address, "", None, |_| true)
    }

    /// The siblings that pass `test`, which `question` tells from any other test.
    pub fn siblings_that(
        &self,
        address: &Address,
        question: &str,
        rewrite: Option<Rewrite<'_>>,
        test: impl Fn(Instance<'a>) -> bool,
    ) -> Others {
        // Most blocks have one instance, and a large plan's other objects then need no index.
        if address.key.is_none() && self.is_used_once(&address.modules) {
            return Some(Vec::new());
        }
        let budget = &self.memory.budget;
        let question = format!("{} {question}", address.block());
        let found = self.remembered(question, rewrite, || {
            let mut found = Vec::new();
            for instances in self.memory.siblings.by_call(self.objects, address) {
                budget.spend()?;
                for instance in instances {
                    budget.spend()?;
                    if found.len() == MAX_OTHERS {
                        return Some(found);
                    }
                    if test(instance) {
                        found.push(source(instance, None));
                    }
                }
            }
            Some(found)
        })?;
        let others = addresses(found, |other| other.address.text == address.text);
        // Without a configuration, an instance that does not change may not be listed at all.
        (self.objects.root().is_some() || !others.is_empty()).then_some(others)
    }

    /// The siblings that change when a literal is written into the block of `address`.
    pub fn bystanders_of_argument(
        &self,
        address: &Address,
        path: &[Step],
        rewrite: Rewrite<'_>,
    ) -> Others {
        let changes = |instance: Instance<'a>| !takes_literal(instance, path, rewrite);
        self.siblings_that(address, &format!("{path:?}"), Some(rewrite), changes)
    }

    /// Who changes, apart from the argument `meant`, when `input` is given another value: for its
    /// own module instance, or with `is_for_all` wherever that line of source applies.
    pub fn bystanders_of_input(
        &self,
        meant: &Source,
        input: &Input<'_>,
        is_for_all: bool,
        rewrite: Rewrite<'_>,
    ) -> Others {
        let (root, memory) = (self.objects.root()?, self.memory);
        let scope = match is_for_all {
            true => without_keys(&input.modules),
            false => input.modules.clone(),
        };
        let question = format!(
            "{scope:?} {is_for_all} {} {} {:?}",
            input.is_local, input.name, input.path
        );
        let found = self.remembered(question, Some(rewrite), || {
            let (caller, call) = scope.split_at(input.set_in().len());
            let own = [caller.to_vec()];
            let callers = match is_for_all {
                true => memory.siblings.calls_like(self.objects, caller),
                false => &own,
            };
            let mut found = Vec::new();
            for caller in callers {
                let modules = [&caller[..], call].concat();
                for reader in memory.readers.of(root, input, &modules, &memory.budget)? {
                    self.add_bystanders(&reader, rewrite, &mut found)?;
                    if found.len() == MAX_OTHERS {
                        return Some(found);
                    }
                }
            }
            Some(found)
        })?;
        Some(addresses(found, |other| {
            other.address.text == meant.address.text
                && other.attribute.top() == meant.attribute.top()
        }))
    }

    fn add_bystanders(
        &self,
        reader: &Reader,
        rewrite: Rewrite<'_>,
        found: &mut Vec<Source>,
    ) -> Option<()> {
        for instance in self.objects.instances(&reader.address) {
            self.memory.budget.spend()?;
            if found.len() == MAX_OTHERS {
                break;
            }
            if fits(&reader.address, instance.address()) && !is_spared(instance, reader, rewrite) {
                found.push(source(instance, reader.argument.as_deref()));
            }
        }
        Some(())
    }

    fn remembered(
        &self,
        question: String,
        rewrite: Option<Rewrite<'_>>,
        work: impl FnOnce() -> Option<Vec<Source>>,
    ) -> Option<Vec<Source>> {
        let (from, to) = rewrite.map_or_else(Default::default, |rewrite| {
            (rewrite.from.clone(), rewrite.to.clone())
        });
        let mut answers = self.memory.answers.borrow_mut();
        answers
            .entry((question, from, to))
            .or_insert_with(work)
            .clone()
    }
}

fn source(instance: Instance<'_>, argument: Option<&str>) -> Source {
    Source {
        address: instance.address().clone(),
        attribute: Path(Vec::from_iter(argument.map(Step::key))),
    }
}

fn addresses(found: Vec<Source>, is_meant: impl Fn(&Source) -> bool) -> Vec<Address> {
    let mut addresses = Vec::new();
    for source in found {
        if !is_meant(&source) && !addresses.contains(&source.address) {
            addresses.push(source.address);
        }
    }
    addresses
}

/// Whether the instance gains no change when its argument becomes the literal.
fn takes_literal(instance: Instance<'_>, path: &[Step], rewrite: Rewrite<'_>) -> bool {
    let is_alike = |ours: &Value, theirs: &Value| {
        ours.same_as(theirs) || (ours.is_empty() && theirs.is_empty())
    };
    match instance.action() {
        Action::Delete | Action::Forget => true,
        Action::Create => is_alike(instance.after().at(path), rewrite.from),
        _ => is_alike(instance.before().at(path), rewrite.to),
    }
}

/// Whether the instance gains no change when an input of the reader's argument is rewritten.
fn is_spared(instance: Instance<'_>, reader: &Reader, Rewrite { from, to }: Rewrite<'_>) -> bool {
    if matches!(instance.action(), Action::Delete | Action::Forget) {
        return true;
    }
    // One text for another leaves a test such as `var.name != ""` as it was.
    let is_text = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty());
    let is_rewording = is_text(from) && is_text(to);
    let Some(argument) = &reader.argument else {
        return is_rewording;
    };
    let planned = instance.after().attribute(argument);
    let has_old_text = || {
        let texts = |leaf: &Value| {
            leaf.text()
                .zip(from.text())
                .is_some_and(|(text, from)| text.contains(from))
        };
        planned.any(&texts)
    };
    // An argument that comes out empty is in a branch that is not taken.
    if is_rewording && (planned.is_empty() || (reader.is_of_wrapper && !has_old_text())) {
        return true;
    }
    let Instance::Changing(subject) = instance else {
        return false;
    };
    if subject.change.action == Action::Create {
        return has_old_text() || from.text().is_none();
    }
    let mut deltas = subject
        .deltas
        .iter()
        .filter(|delta| delta.path.top() == argument);
    deltas.any(|delta| match (delta.texts(), from.text().zip(to.text())) {
        (Some((old, new)), Some((from, to))) if !subject.traits.hashed.matches(&delta.dotted) => {
            new.replace(from, to) == old
        }
        // It changes already, and the plan does not show by what.
        _ => true,
    })
}
