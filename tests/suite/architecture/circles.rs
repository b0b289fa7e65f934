//! Finds import circles.
//!
//! The parts of a module are its children, each with all that is under it, and its own code. No
//! part may use another that uses it, directly or through other parts. A name belongs to the module
//! that defines it, however it is re-exported, and to re-export from a child is not to use it.
//! Only paths are followed: a method call does not show where its `impl` block is.

use std::collections::{BTreeMap, VecDeque};

use super::source::{Crate, Segments, sample_crate};

/// For each part, the parts that it uses, each with the first place where it does.
type Uses = BTreeMap<Segments, BTreeMap<Segments, String>>;

/// Describes each circle that does not merely go round a shorter one.
pub fn find(modules: &Crate) -> Vec<String> {
    let mut descriptions = Vec::new();
    for uses in uses_among_parts(modules).values() {
        let mut circles = Vec::new();
        for (user, used) in uses {
            circles.extend(
                used.keys()
                    .filter_map(|part| shortest_way(uses, part, user)),
            );
        }
        circles.sort_by_key(Vec::len);
        for (position, circle) in circles.iter().enumerate() {
            let is_within = |other: &Vec<&Segments>| other.iter().all(|part| circle.contains(part));
            if !circles[..position].iter().any(is_within) {
                descriptions.push(describe(uses, circle.clone()));
            }
        }
    }
    descriptions
}

/// The uses among the parts of each module. Its own code goes by the module's path.
fn uses_among_parts(modules: &Crate) -> BTreeMap<Segments, Uses> {
    let mut all: BTreeMap<Segments, Uses> = BTreeMap::new();
    for (user, module) in modules {
        for mention in &module.mentions {
            for target in resolve(modules, user, &mention.path, &[]) {
                let Target::Item(owner) = target else {
                    continue;
                };
                if owner == *user || (mention.is_reexport && owner.starts_with(user)) {
                    continue;
                }
                let shared = user
                    .iter()
                    .zip(&owner)
                    .take_while(|(ours, theirs)| ours == theirs)
                    .count();
                let part = |path: &Segments| path.iter().take(shared + 1).cloned().collect();
                let uses = all.entry(user[..shared].to_vec()).or_default();
                let used = uses.entry(part(user)).or_default();
                used.entry(part(&owner)).or_insert_with(|| {
                    let name = mention.path.join("::");
                    format!("{}:{} uses {name}", module.file, mention.line)
                });
            }
        }
    }
    all
}

enum Target {
    Module(Segments),
    /// An item that this module defines.
    Item(Segments),
}

/// What `path` means in the module `from`: nothing if it is local or another crate's, and several
/// things where a module and a function share a name. `pending` stops imports that lead round.
fn resolve(
    modules: &Crate,
    from: &Segments,
    path: &[String],
    pending: &[(&Segments, &str)],
) -> Vec<Target> {
    let mut targets = vec![Target::Module(from.clone())];
    for (position, name) in path.iter().enumerate() {
        let step = |target| match target {
            Target::Item(_) => vec![target],
            Target::Module(module) => {
                let found = look_up(modules, &module, name, pending);
                // Where a macro defines the item, only the path to it tells whose it is.
                if found.is_empty() && position > 0 {
                    return vec![Target::Item(module)];
                }
                found
            }
        };
        targets = targets.into_iter().flat_map(step).collect();
    }
    targets
}

fn look_up(
    modules: &Crate,
    path: &Segments,
    name: &str,
    pending: &[(&Segments, &str)],
) -> Vec<Target> {
    match name {
        "crate" => return vec![Target::Module(Vec::new())],
        "self" => return vec![Target::Module(path.clone())],
        "super" => return vec![Target::Module(path[..path.len() - 1].to_vec())],
        _ if pending.contains(&(path, name)) => return Vec::new(),
        _ => {}
    }
    let pending = [pending, &[(path, name)]].concat();
    let module = &modules[path];
    let child = [path.as_slice(), &[name.to_owned()]].concat();
    let mut found = Vec::new();
    if modules.contains_key(&child) {
        found.push(Target::Module(child));
    }
    if module.items.contains(name) {
        found.push(Target::Item(path.clone()));
    }
    for import in module.imports.get(name).into_iter().flatten() {
        found.extend(resolve(modules, path, import, &pending));
    }
    if !found.is_empty() || module.imports.contains_key(name) {
        return found;
    }
    for glob in &module.globs {
        for target in resolve(modules, path, glob, &pending) {
            if let Target::Module(source) = target {
                found.extend(look_up(modules, &source, name, &pending));
            }
        }
    }
    found
}

fn shortest_way<'a>(
    uses: &'a Uses,
    from: &'a Segments,
    to: &Segments,
) -> Option<Vec<&'a Segments>> {
    let mut ways = VecDeque::from([vec![from]]);
    let mut seen = vec![from];
    while let Some(way) = ways.pop_front() {
        let last = way[way.len() - 1];
        if last == to {
            return Some(way);
        }
        for next in uses.get(last).into_iter().flat_map(BTreeMap::keys) {
            if !seen.contains(&next) {
                seen.push(next);
                ways.push_back([way.as_slice(), &[next]].concat());
            }
        }
    }
    None
}

fn describe(uses: &Uses, mut circle: Vec<&Segments>) -> String {
    let first = (0..circle.len()).min_by_key(|at| circle[*at]).unwrap();
    circle.rotate_left(first);
    circle.push(circle[0]);
    let name = |part: &&Segments| [&["crate".to_owned()], part.as_slice()].concat().join("::");
    let mut lines = vec![circle.iter().map(name).collect::<Vec<_>>().join(" -> ")];
    lines.extend(circle.windows(2).map(|step| uses[step[0]][step[1]].clone()));
    lines.join("\n    ")
}

fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let circles = find(&sample_crate(files));
    let title = |circle: &String| circle.lines().next().unwrap().replace("crate::", "");
    circles.iter().map(title).collect()
}

#[test]
fn a_circle_is_found_however_the_use_is_written() {
    for use_of_a in [
        "use crate::a::A;",
        "use super::{a::{self as other}}; fn f(_: other::A) {}",
        "fn f() { crate::a::inner::g() }",
        "fn f() { html! { <p>{ super::a::A::new() }</p> } }",
        "use crate::Exported;",
        "use super::*; fn f(_: Exported) {}",
        "pub use crate::a::A;",
        "use crate::a::MadeByAMacro;",
        "mod deep { use super::super::a::A; }",
    ] {
        let circles = circles_in(&[
            ("lib.rs", "mod a; mod b; pub use a::A as Exported;"),
            ("a/mod.rs", "pub mod inner; pub struct A;"),
            ("a/inner.rs", "pub fn g(_: crate::b::B) {}"),
            ("b.rs", &format!("pub struct B; {use_of_a}")),
        ]);
        assert_eq!(circles, ["a -> b -> a"], "{use_of_a}");
    }
}

#[test]
fn a_circle_may_lead_through_others_or_through_the_parent() {
    let circles = circles_in(&[
        ("lib.rs", "mod m;"),
        ("m/mod.rs", "mod a; mod b; struct M; fn f() { a::f() }"),
        ("m/a.rs", "pub fn f() { super::b::f() }"),
        ("m/b.rs", "use super::M; pub fn f() {}"),
    ]);
    assert_eq!(circles, ["m -> m::a -> m::b -> m"]);
}

#[test]
fn tests_re_exports_and_doc_links_make_no_circle() {
    let circles = circles_in(&[
        (
            "lib.rs",
            "mod a; mod b; #[cfg(test)] mod c; pub use a::A; fn f() { b::f() }",
        ),
        (
            "a.rs",
            "/// See [`crate::b::f`].
            pub struct A;
            #[cfg(test)] mod tests { use crate::b::f; }
            #[test] fn t() { crate::b::f() }",
        ),
        ("b.rs", "use crate::A; pub fn f() {}"),
        ("c.rs", "use crate::f;"),
    ]);
    assert_eq!(circles, [""; 0]);
}
