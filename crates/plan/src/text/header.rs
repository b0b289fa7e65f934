//! The lines that open a resource: `# ADDRESS will be …`, its remarks, and `resource "T" "N" {`.

use super::line::{Line, Sign};
use crate::model::{Action, Address, Import, Mode, Order, Reason, ResourceChange, take_quoted};

const REPLACE: Action = Action::Replace(Order::NotStated);

/// How a header ends, and what that says. A longer ending stands before one that it ends with.
const ENDINGS: &[(&str, Action, Option<Reason>)] = &[
    (" will be created", Action::Create, None),
    (" will be updated in-place", Action::Update, None),
    (" will be destroyed", Action::Delete, None),
    (" will be read during apply", Action::Read, None),
    (
        " is tainted, so must be replaced",
        REPLACE,
        Some(Reason::Tainted),
    ),
    (
        " is tainted, so it must be replaced",
        REPLACE,
        Some(Reason::Tainted),
    ),
    (" must be replaced", REPLACE, None),
    (
        " will be replaced, as requested",
        REPLACE,
        Some(Reason::Requested),
    ),
    (
        " will be replaced due to changes in replace_triggered_by",
        REPLACE,
        Some(Reason::Triggered),
    ),
    (
        " must be replaced, but the existing object will not be destroyed",
        Action::Replace(Order::KeepOld),
        None,
    ),
    (
        " will no longer be managed by Terraform, but will not be destroyed",
        Action::Forget,
        None,
    ),
    (
        " will no longer be managed by Terraform",
        Action::Forget,
        None,
    ),
    (
        " will be removed from the OpenTofu state but will not be destroyed",
        Action::Forget,
        None,
    ),
    (
        " will be removed from Terraform state, but will not be destroyed",
        Action::Forget,
        None,
    ),
    (" will be imported", Action::NoOp, None),
];
/// OpenTofu adds this to any header of a replacement.
const KEEPS_OLD: &str = " - older instance will not be destroyed";
const DRIFT_ENDINGS: &[(&str, Action)] = &[
    (" has been changed", Action::Update),
    (" has changed", Action::Update),
    (" has been deleted", Action::Delete),
];

const REASONS: &[(&str, Reason)] = &[
    ("was moved to", Reason::NoMoveTarget),
    ("is out of range for count", Reason::CountIndex),
    ("is not in for_each map", Reason::EachKey),
    ("(because resource ", Reason::WrongRepetition),
    ("(because enabled is false", Reason::Disabled),
    ("(because lifecycle.destroy", Reason::DestroyTurnedOff),
    ("is not in configuration", Reason::NoResourceConfig),
    (
        "(config refers to values not yet known",
        Reason::ConfigUnknown,
    ),
    (
        "(depends on a resource or a module",
        Reason::DependencyPending,
    ),
    ("(config will be reloaded", Reason::CheckNested),
];

/// OpenTofu follows this with `#` lines of JSON.
pub(super) const BY_IDENTITY: &str = "imported using resource identity";

pub(super) struct Header {
    pub change: ResourceChange,
    /// It tells what happened outside Terraform, not what the plan does.
    pub is_drift: bool,
}

/// Reads `ADDRESS will be …`, without the `#`.
pub(super) fn parse(text: &str) -> Option<Header> {
    let text = text.trim_matches([' ', '*', '`']);
    if let Some((replacement, _)) = text.split_once(KEEPS_OLD) {
        let mut header = parse(replacement).filter(|header| header.change.action.is_replace())?;
        header.change.action = Action::Replace(Order::KeepOld);
        return Some(header);
    }
    if let Some((subject, action, reason)) = ENDINGS
        .iter()
        .find_map(|(end, action, reason)| Some((text.strip_suffix(end)?, action, reason)))
    {
        let mut change = subject_of(subject, action.clone())?;
        change.reason = *reason;
        change.import = (*action == Action::NoOp).then_some(Import { id: None });
        return Some(Header {
            change,
            is_drift: false,
        });
    }
    if let Some((subject, action)) = DRIFT_ENDINGS
        .iter()
        .find_map(|(end, action)| Some((text.strip_suffix(end)?, action)))
    {
        return Some(Header {
            change: subject_of(subject, action.clone())?,
            is_drift: true,
        });
    }
    // A key may hold the phrase too, so try each place.
    text.match_indices(" has moved to ")
        .find_map(|(at, phrase)| {
            let mut change = subject_of(&text[at + phrase.len()..], Action::NoOp)?;
            change.moved_from = Some(Address::parse(&text[..at])?);
            Some(Header {
                change,
                is_drift: false,
            })
        })
}

/// Reads a header whose wording is not known, given that a resource line follows it.
pub(super) fn parse_unfamiliar(text: &str) -> Option<Header> {
    let change = text.rmatch_indices(' ').take(32).find_map(|(at, _)| {
        subject_of(&text[..at], Action::Unfamiliar(text[at + 1..].to_owned()))
    })?;
    Some(Header {
        change,
        is_drift: false,
    })
}

fn subject_of(text: &str, action: Action) -> Option<ResourceChange> {
    let text = text.trim_matches([' ', '*', '`']);
    let (text, deposed) = match text
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" (deposed object "))
    {
        Some((address, key)) => (address, Some(key.to_owned())),
        None => (text, None),
    };
    // Editors and chat programs curl quotes.
    let address =
        Address::parse(text).or_else(|| Address::parse(&text.replace(['“', '”'], "\"")))?;
    Some(ResourceChange {
        deposed,
        ..ResourceChange::new(address, action)
    })
}

/// Applies a remark in brackets below the header.
pub(super) fn apply_remark(change: &mut ResourceChange, remark: &str) {
    if let Some(old) = remark
        .strip_prefix("(moved from ")
        .and_then(|rest| rest.strip_suffix(')'))
    {
        change.moved_from = Address::parse(old);
    } else if let Some(rest) = remark.strip_prefix("(imported from ") {
        change.import = Some(Import {
            id: take_quoted(rest).map(|(id, _)| id),
        });
    } else if remark.starts_with("(will be imported first") || remark.starts_with(BY_IDENTITY) {
        change.import = Some(Import { id: None });
    } else if let Some((_, reason)) = REASONS.iter().find(|(phrase, _)| remark.contains(phrase)) {
        let gone = remark
            .strip_prefix("(because ")
            .and_then(|rest| rest.strip_suffix(" is not in configuration)"));
        let is_module = *reason == Reason::NoResourceConfig
            && gone
                .is_some_and(|name| name.starts_with("module.") && Address::parse(name).is_none());
        change.reason = Some(if is_module { Reason::NoModule } else { *reason });
    }
}

/// Reads `resource "T" "N" {` as an address in the root module.
pub(super) fn opening(line: &Line<'_>) -> Option<Address> {
    let (keyword, rest) = line.content.split_once(' ')?;
    let mode = match keyword {
        "resource" => Mode::Managed,
        "data" => Mode::Data,
        _ => return None,
    };
    let (resource_type, rest) = take_quoted(rest)?;
    let (name, rest) = take_quoted(rest.trim_start())?;
    if !rest.trim_start().starts_with('{') {
        return None;
    }
    Address::parse(&format!("{resource_type}.{name}"))?;
    Some(Address::new(Vec::new(), mode, &resource_type, &name, None))
}

pub(super) fn action_of(sign: Sign) -> Option<Action> {
    Some(match sign {
        Sign::None => return None,
        Sign::Add => Action::Create,
        Sign::Remove => Action::Delete,
        Sign::Change => Action::Update,
        Sign::DestroyFirst => Action::Replace(Order::DestroyFirst),
        Sign::CreateFirst => Action::Replace(Order::CreateFirst),
        Sign::KeepOld => Action::Replace(Order::KeepOld),
        Sign::Read => Action::Read,
        Sign::Forget => Action::Forget,
    })
}

/// The header that `line` is, if it is one.
pub(super) fn of_line(line: &Line<'_>) -> Option<Header> {
    comment(line).and_then(parse)
}

/// The text of a `#` line. Some CI tools mark headers for a `diff` fence with `@@`.
pub(super) fn comment<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line
        .content
        .trim_start_matches(['@', '`', '\\', ' '])
        .strip_prefix('#')?;
    Some(text.trim_end_matches(['@', ' ']).trim_start())
}
