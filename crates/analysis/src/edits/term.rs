//! A value of the configuration, worked out as far as the sources allow, with all it was made from.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use whyplan_plan::{Address, ChangedLine, Path, Step, Text, Value, inserted};

use super::reach::Doubt;

/// Terms are compared and dropped by recursion.
const HIGHEST: usize = 300;

pub type Lines = Vec<Rc<ChangedLine>>;

#[derive(Clone)]
pub struct Term(Rc<Node>);

#[derive(Clone)]
pub struct Node {
    pub form: Form,
    /// Equal for terms that mean the same, however they are written.
    pub digest: u64,
    pub label: Label,
    pub inputs: Vec<Term>,
    /// It is its first input. The others only chose that.
    pub passes_on: bool,
    /// A difference in its inputs may be in a part that it does not use.
    pub is_loose: bool,
    /// The changed lines on which it is written.
    pub lines: Lines,
    pub taint: Taint,
}

#[derive(Clone)]
pub enum Form {
    /// No such argument or entry.
    Absent,
    Scalar(Value),
    List(Rc<[Term]>),
    Map(Rc<BTreeMap<Text, Term>>),
    /// A resource or data source, or an attribute of one.
    Object(Rc<(Address, Path)>),
    Opaque,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Label {
    None,
    /// A reference, from the root module.
    Name(Rc<str>),
    Operation(Text),
}

/// What holds for a term or anything that it is made from.
#[derive(Clone, Default)]
pub struct Taint {
    pub doubt: Option<Doubt>,
    pub is_secret: bool,
    pub is_touched: bool,
    pub has_objects: bool,
    height: usize,
}

impl Term {
    pub fn of(form: Form) -> Self {
        Self::made(form, Label::None, Vec::new())
    }

    pub fn scalar(value: Value) -> Self {
        Self::of(Form::Scalar(value))
    }

    pub fn string(text: &str) -> Self {
        Self::scalar(Value::string(text))
    }

    pub fn switch(is_on: bool) -> Self {
        Self::scalar(Value::Bool(is_on))
    }

    pub fn count(count: usize) -> Self {
        Self::scalar(Value::Number(count.to_string().into()))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Form::List(items.into_iter().collect()))
    }

    pub fn map(entries: impl IntoIterator<Item = (Text, Self)>) -> Self {
        Self::of(Form::Map(Rc::new(inserted(entries))))
    }

    pub fn object(address: Address, inputs: Vec<Self>) -> Self {
        let label = Label::Name(address.text.as_str().into());
        Self::made(
            Form::Object(Rc::new((address, Path::default()))),
            label,
            inputs,
        )
    }

    pub fn opaque(operation: &str, inputs: Vec<Self>) -> Self {
        Self::made(Form::Opaque, Label::Operation(operation.into()), inputs)
    }

    pub fn loose(operation: &str, inputs: Vec<Self>) -> Self {
        Self::opaque(operation, inputs).loosened()
    }

    pub fn doubtful(doubt: Doubt) -> Self {
        Self::of(Form::Opaque).doubted(doubt)
    }

    /// Something that the sources do not show, and that differs between the sides if it has `lines`.
    pub fn unseen(side: usize, lines: Lines) -> Self {
        let mark = Self::count(if lines.is_empty() { 2 } else { side });
        Self::opaque("unseen", vec![mark]).on(lines)
    }

    /// A scalar that was worked out from `inputs`.
    pub fn worked(value: Value, operation: &str, inputs: Vec<Self>) -> Self {
        Self::made(
            Form::Scalar(value),
            Label::Operation(operation.into()),
            inputs,
        )
    }

    /// The same value, as `label` gives it. `controls` chose it.
    pub fn via(self, label: Label, controls: Vec<Self>) -> Self {
        let mut taint = self.taint.clone();
        taint.height += 1;
        for control in &controls {
            taint.height = taint.height.max(control.taint.height + 1);
            taint.is_touched |= control.taint.is_touched;
        }
        Self::checked(Node {
            form: self.form.clone(),
            digest: self.digest,
            label,
            inputs: [vec![self], controls].concat(),
            passes_on: true,
            is_loose: false,
            lines: Lines::new(),
            taint,
        })
    }

    pub fn chosen(self, operation: &str, controls: Vec<Self>) -> Self {
        self.via(Label::Operation(operation.into()), controls)
    }

    pub fn on(self, lines: Lines) -> Self {
        if lines.is_empty() {
            return self;
        }
        self.changed(|node| {
            node.lines.extend(lines);
            node.taint.is_touched = true;
        })
    }

    pub fn loosened(self) -> Self {
        self.changed(|node| node.is_loose = true)
    }

    pub fn secret(self) -> Self {
        self.changed(|node| node.taint.is_secret = true)
    }

    pub fn doubted(self, doubt: Doubt) -> Self {
        self.changed(|node| node.taint.doubt = Some(doubt))
    }

    /// The entry or element at `key`, which keeps the way that the whole came.
    pub fn part(&self, key: &str) -> Self {
        if self.passes_on {
            return self.rewrapped(self.inputs[0].part(key));
        }
        let found = match &self.form {
            Form::Map(entries) => entries.get(key).cloned(),
            // Which element is there depends on those before it.
            Form::List(items) => {
                let item = key.parse().ok().and_then(|index: usize| items.get(index));
                item.map(|item| item.clone().chosen("element", vec![self.clone()]))
            }
            Form::Object(object) => {
                let (address, mut path) = (**object).clone();
                path.0
                    .push(key.parse().map_or_else(|_| Step::key(key), Step::Index));
                let form = Form::Object(Rc::new((address, path)));
                let part = Self::made(form, self.label.clone(), self.inputs.clone());
                Some(part.changed(|node| node.taint = self.taint.clone()))
            }
            Form::Opaque => Some(Self::loose("part", vec![self.clone(), Self::string(key)])),
            Form::Absent | Form::Scalar(_) => None,
        };
        found.unwrap_or_else(|| Self::of(Form::Absent))
    }

    /// Each key and element of a collection that is known.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        match &self.form {
            Form::Map(entries) => {
                let entry = |key: &Text| (Self::string(key), self.part(key));
                Some(entries.keys().map(entry).collect())
            }
            Form::List(items) => {
                let entry = |index: usize| (Self::count(index), self.part(&index.to_string()));
                Some((0..items.len()).map(entry).collect())
            }
            _ => None,
        }
    }

    pub fn elements(&self) -> Option<Vec<Self>> {
        Some(self.entries()?.into_iter().map(|(_, item)| item).collect())
    }

    pub fn text(&self) -> Option<&str> {
        match &self.form {
            Form::Scalar(value) => value.text(),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        self.text()?.parse().ok()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Absent | Form::Scalar(Value::Null))
    }

    /// Whether at least its kind is known.
    pub fn has_shape(&self) -> bool {
        !matches!(self.form, Form::Opaque | Form::Object(_))
    }

    /// The terms one step further in.
    pub fn sources(&self) -> Vec<&Self> {
        match &self.form {
            Form::List(items) if !self.passes_on => items.iter().collect(),
            Form::Map(entries) if !self.passes_on => entries.values().collect(),
            _ => self.inputs.iter().collect(),
        }
    }

    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    fn rewrapped(&self, inner: Self) -> Self {
        let is_marked = self.taint.is_secret && !self.inputs[0].taint.is_secret;
        let doubt = self
            .taint
            .doubt
            .clone()
            .filter(|_doubt| self.inputs[0].taint.doubt.is_none());
        let wrapped = inner.via(self.label.clone(), self.inputs[1..].to_vec());
        wrapped.on(self.lines.clone()).changed(|node| {
            node.is_loose = self.is_loose;
            node.taint.is_secret |= is_marked;
            node.taint.doubt = doubt.or(node.taint.doubt.take());
        })
    }

    fn changed(self, change: impl FnOnce(&mut Node)) -> Self {
        let mut node = Rc::unwrap_or_clone(self.0);
        change(&mut node);
        Self(Rc::new(node))
    }

    fn made(form: Form, label: Label, inputs: Vec<Self>) -> Self {
        let taint = Taint {
            has_objects: matches!(form, Form::Object(_)),
            ..Taint::default()
        };
        let term = Self(Rc::new(Node {
            digest: digest(&form, &label, &inputs),
            form,
            label,
            inputs,
            passes_on: false,
            is_loose: false,
            lines: Lines::new(),
            taint: taint.clone(),
        }));
        let sources = term.sources().into_iter();
        let taint = sources.fold(taint, |all, source| all.with(&source.taint));
        Self::checked(Node {
            taint,
            ..Rc::unwrap_or_clone(term.0)
        })
    }

    fn checked(node: Node) -> Self {
        match node.taint.height > HIGHEST {
            true => Self::doubtful(Doubt::TooComplex),
            false => Self(Rc::new(node)),
        }
    }
}

impl Taint {
    fn with(self, source: &Self) -> Self {
        Self {
            doubt: match &source.doubt {
                Some(Doubt::Unseen) => Some(Doubt::Unseen),
                theirs => self.doubt.or_else(|| theirs.clone()),
            },
            is_secret: self.is_secret || source.is_secret,
            is_touched: self.is_touched || source.is_touched,
            has_objects: self.has_objects || source.has_objects,
            height: self.height.max(source.height + 1),
        }
    }
}

impl Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

/// A number and its text are the same to Terraform, and so are null and no argument.
fn digest(form: &Form, label: &Label, inputs: &[Term]) -> u64 {
    let mut hasher = DefaultHasher::new();
    let digests = |terms: &[Term]| -> Vec<u64> { terms.iter().map(|term| term.digest).collect() };
    match (form, label) {
        (Form::Absent, _) => (0, None::<&str>).hash(&mut hasher),
        (Form::Scalar(value), _) => (0, value.text()).hash(&mut hasher),
        (Form::List(items), _) => (1, digests(items)).hash(&mut hasher),
        (Form::Map(entries), _) => {
            for (key, entry) in entries.iter() {
                (2, key, entry.digest).hash(&mut hasher);
            }
        }
        (Form::Object(object), _) => {
            (3, &object.0.text, &object.1, digests(inputs)).hash(&mut hasher)
        }
        (Form::Opaque, Label::Operation(name)) => (4, name, digests(inputs)).hash(&mut hasher),
        (Form::Opaque, _) => 5.hash(&mut hasher),
    }
    hasher.finish()
}
