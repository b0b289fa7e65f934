//! Writes out the fixes that can be shown.

use whyplan_report::kinds::Language;
use whyplan_report::model;

use super::speller::Speller;
use crate::findings::{Code, Fix};
use crate::message::Message;

const MAX_FIXES: usize = 6;
const OLD_POWERSHELL: &str = " Before 7.3, PowerShell needs a backslash before each double quote.";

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
            let mut cost = speller.sentence(&fix.cost);
            if language == Language::Shell && code.contains('"') {
                cost.push_str(OLD_POWERSHELL);
            }
            fixes.push(model::Fix {
                title: speller.sentence(&fix.title),
                code,
                language,
                cost,
                source: fix.source.as_deref().map(str::to_owned),
            });
        }
    }
    fixes
}

fn spell(code: &Code, speller: &Speller<'_>) -> Option<(Language, String)> {
    match code {
        Code::Hcl(message) => Some((Language::Hcl, speller.hcl(message)?)),
        Code::Commands(runs) => {
            let lines = runs
                .iter()
                .map(|arguments| command_line(arguments, speller));
            Some((
                Language::Shell,
                lines.collect::<Option<Vec<_>>>()?.join("\n"),
            ))
        }
    }
}

fn command_line(arguments: &[Message], speller: &Speller<'_>) -> Option<String> {
    let mut words = vec![speller.program.to_owned()];
    for argument in arguments {
        words.push(shell_word(&speller.argument(argument)?));
    }
    Some(words.join(" "))
}

/// One word, to `sh` and to PowerShell alike.
fn shell_word(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=".contains(&byte);
    // PowerShell ends an option's word at its first dot.
    let would_split = word.starts_with('-') && word.contains('.');
    if !word.is_empty() && word.bytes().all(is_plain) && !would_split {
        return word.to_owned();
    }
    let mut quoted = String::from("'");
    for letter in word.chars() {
        match letter {
            // The shells escape these differently, and PowerShell takes all for quotes. They occur
            // only in an address's key, which is an HCL string and has an escape of its own.
            '\'' | '\u{2018}'..='\u{201b}' => quoted += &format!("\\u{:04x}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_each_word_as_it_was() {
        let words = [
            "a.b[\"$(x) `y`\"]",
            "",
            "plain-1.0",
            "a b;c*",
            "-target=a.b",
        ];
        let script = format!("printf '%s\\n' {}", words.map(shell_word).join(" "));
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script]).output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed.lines().collect::<Vec<_>>(), words);
    }

    #[test]
    fn powershell_finds_no_dot_in_a_bare_option_and_no_quote_inside_quotes() {
        assert_eq!(shell_word("-target=a.b"), "'-target=a.b'");
        assert_eq!(shell_word("-out=tfplan"), "-out=tfplan");
        assert_eq!(shell_word("a.b[\"o'x’y\"]"), r#"'a.b["o\u0027x\u2019y"]'"#);
    }
}
