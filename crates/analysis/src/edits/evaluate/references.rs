//! Follows a reference to a local, an output, a resource or a data source.

use std::rc::Rc;

use whyplan_plan::{Address, Key, Mode, ModuleStep};

use super::code::{self, block_key};
use super::context::{Context, Scope, Side};
use super::expressions::Access;
use crate::edits::reach::Doubt;
use crate::edits::term::{Form, Label, Term};

impl<'a> Side<'a> {
    pub(super) fn reference(&self, root: &str, accesses: &[Access], context: &Context<'a>) -> Term {
        let (scope, mut bound) = (&context.scope, context.bound.iter());
        if let Some((_, term)) = bound.rfind(|(name, _)| name == root) {
            return self.accessed(term.clone(), accesses);
        }
        let (term, rest) = match (root, accesses) {
            ("var", [Access::Name(name), rest @ ..]) => (self.variable(scope, name), rest),
            ("local", [Access::Name(name), rest @ ..]) => (self.local(scope, name), rest),
            ("path", [Access::Name(name), rest @ ..]) => {
                let folder = if name == "module" {
                    &scope.code.folder
                } else {
                    &self.sources.root
                };
                (
                    Term::string(&format!("./{}", self.sources.name_of(folder))),
                    rest,
                )
            }
            ("module", [Access::Name(name), rest @ ..]) => self.module_part(scope, name, rest),
            ("data" | "ephemeral", [Access::Name(kind), Access::Name(name), rest @ ..]) => {
                let mode = if root == "data" {
                    Mode::Data
                } else {
                    Mode::Ephemeral
                };
                (self.objects(scope, mode, kind, name), rest)
            }
            ("terraform" | "tofu" | "self", _) | (_, []) => {
                (Term::opaque(root, Vec::new()), accesses)
            }
            (_, [Access::Name(name), rest @ ..]) => {
                (self.objects(scope, Mode::Managed, root, name), rest)
            }
            _ => (Term::doubtful(Doubt::Unseen), &[][..]),
        };
        self.accessed(term, rest)
    }

    fn local(&self, scope: &Rc<Scope<'a>>, name: &str) -> Term {
        let full_name = format!("local.{name}");
        scope.remembered(&full_name, || match scope.code.locals.get(name) {
            Some(local) => {
                let label = Label::Name(scope.qualified(&full_name));
                self.value(local, &Context::of(scope))
                    .via(label, Vec::new())
            }
            None => Term::doubtful(Doubt::Unseen),
        })
    }

    /// Only the output that is asked for is worked out, since another may need the one who asks.
    fn module_part<'s>(
        &self,
        scope: &Rc<Scope<'a>>,
        name: &str,
        accesses: &'s [Access],
    ) -> (Term, &'s [Access]) {
        let blocks = scope.code.blocks(&format!("module.{name}"));
        let step = |key: Option<Key>| ModuleStep {
            name: name.into(),
            key,
        };
        match (self.repetition(scope, blocks, name), accesses) {
            (None, [Access::Name(output), rest @ ..]) => {
                (self.output(scope, step(None), Some(output)), rest)
            }
            (Some(repetition), [Access::Index(key), Access::Name(output), rest @ ..])
                if key.text().is_some() =>
            {
                let found = self.output(scope, step(repetition.key_of(key)), Some(output));
                (found.chosen("index", vec![key.clone()]), rest)
            }
            (repetition, _) => {
                let whole =
                    || self.instances(repetition, |key| self.output(scope, step(key), None));
                (scope.remembered(&format!("module.{name}"), whole), accesses)
            }
        }
    }

    /// One output of a module's instance, or all.
    fn output(&self, caller: &Rc<Scope<'a>>, step: ModuleStep, name: Option<&str>) -> Term {
        let Some(scope) = self.child(caller, &step) else {
            let call = self.call(caller, &step);
            return Term::loose(name.unwrap_or_default(), vec![call]);
        };
        let one = |name: &str| {
            scope.remembered(&format!("output.{name}"), || {
                let blocks = scope.code.blocks(&format!("output.{name}"));
                let Some(value) = code::argument(blocks, "value") else {
                    return Term::doubtful(Doubt::Unseen);
                };
                let value = self.value(&value, &Context::of(&scope));
                let value = value.via(Label::Name(scope.qualified(name)), Vec::new());
                if code::is_sensitive(blocks) {
                    value.secret()
                } else {
                    value
                }
            })
        };
        let value = match name {
            Some(name) => one(name),
            None => Term::map(scope.code.outputs().map(|name| (name.into(), one(name)))),
        };
        // The earlier release is not installed, so what it returned is not known.
        let release = self.release(caller, &step.name);
        match release.taint.is_touched && release.sources().iter().any(|part| has_real_lines(part))
        {
            true => Term::loose("release", vec![release, value]),
            false => value,
        }
    }

    /// The instances of a resource or a data source.
    fn objects(&self, scope: &Rc<Scope<'a>>, mode: Mode, kind: &str, name: &str) -> Term {
        let address = |key| Address::new(scope.modules.clone(), mode, kind, name, key);
        let block = block_key(&address(None));
        scope.remembered(&block, || {
            let repetition = self.repetition(scope, scope.code.blocks(&block), &block);
            self.instances(repetition, |key| self.object(scope, address(key)))
        })
    }

    /// A resource's attributes come from the plan. A data source's come from its arguments too.
    fn object(&self, scope: &Rc<Scope<'a>>, address: Address) -> Term {
        if address.mode == Mode::Managed {
            return Term::object(address, Vec::new());
        }
        let body = self
            .resource_body(scope, &address)
            .unwrap_or_else(|| Term::of(Form::Absent));
        let lookup = self.knowledge.lookup(&address.resource_type);
        let doubt = lookup
            .is_some_and(|lookup| lookup.reads_state)
            .then(|| Doubt::OtherState(address.clone().into()));
        let object = Term::object(address, vec![self.files_named_in(&body), body]);
        doubt.into_iter().fold(object, Term::doubted)
    }
}

fn has_real_lines(term: &Term) -> bool {
    term.lines.iter().any(|line| !line.is_cosmetic)
}
