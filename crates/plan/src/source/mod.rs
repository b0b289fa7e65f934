//! The sources that were planned, and what they add to a plan.

mod config;
mod layout;
mod root;
mod tree;
mod variables;

use std::rc::Rc;

pub(crate) use self::config::read as read_config;
pub use self::layout::{LOCK_FILE, MANIFEST, Sources, installed_modules, local_modules};
use self::root::Root;
pub use self::tree::{Parsed, SourceText, Tree};
use crate::model::{Module, Plan, code};
use crate::paths;

/// The part of `tree` that `plan` was made from, if there is one. The plan gets its configuration.
pub(crate) fn attach(plan: &mut Plan, tree: &Rc<Tree>, hints: &[String]) -> Option<Sources> {
    let is_saved = !plan.archived.is_empty();
    let root = match root::find(tree, plan, hints) {
        Root::Found(root) => root,
        _ if is_saved => return None,
        Root::Ambiguous(folders) => {
            let names = folders.iter().take(2).map(|name| paths::file_name(name));
            let names: Vec<String> = names.map(code).collect();
            plan.notes.push(format!(
                "The sources are not used, because several folders fit the plan, such as {}. Give \
                 only the root module's folder.",
                names.join(" and ")
            ));
            return None;
        }
        Root::Missing => {
            let note = "The sources are not used, because no folder among them has this plan's \
                        resources. Give the root module's folder.";
            plan.notes.push(note.into());
            return None;
        }
    };
    let sources = Sources::new(tree.clone(), root, plan.tool);
    let mut config = read_config(&sources, plan);
    variables::locate(&sources, &mut config, &plan.variables);
    plan.has_sources = true;
    if !is_saved {
        let shown = plan.config.take();
        plan.config = Some(completed(config, shown));
        for (name, value) in plan.variables.clone().iter() {
            plan.give_variable(name, value);
        }
    }
    Some(sources)
}

/// What the sources lack is taken from the plan's own configuration.
fn completed(mut module: Module, shown: Option<Module>) -> Module {
    let Some(shown) = shown else { return module };
    for (key, resource) in shown.resources {
        module.resources.entry(key).or_insert(resource);
    }
    for (name, output) in shown.outputs {
        module.outputs.entry(name).or_insert(output);
    }
    for (name, variable) in shown.variables {
        module.variables.entry(name).or_insert(variable);
    }
    module.sensitive_outputs = shown.sensitive_outputs;
    for (name, call) in shown.calls {
        match module.calls.get_mut(&name) {
            Some(own) => own.module = completed(std::mem::take(&mut own.module), Some(call.module)),
            None => _ = module.calls.insert(name, call),
        }
    }
    module
}
