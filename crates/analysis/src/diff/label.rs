//! An attribute's path for people. It may hold keys and names that are secret, so it has no
//! `Display`: only `publish` writes it.

use std::rc::Rc;

use whyplan_knowledge::Term;
use whyplan_plan::{Path, Step, Text};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Label(Rc<[LabelStep]>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LabelStep {
    /// After a dot, where HCL allows that.
    Key(Text),
    /// Always in brackets.
    MapKey(Text),
    Index(usize),
    /// The element of a list whose attribute has this value, as in `env[name="A"]`.
    Named(Term, Text),
}

impl Label {
    pub fn of(steps: &[Step]) -> Self {
        steps.iter().map(LabelStep::from).collect()
    }

    /// The top-level attribute or block of `path`.
    pub fn top_of(path: &Path) -> Self {
        Self::of(&[Step::key(path.top())])
    }

    pub fn steps(&self) -> &[LabelStep] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of a top-level attribute.
    pub fn as_name(&self) -> Option<&str> {
        match self.steps() {
            [LabelStep::Key(name)] => Some(name),
            _ => None,
        }
    }
}

impl From<&Step> for LabelStep {
    fn from(step: &Step) -> Self {
        match step {
            Step::Key(name) => Self::Key(name.clone()),
            Step::Index(index) => Self::Index(*index),
        }
    }
}

impl FromIterator<LabelStep> for Label {
    fn from_iter<Steps: IntoIterator<Item = LabelStep>>(steps: Steps) -> Self {
        Self(steps.into_iter().collect())
    }
}
