//! The configuration inside a saved plan.

use std::collections::BTreeMap;

use crate::model::Plan;
use crate::paths;
use crate::sorting::inserted;
use crate::source::{self, MANIFEST, Sources};

/// `files` are the archive's members by name.
pub(super) fn read(files: &BTreeMap<String, Vec<u8>>, plan: &mut Plan) {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace('\u{feff}', "");
    let manifest = files.get("tfconfig/modules.json");
    let manifest = manifest.map_or_else(String::new, |bytes| text(bytes));
    let mut folders: BTreeMap<_, _> = inserted(source::installed_modules(&manifest));
    folders.insert(String::new(), String::new());

    plan.archived.push((MANIFEST.into(), manifest));
    for (member, bytes) in files {
        let in_module = member.strip_prefix("tfconfig/m-");
        if let Some((key, name)) = in_module.and_then(|rest| rest.split_once('/'))
            && let Some(folder) = folders.get(key)
        {
            plan.archived.push((paths::join(folder, name), text(bytes)));
        }
    }
    plan.config = Sources::archived_in(plan).map(|sources| source::read_config(&sources, plan));
}
