//! Where a line stands in its file, as far as the lines above it show.

use crate::model::{Text, is_identifier};

/// Follows one side of a hunk, line by line.
#[derive(Default)]
pub struct Outline {
    /// The words that open the top-level block or assignment.
    block: Option<Vec<Text>>,
    /// The indentation and the name of each line that is still open.
    open: Vec<(usize, Option<Text>)>,
    /// The word that ends the heredoc which is open.
    heredoc: Option<String>,
    /// The last line was no HCL, so a heredoc may have begun above the hunk.
    is_prose: bool,
}

pub struct Position {
    pub block: Option<Vec<Text>>,
    /// The names around the line, and then its own.
    pub keys: Vec<Text>,
    /// Whether `keys` lead all the way from the block.
    pub has_all_keys: bool,
    /// What is left of the line without its spacing and its comment.
    pub code: String,
}

impl Outline {
    pub fn below(heading: Option<&str>) -> Self {
        Self {
            block: heading.map(opening_words),
            ..Self::default()
        }
    }

    pub fn pass(&mut self, line: &str) -> Position {
        let content = line.trim();
        if let Some(end) = &self.heredoc {
            if content == end {
                self.heredoc = None;
            }
            return self.position(None, line.to_owned(), usize::MAX);
        }
        let code = code_of(content);
        if code.is_empty() {
            let code = if self.is_prose { content } else { "" };
            return self.position(None, code.to_owned(), usize::MAX);
        }
        let indent = line.len() - line.trim_start().len();
        let closes = code.starts_with(['}', ']', ')']);
        self.open
            .retain(|(outer, _)| *outer < indent + usize::from(closes));
        let name = key_of(content);
        let opens = code.ends_with(['{', '[', '(']) || code.contains("<<");
        self.is_prose = !(opens || closes || code.contains('=') || code.ends_with([',', '"']));
        if indent == 0 && !closes && !self.is_prose {
            self.block = Some(opening_words(content));
        }
        let own = name.clone().filter(|_name| indent > 0);
        let position = self.position(own.clone(), code.clone(), indent);
        if opens && indent > 0 {
            self.open.push((indent, own));
        }
        self.heredoc = code
            .rsplit_once("<<")
            .map(|(_, end)| end.trim_start_matches('-').to_owned());
        self.heredoc.take_if(|end| !is_identifier(end));
        position
    }

    fn position(&self, own: Option<Text>, code: String, indent: usize) -> Position {
        let around = self.open.iter().filter_map(|(_, name)| name.clone());
        let outermost = self.open.first().map_or(indent, |(indent, _)| *indent);
        Position {
            block: self.block.clone(),
            keys: around.chain(own).collect(),
            has_all_keys: outermost <= 2,
            code,
        }
    }
}

/// `resource`, `T` and `N` of a block's first line, or the name of an assignment.
fn opening_words(line: &str) -> Vec<Text> {
    let start = line.split(['=', '{']).next().unwrap_or_default();
    let words = start
        .split([' ', '\t', '"'])
        .filter(|word| !word.is_empty());
    words.map(Text::from).collect()
}

/// The name that a line assigns to, or of the block that it opens.
fn key_of(content: &str) -> Option<Text> {
    let content = content
        .strip_prefix("dynamic ")
        .unwrap_or(content)
        .trim_start();
    let (name, rest) = match content.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => content.split_at(content.find([' ', '\t', '=', ':', '{'])?),
    };
    let rest = rest.trim_start();
    (rest.starts_with(['=', ':', '{']) && !name.is_empty()).then(|| name.into())
}

fn code_of(content: &str) -> String {
    // The quotes and braces that are open. A string may hold an expression, and that a string.
    let (mut code, mut open, mut is_escaped) = (String::new(), Vec::new(), false);
    let mut strings = 0;
    for (at, letter) in content.char_indices() {
        let (rest, is_quoted) = (&content[at..], open.last() == Some(&'"'));
        match letter {
            '#' | '/' if strings == 0 && (letter == '#' || rest.starts_with("//")) => break,
            '"' if is_escaped => {}
            '"' if is_quoted => {
                open.pop();
                strings -= 1;
            }
            '"' => {
                open.push(letter);
                strings += 1;
            }
            '{' if !is_quoted || code.ends_with(['$', '%']) => open.push(letter),
            '}' if !is_quoted => _ = open.pop(),
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
        if strings > 0 || !letter.is_whitespace() {
            code.push(letter);
        }
    }
    code
}
