//! What has been given to the page, and what came of it. It lives in memory only.

use std::collections::BTreeMap;
use std::rc::Rc;

use whyplan_report::Report;
use yew::Reducible;

pub type Job = GenericJob<web_sys::File>;

/// `F` is a file. It is a parameter so that tests need no browser.
#[derive(Debug, Clone, PartialEq)]
pub struct GenericJob<F> {
    /// Tells two runs of the same input apart.
    pub number: u32,
    pub files: Vec<F>,
    pub versions: BTreeMap<String, String>,
}

#[derive(Clone)]
pub struct Session<F = web_sys::File> {
    pub job: GenericJob<F>,
    /// The input before the newest, in case that turns out to be a lock file for it.
    earlier: Option<GenericJob<F>>,
    /// The input so far has provider versions and no plan.
    awaits_plan: bool,
    /// What the running analysis is doing.
    pub progress: Option<String>,
    pub report: Option<Rc<Report>>,
    pub error: Option<String>,
}

pub enum Event<F = web_sys::File> {
    Give(Vec<F>),
    /// A report that came whole, in a link.
    Open(Result<Rc<Report>, String>),
    Remove(usize),
    SetVersion(String, Option<String>),
    Retry,
    Cancel,
    Clear,
    Finished(Outcome),
}

pub enum Outcome {
    Progress(String),
    /// A large report without its lists, which are on their way.
    Verdict(Rc<Report>),
    Done(Rc<Report>),
    OnlyVersions(String),
    Failed(String),
}

impl<F> Default for Session<F> {
    fn default() -> Self {
        let job = GenericJob {
            number: 0,
            files: Vec::new(),
            versions: BTreeMap::new(),
        };
        Self {
            job,
            earlier: None,
            awaits_plan: false,
            progress: None,
            report: None,
            error: None,
        }
    }
}

impl<F: Clone> Session<F> {
    fn apply(&mut self, event: Event<F>) {
        match event {
            Event::Give(files) if files.is_empty() => {}
            Event::Give(files) => {
                self.earlier = self
                    .report
                    .take()
                    .filter(|report| !report.is_reopened)
                    .map(|_| self.job.clone());
                if !std::mem::take(&mut self.awaits_plan) {
                    // Versions that were given for one plan would mislead about the next.
                    self.job.files.clear();
                    self.job.versions.clear();
                }
                self.job.files.extend(files);
                self.run();
            }
            Event::Open(opened) => {
                self.apply(Event::Clear);
                (self.report, self.error) = (opened.clone().ok(), opened.err());
            }
            Event::Remove(index) if self.job.files.len() > 1 => {
                self.job.files.remove(index);
                self.run();
            }
            Event::Remove(_) | Event::Clear => {
                *self = Self {
                    job: GenericJob {
                        number: self.job.number,
                        ..Self::default().job
                    },
                    ..Self::default()
                }
            }
            Event::SetVersion(provider, Some(version)) => {
                self.job.versions.insert(provider, version);
                self.run();
            }
            Event::SetVersion(provider, None) => {
                if self.job.versions.remove(&provider).is_some() {
                    self.run();
                }
            }
            Event::Retry => self.run(),
            Event::Cancel => self.fail("The analysis was cancelled. Your input is kept.".into()),
            Event::Finished(Outcome::Progress(stage)) => {
                self.progress = self.progress.take().and(Some(stage))
            }
            Event::Finished(Outcome::Verdict(head)) => {
                self.report = self.report.take().or(Some(head))
            }
            Event::Finished(Outcome::Done(report)) => {
                (self.report, self.progress, self.earlier) = (Some(report), None, None)
            }
            Event::Finished(Outcome::OnlyVersions(message)) => match self.earlier.take() {
                Some(earlier) => {
                    self.job.files.splice(..0, earlier.files);
                    self.run();
                }
                None => {
                    self.fail(message);
                    self.awaits_plan = true;
                }
            },
            Event::Finished(Outcome::Failed(message)) => self.fail(message),
        }
    }

    fn run(&mut self) {
        self.job.number += 1;
        (self.progress, self.error) = (Some("Starting".into()), None);
    }

    /// An earlier verdict goes, so that nobody takes it for this input's.
    fn fail(&mut self, message: String) {
        (self.error, self.progress, self.report) = (Some(message), None, None);
    }
}

impl Reducible for Session {
    type Action = Event;

    fn reduce(mut self: Rc<Self>, event: Event) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(event);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn done() -> Event<&'static str> {
        let json = r#"{"schema":1,"summary":{"add":0,"change":0,"destroy":0,"replace":0,"import":0,"forget":0,"move":0,"read":0},
            "verdict":{"severity":"none","complete":true,"headline":""},"warnings":[],"inputs":[],"stories":[],"changes":[],
            "outputs":[],"drift":[],"notices":[]}"#;
        Event::Finished(Outcome::Done(Rc::new(Report::from_json(json).unwrap())))
    }

    fn after(events: Vec<Event<&'static str>>) -> Session<&'static str> {
        let mut session = Session::default();
        events.into_iter().for_each(|event| session.apply(event));
        session
    }

    #[test]
    fn a_lock_file_joins_the_plan_in_either_order() {
        let only_versions = || Event::Finished(Outcome::OnlyVersions(String::new()));
        assert_eq!(
            after(vec![
                Event::Give(vec!["plan"]),
                done(),
                Event::Give(vec!["lock"]),
                only_versions()
            ])
            .job
            .files,
            ["plan", "lock"]
        );
        assert_eq!(
            after(vec![
                Event::Give(vec!["lock"]),
                only_versions(),
                Event::Give(vec!["plan"])
            ])
            .job
            .files,
            ["lock", "plan"]
        );
    }

    #[test]
    fn a_new_plan_inherits_neither_versions_nor_a_verdict() {
        let typed = Event::SetVersion("aws".into(), Some("5.0.0".into()));
        let session = after(vec![
            Event::Give(vec!["old", "lock"]),
            done(),
            typed,
            done(),
            Event::Give(vec!["new"]),
        ]);
        assert_eq!(session.job.files, ["new"]);
        assert!(session.job.versions.is_empty() && session.report.is_none());
    }

    #[test]
    fn a_failure_keeps_the_input() {
        let session = after(vec![
            Event::Give(vec!["bad"]),
            Event::Finished(Outcome::Failed("why".into())),
        ]);
        assert_eq!(
            (session.job.files, session.error.as_deref()),
            (vec!["bad"], Some("why"))
        );
    }
}
