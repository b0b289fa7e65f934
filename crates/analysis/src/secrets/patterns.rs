//! Secrets that give themselves away inside text: `PASSWORD=…`, a URL's password, a private key.

use std::ops::Range;

use whyplan_knowledge::{SecretSigns, Sign};

/// What stands in a string where a secret was.
pub const MASK: &str = "(sensitive)";

/// Where `text` holds something that reads as a secret.
pub fn find(text: &str, signs: &SecretSigns) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (place, sign) in signs.find(text) {
        if found.last().is_some_and(|last| place.start < last.end) {
            continue;
        }
        found.extend(match sign {
            Sign::Url => url_password(text, place.end, signs),
            Sign::PrivateKey => private_key(text, place.end),
            Sign::Token(prefix) => token(text, place, prefix),
            Sign::Name => secret_name_around(text, place.start, signs)
                .and_then(|name| assigned_value(text, name, signs)),
        });
    }
    found
}

/// Whether unparsed JSON might hold a secret by its name. It spares parsing most unchanged resources.
pub fn may_name_secret(json: &str, signs: &SecretSigns) -> bool {
    const UNSET: &[&str] = &[
        "\":null",
        "\":\"\"",
        "\":false",
        "\":true",
        "\":[]",
        "\":{\"references",
    ];
    let is_set = |name: Range<usize>| {
        !UNSET
            .iter()
            .any(|unset| json[name.end..].starts_with(unset))
    };
    signs.find(json).any(|(place, sign)| match sign {
        Sign::Url => url_password(json, place.end, signs).is_some(),
        Sign::PrivateKey | Sign::Token(_) => false,
        Sign::Name => secret_name_around(json, place.start, signs).is_some_and(is_set),
    })
}

fn secret_name_around(text: &str, at: usize, signs: &SecretSigns) -> Option<Range<usize>> {
    const LONGEST: usize = 64;
    let is_name_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let (before, after) = (text[..at].bytes().rev(), text[at..].bytes());
    let start = at - before.take(LONGEST).take_while(is_name_part).count();
    let end = at + after.take(LONGEST).take_while(is_name_part).count();
    signs
        .is_secret_name(&text[start..end])
        .then_some(start..end)
}

/// The value in `NAME=value`, `"name": "value"`, `--name value` or `<name>value<`.
fn assigned_value(text: &str, name: Range<usize>, signs: &SecretSigns) -> Option<Range<usize>> {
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
                .is_some_and(|lead| lead.trim_matches([' ', '-']).is_empty()) =>
        {
            None
        }
        None => line.find([' ', '\t', ';', '"', '\'']),
    };
    let value = line[..length.unwrap_or(line.len())].trim_end();
    let is_structure = quote.is_none() && value.starts_with(['{', '[', '|', '>', '<', '(']);
    let start = text.len() - rest.len();
    (!is_structure && is_literal(value.trim_end_matches([',', '}']), signs))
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
fn is_literal(value: &str, signs: &SecretSigns) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || name
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    });
    !(is_variable
        || value.starts_with("{{")
        || value.starts_with(MASK)
        || signs.is_no_secret(value))
}

fn url_password(text: &str, start: usize, signs: &SecretSigns) -> Option<Range<usize>> {
    let rest = &text[start..];
    let is_end = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '\'');
    let url = &rest[..rest
        .char_indices()
        .take(512)
        .find(|(_, letter)| is_end(*letter))
        .map_or(rest.floor_char_boundary(512), |(end, _)| end)];
    let (user, tail) = url
        .split_once(':')
        .filter(|(user, _)| !user.contains('/'))?;
    let (password, _) = tail.rsplit_once('@')?;
    // `host:5000/image@sha256…` has a port, not a password.
    let is_port = password
        .split_once('/')
        .is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let from = start + user.len() + 1;
    (!is_port && is_literal(password, signs)).then_some(from..from + password.len())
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
        let knowledge = whyplan_knowledge::Knowledge::built_in();
        let ranges = find(text, &knowledge.common().secrets);
        ranges.into_iter().map(|range| &text[range]).collect()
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
