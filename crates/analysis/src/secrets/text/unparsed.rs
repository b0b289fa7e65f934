//! A look at JSON before it is parsed, which spares parsing most unchanged resources.

use whyplan_knowledge::{SecretSigns, Sign, Telling};

use super::name::{self, Name};
use super::place::{Place, window_after};
use super::shapes;

const UNSET: &[&str] = &["null", "false", "true", "[]", "{}", "{\"references"];

/// Whether `json` may hold a secret that has copies elsewhere. What has a known shape is left out,
/// since each copy of it has that shape too.
pub fn may_name_secret(json: &str, signs: &SecretSigns) -> bool {
    let mut names_end = 0;
    signs.find(json).any(|(at, sign)| match sign {
        Sign::Stem if at.start < names_end => false,
        Sign::Stem => {
            let word = name::around(json, at.start);
            names_end = word.end;
            Name::at(json, word, signs).is_some_and(|name| may_be_set(json, &name, signs))
        }
        Sign::Url => shapes::url_credentials(Place::new(json, signs), at.end).is_some(),
        Sign::Program => signs.command(&json[name::around(json, at.start)]).is_some(),
        Sign::Socket | Sign::Container | Sign::Reader | Sign::Lead { .. } => true,
        Sign::Block { .. } | Sign::Shape { .. } => false,
    })
}

fn may_be_set(json: &str, name: &Name<'_>, signs: &SecretSigns) -> bool {
    let after = window_after(json, name.key.end, 256);
    let Some(value) = after.trim_start_matches('\\').strip_prefix("\":") else {
        // In an ARN or a path, the name is followed by no value.
        let is_in_path =
            json[..name.key.start].ends_with([':', '/']) && after.starts_with([':', '/']);
        let is_variable = !name.text.contains(char::is_lowercase);
        return !is_in_path && (name.telling > Telling::Hint || is_variable);
    };
    let value = value.strip_prefix("{\"constant_value\":").unwrap_or(value);
    match value.trim_start_matches([' ', '\\']).strip_prefix('"') {
        Some(text) => {
            let text = text.split('"').next().unwrap_or_default();
            signs
                .values
                .fits(name.text, name.telling, text.trim_end_matches('\\'))
        }
        None => name.telling > Telling::Hint && !UNSET.iter().any(|unset| value.starts_with(unset)),
    }
}
