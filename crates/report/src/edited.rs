//! What every view says about the edit: which stories come from it, and by which way.

use crate::kinds::{CauseKind, Confidence, Since};
use crate::model::{Change, Report, Story};
use crate::prose::{code, count};

/// Stories that stand alike to the edit.
pub struct Section {
    /// `None` with neither a diff nor an earlier plan.
    pub heading: Option<&'static str>,
    /// Positions in the report's stories.
    pub stories: Vec<usize>,
}

impl Report {
    /// Every story, in the section of the worst one first.
    #[doc(hidden)]
    pub fn sections(&self) -> Vec<Section> {
        let mut sections: Vec<Section> = Vec::new();
        for (index, story) in self.stories.iter().enumerate() {
            let heading = self.heading_of(story);
            match sections
                .iter_mut()
                .find(|section| section.heading == heading)
            {
                Some(section) => section.stories.push(index),
                None => sections.push(Section {
                    heading,
                    stories: vec![index],
                }),
            }
        }
        sections
    }

    /// "3 of 14 changes come from this edit. 11 do not." `None` if no diff was given.
    #[doc(hidden)]
    pub fn edit_tally(&self) -> Option<String> {
        self.changes.iter().find(|change| change.trace.is_some())?;
        let number = |wanted| {
            self.changes
                .iter()
                .filter(|change| change.edited == wanted)
                .count()
        };
        let [edited, clear, unknown] = [Some(true), Some(false), None].map(number);
        let (total, all) = (self.changes.len(), count(self.changes.len(), "change"));
        let by_number = |number: usize, one: &'static str, more: &'static str| {
            if number == 1 { one } else { more }
        };
        let mut tally = match total {
            1 if edited == 1 => "It comes from this edit.".into(),
            1 if clear == 1 => "It does not come from this edit.".into(),
            _ if edited == total => format!("All {all} come from this edit."),
            _ if clear == total => format!("None of the {all} comes from this edit."),
            _ if unknown == total => "What comes from this edit is not known.".into(),
            _ if edited == 0 => format!(
                "{clear} of {all} {} not come from this edit.",
                by_number(clear, "does", "do")
            ),
            _ => format!(
                "{edited} of {all} {} from this edit.",
                by_number(edited, "comes", "come")
            ),
        };
        if edited > 0 && clear > 0 {
            tally += &format!(" {clear} {} not.", by_number(clear, "does", "do"));
        }
        if unknown > 0 && unknown < total {
            tally += &format!(" For {unknown} it is not known.");
        }
        let is_partly = |change: &&Change| change.trace.as_ref().is_some_and(|trace| trace.partly);
        match self.changes.iter().filter(is_partly).count() {
            0 => {}
            _ if total == 1 => tally += " It may hold more than the edit.",
            partly => tally += &format!(" {partly} may hold more than the edit."),
        }
        Some(tally)
    }

    /// A story stands as the change does with which it starts.
    fn heading_of(&self, story: &Story) -> Option<&'static str> {
        let head = self.changes.get(*story.changes.first()?)?;
        if let Some(since) = head.since {
            let mut members = story
                .changes
                .iter()
                .filter_map(|index| self.changes.get(*index));
            let is_same = members.all(|change| change.since == Some(Since::Same));
            return Some(match since {
                Since::Again => "Back after the apply",
                _ if is_same => "The same as in the earlier plan",
                _ => "New or changed since the earlier plan",
            });
        }
        head.trace.as_ref()?;
        Some(match head.edited {
            Some(true) => "From this edit",
            Some(false) => "Not from this edit",
            None => "Not known whether from this edit",
        })
    }
}

impl Change {
    /// The way from the edited line, and what the edit does not account for, as sentences.
    #[doc(hidden)]
    pub fn way_from_edit(&self) -> Option<String> {
        let trace = self.trace.as_ref()?;
        let Some(place) = &self.edited_at else {
            return trace.note.clone();
        };
        let mut steps = vec![code(format!("{}:{}", place.file, place.line))];
        steps.extend(trace.through.iter().map(code));
        steps.push(format!("{}s {}", self.action_label(), code(self.label())));
        let way = steps.join(" → ");
        Some(match &trace.note {
            Some(note) => format!("{way}. {note}"),
            None => way,
        })
    }

    /// Whether what a story says of the edit behind its `lead` does not hold for this change.
    #[doc(hidden)]
    pub fn stands_apart_from(&self, lead: &Self) -> bool {
        let is_partly = self.trace.as_ref().is_some_and(|trace| trace.partly);
        self.edited != lead.edited || self.edited_at != lead.edited_at || is_partly
    }

    /// The kind of its cause, as part of a sentence. An edit that is not this one must not read as it.
    #[doc(hidden)]
    pub fn cause_phrase(&self) -> String {
        match self.is_from_earlier_edit() {
            true => EARLIER_EDIT.into(),
            false => self.cause.kind.phrase(),
        }
    }

    /// `None` where no cause is claimed.
    #[doc(hidden)]
    pub fn cause_confidence(&self) -> Option<Confidence> {
        (self.cause.kind != CauseKind::Unknown).then_some(self.cause.confidence)
    }

    /// As ` (likely)`, to follow the cause's name.
    #[doc(hidden)]
    pub fn cause_hedge(&self) -> String {
        let hedge = |confidence: Confidence| format!(" ({})", confidence.phrase());
        self.cause_confidence().map(hedge).unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn is_from_earlier_edit(&self) -> bool {
        self.cause.kind == CauseKind::Edit && self.edited == Some(false)
    }

    /// Whether the plan does more here than its diff is known to ask.
    #[doc(hidden)]
    pub fn goes_beyond_edit(&self) -> bool {
        self.edited != Some(true) || self.trace.as_ref().is_some_and(|trace| trace.partly)
    }
}

pub const EARLIER_EDIT: &str = "Earlier edit";
