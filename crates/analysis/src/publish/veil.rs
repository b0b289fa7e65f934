//! Decides how much of a name or a value a report may show.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use whyplan_plan::{Plan, Value, hcl_string, is_identifier};

use crate::diff::{Label, LabelStep};
use crate::secrets::Secrets;

/// Stands for a value in a report without values.
pub const GONE: &str = "…";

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
    own_names: OnceCell<String>,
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
            .mask_name(name, |secret| own_names().contains(secret))
    }

    /// A path as HCL writes it, with each key and each element's name masked.
    pub fn label(&self, label: &Label) -> String {
        self.continued(String::new(), label)
    }

    /// As [`Self::label`], after the path to the document that the label is about.
    pub fn continued(&self, mut path: String, label: &Label) -> String {
        for step in label.steps() {
            match step {
                LabelStep::Key(key) => push_key(&mut path, &self.secrets.mask(key)),
                LabelStep::MapKey(key) => push_bracketed(&mut path, &self.secrets.mask(key)),
                LabelStep::Index(index) => _ = write!(path, "[{index}]"),
                // The name is a value, and without it the rest of the path would mislead.
                LabelStep::Named(..) if self.values == Values::LeftOut => {
                    return format!("{path}[{GONE}]");
                }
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
fn own_names(plans: &[&Plan]) -> String {
    let mut names: FxHashSet<String> = FxHashSet::default();
    for plan in plans {
        for change in plan.changes.iter().chain(&plan.drift) {
            names.insert(change.address.block());
            let attributes = change.before.entries().chain(change.after.entries());
            names.extend(attributes.map(|(name, _)| name.to_owned()));
        }
        names.extend(plan.untouched.iter().map(|object| object.address.block()));
    }
    Vec::from_iter(names).join("\n")
}
