//! Provider releases that a thread states in its own words.

use std::collections::BTreeSet;

use crate::model::Plan;
use crate::sorting::inserted;

/// A line with one of these speaks of another release than the one in use.
const OF_OTHER_RELEASES: &[&str] = &[
    "fix",
    "fixed",
    "fixes",
    "released",
    "until",
    "since",
    "before",
    "works",
    "worked",
    "working",
    "introduced",
    "downgrade",
    "downgrading",
    "reverting",
    "pinning",
];
const LONGEST_LINE: usize = 400;

/// The release in use, and the one before an upgrade.
type Statement = (String, Option<String>);

/// Only where the thread leaves no doubt, and the tool's own output says nothing.
pub fn add_stated(text: &str, plan: &mut Plan) {
    let prefixes = plan
        .changes
        .iter()
        .map(|change| change.address.provider_prefix().to_owned());
    let names: BTreeSet<String> = inserted(prefixes);
    let is_prose = |line: &&str| {
        let content = line.trim();
        line.len() <= LONGEST_LINE
            && !line.starts_with("    ")
            && !(content.is_empty() || content.starts_with("```") || content.contains(" = "))
    };
    let lines: Vec<&str> = text.lines().filter(is_prose).collect();
    let (mut headed, mut in_passing) = (BTreeSet::new(), BTreeSet::new());
    for (index, line) in lines.iter().enumerate() {
        let line = line.to_lowercase();
        if !line.contains("provider") || line.contains(['~', '<']) || line.contains(">=") {
            continue;
        }
        let words = words(&line);
        let Some((name, at)) = provider_in(&words, &names) else {
            continue;
        };
        if words.iter().any(|word| OF_OTHER_RELEASES.contains(word)) {
            continue;
        }
        if let Some(statement) = statement(&words, at) {
            in_passing.insert((name, statement));
        } else if line.contains("version")
            && let Some(below) = lines.get(index + 1)
            && let [only] = self::words(&below.to_lowercase())[..]
            && let Some(release) = release(only)
        {
            headed.insert((name, (release, None)));
        }
    }
    for name in &names {
        let only = |stated: &BTreeSet<(&str, Statement)>| {
            let mut own = stated
                .iter()
                .filter(|(of, _)| of == name)
                .map(|(_, statement)| statement);
            let last = own.next_back()?;
            own.all(|other| other.0 == last.0).then(|| last.clone())
        };
        if let Some((version, previous)) = only(&headed).or_else(|| only(&in_passing)) {
            let provider = plan.provider_mut(name);
            if *provider.version.get_or_insert(version.clone()) == version {
                provider.previous = previous;
            }
        }
    }
}

fn words(line: &str) -> Vec<&str> {
    let parts = line.split(|letter: char| !(letter.is_alphanumeric() || letter == '.'));
    let words = parts.map(|word| word.trim_matches('.'));
    words.filter(|word| !word.is_empty()).collect()
}

/// The provider that a line is about, and the position of the word that says so.
fn provider_in<'n>(words: &[&str], names: &'n BTreeSet<String>) -> Option<(&'n str, usize)> {
    let named = words.iter().enumerate();
    let named = named
        .filter_map(|(at, word)| Some((names.get(*word)?.as_str(), at)))
        .next();
    let unnamed = || {
        let at = words.iter().position(|word| *word == "provider")?;
        let is_general = at == 0 || matches!(words[at - 1], "the" | "terraform");
        let only = names
            .first()
            .filter(|_name| names.len() == 1 && is_general)?;
        let next = words.get(at + 1)?;
        (next.starts_with("version") || *next == "from" || release(next).is_some())
            .then_some((only.as_str(), at))
    };
    named.or_else(unnamed)
}

fn statement(words: &[&str], at: usize) -> Option<Statement> {
    const FILLERS: &[&str] = &[
        "provider", "version", "is", "from", "to", "at", "of", "the", "v",
    ];
    let is_filler = |word: &&&str| FILLERS.contains(word);
    let mut after = words[at + 1..].iter().skip_while(is_filler);
    let Some(first) = after.next().and_then(|word| release(word)) else {
        // "5.31.0 of the aws provider".
        let [.., number, "of", "the"] = words[..at] else {
            return None;
        };
        return Some((release(number)?, None));
    };
    let second = after
        .find(|word| !is_filler(word))
        .and_then(|word| release(word));
    match second {
        Some(second) if words.contains(&"from") => Some((second, Some(first))),
        Some(_) => None,
        None => Some((first, None)),
    }
}

fn release(word: &str) -> Option<String> {
    let number = word.strip_prefix('v').unwrap_or(word);
    let parts: Vec<&str> = number.split('.').collect();
    let are_numbers = parts.iter().all(|part| part.parse::<u16>().is_ok());
    (are_numbers && matches!(parts.len(), 2 | 3)).then(|| number.to_owned())
}
