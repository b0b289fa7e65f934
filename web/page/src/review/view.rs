//! How the reader has arranged the review. It lives above the lists, whose rows come and go as
//! they scroll.

use std::collections::BTreeMap;
use std::rc::Rc;

use whyplan_report::link::Target;
use yew::Reducible;

use super::filter::{Facet, Filter};

#[derive(Debug, Default, Clone, PartialEq)]
pub struct View {
    pub filter: Filter,
    pub by_module: bool,
    /// What the reader has opened or closed.
    folds: BTreeMap<Part, bool>,
    /// The part to scroll to.
    pub target: Option<Part>,
    /// Counts the targets, so that asking for one twice works.
    pub journey: u32,
    /// The share dialog is open, for the whole report or for one place in it.
    pub sharing: Option<Option<Target>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Story(usize),
    Change(usize),
    Module(usize),
    Noise,
}

pub enum ViewEvent {
    Search(String),
    Choose(Facet, Option<String>),
    ClearFilter,
    GroupByModule(bool),
    Fold(Part, bool),
    GoTo(Part),
    /// At the target of this journey.
    Arrived(u32),
    Share(Option<Target>),
    StopSharing,
}

impl View {
    pub fn is_open(&self, part: Part, by_default: bool) -> bool {
        self.folds.get(&part).copied().unwrap_or(by_default)
    }

    pub fn target_change(&self) -> Option<usize> {
        match self.target {
            Some(Part::Change(index)) => Some(index),
            _ => None,
        }
    }
}

impl Reducible for View {
    type Action = ViewEvent;

    fn reduce(mut self: Rc<Self>, event: ViewEvent) -> Rc<Self> {
        let view = Rc::make_mut(&mut self);
        match event {
            ViewEvent::Search(text) => view.filter.text = text,
            ViewEvent::Choose(facet, value) => view.filter.choose(facet, value),
            ViewEvent::ClearFilter => view.filter = Filter::default(),
            ViewEvent::GroupByModule(by_module) => view.by_module = by_module,
            ViewEvent::Fold(part, is_open) => drop(view.folds.insert(part, is_open)),
            ViewEvent::GoTo(part) => {
                // Nothing may hide the target: no filter, and no fold around it.
                (view.filter, view.by_module) = (Filter::default(), false);
                view.folds.insert(part, true);
                (view.target, view.journey) = (Some(part), view.journey + 1);
            }
            ViewEvent::Arrived(journey) if journey == view.journey => view.target = None,
            ViewEvent::Arrived(_) => {}
            ViewEvent::Share(target) => view.sharing = Some(target),
            ViewEvent::StopSharing => view.sharing = None,
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_arrival_does_not_end_the_next_journey() {
        let events = [
            ViewEvent::GoTo(Part::Story(1)),
            ViewEvent::GoTo(Part::Change(2)),
            ViewEvent::Arrived(1),
        ];
        let view = events.into_iter().fold(Rc::default(), View::reduce);
        assert_eq!(view.target, Some(Part::Change(2)));
        assert_eq!(view.reduce(ViewEvent::Arrived(2)).target, None);
    }
}
