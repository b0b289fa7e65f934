//! Fixes that go into a resource's own block, which other instances may share.

use whyplan_plan::{Address, Location, Mode, ModuleStep};

use super::hcl;
use crate::rules::prelude::*;

const MAX_NAMED: usize = 3;

/// `body` holds values of this one instance, so a block that may have others gets only advice.
pub fn in_own_block(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    title: impl Mention,
    body: Message,
    cost: impl Mention,
) -> Fix {
    let siblings = unit.graph.sharing().siblings(subject.address());
    if siblings.as_ref().is_some_and(Vec::is_empty) {
        let cost = cost.mention().and(needs_module_edit(subject));
        return Fix::hcl(title, resource_block(subject, body), cost);
    }
    let step = message!("Make this change for {subject} alone.", subject);
    let cost = cost.mention().and(why_not_in_block(siblings.as_deref()));
    Fix::advice(title, hcl::comment(step), cost)
}

pub fn in_lifecycle(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    title: impl Mention,
    setting: impl Mention,
    cost: impl Mention,
) -> Fix {
    let in_module = in_module(subject, "A module's caller cannot add `lifecycle`, so this");
    let code = resource_block(subject, hcl::block("lifecycle", setting));
    let cost = cost
        .mention()
        .and(in_module)
        .and(also_applies(unit, subject));
    Fix::hcl(title, code, cost)
}

/// `body` inside the resource's block, which is what the reader merges into their source.
pub fn resource_block(subject: &Subject<'_>, body: impl Mention) -> Message {
    let address = subject.address();
    if address.is_unnamed() {
        return hcl::lines([hcl::comment("In the resource's block"), body.mention()]);
    }
    let location = subject.config.and_then(|config| config.location.as_deref());
    let word = if address.mode == Mode::Data {
        "data"
    } else {
        "resource"
    };
    let (kind, name) = (Name::of_type(address), Name::of_block(address));
    let header = message!("{word} {kind} {name}", word, kind, name);
    hcl::lines([
        place(&address.modules, location),
        hcl::existing_block(header, body),
    ])
}

/// `body` inside the call `step`, which stands in the module `caller`.
pub fn call_block(
    caller: &[ModuleStep],
    step: &ModuleStep,
    location: Option<&Location>,
    body: impl Mention,
) -> Message {
    let header = message!("module {name}", name = Name::of_call(step));
    hcl::lines([place(caller, location), hcl::existing_block(header, body)])
}

/// The comment that says where a block stands.
pub fn place(modules: &[ModuleStep], location: Option<&Location>) -> Message {
    match location {
        Some(location) => {
            let (file, line) = (Name::of_file(location), location.line);
            hcl::comment(message!("{file}, line {line}", file, line))
        }
        None if modules.is_empty() => Message::Nothing,
        None => hcl::comment(message!(
            "In the source of {module}",
            module = Name::of_modules(modules)
        )),
    }
}

pub fn needs_module_edit(subject: &Subject<'_>) -> Option<Message> {
    match subject.config {
        Some(_) => in_module(subject, "This"),
        None => in_module(subject, "Unless the module has a variable for it, this"),
    }
}

fn in_module(subject: &Subject<'_>, why: &'static str) -> Option<Message> {
    if subject.address().modules.is_empty() {
        return None;
    }
    let which = match subject.call {
        Some(call) if call.is_local() => {
            message!(", {source}", source = Name::of_module_source(call))
        }
        Some(_) => message!(", which means a fork or a change upstream"),
        None => Message::Nothing,
    };
    Some(message!(
        "{why} goes in the module's own source{which}.",
        why,
        which
    ))
}

/// For a setting that every instance of the block gets.
pub fn also_applies(unit: &Unit<'_>, subject: &Subject<'_>) -> Option<Message> {
    let Some(siblings) = unit.graph.sharing().siblings(subject.address()) else {
        return Some(message!("It applies to every instance of the block."));
    };
    Some(message!(
        "It also applies to {others}.",
        others = some_of(&siblings)?
    ))
}

pub fn why_not_in_block(siblings: Option<&[Address]>) -> Option<Message> {
    let Some(siblings) = siblings else {
        return Some(message!(
            "Other instances may share the block, and a literal in it would change them too."
        ));
    };
    Some(message!(
        "A literal in the block would also change {others}.",
        others = some_of(siblings)?
    ))
}

/// The search for them stops early, so there is no count of the rest.
pub fn some_of(others: &[Address]) -> Option<Message> {
    if others.len() <= MAX_NAMED {
        return list(others, MAX_NAMED);
    }
    let named = others[..MAX_NAMED].iter().map(Mention::mention);
    Some(Message::joined(", ", named).and("and others"))
}
