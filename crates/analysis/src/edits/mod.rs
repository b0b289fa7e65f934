//! Which edited line leads to an attribute, and when none does. `docs/edits.md` has the method.

mod by_hunks;
mod by_sources;
mod compare;
mod evaluate;
mod reach;
mod settings;
mod taken;
mod term;
mod witness;

use std::cell::OnceCell;

use whyplan_knowledge::Knowledge;
use whyplan_plan::{Edit, Plan};

use self::by_hunks::{Hunks, Walk};
use self::by_sources::Comparison;
use self::evaluate::Side;
pub use self::reach::{Doubt, Lead, LeadKind, Reach};
use self::witness::Witness;
use crate::diff::Delta;
use crate::graph::Objects;
use crate::subject::Subject;

pub struct Edits<'a> {
    plan: &'a Plan,
    edit: &'a Edit,
    sides: Option<[Side<'a>; 2]>,
    hunks: OnceCell<Hunks>,
}

impl<'a> Edits<'a> {
    pub fn new(plan: &'a Plan, edit: &'a Edit, knowledge: &'a Knowledge) -> Self {
        let side = |number| Side::new(number, plan, edit, knowledge);
        Self {
            plan,
            edit,
            sides: side(0).zip(side(1)).map(<[_; 2]>::from),
            hunks: OnceCell::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edit.files.is_empty()
    }

    pub fn has_sources(&self) -> bool {
        self.sides.is_some()
    }

    pub fn of_attribute(
        &self,
        objects: &Objects<'a>,
        subject: &Subject<'a>,
        delta: &Delta,
    ) -> Reach {
        let is_hashed = subject.traits.hashed.matches(&delta.dotted);
        let witness = || Witness::new(&delta.before, &delta.after, is_hashed);
        self.reach(
            objects,
            subject,
            witness,
            |sources| sources.of_attribute(delta),
            |walk| walk.of_attribute(delta),
        )
    }

    /// For a create, a delete, a move, and whatever else no attribute explains.
    pub fn of_object(&self, objects: &Objects<'a>, subject: &Subject<'a>) -> Reach {
        let change = subject.change;
        let witness = || Witness::of_object(&change.address, &change.before, &change.after);
        let own = self.reach(
            objects,
            subject,
            witness,
            |sources| sources.of_object(),
            |walk| walk.of_object(),
        );
        // Another release of the provider may ask for an update or a replacement by itself.
        let is_providers = (subject.is_update() || subject.is_replace()) && change.reason.is_none();
        let upgrade = self.upgrade(subject).filter(|_lead| is_providers);
        own.or(|| {
            upgrade.map_or(Reach::Clear, |lead| {
                Reach::Unknown(Doubt::Nearby(lead.line))
            })
        })
    }

    /// The line that gives the resource's provider another release.
    pub fn upgrade(&self, subject: &Subject<'_>) -> Option<Lead> {
        let provider = self.plan.provider_of(subject.change)?;
        let mut locked = self
            .edit
            .upgrades()
            .filter(|_upgrade| provider.previous.is_some());
        let line = locked.find_map(|(source, line, _)| provider.matches(source).then_some(line));
        let line = line.or_else(|| self.hunks().constraint_on(provider.name()))?;
        Some(Lead::at(line, LeadKind::ProviderRelease))
    }

    fn hunks(&self) -> &Hunks {
        self.hunks.get_or_init(|| Hunks::new(self.plan, self.edit))
    }

    fn reach(
        &self,
        objects: &Objects<'a>,
        subject: &Subject<'a>,
        witness: impl FnOnce() -> Witness,
        by_sources: impl FnOnce(&Comparison<'_, 'a>) -> Reach,
        by_hunks: impl FnOnce(Walk<'_, 'a>) -> Reach,
    ) -> Reach {
        if self.is_empty() {
            return Reach::Clear;
        }
        let witness = witness();
        let compared = self
            .sides
            .as_ref()
            .map(|sides| by_sources(&Comparison::new(sides, objects, subject, &witness)));
        let by_hunks = || {
            by_hunks(Walk::new(
                self.hunks(),
                self.plan,
                objects,
                subject,
                &witness,
            ))
        };
        let answer = match compared {
            None | Some(Reach::Unknown(Doubt::Unseen)) => by_hunks(),
            Some(unknown @ Reach::Unknown(Doubt::Module(_))) => unknown.or(by_hunks),
            Some(answer) => answer,
        };
        match &self.edit.blind_spot {
            Some(line) => answer.or(|| Reach::Unknown(Doubt::Nearby(line.clone()))),
            None => answer,
        }
    }
}
