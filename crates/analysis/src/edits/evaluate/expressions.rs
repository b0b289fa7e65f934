//! Works an expression out.

use std::collections::BTreeMap;

use hcl_edit::expr::{
    Expression, ForExpr, FuncCall, Object, ObjectKey, TraversalOperator, UnaryOperator,
};
use hcl_edit::template::{Directive, Element, Template};
use whyplan_plan::{Text, Value};

use super::code::{File, InFile};
use super::context::{Context, Side};
use super::functions::{self, LONGEST_TEXT};
use crate::edits::term::{Form, Term};

const EXACT_DIGITS: usize = 15;

/// One step of a traversal.
pub(super) enum Access {
    Name(Text),
    Index(Term),
    Splat,
}

/// Evaluates the expressions of one file in one context.
#[derive(Clone, Copy)]
struct Reader<'r, 'a> {
    side: &'r Side<'a>,
    file: &'r File<'a>,
    context: &'r Context<'a>,
}

impl<'a> Side<'a> {
    pub fn value(
        &self,
        InFile(file, expression): &InFile<'a, Expression>,
        context: &Context<'a>,
    ) -> Term {
        let reader = Reader {
            side: self,
            file,
            context,
        };
        reader.term(expression)
    }

    pub(super) fn accessed(&self, mut term: Term, accesses: &[Access]) -> Term {
        for (position, access) in accesses.iter().enumerate() {
            term = match access {
                Access::Name(name) => term.part(name),
                Access::Index(key) => match key.text() {
                    Some(text) => term.part(text).chosen("index", vec![key.clone()]),
                    None => Term::loose("index", vec![term, key.clone()]),
                },
                Access::Splat if matches!(term.form, Form::List(_)) => {
                    let Some(entries) = self.entries(&term) else {
                        return Term::opaque("splat", vec![term]);
                    };
                    let rest = &accesses[position + 1..];
                    return Term::list(
                        entries
                            .into_iter()
                            .map(|(_, item)| self.accessed(item, rest)),
                    );
                }
                Access::Splat if term.is_null() => {
                    return Term::list([]).chosen("splat", vec![term]);
                }
                Access::Splat if term.has_shape() => {
                    return Term::list([self.accessed(term, &accesses[position + 1..])]);
                }
                Access::Splat => Term::opaque("splat", vec![term]),
            };
        }
        term
    }
}

impl Reader<'_, '_> {
    fn term(self, expression: &Expression) -> Term {
        let term = self.side.bounded(|| self.unplaced(expression));
        let lines = self.file.lines(expression);
        match expression {
            // What it leads to has lines of its own, and is used elsewhere too.
            Expression::Traversal(_) | Expression::Variable(_) => {
                term.chosen("use", Vec::new()).on(lines)
            }
            Expression::Parenthesis(_) => term,
            _ => term.on(lines),
        }
    }

    fn unplaced(self, expression: &Expression) -> Term {
        match expression {
            Expression::Null(_) => Term::scalar(Value::Null),
            Expression::Bool(truth) => Term::switch(*truth.value()),
            Expression::Number(number) => {
                // The parser rounds a long number, so two that differ would pass for one.
                let rounded = number.value().to_string();
                let written = number
                    .as_repr()
                    .filter(|_written| rounded.len() > EXACT_DIGITS);
                Term::scalar(Value::Number(
                    written.map_or(&*rounded, |written| written).into(),
                ))
            }
            Expression::String(text) => Term::string(text.value()),
            Expression::Array(items) => Term::list(items.iter().map(|item| self.term(item))),
            Expression::Object(object) => self.object(object),
            Expression::StringTemplate(template) => self.template(template),
            Expression::HeredocTemplate(heredoc) => self.template(&heredoc.template),
            Expression::Parenthesis(inside) => self.term(inside.inner()),
            Expression::Variable(name) => self.side.reference(name, &[], self.context),
            Expression::Traversal(traversal) => {
                let operators = traversal.operators.iter();
                let accesses: Vec<Access> = operators.map(|step| self.access(step)).collect();
                match traversal.expr.as_variable() {
                    Some(root) => self.side.reference(root, &accesses, self.context),
                    None => self.side.accessed(self.term(&traversal.expr), &accesses),
                }
            }
            Expression::Conditional(choice) => {
                let (condition, branches) = (
                    self.term(&choice.cond_expr),
                    [&choice.false_expr, &choice.true_expr],
                );
                match condition.truth() {
                    Some(truth) => self
                        .term(branches[usize::from(truth)])
                        .chosen("if", vec![condition]),
                    None => Term::loose(
                        "if",
                        vec![condition, self.term(branches[1]), self.term(branches[0])],
                    ),
                }
            }
            Expression::FuncCall(call) => self.call(call),
            Expression::UnaryOp(operation) => {
                let (operator, operand) = (*operation.operator.value(), self.term(&operation.expr));
                match (operator, operand.truth()) {
                    (UnaryOperator::Not, Some(truth)) => {
                        Term::worked(Value::Bool(!truth), "!", vec![operand])
                    }
                    _ => Term::opaque(operator.as_str(), vec![operand]),
                }
            }
            Expression::BinaryOp(operation) => functions::operate(
                *operation.operator.value(),
                self.term(&operation.lhs_expr),
                self.term(&operation.rhs_expr),
            ),
            Expression::ForExpr(comprehension) => self.comprehension(comprehension),
        }
    }

    fn access(self, operator: &TraversalOperator) -> Access {
        match operator {
            TraversalOperator::GetAttr(name) => Access::Name(name.as_str().into()),
            TraversalOperator::LegacyIndex(index) => {
                Access::Index(Term::string(&index.value().to_string()))
            }
            TraversalOperator::Index(key) => Access::Index(self.term(key)),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Access::Splat,
        }
    }

    fn object(self, object: &Object) -> Term {
        let entries = object.iter().map(|(key, entry)| {
            let key = match key {
                ObjectKey::Ident(name) => Term::string(name),
                ObjectKey::Expression(key) => self.term(key),
            };
            (key, self.term(entry.expr()))
        });
        keyed(entries.collect(), false)
    }

    fn call(self, call: &FuncCall) -> Term {
        let mut arguments: Vec<Term> = call
            .args
            .iter()
            .map(|argument| self.term(argument))
            .collect();
        let name = call.name.name.as_str();
        if call.args.expand_final() {
            let Some(spread) = arguments.last().and_then(Term::elements) else {
                return Term::opaque(name, arguments);
            };
            arguments.pop();
            arguments.extend(spread);
        }
        if name == "templatefile" || name.starts_with("file") {
            let read = arguments.first().map(|path| self.side.file_at(path));
            arguments.extend(read);
        }
        let sizes = arguments.iter().map(|argument| match &argument.form {
            Form::List(items) => items.len(),
            Form::Map(entries) => entries.len(),
            _ => 0,
        });
        self.side.spend(sizes.sum());
        functions::call(name, arguments)
    }

    fn template(self, template: &Template) -> Term {
        let parts: Vec<Term> = template
            .iter()
            .map(|element| self.element(element))
            .collect();
        if let ([only], Some(Element::Interpolation(_))) = (&parts[..], template.iter().next()) {
            return only.clone().chosen("interpolation", Vec::new());
        }
        let texts: Option<Vec<&str>> = parts.iter().map(Term::text).collect();
        match texts
            .map(|texts| texts.concat())
            .filter(|text| text.len() <= LONGEST_TEXT)
        {
            Some(text) => Term::worked(Value::string(&text), "interpolation", parts),
            None => Term::opaque("interpolation", parts),
        }
    }

    fn element(self, element: &Element) -> Term {
        let directive = match element {
            Element::Literal(text) => return Term::string(text.value()),
            Element::Interpolation(inside) => return self.term(&inside.expr),
            Element::Directive(directive) => directive,
        };
        match &**directive {
            Directive::If(choice) => {
                let (first, other) = (&choice.if_expr, choice.else_expr.iter());
                let mut parts = vec![self.term(&first.cond_expr), self.template(&first.template)];
                parts.extend(other.map(|other| self.template(&other.template)));
                Term::opaque("if", parts)
            }
            Directive::For(repetition) => {
                let header = &repetition.for_expr;
                let names = header.key_var.iter().chain([&header.value_var]);
                let context = names.fold(self.context.clone(), |context, name| {
                    context.with(name, Term::opaque(name, Vec::new()))
                });
                let body = Reader {
                    context: &context,
                    ..self
                }
                .template(&header.template);
                Term::opaque("for", vec![self.term(&header.collection_expr), body])
            }
        }
    }

    fn comprehension(self, source: &ForExpr) -> Term {
        let collection = self.term(&source.intro.collection_expr);
        let known = self.side.entries(&collection);
        let any = || Term::opaque("element", vec![collection.clone()]);
        let mut is_known = known.is_some();
        let mut made = Vec::new();
        for (key, value) in known.unwrap_or_else(|| vec![(any(), any())]) {
            let mut context = self.context.clone();
            if let Some(name) = &source.intro.key_var {
                context = context.with(name, key.chosen("key", vec![value.clone()]));
            }
            let context = context.with(&source.intro.value_var, value);
            let reader = Reader {
                context: &context,
                ..self
            };
            let condition = source.cond.as_ref().map(|filter| reader.term(&filter.expr));
            let truth = condition.as_ref().map_or(Some(true), Term::truth);
            if truth == Some(false) {
                continue;
            }
            is_known &= truth.is_some();
            let key = source.key_expr.as_ref().map(|key| reader.term(key));
            let (value, condition) = (reader.term(&source.value_expr), Vec::from_iter(condition));
            let value = match truth {
                Some(_) => value.chosen("kept", condition),
                None => Term::opaque("kept", [vec![value], condition].concat()),
            };
            made.push((key.unwrap_or_else(|| Term::of(Form::Absent)), value));
        }
        let result = match source.key_expr {
            Some(_) => keyed(made, source.grouping),
            None => Term::list(made.into_iter().map(|(_, value)| value)),
        };
        match is_known {
            true => result.chosen("for", vec![collection]),
            false => Term::opaque("for", vec![result, collection]),
        }
    }
}

/// A map, if all its keys are known.
fn keyed(entries: Vec<(Term, Term)>, is_grouping: bool) -> Term {
    if entries.iter().any(|(key, _)| key.text().is_none()) {
        let terms = entries.into_iter().flat_map(|(key, value)| [key, value]);
        return Term::opaque("object", terms.collect());
    }
    let mut groups = BTreeMap::<Text, Vec<Term>>::new();
    for (key, mut value) in entries {
        let name = key.text().unwrap_or_default().into();
        if !key.inputs.is_empty() {
            value = value.chosen("entry", vec![key]);
        }
        groups.entry(name).or_default().push(value);
    }
    let entry = |(key, mut values): (Text, Vec<Term>)| match is_grouping {
        true => Some((key, Term::list(values))),
        false => Some((key, values.pop()?)),
    };
    Term::map(groups.into_iter().filter_map(entry))
}
