//! `whyplan explain`.

use whyplan_report::prose::code;
use whyplan_report::rule_page;

use crate::text;
use crate::topics::{self, Topic};

/// The page of a rule or a kind, or with no name, the summary of each.
pub fn render(name: Option<&str>, width: usize) -> Result<String, String> {
    let Some(name) = name else {
        return Ok(text::manual(&index(), width));
    };
    let topics = topics::all();
    match topics.iter().find(|topic| topic.name == name) {
        Some(topic) => Ok(text::manual(topic.page, width)),
        None => Err(format!(
            "there is no rule or kind {}. {}",
            code(name),
            topics::advice(name, &topics)
        )),
    }
}

fn index() -> String {
    let mut rules = topics::rules();
    rules.sort_by_key(|rule| rule.name);
    format!(
        "### Kinds of cause and risk\n{}### Rules\n{}`whyplan explain NAME` explains one in full.",
        summaries(&topics::kinds()),
        summaries(&rules)
    )
}

fn summaries(topics: &[Topic]) -> String {
    let item = |topic: &Topic| format!("- `{}`: {}\n", topic.name, rule_page::summary(topic.page));
    topics.iter().map(item).collect()
}
