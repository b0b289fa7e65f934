//! The last line of defence: masks distinctive secrets wherever they stand in the finished report,
//! such as in an instance key or a check's message.

use serde_json::Value as Json;
use whyplan_report::Report;

use super::collect::is_distinctive;
use super::hunt::{Secrets, merge, replace};

impl Secrets {
    /// `source_names` gives the text of the configuration's own names. A secret that is one of
    /// those is no copy, and masking it would only ruin addresses.
    pub fn scrub(&self, report: Report, source_names: impl FnOnce() -> String) -> Report {
        if self.telling.all().is_empty() {
            return report;
        }
        let mut texts = vec![report.to_json()];
        // An instance key is quoted as HCL and then as JSON.
        if self.telling.all().iter().any(|secret| secret.contains(['"', '\\', '{'])) {
            let unescape = |text: &str| text.replace("\\\"", "\"").replace("\\\\", "\\");
            let once = unescape(&texts[0]);
            texts.extend([unescape(&once).replace("$${", "${").replace("%%{", "%{"), once]);
        }
        let found = texts.iter().flat_map(|text| self.telling.find(text.as_bytes()));
        let mut present: Vec<&str> =
            found.map(|(_, secret)| secret.as_str()).filter(|secret| is_distinctive(secret)).collect();
        if present.is_empty() {
            return report;
        }
        present.sort_unstable();
        present.dedup();
        let names = source_names();
        let spellings = present.into_iter().filter(|secret| !names.contains(secret)).flat_map(|secret| {
            let quoted = whyplan_plan::hcl_string(secret);
            [secret.to_owned(), quoted[1..quoted.len() - 1].to_owned()]
        });
        let leaked = Self::new(spellings.collect());
        let mut tree = serde_json::to_value(&report).expect("a report has only string keys");
        leaked.scrub_json(&mut tree);
        serde_json::from_value(tree).expect("masking keeps a report's shape")
    }

    fn scrub_json(&self, json: &mut Json) {
        /// Fields that hold a word of the report's own vocabulary.
        const VOCABULARY: &[&str] =
            &["kind", "action", "order", "severity", "confidence", "edit", "cause", "form", "language"];
        match json {
            Json::String(text) => {
                let found = self.telling.find(text.as_bytes()).into_iter().map(|(range, _)| range).collect();
                *text = replace(text, merge(text, found)).into_owned();
            }
            Json::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Json::Object(fields) => {
                let open = fields
                    .iter_mut()
                    .filter(|(name, value)| !(value.is_string() && VOCABULARY.contains(&name.as_str())));
                open.for_each(|(_, value)| self.scrub_json(value));
            }
            _ => {}
        }
    }
}
