//! The content of an element that is named like a secret, by its tag or by an attribute.

use super::name::{self, Name};
use super::place::{Place, window_after, window_before};

/// Where the content starts: in `<password>`, `<password><value>` or `<entry key="password">`.
pub fn content(place: Place<'_>, name: &Name<'_>) -> Option<usize> {
    let text = place.text;
    let (_, opened) = window_before(text, name.key.start, 64).rsplit_once('<')?;
    let is_tag = opened.is_empty()
        || opened.strip_suffix(':') == Some(name::last(opened.trim_end_matches(':')));
    let label = opened.strip_suffix("=\"").map(name::last);
    let is_labelled =
        label.is_some_and(|label| place.signs.is_label(label)) && !opened.contains('>');
    if !is_tag && !is_labelled {
        return None;
    }
    let (attributes, _) = window_after(text, name.key.end, 256).split_once('>')?;
    if attributes.ends_with('/') || attributes.contains(['<', '\n']) {
        return None;
    }
    let mut rest = text[name.key.end + attributes.len() + 1..].trim_start();
    if let Some(child) = rest
        .strip_prefix('<')
        .filter(|child| !child.starts_with("![CDATA["))
    {
        let (tag, _) = window_after(child, 0, 32).split_once('>')?;
        if tag.starts_with('/') || !place.signs.is_labelled(tag) {
            return None;
        }
        rest = child[tag.len() + 1..].trim_start();
    }
    Some(text.len() - rest.len())
}
