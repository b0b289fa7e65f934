//! Secrets that give themselves away inside text: `PASSWORD=…`, a flag's argument, a private key.
//!
//! One search finds the signs. What is tried at a sign either looks at a bounded window, or finds
//! a secret whose inside is then passed over, so the time is linear in the text.

mod assignments;
mod commands;
mod extent;
mod name;
mod pairs;
mod place;
mod shapes;
mod unparsed;
mod xml;
mod yaml;

#[cfg(test)]
mod tests;

use std::ops::Range;

use whyplan_knowledge::{SecretSigns, Sign};

pub use self::extent::MASK;
use self::name::Name;
use self::place::Place;
pub use self::unparsed::may_name_secret;

/// What was taken for a secret may be a word that leads to the real one, if it is this short.
const LONGEST_LEAD: usize = 32;

/// Where `text` holds something that reads as a secret. The ranges may overlap.
pub fn find(text: &str, signs: &SecretSigns) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut place = Place::new(text, signs);
    let mut latest = 0..0;
    // How far names, commands and YAML documents have been read.
    let (mut names_end, mut command_end, mut document_end) = (0, 0, 0);
    for (at, sign) in signs.find(text) {
        if latest.contains(&at.start)
            && (latest.len() > LONGEST_LEAD || !ends_word(text, &latest, at.start))
        {
            continue;
        }
        place.advance(at.start, &latest);
        if matches!(sign, Sign::Stem | Sign::Program) && at.start >= command_end {
            command_end = commands::arguments(place, at.clone(), &mut found);
        }
        let secret = match sign {
            Sign::Stem if at.start < names_end => None,
            Sign::Stem => {
                let word = name::around(text, at.start);
                names_end = word.end;
                if word.start >= document_end && yaml::is_secret_kind(place, &word) {
                    document_end = yaml::marked_entries(place, document_end, &mut found);
                }
                Name::at(text, word, signs).and_then(|name| {
                    assignments::value(place, &name).or_else(|| pairs::value(place, &name))
                })
            }
            Sign::Url => shapes::url_credentials(place, at.end),
            Sign::Socket => shapes::password_before(place, at.start),
            Sign::Block { end } => shapes::block(text, at, end),
            Sign::Shape { start, shortest } => shapes::token(text, at, start, *shortest),
            Sign::Reader => commands::piped(place, at.start),
            Sign::Lead { spelling, between } => commands::after_lead(place, at, spelling, between),
            Sign::Program => None,
            Sign::Container => {
                let end = yaml::entries(place, at.clone(), &mut found);
                latest = at.start..end;
                None
            }
        };
        if let Some(secret) = secret {
            latest = secret.clone();
            found.push(secret);
        }
    }
    found.retain(|secret| !secret.is_empty());
    found
}

/// Whether the word at `at` is the last of `secret`, and no quote closes that.
fn ends_word(text: &str, secret: &Range<usize>, at: usize) -> bool {
    name::around(text, at).end == secret.end && text[secret.end..].starts_with(' ')
}
