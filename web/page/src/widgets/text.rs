//! Text from a report, which only ever becomes a text node.

use std::ops::Range;

use whyplan_report::prose::{Span, printable, spans};
use yew::prelude::*;

pub const NO_RELEASE: &str = "Not used: a release has three numbers, such as 5.25.0.";
/// What is shorter fits a phone's line, and what is longer is no address.
const BREAKABLE_BYTES: Range<usize> = 30..300;

/// A sentence of a report, with its code set apart.
pub fn prose(sentence: &str) -> Html {
    let part = |span| match span {
        Span::Words(words) => html! { { text(words) } },
        Span::Code(quoted) => code(quoted),
    };
    spans(sentence).into_iter().map(part).collect()
}

/// A browser sees no place to break an address, so it would break a long one inside a name.
/// A break comes before a dot, since one after it would read as the end of a sentence.
pub fn code(quoted: &str) -> Html {
    let mut bounds = vec![0];
    if BREAKABLE_BYTES.contains(&quoted.len()) {
        let dots = quoted.match_indices('.').map(|(at, _)| at);
        bounds.extend(dots.filter(|at| !quoted[..*at].ends_with("module")));
    }
    bounds.push(quoted.len());
    html! {
        <code>
            for part in bounds.windows(2) {
                if part[0] > 0 { <wbr /> }
                { text(&quoted[part[0]..part[1]]) }
            }
        </code>
    }
}

/// Characters that would reorder or hide text are spelled out.
pub fn text(text: &str) -> String {
    printable(text, &['\n', '\t']).into_owned()
}

/// A link only for `https`, since anyone can craft a report.
pub fn source_link(source: &str) -> Html {
    let Some(host) = https_host(source) else {
        return html! { <span>{ text(source) }</span> };
    };
    html! {
        <a href={source.to_owned()} target="_blank" rel="noopener noreferrer">
            { format!("Source ({})", text(host)) }
        </a>
    }
}

/// None where a user name before `@` could pass for the host.
fn https_host(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://")?;
    let host = rest.split(['/', '\\', '?', '#']).next()?;
    (!host.contains('@')).then_some(host)
}
