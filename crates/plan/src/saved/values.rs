//! Values as MessagePack, which needs no provider schema: objects are maps keyed by attribute name.

use compact_str::ToCompactString;
use rmpv::ValueRef;

use super::proto;
use crate::error::Problem;
use crate::limits;
use crate::model::{Path, Step, Value};

/// rmpv counts two for each level.
const MAX_DEPTH: usize = 2 * limits::MAX_DEPTH + 2;

pub(super) fn value(packed: &proto::Packed) -> Result<Value, Problem> {
    match rmpv::decode::read_value_ref_with_max_depth(&mut packed.msgpack.as_slice(), MAX_DEPTH) {
        Ok(value) => convert(&value).ok_or(Problem::BadSavedPlan(
            "a value has a form that is not known",
        )),
        Err(rmpv::decode::Error::DepthLimitExceeded) => Err(Problem::TooDeep),
        Err(_) => Err(Problem::BadSavedPlan("a value is damaged")),
    }
}

fn convert(value: &ValueRef<'_>) -> Option<Value> {
    Some(match value {
        ValueRef::Nil => Value::Null,
        ValueRef::Boolean(flag) => Value::Bool(*flag),
        ValueRef::Integer(number) => Value::Number(number.to_compact_string()),
        ValueRef::F32(number) => Value::Number(number.to_string().into()),
        ValueRef::F64(number) => Value::Number(number.to_string().into()),
        // A number that fits neither an integer nor a float is stored as a string too.
        ValueRef::String(text) => Value::string(text.as_str()?),
        ValueRef::Array(items) => match items.as_slice() {
            // A dynamically typed value is its type and then itself.
            [ValueRef::Binary(kind), inner] => match convert(inner)? {
                Value::String(digits) if *kind == b"\"number\"" => Value::Number(digits),
                other => other,
            },
            _ => Value::List(items.iter().map(convert).collect::<Option<_>>()?),
        },
        ValueRef::Map(entries) => Value::Map(
            entries
                .iter()
                .map(|(key, entry)| Some((convert(key)?.as_str()?.into(), convert(entry)?)))
                .collect::<Option<_>>()?,
        ),
        // 12 is an unknown with refinements.
        ValueRef::Ext(0 | 12, _) => Value::Unknown,
        ValueRef::Ext(..) | ValueRef::Binary(_) => return None,
    })
}

/// The path ends at a step into a set, which is a whole value and names no position.
pub(super) fn path(path: &proto::Path) -> Path {
    let step = |step: &proto::Step| match &step.attribute {
        Some(name) => Some(Step::key(name)),
        None => step_of(&value(step.element.as_ref()?).ok()?),
    };
    Path(path.steps.iter().map_while(step).collect())
}

pub(super) fn step_of(key: &Value) -> Option<Step> {
    match key {
        Value::String(name) => Some(Step::Key(name.clone())),
        Value::Number(digits) => digits.parse().ok().map(Step::Index),
        _ => None,
    }
}
