//! Gives an argument another value by way of the variable or local that feeds it.

use whyplan_plan::{Key, Step, is_identifier};

use super::{blocks, hcl};
use crate::graph::{Input, Rewrite, Trail, Written};
use crate::message::{embedded, literal, literal_from};
use crate::rules::prelude::*;

pub struct InputEdit<'a> {
    pub input: &'a Input<'a>,
    from: Value,
    to: Value,
}

impl<'a> InputEdit<'a> {
    /// The edits that turn `planned` into `wanted`, from where a person gave the value inwards.
    pub fn all(
        unit: &Unit<'_>,
        trail: &'a Trail<'a>,
        planned: &Value,
        wanted: &Value,
    ) -> Vec<Self> {
        // A switch or a null equals that of any other variable by chance.
        let is_telling = matches!(
            planned.plain(),
            Value::String(_) | Value::Number(_) | Value::List(_)
        );
        if !is_telling && trail.references != 1 {
            return Vec::new();
        }
        let inputs = trail.inputs.iter();
        let mut edits: Vec<Self> = inputs
            .filter_map(|input| Self::of(input, planned, wanted))
            .collect();
        let is_given_outright =
            |edit: &&Self| matches!(edit.input.written, Written::Literal | Written::NotSet);
        let mut outright = edits
            .iter()
            .filter(is_given_outright)
            .map(|edit| edit.input);
        let is_ambiguous = outright.next().is_some_and(|first| {
            outright.any(|other| (&other.name, &other.path) != (&first.name, &first.path))
        });
        let sharing = unit.graph.sharing();
        edits.retain(|edit| !is_ambiguous && sharing.is_own_source(edit.input.set_in()));
        edits
    }

    fn of(input: &'a Input<'a>, planned: &Value, wanted: &Value) -> Option<Self> {
        let can_be_written = match input.written {
            Written::Literal => true,
            Written::NotSet | Written::Expression => input.path.is_empty(),
            Written::ByKey | Written::NotShown => false,
        };
        if !can_be_written {
            return None;
        }
        let value = input.value.or(input.is_passed_on.then_some(planned))?;
        let is_same_text = value.text().is_some() && value.text() == planned.text();
        let to = match is_same_text || value.same_as(planned) {
            true => wanted.clone(),
            false => part_of_template(value.text()?, planned.as_str()?, wanted.as_str()?)?,
        };
        Some(Self {
            input,
            from: value.clone(),
            to,
        })
    }

    pub fn rewrite(&self) -> Rewrite<'_> {
        Rewrite {
            from: &self.from,
            to: &self.to,
        }
    }

    /// The argument, for all that its line applies to. `whole` is the argument's value, which is as secret.
    pub fn code(&self, whole: &Value) -> Option<Message> {
        let input = self.input;
        let (path, value) = match (&input.path[..], input.list) {
            ([outer @ .., Step::Index(index)], Some(list)) => {
                if hcl::is_too_long(list) {
                    return None;
                }
                let mut items = list.items().to_vec();
                *items.get_mut(*index)? = self.to.clone();
                (outer, Value::List(items))
            }
            (path, _) => (path, self.to.clone()),
        };
        let name = Label::of(&[Step::Key(input.name.clone())]).mention();
        entry(name, path, &literal_from(whole, value)?)
    }

    /// For one instance of a call that has `count` or `for_each`.
    pub fn code_for_one(&self, whole: &Value) -> Option<Message> {
        let input = self.input;
        let key = input.call()?.key.as_ref()?;
        if !input.path.is_empty() || input.written == Written::Expression {
            return None;
        }
        let to = literal_from(whole, self.to.clone())?;
        let choice = for_key(key, to, literal(&self.from)?);
        let name = Label::of(&[Step::Key(input.name.clone())]);
        Some(hcl::argument(name, choice))
    }

    /// What the reader must know besides.
    pub fn note(&self) -> Message {
        let (input, name) = (self.input, Name::of_input(self.input));
        let readers = match input.path.is_empty() {
            false => message!(
                "Change only this part of {name}; whatever else reads that part gets it too.",
                name
            ),
            true => message!("Whatever else reads {name} gets this value too.", name),
        };
        let guess = input
            .is_inferred
            .then_some("Plan JSON shows no locals, so only its value ties it to this argument.");
        readers.and(guess)
    }
}

/// `arguments` in the block, or the file, in which `input` gets its value.
pub fn where_it_is_set(input: &Input<'_>, arguments: Message) -> Message {
    if let Some(call) = input.call() {
        return blocks::call_block(input.set_in(), call, input.location, arguments);
    }
    if input.is_local {
        let block = hcl::existing_block("locals".mention(), arguments);
        return hcl::lines([blocks::place(input.set_in(), input.location), block]);
    }
    if input.location.is_some() {
        return hcl::lines([blocks::place(&[], input.location), arguments]);
    }
    let place = "Where the variable gets its value: a .tfvars file, -var or its default";
    hcl::lines([hcl::comment(place), arguments])
}

/// `this` for the instance with `key`, and `others` for the rest.
pub fn for_key(key: &Key, this: Message, others: Message) -> Message {
    let test = match key {
        Key::Index(index) => message!("count.index == {index}", index),
        Key::Name(_) => message!("each.key == {key}", key = Name::of_bare_key(key)),
    };
    message!("{test} ? {this} : {others}", test, this, others)
}

/// Where `planned` is `part` with text around it: what makes it `wanted` in the place of `part`.
fn part_of_template(part: &str, planned: &str, wanted: &str) -> Option<Value> {
    let (start, end) = planned.split_once(part)?;
    if part.is_empty() || end.contains(part) {
        return None;
    }
    let middle = wanted.strip_prefix(start)?.strip_suffix(end)?;
    (!middle.is_empty()).then(|| Value::string(middle))
}

/// `name`, set to the objects that lead along `path` to `value`. Their keys are values too.
fn entry(name: Message, path: &[Step], value: &Message) -> Option<Message> {
    let (key, inner) = match path {
        [] => return Some(hcl::argument(name, value)),
        [Step::Key(key), inner @ ..] => (key, inner),
        [Step::Index(_), ..] => return None,
    };
    let key = match is_identifier(key) {
        true => embedded(&Value::string(key), key),
        false => literal(&Value::string(key))?,
    };
    Some(hcl::existing_block(
        message!("{name} =", name),
        entry(key, inner, value)?,
    ))
}
