//! Paths to a part of a value.

use std::fmt;
use std::ops::Deref;

use super::{Text, hcl_string};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    Key(Text),
    Index(usize),
}

impl Step {
    pub fn key(name: &str) -> Self {
        Self::Key(name.into())
    }
}

impl Path {
    /// The names along the path, without list positions.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.iter().filter_map(|step| match step {
            Step::Key(name) => Some(name.as_str()),
            Step::Index(_) => None,
        })
    }

    /// The top-level attribute or block.
    pub fn top(&self) -> &str {
        self.keys().next().unwrap_or_default()
    }

    /// The innermost name.
    pub fn leaf(&self) -> &str {
        self.keys().next_back().unwrap_or_default()
    }

    /// Whether one path leads into the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.iter()
            .zip(other.iter())
            .all(|(ours, theirs)| ours == theirs)
    }

    /// Runs `work` with `step` appended.
    pub fn within<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.0.push(step);
        let result = work(self);
        self.0.pop();
        result
    }
}

impl Deref for Path {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

/// As HCL writes it: `block[0].tags["a.b"]`.
impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.iter().enumerate() {
            match step {
                Step::Index(index) => write!(out, "[{index}]")?,
                Step::Key(name) if !is_identifier(name) => write!(out, "[{}]", hcl_string(name))?,
                Step::Key(name) if position == 0 => out.write_str(name)?,
                Step::Key(name) => write!(out, ".{name}")?,
            }
        }
        Ok(())
    }
}

/// Whether HCL accepts `name` without quotes.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
