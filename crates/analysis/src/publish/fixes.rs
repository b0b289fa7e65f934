//! Writes out the fixes that can be shown.

use whyplan_report::kinds::Language;
use whyplan_report::model;

use super::speller::Speller;
use crate::findings::{Code, Fix};

const MAX_FIXES: usize = 6;

pub fn fixes(offered: &[&Fix], speller: &Speller<'_>) -> Vec<model::Fix> {
    let mut fixes: Vec<model::Fix> = Vec::new();
    for offer in offered {
        if fixes.len() == MAX_FIXES {
            break;
        }
        let mut choices = std::iter::successors(Some(*offer), |fix| fix.otherwise.as_deref());
        let shown = choices.find_map(|fix| Some((fix, spell(&fix.code, speller)?)));
        if let Some((fix, (language, code))) = shown
            && fixes.iter().all(|earlier| earlier.code != code)
        {
            fixes.push(model::Fix {
                title: speller.sentence(&fix.title),
                code,
                language,
                cost: speller.sentence(&fix.cost),
                source: fix.source.as_deref().map(str::to_owned),
            });
        }
    }
    fixes
}

fn spell(code: &Code, speller: &Speller<'_>) -> Option<(Language, String)> {
    match code {
        Code::Hcl(message) => Some((Language::Hcl, speller.hcl(message)?)),
        Code::Command(arguments) => {
            let mut words = vec![speller.program.to_owned()];
            for argument in arguments {
                words.push(shell_word(&speller.argument(argument)?));
            }
            Some((Language::Shell, words.join(" ")))
        }
    }
}

fn shell_word(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_each_word_as_it_was() {
        let words = ["a.b[\"it's $(x) `y`\"]", "", "plain-1.0", "a b;c*"];
        let script = format!("printf '%s\\n' {}", words.map(shell_word).join(" "));
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script]).output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed.lines().collect::<Vec<_>>(), words);
    }
}
