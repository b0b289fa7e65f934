//! Gathers a configuration's literals, each under its argument's name, since nothing marks a
//! secret among them.

use super::{Body, Expression, LazyBody, ModuleCall, Setting, Value};

impl LazyBody {
    /// The literals, unless `is_of_interest` rules the unparsed text out.
    pub fn constants(&self, is_of_interest: impl FnOnce(&str) -> bool) -> Vec<Value> {
        let mut constants = Vec::new();
        match self {
            Self::Json(json) if is_of_interest(&json.text) => {
                keep_constants(&(json.parse)(&json.text), &mut constants);
            }
            Self::Json(_) => {}
            Self::Source(body) => keep_constants(body, &mut constants),
        }
        constants
    }
}

impl ModuleCall {
    pub(crate) fn keep_constants(&self, constants: &mut Vec<Value>) {
        for (name, setting) in &self.arguments {
            if let Setting::Argument(Expression {
                constant: Some(value),
                ..
            }) = setting
            {
                let declared = self.module.variables.get(name);
                let is_sensitive = declared.is_some_and(|variable| variable.sensitive);
                keep_constant(name, value, is_sensitive, constants);
            }
        }
    }
}

pub(crate) fn keep_constants(body: &Body, constants: &mut Vec<Value>) {
    for (name, setting) in body {
        match setting {
            Setting::Argument(expression) => {
                if let Some(value) = &expression.constant {
                    keep_constant(name, value, false, constants);
                }
            }
            Setting::Blocks(blocks) => {
                for block in blocks {
                    keep_constants(block, constants);
                }
            }
        }
    }
}

pub(crate) fn keep_constant(
    name: &str,
    value: &Value,
    is_sensitive: bool,
    constants: &mut Vec<Value>,
) {
    if is_sensitive || matches!(value, Value::String(_) | Value::List(_) | Value::Map(_)) {
        let mut value = value.clone();
        if is_sensitive {
            value.mark();
        }
        constants.push(Value::Map(vec![(name.into(), value)].into()));
    }
}
