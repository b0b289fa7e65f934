//! An object, whether or not the plan changes it.

use whyplan_plan::{Action, Address, Object, Value};

use crate::subject::Subject;

#[derive(Clone, Copy)]
pub enum Instance<'a> {
    Changing(&'a Subject<'a>),
    Untouched(&'a Object),
}

impl<'a> Instance<'a> {
    pub fn address(self) -> &'a Address {
        match self {
            Self::Changing(subject) => subject.address(),
            Self::Untouched(object) => &object.address,
        }
    }

    pub fn action(self) -> &'a Action {
        match self {
            Self::Changing(subject) => &subject.change.action,
            Self::Untouched(_) => &Action::NoOp,
        }
    }

    pub fn before(self) -> &'a Value {
        match self {
            Self::Changing(subject) => &subject.change.before,
            Self::Untouched(object) => object.value.get(),
        }
    }

    pub fn after(self) -> &'a Value {
        match self {
            Self::Changing(subject) => &subject.change.after,
            Self::Untouched(object) => object.value.get(),
        }
    }
}
