//! Decides how much of a name or a value a report may show.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use whyplan_plan::{Plan, Value, hcl_string, is_identifier};
pub use whyplan_report::values::GONE;
use whyplan_report::values::{schema_part, without_keys};

use crate::diff::{Label, LabelStep};
use crate::secrets::Secrets;

/// Whether a report shows values, or only addresses, attribute names, causes and risks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Values {
    Shown,
    LeftOut,
}

pub struct Veil<'a> {
    pub secrets: &'a Secrets<'a>,
    pub values: Values,
    plans: Vec<&'a Plan>,
    /// Gathered only once a name turns out to hold a secret.
    own_names: OnceCell<FxHashSet<String>>,
}

impl<'a> Veil<'a> {
    pub fn new(secrets: &'a Secrets<'a>, plans: Vec<&'a Plan>, values: Values) -> Self {
        Self {
            secrets,
            values,
            plans,
            own_names: OnceCell::new(),
        }
    }

    /// An address or another name, with each distinctive secret in it masked.
    pub fn name<'t>(&self, name: &'t str) -> Cow<'t, str> {
        let own_names = || self.own_names.get_or_init(|| own_names(&self.plans));
        self.secrets
            .mask_name(name, |word| own_names().contains(word))
    }

    /// An attribute's path as HCL writes it, with each key and each element's name masked.
    pub fn label(&self, label: &Label) -> String {
        let free_form = &self.secrets.common.free_form;
        let is_free_form = matches!(
            label.steps(),
            [LabelStep::Key(top), LabelStep::Index(_), ..] if free_form.matches(top)
        );
        let path = self.spell(String::new(), label, is_free_form);
        match self.values {
            Values::Shown => path,
            Values::LeftOut => schema_part(&path),
        }
    }

    /// As [`Self::label`], for a place inside the document or the output at `path`.
    pub fn continued(&self, path: String, label: &Label) -> String {
        if self.values == Values::LeftOut && !label.is_empty() {
            return without_keys(&path, GONE);
        }
        self.spell(path, label, false)
    }

    /// A name after a position reads as a block's attribute, so one that is not gets brackets.
    fn spell(&self, mut path: String, label: &Label, is_free_form: bool) -> String {
        for step in label.steps() {
            match step {
                LabelStep::Key(key) if is_free_form && path.ends_with(']') => {
                    push_bracketed(&mut path, &self.secrets.mask(key));
                }
                LabelStep::Key(key) => push_key(&mut path, &self.secrets.mask(key)),
                LabelStep::MapKey(key) => push_bracketed(&mut path, &self.secrets.mask(key)),
                LabelStep::Index(index) => _ = write!(path, "[{index}]"),
                LabelStep::Named(attribute, name) => {
                    let name = hcl_string(&self.secrets.mask(name));
                    _ = write!(path, "[{}={name}]", attribute.as_str());
                }
            }
        }
        path
    }

    pub fn masks(&self, label: &Label) -> bool {
        label.steps().iter().any(|step| match step {
            LabelStep::Key(text) | LabelStep::MapKey(text) | LabelStep::Named(_, text) => {
                self.secrets.is_in(text)
            }
            LabelStep::Index(_) => false,
        })
    }

    /// Whether nothing at all may be shown of it, not even the keys of a document in it.
    pub fn is_secret(&self, value: &Value) -> bool {
        value.is_sensitive()
            || value
                .as_str()
                .is_some_and(|text| self.secrets.is_whole(text))
    }
}

fn push_key(path: &mut String, key: &str) {
    if !is_identifier(key) {
        return push_bracketed(path, key);
    }
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}

fn push_bracketed(path: &mut String, key: &str) {
    path.extend(["[", &hcl_string(key), "]"]);
}

/// The names that the configuration's author chose, and the attributes that the providers did.
fn own_names(plans: &[&Plan]) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    let mut add = |dotted: &str| names.extend(dotted.split('.').map(str::to_owned));
    for plan in plans {
        for change in plan.changes.iter().chain(&plan.drift) {
            add(&change.address.block());
            let attributes = change.before.entries().chain(change.after.entries());
            attributes.for_each(|(name, _)| add(name));
        }
        for object in &plan.untouched {
            add(&object.address.block());
        }
    }
    names
}
