//! Decides where a fix writes a value: where the value is set, and so that nothing else changes.

use whyplan_plan::{Address, Path, Step};

use super::input_edit::{InputEdit, for_key, where_it_is_set};
use super::{blocks, hcl};
use crate::graph::{Input, Others, Rewrite, Source, Trail, Written};
use crate::message::literal;
use crate::rules::prelude::*;

/// An argument, and the value that a fix gives it.
pub struct Setting {
    pub path: Vec<Step>,
    pub value: Value,
}

/// Whom the values suit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suits {
    /// This instance, and any other that has or had the same.
    Alike,
    /// No other instance, as with a name for a new object.
    OnlyThis,
    /// Any instance, as a safeguard does. The fix says which others get it.
    Any,
}

/// An argument, and where it goes.
enum Spot<'a> {
    Block(Message),
    Input(&'a Input<'a>, Message),
}

/// A spot, and what the reader must know about it.
type Placed<'a> = (Spot<'a>, Message);

impl Setting {
    pub fn new(name: &str, value: Value) -> Self {
        Self {
            path: vec![Step::key(name)],
            value,
        }
    }
}

/// Where no code is safe, the fix is advice. `None` if a value cannot be written as HCL.
pub fn set(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    settings: &[Setting],
    suits: Suits,
    title: Message,
    cost: impl Mention,
) -> Option<Fix> {
    let placers = settings
        .iter()
        .map(|setting| Placer::new(unit, subject, setting, suits));
    let placers: Vec<Placer<'_, '_>> = placers.collect::<Option<_>>()?;
    let (mut in_block, mut at_inputs, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for placer in &placers {
        let Some((spot, note)) = placer.place() else {
            return Some(advice(&placers, placer, title, cost.mention()));
        };
        match spot {
            Spot::Block(argument) => in_block.push(argument),
            Spot::Input(input, argument) => at_inputs.push((input, argument)),
        }
        notes.push(note);
    }
    // The others would say much the same.
    notes.truncate(1);
    let places = at_inputs.chunk_by(|(first, _), (second, _)| {
        first.modules == second.modules && first.is_local == second.is_local
    });
    let mut snippets = Vec::from_iter(places.map(|place| {
        let arguments = place.iter().map(|(_, argument)| argument.clone());
        where_it_is_set(place[0].0, hcl::lines(arguments))
    }));
    if !in_block.is_empty() {
        snippets.push(blocks::resource_block(subject, hcl::lines(in_block)));
        notes.extend(blocks::needs_module_edit(subject));
    }
    let cost = cost.mention().and(Message::joined(" ", notes));
    Some(Fix::hcl(title, hcl::paragraphs(snippets), cost))
}

/// Whether the argument gets its value from a variable or a local that a fix can edit.
pub fn has_input(unit: &Unit<'_>, subject: &Subject<'_>, setting: &Setting) -> bool {
    let placer = Placer::new(unit, subject, setting, Suits::Alike);
    matches!(
        placer.as_ref().and_then(Placer::place),
        Some((Spot::Input(..), _))
    )
}

fn advice(all: &[Placer<'_, '_>], stuck: &Placer<'_, '_>, title: Message, cost: Message) -> Fix {
    let values = all.iter().map(|placer| {
        let name = Label::of(&placer.setting.path);
        message!("{name} to {value}", name, value = placer.value)
    });
    let what = message!("Set {values}.", values = list(values, all.len())).or_nothing();
    Fix::advice(title, stuck.pointer(), what.and(stuck.obstacle()).and(cost))
}

struct Placer<'a, 'u> {
    unit: &'a Unit<'u>,
    subject: &'a Subject<'a>,
    setting: &'a Setting,
    suits: Suits,
    planned: &'a Value,
    value: Message,
    trail: Trail<'a>,
}

impl<'a, 'u> Placer<'a, 'u> {
    fn new(
        unit: &'a Unit<'u>,
        subject: &'a Subject<'a>,
        setting: &'a Setting,
        suits: Suits,
    ) -> Option<Self> {
        let change = subject.change;
        let object = if change.after.is_null() {
            &change.before
        } else {
            &change.after
        };
        let planned = object.at(&setting.path);
        let value = literal(&setting.value)?;
        hcl::nested_argument(&setting.path, &value)?;
        let trail = unit.graph.trail(subject, &setting.path, planned);
        Some(Self {
            unit,
            subject,
            setting,
            suits,
            planned,
            value,
            trail,
        })
    }

    fn place(&self) -> Option<Placed<'_>> {
        let edits = self.edits();
        edits
            .iter()
            .find_map(|edit| self.at_input(edit))
            .or_else(|| self.in_block())
            .or_else(|| self.for_all(edits.last()))
    }

    fn edits(&self) -> Vec<InputEdit<'_>> {
        InputEdit::all(self.unit, &self.trail, self.planned, &self.setting.value)
    }

    fn at_input<'e>(&self, edit: &InputEdit<'e>) -> Option<Placed<'e>> {
        let (sharing, whole) = (self.unit.graph.sharing(), &self.setting.value);
        if is_nobody(&self.bystanders_of(edit, true)) {
            return Some((Spot::Input(edit.input, edit.code(whole)?), edit.note()));
        }
        let can_tell_apart = self.suits != Suits::Any && sharing.is_used_once(edit.input.set_in());
        let code = edit.code_for_one(whole).filter(|_| can_tell_apart)?;
        is_nobody(&self.bystanders_of(edit, false))
            .then(|| (Spot::Input(edit.input, code), others_keep_theirs()))
    }

    fn in_block(&self) -> Option<Placed<'_>> {
        if !self.belongs_in_block() {
            return None;
        }
        let (address, path) = (self.subject.address(), &self.setting.path);
        if is_nobody(&self.siblings_that_change()) {
            let argument = hcl::nested_argument(path, &self.value)?;
            return Some((Spot::Block(argument), self.replaces_expression()));
        }
        let others = match self.trail.written {
            Written::Literal => literal(self.planned)?,
            Written::NotSet => "null".mention(),
            _ => return None,
        };
        if self.suits == Suits::Any || !self.unit.graph.sharing().is_used_once(&address.modules) {
            return None;
        }
        let choice = for_key(address.key.as_ref()?, self.value.clone(), others);
        Some((
            Spot::Block(hcl::nested_argument(path, &choice)?),
            others_keep_theirs(),
        ))
    }

    /// A setting that suits any instance goes where all get it.
    fn for_all<'e>(&self, edit: Option<&InputEdit<'e>>) -> Option<Placed<'e>> {
        if self.suits != Suits::Any {
            return None;
        }
        let Some(edit) = edit else {
            let argument = hcl::nested_argument(&self.setting.path, &self.value)?;
            return Some((
                Spot::Block(argument),
                blocks::also_applies(self.unit, self.subject).mention(),
            ));
        };
        let others = self
            .bystanders_of(edit, true)
            .and_then(|others| blocks::some_of(&others));
        let note = others.map_or_else(
            || edit.note(),
            |others| message!("It also applies to {others}.", others),
        );
        Some((
            Spot::Input(edit.input, edit.code(&self.setting.value)?),
            note,
        ))
    }

    /// A module's variable is its caller's to set, and a literal would cut it off for good.
    fn belongs_in_block(&self) -> bool {
        let modules = &self.subject.address().modules;
        match self.trail.written {
            Written::Literal | Written::NotSet => true,
            Written::ByKey => false,
            Written::NotShown => self.subject.config.is_none() && modules.is_empty(),
            Written::Expression => {
                let mut inputs = self.trail.inputs.iter();
                !inputs.any(|input| input.is_direct && input.call().is_some())
                    && self.unit.graph.sharing().is_own_source(modules)
            }
        }
    }

    fn replaces_expression(&self) -> Message {
        let Some(input) = self.trail.inputs.iter().find(|input| input.is_direct) else {
            return Message::Nothing;
        };
        let name = Name::of_input(input);
        message!("The argument then no longer follows {name}.", name).and(self.input_is_shared())
    }

    fn input_is_shared(&self) -> Option<Message> {
        let edits = self.edits();
        let edit = edits.last()?;
        let others = blocks::some_of(&self.bystanders_of(edit, true)?)?;
        let name = Name::of_input(edit.input);
        Some(message!(
            "Another value for {name} would also change {others}.",
            name,
            others
        ))
    }

    fn siblings_that_change(&self) -> Others {
        let (sharing, address) = (self.unit.graph.sharing(), self.subject.address());
        if self.suits == Suits::OnlyThis {
            return sharing.siblings(address);
        }
        let rewrite = Rewrite {
            from: self.planned,
            to: &self.setting.value,
        };
        sharing.bystanders_of_argument(address, &self.setting.path, rewrite)
    }

    fn bystanders_of(&self, edit: &InputEdit<'_>, is_for_all: bool) -> Others {
        let meant = Source {
            address: self.subject.address().clone(),
            attribute: Path(self.setting.path.clone()),
        };
        let sharing = self.unit.graph.sharing();
        // Even a sibling that is deleted must not get the same value.
        if self.suits == Suits::OnlyThis
            && is_for_all
            && edit.input.path.is_empty()
            && meant.address.has_any_key()
        {
            return sharing
                .siblings(&meant.address)
                .filter(|others| !others.is_empty())
                .or_else(|| sharing.bystanders_of_input(&meant, edit.input, true, edit.rewrite()));
        }
        sharing.bystanders_of_input(&meant, edit.input, is_for_all, edit.rewrite())
    }

    /// Comments that say where the value comes from, as far as the plan shows it.
    fn pointer(&self) -> Message {
        let (subject, name) = (self.subject, Label::of(&self.setting.path));
        let sharing = self.unit.graph.sharing();
        let direct = self
            .trail
            .inputs
            .iter()
            .position(|input| input.is_direct && input.call().is_some());
        // The variable that the argument uses, or the one behind it that is the reader's to set.
        let mut inputs = direct
            .iter()
            .flat_map(|direct| self.trail.inputs[..=*direct].iter().rev());
        let given =
            inputs.find(|input| input.call().is_some() && sharing.is_own_source(input.set_in()));
        if let Some(input) = given
            && let Some(call) = input.call()
        {
            let variable = Label::of(&[Step::Key(input.name.clone())]);
            let step = message!(
                "Change {variable} for {subject} alone: it feeds {name}.",
                variable,
                subject,
                name
            );
            return blocks::call_block(input.set_in(), call, input.location, hcl::comment(step));
        }
        hcl::comment(message!(
            "Change {name} for {subject} alone, where it gets its value.",
            name,
            subject
        ))
    }

    fn obstacle(&self) -> Message {
        let siblings: Option<Vec<Address>> = self.siblings_that_change();
        let not_shown = match self.subject.config {
            Some(_) => "The plan does not show how the value is worked out.",
            None => "The input does not show where the value is set.",
        };
        let shared = self.input_is_shared().unwrap_or(not_shown.mention());
        let is_plain = matches!(self.trail.written, Written::Literal | Written::NotSet);
        (!is_plain)
            .then_some(shared)
            .mention()
            .and(blocks::why_not_in_block(siblings.as_deref()))
    }
}

fn is_nobody(others: &Others) -> bool {
    others.as_ref().is_some_and(Vec::is_empty)
}

fn others_keep_theirs() -> Message {
    message!("The other instances keep their value.")
}
