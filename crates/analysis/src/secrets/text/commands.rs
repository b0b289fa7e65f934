//! Secrets among a command's arguments: `curl -u`, `mysql -p`, `IDENTIFIED BY`, `| chpasswd`.

use std::ops::Range;

use whyplan_knowledge::{Between, looks_generated};

use super::extent::{self, Reach};
use super::place::{Place, line_end, past_gap, window_after, window_before};
use super::{name, yaml};

/// The most arguments between a lead and its secret.
const MOST_BETWEEN: usize = 4;

/// Adds the secrets among the arguments of the program named at `at`, and returns where they end.
pub fn arguments(place: Place<'_>, at: Range<usize>, found: &mut Vec<Range<usize>>) -> usize {
    let (text, signs) = (place.text, place.signs);
    let word = name::around(text, at.start);
    let Some(command) = signs.command(&text[word.clone()]) else {
        return at.start;
    };
    // As in `["mysql", "-p…"]`, where the quote is the word's own.
    let is_quoted = text[word.end..].starts_with(['"', '\'']);
    let mut end = word.end + usize::from(is_quoted);
    let open_quote = place.ahead(end).open_quote();
    // In a YAML list, the next item is an argument only if the program is an item too.
    let is_item = place
        .indent(word.start - usize::from(is_quoted && word.start > 0))
        .is_some();
    if !is_item && yaml::next_item(text, end).is_some() {
        return end;
    }
    let mut previous = "";
    while let Some((argument, next)) = next_argument(text, end, open_quote) {
        let spelled = &text[argument.clone()];
        if let Some(start) = command.secret_in(previous, spelled) {
            let start = argument.start + start;
            let mut secret = start..argument.end;
            if text[start..].starts_with(['"', '\'']) {
                secret = extent::read(text, start, Reach::Word, open_quote);
            }
            if extent::is_literal(&text[secret.clone()], signs) {
                found.push(secret);
            }
        } else if signs.command(spelled).is_some() {
            break;
        }
        (previous, end) = (spelled, next);
    }
    end
}

/// The next argument without its quotes, and where it ends with them. `None` where the command ends.
fn next_argument(text: &str, from: usize, open_quote: Option<u8>) -> Option<(Range<usize>, usize)> {
    let after_comma = from + usize::from(text[from..].starts_with(','));
    let start = yaml::next_item(text, from).unwrap_or_else(|| past_gap(text, after_comma));
    let rest = &text[start..];
    if start == from || rest.starts_with(['|', '&', ';', '>', ']']) || text[..from].ends_with(';') {
        return None;
    }
    let mut argument = extent::read(text, start, Reach::Word, open_quote);
    if argument.start > start {
        let end = text.ceil_char_boundary(argument.end + argument.start - start);
        return Some((argument, end));
    }
    // `-p'two words'`.
    if let Some(quote) = text[argument.clone()].find(['"', '\'']) {
        let quoted = extent::read(text, start + quote, Reach::Word, open_quote);
        argument.end = argument.end.max(text.ceil_char_boundary(quoted.end + 1));
    }
    (!argument.is_empty()).then_some((argument.clone(), argument.end))
}

/// The secret that the words at `at` lead up to.
pub fn after_lead(
    place: Place<'_>,
    at: Range<usize>,
    spelling: &str,
    between: &Between,
) -> Option<Range<usize>> {
    let text = place.text;
    let window = &text[..at.end + window_after(text, at.end, 256).len()];
    // The lead may end inside a cluster of flags.
    let mut end = if spelling.contains(" -") {
        name::around(text, at.end - 1).end
    } else {
        at.end
    };
    let open_quote = place.ahead(end).open_quote();
    let (mut passed, mut previous) = (0, "");
    let start = loop {
        let is_due = match between {
            Between::Arguments(count) => passed >= *count,
            Between::UpTo(word) => previous.eq_ignore_ascii_case(word),
        };
        // A statement goes on over several lines.
        let start = match between {
            Between::Arguments(_) => past_gap(window, end.min(window.len())),
            Between::UpTo(_) => window.len() - window.get(end..)?.trim_start().len(),
        };
        let rest = &window[start..];
        if start <= end
            || rest.is_empty()
            || rest.starts_with(['|', '&', ';', '>', '\n', '\r'])
            || passed > MOST_BETWEEN
        {
            return piped(place, at.start);
        }
        let is_flag = rest.starts_with('-');
        if is_due && !is_flag {
            break start;
        }
        let argument = extent::read(window, start, Reach::Word, open_quote);
        end = window.ceil_char_boundary(argument.end + argument.start - start);
        (passed, previous) = (passed + usize::from(!is_flag), &window[argument]);
    };
    // In prose, things are "identified by" their names.
    let is_code = spelling.contains(char::is_lowercase)
        || text[at] == *spelling
        || text[start..].starts_with(['"', '\'', '\\']);
    extent::literal(place, start, Reach::Word, |value| {
        is_code || looks_generated(value)
    })
}

/// What is echoed into the program named at `at`.
pub fn piped(place: Place<'_>, at: usize) -> Option<Range<usize>> {
    let text = place.text;
    let word_end = name::around(text, at).end;
    if let Some(after) = text[word_end..].strip_prefix(" <<<") {
        let start = past_gap(text, text.len() - after.len());
        return extent::literal(place, start, Reach::Word, |_value| true);
    }
    if text[word_end..].starts_with(':') || text[word_end..].starts_with(" <<") {
        return account_lines(place, word_end);
    }
    let window = window_before(text, at, (at - place.line_start).min(512));
    let (command, _) = window.rsplit_once('|')?;
    let echoed = command
        .rsplit_once("echo ")
        .or(command.rsplit_once("printf "));
    // PowerShell pipes a string as it is.
    let (_, printed) = echoed.or_else(|| {
        let quote = command
            .trim_end()
            .chars()
            .next_back()
            .filter(|last| "\"'".contains(*last))?;
        let (before, _) = command.trim_end()[..command.trim_end().len() - 1].rsplit_once(quote)?;
        (before.trim().is_empty() || before.trim_end().ends_with(['=', '(']))
            .then(|| command.split_at(before.len()))
    })?;
    let after_flag = printed.strip_prefix("-n ").or(printed.strip_prefix("-e "));
    let printed = after_flag
        .unwrap_or(printed)
        .trim_start_matches([' ', '"', '\'']);
    let start = at - window.len() + command.len() - printed.len();
    let printed = printed.trim_end_matches([' ', '"', '\'']);
    // `chpasswd` reads `user:password`.
    let password = match printed.split_once(':') {
        Some((user, password)) if user.bytes().all(|byte| byte.is_ascii_lowercase()) => password,
        _ => printed,
    };
    let end = start + printed.len();
    extent::is_literal(password, place.signs).then_some(end - password.len()..end)
}

/// From the first password to the last, in the lines of `user:password` soon after `at`.
fn account_lines(place: Place<'_>, at: usize) -> Option<Range<usize>> {
    let password = |line: yaml::Line<'_>| {
        let (user, password) = line
            .content
            .trim_start_matches(['-', ' ', '"'])
            .split_once(':')?;
        let is_account = user.bytes().all(name::is_name_part) && !password.starts_with(' ');
        (is_account && !password.is_empty()).then(|| line.end() - password.len()..line.end())
    };
    let window = &place.text[..at + window_after(place.text, at, 256).len()];
    let first = yaml::lines(window, line_end(window, at))
        .take(4)
        .find_map(password)?;
    let end = line_end(place.text, first.end);
    let last = yaml::lines(place.text, end).map_while(password).last();
    let is_literal =
        last.is_some() || extent::is_literal(&place.text[first.start..end], place.signs);
    is_literal.then(|| first.start..last.map_or(end, |last| last.end))
}
