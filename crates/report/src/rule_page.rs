//! Reads the pages that explain the rules.
//!
//! A page is Markdown of one fixed shape: a summary, then sections under `###` headings. It uses
//! only paragraphs of one line, code spans, `- ` lists and fenced code. A full Markdown parser
//! would be a large part of what a link downloads.

use std::ops::Range;

/// A part of a page. All but code are sentences, for [`crate::prose::spans`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block<'a> {
    Heading(&'a str),
    Paragraph(&'a str),
    ListItem(&'a str),
    Code { language: &'a str, code: &'a str },
}

pub fn blocks(page: &str) -> impl Iterator<Item = Block<'_>> {
    located_blocks(page).map(|(_, block)| block)
}

/// The sentence with which a page opens.
pub fn summary(page: &str) -> &str {
    page.trim_start().lines().next().unwrap_or_default()
}

/// The page under the heading `## id`, in a file of many such as `docs/rules.md`.
pub fn find<'a>(pages: &'a str, id: &str) -> Option<&'a str> {
    let mut titles = located_blocks(pages).filter(|(at, _)| pages[at.start..].starts_with("## "));
    let (title, _) = titles.find(|(_, block)| *block == Block::Heading(id))?;
    let end = titles.next().map_or(pages.len(), |(next, _)| next.start);
    Some(pages[title.end..end].trim())
}

/// Each block, with the bytes of `text` that it takes.
fn located_blocks(text: &str) -> impl Iterator<Item = (Range<usize>, Block<'_>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        if rest.is_empty() {
            return None;
        }
        let start = text.len() - rest.len();
        let (block, after) = first_block(rest);
        rest = after;
        Some((start..text.len() - rest.len(), block))
    })
}

/// The block with which `text` starts, and the text after it.
fn first_block(text: &str) -> (Block<'_>, &str) {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    let line = line.trim_end();
    if line.starts_with("```") {
        let language = line.trim_start_matches('`');
        let (code, rest) = until_fence(rest, &line[..line.len() - language.len()]);
        return (Block::Code { language, code }, rest);
    }
    if let Some(title) = line.trim_start_matches('#').strip_prefix(' ') {
        return (Block::Heading(title), rest);
    }
    match line.strip_prefix("- ") {
        Some(item) => (Block::ListItem(item), rest),
        None => (Block::Paragraph(line), rest),
    }
}

/// The code before the line that is `fence`, and the text after that line.
fn until_fence<'a>(text: &'a str, fence: &str) -> (&'a str, &'a str) {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_end() == fence {
            return (text[..length].trim_end(), &text[length + line.len()..]);
        }
        length += line.len();
    }
    (text.trim_end(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGES: &str = "\
# Rules

An introduction that names `## second`.

## first

The summary.

### Example

```hcl
  # a comment

## second
- not an item
```

- One `item`.
- Another.

## second

Its summary.

### first

````text
```
````
";

    #[test]
    fn a_page_is_split_into_blocks() {
        let page = find(PAGES, "first").unwrap();
        assert_eq!(summary(page), "The summary.");
        assert_eq!(
            blocks(page).collect::<Vec<_>>(),
            [
                Block::Paragraph("The summary."),
                Block::Heading("Example"),
                Block::Code {
                    language: "hcl",
                    code: "  # a comment\n\n## second\n- not an item"
                },
                Block::ListItem("One `item`."),
                Block::ListItem("Another."),
            ]
        );
    }

    #[test]
    fn only_a_title_outside_code_starts_a_page() {
        let page = find(PAGES, "second").unwrap();
        assert_eq!(page, "Its summary.\n\n### first\n\n````text\n```\n````");
        let code = Block::Code {
            language: "text",
            code: "```",
        };
        assert_eq!(blocks(page).last(), Some(code));
        for id in ["Rules", "Example", "firs", "third", ""] {
            assert_eq!(find(PAGES, id), None, "{id}");
        }
    }

    #[test]
    fn a_checkout_with_windows_line_ends_reads_the_same() {
        let pages = PAGES.replace('\n', "\r\n");
        let page = find(&pages, "first").unwrap();
        assert_eq!(summary(page), "The summary.");
        assert_eq!(blocks(page).count(), 5);
        assert_eq!(blocks(page).last(), Some(Block::ListItem("Another.")));
    }
}
