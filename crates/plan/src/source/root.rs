//! Finds the folder that a plan was made in.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::tree::Tree;
use crate::model::{Action, Address, Plan};
use crate::paths;
use crate::sorting::inserted;

pub enum Root<'a> {
    Found(&'a str),
    /// These fit the plan equally well.
    Ambiguous(Vec<&'a str>),
    Missing,
}

/// The folder that has most of the plan's top-level blocks. `hints` are paths that may be it, or end as it does.
pub fn find<'a>(tree: &'a Tree, plan: &Plan, hints: &[String]) -> Root<'a> {
    let kept = plan.changes.iter().filter(|change| {
        !matches!(change.action, Action::Delete | Action::Forget) && !change.address.is_unnamed()
    });
    let untouched = plan.untouched.iter().map(|object| &object.address);
    let wanted: BTreeSet<String> = inserted(kept.map(|change| top_block(&change.address)));
    let known: BTreeSet<String> = inserted(untouched.map(top_block));

    let is_module = |folder: &&str| {
        let mut files = tree.files_in(folder);
        files.any(|file| file.kind.is_configuration()) && !folder.contains(".terraform/")
    };
    let rate = |folder: &str| {
        let blocks = blocks_in(tree, folder);
        let hint = hints.iter().position(|hint| {
            folder == hint || (!hint.is_empty() && paths::before(folder, hint).is_some())
        });
        (
            blocks.intersection(&wanted).count(),
            blocks.intersection(&known).count(),
            hint.map(Reverse),
            Reverse(paths::parts(folder).len()),
        )
    };
    let folders = tree.folders().filter(is_module);
    let rated: Vec<_> = folders.map(|folder| (rate(folder), folder)).collect();
    let Some(best) = rated.iter().map(|(rating, _)| *rating).max() else {
        return Root::Missing;
    };
    let (fitting, ..) = best;
    let is_best = |(rating, folder): &(_, &'a str)| (*rating == best).then_some(*folder);
    let winners: Vec<&str> = rated.iter().filter_map(is_best).collect();
    // The blocks may be in a file that does not parse, which gets a warning of its own.
    let is_broken = |folder| tree.files_in(folder).any(|file| file.parsed().is_err());
    match winners[..] {
        [only] if fitting > 0 || wanted.is_empty() || is_broken(only) => Root::Found(only),
        [_, _, ..] if fitting > 0 || wanted.is_empty() => Root::Ambiguous(winners),
        _ => Root::Missing,
    }
}

fn top_block(address: &Address) -> String {
    match address.modules.first() {
        Some(step) => format!("module.{}", step.name),
        None => address.block(),
    }
}

fn blocks_in(tree: &Tree, folder: &str) -> BTreeSet<String> {
    let files = tree.files_in(folder);
    let parsed = files.filter_map(|file| file.parsed().ok());
    let blocks = parsed.flat_map(|parsed| parsed.body.blocks());
    let address = |block: &hcl_edit::structure::Block| {
        let kind = Some(block.ident.as_str()).filter(|kind| *kind != "resource");
        let labels = block.labels.iter().map(|label| label.as_str());
        kind.into_iter().chain(labels).collect::<Vec<_>>().join(".")
    };
    inserted(blocks.map(address))
}
