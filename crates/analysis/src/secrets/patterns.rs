//! Secrets that give themselves away inside text: `PASSWORD=…`, a URL's password, a private key.

use std::ops::Range;
use std::sync::LazyLock;

use super::names;

/// How issuers begin their tokens, so that scanners can tell them.
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "hvs.",
    "Bearer ",
    "eyJhbGci",
    "hooks.slack.com/services/",
];
const URL: &str = "://";
const PEM: &str = "PRIVATE KEY-----";

/// What may start a secret or its name.
static SIGNS: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
    let tokens = TOKEN_PREFIXES.iter().map(|prefix| (*prefix, Kind::Token));
    [(URL, Kind::Url), (PEM, Kind::Pem)]
        .into_iter()
        .chain(tokens)
        .chain(names::STEMS.iter().map(|stem| (*stem, Kind::Name)))
        .collect()
});

/// Signs share this many groups, each with one bit in each lane of [`FILTER`].
const GROUPS: usize = 16;
const LANES: usize = 4;

/// A shift-or filter. For each byte, lane `n` has a 0 for each group in which it can be a sign's byte `n`.
static FILTER: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let mut filter = [u64::MAX; 256];
    for (number, (sign, _)) in SIGNS.iter().enumerate() {
        for lane in 0..LANES {
            let bit = 1 << (lane * GROUPS + number % GROUPS);
            match sign.as_bytes().get(lane) {
                Some(byte) => {
                    filter[usize::from(byte.to_ascii_lowercase())] &= !bit;
                    filter[usize::from(byte.to_ascii_uppercase())] &= !bit;
                }
                None => filter.iter_mut().for_each(|lanes| *lanes &= !bit),
            }
        }
    }
    filter
});

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Url,
    Pem,
    Token,
    Name,
}

/// Each sign in `text`, in any letter case, with where it starts.
fn signs(text: &str) -> impl Iterator<Item = (usize, &'static str, Kind)> {
    let (bytes, filter, signs) = (text.as_bytes(), &*FILTER, SIGNS.as_slice());
    let (mut read, mut lanes) = (0, u64::MAX);
    std::iter::from_fn(move || {
        loop {
            let groups;
            (read, lanes, groups) = next_candidate(bytes, filter, read, lanes)?;
            let at = read - LANES;
            let first = groups.trailing_zeros() as usize;
            let step = if groups.is_power_of_two() { GROUPS } else { 1 };
            let starts_here = |(sign, _): &&(&str, Kind)| {
                bytes
                    .get(at..at + sign.len())
                    .is_some_and(|it| it.eq_ignore_ascii_case(sign.as_bytes()))
            };
            if let Some(&(sign, kind)) = signs.iter().skip(first).step_by(step).find(starts_here) {
                return Some((at, sign, kind));
            }
        }
    })
}

/// Reads on until the last bytes fit some groups. Zeros follow the text, for signs shorter than the lanes.
#[inline(never)]
fn next_candidate(
    bytes: &[u8],
    filter: &[u64; 256],
    mut read: usize,
    mut lanes: u64,
) -> Option<(usize, u64, u64)> {
    const LAST_LANE: usize = (LANES - 1) * GROUPS;
    // Eight bytes are taken at once while none of them ends a candidate.
    while let Some(eight) = bytes.get(read..).and_then(<[u8]>::first_chunk::<8>) {
        let (mut ahead, mut all) = (lanes, u64::MAX);
        macro_rules! take {
            ($($at:literal)+) => {$(
                ahead = ahead << GROUPS | filter[eight[$at] as usize];
                all &= ahead;
            )+};
        }
        take!(0 1 2 3 4 5 6 7);
        if !all >> LAST_LANE != 0 {
            break;
        }
        (read, lanes) = (read + 8, ahead);
    }
    while read < bytes.len() + LANES - 1 {
        let byte = if read < bytes.len() { bytes[read] } else { 0 };
        lanes = lanes << GROUPS | filter[byte as usize];
        read += 1;
        if !lanes >> LAST_LANE != 0 {
            return Some((read, lanes, !lanes >> LAST_LANE));
        }
    }
    None
}

/// Where `text` holds something that reads as a secret.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (at, sign, kind) in signs(text) {
        if found.last().is_none_or(|last| last.end <= at) {
            found.extend(match kind {
                Kind::Url => url_password(text, at + sign.len()),
                Kind::Pem => private_key(text, at + sign.len()),
                Kind::Token => token(text, at..at + sign.len(), sign),
                Kind::Name => {
                    secret_name_around(text, at).and_then(|name| assigned_value(text, name))
                }
            });
        }
    }
    found
}

/// Whether unparsed JSON might hold a secret by its name. It spares parsing most unchanged resources.
pub fn may_name_secret(json: &str) -> bool {
    const UNSET: &[&str] = &[
        "\":null",
        "\":\"\"",
        "\":false",
        "\":true",
        "\":[]",
        "\":{\"references",
    ];
    signs(json).any(|(at, sign, kind)| match kind {
        Kind::Url => url_password(json, at + sign.len()).is_some(),
        Kind::Pem | Kind::Token => false,
        Kind::Name => secret_name_around(json, at).is_some_and(|name| {
            !UNSET
                .iter()
                .any(|unset| json[name.end..].starts_with(unset))
        }),
    })
}

/// Without one, neither [`find`] nor [`may_name_secret`] finds anything.
pub(super) fn has_sign(text: &str) -> bool {
    next_candidate(text.as_bytes(), &FILTER, 0, u64::MAX).is_some()
}

/// Whether `text` has one of the stems that every secret name has.
pub(super) fn has_stem(text: &str) -> bool {
    has_sign(text) && signs(text).any(|(.., kind)| kind == Kind::Name)
}

fn secret_name_around(text: &str, at: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 64;
    let is_name_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let bytes = text.as_bytes();
    let start = at
        - bytes[..at]
            .iter()
            .rev()
            .take(LONGEST)
            .take_while(|byte| is_name_part(byte))
            .count();
    let end = at
        + bytes[at..]
            .iter()
            .take(LONGEST)
            .take_while(|byte| is_name_part(byte))
            .count();
    names::ends_as_secret(&text[start..end]).then_some(start..end)
}

/// The value in `NAME=value`, `"name": "value"`, `--name value` or `<name>value<`.
fn assigned_value(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let (before, is_flag) = (&text[..name.start], text[name.clone()].starts_with("--"));
    let after_name = text[name.end..].trim_start_matches(['\\', '"', '\'']);
    let spaced = after_name.trim_start_matches([' ', '\t']);
    let sign = ["=>", ":=", "=", ":"]
        .into_iter()
        .find(|sign| spaced.starts_with(sign));
    let rest = match sign {
        // `…:secret:name` in an ARN, and `/etc/passwd:…`, assign nothing.
        Some(":") if before.ends_with([':', '/']) => return None,
        Some(sign) => &spaced[sign.len()..],
        None if is_flag && spaced.len() < after_name.len() && !spaced.starts_with('-') => spaced,
        None if text[name.end..].starts_with([' ', '\t']) && spaced.starts_with(['\'', '"']) => {
            spaced
        }
        None if before.ends_with('<') => after_name.strip_prefix('>')?,
        None => return None,
    };
    let rest = rest.trim_start_matches([' ', '\t']);
    let quote = ["\\\"", "\"", "'"]
        .into_iter()
        .find(|quote| rest.starts_with(quote));
    let rest = &rest[quote.map_or(0, str::len)..];
    let line = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
    let length = match quote {
        Some("\"") => closing_quote(line),
        Some(quote) => line.find(quote),
        None if before.ends_with('<') => line.find('<'),
        None if before.ends_with(['?', '&']) => line.find(['&', ' ', '"', '\'']),
        // YAML's plain scalars and HTTP headers run to the end of the line.
        None if sign == Some(":")
            && before
                .rsplit('\n')
                .next()
                .is_some_and(|it| it.trim_matches([' ', '-']).is_empty()) =>
        {
            None
        }
        None => line.find([' ', '\t', ';', '"', '\'']),
    };
    let value = line[..length.unwrap_or(line.len())].trim_end();
    let is_structure = quote.is_none() && value.starts_with(['{', '[', '|', '>', '<', '(']);
    let start = text.len() - rest.len();
    (!is_structure && is_literal(value.trim_end_matches([',', '}'])))
        .then_some(start..start + value.len())
}

fn closing_quote(line: &str) -> Option<usize> {
    let mut escaped = false;
    line.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

/// Not a switch, a pointer, or a variable that a shell or template fills in.
fn is_literal(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || name
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    });
    !(is_variable
        || value.starts_with("{{")
        || value.starts_with(super::MASK)
        || names::is_no_secret(value))
}

fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    let is_end = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '\'');
    let url = &rest[..rest
        .char_indices()
        .take(512)
        .find(|(_, letter)| is_end(*letter))
        .map_or(rest.floor_char_boundary(512), |it| it.0)];
    let (user, tail) = url
        .split_once(':')
        .filter(|(user, _)| !user.contains('/'))?;
    let (password, _) = tail.rsplit_once('@')?;
    // `host:5000/image@sha256…` has a port, not a password.
    let is_port = password
        .split_once('/')
        .is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let from = start + user.len() + 1;
    (!is_port && is_literal(password)).then_some(from..from + password.len())
}

fn private_key(text: &str, start: usize) -> Option<Range<usize>> {
    let is_opening = text[..start]
        .rsplit("-----")
        .nth(1)
        .is_some_and(|label| label.starts_with("BEGIN"));
    is_opening.then(|| {
        start
            ..text[start..]
                .find("-----END")
                .map_or(text.len(), |length| start + length)
    })
}

fn token(text: &str, found: Range<usize>, prefix: &str) -> Option<Range<usize>> {
    let is_token_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./+=".contains(byte);
    let length = text.as_bytes()[found.end..]
        .iter()
        .take_while(|byte| is_token_part(byte))
        .count();
    let start = if prefix.ends_with([' ', '/']) {
        found.end
    } else {
        found.start
    };
    (&text[found.clone()] == prefix && length >= 16).then_some(start..found.end + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        find(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_secrets_in_scripts_documents_and_urls() {
        for (text, secret) in [
            ("export DB_PASSWORD=s3cr3t\nrun", "s3cr3t"),
            (r#"{"clientSecret": "a \"b\" c", "n": 1}"#, r#"a \"b\" c"#),
            (r#"{\"token\":\"abc\"}"#, "abc"),
            ("db:\n  password: two words\n", "two words"),
            ("mysql --password hunter2 -h db", "hunter2"),
            ("CREATE USER a PASSWORD 'x y';", "x y"),
            ("Server=a;AccountKey=abc==;Suffix=b", "abc=="),
            ("postgres://app:p@ss/w@db:5432/app", "p@ss/w"),
            ("https://example.com/?token=abc&page=2", "abc"),
            ("<password>abc</password>", "abc"),
            (
                "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----",
                "\nabc\n",
            ),
        ] {
            assert_eq!(found(text), [secret], "{text}");
        }
    }

    #[test]
    fn each_sign_is_found_in_any_case_at_either_end() {
        for (sign, _) in SIGNS.iter() {
            let text = format!("{sign} and {}", sign.to_uppercase());
            let places: Vec<usize> = signs(&text)
                .filter(|it| it.1 == *sign)
                .map(|it| it.0)
                .collect();
            assert_eq!(places, [0, sign.len() + 5], "{sign}");
        }
    }

    #[test]
    fn leaves_pointers_and_variables_alone() {
        for text in [
            "arn:aws:secretsmanager:eu-west-1:1:secret:db-AbC",
            "PASSWORD=$(cat /run/pw)",
            "TOKEN=\"$API_TOKEN\"",
            "oci://registry:5000/app@sha256:abc",
            "https://example.com/a:b@c",
            "secretsmanager:GetSecretValue",
            "password_length: 12",
        ] {
            assert_eq!(found(text), [] as [&str; 0], "{text}");
        }
    }
}
