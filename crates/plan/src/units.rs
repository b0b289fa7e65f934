//! Gives each of several plans a name of its own.

use rustc_hash::FxHashSet;

use crate::model::Plan;

/// The plans of one input.
pub(crate) struct PlanFile {
    pub name: Option<String>,
    pub plans: Vec<Plan>,
}

pub(crate) fn name_units(files: Vec<PlanFile>) -> Vec<Plan> {
    let several_files = files.len() > 1;
    let mut named: Vec<Plan> = Vec::new();
    let mut taken = FxHashSet::default();
    for PlanFile { name, plans } in files {
        let file = if several_files { name } else { None };
        let several_plans = plans.len() > 1;
        for (position, mut plan) in plans.into_iter().enumerate() {
            let own = plan
                .unit
                .take()
                .or_else(|| several_plans.then(|| format!("plan {}", position + 1)));
            plan.unit = match (file.clone(), own) {
                (Some(file), Some(own)) => Some(format!("{file}: {own}")),
                (file, own) => file
                    .or(own)
                    .or_else(|| several_files.then(|| format!("plan {}", named.len() + 1))),
            };
            if let Some(unit) = &plan.unit
                && !taken.insert(unit.clone())
            {
                plan.unit = Some(format!("{unit} ({})", named.len() + 1));
            }
            named.push(plan);
        }
    }
    named
}
