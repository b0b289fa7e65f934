//! Builds the code of fixes, with real addresses filled in and everything from the plan quoted.

use whyplan_plan::{Address, Path, Step, hcl_string, is_identifier};
use whyplan_report::kinds::Language;
use whyplan_report::model::Fix;
use whyplan_report::prose::{code, printable};

use crate::diff::{self, Delta};
use crate::knowledge::{Release, Version};
use crate::unit::{Subject, Unit};

pub fn hcl(title: impl Into<String>, code: String, cost: impl Into<String>) -> Fix {
    Fix {
        title: title.into(),
        code,
        language: Language::Hcl,
        cost: cost.into(),
        source: None,
    }
}

/// A command, each word of which reaches the program as it is.
pub fn command(title: impl Into<String>, words: &[&str], cost: impl Into<String>) -> Fix {
    let code = words
        .iter()
        .map(|word| shell_word(word))
        .collect::<Vec<_>>()
        .join(" ");
    Fix {
        language: Language::Shell,
        ..hcl(title, code, cost)
    }
}

fn shell_word(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Text for an HCL comment, which a line break would end.
pub fn comment(text: &str) -> String {
    format!("# {}", printable(text, &[]))
}

pub fn block(header: &str, body: &str) -> String {
    let lines: Vec<String> = body
        .lines()
        .map(|line| {
            if line.is_empty() {
                String::new()
            } else {
                format!("  {line}")
            }
        })
        .collect();
    format!("{header} {{\n{}\n}}", lines.join("\n"))
}

/// `body` inside the resource's own block, which is what the reader merges into their source.
pub fn in_resource(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    title: impl Into<String>,
    body: &str,
    cost: &str,
) -> Fix {
    let address = subject.address();
    let mut text = String::new();
    let mut cost = cost.to_owned();
    let call = unit
        .plan
        .config
        .as_ref()
        .and_then(|root| root.call(&address.modules));
    if let Some(location) = subject.config.and_then(|config| config.location.as_ref()) {
        text = comment(&format!("{}, line {}", location.file, location.line)) + "\n";
    } else if !address.modules.is_empty() {
        text = comment(&format!("In the source of {}", address.module())) + "\n";
    }
    if !address.modules.is_empty() {
        let what = if body.contains("lifecycle {") {
            "A module's caller cannot add `lifecycle`, so this"
        } else {
            "Unless the module has a variable for it, this"
        };
        let place = match call {
            Some(call) if call.is_local() => {
                format!("the module's own source, {}", code(&call.source))
            }
            Some(_) => "the module's own source, which means a fork or a change upstream".into(),
            None => "the module's own source".into(),
        };
        cost = format!("{cost} {what} goes in {place}.");
    }
    let header = format!(
        "resource {} {}",
        hcl_string(&address.resource_type),
        hcl_string(&address.name)
    );
    hcl(
        title,
        text + &block(&header, &format!("# ...\n{body}")),
        cost,
    )
}

/// An argument at `path`, inside the nested blocks that lead to it. `None` for a part of a map or list.
pub fn argument(path: &Path, value: &str) -> Option<String> {
    match &path[..] {
        [Step::Key(name)] if is_identifier(name) => Some(format!("{name} = {value}")),
        [Step::Key(name), Step::Index(_), rest @ ..] if is_identifier(name) && !rest.is_empty() => {
            Some(block(name, &argument(&Path(rest.to_vec()), value)?))
        }
        _ => None,
    }
}

/// Sets the attribute to the value that it has now. A list is set whole.
pub fn keep_value(
    unit: &Unit<'_>,
    subject: &Subject<'_>,
    delta: &Delta,
    title: String,
    cost: &str,
) -> Option<Fix> {
    let (path, old) = match &delta.old_path[..] {
        [list @ .., Step::Index(_)] => (Path(list.to_vec()), subject.change.before.at(list)),
        _ => (delta.path.clone(), &delta.before),
    };
    // The state holds a hash of what the configuration would have to say.
    let value = diff::literal(old, unit.secrets)
        .filter(|_| !subject.traits.hashed.matches(&delta.dotted))?;
    // A name that another block repeats, as a table's key and its `attribute` do, must go back there too.
    let is_twin = |other: &&Delta| {
        other.path.top() != path.top()
            && delta.before.as_str().is_some()
            && other.texts() == delta.texts()
    };
    let twins = subject
        .deltas
        .iter()
        .filter(is_twin)
        .filter(|twin| twin.path.len() > 1)
        .filter_map(|twin| argument(&twin.path, &value));
    let body: Vec<String> = [argument(&path, &value)?]
        .into_iter()
        .chain(twins)
        .collect();
    Some(in_resource(unit, subject, title, &body.join("\n"), cost))
}

/// Names as much of the path as surely works, which may be a whole block. A plan tells neither a set
/// from a list nor a map from an object, and Terraform rejects an index into a set and silently
/// disregards a map's key that is written with a dot.
pub fn ignore_changes(unit: &Unit<'_>, subject: &Subject<'_>, delta: &Delta, cost: &str) -> Fix {
    let mut path = Path(delta.path.iter().take(1).cloned().collect()).to_string();
    for (position, pair) in delta.path.windows(2).enumerate() {
        let is_only_block = |name: &str| {
            unit.common.single_blocks.iter().any(|known| known == name)
                && position + 2 < delta.path.len()
                && subject
                    .change
                    .after
                    .at(&delta.path[..=position])
                    .items()
                    .len()
                    == 1
        };
        match pair {
            [Step::Key(name), Step::Index(_)] if is_only_block(name) => path += "[0]",
            [Step::Index(_), Step::Key(name)] if is_identifier(name) => path += &format!(".{name}"),
            [Step::Key(name), Step::Key(key)] if unit.common.maps.matches(name) => {
                path += &format!("[{}]", hcl_string(key))
            }
            _ => break,
        }
    }
    let body = block("lifecycle", &format!("ignore_changes = [{path}]"));
    in_resource(
        unit,
        subject,
        format!("Ignore changes to {}", code(&path)),
        &body,
        cost,
    )
}

pub fn upgrade(release: &Release, version: &Version, source: &str) -> Fix {
    let name = &release.name;
    let mut settings: Vec<String> = release
        .source
        .iter()
        .map(|source| format!("source  = {}", hcl_string(source)))
        .collect();
    settings.push(format!("version = \">= {version}\""));
    let code = block(
        "terraform",
        &block(
            "required_providers",
            &block(&format!("{name} ="), &settings.join("\n")),
        ),
    );
    let cost = "Then run `terraform init -upgrade`. A newer release brings its other changes too, so read the next plan.";
    Fix {
        source: Some(source.to_owned()),
        ..hcl(
            format!("Upgrade the {name} provider to {version} or later"),
            code,
            cost,
        )
    }
}

pub fn moved(from: &Address, to: &Address) -> String {
    block(
        "moved",
        &format!("from = {}\nto   = {}", from.canonical(), to.canonical()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_each_word_as_it_was() {
        let words = ["a.b[\"it's $(x) `y`\"]", "", "plain-1.0", "a b;c*"];
        let script = command("", &[&["printf", "%s\\n"][..], &words].concat(), "").code;
        let output = std::process::Command::new("sh")
            .args(["-c", &script])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout)
                .unwrap()
                .lines()
                .collect::<Vec<_>>(),
            words
        );
    }
}
