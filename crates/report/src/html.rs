//! One self-contained file, made from the Markdown so that there is no further view to keep.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd, html};

use crate::markdown::{self, Links};
use crate::model::Report;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>whyplan report</title>
<style>
:root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif; }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2, h3 { line-height: 1.3; }
h3 { margin-top: 2rem; padding-top: 1rem; border-top: 1px solid #8886; }
code { padding: 0.1em 0.3em; border-radius: 4px; background: #8882; font: 0.88em ui-monospace, monospace; }
pre { padding: 0.8rem; border-radius: 8px; background: #8882; white-space: pre-wrap; }
pre code { padding: 0; background: none; }
blockquote { margin: 1rem 0; padding-left: 1rem; border-left: 4px solid #c90; }
details { margin: 0.8rem 0; }
summary { cursor: pointer; font-weight: 600; }
ins, del { text-decoration: none; }
ins { background: #2a52; }
del { background: #e332; }
</style>
<main>
"#;

pub fn render(report: &Report, links: &Links<'_>) -> String {
    let markdown = markdown::render(report, None, links);
    let mut is_in_diff = false;
    let events = Parser::new(&markdown).flat_map(|event| {
        match &event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                is_in_diff = language.as_ref() == "diff"
            }
            Event::End(TagEnd::CodeBlock) => is_in_diff = false,
            Event::Text(text) if is_in_diff => {
                return text.split_inclusive('\n').flat_map(coloured).collect();
            }
            _ => {}
        }
        vec![event]
    });
    let mut page = HEAD.to_owned();
    html::push_html(&mut page, events);
    page + "</main>\n</html>\n"
}

fn coloured(line: &str) -> [Event<'static>; 3] {
    let (open, close) = match line.as_bytes().first() {
        Some(b'+') => ("<ins>", "</ins>"),
        Some(b'-') => ("<del>", "</del>"),
        Some(b'@') => ("<b>", "</b>"),
        _ => ("", ""),
    };
    [
        Event::InlineHtml(open.into()),
        Event::Text(line.to_owned().into()),
        Event::InlineHtml(close.into()),
    ]
}
