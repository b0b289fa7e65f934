//! What the parts of the review are handed.

use std::ops::Deref;
use std::rc::Rc;

use whyplan_report::Report;
use yew::prelude::*;

use super::view::{Part, View, ViewEvent};

#[derive(Clone, PartialEq)]
pub struct Scene {
    pub report: Shared<Report>,
    pub view: Rc<View>,
    pub send: Callback<ViewEvent>,
}

#[derive(Properties, PartialEq)]
pub struct SceneProps {
    pub scene: Scene,
}

impl Scene {
    /// A click that opens `part` if it is closed, and closes it if it is open.
    pub fn toggle(&self, part: Part, is_open: bool) -> Callback<MouseEvent> {
        self.send.reform(move |_| ViewEvent::Fold(part, !is_open))
    }
}

/// Equal only to itself, so that deciding whether to render never walks a large report.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
