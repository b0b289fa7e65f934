//! Fixes that several rules offer.

use whyplan_knowledge::{Defect, Release, Term, Version};
use whyplan_plan::{Step, is_identifier};

use super::{hcl, wording};
use crate::diff::LabelStep;
use crate::message::literal;
use crate::rules::prelude::*;

/// `body` inside the resource's own block, which is what the reader merges into their source.
pub fn in_resource(
    subject: &Subject<'_>,
    title: impl Mention,
    body: Message,
    cost: impl Mention,
) -> Fix {
    let in_module = in_module(subject, "Unless the module has a variable for it, this");
    Fix::hcl(
        title,
        resource_block(subject, body),
        cost.mention().and(in_module),
    )
}

pub fn in_lifecycle(
    subject: &Subject<'_>,
    title: impl Mention,
    setting: impl Mention,
    cost: impl Mention,
) -> Fix {
    let in_module = in_module(subject, "A module's caller cannot add `lifecycle`, so this");
    let code = resource_block(subject, hcl::block("lifecycle", setting));
    Fix::hcl(title, code, cost.mention().and(in_module))
}

fn resource_block(subject: &Subject<'_>, body: Message) -> Message {
    let address = subject.address();
    let location = subject.config.and_then(|config| config.location.as_deref());
    let place = match location {
        Some(location) => {
            let (file, line) = (Name::of_file(location), location.line);
            hcl::comment(message!("{file}, line {line}", file, line))
        }
        None if address.modules.is_empty() => Message::Nothing,
        None => hcl::comment(message!(
            "In the source of {module}",
            module = Name::of_module(address)
        )),
    };
    let (kind, name) = (Name::of_type(address), Name::of_block(address));
    let header = message!("resource {kind} {name}", kind, name);
    hcl::lines([place, hcl::existing_block(header, body)])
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

/// Sets the attribute to the value that it has now. A list is set whole.
pub fn keep_value(
    subject: &Subject<'_>,
    delta: &Delta,
    title: Message,
    cost: impl Mention,
) -> Option<Fix> {
    // The state holds a hash of what the configuration would have to say.
    if subject.traits.hashed.matches(&delta.dotted) {
        return None;
    }
    let (path, old) = match &delta.old_path[..] {
        [list @ .., Step::Index(_)] => (list, subject.change.before.at(list)),
        _ => (&delta.path[..], &delta.before),
    };
    let value = literal(old)?;
    // A name that another block repeats, as a table does its key, must go back there too.
    let is_twin = |other: &&Delta| {
        other.path.len() > 1
            && other.path.first() != path.first()
            && delta.before.as_str().is_some()
            && other.texts() == delta.texts()
    };
    let twins = subject.deltas.iter().filter(is_twin);
    let mut body = vec![hcl::nested_argument(path, &value)?];
    body.extend(twins.filter_map(|twin| hcl::nested_argument(&twin.path, &value)));
    Some(in_resource(subject, title, hcl::lines(body), cost))
}

pub fn keep_live_value(subject: &Subject<'_>, delta: &Delta) -> Option<Fix> {
    let title = message!(
        "Write the live value of {delta} into the configuration",
        delta
    );
    let cost = "The diff comes back if the value moves again.";
    keep_value(subject, delta, title, cost)
}

pub fn ignore_changes(attribute: &Attribute<'_>, cost: impl Mention) -> Fix {
    let path = ignorable_path(attribute.subject, attribute.delta);
    in_lifecycle(
        attribute.subject,
        message!("Ignore changes to {path}", path),
        message!("ignore_changes = [{path}]", path),
        cost,
    )
}

/// As much of the path as surely works, which may be a whole block. A plan tells neither a set from
/// a list nor a map from an object, and Terraform rejects an index into a set and silently
/// disregards a map's key that is written with a dot.
fn ignorable_path(subject: &Subject<'_>, delta: &Delta) -> Label {
    let (common, path) = (subject.common, &delta.path);
    let mut steps: Vec<LabelStep> = path.iter().take(1).map(LabelStep::from).collect();
    for (position, pair) in path.windows(2).enumerate() {
        let is_only_block = |name: &str| {
            common.single_blocks.iter().any(|known| known == name)
                && position + 2 < path.len()
                && subject.change.after.at(&path[..=position]).items().len() == 1
        };
        steps.push(match pair {
            [Step::Key(name), Step::Index(_)] if is_only_block(name) => LabelStep::Index(0),
            [Step::Index(_), Step::Key(name)] if is_identifier(name) => {
                LabelStep::Key(name.clone())
            }
            [Step::Key(name), Step::Key(key)] if common.maps.matches(name) => {
                LabelStep::MapKey(key.clone())
            }
            _ => break,
        });
    }
    steps.into_iter().collect()
}

pub fn upgrade(release: &Release, version: &Version, source: &Term) -> Fix {
    let provider = wording::provider(release);
    let origin = Name::of_provider_source(release).map(|name| message!("source  = {name}", name));
    let settings = [
        origin.mention(),
        message!("version = \">= {version}\"", version),
    ];
    let requirement = hcl::block(message!("{provider} =", provider), hcl::lines(settings));
    Fix::hcl(
        message!(
            "Upgrade the {provider} provider to {version} or later",
            provider,
            version
        ),
        hcl::block("terraform", hcl::block("required_providers", requirement)),
        message!(
            "Then run {init}. A newer release brings its other changes too, so read the next plan.",
            init = Command("init -upgrade")
        ),
    )
    .source(source.clone())
}

/// To the release that ends a defect, if there is one.
pub fn upgrade_past(defect: &Defect, release: &Release) -> Option<Fix> {
    Some(upgrade(release, defect.fixed.as_ref()?, &defect.source))
}

pub fn plan_again(cost: &'static str) -> Fix {
    Fix::command("Plan again straight after the apply", &[&"plan"], cost)
}
