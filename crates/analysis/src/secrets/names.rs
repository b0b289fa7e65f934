//! Tells a secret by the name that it goes under, for formats and documents that carry no marks.

use whyplan_plan::{Map, Value};

use crate::shapes;

/// A name that ends with one of these holds a secret: `db_password` does, `password_length` does not.
const ENDINGS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "secrets",
    "token",
    "credential",
    "credentials",
    "apikey",
    "privatekey",
    "secretkey",
    "accesskey",
    "masterkey",
    "sharedkey",
    "accountkey",
    "authkey",
    "licensekey",
    "licencekey",
    "clientkey",
    "signingkey",
    "encryptionkey",
    "primarykey",
    "secondarykey",
    "adminkey",
    "appkey",
    "applicationkey",
    "instrumentationkey",
    "integrationkey",
    "routingkey",
    "subscriptionkey",
    "secretkeybase",
    "connectionstring",
    "connstring",
    "secretstring",
    "secretbinary",
    "kubeconfig",
    "authorization",
    "bcrypthash",
    "sensitivecontent",
    "webhookurl",
    "dockerconfigjson",
];
/// Short enough to end other words, so they count only as a word of their own.
const WORDS: &[&str] = &["pass", "pwd", "pw", "psk", "dsn"];
/// Words after the telling one that only say how the secret is written.
const QUALIFIERS: &[&str] = &[
    "base64",
    "b64",
    "wo",
    "pem",
    "openssh",
    "pkcs8",
    "value",
    "raw",
    "hash",
    "plain",
    "plaintext",
    "text",
    "data",
    "json",
    "v",
];
/// Endings that look the part and name no secret.
const HARMLESS: &[&str] = &[
    "creationtoken",
    "idempotencytoken",
    "nexttoken",
    "existingsecret",
    "pullsecret",
    "pullsecrets",
    "proxypass",
    "sourceaccesskey",
    "pagetoken",
];

/// Every telling name holds one of these, so text without them need not be looked at.
pub const STEMS: &[&str] = &[
    "pass",
    "secret",
    "token",
    "credential",
    "key",
    "pw",
    "psk",
    "dsn",
    "conn",
    "kube",
    "authoriz",
    "bcrypt",
    "sensitive",
    "webhook",
    "dockerconfig",
];

/// The entries that say what the `value` beside them is.
pub const LABELS: &[&str] = &["name", "Name", "key", "Key"];

pub fn is_secret_name(name: &str) -> bool {
    name.len() <= 128 && super::patterns::has_stem(name) && ends_as_secret(name)
}

pub(super) fn ends_as_secret(name: &str) -> bool {
    // The commonest names with a stem in them.
    if ["_id", "_arn", "_name"]
        .iter()
        .any(|end| name.ends_with(end))
    {
        return false;
    }
    let mut joined = String::with_capacity(name.len());
    let mut starts = Vec::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_ascii_alphanumeric() {
            if !previous.is_ascii_alphanumeric()
                || (letter.is_ascii_uppercase() && previous.is_ascii_lowercase())
            {
                starts.push(joined.len());
            }
            joined.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    let mut rest = joined.as_str();
    while let Some(start) = starts.pop() {
        let word = &rest[start..];
        let bare = rest.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let bare_word = bare.get(start..).unwrap_or_default();
        // Comparing one letter first spares most of the calls.
        let ends_so = |ending: &&str| {
            ending.as_bytes().last() == bare.as_bytes().last() && bare.ends_with(ending)
        };
        if HARMLESS.iter().any(ends_so) {
            return false;
        }
        if WORDS.contains(&bare_word) || ENDINGS.iter().any(ends_so) {
            return true;
        }
        if !(bare_word.is_empty() || QUALIFIERS.contains(&word) || QUALIFIERS.contains(&bare_word))
        {
            return false;
        }
        rest = &rest[..start];
    }
    false
}

/// Whether the entry `key` of `map` is a secret by its name, or by the `name` beside it.
pub fn is_secret_entry(map: &Map, key: &str, value: &Value) -> bool {
    if matches!(value, Value::Null | Value::Bool(_)) {
        return false;
    }
    let is_named_value = key.eq_ignore_ascii_case("value")
        && LABELS.iter().any(|label| {
            map.get(label)
                .and_then(Value::as_str)
                .is_some_and(is_secret_name)
        });
    (is_named_value || is_secret_name(key)) && could_be_secret(value)
}

/// Whether a type's name says that its payload is secret.
pub fn is_secret_store(resource_type: &str) -> bool {
    resource_type.split('_').any(|word| {
        [
            "secret",
            "sensitive",
            "password",
            "credential",
            "credentials",
            "token",
            "key",
            "variable",
        ]
        .contains(&word)
    })
}

/// A wider net than [`is_secret_entry`], for input that lacks the provider's own marks.
pub fn is_suspect(name: &str, value: &Value, in_secret_store: bool) -> bool {
    const PAYLOADS: &[&str] = &[
        "value",
        "values",
        "data",
        "content",
        "result",
        "plaintext",
        "payload",
        "key",
    ];
    const HINTS: &[&str] = &[
        "key",
        "keys",
        "secret",
        "token",
        "password",
        "credential",
        "credentials",
        "auth",
        "sas",
        "signature",
        "webhook",
    ];
    const POINTERS: &[&str] = &[
        "id", "ids", "arn", "name", "type", "version", "link", "path", "policy", "strategy",
        "mode", "usage", "spec",
    ];
    let is_long = value
        .as_str()
        .is_some_and(|text| text.len() >= 16 && !is_no_secret(text));
    let is_hinted = name.split('_').any(|word| HINTS.contains(&word))
        && !name
            .rsplit('_')
            .next()
            .is_some_and(|last| POINTERS.contains(&last));
    (in_secret_store && PAYLOADS.contains(&name) && !value.is_empty())
        || (is_long && is_hinted && !name.contains("public"))
}

/// Blocks named `secret` or `credentials` mostly point at secrets, so their entries are judged one by one.
fn could_be_secret(value: &Value) -> bool {
    match value.plain() {
        Value::String(text) => !is_no_secret(text),
        Value::Number(digits) => digits.len() >= 4,
        Value::Json(..) => true,
        Value::List(items) => items
            .iter()
            .any(|item| item.as_str().is_some() && could_be_secret(item)),
        Value::Map(map) => {
            map.get("name").is_none()
                && map.iter().all(|(_, entry)| entry.as_str().is_some())
                && map.iter().any(|(_, entry)| could_be_secret(entry))
        }
        _ => false,
    }
}

/// A switch, or a pointer to where the secret is kept.
pub fn is_no_secret(text: &str) -> bool {
    const SWITCHES: &[&str] = &[
        "", "true", "false", "null", "none", "yes", "no", "enabled", "disabled", "required",
        "optional",
    ];
    SWITCHES
        .iter()
        .any(|switch| text.eq_ignore_ascii_case(switch))
        || shapes::is_resource_path(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_a_name_decides() {
        let secret = "password master_password clientSecret DB_PASS PGPASSWORD private_key_pem auth_token password_wo \
            tunnel1_preshared_key primary_connection_string kube_config_raw apiKey password2 ses_smtp_password_v4 \
            secret_data auth.rootPassword";
        for name in secret.split_whitespace() {
            assert!(is_secret_name(name), "{name}");
            assert!(
                STEMS.iter().any(|stem| name.to_lowercase().contains(stem)),
                "{name}"
            );
        }
        let plain = "password_length secret_arn secret_name http_tokens bypass kms_key_id key_name hash_key \
            auth_token_update_strategy creation_token user_data value public_key password_wo_version";
        for name in plain.split_whitespace() {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn every_telling_name_has_a_stem() {
        for name in ENDINGS.iter().chain(WORDS) {
            assert!(STEMS.iter().any(|stem| name.contains(stem)), "{name}");
        }
    }
}
