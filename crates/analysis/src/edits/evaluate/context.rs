//! Where an expression stands: on which side of the edit, in which module, with which names bound.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use whyplan_knowledge::Knowledge;
use whyplan_plan::{Edit, ModuleStep, Plan, Sources, Text};

use super::code::{Code, File};
use crate::edits::reach::Doubt;
use crate::edits::term::Term;

/// Bounds the work on one side of one plan, whatever the sources look like.
const MOST_STEPS: usize = 3_000_000;
const DEEPEST: usize = 100;

/// The configuration before the edit (side 0) or after it.
pub struct Side<'a> {
    pub number: usize,
    pub plan: &'a Plan,
    pub edit: &'a Edit,
    pub sources: &'a Sources,
    pub knowledge: &'a Knowledge,
    pub(super) variable_files: OnceCell<VariableFiles<'a>>,
    pub(super) codes: RefCell<FxHashMap<String, Option<Rc<Code<'a>>>>>,
    pub(super) scopes: RefCell<FxHashMap<Vec<ModuleStep>, Option<Rc<Scope<'a>>>>>,
    steps: Cell<usize>,
    depth: Cell<usize>,
}

#[derive(Default)]
pub(super) struct VariableFiles<'a> {
    /// A later one wins.
    pub used: Vec<Rc<File<'a>>>,
    /// The run may have had any of these as `-var-file`.
    pub possible: Vec<Rc<File<'a>>>,
    pub has_broken: bool,
}

/// One instance of a module.
pub struct Scope<'a> {
    pub modules: Vec<ModuleStep>,
    pub code: Rc<Code<'a>>,
    /// Inside the block that calls it.
    pub caller: Option<Context<'a>>,
    known: RefCell<FxHashMap<String, Term>>,
}

#[derive(Clone)]
pub struct Context<'a> {
    pub scope: Rc<Scope<'a>>,
    /// `each`, `count`, and the names of `for` and `dynamic`. A later one wins.
    pub bound: Vec<(Text, Term)>,
}

impl<'a> Side<'a> {
    pub fn new(
        number: usize,
        plan: &'a Plan,
        edit: &'a Edit,
        knowledge: &'a Knowledge,
    ) -> Option<Self> {
        Some(Self {
            number,
            plan,
            edit,
            sources: edit.sources.as_ref()?,
            knowledge,
            variable_files: OnceCell::new(),
            codes: RefCell::default(),
            scopes: RefCell::default(),
            steps: Cell::new(0),
            depth: Cell::new(0),
        })
    }

    /// Counts `work` as a step, and each element of what it makes as one more.
    pub(super) fn bounded(&self, work: impl FnOnce() -> Term) -> Term {
        if self.steps.get() > MOST_STEPS || self.depth.get() > DEEPEST {
            return Term::doubtful(Doubt::TooComplex);
        }
        self.depth.update(|depth| depth + 1);
        let term = work();
        self.depth.update(|depth| depth - 1);
        self.spend(1);
        term
    }

    pub(super) fn spend(&self, steps: usize) {
        self.steps.update(|spent| spent + steps);
    }

    /// The keys and elements of a known collection, unless the budget is spent.
    pub(super) fn entries(&self, collection: &Term) -> Option<Vec<(Term, Term)>> {
        let entries = (self.steps.get() <= MOST_STEPS).then(|| collection.entries())??;
        self.spend(entries.len());
        Some(entries)
    }
}

impl<'a> Scope<'a> {
    pub fn new(modules: Vec<ModuleStep>, code: Rc<Code<'a>>, caller: Option<Context<'a>>) -> Self {
        Self {
            modules,
            code,
            caller,
            known: RefCell::default(),
        }
    }

    /// Works `name` out once. A name that needs itself is too complex.
    pub fn remembered(&self, name: &str, work: impl FnOnce() -> Term) -> Term {
        if let Some(term) = self.known.borrow().get(name) {
            return term.clone();
        }
        let circle = Term::doubtful(Doubt::TooComplex);
        self.known.borrow_mut().insert(name.to_owned(), circle);
        let mut term = work();
        if self.code.is_partial {
            term = term.chosen("partly", Vec::new()).doubted(Doubt::Unseen);
        }
        self.known
            .borrow_mut()
            .insert(name.to_owned(), term.clone());
        term
    }

    /// `name` as seen from the root module.
    pub fn qualified(&self, name: &str) -> Rc<str> {
        let step = |step: &ModuleStep| {
            let key = step.key.as_ref().map(ToString::to_string);
            format!("module.{}{}.", step.name, key.unwrap_or_default())
        };
        (self.modules.iter().map(step).collect::<String>() + name).into()
    }
}

impl<'a> Context<'a> {
    pub fn of(scope: &Rc<Scope<'a>>) -> Self {
        Self {
            scope: scope.clone(),
            bound: Vec::new(),
        }
    }

    pub fn with(mut self, name: &str, term: Term) -> Self {
        self.bound.push((name.into(), term));
        self
    }

    /// Binds `name.key` and `name.value`.
    pub fn with_entry(self, name: &str, (key, value): (Term, Term)) -> Self {
        self.with(
            name,
            Term::map([("key".into(), key), ("value".into(), value)]),
        )
    }
}
