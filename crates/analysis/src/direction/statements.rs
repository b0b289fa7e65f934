//! Reads grants of any shape as statements: who may do what, on what, on which conditions.

use whyplan_knowledge::{Common, Grant, Term};
use whyplan_plan::{Text, Value};

use super::leaves;
use crate::content;

#[derive(Debug, Clone, Default)]
pub struct Statement {
    /// Who, what, and on what. Each has at least one item.
    pub fields: [Vec<Item>; 3],
    pub conditions: Vec<Test>,
    pub denies: bool,
    /// The input hides whether it allows or denies.
    pub hides_effect: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    /// In which `*` is any text.
    Name(Value),
    /// The first, less the others.
    Except(Value, Vec<Value>),
    /// The statement has no such field, or the input hides it because it stays.
    Unstated,
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    pub operator: Text,
    pub key: Value,
    pub values: Vec<Value>,
}

pub fn reads(shape: &Grant, attribute: &str) -> bool {
    if !shape.block.is_empty() {
        return leaves::top(&shape.block) == attribute;
    }
    let lists = [
        &shape.who,
        &shape.what,
        &shape.except,
        &shape.on,
        &shape.conditions,
    ];
    lists
        .into_iter()
        .flatten()
        .any(|path| leaves::top(path) == attribute)
}

pub fn of_shape(shape: &Grant, object: &Value) -> Vec<Statement> {
    if shape.hcl {
        let value = object.attribute(&shape.block);
        return of_hcl(shape, value).unwrap_or_default();
    }
    let statement = |block: &Value| {
        let all_at = |paths: &[Term]| -> Vec<Value> {
            paths
                .iter()
                .flat_map(|path| leaves::at(block, path))
                .collect()
        };
        let is_emptied = |paths: &[Term]| {
            !paths.is_empty()
                && all_at(paths).is_empty()
                && !paths
                    .iter()
                    .any(|path| block.attribute(leaves::top(path)).any(&Value::is_hidden))
        };
        if is_emptied(&shape.who) || is_emptied(&shape.what) {
            return None;
        }
        let mut fields = [&shape.who, &shape.what, &shape.on].map(|paths| items(all_at(paths)));
        let except: Vec<Value> = all_at(&shape.except)
            .into_iter()
            .filter(|value| !value.is_hidden())
            .collect();
        for item in fields[1].iter_mut().filter(|_item| !except.is_empty()) {
            if let Item::Name(name) = item {
                *item = Item::Except(name.clone(), except.clone());
            }
        }
        let shown = all_at(&shape.conditions)
            .into_iter()
            .filter(|value| !value.is_hidden());
        let test = |key| Test {
            operator: Text::default(),
            key,
            values: Vec::new(),
        };
        Some(Statement {
            fields,
            conditions: shown.map(test).collect(),
            denies: shape
                .denies_if
                .as_ref()
                .is_some_and(|test| test.holds(block) == Some(true)),
            hides_effect: false,
        })
    };
    let blocks = leaves::at(object, &shape.block);
    blocks
        .iter()
        .filter(|block| !block.is_hidden())
        .filter_map(statement)
        .collect()
}

/// The statements of every policy document in `value`.
pub fn of_policies(value: &Value, common: &Common) -> Vec<Statement> {
    let mut found = Vec::new();
    let (key, is_secret) = (&common.policy.statements, value.any(&Value::is_sensitive));
    for holder in policies(value, key) {
        let statements = leaves::at(&leaves::marked(holder, is_secret), key);
        found.extend(
            statements
                .iter()
                .filter(|one| one.as_map().is_some())
                .map(|one| of_policy(one, common)),
        );
    }
    found
}

pub fn policies<'v>(value: &'v Value, key: &str) -> Vec<&'v Value> {
    let may_be_policy = match value.plain() {
        Value::Json(..) => true,
        Value::String(text) => text.contains(key),
        Value::List(items) => return items.iter().flat_map(|item| policies(item, key)).collect(),
        Value::Map(map) => {
            return map
                .iter()
                .flat_map(|(_, entry)| policies(entry, key))
                .collect();
        }
        _ => false,
    };
    let has_key = || {
        content::document(value).is_some_and(|document| {
            document
                .value
                .as_map()
                .is_some_and(|map| map.get(key).is_some())
        })
    };
    Vec::from_iter((may_be_policy && has_key()).then_some(value))
}

fn of_policy(statement: &Value, common: &Common) -> Statement {
    let is_secret = statement.is_sensitive();
    let names_in = |value: &Value| {
        let mut names = Vec::new();
        value.for_each_leaf(&mut |_path, leaf| {
            names.extend((!leaf.is_empty()).then(|| leaves::marked(leaf, is_secret)))
        });
        names
    };
    let field = |[name, negated]: &[String; 2]| {
        let mut left_out = names_in(statement.attribute(negated));
        left_out.retain(|name| name.text().is_some());
        match left_out.is_empty() {
            true => items(names_in(statement.attribute(name))),
            false => vec![Item::Except(Value::string("*"), left_out)],
        }
    };
    let mut conditions = Vec::new();
    for (operator, tests) in statement.attribute(&common.policy.conditions).entries() {
        for (key, values) in tests.entries().filter(|(_, values)| !values.is_null()) {
            let key = leaves::marked(&Value::string(key), is_secret);
            conditions.push(Test {
                operator: operator.into(),
                key,
                values: names_in(values),
            });
        }
    }
    let denies = common.policy.denies_if.holds(statement);
    Statement {
        fields: common.access.policy_fields.each_ref().map(field),
        conditions,
        denies: denies == Some(true),
        hides_effect: denies.is_none(),
    }
}

fn of_hcl(shape: &Grant, value: &Value) -> Option<Vec<Statement>> {
    let body = hcl_edit::parser::parse_body(value.as_str()?).ok()?;
    let name = |text: &str| leaves::marked(&Value::string(text), value.is_sensitive());
    let statement = |block: &hcl_edit::structure::Block| {
        let listed = block
            .body
            .get_attribute(shape.what.first()?)?
            .value
            .as_array()?;
        let what: Vec<Value> = listed
            .iter()
            .filter_map(|item| item.as_str())
            .map(name)
            .collect();
        let whole = Value::Map(
            vec![(
                shape.what.first()?.as_str().into(),
                Value::List(what.clone()),
            )]
            .into(),
        );
        Some(Statement {
            fields: [Vec::new(), what, vec![name(block.labels.first()?.as_str())]].map(items),
            denies: shape
                .denies_if
                .as_ref()
                .is_some_and(|test| test.holds(&whole) == Some(true)),
            ..Statement::default()
        })
    };
    Some(body.blocks().filter_map(statement).collect())
}

fn items(values: Vec<Value>) -> Vec<Item> {
    let item = |value: Value| match value.text() {
        Some(_) => Some(Item::Name(value)),
        None => value.is_unknown().then_some(Item::Unknown),
    };
    let found: Vec<Item> = values.into_iter().filter_map(item).collect();
    if found.is_empty() {
        vec![Item::Unstated]
    } else {
        found
    }
}
