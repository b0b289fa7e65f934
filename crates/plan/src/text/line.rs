//! One line of a diff: its sign, and where its content starts.

use crate::model::{Text, take_quoted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    None,
    Add,
    Remove,
    Change,
    DestroyFirst,
    CreateFirst,
    KeepOld,
    Read,
    Forget,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub raw: &'a str,
    pub sign: Sign,
    /// Where `content` starts. Tools that move the sign to column 0 for a `diff` fence keep this.
    pub column: usize,
    pub content: &'a str,
}

/// Longer signs first. `!` is how Atlantis and others write `~`.
const SIGNS: &[(&str, Sign)] = &[
    ("-/+", Sign::DestroyFirst),
    ("+/-", Sign::CreateFirst),
    ("+/.", Sign::KeepOld),
    ("./+", Sign::KeepOld),
    ("<=", Sign::Read),
    ("!~", Sign::Change),
    ("+", Sign::Add),
    ("-", Sign::Remove),
    ("~", Sign::Change),
    ("!", Sign::Change),
    (".", Sign::Forget),
];

impl<'a> Line<'a> {
    pub fn new(raw: &'a str) -> Self {
        let trimmed = raw.trim_start();
        let signed = SIGNS.iter().find_map(|(text, sign)| {
            let rest = trimmed.strip_prefix(text)?;
            (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| (*sign, rest.trim_start()))
        });
        let (sign, content) = signed.unwrap_or((Sign::None, trimmed));
        Self {
            raw,
            sign,
            column: raw.len() - content.len(),
            content: content.trim_end(),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.sign == Sign::None && self.content.is_empty()
    }

    pub fn is_fence(&self) -> bool {
        self.content.starts_with("```") || self.content.starts_with("~~~")
    }
}

/// A place in the lines of a paste.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    /// Passes blank lines, and looks at the line after them.
    pub fn peek_filled(&mut self) -> Option<Line<'a>> {
        loop {
            let mut ahead = self.clone();
            let line = ahead.next()?;
            if !line.is_blank() {
                return Some(line);
            }
            *self = ahead;
        }
    }

    /// Moves past `line`, which must be the one that was just peeked.
    pub fn pass(&mut self, line: &Line<'a>) {
        self.rest = self.rest.get(line.raw.len() + 1..).unwrap_or_default();
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let line = Line::new(
            &self.rest[..memchr::memchr(b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len())],
        );
        self.pass(&line);
        Some(line)
    }
}

/// Splits `name = value` or `"key" = value`.
pub(super) fn assignment(content: &str) -> Option<(Text, &str)> {
    let (key, rest): (Text, &str) = match take_quoted(content) {
        Some((key, rest)) => (key.into(), rest),
        None => {
            let (key, rest) = content.split_at(content.find([' ', '='])?);
            (key.into(), rest)
        }
    };
    let value = rest
        .trim_start()
        .strip_prefix('=')
        .filter(|value| !value.starts_with(['>', '=']))?;
    Some((key, value.trim_start()))
}
