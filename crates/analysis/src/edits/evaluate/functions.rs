//! The operators, and the functions that build or choose from collections. Any other stays
//! opaque, which loses nothing but the chance to tell its parts apart.

use std::collections::BTreeMap;

use hcl_edit::expr::BinaryOperator;
use whyplan_plan::{Text, Value};

use crate::edits::term::{Form, Term};

pub const LONGEST_TEXT: usize = 1 << 14;
const LONGEST_LIST: usize = 10_000;
/// Which of their arguments these use depends on values.
const CHOOSING: &[&str] = &[
    "lookup",
    "try",
    "coalesce",
    "coalescelist",
    "element",
    "slice",
];

pub fn call(name: &str, arguments: Vec<Term>) -> Term {
    if let Some(result) = collection(name, &arguments) {
        return result.chosen(name, Vec::new());
    }
    match scalar(name, &arguments) {
        Some(value) => Term::worked(value, name, arguments),
        None if CHOOSING.contains(&name) => Term::loose(name, arguments),
        None => Term::opaque(name, arguments),
    }
}

fn collection(name: &str, arguments: &[Term]) -> Option<Term> {
    let first_that = |is_taken: &dyn Fn(&Term) -> bool| {
        let at = arguments
            .iter()
            .position(|term| !term.has_shape() || is_taken(term))?;
        let is_sure = arguments[at].has_shape() || at + 1 == arguments.len();
        is_sure.then(|| {
            arguments[at]
                .clone()
                .chosen("first", arguments[..at].to_vec())
        })
    };
    Some(match (name, arguments) {
        ("tolist" | "tomap" | "tostring" | "tonumber" | "tobool", [value]) => value.clone(),
        ("nonsensitive" | "abspath" | "pathexpand", [value]) => value.clone(),
        ("sensitive", [value]) => value.clone().chosen(name, Vec::new()).secret(),
        ("toset", [list]) => {
            let mut items = list.elements()?;
            tiny_sort::stable::sort_by(&mut items, |a, b| {
                (a.text(), a.digest).cmp(&(b.text(), b.digest))
            });
            items.dedup_by_key(|item| item.digest);
            Term::list(items)
        }
        ("merge", maps) => {
            let mut merged = BTreeMap::<Text, Term>::new();
            for map in maps.iter().filter(|map| !map.is_null()) {
                for (key, entry) in map.entries()? {
                    merged.insert(key.text()?.into(), entry);
                }
            }
            Term::map(merged)
        }
        ("concat", lists) => {
            let lists: Vec<Vec<Term>> = lists.iter().map(Term::elements).collect::<Option<_>>()?;
            bounded(lists.concat())?
        }
        ("flatten", [list]) => {
            let mut items = Vec::new();
            flatten(list, &mut items)?;
            Term::list(items)
        }
        ("keys", [map]) => {
            let key = |(key, entry): (Term, Term)| key.chosen("key", vec![entry]);
            Term::list(map.entries()?.into_iter().map(key))
        }
        ("values", [map]) => Term::list(map.elements()?),
        ("zipmap", [keys, values]) => {
            let entry = |(key, value): (Term, Term)| {
                Some((Text::from(key.text()?), value.chosen("entry", vec![key])))
            };
            let pairs = keys.elements()?.into_iter().zip(values.elements()?);
            Term::map(pairs.map(entry).collect::<Option<Vec<_>>>()?)
        }
        ("lookup", [map, key, default @ ..]) if map.has_shape() => {
            let found = map.part(key.text()?);
            match (&found.form, default) {
                (Form::Absent, [default]) => default.clone().chosen("default", vec![key.clone()]),
                _ => found.chosen("index", vec![key.clone()]),
            }
        }
        ("element", [list, index]) => {
            let at = index
                .text()?
                .parse::<usize>()
                .ok()?
                .checked_rem(length(list)?)?;
            list.part(&at.to_string())
                .chosen("index", vec![index.clone()])
        }
        ("one", [list]) if list.has_shape() => list.part("0"),
        ("try", _) => first_that(&|term| !matches!(term.form, Form::Absent))?,
        ("coalesce", _) => first_that(&|term| !term.is_null() && term.text() != Some(""))?,
        _ => return None,
    })
}

fn bounded(items: Vec<Term>) -> Option<Term> {
    (items.len() <= LONGEST_LIST).then(|| Term::list(items))
}

fn flatten(term: &Term, items: &mut Vec<Term>) -> Option<()> {
    match term.form {
        Form::List(_) => term
            .elements()?
            .iter()
            .try_for_each(|item| flatten(item, items)),
        Form::Opaque => None,
        _ => (items.len() < LONGEST_LIST).then(|| items.push(term.clone())),
    }
}

fn length(term: &Term) -> Option<usize> {
    match &term.form {
        Form::List(items) => Some(items.len()),
        Form::Map(entries) => Some(entries.len()),
        _ => None,
    }
}

fn scalar(name: &str, arguments: &[Term]) -> Option<Value> {
    let texts = |list: &Term| -> Option<Vec<String>> {
        let items = list.elements()?;
        items
            .iter()
            .map(|item| Some(item.text()?.to_owned()))
            .collect()
    };
    Some(match (name, arguments) {
        ("length", [whole]) => Value::Number(length(whole)?.to_string().into()),
        ("lower", [text]) => Value::string(&text.text()?.to_lowercase()),
        ("upper", [text]) => Value::string(&text.text()?.to_uppercase()),
        ("contains", [list, item]) => Value::Bool(texts(list)?.contains(&item.text()?.to_owned())),
        ("can", [value]) if value.has_shape() => Value::Bool(!matches!(value.form, Form::Absent)),
        _ => return None,
    })
}

pub fn operate(operator: BinaryOperator, left: Term, right: Term) -> Term {
    match operated(operator, &left, &right) {
        Some(value) => Term::worked(value, operator.as_str(), vec![left, right]),
        None => Term::opaque(operator.as_str(), vec![left, right]),
    }
}

fn operated(operator: BinaryOperator, left: &Term, right: &Term) -> Option<Value> {
    let are_equal = || {
        let is_plain = |term: &Term| matches!(term.form, Form::Absent | Form::Scalar(_));
        let is_decided =
            left.has_shape() && right.has_shape() && (is_plain(left) || is_plain(right));
        is_decided.then_some(left.digest == right.digest)
    };
    let truths = [left.truth(), right.truth()];
    let decided_by = |truth: bool| match truths.contains(&Some(truth)) {
        true => Some(truth),
        false => (!truths.contains(&None)).then_some(!truth),
    };
    let numbers = || {
        Some((
            left.text()?.parse::<i64>().ok()?,
            right.text()?.parse::<i64>().ok()?,
        ))
    };
    let number = |work: fn(i64, i64) -> Option<i64>| {
        let (left, right) = numbers()?;
        Some(Value::Number(work(left, right)?.to_string().into()))
    };
    let order = || numbers().map(|(left, right)| left.cmp(&right));
    Some(Value::Bool(match operator {
        BinaryOperator::Eq => are_equal()?,
        BinaryOperator::NotEq => !are_equal()?,
        BinaryOperator::And => decided_by(false)?,
        BinaryOperator::Or => decided_by(true)?,
        BinaryOperator::Less => order()?.is_lt(),
        BinaryOperator::LessEq => order()?.is_le(),
        BinaryOperator::Greater => order()?.is_gt(),
        BinaryOperator::GreaterEq => order()?.is_ge(),
        BinaryOperator::Plus => return number(i64::checked_add),
        BinaryOperator::Minus => return number(i64::checked_sub),
        BinaryOperator::Mul => return number(i64::checked_mul),
        BinaryOperator::Mod => return number(i64::checked_rem),
        BinaryOperator::Div => return None,
    }))
}
