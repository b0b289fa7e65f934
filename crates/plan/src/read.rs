//! Sorts the inputs by role, and joins each plan with what stands beside it.

use crate::content::Content;
use crate::error::{Problem, ReadError};
use crate::given::{EarlierPlan, Edit, Given, ProviderVersions, Record, SourceFile};
use crate::input::{File, Handed, Input};
use crate::model::Provider;
use crate::role::{self, Role};
use crate::units::{PlanFile, name_units};
use crate::unused::Unused;
use crate::versions::add_versions;
use crate::{decode, run, saved};

pub enum Read {
    Given(Given),
    /// The JSON of a report that whyplan wrote earlier.
    Report(String),
    /// The fragment of a link that whyplan made.
    Link(String),
}

pub fn read(inputs: Vec<Input>) -> Result<Read, ReadError> {
    let is_alone = inputs.len() == 1;
    let mut sorter = Sorter::default();
    for Input(handed) in inputs {
        match handed {
            Handed::Version(provider) => sorter.stated_versions.push(provider),
            Handed::File(file) => {
                let name = file.name.clone();
                match sorter.add(file) {
                    Ok(()) => {}
                    Err(Problem::Report(json)) if is_alone => return Ok(Read::Report(json)),
                    Err(Problem::Link(fragment)) if is_alone => return Ok(Read::Link(fragment)),
                    Err(problem) => {
                        return Err(ReadError {
                            file: name,
                            problem,
                        });
                    }
                }
            }
        }
    }
    sorter.finish().map(Read::Given)
}

#[derive(Default)]
struct Sorter {
    /// All but the plans, which wait in `plan_files` until everything is read.
    given: Given,
    plan_files: Vec<PlanFile>,
    stated_versions: Vec<Provider>,
}

impl Sorter {
    fn add(&mut self, File { name, bytes, role }: File) -> Result<(), Problem> {
        let bytes = decode::decompress(bytes)?;
        if saved::is_saved_plan(&bytes)
            && matches!(role, None | Some(Role::Run | Role::Earlier { .. }))
        {
            let plans = vec![saved::read(&bytes)?];
            let content = Content {
                plans,
                ..Content::default()
            };
            match role {
                Some(Role::Earlier { was_applied }) => {
                    self.add_earlier(name, was_applied, Ok(content))?
                }
                _ => self.add_run(name, content),
            }
            return Ok(());
        }
        let text = decode::to_text(bytes);
        match role.unwrap_or_else(|| Role::of(name.as_deref(), &text)) {
            Role::Run => self.add_run(name, run::read(&text)?),
            Role::Earlier { was_applied } => {
                self.add_earlier(name, was_applied, run::read(&text))?
            }
            Role::Source(kind) => self.given.sources.push(SourceFile {
                file: name,
                kind,
                text,
            }),
            Role::Edit if text.trim().is_empty() || role::is_diff(&text) => {
                self.given.edits.push(Edit {
                    file: name,
                    diff: text,
                });
            }
            Role::Edit => return Err(Problem::NoDiff),
        }
        Ok(())
    }

    fn add_run(&mut self, name: Option<String>, content: Content) {
        if content.plans.is_empty() || !content.versions.is_empty() {
            self.given.provider_versions.push(ProviderVersions {
                file: name.clone(),
                providers: content.versions,
                tool: content.tool,
            });
        }
        if !content.plans.is_empty() {
            self.plan_files.push(PlanFile {
                name,
                plans: content.plans,
            });
        }
        self.given.apply_errors.extend(content.apply_errors);
    }

    fn add_earlier(
        &mut self,
        file: Option<String>,
        was_applied: bool,
        content: Result<Content, Problem>,
    ) -> Result<(), Problem> {
        let record = match content {
            Ok(content) if content.plans.is_empty() => return Err(Problem::NoPlan),
            Ok(content) => Record::Plans(content.plans),
            Err(Problem::Report(json)) => Record::Report(json),
            Err(Problem::Link(fragment)) => Record::Link(fragment),
            Err(problem) => return Err(problem),
        };
        self.given.earlier.push(EarlierPlan {
            file,
            was_applied,
            record,
        });
        Ok(())
    }

    fn finish(mut self) -> Result<Given, ReadError> {
        for file in &mut self.plan_files {
            for plan in &mut file.plans {
                add_versions(plan, file.name.as_deref(), &self.given.provider_versions);
                for stated in &self.stated_versions {
                    plan.provider_mut(&stated.source)
                        .version
                        .clone_from(&stated.version);
                }
            }
        }
        let mut plans = name_units(self.plan_files);
        let Some(first) = plans.first_mut() else {
            return Err(lacks_plan(&self.given));
        };
        first
            .notes
            .extend(Unused::all_in(&self.given).iter().map(Unused::note));
        Ok(Given {
            plans,
            ..self.given
        })
    }
}

/// Says what was given in place of a plan.
fn lacks_plan(given: &Given) -> ReadError {
    let unused = Unused::all_in(given);
    let file = match unused.as_slice() {
        [only] if only.files.len() == 1 => only.files[0].map(str::to_owned),
        _ => None,
    };
    let problem = if !unused.is_empty() {
        let roles: Vec<&str> = unused.iter().map(Unused::what).collect();
        Problem::OnlyOtherRoles(roles.join(" and "))
    } else if given.provider_versions.is_empty() {
        Problem::Empty
    } else {
        Problem::OnlyVersions
    };
    ReadError { file, problem }
}
