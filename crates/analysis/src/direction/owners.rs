//! Finds the object that another is a setting of, among those that a plan creates or destroys.

use rustc_hash::FxHashMap;
use whyplan_plan::{Action, Value};

use crate::subject::Subject;

/// By each name that others know an object by.
pub struct Owners<'a>(FxHashMap<&'a str, Vec<&'a Subject<'a>>>);

impl<'a> Owners<'a> {
    pub fn new(subjects: &'a [Subject<'a>]) -> Self {
        let mut owners = FxHashMap::<_, Vec<_>>::default();
        for subject in subjects {
            let (action, traits, common) =
                (&subject.change.action, &subject.traits, subject.common);
            if !(action.creates() || action.destroys()) || traits.harmless || traits.attachment {
                continue;
            }
            let handles = common.links.handles.iter().map(String::as_str);
            for name in handles.chain(traits.name_attribute().map(|name| name.as_str())) {
                if let Some(handle) = object(subject).attribute(name).as_str() {
                    owners.entry(handle).or_default().push(subject);
                }
            }
        }
        Self(owners)
    }

    /// The owner comes or goes as `setting` does. One that stores or serves is the likeliest.
    pub fn of(&self, setting: &Subject<'_>) -> Option<&'a Subject<'a>> {
        let is_create = |subject: &Subject<'_>| subject.change.action == Action::Create;
        let mut names = Vec::new();
        object(setting).for_each_leaf(&mut |_path, leaf| names.extend(leaf.as_str()));
        let named = names.into_iter().filter_map(|name| self.0.get(name));
        let candidates = named
            .flat_map(|owners| owners.iter().take(16).copied())
            .filter(|owner| {
                owner.address().resource_type != setting.address().resource_type
                    && is_create(owner) == is_create(setting)
            });
        candidates.max_by_key(|owner| owner.traits.holds.is_some() || owner.traits.serves)
    }
}

fn object<'a>(subject: &Subject<'a>) -> &'a Value {
    let change = subject.change;
    if change.before.is_null() {
        &change.after
    } else {
        &change.before
    }
}
