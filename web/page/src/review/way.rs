//! The picture of the way from an edited line to the attribute that it changes.

use whyplan_report::model::Change;
use yew::prelude::*;

use super::diff;
use crate::widgets::{action_tag, action_tone, code, prose, text};

/// `None` if no diff was given, or nothing is to be said of it.
pub fn from_edit(change: &Change) -> Option<Html> {
    let trace = change.trace.as_ref()?;
    let note = trace
        .note
        .as_deref()
        .map(|note| html! { <p>{ prose(note) }</p> });
    let Some(place) = &change.edited_at else {
        return Some(html! { <div data-testid="way">{ note? }</div> });
    };
    let attribute = change.cause.attribute.as_deref();
    let mut rows = change.diff.iter();
    let row = attribute.and_then(|attribute| rows.find(|row| row.path.starts_with(attribute)));
    Some(html! {
        <div data-testid="way">
            <ol class="way" aria-label="From the edited line to the change">
                <li class="stop source">
                    <code>{ text(&format!("{}:{}", place.file, place.line)) }</code>
                    if !trace.lines.is_empty() {
                        <div class="diff">
                            { for trace.lines.iter().map(|shown| diff::line(shown.edit, &shown.line)) }
                        </div>
                    }
                </li>
                for step in &trace.through { <li class="through">{ code(step) }</li> }
                <li class={classes!("stop", action_tone(change))}>
                    { action_tag(change) }{ " " }{ code(&change.label()) }
                    if let Some(row) = row { <div class="diff">{ diff::row(row) }</div> }
                </li>
            </ol>
            { note }
        </div>
    })
}
