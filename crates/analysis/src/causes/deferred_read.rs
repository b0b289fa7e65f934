//! A data source that is read only during the apply, and the values that go unknown with it.

use whyplan_plan::{Action, Address, ModuleStep, Reason};
use whyplan_report::kinds::{CauseKind, Confidence};
use whyplan_report::model::Fix;
use whyplan_report::prose::{code, list};

use super::{Attribute, Finding, Follows, cascade};
use crate::fixes;
use crate::unit::{Subject, Unit};

/// For input without references: a deferred read nearby has an attribute of a like name.
pub fn by_name(it: &Attribute<'_, '_>) -> Option<Finding> {
    if !it.configured.is_opaque() || !cascade::needs_a_cause(it) {
        return None;
    }
    let leaf = it.delta.path.leaf();
    let reads = it.unit.graph.reads_near(it.subject.address());
    let fits = |read: &&&Subject<'_>| {
        let kind = read
            .address()
            .resource_type
            .rsplit('_')
            .next()
            .unwrap_or_default();
        read.change
            .after
            .entries()
            .filter(|(_, value)| value.is_unknown())
            .any(|(name, _)| match name {
                "id" | "arn" => leaf.contains(kind),
                "json" => leaf.contains("policy"),
                "rendered" => leaf.contains("data") || leaf.contains("content"),
                _ => leaf == name || leaf.ends_with(&format!("_{name}")),
            })
    };
    let beside = || {
        reads
            .iter()
            .find(|read| read.address().modules == it.subject.address().modules)
    };
    let (read, confidence) = reads
        .iter()
        .find(fits)
        .map(|read| (read, Confidence::Likely))
        .or_else(|| Some((beside()?, Confidence::Possible)))?;
    let evidence = format!(
        "{} goes unknown in the same plan that defers {}. The input shows no reference between them.",
        it.name(),
        read.name()
    );
    Some(finding(it, read, confidence).because(evidence))
}

pub(super) fn finding(
    it: &Attribute<'_, '_>,
    read: &Subject<'_>,
    confidence: Confidence,
) -> Finding {
    let why = Deferral::of(it.unit, read);
    let outcome = if it.delta.forces {
        "Terraform plans a replacement, even if the value turns out the same"
    } else {
        "it may well turn out the same"
    };
    let explanation = format!(
        "{} comes from {}, which is read only during the apply because {}. The value is unknown until then, and {outcome}.",
        it.name(),
        read.name(),
        why.reason
    );
    let direct = it.keep_fix(
        format!("Give {} its value without the lookup", it.name()),
        "Use a variable or a direct reference in place of the literal. It no longer follows the data source.",
    );
    Finding::new(CauseKind::DeferredRead, confidence, explanation)
        .following(Follows::Change(read.index))
        .fix(why.fix)
        .fix(why.apply_first.filter(|_| it.delta.forces))
        .fix(direct.filter(|_| it.delta.forces))
}

/// The cause of the read itself.
pub(super) fn of_read(unit: &Unit<'_>, read: &Subject<'_>) -> Finding {
    let why = Deferral::of(unit, read);
    let mut finding = Finding::new(
        CauseKind::DeferredRead,
        Confidence::Certain,
        format!("It is read only during the apply because {}.", why.reason),
    );
    // A read that waits for a value belongs to that value's story. One that waits for `depends_on` is a story itself.
    finding.group = why.waits_for;
    finding.because(format!(
        "The plan lists {} as read during the apply.",
        read.name()
    ))
}

struct Deferral {
    reason: String,
    waits_for: Option<usize>,
    fix: Option<Fix>,
    apply_first: Option<Fix>,
}

impl Deferral {
    fn of(unit: &Unit<'_>, read: &Subject<'_>) -> Self {
        let plain = |reason: &str| Self {
            reason: reason.into(),
            waits_for: None,
            fix: None,
            apply_first: None,
        };
        if read.change.reason == Some(Reason::CheckNested) {
            return plain("it belongs to a `check` block");
        }
        let sources = unit
            .graph
            .inputs(read)
            .map(|origin| origin.sources)
            .unwrap_or_default();
        let referred = || {
            sources.iter().flat_map(|source| {
                unit.graph
                    .changes_at(&source.address)
                    .into_iter()
                    .map(move |owner| (source, owner))
            })
        };
        let waiting = |owner: &Subject<'_>, reason: String| Self {
            waits_for: Some(owner.index),
            apply_first: apply_first(owner),
            ..plain(&reason)
        };
        if let Some((source, owner)) = referred()
            .find(|(source, owner)| owner.change.after.at(&source.attribute).has_unknown())
        {
            return waiting(
                owner,
                format!(
                    "its arguments use {}, which is not known yet",
                    code(source.spelled())
                ),
            );
        }
        if let Some(deferral) = Self::by_depends_on(unit, read) {
            return deferral;
        }
        if let Some((_, owner)) = referred().find(|(_, owner)| is_pending(owner)) {
            return waiting(
                owner,
                format!("it refers to {}, which has a change pending", owner.name()),
            );
        }
        let reason = match read.change.reason {
            Some(Reason::DependencyPending) => {
                "it depends on something that has a change pending, by a reference or by `depends_on` on it or its module"
            }
            // Before 1.2 every read gives this reason, so it may be `depends_on` all the same.
            _ => {
                "an argument is not known yet, or it has `depends_on` on something with a change pending"
            }
        };
        let module = read
            .address()
            .modules
            .first()
            .filter(|_| unit.plan.config.is_none());
        let fix = module.map(|step| {
            without_depends_on(
                &format!("{}, if it has one", code(format!("module.{}", step.name))),
                &format!("module {}", whyplan_plan::hcl_string(&step.name)),
            )
        });
        Self {
            fix,
            ..plain(reason)
        }
    }

    fn by_depends_on(unit: &Unit<'_>, read: &Subject<'_>) -> Option<Self> {
        let (address, root) = (read.address(), unit.plan.config.as_ref()?);
        let own = format!(
            "data {} {}",
            whyplan_plan::hcl_string(&address.resource_type),
            whyplan_plan::hcl_string(&address.name)
        );
        let mut holders = vec![(
            "it".to_owned(),
            own,
            &read.config?.depends_on,
            &address.modules[..],
        )];
        for depth in (1..=address.modules.len()).rev() {
            let (name, call) = (
                &address.modules[depth - 1].name,
                root.call(&address.modules[..depth])?,
            );
            let header = format!("module {}", whyplan_plan::hcl_string(name));
            holders.push((
                code(format!("module.{name}")),
                header,
                &call.depends_on,
                &address.modules[..depth - 1],
            ));
        }
        holders
            .into_iter()
            .find_map(|(holder, header, targets, scope)| {
                let pending = targets
                    .iter()
                    .find_map(|target| pending_in(unit, target, scope))?;
                let named = list(targets.iter().map(code), 3);
                Some(Self {
                    reason: format!(
                        "{holder} has `depends_on` for {named}, and {} has a change pending",
                        pending.name()
                    ),
                    waits_for: None,
                    fix: Some(without_depends_on(
                        &if holder == "it" { read.name() } else { holder },
                        &header,
                    )),
                    apply_first: apply_first(pending),
                })
            })
    }
}

fn without_depends_on(holder: &str, header: &str) -> Fix {
    let cost = "Terraform no longer waits. Where the order matters, pass an attribute of the dependency as an argument instead.";
    fixes::hcl(
        format!("Remove `depends_on` from {holder}"),
        fixes::block(header, "# ...\ndepends_on = []"),
        cost,
    )
}

fn is_pending(subject: &Subject<'_>) -> bool {
    subject.change.action != Action::NoOp
}

/// A pending change in the resource or module that `depends_on` names.
fn pending_in<'a>(unit: &Unit<'a>, target: &str, scope: &[ModuleStep]) -> Option<&'a Subject<'a>> {
    if let Some((call, _)) = ModuleStep::parse_reference(target) {
        let is_inside = |subject: &&Subject<'_>| {
            let modules = &subject.address().modules;
            modules.starts_with(scope)
                && modules
                    .get(scope.len())
                    .is_some_and(|step| step.name == call.name)
        };
        return unit
            .subjects
            .iter()
            .filter(is_inside)
            .find(|subject| is_pending(subject));
    }
    let (local, _) = Address::parse_reference(target)?;
    let address = local.within(scope);
    unit.graph
        .changes_at(&address)
        .into_iter()
        .find(|subject| is_pending(subject))
}

fn apply_first(pending: &Subject<'_>) -> Option<Fix> {
    let target = format!("-target={}", pending.address().canonical());
    let cost = "Then plan again: with nothing pending, the data source is read during the plan. It comes back with the next such change.";
    let is_safe_alone = matches!(pending.change.action, Action::Update | Action::Create);
    is_safe_alone.then(|| {
        fixes::command(
            format!("Apply the change to {} first", pending.name()),
            &["terraform", "apply", &target],
            cost,
        )
    })
}
