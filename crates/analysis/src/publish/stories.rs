//! Gives each story its title, and the stories their order.

use std::cmp::Reverse;

use whyplan_plan::sorted_by_key;
use whyplan_report::addresses;
use whyplan_report::kinds::{Action, CauseKind, Confidence};
use whyplan_report::model::{self, Change, Report};
use whyplan_report::prose::{code, count};

use super::speller::Speller;
use crate::judge::OnlyTags;
use crate::stories::{Story, Theme};
use crate::subject::Subject;
use crate::unit::Unit;

/// `changes` are the unit's, and the first of them is the report's change number `offset`.
pub fn story(
    unit: &Unit<'_>,
    story: &Story<'_>,
    changes: &[Change],
    offset: usize,
    speller: &Speller<'_>,
) -> model::Story {
    let cast = Cast {
        subject: &unit.subjects[story.heads[0]],
        lead: &changes[story.heads[0]],
        heads: story.heads.iter().map(|index| &changes[*index]).collect(),
        members: story.members.iter().map(|index| &changes[*index]).collect(),
    };
    let (start, named) = cast.title(story.theme, speller);
    model::Story {
        unit: speller.unit.clone(),
        root: cast.lead.cause.root.clone(),
        severity: story.severity,
        title: match cast.members.len().saturating_sub(named) {
            0 => start,
            1 => format!("{start}; 1 change follows"),
            followers => format!("{start}; {followers} changes follow"),
        },
        noise: story.theme.is_noise(),
        left_out: 0,
        changes: story.members.iter().map(|index| index + offset).collect(),
    }
}

/// Worst first: by severity, then by the gravest kind of risk, then what destroys, then what is large.
pub fn sort(report: &mut Report) {
    let changes = &report.changes;
    report.stories = sorted_by_key(std::mem::take(&mut report.stories), |story| {
        let members = || story.changes.iter().map(|index| &changes[*index]);
        let risks = members().flat_map(|change| &change.risks);
        let worst = risks.filter(|risk| risk.severity == story.severity);
        let gravest = worst.map(|risk| risk.kind).min();
        let destroys =
            members().any(|change| matches!(change.action, Action::Delete | Action::Replace));
        let is_routine = members().all(|change| change.cause.kind == CauseKind::Edit);
        (
            story.noise,
            Reverse(story.severity),
            gravest.is_none(),
            gravest,
            !destroys,
            is_routine,
            Reverse(story.changes.len()),
        )
    });
}

/// The changes of one story, as they were published.
struct Cast<'a> {
    /// The head of the worst chain.
    lead: &'a Change,
    subject: &'a Subject<'a>,
    heads: Vec<&'a Change>,
    members: Vec<&'a Change>,
}

impl Cast<'_> {
    /// How the title starts, and how many changes that accounts for.
    fn title(&self, theme: Theme<'_>, speller: &Speller<'_>) -> (String, usize) {
        if let Some(title) = self.of_theme(theme, speller) {
            return (title, self.heads.len());
        }
        match self.lead.cause.kind {
            CauseKind::DeferredRead if self.lead.action == Action::Read => {
                (self.of_deferred_read(), self.heads.len() + 1)
            }
            CauseKind::Readdress => self.of_new_addresses(speller),
            cause => (self.of_cause(cause), self.heads.len()),
        }
    }

    fn of_theme(&self, theme: Theme<'_>, speller: &Speller<'_>) -> Option<String> {
        let (is, resources) = (self.is(), self.counted("resource"));
        Some(match theme {
            Theme::Created | Theme::Imported | Theme::Forgotten | Theme::DestroyPlan => {
                format!("{resources} {is} {}", self.subject.fate())
            }
            Theme::Moved => format!("{resources} {is} moved in the state only"),
            Theme::Read => format!("{} {is} read during the apply", self.counted("data source")),
            Theme::Tags(OnlyTags::Describing) => {
                format!("Only tags or labels change on {resources}")
            }
            Theme::Tags(OnlyTags::NotKnown) => format!(
                "Tags or labels change on {resources}; whyplan does not know what reads them"
            ),
            Theme::SameMeaning => format!("Only the spelling of a value changes on {resources}"),
            Theme::ModuleRemoved(_) => {
                let module = code(&self.lead.module);
                format!(
                    "Removing {module} destroys {}",
                    count(self.heads.len(), "resource")
                )
            }
            Theme::Source(source) => {
                let (source, effect) = (code(speller.name(source)), self.effect());
                match self.lead.cause.kind {
                    CauseKind::FloatingInput => format!("A new value from {source} {effect}"),
                    _ => format!("An earlier change to {source} now {effect}"),
                }
            }
            Theme::Upgrade(provider) => self.of_upgrade(&speller.name(provider))?,
            Theme::Alike { .. } | Theme::Alone(_) => return None,
        })
    }

    /// `None` where one change, and no known upgrade, leaves more to say about its attribute.
    fn of_upgrade(&self, provider: &str) -> Option<String> {
        let release = &self.subject.release;
        let upgrade = match release.previous.as_ref().zip(release.exact.as_ref()) {
            Some((old, new)) => format!("Upgrading {provider} from {old} to {new}"),
            None if self.heads.len() > 1 => format!("A newer release of {provider}"),
            None => return None,
        };
        let is_replaced = |head: &&&Change| head.action == Action::Replace;
        Some(
            match (
                self.heads.len(),
                self.heads.iter().filter(is_replaced).count(),
            ) {
                (1, _) => format!("{upgrade} {}", self.effect()),
                (all, 0) => format!("{upgrade} updates {all} resources"),
                (all, replaced) => {
                    format!("{upgrade} changes {all} resources, and replaces {replaced} of them")
                }
            },
        )
    }

    fn of_deferred_read(&self) -> String {
        let start = format!("{} {} read only during the apply", self.who(), self.is());
        let readers = self
            .members
            .iter()
            .filter(|change| change.action != Action::Read);
        match readers.max_by_key(|change| change.severity) {
            Some(reader) => format!(
                "{start}, which {}s {}",
                reader.action.label(),
                code(reader.label())
            ),
            None => start,
        }
    }

    fn of_new_addresses(&self, speller: &Speller<'_>) -> (String, usize) {
        let mut moved = self.members.clone();
        moved.retain(|change| change.cause.kind == CauseKind::Readdress);
        let who = self.who();
        let title = match (self.lead.action, moved.as_slice()) {
            (Action::Delete, [_, new]) if new.action == Action::Create => {
                format!(
                    "{who} is destroyed, only to come back as {}",
                    code(&new.address)
                )
            }
            (Action::Delete, _) => {
                let more = (moved.len() / 2).saturating_sub(1);
                format!(
                    "{who} and {more} more are destroyed, only to come back under new addresses"
                )
            }
            _ => {
                let resource = code(speller.name(&self.subject.address().resource()));
                let instances = count(moved.len(), "instance");
                format!("A shifted `count` index disturbs {instances} of {resource}")
            }
        };
        (title, moved.len())
    }

    fn of_cause(&self, cause: CauseKind) -> String {
        let (who, is, effect) = (self.who(), self.is(), self.effect());
        let attribute = match (cause, self.lead.action, &self.lead.cause.attribute) {
            (CauseKind::Drift, Action::Create, _) => {
                return format!("{who} {is} created again after a delete outside Terraform");
            }
            (CauseKind::Forced, Action::Replace, _) => {
                return format!("{who} {is} replaced by force");
            }
            (_, Action::Unknown, None) => {
                return format!("{who} has an action that whyplan does not know");
            }
            (_, _, None) => return format!("{who} {is} {}", self.subject.fate()),
            (_, _, Some(attribute)) => code(attribute),
        };
        let effect = match (
            cause,
            self.has_rows_of(CauseKind::Edit),
            self.has_rows_of(CauseKind::Drift),
        ) {
            (CauseKind::Drift, true, _) => format!("{effect}, together with an edit"),
            (CauseKind::Edit, _, true) => format!("{effect}, and an outside change is undone"),
            _ => effect,
        };
        match cause {
            CauseKind::Edit if self.lead.is_from_earlier_edit() => {
                format!("A change to {attribute} from before this edit {effect}")
            }
            CauseKind::Edit if self.lead.edited == Some(true) => {
                format!("An edit to {attribute} {effect}")
            }
            CauseKind::Edit if self.lead.cause.confidence == Confidence::Likely => {
                format!("A likely edit to {attribute} {effect}")
            }
            CauseKind::Drift => format!("Undoing an outside change to {attribute} {effect}"),
            CauseKind::FloatingInput => format!("{attribute} moves by itself, which {effect}"),
            CauseKind::ProviderBug => format!("A provider defect in {attribute} {effect}"),
            CauseKind::ProviderDefault => {
                format!("The provider's default for {attribute} {effect}")
            }
            CauseKind::Equivalent => format!("A respelled {attribute} {effect}"),
            _ => format!("A change to {attribute} {effect}"),
        }
    }

    fn has_rows_of(&self, cause: CauseKind) -> bool {
        self.lead.diff.iter().any(|row| row.cause == Some(cause))
    }

    /// "replaces `a.b[*]` (`x`, `y`)".
    fn effect(&self) -> String {
        let verb = if self.subject.is_replace() {
            "replaces"
        } else {
            "updates"
        };
        format!("{verb} {}", self.who())
    }

    fn who(&self) -> String {
        addresses::several(
            &self
                .heads
                .iter()
                .map(|head| head.label())
                .collect::<Vec<_>>(),
        )
    }

    /// The lead's address, or how many heads there are.
    fn counted(&self, noun: &str) -> String {
        match self.heads.len() {
            1 => code(self.lead.label()),
            heads => count(heads, noun),
        }
    }

    fn is(&self) -> &'static str {
        if self.heads.len() > 1 { "are" } else { "is" }
    }
}
