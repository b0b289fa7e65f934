//! The value that follows its name: `NAME=value`, `name: value`, `--name value`, `ENV NAME value`.

use std::ops::Range;

use whyplan_knowledge::{Telling, looks_generated};

use super::extent::{self, Reach};
use super::name::{self, Name};
use super::place::{Place, line_end, past_gap, window_after, window_before};
use super::{xml, yaml};

const SIGNS: [&str; 9] = ["===", "==", "=>", "->", ":=", "?=", "+=", "=", ":"];
const QUOTES: [char; 3] = ['"', '\'', '\\'];

pub fn value(place: Place<'_>, name: &Name<'_>) -> Option<Range<usize>> {
    let text = place.text;
    let after = &text[name.key.end..];
    if let Some(content) = xml::content(place, name) {
        return fitting(place, name, content, Reach::Element);
    }
    let key_end = text.len() - after.trim_start_matches(['"', '\'', '\\', ']']).len();
    let next = past_gap(text, key_end);
    match SIGNS.iter().find(|sign| text[next..].starts_with(**sign)) {
        Some(sign) => after_sign(place, name, sign, next + sign.len()),
        None if after.starts_with(QUOTES) && text[next..].starts_with(',') => {
            next_in_list(place, name, next + 1)
        }
        None if name.text.starts_with("--")
            && after.starts_with(", ")
            && !after.starts_with(", -") =>
        {
            let is_in_list = window_before(text, name.key.start, 256)
                .rsplit('\n')
                .next()?
                .contains('[');
            fitting(place, name, name.key.end + 2, Reach::Entry).filter(|_| is_in_list)
        }
        None => without_sign(place, name),
    }
}

fn after_sign(place: Place<'_>, name: &Name<'_>, sign: &str, end: usize) -> Option<Range<usize>> {
    let text = place.text;
    let before = &text[..name.key.start];
    // `…:secret:name` in an ARN, `/etc/passwd:…` and `Auth::Token` assign nothing.
    let is_path = before.ends_with([':', '/']) && !before.ends_with(" /");
    if sign == ":" && ((is_path && !text[end..].starts_with(' ')) || text[end..].starts_with(':')) {
        return None;
    }
    let start = past_gap(text, end);
    let indent = place.indent(before.trim_end_matches(QUOTES).len());
    let is_sure = name.telling == Telling::Sure;
    if let Some(indent) = indent
        && sign == ":"
        && yaml::is_below(&text[start..])
    {
        let fits = |value: &str| place.signs.values.fits(name.text, name.telling, value);
        return yaml::value_below(place, start, indent, fits);
    }
    let below = text[start..].trim_start_matches(['\r', '\n']);
    if below.len() < text.len() - start
        && below.starts_with([' ', '\t'])
        && below.trim_start().starts_with(QUOTES)
    {
        return fitting(
            place,
            name,
            text.len() - below.trim_start().len(),
            Reach::Word,
        );
    }
    let rest = &text[start..];
    if rest.starts_with("<<") && is_sure {
        return heredoc(text, start).or_else(|| fitting(place, name, start, Reach::Word));
    }
    if let Some(inside) = rest.strip_prefix(['{', '[', '('])
        && let Some(first) = window_after(inside, 0, 64).trim_start().chars().next()
        && (inside.starts_with(char::is_whitespace)
            || QUOTES.contains(&first)
            || is_empty_block(rest))
    {
        // The entries of a block are judged one by one, but a list holds the secrets themselves.
        let is_list = is_sure && !rest.starts_with('{') && QUOTES.contains(&first);
        if !is_list {
            return None;
        }
        return Some(list(text, start));
    }
    let reach = reach(place, name, sign, start, indent.is_some());
    let mut value = fitting(place, name, start, reach)?;
    if let Some(indent) = indent
        && sign == ":"
        && value.end == line_end(text, value.end)
    {
        value.end = yaml::continuation_end(text, value.end, indent);
    }
    Some(value)
}

fn is_empty_block(text: &str) -> bool {
    let rest = text.strip_prefix("[]").or(text.strip_prefix("{}"));
    rest.is_some_and(|rest| {
        rest.is_empty() || rest.starts_with([' ', '\r', '\n', ',', ';', '}', ')', '\\'])
    })
}

fn reach(place: Place<'_>, name: &Name<'_>, sign: &str, start: usize, leads_line: bool) -> Reach {
    let before = &place.text[..name.key.start];
    let is_quoted_whole =
        before.ends_with(QUOTES) && !place.text[name.key.end..].starts_with(QUOTES);
    let previous = before.trim_end_matches(QUOTES).trim_end_matches(' ');
    if before.ends_with(['?', '&']) {
        return Reach::Query;
    }
    if sign == ":" && previous.ends_with(['{', ',']) && !is_quoted_whole {
        return Reach::Entry;
    }
    let takes_line = leads_line || is_quoted_whole || is_set(place, name);
    let is_command = sign == "=" && runs_command(window_after(place.text, start, 256));
    if name.telling == Telling::Hint || is_command {
        Reach::Word
    } else if takes_line {
        Reach::Line
    } else if before.ends_with(';') {
        Reach::Setting
    } else {
        Reach::Word
    }
}

/// Whether `NAME=value` goes on as a shell's line does, and not as a passphrase.
fn runs_command(rest: &str) -> bool {
    let line = rest.lines().next().unwrap_or_default();
    let signs = [" -", " &&", " |", " >", " \\", " ./", " /"];
    signs.iter().any(|sign| line.contains(sign))
}

/// Whether a word such as `ENV` or `export` comes before the name.
fn is_set(place: Place<'_>, name: &Name<'_>) -> bool {
    let words = window_before(place.text, name.key.start, 24).rsplit(' ');
    let mut words = words.filter(|word| !word.is_empty() && !word.starts_with('-'));
    let word = name::last(words.next().unwrap_or_default());
    let mut setters = place.signs.text.setters.iter();
    setters.any(|setter| setter.eq_ignore_ascii_case(word))
}

/// `["--password", "value"]` or `define('PASSWORD', 'value')`.
fn next_in_list(place: Place<'_>, name: &Name<'_>, from: usize) -> Option<Range<usize>> {
    let start = place.text.len() - place.text[from..].trim_start().len();
    let after = place.text[start..].strip_prefix(QUOTES)?;
    let is_flag = name.text.starts_with('-');
    let is_call = place.text[..name.key.start]
        .trim_end_matches(QUOTES)
        .trim_end_matches(' ')
        .ends_with('(');
    let value = fitting(place, name, start, Reach::Word)?;
    let rest = place.text[value.end..].trim_start_matches(QUOTES);
    let is_pair = if is_flag {
        !after.starts_with("--")
    } else {
        let found = &place.text[value.clone()];
        (is_call || looks_generated(found)) && !found.contains(':') && !rest.starts_with(':')
    };
    is_pair.then_some(value)
}

fn without_sign(place: Place<'_>, name: &Name<'_>) -> Option<Range<usize>> {
    let text = place.text;
    let after = &text[name.key.end..];
    let is_flag = text[name.key.clone()].starts_with('-');
    // In a YAML list, a flag's argument is the next item.
    if is_flag && let Some(start) = yaml::next_item(text, name.key.end) {
        if text[start..].trim_start_matches(QUOTES).starts_with("--") {
            return None;
        }
        return fitting(place, name, start, Reach::Line);
    }
    if after.starts_with("(\"") || after.starts_with("('") {
        let value = fitting(place, name, name.key.end + 1, Reach::Word)?;
        let is_setter = name.text.contains("set") || looks_generated(&text[value.clone()]);
        return is_setter.then_some(value);
    }
    let start = past_gap(text, name.key.end);
    let rest = &text[start..];
    if start == name.key.end {
        return None;
    }
    let is_variable = !name.text.contains(char::is_lowercase) || name.text.contains('_');
    // The shell's own signs may start a password too.
    if rest.starts_with(['|', '>', '<', '{', '&']) {
        let value = fitting(place, name, start, Reach::Word)?;
        let is_due = is_flag || (is_variable && is_set(place, name));
        return (is_due && looks_generated(text[value.clone()].trim_start_matches(['<', '>'])))
            .then_some(value);
    }
    if is_flag {
        let is_next_flag = rest.starts_with('-');
        return fitting(place, name, start, Reach::Word).filter(|value| {
            !is_next_flag || (!rest.starts_with("--") && looks_generated(&text[value.clone()]))
        });
    }
    if name.telling == Telling::Sure && rest.starts_with(['"', '\'']) {
        return fitting(place, name, start, Reach::Word);
    }
    if is_variable && is_set(place, name) {
        return fitting(place, name, start, Reach::Line);
    }
    let before = &text[..name.key.start];
    if name.telling == Telling::Hint || (before.ends_with('/') && !before.ends_with(" /")) {
        return None;
    }
    let start = start
        + if rest.starts_with("is ") {
            "is ".len()
        } else {
            0
        };
    // It may be prose, unless the word looks generated or the two are a line of a settings file.
    let value = fitting(place, name, start, Reach::Word)?;
    let is_setting = place.indent(name.key.start).is_some()
        && !name.text.starts_with(char::is_uppercase)
        && text[value.end..].starts_with(['\n', '\r']);
    (is_setting || looks_generated(&text[value.clone()])).then_some(value)
}

fn fitting(place: Place<'_>, name: &Name<'_>, start: usize, reach: Reach) -> Option<Range<usize>> {
    let fits = |value: &str| place.signs.values.fits(name.text, name.telling, value);
    extent::literal(place, extent::credential_start(place, start), reach, fits)
}

/// The lines of `<<EOT … EOT`.
fn heredoc(text: &str, start: usize) -> Option<Range<usize>> {
    let (opening, _) = window_after(text, start, 64).split_once('\n')?;
    let marker = opening.trim_matches(['<', '-', '~', '"', '\'', ' ', '\r']);
    let body = start + opening.len() + 1;
    let lines = text[body..].split_inclusive('\n');
    let inside = lines.take_while(|line| line.trim() != marker);
    let length: usize = inside.map(str::len).sum();
    Some(start + 2..body + text[body..body + length].trim_end().len())
}

/// The inside of `["a", "b"]`.
fn list(text: &str, start: usize) -> Range<usize> {
    let mut end = start + 1;
    loop {
        let next = text[end..].trim_start_matches([' ', '\t', '\r', '\n', ',']);
        let at = text.len() - next.len();
        let item = extent::read(text, at, Reach::Entry, None);
        if !next.starts_with(QUOTES) || item.start == at {
            return start + 1..end;
        }
        end = text.ceil_char_boundary(item.end + (item.start - at));
    }
}
