//! Writes a [`Message`] out: as a sentence, as HCL, or as bare text.

use std::borrow::Cow;
use std::fmt::Write;

use whyplan_plan::{Address, Plan, Tool, Value, hcl_string, is_identifier};
use whyplan_report::prose::{code, printable};
use whyplan_report::values::without_keys;

use super::veil::{GONE, Values, Veil};
use crate::content;
use crate::message::{Message, Name, Quote, Spelling};

/// Stands in a sentence for a value that cannot be shown, where the rule gave no other words.
const NOT_SHOWN: &str = "(not shown)";

/// Room for most sentences, so that they do not grow a few letters at a time.
const USUAL_LENGTH: usize = 128;

/// The voice of one plan's report.
pub struct Speller<'a> {
    pub veil: &'a Veil<'a>,
    /// The plan's name, masked.
    pub unit: Option<String>,
    /// `terraform` or `tofu`.
    pub program: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    /// Text from the plan is a code span.
    Sentence,
    /// Text from the plan is a string or a traversal. A masked one would not work, so it is refused.
    Hcl,
    /// One argument of a command, before the shell's quoting. It refuses what HCL does.
    Argument,
    /// A field of the report, or the text of an HCL comment.
    Bare,
}

/// A part of the message cannot be shown.
struct Withheld;

/// Text under way, and how it is written.
struct Draft {
    text: String,
    medium: Medium,
    /// Whether what is withheld gets [`NOT_SHOWN`], because nothing else can be said.
    insists: bool,
}

impl<'a> Speller<'a> {
    pub fn new(veil: &'a Veil<'a>, plan: &Plan) -> Self {
        Self {
            veil,
            unit: plan
                .unit
                .as_deref()
                .map(|unit| veil.name(unit).into_owned()),
            program: match plan.tool {
                Tool::Terraform => "terraform",
                Tool::OpenTofu => "tofu",
            },
        }
    }

    pub fn sentence(&self, message: &Message) -> String {
        self.spell(message, Medium::Sentence).unwrap_or_default()
    }

    /// `None` if the code needs something that cannot be shown.
    pub fn hcl(&self, message: &Message) -> Option<String> {
        self.spell(message, Medium::Hcl)
    }

    /// `None` if the command needs something that cannot be shown.
    pub fn argument(&self, message: &Message) -> Option<String> {
        self.spell(message, Medium::Argument)
    }

    /// `None` if it is empty or cannot be shown.
    pub fn bare(&self, message: &Message) -> Option<String> {
        self.spell(message, Medium::Bare)
            .filter(|text| !text.is_empty())
    }

    pub fn name(&self, name: &str) -> String {
        self.veil.name(name).into_owned()
    }

    pub fn address(&self, address: &Address) -> String {
        self.name(&address.text)
    }

    /// A command of the plan's tool, as code in a sentence.
    pub fn command(&self, arguments: &'static str) -> String {
        self.sentence(&Message::Command(arguments))
    }

    fn spell(&self, message: &Message, medium: Medium) -> Option<String> {
        let mut draft = Draft {
            text: String::with_capacity(USUAL_LENGTH),
            medium,
            insists: medium == Medium::Sentence,
        };
        self.write(message, &mut draft).ok()?;
        Some(draft.text)
    }

    fn write(&self, message: &Message, draft: &mut Draft) -> Result<(), Withheld> {
        match message {
            Message::Nothing => {}
            Message::Words(words) => draft.text.push_str(words),
            Message::Template(template, parts) => self.write_template(template, parts, draft)?,
            Message::Joined(separator, parts) => self.write_joined(separator, parts, draft)?,
            Message::Either(choices) => self.write_either(choices, draft)?,

            Message::Phrase(phrase) => draft.text.push_str(phrase),
            Message::Term(term) => draft.push_code(term),
            Message::Release(version) => _ = write!(draft.text, "{version}"),
            Message::Count(count) => _ = write!(draft.text, "{count}"),

            Message::Address(address) if draft.is_code() => {
                draft.push_code(&self.masked(&address.canonical(), draft)?);
            }
            Message::Address(address) => draft.push_code(&self.veil.name(&address.text)),
            Message::Label(label) if draft.is_code() && self.veil.masks(label) => {
                return Err(Withheld);
            }
            Message::Label(label) => draft.push_code(&self.veil.label(label)),
            Message::Provider(name) if is_identifier(name.as_str()) => {
                let name = self.masked(name.as_str(), draft)?;
                draft.text.push_str(&name);
            }
            Message::Name(name) | Message::Provider(name) => {
                let name = self.masked(name.as_str(), draft)?;
                match draft.medium {
                    Medium::Hcl => draft.text.push_str(&hcl_string(&name)),
                    _ => draft.push_code(&name),
                }
            }
            Message::Reference(name, keys_start) => {
                self.write_reference(name, *keys_start, draft)?
            }
            Message::Command(arguments) => draft.push_code(&[self.program, arguments].join(" ")),

            Message::Quote(quote) => match self.quoted(quote, draft.medium) {
                Some(text) => draft.text.push_str(&text),
                None => draft.withhold()?,
            },
            Message::Inside(document) => {
                if self.veil.values == Values::LeftOut || self.veil.is_secret(document) {
                    return Err(Withheld);
                }
            }
            Message::Withheld => draft.withhold()?,

            Message::Comment(text) => {
                let text = self.spell(text, Medium::Bare).ok_or(Withheld)?;
                // A line break would end the comment.
                draft.text.extend(["# ", &printable(&text, &[])]);
            }
            Message::Block(parts) => self.write_block(parts, draft)?,
        }
        Ok(())
    }

    fn write_reference(
        &self,
        name: &Name,
        keys_start: usize,
        draft: &mut Draft,
    ) -> Result<(), Withheld> {
        let (start, keys) = name.as_str().split_at(keys_start);
        // Keys are masked as values are, which hides more than in a name.
        let shown_keys = match self.veil.values {
            Values::Shown => self.veil.secrets.mask(keys),
            Values::LeftOut => without_keys("", keys).into(),
        };
        if draft.is_code() && shown_keys != keys {
            return Err(Withheld);
        }
        draft.push_code(&[self.masked(start, draft)?, shown_keys].concat());
        Ok(())
    }

    fn write_template(
        &self,
        template: &str,
        parts: &[(&str, Message)],
        draft: &mut Draft,
    ) -> Result<(), Withheld> {
        let mut rest = template;
        while let Some((words, tail)) = split_at_sign(rest, b'{')
            && let Some((name, tail)) = split_at_sign(tail, b'}')
        {
            draft.text.push_str(words);
            if let Some((_, part)) = parts.iter().find(|(given, _)| *given == name) {
                self.write(part, draft)?;
            }
            rest = tail;
        }
        draft.text.push_str(rest);
        Ok(())
    }

    fn write_joined(
        &self,
        separator: &str,
        parts: &[Message],
        draft: &mut Draft,
    ) -> Result<(), Withheld> {
        let start = draft.text.len();
        for part in parts {
            let end_so_far = draft.text.len();
            if end_so_far > start {
                draft.text.push_str(separator);
            }
            let part_start = draft.text.len();
            self.write(part, draft)?;
            if draft.text.len() == part_start {
                draft.text.truncate(end_so_far);
            }
        }
        Ok(())
    }

    fn write_either(&self, choices: &[Message; 2], draft: &mut Draft) -> Result<(), Withheld> {
        let (start, insists) = (draft.text.len(), draft.insists);
        draft.insists = false;
        let first = self.write(&choices[0], draft);
        draft.insists = insists;
        if first.is_ok() {
            return first;
        }
        draft.text.truncate(start);
        self.write(&choices[1], draft)
    }

    fn write_block(&self, parts: &[Message; 2], draft: &mut Draft) -> Result<(), Withheld> {
        let [header, body] = parts;
        self.write(header, draft)?;
        draft.text.push_str(" {");
        for line in self.hcl(body).ok_or(Withheld)?.lines() {
            let indent = if line.is_empty() { "\n" } else { "\n  " };
            draft.text.extend([indent, line]);
        }
        draft.text.push_str("\n}");
        Ok(())
    }

    fn masked<'t>(&self, name: &'t str, draft: &Draft) -> Result<Cow<'t, str>, Withheld> {
        let masked = self.veil.name(name);
        if draft.is_code() && masked != name {
            return Err(Withheld);
        }
        Ok(masked)
    }

    fn quoted(&self, quote: &Quote, medium: Medium) -> Option<String> {
        let shown = quote.derived.as_ref().unwrap_or(&quote.value);
        let text = match quote.spelling {
            Spelling::Excerpt => self.veil.secrets.mask(shown.text()?).into_owned(),
            _ if !self.is_showable(&quote.value) || !self.is_showable(shown) => return None,
            Spelling::Brief if shown.text().is_none_or(is_opaque) => return None,
            Spelling::Bare => {
                let literal = literal(shown);
                let inside = literal
                    .strip_prefix('"')
                    .and_then(|rest| rest.strip_suffix('"'));
                inside.unwrap_or(&literal).to_owned()
            }
            Spelling::Word => shown.text()?.to_owned(),
            _ if medium == Medium::Bare => shown.text()?.to_owned(),
            Spelling::Brief | Spelling::Literal => literal(shown),
        };
        if self.veil.values == Values::LeftOut {
            return without_value(quote.spelling, medium);
        }
        Some(if medium == Medium::Sentence {
            code(text)
        } else {
            text
        })
    }

    /// Whether all of it is known, and none of it secret.
    fn is_showable(&self, value: &Value) -> bool {
        match value {
            Value::Null | Value::Bool(_) => true,
            Value::Number(text) | Value::String(text) => !self.veil.secrets.is_in(text),
            Value::List(items) => {
                let signs = &self.veil.secrets.common.secrets;
                items.iter().all(|item| self.is_showable(item))
                    && signs.secret_items(items).is_empty()
            }
            _ => false,
        }
    }
}

impl Draft {
    fn is_code(&self) -> bool {
        matches!(self.medium, Medium::Hcl | Medium::Argument)
    }

    fn push_code(&mut self, text: &str) {
        match self.medium {
            Medium::Sentence => self.text.push_str(&code(text)),
            Medium::Hcl | Medium::Argument | Medium::Bare => self.text.push_str(text),
        }
    }

    fn withhold(&mut self) -> Result<(), Withheld> {
        if !self.insists {
            return Err(Withheld);
        }
        self.text.push_str(NOT_SHOWN);
        Ok(())
    }
}

/// As `split_once`, which takes several times as long in the worker.
fn split_at_sign(text: &str, sign: u8) -> Option<(&str, &str)> {
    let at = memchr::memchr(sign, text.as_bytes())?;
    Some((&text[..at], &text[at + 1..]))
}

/// Encoded text and documents say nothing in a sentence, and may hide a secret.
fn is_opaque(text: &str) -> bool {
    !content::unwrap(text).layers.is_empty() || content::parse(text).is_some()
}

/// A showable value as HCL on one line.
fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => hcl_string(text),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(literal).collect();
            format!("[{}]", items.join(", "))
        }
        scalar => scalar.text().unwrap_or("null").to_owned(),
    }
}

fn without_value(spelling: Spelling, medium: Medium) -> Option<String> {
    match (medium, spelling) {
        (Medium::Hcl, Spelling::Bare) => Some(GONE.into()),
        (Medium::Hcl, _) => Some(hcl_string(GONE)),
        (Medium::Sentence, Spelling::Bare) | (Medium::Argument | Medium::Bare, _) => None,
        (Medium::Sentence, _) => Some(code(GONE)),
    }
}
