//! The sources and the diff that were given, and how each plan is joined with them.

use std::rc::Rc;

use crate::edit::{self, Edit, FileDiff};
use crate::error::Problem;
use crate::model::{Plan, Value};
use crate::source::{self, LOCK_FILE, SourceText, Sources, Tree};
use crate::source_kind::SourceKind;
use crate::{lock_file, paths};

#[derive(Default)]
pub(crate) struct Checkout<T = Tree> {
    tree: T,
    has_sources: bool,
    /// The folders that were named as root modules.
    preferred: Vec<String>,
    /// `None` if no diff was given, which differs from an empty one.
    diffs: Option<Vec<FileDiff>>,
    has_same_names: bool,
}

impl Checkout {
    pub fn prefer(&mut self, folder: &str) {
        self.preferred.push(paths::join("", folder));
    }

    pub fn add_source(
        &mut self,
        name: Option<String>,
        real_path: Option<String>,
        kind: SourceKind,
        text: String,
    ) {
        let name = name.filter(|name| SourceKind::of_name(name).is_some());
        let path = name.unwrap_or_else(|| {
            let ending = match (kind.is_variables(), kind.is_json()) {
                (true, _) => "auto.tfvars",
                (false, true) => "tf.json",
                (false, false) => "tf",
            };
            format!("pasted-{}.{ending}", self.tree.files().count() + 1)
        });
        let mut file = SourceText::new(paths::join("", &path), kind, text);
        if let Some(real_path) = real_path {
            file.real_path = paths::join("", &real_path);
        }
        self.tree.insert(file);
        self.has_sources = true;
    }

    pub fn add_diff(&mut self, diff: &str, has_same_names: bool) -> Result<(), Problem> {
        self.diffs
            .get_or_insert_default()
            .extend(edit::parse(diff)?);
        self.has_same_names = has_same_names;
        Ok(())
    }

    pub fn roles(&self) -> Vec<&'static str> {
        let roles = [
            (self.has_sources, "sources"),
            (self.diffs.is_some(), "a diff"),
        ];
        let given = roles.into_iter().filter(|(is_given, _)| *is_given);
        given.map(|(_, role)| role).collect()
    }

    /// Nothing more is added, so that plans can share the files.
    pub fn close(self) -> Checkout<Rc<Tree>> {
        Checkout {
            tree: Rc::new(self.tree),
            has_sources: self.has_sources,
            preferred: self.preferred,
            diffs: self.diffs,
            has_same_names: self.has_same_names,
        }
    }
}

impl Checkout<Rc<Tree>> {
    /// Gives `plan` what its sources show, and returns the edit as it concerns that plan.
    pub fn join(&self, plan: &mut Plan, plan_file: Option<&str>) -> Option<Edit> {
        let given = match self.has_sources {
            true => source::attach(plan, &self.tree, &self.hints(plan, plan_file)),
            false => None,
        };
        if let Some(sources) = &given {
            add_locked_versions(plan, sources);
        }
        let diffs = self.diffs.as_ref()?;
        let has_same_names = self.has_same_names && given.is_some();
        let sources = given.or_else(|| Sources::archived_in(plan));
        let (edit, remarks) = Edit::new(diffs, sources.as_ref(), has_same_names);
        plan.notes.extend(remarks.notes);
        plan.other_values.push(Value::List(remarks.texts).into());
        for (source, _, [old, new]) in edit.upgrades() {
            let provider = plan.provider_mut(source);
            if provider.version.get_or_insert_with(|| new.to_owned()) == new {
                provider.previous = Some(old.to_owned());
            }
        }
        Some(edit)
    }

    /// Best first: the unit's name, the plan file's folder, and the folders that were named.
    fn hints(&self, plan: &Plan, plan_file: Option<&str>) -> Vec<String> {
        let unit = plan.unit.iter().flat_map(|unit| unit.split_whitespace());
        let file = plan_file.map(|name| paths::join("", name));
        let beside = file.iter().map(|file| paths::downward(paths::folder(file)));
        let hints = unit.chain(beside).map(|hint| paths::join("", hint));
        let hints = hints.filter(|hint| !hint.is_empty());
        hints.chain(self.preferred.iter().cloned()).collect()
    }
}

fn add_locked_versions(plan: &mut Plan, sources: &Sources) {
    let file = sources.tree.file(&paths::join(&sources.root, LOCK_FILE));
    let Some(lock) = file.and_then(|file| lock_file::read(&file.text).ok()) else {
        return;
    };
    plan.learn_tool(lock.tool);
    for locked in lock.versions {
        let known = &mut plan.provider_mut(&locked.source).version;
        *known = known.take().or(locked.version);
    }
}
