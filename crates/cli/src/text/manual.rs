//! The page of a rule or a kind, for a terminal.

use whyplan_report::rule_page::{self, Block};

use super::page::{BOLD, DIM, GREEN, PLAIN, Page, RED};

const CODE_INDENT: usize = 4;

pub fn manual(markdown: &str, width: usize) -> String {
    let mut page = Page::new(width);
    let mut previous = None;
    for block in rule_page::blocks(markdown) {
        let continues = matches!(
            (previous, block),
            (None, _) | (Some(Block::ListItem(_)), Block::ListItem(_))
        );
        if !continues {
            page.blank();
        }
        match block {
            // Capitals tell a heading where there is no colour.
            Block::Heading(title) => page.line(0, &[(BOLD, &title.to_uppercase())]),
            Block::Paragraph(text) => page.paragraph(0, &[(PLAIN, text)]),
            Block::ListItem(text) => page.labelled(0, (DIM, "- "), &[(PLAIN, text)]),
            Block::Code { language, code } => write_code(&mut page, language, code),
        }
        previous = Some(block);
    }
    page.text
}

fn write_code(page: &mut Page, language: &str, code: &str) {
    for line in code.lines() {
        let style = match (language, line.chars().next()) {
            ("diff", Some('-')) => RED,
            ("diff", Some('+')) | ("hcl" | "sh", _) => GREEN,
            _ => PLAIN,
        };
        page.line(CODE_INDENT, &[(style, line)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_are_wrapped_and_code_is_not() {
        let markdown = "A summary of `some code` here.\n\n### The fix\n\n- An item that goes on.\n\
                        - Two.\n\n```sh\n# a comment that is wider than the page\n\nrun\n```\n";
        assert_eq!(
            anstream::adapter::strip_str(&manual(markdown, 20)).to_string(),
            "A summary of\n`some code` here.\n\nTHE FIX\n\n- An item that goes\n  on.\n- Two.\n\n    \
             # a comment that is wider than the page\n\n    run\n"
        );
    }
}
