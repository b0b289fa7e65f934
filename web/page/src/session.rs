//! What has been given to the page, and what came of it. It lives in memory only.

use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;

use whyplan_report::{Report, Stored};
use yew::Reducible;

use crate::item::Item;

/// `F` is a file or a folder. It is a parameter so that tests need no browser.
#[derive(Clone)]
pub struct Session<F = Item> {
    pub job: Job<F>,
    pub state: State<F>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Job<F = Item> {
    /// Tells two runs of the same input apart.
    run: u32,
    pub files: Vec<F>,
    /// The provider versions that were typed in.
    pub versions: BTreeMap<String, String>,
    /// The user says that nothing was edited.
    pub is_unedited: bool,
}

#[derive(Clone, Default)]
pub enum State<F> {
    #[default]
    Empty,
    /// The first run on new files. The earlier ones are kept in case these belong beside them.
    Analysing {
        earlier_files: Vec<F>,
    },
    /// Another run on the same plan, whose report stays in view meanwhile.
    Refining(Rc<Report>),
    Done(Rc<Report>),
    /// The input has only what belongs beside a plan, so the next files join it.
    AwaitingPlan(String),
    Failed(String),
}

pub enum Event<F = Item> {
    Give(Vec<F>),
    /// What a link came to. It has no files.
    Open(Outcome),
    Remove(usize),
    SetVersion(String, Option<String>),
    SetUnedited(bool),
    Retry,
    Cancel,
    Clear,
    Finished(Outcome),
}

pub enum Outcome {
    Done(Rc<Report>),
    LacksPlan(String),
    Failed(String),
}

impl<F> Session<F> {
    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Analysing { .. } | State::Refining(_))
    }

    pub fn report(&self) -> Option<&Rc<Report>> {
        match &self.state {
            State::Refining(report) | State::Done(report) => Some(report),
            _ => None,
        }
    }

    pub fn error(&self) -> Option<&str> {
        match &self.state {
            State::AwaitingPlan(message) | State::Failed(message) => Some(message),
            _ => None,
        }
    }

    fn apply(&mut self, event: Event<F>) {
        match event {
            Event::Give(files) if files.is_empty() => {}
            Event::Give(files) => self.give(files),
            Event::Open(outcome) => {
                self.clear();
                self.finish(outcome);
            }
            Event::Remove(index) if self.job.files.len() > 1 => {
                self.job.files.remove(index);
                self.run_again();
            }
            Event::Remove(_) | Event::Clear => self.clear(),
            Event::SetVersion(provider, Some(version)) => {
                self.job.versions.insert(provider, version);
                self.run_again();
            }
            Event::SetVersion(provider, None) => {
                if self.job.versions.remove(&provider).is_some() {
                    self.run_again();
                }
            }
            Event::SetUnedited(is_unedited) => {
                self.job.is_unedited = is_unedited;
                self.run_again();
            }
            Event::Retry => self.run_again(),
            Event::Cancel => {
                self.state = State::Failed("The analysis was cancelled. Your input is kept.".into())
            }
            Event::Finished(outcome) => self.finish(outcome),
        }
    }

    fn give(&mut self, files: Vec<F>) {
        let earlier_files = if self.report().is_some_and(|report| !report.is_reopened) {
            take(&mut self.job.files)
        } else {
            Vec::new()
        };
        if !matches!(self.state, State::AwaitingPlan(_)) {
            // Versions that were given for one plan would mislead about the next.
            self.clear();
        }
        self.job.files.extend(files);
        self.job.run += 1;
        self.state = State::Analysing { earlier_files };
    }

    fn run_again(&mut self) {
        self.job.run += 1;
        self.state = match self.report() {
            Some(report) => State::Refining(report.clone()),
            None => State::Analysing {
                earlier_files: Vec::new(),
            },
        };
    }

    /// After a failure an earlier verdict goes, so that nobody takes it for this input's.
    fn finish(&mut self, outcome: Outcome) {
        match (outcome, take(&mut self.state)) {
            (Outcome::Done(report), _) => self.state = State::Done(report),
            (Outcome::Failed(message), _) => self.state = State::Failed(message),
            (Outcome::LacksPlan(_), State::Analysing { earlier_files })
                if !earlier_files.is_empty() =>
            {
                self.job.files.splice(..0, earlier_files);
                self.run_again();
            }
            (Outcome::LacksPlan(message), _) => self.state = State::AwaitingPlan(message),
        }
    }

    fn clear(&mut self) {
        self.job.files.clear();
        self.job.versions.clear();
        self.job.is_unedited = false;
        self.state = State::Empty;
    }
}

impl<F> Default for Session<F> {
    fn default() -> Self {
        let job = Job {
            run: 0,
            files: Vec::new(),
            versions: BTreeMap::new(),
            is_unedited: false,
        };
        let state = State::Empty;
        Self { job, state }
    }
}

impl Reducible for Session {
    type Action = Event;

    fn reduce(mut self: Rc<Self>, event: Event) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(event);
        self
    }
}

impl Outcome {
    pub fn of_opening(stored: Stored) -> Self {
        match stored.open() {
            Ok(report) => Self::Done(Rc::new(report)),
            Err(error) => Self::Failed(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Step = Event<&'static str>;

    fn give(file: &'static str) -> Step {
        Event::Give(vec![file])
    }

    fn done() -> Step {
        Event::Finished(Outcome::Done(Rc::new(Report::empty())))
    }

    fn lacks_plan() -> Step {
        Event::Finished(Outcome::LacksPlan(String::new()))
    }

    fn failed() -> Step {
        Event::Finished(Outcome::Failed("why".into()))
    }

    fn typed() -> Step {
        Event::SetVersion("acme".into(), Some("5.0.0".into()))
    }

    fn after(events: impl IntoIterator<Item = Step>) -> Session<&'static str> {
        let mut session = Session::default();
        for event in events {
            session.apply(event);
        }
        session
    }

    #[test]
    fn a_lock_file_joins_the_plan_in_either_order() {
        let session = after([give("plan"), done(), give("lock"), lacks_plan()]);
        assert_eq!(session.job.files, ["plan", "lock"]);
        assert!(session.is_running());

        let session = after([give("lock"), lacks_plan(), give("plan")]);
        assert_eq!(session.job.files, ["lock", "plan"]);
        assert!(session.is_running());
    }

    #[test]
    fn a_new_plan_inherits_neither_versions_nor_a_verdict() {
        let session = after([give("old"), done(), typed(), done(), give("new")]);
        assert_eq!(session.job.files, ["new"]);
        assert!(session.job.versions.is_empty() && session.report().is_none());
    }

    #[test]
    fn that_nothing_was_edited_is_said_of_one_plan_only() {
        let session = after([give("old"), done(), Event::SetUnedited(true), done()]);
        assert!(session.job.is_unedited);

        let session = after([
            give("old"),
            done(),
            Event::SetUnedited(true),
            done(),
            give("new"),
        ]);
        assert!(!session.job.is_unedited);
    }

    #[test]
    fn a_typed_version_keeps_the_report_in_view_unless_the_run_fails() {
        let session = after([give("plan"), done(), typed()]);
        assert!(session.is_running() && session.report().is_some());

        let session = after([give("plan"), done(), typed(), failed()]);
        assert!(!session.is_running() && session.report().is_none());
    }

    #[test]
    fn a_failure_keeps_the_input() {
        let session = after([give("bad"), failed()]);
        assert_eq!(session.job.files, ["bad"]);
        assert_eq!(session.error(), Some("why"));
    }
}
