//! Undoes what terminals, CI logs and web pages did to the lines, and parts Terragrunt's units.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::text;

/// How a lost or spelled-out escape character shows.
const MANGLED_ESCAPES: &[&str] = &[
    "\u{fffd}", "␛", "←", "^[", "\\u001b", "\\e", "\\033", "\\x1b", "ESC", "",
];
const LEVELS: &[&str] = &["STDOUT", "STDERR", "INFO", "WARN", "ERROR", "DEBUG"];

/// The text of each unit, in the order of first appearance. Lines of no unit go under `None`.
pub(crate) fn clean(source: &str) -> Vec<(Option<String>, String)> {
    let escape = if source.contains('\u{1b}') || source.matches("[0m").nth(2).is_none() {
        "\u{1b}"
    } else {
        MANGLED_ESCAPES
            .iter()
            .find(|escape| source.contains(&format!("{escape}[0m")))
            .unwrap_or(&"")
    };
    // A value may hold such spaces on purpose, so they count as damage only where they stand for indentation.
    let has_hard_spaces = source.contains('\u{a0}')
        && [
            "\n\u{a0}",
            " \u{a0}",
            "\u{a0} ",
            "\u{a0}\u{a0}",
            "#\u{a0}",
            "\u{a0}=",
        ]
        .iter()
        .any(|sign| source.contains(sign));
    let is_escaped_html = source.contains("resource &quot;") || source.contains("=&gt; &quot;");
    let lines = source.split(if source.contains('\n') { '\n' } else { '\r' });

    let mut units: Vec<(Option<String>, String)> = Vec::new();
    let mut positions: FxHashMap<Option<String>, usize> = FxHashMap::default();
    let mut current = 0;
    for line in lines {
        let line = line.trim_end_matches('\r');
        // A bare carriage return makes a terminal write over the line, as GitLab's section marks do.
        let mut line = without_colour(line.rsplit('\r').next().unwrap_or(line), escape);
        if has_hard_spaces {
            line = line.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ").into();
        }
        if is_escaped_html {
            line = line
                .replace("&quot;", "\"")
                .replace("&gt;", ">")
                .replace("&lt;", "<")
                .replace("&#39;", "'")
                .replace("&amp;", "&")
                .into();
        }
        let (unit, content) = without_prefixes(&line);
        if units
            .get(current)
            .is_none_or(|(name, _)| name.as_deref() != unit)
        {
            current = *positions
                .entry(unit.map(str::to_owned))
                .or_insert(units.len());
            if current == units.len() {
                units.push((unit.map(str::to_owned), String::new()));
            }
        }
        units[current].1.extend([content, "\n"]);
    }
    units
        .into_iter()
        .map(|(unit, text)| (unit, without_learned_prefix(text)))
        .collect()
}

fn without_colour<'a>(line: &'a str, escape: &str) -> Cow<'a, str> {
    if !line.contains(if escape.is_empty() { "[" } else { escape }) {
        return Cow::Borrowed(line);
    }
    let opener = format!("{escape}[");
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;
    while let Some((before, code)) = rest.split_once(&opener) {
        let length = code
            .bytes()
            .take_while(|byte| byte.is_ascii_digit() || b";?".contains(byte))
            .count();
        let is_code = match code.as_bytes().get(length) {
            Some(letter) if escape.is_empty() => length > 0 && b"mK".contains(letter),
            Some(letter) => letter.is_ascii_alphabetic(),
            None => false,
        };
        plain.push_str(before);
        if is_code {
            rest = &code[length + 1..];
            // Jenkins hides its notes in concealed text.
            if code.starts_with("8mha:") {
                rest = rest.find(escape).map_or("", |end| &rest[end..]);
            }
        } else {
            plain.push_str(&opener);
            rest = code;
        }
    }
    Cow::Owned(plain + rest)
}

/// Drops quote marks and timestamps, and takes the unit out of Terragrunt's prefix.
fn without_prefixes(line: &str) -> (Option<&str>, &str) {
    let mut rest = line;
    // `gh run view --log` puts the job and the step first.
    if let Some(tail) = rest
        .splitn(3, '\t')
        .nth(2)
        .filter(|tail| after_timestamp(tail).is_some())
    {
        rest = tail;
    }
    loop {
        if !rest.starts_with(">>>")
            && let Some(tail) = rest.strip_prefix('>')
        {
            rest = tail.strip_prefix(' ').unwrap_or(tail);
        } else if let Some(tail) = after_timestamp(rest) {
            rest = tail;
        } else if let Some(tail) = ["##[error]", "##[warning]", "##[group]", "::error::"]
            .iter()
            .find_map(|mark| rest.strip_prefix(mark))
        {
            rest = tail;
        } else {
            return terragrunt(rest).unwrap_or((None, rest));
        }
    }
}

/// What follows `2024-01-02T03:04:05.6Z `, `[03:04:05] ` and their like.
fn after_timestamp(line: &str) -> Option<&str> {
    let line = line.strip_prefix('\u{feff}').unwrap_or(line);
    let inside = line.strip_prefix('[').unwrap_or(line);
    let fits = |text: &str, shape: &str| {
        text.len() >= shape.len()
            && text.bytes().zip(shape.bytes()).all(|(byte, wanted)| {
                if wanted == b'0' {
                    byte.is_ascii_digit()
                } else {
                    byte == wanted
                }
            })
    };
    let time = if ["0000-00-00T", "0000-00-00 ", "0000/00/00 "]
        .iter()
        .any(|date| fits(inside, date))
    {
        &inside[11..]
    } else {
        inside
    };
    if !fits(time, "00:00:00") {
        return None;
    }
    let rest = time[8..]
        .trim_start_matches(|letter: char| letter.is_ascii_digit() || ".,:+-Z".contains(letter));
    let rest = if inside.len() < line.len() {
        rest.strip_prefix(']')?
    } else {
        rest
    };
    let rest = if rest.is_empty() {
        rest
    } else {
        rest.strip_prefix([' ', '\t'])?
    };
    // GitLab follows the time with a stream's number and kind.
    let has_stream = ["00O", "00E"].iter().any(|shape| fits(rest, shape));
    Some(if has_stream {
        rest.get(4..).unwrap_or_default()
    } else {
        rest
    })
}

fn terragrunt(line: &str) -> Option<(Option<&str>, &str)> {
    let (level, rest) = line
        .split_once(' ')
        .filter(|(level, _)| LEVELS.contains(level))?;
    let rest = rest.trim_start();
    let (unit, rest) = rest
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
        .map_or((None, rest), |(unit, rest)| (Some(unit), rest));
    let output = ["terraform:", "tofu:", "terraform.exe:", "tofu.exe:"]
        .iter()
        .find_map(|tool| rest.strip_prefix(tool));
    match output {
        Some(output) => Some((unit, output.strip_prefix(' ').unwrap_or(output))),
        None => matches!(level, "STDOUT" | "STDERR").then_some((unit, rest)),
    }
}

/// Any other prefix shows by what stands before a line that only Terraform writes. Its digits may vary.
fn without_learned_prefix(text: String) -> String {
    let prefix = text.lines().find_map(text::before_landmark);
    let prefix = prefix.or_else(|| text.lines().find_map(text::before_legacy_header));
    let Some(prefix) = prefix.filter(|prefix| !prefix.is_empty()) else {
        return text;
    };
    let fits = |line: &str| {
        line.is_char_boundary(prefix.len())
            && line
                .bytes()
                .zip(prefix.bytes())
                .all(|(a, b)| a == b || (a.is_ascii_digit() && b.is_ascii_digit()))
    };
    // Prose that merely mentions such a line has no followers.
    let is_pair = || text.trim().lines().map(fits).eq([true, true]);
    if text.lines().filter(|line| fits(line)).nth(2).is_none() && !is_pair() {
        return text;
    }
    let mut cleaned = String::with_capacity(text.len());
    for line in text.lines() {
        let start = if fits(line) { prefix.len() } else { 0 };
        cleaned.extend([&line[start..], "\n"]);
    }
    cleaned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_prefixes_go_and_indentation_stays() {
        for prefix in [
            "2023-02-06T08:41:19.2204117Z ",
            "[2024-01-02T03:04:05.678Z] ",
            "12:34:56 ",
            "2024-01-02T03:04:05.678901Z 01O ",
            "> > ",
            "plan\tRun it\t2023-02-06T08:41:19.22Z ",
        ] {
            assert_eq!(
                clean(&format!("{prefix}  ~ a = 1")),
                [(None, "  ~ a = 1\n".into())],
                "{prefix}"
            );
        }
    }

    #[test]
    fn an_unknown_prefix_goes_from_a_short_fragment_of_an_old_plan_but_prose_stays() {
        let fragment = "ci 1 | -/+ a_b.c (tainted)\nci 2 |     d: \"1\" => \"2\"\n";
        assert_eq!(
            clean(fragment)[0].1.trim(),
            "-/+ a_b.c (tainted)\n     d: \"1\" => \"2\""
        );
        let prose = "It fails for - a_b.c\nand I do not know why";
        assert_eq!(clean(prose)[0].1.trim(), prose);
    }

    #[test]
    fn interleaved_units_are_parted() {
        let log = "01:02:03.456 STDOUT [a] tofu: 1\n01:02:03.456 STDOUT [b/c] terraform:  2\n01:02:03.457 STDOUT [a] tofu: 3";
        assert_eq!(
            clean(log),
            [
                (Some("a".into()), "1\n3\n".into()),
                (Some("b/c".into()), " 2\n".into())
            ]
        );
    }

    #[test]
    fn colour_goes_even_without_its_escape_character() {
        for escape in ["\u{1b}", "\u{fffd}", "^[", ""] {
            let line = "E[1m  # a.b[0]E[0m will be E[1mE[31mdestroyedE[0mE[0m".replace('E', escape);
            assert_eq!(clean(&line)[0].1, "  # a.b[0] will be destroyed\n");
        }
    }
}
