//! Recognises a source file by how it starts, so that one with a typing error still counts.

use crate::model::is_identifier;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    /// `.tf` or `.tofu`.
    Configuration,
    /// `.tf.json` or `.tofu.json`.
    JsonConfiguration,
    /// `.tfvars`.
    Variables,
    /// `.tfvars.json`.
    JsonVariables,
    /// The list of installed modules.
    Manifest,
    /// A lock file that was found among sources. One that is given by itself applies to any plan.
    Lock,
}

const ENDINGS: &[(&str, SourceKind)] = &[
    (".tf", SourceKind::Configuration),
    (".tofu", SourceKind::Configuration),
    (".tf.json", SourceKind::JsonConfiguration),
    (".tofu.json", SourceKind::JsonConfiguration),
    ("modules.json", SourceKind::Manifest),
    (".terraform.lock.hcl", SourceKind::Lock),
    (".tfvars", SourceKind::Variables),
    (".tfvars.json", SourceKind::JsonVariables),
];

/// The blocks that can stand at the top of a configuration.
const BLOCKS: &[&str] = &[
    "action",
    "check",
    "data",
    "ephemeral",
    "import",
    "locals",
    "module",
    "moved",
    "output",
    "provider",
    "removed",
    "resource",
    "terraform",
    "variable",
];

impl SourceKind {
    pub fn of_name(name: &str) -> Option<Self> {
        let (_, kind) = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending))?;
        Some(*kind)
    }

    /// Variables in JSON can be any object, so only a name tells those.
    pub(crate) fn of_content(text: &str) -> Option<Self> {
        let code = after_comments(text);
        if let Some(inside) = code.strip_prefix('{') {
            let (key, _) = inside.trim_start().strip_prefix('"')?.split_once('"')?;
            // `//` is a comment. Many an API's answer starts with `data`.
            let is_block = key == "//" || (key != "data" && BLOCKS.contains(&key));
            return is_block.then_some(Self::JsonConfiguration);
        }
        let line = code.lines().next()?;
        let (word, rest) = line.split_at(line.find([' ', '\t', '=', '{'])?);
        let rest = rest.trim_start();
        if rest.starts_with('=') {
            return is_identifier(word).then_some(Self::Variables);
        }
        (BLOCKS.contains(&word) && rest.contains('{')).then_some(Self::Configuration)
    }

    /// Whether a file that is named as this kind can be one.
    pub(crate) fn fits(self, text: &str) -> bool {
        if self == Self::Lock {
            return false;
        }
        if self == Self::Manifest {
            return text.contains("\"Modules\"");
        }
        if self.is_json() {
            return text.trim_start().starts_with('{');
        }
        // An empty file may be a plan that was never written.
        let is_only_comments = after_comments(text).is_empty() && !text.trim().is_empty();
        is_only_comments || Self::of_content(text) == Some(self)
    }

    pub(crate) fn is_json(self) -> bool {
        !matches!(self, Self::Configuration | Self::Variables | Self::Lock)
    }

    pub fn is_configuration(self) -> bool {
        matches!(self, Self::Configuration | Self::JsonConfiguration)
    }

    pub fn is_variables(self) -> bool {
        matches!(self, Self::Variables | Self::JsonVariables)
    }
}

fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = if text.starts_with("/*") {
            "*/"
        } else if text.starts_with('#') || text.starts_with("//") {
            "\n"
        } else {
            return text;
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}
