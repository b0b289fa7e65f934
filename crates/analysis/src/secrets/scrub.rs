//! The last line of defence: masks distinctive secrets wherever they stand in the finished report,
//! such as in an instance key or a check's message.

use rustc_hash::FxHashSet;
use whyplan_report::Report;

use super::collect::is_distinctive;
use super::hunt::{Secrets, merge, replace};

impl Secrets {
    /// `source_names` gives the text of the configuration's own names. A secret that is one of
    /// those is no copy, and masking it would only ruin addresses.
    pub fn scrub(&self, report: &mut Report, source_names: impl FnOnce() -> String) {
        let mut present: FxHashSet<&str> = FxHashSet::default();
        let mut search = |text: &str| {
            present.extend(
                self.telling
                    .find(text.as_bytes())
                    .into_iter()
                    .map(|(_, secret)| secret.as_str()),
            );
        };
        report.for_each_text(&mut |text| {
            search(text);
            // An instance key is quoted as HCL.
            if memchr::memchr3(b'\\', b'$', b'%', text.as_bytes()).is_some() {
                let unescaped = text.replace("\\\"", "\"").replace("\\\\", "\\");
                search(&unescaped.replace("$${", "${").replace("%%{", "%{"));
            }
        });
        present.retain(|secret| is_distinctive(secret));
        if present.is_empty() {
            return;
        }
        let names = source_names();
        let spellings = present
            .into_iter()
            .filter(|secret| !names.contains(secret))
            .flat_map(|secret| {
                let quoted = whyplan_plan::hcl_string(secret);
                [secret.to_owned(), quoted[1..quoted.len() - 1].to_owned()]
            });
        let leaked = Self::new(spellings.collect());
        report.for_each_text(&mut |text| {
            let found = leaked
                .telling
                .find(text.as_bytes())
                .into_iter()
                .map(|(range, _)| range)
                .collect();
            *text = replace(text, merge(text, found)).into_owned();
        });
    }
}
