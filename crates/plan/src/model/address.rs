//! Resource instance addresses, such as `module.a["x"].data.t.n[0]`.

use std::fmt::{self, Write};

use super::{Path, Step, Text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// As the plan spells it.
    pub text: String,
    pub modules: Vec<ModuleStep>,
    pub mode: Mode,
    pub resource_type: Text,
    pub name: Text,
    pub key: Option<Key>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ModuleStep {
    pub name: Text,
    pub key: Option<Key>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Index(usize),
    Name(Text),
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let (mut address, rest) = Self::from_steps(&Path::parse(text)?)?;
        address.text = text.to_owned();
        rest.is_empty().then_some(address)
    }

    /// Reads an address from the start of a traversal, and returns the attribute path after it.
    fn from_steps(traversal: &[(Step, bool)]) -> Option<(Self, Path)> {
        let mut rest = traversal;
        let mut modules = Vec::new();
        let mut word = take_name(&mut rest)?;
        while word == "module" {
            modules.reserve_exact(1);
            modules.push(ModuleStep { name: take_name(&mut rest)?, key: take_key(&mut rest) });
            word = take_name(&mut rest)?;
        }
        let (mode, resource_type) = match word.as_str() {
            "data" => (Mode::Data, take_name(&mut rest)?),
            "ephemeral" => (Mode::Ephemeral, take_name(&mut rest)?),
            _ => (Mode::Managed, word),
        };
        let (name, key) = (take_name(&mut rest)?, take_key(&mut rest));
        let address = Self { text: String::new(), modules, mode, resource_type, name, key };
        Some((address, Path(rest.iter().map(|(step, _)| step.clone()).collect())))
    }

    pub fn new(
        modules: Vec<ModuleStep>,
        mode: Mode,
        resource_type: &str,
        name: &str,
        key: Option<Key>,
    ) -> Self {
        let (resource_type, name) = (resource_type.into(), name.into());
        let mut address = Self { text: String::new(), modules, mode, resource_type, name, key };
        address.text = address.spelled(true, true);
        address
    }

    /// Splits a reference such as `t.n[0].id` into the address and the attribute.
    pub fn parse_reference(text: &str) -> Option<(Self, Path)> {
        let (mut address, attribute) = Self::from_steps(&Path::parse(text)?)?;
        address.text = address.spelled(true, true);
        Some((address, attribute))
    }

    /// What this address means when it is written inside the module instance `modules`.
    pub fn within(self, modules: &[ModuleStep]) -> Self {
        Self::new([modules, &self.modules].concat(), self.mode, &self.resource_type, &self.name, self.key)
    }

    /// The address in HCL's own quoting, whatever the input wrote: safe to put in code.
    pub fn canonical(&self) -> String {
        self.spelled(true, true)
    }

    /// The address without its own instance key.
    pub fn resource(&self) -> String {
        self.spelled(true, false)
    }

    /// The address without any key: the block in the source that all these instances share.
    pub fn block(&self) -> String {
        self.spelled(false, false)
    }

    pub fn has_any_key(&self) -> bool {
        self.key.is_some() || self.modules.iter().any(|step| step.key.is_some())
    }

    /// The module instance; empty at the root.
    pub fn module(&self) -> String {
        let mut text = String::new();
        write_modules(&mut text, &self.modules, true);
        text.pop();
        text
    }

    pub(crate) fn provider_prefix(&self) -> &str {
        self.resource_type.split('_').next().unwrap_or_default()
    }

    fn spelled(&self, module_keys: bool, own_key: bool) -> String {
        let mut text = String::with_capacity(self.text.len().max(64));
        write_modules(&mut text, &self.modules, module_keys);
        text.extend([self.mode.prefix(), &self.resource_type, ".", &self.name]);
        if let Some(key) = self.key.as_ref().filter(|_| own_key) {
            let _ = write!(text, "{key}");
        }
        text
    }
}

impl Mode {
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Managed => "",
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
        }
    }
}

impl ModuleStep {
    /// Splits `module.NAME[KEY].OUTPUT…` into the call and what follows it.
    pub fn parse_reference(text: &str) -> Option<(Self, Path)> {
        let traversal = Path::parse(text.strip_prefix("module.")?)?;
        let mut rest = traversal.as_slice();
        let step = Self { name: take_name(&mut rest)?, key: take_key(&mut rest) };
        Some((step, Path(rest.iter().map(|(step, _)| step.clone()).collect())))
    }
}

fn write_modules(text: &mut String, modules: &[ModuleStep], keys: bool) {
    for step in modules {
        text.extend(["module.", &step.name]);
        if let Some(key) = step.key.as_ref().filter(|_| keys) {
            let _ = write!(text, "{key}");
        }
        text.push('.');
    }
}

fn take_name(rest: &mut &[(Step, bool)]) -> Option<Text> {
    let [(Step::Key(name), false), tail @ ..] = rest else { return None };
    *rest = tail;
    Some(name.clone())
}

fn take_key(rest: &mut &[(Step, bool)]) -> Option<Key> {
    let [(step, true), tail @ ..] = rest else { return None };
    *rest = tail;
    Some(match step {
        Step::Index(index) => Key::Index(*index),
        Step::Key(name) => Key::Name(name.clone()),
    })
}

impl Path {
    /// The steps of a traversal, each with whether it stood in brackets.
    fn parse(text: &str) -> Option<Vec<(Step, bool)>> {
        let mut steps = Vec::with_capacity(8);
        let mut rest = text;
        while !rest.is_empty() {
            if let Some(inside) = rest.strip_prefix('[') {
                let (step, after) = match take_hcl_string(inside) {
                    Some((name, after)) => (Step::key(&name), after),
                    None => {
                        let (digits, after) = inside.split_at(inside.find(']')?);
                        (Step::Index(digits.parse().ok()?), after)
                    }
                };
                steps.push((step, true));
                rest = after.strip_prefix(']')?;
            } else {
                let word = if steps.is_empty() { rest } else { rest.strip_prefix('.')? };
                let is_name_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
                let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
                let plain = word.bytes().position(|byte| !is_plain(byte)).unwrap_or(word.len());
                let others = word[plain..].find(|letter| !is_name_part(letter));
                let (name, after) = word.split_at(others.map_or(word.len(), |others| plain + others));
                if name.is_empty() {
                    return None;
                }
                steps.push((Step::key(name), false));
                rest = after;
            }
        }
        Some(steps)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(out, "[{index}]"),
            Self::Name(name) => write!(out, "[{}]", hcl_string(name)),
        }
    }
}

/// `text` as an HCL string literal that interpolates nothing.
pub fn hcl_string(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'$' | b'%');
    let (plain, rest) = text.split_at(text.bytes().position(|byte| !is_plain(byte)).unwrap_or(text.len()));
    quoted.push_str(plain);
    let mut letters = rest.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '$' | '%' if letters.peek() == Some(&'{') => quoted.extend([letter, letter]),
            _ if letter.is_control() => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(letter));
            }
            _ => quoted.push(letter),
        }
    }
    quoted.push('"');
    quoted
}

/// Reads an HCL string literal from the start of `text`, and returns what follows it.
fn take_hcl_string(text: &str) -> Option<(String, &str)> {
    let (content, rest) = take_quoted(text)?;
    Some((content.replace("$${", "${").replace("%%{", "%{"), rest))
}

/// Reads a string with backslash escapes from the start of `text`, and returns what follows it.
pub(crate) fn take_quoted(text: &str) -> Option<(String, &str)> {
    let mut letters = text.strip_prefix('"')?.chars();
    let mut content = String::new();
    loop {
        match letters.next()? {
            '"' => return Some((content, letters.as_str())),
            '\\' => content.push(match letters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => take_code_point(&mut letters, 2)?,
                'u' => take_code_point(&mut letters, 4)?,
                'U' => take_code_point(&mut letters, 8)?,
                other => other,
            }),
            other => content.push(other),
        }
    }
}

fn take_code_point(letters: &mut std::str::Chars<'_>, digits: usize) -> Option<char> {
    let (hex, rest) = letters.as_str().split_at_checked(digits)?;
    *letters = rest.chars();
    Some(char::from_u32(u32::from_str_radix(hex, 16).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_imitate_the_rest_of_an_address() {
        let text = r#"module.site["eu\"].module.x[\"y"].data.t.page["$${a}\n"]"#;
        let address = Address::parse(text).unwrap();
        assert_eq!(address.modules[0].key, Some(Key::Name("eu\"].module.x[\"y".into())));
        assert_eq!(address.key, Some(Key::Name("${a}\n".into())));
        assert_eq!(address.block(), "module.site.data.t.page");
        assert_eq!(address.spelled(true, true), text);
    }

    #[test]
    fn a_reference_splits_into_address_and_attribute() {
        let (address, attribute) = Address::parse_reference("aws_lb.web[0].subnets[1].id").unwrap();
        assert_eq!(
            (address.text.as_str(), attribute.to_string().as_str()),
            ("aws_lb.web[0]", "subnets[1].id")
        );
    }

    #[test]
    fn other_text_is_no_address() {
        for text in ["", "a", "a.", "a.b.c", "a.b[", "a.b[\"x]", "module.a", "a.b c", "a.b[-1]"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
