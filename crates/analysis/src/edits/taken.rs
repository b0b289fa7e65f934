//! The changes whose new values an attribute takes.

use whyplan_plan::{Action, Address, Path};

use super::reach::Reach;
use crate::graph::Objects;
use crate::subject::Subject;

/// `used` are the attributes of other objects that it refers to.
pub fn through<'u>(
    objects: &Objects<'_>,
    user: &Subject<'_>,
    used: impl Iterator<Item = (&'u Address, &'u Path)>,
) -> Reach {
    let mut changes = Vec::new();
    for (address, path) in used {
        let moves = |owner: &&Subject<'_>| {
            let (old, new) = (owner.change.before.at(path), owner.change.after.at(path));
            let may_move = new.is_hidden() && owner.change.action != Action::Update;
            owner.index != user.index && (may_move || !old.same_as(new))
        };
        let owners = objects.changes_at(address).into_iter();
        changes.extend(owners.filter(moves).map(|owner| owner.index));
    }
    match changes.is_empty() {
        true => Reach::Clear,
        false => Reach::Through(changes),
    }
}
