//! A multi-line string. Its content is not escaped, so it can imitate signs, braces and headers,
//! and only the column tells them apart.

use super::landmarks::ends_body;
use super::line::{Cursor, Line, Sign};

/// Content stands this far to the right of the attribute's name.
const INDENT: usize = 4;
/// How far an end is looked for where indentation cannot show that the heredoc was cut off.
const LOOK_AHEAD: usize = 5000;

/// The old and the new text, and what follows `EOT`; `None` for that if the heredoc is cut off.
pub(super) fn read<'a>(
    cursor: &mut Cursor<'a>,
    opening: &Line<'a>,
) -> ([String; 2], Option<&'a str>) {
    // An attribute of a resource stands in column 8, and an output in column 4.
    let is_indented = opening.column >= INDENT;
    let has_end = is_indented
        || cursor
            .clone()
            .take(LOOK_AHEAD)
            .take_while(|line| !line.content.contains("= <<"))
            .any(|line| after_end(&line).is_some());
    let mut texts = [String::new(), String::new()];
    while let Some(line) = cursor.peek() {
        let in_columns = if is_indented {
            by_column(line.raw, opening.column + INDENT)
        } else {
            None
        };
        if in_columns.is_none() {
            if let Some(rest) = after_end(&line) {
                cursor.pass(&line);
                // Terraform trims the text, so a change in only the white space at its ends would vanish.
                if opening.sign == Sign::Change && texts[0] == texts[1] && !rest.contains("->") {
                    texts[1].push('\n');
                }
                return (texts, Some(rest));
            }
            if (is_indented || !has_end) && ends_body(&line) {
                break;
            }
        }
        cursor.pass(&line);
        let (sign, content) = in_columns.unwrap_or_else(|| match line.sign {
            Sign::Add | Sign::Remove if opening.sign == Sign::Change => (line.sign, line.content),
            _ => (Sign::None, line.raw.trim()),
        });
        // Where the whole value comes or goes, old releases sign every line.
        let is_whole = matches!(opening.sign, Sign::Add | Sign::Remove);
        for (text, other) in texts.iter_mut().zip([Sign::Add, Sign::Remove]) {
            if sign != other || is_whole {
                text.extend([content, "\n"]);
            }
        }
    }
    (texts, None)
}

/// Splits a line whose margin holds at most a sign.
fn by_column(raw: &str, column: usize) -> Option<(Sign, &str)> {
    let (margin, content) = raw.split_at_checked(column.min(raw.len()))?;
    match margin.trim() {
        "" => Some((Sign::None, content)),
        "+" => Some((Sign::Add, content)),
        "-" => Some((Sign::Remove, content)),
        _ => None,
    }
}

fn after_end<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.content.strip_prefix("EOT").filter(|rest| {
        rest.is_empty()
            || [",", " ->", " #"]
                .iter()
                .any(|start| rest.starts_with(start))
    })
}
