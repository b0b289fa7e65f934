//! Runs the stages in order, for each plan, and joins their results in one report.

use rustc_hash::FxHashSet;
use whyplan_plan::{Action, Form, Plan, Value};
use whyplan_report::kinds::{self, CauseKind};
use whyplan_report::model::{Drift, Notice, NoticeKind, Output, PlanInput, Provider, Report, Summary};
use whyplan_report::sorting::Arrange;

use crate::causes::{Causes, Role};
use crate::diff::{self, Delta};
use crate::knowledge::Knowledge;
use crate::secrets::{Collector, Secrets, prepare};
use crate::unit::{self, Subject, Unit};
use crate::{causes, changes, stories, verdict};

/// All that differs in one plan.
struct Differences<'a> {
    subjects: Vec<Subject<'a>>,
    drift: Vec<Vec<Delta>>,
    outputs: Vec<Vec<Delta>>,
}

/// `on_verdict` gets a report with none of the lists, as soon as the verdict is known.
pub fn report(plans: &mut [Plan], knowledge: &Knowledge, on_verdict: Option<&dyn Fn(Report)>) -> Report {
    // Secrets are pooled, because one unit's output is often another's input.
    let mut collector = Collector::default();
    plans.iter_mut().for_each(|plan| prepare::correct_marks(plan, knowledge, &mut collector));
    plans.iter().for_each(|plan| collector.add_plan(plan, knowledge));
    let differences: Vec<Differences<'_>> =
        plans.iter().map(|plan| Differences::of(plan, knowledge)).collect();
    let secrets = collector
        .finish(differences.iter().flat_map(Differences::all).map(|delta| (&delta.before, &delta.after)));

    let mut report = Report::empty();
    let units: Vec<Unit<'_>> = plans
        .iter()
        .zip(&differences)
        .map(|(plan, it)| Unit::new(plan, &it.subjects, knowledge, &secrets))
        .collect();
    let causes: Vec<Vec<Causes>> =
        units.iter().zip(&differences).map(|(unit, it)| add_unit(&mut report, unit, it)).collect();
    stories::sort(&mut report);
    let is_blind = |it: &Subject<'_>| it.change.action == Action::Update && it.deltas.is_empty();
    verdict::conclude(&mut report, plans, units.iter().flat_map(|unit| unit.subjects).any(is_blind));

    if let Some(on_verdict) = on_verdict {
        let (summary, verdict) = (report.summary.clone(), report.verdict.clone());
        let mut head = Report { summary, verdict, warnings: report.warnings.clone(), ..Report::empty() };
        secrets.scrub(&mut head, || source_names(plans));
        on_verdict(head);
    }

    let mut changes = report.changes.iter_mut();
    for (unit, causes) in units.iter().zip(causes) {
        for ((subject, causes), change) in unit.subjects.iter().zip(causes).zip(&mut changes) {
            change.diff = changes::rows(unit, subject, &causes);
        }
    }
    secrets.scrub(&mut report, || source_names(plans));
    report
}

impl<'a> Differences<'a> {
    fn of(plan: &'a Plan, knowledge: &'a Knowledge) -> Self {
        let drift = plan.drift.iter().map(|drift| {
            let mut deltas = if drift.action == Action::Delete {
                Vec::new()
            } else {
                diff::pairs(&drift.before, &drift.after)
            };
            deltas.retain(|delta| !delta.is_between_zeros());
            deltas
        });
        let outputs = plan.outputs.iter().map(|output| {
            let named = |value: &Value| Value::Map(vec![(output.name.as_str().into(), value.clone())].into());
            diff::pairs(&named(&output.before), &named(&output.after))
        });
        Self { subjects: unit::subjects(plan, knowledge), drift: drift.collect(), outputs: outputs.collect() }
    }

    fn all(&self) -> impl Iterator<Item = &Delta> {
        self.subjects.iter().map(|subject| &subject.deltas).chain(&self.drift).chain(&self.outputs).flatten()
    }
}

/// Adds all but the changes' diffs, which the verdict does not wait for.
fn add_unit(report: &mut Report, unit: &Unit<'_>, differences: &Differences<'_>) -> Vec<Causes> {
    let (plan, secrets) = (unit.plan, unit.secrets);
    let causes = causes::find(unit);
    let chains = causes::chains(unit, &causes);
    let changes = changes::describe(unit, &causes, &chains);
    report.stories.extend(stories::gather(unit, &causes, &chains, &changes, report.changes.len()));

    let drifting = changes.iter().zip(&causes).filter(|(change, causes)| {
        let findings = causes.roles.iter().filter_map(Role::finding);
        findings.map(|it| it.kind).chain([change.cause.kind]).any(|kind| kind == CauseKind::Drift)
    });
    let mattering: FxHashSet<&str> =
        drifting.flat_map(|(change, _)| [change.address.as_str(), change.cause.root.as_str()]).collect();
    let rows = |deltas: &[Delta]| {
        deltas.iter().take(changes::MAX_DELTAS).flat_map(|delta| diff::rows(delta, secrets)).collect()
    };
    let drift = plan.drift.iter().zip(&differences.drift).filter(|(drift, _)| drift.action != Action::NoOp);
    report.drift.extend(drift.map(|(drift, deltas)| Drift {
        unit: plan.unit.clone(),
        address: drift.address.text.clone(),
        action: changes::action(&drift.action),
        matters: mattering.contains(drift.address.text.as_str())
            || (plan.refresh_only && (drift.action == Action::Delete || !deltas.is_empty())),
        diff: rows(deltas),
    }));
    report.outputs.extend(plan.outputs.iter().zip(&differences.outputs).map(|(output, deltas)| Output {
        unit: plan.unit.clone(),
        name: output.name.clone(),
        action: changes::action(&output.action),
        diff: rows(deltas),
    }));
    plan.changes.iter().for_each(|change| count(&mut report.summary, change));
    report.changes.extend(changes);
    report.notices.extend(notices(plan, secrets));
    report.inputs.push(input(unit));
    causes
}

fn count(summary: &mut Summary, change: &whyplan_plan::ResourceChange) {
    let action = &change.action;
    let is_known = !matches!(action, Action::Unfamiliar(_));
    // Terraform leaves out the delete of a data source, which old releases list.
    let is_managed = change.address.mode == whyplan_plan::Mode::Managed;
    summary.add += usize::from(action.creates());
    summary.change += usize::from(*action == Action::Update);
    summary.destroy += usize::from(action.destroys() && is_known && is_managed);
    summary.replace += usize::from(action.is_replace());
    summary.import += usize::from(change.import.is_some());
    summary.forget +=
        usize::from(matches!(action, Action::Forget | Action::Replace(whyplan_plan::Order::KeepOld)));
    summary.moved += usize::from(change.moved_from.is_some());
    summary.read += usize::from(*action == Action::Read);
}

fn notices(plan: &Plan, secrets: &Secrets) -> Vec<Notice> {
    let notice = |kind, address: &str, message: &str| Notice {
        unit: plan.unit.clone(),
        kind,
        address: Some(address.to_owned()).filter(|address| !address.is_empty()),
        message: secrets.mask(message).into_owned(),
    };
    let checks = plan.failed_checks.iter().map(|check| {
        let message = if check.messages.is_empty() {
            "The condition does not hold.".into()
        } else {
            check.messages.join("\n")
        };
        notice(NoticeKind::FailedCheck, &check.address, &message)
    });
    let invocations = plan.invocations.iter().map(|action| {
        let when = action
            .triggered_by
            .as_ref()
            .map(|trigger| format!(" when it changes {trigger}"))
            .unwrap_or_default();
        notice(
            NoticeKind::Invocation,
            &action.address,
            &format!("The apply runs this action{when}. whyplan does not judge what it does."),
        )
    });
    let diagnostics = plan.diagnostics.iter().map(|it| {
        let kind = if it.is_error { NoticeKind::Error } else { NoticeKind::Warning };
        notice(
            kind,
            it.address.as_deref().unwrap_or_default(),
            format!("{}\n{}", it.summary, it.detail).trim_end(),
        )
    });
    let mut notices: Vec<Notice> = diagnostics.chain(checks).chain(invocations).collect();
    notices.arrange_by_key(|notice| (notice.kind != NoticeKind::Error, notice.kind == NoticeKind::Warning));
    notices
}

fn input(unit: &Unit<'_>) -> PlanInput {
    let plan = unit.plan;
    let mut hints = Vec::new();
    let has_release_facts = |it: &Subject<'_>| {
        !it.defects.is_empty() || !unit.knowledge.leads(&it.address().resource_type).is_empty()
    };
    if unit.subjects.iter().any(|subject| subject.release.exact.is_none() && has_release_facts(subject)) {
        hints.push(format!(
            "Add {} to check the exact provider releases for known defects.",
            if plan.legacy { "the output of `terraform version`" } else { "`.terraform.lock.hcl`" }
        ));
    }
    let mut providers: Vec<Provider> = plan
        .providers
        .iter()
        .map(|provider| Provider {
            name: provider.name().to_owned(),
            version: provider.version.clone(),
            constraint: Some(provider.constraints.join(", ")).filter(|text| !text.is_empty()),
        })
        .collect();
    for subject in unit.subjects {
        if subject.release.name != "terraform"
            && !providers.iter().any(|known| known.name == subject.release.name)
        {
            providers.push(Provider { name: subject.release.name.clone(), version: None, constraint: None });
        }
    }
    providers.arrange(|a, b| a.name.cmp(&b.name));
    let (form, richer) = match plan.form {
        Form::Saved => (kinds::Form::Saved, ""),
        Form::Json => (
            kinds::Form::Json,
            "The saved plan (`-out`) would add locals, `lifecycle`, and the file and line of each argument.",
        ),
        Form::Text if plan.legacy => (kinds::Form::Text, "Terraform 0.11 and earlier have no richer form."),
        Form::Text => (
            kinds::Form::Text,
            "Text hides unchanged settings, such as deletion protection, and all references; `terraform show -json` of the saved plan has them.",
        ),
        Form::Stream => (
            kinds::Form::Stream,
            "It has no attributes, so causes and most risks cannot be told; `terraform show -json` of the saved plan has them.",
        ),
    };
    hints.splice(..0, Some(richer.to_owned()).filter(|hint| !hint.is_empty() && !unit.subjects.is_empty()));
    PlanInput { unit: plan.unit.clone(), form, tool_version: plan.tool_version.clone(), providers, hints }
}

/// The names that the configuration's author chose, and the attributes that the providers did.
fn source_names(plans: &[Plan]) -> String {
    let mut names: FxHashSet<String> = FxHashSet::default();
    for change in plans.iter().flat_map(|plan| plan.changes.iter().chain(&plan.drift)) {
        names.insert(change.address.block());
        names.extend(change.before.entries().chain(change.after.entries()).map(|(name, _)| name.to_owned()));
    }
    names.extend(plans.iter().flat_map(|plan| &plan.untouched).map(|object| object.address.block()));
    Vec::from_iter(names).join("\n")
}
