//! All that is known about secrets, and one search for whatever may start one in a text.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use aho_corasick::{Input, MatchKind, StartKind};
use serde::Deserialize;
use vecmap::VecMap;

use super::commands::Command;
use super::names::Names;
use super::suspects::Suspects;
use super::values::Values;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretSigns {
    pub names: Names,
    pub values: Values,
    pub pairs: Pairs,
    pub containers: Containers,
    pub suspects: Suspects,
    pub text: Text,
    pub addresses: Addresses,
    commands: Vec<Command>,
    shapes: VecMap<String, usize>,
    #[serde(skip)]
    searcher: OnceLock<Searcher>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pairs {
    pub labels: Vec<String>,
    pub values: Vec<String>,
    pub payloads: Vec<String>,
    pub switches: Vec<String>,
    pub programs: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Containers {
    pub always: Vec<String>,
    pub marked: Vec<String>,
    /// A key and its value.
    pub sign: [String; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Text {
    pub setters: Vec<String>,
    readers: Vec<String>,
    leads: VecMap<String, Between>,
    blocks: VecMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Addresses {
    pub common_keys: Vec<String>,
}

/// What stands between a lead and its secret.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Between {
    Arguments(usize),
    UpTo(String),
}

/// What may start a secret or its name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sign {
    /// A part of a name, which may be a program's too.
    Stem,
    /// `://`.
    Url,
    /// `@tcp(`, which follows the password in a Go driver's address.
    Socket,
    Container,
    Program,
    /// A program that reads a password which is piped in.
    Reader,
    Lead {
        spelling: String,
        between: Between,
    },
    Block {
        end: String,
    },
    Shape {
        start: String,
        shortest: usize,
    },
}

#[derive(Debug)]
struct Searcher {
    automaton: DFA,
    signs: Vec<Sign>,
}

impl SecretSigns {
    /// Each sign in `text`, in any letter case, in order. Signs may overlap, but of those that
    /// start at one place only the longest is given.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &Sign)> {
        let searcher = self.searcher.get_or_init(|| self.searcher());
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = searcher.automaton.try_find(&Input::new(text).range(from..));
            let found = found.expect("an unanchored search")?;
            from = found.start() + 1;
            Some((found.range(), &searcher.signs[found.pattern().as_usize()]))
        })
    }

    /// What is known of the program that `word` runs.
    pub fn command(&self, word: &str) -> Option<&Command> {
        let program = word.rsplit('/').next()?;
        let program = program.strip_suffix(".exe").unwrap_or(program);
        let mut commands = self.commands.iter();
        commands.find(|command| command.programs.iter().any(|known| known == program))
    }

    fn searcher(&self) -> Searcher {
        let mut all: Vec<(&str, Sign)> = vec![("://", Sign::Url), ("@tcp(", Sign::Socket)];
        let programs = self.commands.iter().flat_map(|command| &command.programs);
        let programs = programs.filter(|program| !self.names.stems.contains(program));
        all.extend(programs.map(|program| (program.as_str(), Sign::Program)));
        for (list, sign) in [
            (&self.names.stems, Sign::Stem),
            (&self.containers.always, Sign::Container),
            (&self.text.readers, Sign::Reader),
        ] {
            all.extend(list.iter().map(|text| (text.as_str(), sign.clone())));
        }
        for (lead, between) in &self.text.leads {
            let sign = Sign::Lead {
                spelling: lead.clone(),
                between: between.clone(),
            };
            all.push((lead, sign));
        }
        for (start, end) in &self.text.blocks {
            all.push((start, Sign::Block { end: end.clone() }));
        }
        for (start, &shortest) in &self.shapes {
            let sign = Sign::Shape {
                start: start.clone(),
                shortest,
            };
            all.push((start, sign));
        }
        let (patterns, signs): (Vec<&str>, _) = all.into_iter().unzip();
        let automaton = DFA::builder()
            .ascii_case_insensitive(true)
            .match_kind(MatchKind::LeftmostLongest)
            .start_kind(StartKind::Unanchored)
            .prefilter(false)
            .build(patterns)
            .expect("a few short patterns");
        Searcher { automaton, signs }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Knowledge;

    #[test]
    fn signs_are_found_in_any_case_and_where_they_overlap() {
        let knowledge = Knowledge::built_in();
        let found: Vec<_> = knowledge.common().secrets.find("a://KeyJhbGci").collect();
        assert!(matches!(
            found[..],
            [(_, Sign::Url), (_, Sign::Stem), (_, Sign::Shape { .. })]
        ));
        assert_eq!((&found[1].0, &found[2].0), (&(4..7), &(5..13)));
    }
}
