//! Lines of styled text, wrapped to a width. All text passes through here, so none can drive the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;
use whyplan_report::prose::{Span, printable, spans};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();

pub struct Page {
    pub text: String,
    pub width: usize,
}

impl Page {
    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    /// One line that is never wrapped: code, or a part of a diff.
    pub fn line<'a>(&mut self, indent: usize, parts: impl IntoIterator<Item = (Style, &'a str)>) {
        let mut parts = parts
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .peekable();
        self.text.extend(std::iter::repeat_n(
            ' ',
            if parts.peek().is_some() { indent } else { 0 },
        ));
        parts.for_each(|(style, text)| self.put(style, text));
        self.blank();
    }

    /// A label and a sentence, with later lines indented to where the sentence starts. Code is not broken.
    pub fn paragraph(&mut self, indent: usize, label: (Style, &str), style: Style, sentence: &str) {
        let margin = indent + display_width(label.1);
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.put(label.0, label.1);
        let mut column = margin;
        for word in words(sentence, style) {
            let length: usize = word.iter().map(|(_, text)| display_width(text)).sum();
            if column > margin && column + 1 + length > self.width {
                self.blank();
                self.text.extend(std::iter::repeat_n(' ', margin));
                column = margin;
            } else if column > margin {
                self.text.push(' ');
                column += 1;
            }
            word.iter().for_each(|(style, text)| self.put(*style, text));
            column += length;
        }
        self.blank();
    }

    fn put(&mut self, style: Style, text: &str) {
        let _ = write!(self.text, "{style}{}{style:#}", printable(text, &['\t']));
    }
}

/// The pieces between which a line may break. A code span keeps its backticks, for when there is no colour.
fn words(sentence: &str, style: Style) -> Vec<Vec<(Style, String)>> {
    let mut words: Vec<Vec<(Style, String)>> = vec![Vec::new()];
    for span in spans(sentence) {
        let pieces: Vec<(Style, String)> = match span {
            Span::Code(text) => vec![(style.fg_color(CYAN.get_fg_color()), format!("`{text}`"))],
            Span::Words(text) => text
                .split(' ')
                .map(|word| (style, word.to_owned()))
                .collect(),
        };
        for (position, piece) in pieces.into_iter().enumerate() {
            match words.last_mut() {
                Some(word) if position == 0 => word.push(piece),
                _ => words.push(vec![piece]),
            }
        }
    }
    words
}
