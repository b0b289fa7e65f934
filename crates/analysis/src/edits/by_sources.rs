//! Compares what the sources ask of a resource with what they asked before the edit.

use std::rc::Rc;

use whyplan_plan::{Action, Address, Reason, Step};

use super::evaluate::code::{self, block_key};
use super::evaluate::{Scope, Side};
use super::reach::{Doubt, Lead, LeadKind, Reach};
use super::taken::through;
use super::term::{Form, Term};
use super::witness::Witness;
use super::{compare, settings};
use crate::diff::Delta;
use crate::graph::Objects;
use crate::subject::Subject;

/// A longer text may be a document, which a provider spells in its own way.
const LONGEST_COMPARED: usize = 80;

/// One change, on both sides of the edit.
pub struct Comparison<'c, 'a> {
    sides: &'c [Side<'a>; 2],
    objects: &'c Objects<'a>,
    subject: &'c Subject<'a>,
    witness: &'c Witness,
    addresses: [&'c Address; 2],
    /// From the root inwards, as far as the sources go.
    scopes: [Vec<Rc<Scope<'a>>>; 2],
}

impl<'c, 'a> Comparison<'c, 'a> {
    pub fn new(
        sides: &'c [Side<'a>; 2],
        objects: &'c Objects<'a>,
        subject: &'c Subject<'a>,
        witness: &'c Witness,
    ) -> Self {
        let address = subject.address();
        let addresses = [
            subject.change.moved_from.as_ref().unwrap_or(address),
            address,
        ];
        let scopes = [0, 1].map(|side| {
            let mut steps = addresses[side].modules.iter();
            let inner = |caller: &Rc<Scope<'a>>| sides[side].child(caller, steps.next()?);
            std::iter::successors(sides[side].root(), inner).collect()
        });
        Self {
            sides,
            objects,
            subject,
            witness,
            addresses,
            scopes,
        }
    }

    pub fn of_attribute(&self, delta: &Delta) -> Reach {
        let Some(bodies) = self.bodies() else {
            return self.without_block(Some(delta));
        };
        let (common, top) = (self.subject.common, delta.path.top());
        let mut path = delta.path.0.clone();
        if let Some((original, first)) = common.mirrors.get(top).zip(path.first_mut()) {
            *first = Step::key(original);
        }
        let values = [0, 1].map(|side| at(&bodies[side], &path));
        let is_unset = values.iter().all(Term::is_null);
        let own = self.compared(&values).or(|| self.no_longer_ignored(top));
        let own =
            own.or(
                || match values[1].has_shape() && !values[1].is_null() && !is_map(&values[1]) {
                    true => Reach::Clear,
                    false => self.inherited(delta),
                },
            );
        let own = own.or(|| self.by_module_release());
        if !own.is_clear() {
            return own;
        }
        if !is_unset {
            return match self.disagrees(&values[1], delta) {
                true => Reach::Unknown(Doubt::Disagrees),
                false => self.nearby(&self.backends()),
            };
        }
        // The provider works it out, perhaps from what the edit changes.
        let files =
            self.compared(&[0, 1].map(|side| self.sides[side].files_named_in(&bodies[side])));
        let beside = files.or(|| self.surroundings());
        beside.or(|| {
            if delta.after.is_zero() {
                Reach::Clear
            } else {
                self.nearby(&bodies)
            }
        })
    }

    /// For what no attribute explains.
    pub fn of_object(&self) -> Reach {
        let change = self.subject.change;
        let placed = self.statements().or(|| match change.action {
            Action::Create | Action::Delete | Action::Forget | Action::Read => self.presence(),
            _ => Reach::Clear,
        });
        placed.or(|| match (&change.action, change.reason) {
            (Action::NoOp | Action::Forget, _) => self.by_module_release(),
            (Action::Create | Action::Delete, _) => {
                self.by_module_release().or(|| self.surroundings())
            }
            (_, Some(Reason::Tainted | Reason::Requested)) => Reach::Clear,
            (_, Some(Reason::Triggered)) => self.spelled("replace_triggered_by"),
            (Action::Read, _) => self.whole().or(|| self.spelled("depends_on")),
            _ if self.subject.deltas.is_empty() => self.whole(),
            _ => Reach::Clear,
        })
    }

    /// Where no attribute is shown, any argument may be the one.
    fn whole(&self) -> Reach {
        let Some(bodies) = self.bodies() else {
            return self.without_block(None);
        };
        let bodies = bodies.map(|body| Term::loose("any", vec![body]));
        self.compared(&bodies)
            .or(|| self.by_module_release())
            .or(|| self.surroundings())
    }

    fn bodies(&self) -> Option<[Term; 2]> {
        let body = |side: usize| {
            self.sides[side].resource_body(self.own_scope(side)?, self.addresses[side])
        };
        Some([body(0)?, body(1)?])
    }

    fn own_scope(&self, side: usize) -> Option<&Rc<Scope<'a>>> {
        self.scopes[side].get(self.addresses[side].modules.len())
    }

    /// The block is new, as after an import, or the sources lack it.
    fn without_block(&self, delta: Option<&Delta>) -> Reach {
        let inherited = || delta.map_or(Reach::Clear, |delta| self.inherited(delta));
        self.presence()
            .or(inherited)
            .or(|| self.by_module_release())
            .or(|| match self.own_scope(1) {
                Some(_) => Reach::Unknown(Doubt::Unseen),
                None => self.surroundings(),
            })
    }

    /// Whether the edit adds or removes the instance, or a module around it.
    fn presence(&self) -> Reach {
        let address = self.subject.address();
        let calls = address
            .modules
            .iter()
            .map(|step| (format!("module.{}", step.name), step.key.as_ref()));
        let levels = calls.chain([(block_key(address), address.key.as_ref())]);
        let mut scopes = [0, 1].map(|side| self.sides[side].root());
        let mut found = Reach::Clear;
        for (depth, (block, key)) in levels.enumerate() {
            let [Some(old), Some(new)] = &scopes else {
                return Reach::Unknown(Doubt::Unseen);
            };
            let both = [old, new];
            let terms =
                [0, 1].map(|side| settings::presence(&self.sides[side], both[side], &block, key));
            found = found.or(|| self.compared(&terms));
            if both.iter().any(|scope| scope.code.is_partial) {
                return found.or(|| Reach::Unknown(Doubt::Unseen));
            }
            let is_missing = terms[1].truth() == Some(false);
            let Some(step) = address
                .modules
                .get(depth)
                .filter(|_step| !is_missing && found.lead().is_none())
            else {
                let is_wanted =
                    !matches!(self.subject.change.action, Action::Delete | Action::Forget);
                return found.or(|| {
                    if is_missing && is_wanted {
                        Reach::Unknown(Doubt::Unseen)
                    } else {
                        Reach::Clear
                    }
                });
            };
            let inner = [0, 1].map(|side| self.sides[side].child(both[side], step));
            if inner.iter().any(Option::is_none) {
                let calls = [0, 1].map(|side| self.sides[side].call(both[side], step));
                let name = new.qualified(&block);
                let is_known = calls[0].digest == calls[1].digest
                    && !matches!(calls[1].taint.doubt, Some(Doubt::Unseen));
                return found.or(|| {
                    if is_known {
                        self.compared(&calls)
                    } else {
                        Reach::Unknown(Doubt::Module(name))
                    }
                });
            }
            scopes = inner;
        }
        found
    }

    fn statements(&self) -> Reach {
        let address = self.subject.address();
        let named = |side: usize| {
            Term::list(self.scopes[1].iter().zip(0..).map(|(new, depth)| {
                let scope = if side == 1 {
                    Some(new)
                } else {
                    self.scopes[0].get(depth)
                };
                scope.map_or_else(
                    || Term::list([]),
                    |scope| settings::statements(scope, address),
                )
            }))
        };
        let change = self.subject.change;
        let is_stated = change.moved_from.is_some() || change.import.is_some();
        match is_stated
            || matches!(
                change.action,
                Action::Create | Action::Delete | Action::Forget
            ) {
            true => self.compared(&[named(0), named(1)]),
            false => Reach::Clear,
        }
    }

    /// An argument of the block, of its `lifecycle`, or of a call around it, that is not evaluated.
    fn spelled(&self, name: &str) -> Reach {
        self.compared(&[0, 1].map(|side| {
            let address = self.addresses[side];
            let calls = address
                .modules
                .iter()
                .map(|step| format!("module.{}", step.name));
            let blocks = self.scopes[side]
                .iter()
                .zip(calls.chain([block_key(address)]));
            Term::list(blocks.map(|(scope, key)| {
                let blocks = scope.code.blocks(&key);
                settings::spelled(&[blocks, &code::nested(blocks, "lifecycle")].concat(), name)
            }))
        }))
    }

    fn no_longer_ignored(&self, attribute: &str) -> Reach {
        let ignoring = |side| {
            Some(settings::ignoring(
                self.own_scope(side)?,
                self.addresses[side],
                attribute,
            ))
        };
        match ignoring(0).zip(ignoring(1)) {
            Some((old, new)) => self.as_kind(&[old, new], LeadKind::NoLongerIgnored),
            None => Reach::Clear,
        }
    }

    fn by_module_release(&self) -> Reach {
        let levels = self
            .subject
            .address()
            .modules
            .iter()
            .zip(self.scopes[0].iter().zip(&self.scopes[1]));
        levels.fold(Reach::Clear, |found, (step, (old, new))| {
            let releases = [
                self.sides[0].release(old, &step.name),
                self.sides[1].release(new, &step.name),
            ];
            found.or(|| self.as_kind(&releases, LeadKind::ModuleRelease))
        })
    }

    fn providers(&self) -> [Term; 2] {
        [0, 1].map(|side| match self.scopes[side].last() {
            Some(scope) => settings::provider(&self.sides[side], scope, self.addresses[side]),
            None => Term::doubtful(Doubt::Unseen),
        })
    }

    /// An attribute that the provider's configuration fills in, such as a default tag.
    fn inherited(&self, delta: &Delta) -> Reach {
        let Some(setting) = self.subject.common.inherited.get(delta.path.top()) else {
            return Reach::Clear;
        };
        let steps = setting.split('.').map(Step::key);
        let path: Vec<Step> = steps.chain(delta.path.iter().skip(1).cloned()).collect();
        self.compared(&self.providers().map(|provider| at(&provider, &path)))
    }

    /// Another account, region or state can change anything.
    fn surroundings(&self) -> Reach {
        let inherited = &self.subject.common.inherited;
        let is_for_labels = |name: &str| {
            let mut settings = inherited
                .iter()
                .filter(|(attribute, _)| self.subject.common.labels.matches(attribute));
            settings.any(|(_, setting)| setting.split('.').next() == Some(name))
        };
        let providers = self.providers().map(|provider| {
            let entries = provider.entries().into_iter().flatten();
            Term::list(
                entries
                    .filter(|(name, _)| !name.text().is_some_and(is_for_labels))
                    .map(|(_, entry)| entry),
            )
        });
        self.nearby(&providers).or(|| self.nearby(&self.backends()))
    }

    fn backends(&self) -> [Term; 2] {
        [0, 1].map(|side| match self.scopes[side].first() {
            Some(root) => settings::backend(&self.sides[side], root),
            None => Term::doubtful(Doubt::Unseen),
        })
    }

    fn compared(&self, [old, new]: &[Term; 2]) -> Reach {
        let doubt = new.taint.doubt.clone().or_else(|| old.taint.doubt.clone());
        if old.digest != new.digest {
            // A file that does not parse on one side makes all that it sets differ.
            let is_void = matches!(doubt, Some(Doubt::Unseen))
                || matches!(new.taint.doubt, Some(Doubt::Variable(_)) if new.text().is_some());
            let found = self
                .witness
                .choose(compare::leads(old, new))
                .filter(|_found| !is_void);
            return found.unwrap_or(Reach::Unknown(doubt.unwrap_or(Doubt::TooComplex)));
        }
        if let Some(doubt) = doubt {
            return Reach::Unknown(doubt);
        }
        let objects = compare::objects(new);
        through(
            self.objects,
            self.subject,
            objects.iter().map(|object| (&object.0, &object.1)),
        )
    }

    fn as_kind(&self, [old, new]: &[Term; 2], kind: LeadKind) -> Reach {
        let first = compare::leads(old, new).into_iter().next();
        first.map_or(Reach::Clear, |lead| Reach::Edited(Lead { kind, ..lead }))
    }

    /// For terms that bear on the change only perhaps.
    fn nearby(&self, [old, new]: &[Term; 2]) -> Reach {
        let first = compare::leads(old, new).into_iter().next();
        first.map_or(Reach::Clear, |lead| {
            Reach::Unknown(Doubt::Nearby(lead.line))
        })
    }

    /// Whether the plan was made with another value than the sources give, as `-var` would.
    fn disagrees(&self, asked: &Term, delta: &Delta) -> bool {
        let bare = |text: &str| -> String {
            let letters = text.chars().filter(|letter| letter.is_alphanumeric());
            letters.flat_map(char::to_lowercase).collect()
        };
        let is_plain = !self.subject.traits.hashed.matches(&delta.dotted) && delta.path.len() == 1;
        let differ = |(asked, planned): (&str, &str)| {
            asked.len() <= LONGEST_COMPARED && !bare(planned).contains(&bare(asked))
        };
        is_plain && asked.text().zip(delta.after.text()).is_some_and(differ)
    }
}

fn is_map(term: &Term) -> bool {
    matches!(term.form, Form::Map(_))
}

/// A set's elements are not in the order of their blocks, so a position stands for all of them.
fn at(term: &Term, path: &[Step]) -> Term {
    let Some((step, rest)) = path.split_first() else {
        return term.clone();
    };
    match (&term.form, step) {
        (Form::List(items), _) => {
            let rest = if matches!(step, Step::Index(_)) {
                rest
            } else {
                path
            };
            let parts = term.elements().unwrap_or_default().into_iter();
            let mut parts: Vec<Term> = parts
                .map(|item| at(&item, rest).chosen("in", vec![item]))
                .collect();
            match items.len() {
                1 => parts.remove(0),
                _ => Term::list(parts)
                    .chosen("any", vec![term.clone()])
                    .loosened(),
            }
        }
        (Form::Scalar(_), _) if !term.is_null() => term.clone(),
        (_, Step::Index(_)) => at(term, rest),
        (_, Step::Key(key)) => at(&term.part(key), rest),
    }
}
