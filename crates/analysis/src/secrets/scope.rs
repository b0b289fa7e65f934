//! Where finding a copy of a secret is more than chance. A secret may be a word that the plan is
//! full of, and masking that everywhere would only ruin the report.

use whyplan_knowledge::Common;

use crate::shapes;

/// Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Values,
    InstanceKeys,
    Names,
}

/// What says that a value is secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grounds {
    /// Its name or its place.
    Guessed,
    Marked,
}

/// Whether finding this inside other text would be more than chance.
pub fn is_telling(secret: &str) -> bool {
    let has = |test: fn(&u8) -> bool| secret.bytes().any(|byte| test(&byte));
    secret.len() >= 8
        || (secret.len() >= 6
            && has(u8::is_ascii_alphabetic)
            && has(|byte| !byte.is_ascii_lowercase()))
}

/// Not a word, a host name or an id.
pub fn is_distinctive(text: &str, common: &Common) -> bool {
    is_telling(text) && of(text, Grounds::Guessed, common) == Scope::Names
}

pub fn of(secret: &str, grounds: Grounds, common: &Common) -> Scope {
    let after_first = || secret.bytes().skip(1);
    let is_one_case = !after_first().any(|byte| byte.is_ascii_uppercase())
        || !after_first().any(|byte| byte.is_ascii_lowercase());
    let is_wordy = is_one_case
        && secret
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"-_./ ".contains(&byte));
    if is_common(secret, common) || (is_wordy && secret.contains(['.', '/'])) {
        return Scope::Values;
    }
    if !is_wordy || secret.len() >= 16 {
        return Scope::Names;
    }
    // `secret = "db-login"` mostly names the object that has this instance key.
    if grounds == Grounds::Guessed && secret.contains(['-', '_']) {
        return Scope::Values;
    }
    Scope::InstanceKeys
}

/// Whether an instance key that is all of a secret is a copy of it.
pub fn is_telling_key(key: &str, grounds: Grounds, common: &Common) -> bool {
    let is_telling = shapes::is_mixed(key) || (grounds == Grounds::Marked && key.len() >= 6);
    is_telling && !is_common(key, common)
}

/// A region, an id or an everyday key. Providers mark some values whatever they are.
fn is_common(secret: &str, common: &Common) -> bool {
    // `eu-west-1`, and its zone `eu-west-1a`.
    let is_region = secret.len() < 16
        && secret.rsplit_once('-').is_some_and(|(name, number)| {
            let is_numbered = matches!(number.as_bytes(), [_] | [b'0'..=b'9', b'a'..=b'f']);
            is_numbered && !shapes::is_mixed(name)
        });
    let mut common_keys = common.secrets.addresses.common_keys.iter();
    is_region
        || shapes::id_prefix(secret).is_some()
        || common.ids.is_full(secret)
        || common_keys.any(|key| key.eq_ignore_ascii_case(secret))
}
