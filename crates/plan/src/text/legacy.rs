//! The flat diff of Terraform 0.6 to 0.11: `a.0.b: "x" => "y" (forces new resource)`.

use super::header;
use super::line::{Cursor, Line, Sign};
use crate::model::{
    Action, Address, Hidden, Key, Map, Mode, Path, Reason, ResourceChange, Step, Text, Value,
    is_identifier, take_quoted,
};

const MAX_DEPTH: usize = 32;

/// Reads `-/+ ADDRESS (tainted) (new resource required)`.
pub(super) fn header(line: &Line<'_>) -> Option<ResourceChange> {
    let action = header::action_of(line.sign).filter(|action| *action != Action::Forget)?;
    let (name, remarks) = line.content.split_once(' ').unwrap_or((line.content, ""));
    let mut rest = remarks.trim();
    let mut change = ResourceChange::new(address(name)?, action);
    while !rest.is_empty() {
        let (remark, tail) = rest.strip_prefix('(')?.split_once(')')?;
        match remark {
            "tainted" => change.reason = Some(Reason::Tainted),
            "new resource required" => {}
            _ if remark.starts_with("deposed") => change.deposed = Some("0".into()),
            _ => return None,
        }
        rest = tail.trim_start();
    }
    Some(change)
}

/// Before 0.10 an index is written `name.0`. A type always has an underscore, unlike most file names.
pub(super) fn address(text: &str) -> Option<Address> {
    let indexed = || {
        let (base, index) = text.rsplit_once('.')?;
        Some(Address {
            text: text.to_owned(),
            key: Some(Key::Index(index.parse().ok()?)),
            ..Address::parse(base)?
        })
    };
    Address::parse(text)
        .or_else(indexed)
        .filter(|address| address.resource_type.contains('_') || address.mode != Mode::Managed)
}

pub(super) struct Attribute<'a> {
    key: &'a str,
    sides: [Value; 2],
    references: Vec<String>,
    forces: bool,
}

pub(super) fn attribute<'a>(line: &Line<'a>) -> Option<Attribute<'a>> {
    if line.sign != Sign::None {
        return None;
    }
    let content = line.content;
    let is_before_value = |(at, _): &(usize, &str)| {
        content[at + 1..].starts_with(' ') && content[at + 1..].trim_start().starts_with(['"', '<'])
    };
    let (colon, _) = content.match_indices(':').find(is_before_value)?;
    let key = &content[..colon];
    if !is_identifier(key.split('.').next()?) {
        return None;
    }
    let (first, rest) = term(content[colon + 1..].trim_start(), Hidden::Old)?;
    let (before, mut after, rest) = match rest.trim_start().strip_prefix("=>") {
        Some(rest) => {
            term(rest.trim_start(), Hidden::New).map(|(second, rest)| (first, second, rest))?
        }
        None => (Value::Null, first, rest),
    };
    if after.is_sensitive() && before.is_sensitive() && !rest.contains('(') {
        after = before.clone();
    }
    let references = after.as_str().map(interpolated).unwrap_or_default();
    if !references.is_empty() {
        after = Value::Unknown;
    }
    Some(Attribute {
        key,
        sides: [before, after],
        references,
        forces: rest.contains("(forces new resource)"),
    })
}

/// Everything is a string here, and "not set" is the empty one.
fn term(text: &str, side: Hidden) -> Option<(Value, &str)> {
    let (content, rest) = match take_quoted(text) {
        Some(quoted) => quoted,
        None => text
            .split_inclusive('>')
            .next()
            .filter(|word| word.starts_with('<') && word.ends_with('>'))
            .map(|word| (word.to_owned(), &text[word.len()..]))?,
    };
    let value = match content.as_str() {
        "" => Value::Null,
        "<computed>" => Value::Unknown,
        "<sensitive>" => Value::Sensitive(Box::new(Value::Hidden(side))),
        "true" | "false" => Value::Bool(content == "true"),
        _ if content
            .parse::<i64>()
            .is_ok_and(|number| number.to_string() == content) =>
        {
            Value::Number(content.into())
        }
        _ => Value::string(&content),
    };
    Some((value, rest))
}

/// An unknown string prints as its expression. `${aws:username}` and a shell's `${X}` refer to nothing.
fn interpolated(text: &str) -> Vec<String> {
    let expressions = text
        .split("${")
        .skip(1)
        .filter_map(|part| Some(part.split_once('}')?.0));
    let words = expressions.flat_map(|expression| {
        expression.split(|letter: char| !(letter.is_alphanumeric() || "_-.*".contains(letter)))
    });
    let is_reference = |word: &&str| match word.split_once('.') {
        Some(("var" | "module" | "local" | "data", _)) => true,
        Some((resource_type, rest)) => resource_type.contains('_') && rest.contains('.'),
        None => false,
    };
    words
        .filter(is_reference)
        .map(|word| word.replace(".*", ""))
        .collect()
}

/// Reads the attribute lines below a header. Returns whether one of them could not be read.
pub(super) fn read_body(cursor: &mut Cursor<'_>, change: &mut ResourceChange) -> bool {
    let mut root = Node::default();
    let (mut forcing, mut is_damaged) = (Vec::new(), false);
    while let Some(line) = cursor.peek_filled() {
        let Some(attribute) = attribute(&line) else {
            let is_broken = line.content.contains("\" => ")
                || (line.column >= 4 && line.sign == Sign::None && line.content.contains(": "));
            if !(is_broken || line.content.starts_with("...")) {
                break;
            }
            cursor.pass(&line);
            is_damaged = true;
            continue;
        };
        cursor.pass(&line);
        let (path, node, is_count) = root.reach(attribute.key);
        // `id` carries the mark on every replacement.
        if attribute.forces && attribute.key != "id" {
            forcing.push(if is_count {
                path.clone()
            } else {
                Path(
                    path.iter()
                        .take_while(|step| matches!(step, Step::Key(_)))
                        .cloned()
                        .collect(),
                )
            });
        }
        if !attribute.references.is_empty() {
            change.references.push((path, attribute.references));
        }
        match attribute.sides {
            [_, Value::Unknown] if is_count => node.is_unknown = true,
            _ if is_count => {}
            sides => node.leaf = Some(sides),
        }
    }
    // Only a create or a replacement lists every attribute.
    let is_partial = is_damaged || !change.action.creates() || root.children.is_empty();
    // Terraform 0.6 leaves out the id that a new object is about to get.
    if change.action.creates()
        && !root.children.is_empty()
        && root.children.iter().all(|(name, _)| name != "id")
    {
        root.reach("id").1.leaf = Some([Value::Hidden(Hidden::Old), Value::Unknown]);
    }
    let [before, after] = root.sides(is_partial);
    change.hide_values();
    for (side, value) in [(&mut change.before, before), (&mut change.after, after)] {
        if !side.is_null() && !value.is_null() {
            *side = value;
        }
    }
    forcing.dedup();
    change.set_forcing(forcing);
    is_damaged
}

#[derive(Default)]
struct Node {
    leaf: Option<[Value; 2]>,
    /// By name, list index or set hash, in the order of the text.
    children: Vec<(Text, Node)>,
    is_list: bool,
    is_unknown: bool,
}

impl Node {
    /// The node for a flat key, its path, and whether the key is only a collection's count.
    fn reach(&mut self, key: &str) -> (Path, &mut Self, bool) {
        let (mut node, mut path, mut rest) = (self, Path::default(), key);
        loop {
            let (segment, tail) = rest.split_once('.').unwrap_or((rest, ""));
            if matches!(rest, "#" | "%") {
                node.is_list =
                    rest == "#" && node.children.iter().all(|(name, _)| is_position(name));
                return (path, node, true);
            }
            let is_element = is_position(segment) && !path.is_empty();
            // A name straight after a name is a map's key, which may hold dots.
            let is_map_key = !is_element && matches!(path.last(), Some(Step::Key(_)));
            let (name, tail) = if is_map_key || path.len() >= MAX_DEPTH {
                (rest, "")
            } else {
                (segment, tail)
            };
            node.is_list = is_element;
            // The text is sorted, so a child that exists is nearly always the last.
            let position = node
                .children
                .iter()
                .rev()
                .take(8)
                .position(|(known, _)| known == name)
                .map(|back| node.children.len() - 1 - back);
            let position = position.unwrap_or_else(|| {
                node.children.push((name.into(), Self::default()));
                node.children.len() - 1
            });
            path.0.push(if is_element {
                Step::Index(position)
            } else {
                Step::key(name)
            });
            node = &mut node.children[position].1;
            if tail.is_empty() {
                return (path, node, false);
            }
            rest = tail;
        }
    }

    fn sides(self, is_partial: bool) -> [Value; 2] {
        if let Some(sides) = self.leaf {
            return sides;
        }
        let has_children = !self.children.is_empty();
        let children = self
            .children
            .into_iter()
            .map(|(name, child)| (name, child.sides(is_partial)));
        let [before, after] = if !has_children {
            [Value::Null, Value::Null]
        } else if self.is_list {
            let mut lists: [Vec<Value>; 2] = Default::default();
            for (_, sides) in children {
                // An element that goes, or has yet to come, shows as all zero on that side.
                let is_absent = |value: &Value| {
                    value.is_null()
                        || (value.as_map().is_some()
                            && !value.any(&|part| {
                                part.text().is_some() && !part.is_zero()
                                    || part.is_unknown()
                                    || part.is_hidden()
                            }))
                };
                let is_whole = sides[0]
                    .as_map()
                    .is_none_or(|map| map.len() > 1 || !is_partial);
                let absent = [0, 1].map(|side| {
                    is_whole && is_absent(&sides[side]) && !is_absent(&sides[1 - side])
                });
                for ((list, value), is_absent) in lists.iter_mut().zip(sides).zip(absent) {
                    if !is_absent {
                        list.push(value);
                    }
                }
            }
            lists.map(Value::List)
        } else {
            let mut entries: [Vec<(Text, Value)>; 2] = Default::default();
            for (name, sides) in children {
                for (side, value) in entries.iter_mut().zip(sides) {
                    side.push((name.clone(), value));
                }
            }
            entries.map(|side| {
                let mut map = Map::from(side);
                map.partial = is_partial;
                Value::Map(map)
            })
        };
        [
            before,
            if self.is_unknown {
                Value::Unknown
            } else {
                after
            },
        ]
    }
}

/// A list index, or a set element's hash, which `~` marks as not final.
fn is_position(segment: &str) -> bool {
    let digits = segment.trim_start_matches('~');
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}
