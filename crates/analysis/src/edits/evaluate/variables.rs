//! Where a variable gets its value: the caller, a file, its default, or somewhere unseen.

use std::rc::Rc;

use hcl_edit::expr::{Expression, ObjectKey};
use whyplan_plan::{ChangedLine, SourceKind, SourceText, Value, paths};

use super::code::{self, File, InFile};
use super::context::{Context, Scope, Side, VariableFiles};
use crate::edits::reach::Doubt;
use crate::edits::term::{Form, Label, Lines, Term};

/// The most files that are tried as `-var-file`.
const MOST_TRIED: usize = 50;
/// A longer list is taken to agree, since a set has no order to compare it by.
const LONGEST_COMPARED: usize = 100;

impl<'a> Side<'a> {
    pub(super) fn variable(&self, scope: &Rc<Scope<'a>>, name: &str) -> Term {
        let full_name = format!("var.{name}");
        scope.remembered(&full_name, || {
            let (declaration, inside) = (
                scope.code.blocks(&format!("variable.{name}")),
                Context::of(scope),
            );
            let default = || Some(self.value(&code::argument(declaration, "default")?, &inside));
            let mut value = match scope.modules.last().zip(scope.caller.as_ref()) {
                None => self.root_variable(scope, name, default()),
                Some((step, caller)) => {
                    let call = caller.scope.code.blocks(&format!("module.{}", step.name));
                    let given = code::argument(call, name).map(|given| self.value(&given, caller));
                    let refuses_null = code::argument(declaration, "nullable")
                        .is_some_and(|flag| flag.1.as_bool() == Some(false));
                    let given = given.filter(|given| !(refuses_null && given.is_null()));
                    let value = given
                        .or_else(default)
                        .unwrap_or_else(|| Term::of(Form::Absent));
                    match caller.scope.code.is_partial {
                        true => value.chosen("partly", Vec::new()).doubted(Doubt::Unseen),
                        false => value,
                    }
                }
            };
            if let Some(InFile(file, shape)) = code::argument(declaration, "type") {
                value = self.with_defaults(value, &InFile(file, shape), &inside);
            }
            let value = value.via(Label::Name(scope.qualified(&full_name)), Vec::new());
            if code::is_sensitive(declaration) {
                value.secret()
            } else {
                value
            }
        })
    }

    fn root_variable(&self, root: &Rc<Scope<'a>>, name: &str, default: Option<Term>) -> Term {
        let files = self
            .variable_files
            .get_or_init(|| self.find_variable_files(root));
        let assigned =
            |file: &Rc<File<'a>>| Some(self.value(&file.argument(name)?, &Context::of(root)));
        let usual = files.used.iter().rev().find_map(assigned).or(default);
        let mut candidates: Vec<Term> = usual
            .into_iter()
            .chain(files.possible.iter().filter_map(assigned))
            .collect();
        let unseen = self.unseen_assignments(name);
        let is_overridden = match (self.plan.variables.get(name), &candidates[..]) {
            (Some(given), [only]) => self.number == 1 && !agrees(only, given),
            (_, candidates) => candidates.is_empty(),
        };
        let value = match (candidates.len(), unseen.is_empty()) {
            (_, false) => Term::opaque("given", vec![Term::unseen(self.number, unseen)]),
            (1, true) => candidates.remove(0).chosen("given", Vec::new()),
            _ => Term::loose("given", candidates),
        };
        match (files.has_broken, is_overridden) {
            (true, _) => value.doubted(Doubt::Unseen),
            (false, true) => value.doubted(Doubt::Variable(name.into())),
            (false, false) => value,
        }
    }

    /// Changed lines that set the variable in a file which is not evaluated, such as Terragrunt's
    /// inputs, a workflow, or a `.tfvars` file that the sources lack.
    fn unseen_assignments(&self, name: &str) -> Lines {
        let spellings = [format!("TF_VAR_{name}"), format!("{name}=")];
        let sets = |line: &&Rc<ChangedLine>| {
            let mut keys = line.block.iter().flatten().take(1).chain(&line.keys);
            let is_spelled = |side| {
                spellings
                    .iter()
                    .any(|spelling| line.text(side).contains(spelling))
            };
            let is_assignment = SourceKind::of_name(&line.file).is_some() || line.is_hcl();
            let may_be_inside = line.block.is_none() && line.is_hcl();
            let is_flag =
                |side| line.text(side).contains("VAR_") || line.text(side).contains("-var");
            !line.is_cosmetic
                && ((is_assignment && (may_be_inside || keys.any(|key| key == name)))
                    || (0..2).any(|side| is_flag(side) && is_spelled(side)))
        };
        let files = self.edit.files.iter().filter(|file| {
            let is_code = SourceKind::of_name(&file.name).is_some_and(|kind| !kind.is_variables());
            let is_elsewhere = file.path.as_ref().is_some_and(|path| {
                !paths::is_inside(path, &self.sources.root)
                    && !paths::is_inside(&self.sources.root, paths::folder(path))
            });
            let is_of_other_stack = is_elsewhere && file.name.ends_with("terraform.tfvars");
            !file.is_shown && !is_code && !is_of_other_stack
        });
        files
            .flat_map(|file| &file.lines)
            .filter(sets)
            .cloned()
            .collect()
    }

    fn find_variable_files(&self, root: &Rc<Scope<'a>>) -> VariableFiles<'a> {
        let is_automatic = |file: &SourceText| {
            file.name().starts_with("terraform.tfvars") || file.name().contains(".auto.tfvars")
        };
        let mut automatic = self.edit.files_in(self.number, &self.sources.root);
        automatic.retain(|file| file.kind.is_variables() && is_automatic(file));
        tiny_sort::stable::sort_by_key(&mut automatic, |file| {
            (file.name().contains(".auto."), file.name())
        });
        let open = |file: &'a SourceText| File::open(self.edit, self.number, file);
        let mut files = VariableFiles {
            used: automatic.iter().copied().filter_map(open).collect(),
            ..VariableFiles::default()
        };
        files.has_broken = files.used.len() < automatic.len();

        let (sources, edit) = (self.sources, self.edit);
        let others = sources.tree.files().map(|file| &**file);
        let others = others.filter(|file| file.kind.is_variables() && !is_automatic(file));
        let mut others: Vec<&SourceText> = others
            .filter(|file| self.may_be_given(file, root))
            .collect();
        tiny_sort::stable::sort_by_key(&mut others, |file| {
            !paths::is_inside(&file.path, &sources.root)
        });
        others.truncate(MOST_TRIED);
        let on_this_side = |file: &&'a SourceText| {
            let mut beside = edit
                .files_in(self.number, paths::folder(&file.path))
                .into_iter();
            open(beside.find(|other| other.path == file.path)?)
        };
        let is_settled = others.len() == 1 || !self.plan.variables.is_empty();
        let chosen = if is_settled {
            &mut files.used
        } else {
            &mut files.possible
        };
        chosen.extend(others.iter().filter_map(on_this_side));
        files
    }

    /// Whether each variable that the file sets, and that the plan shows, has that value.
    fn may_be_given(&self, source: &'a SourceText, root: &Rc<Scope<'a>>) -> bool {
        let Some(file) = File::open(self.edit, 1, source) else {
            return false;
        };
        let fits = |(name, given): (&str, &Value)| {
            Some(agrees(
                &self.value(&file.argument(name)?, &Context::of(root)),
                given,
            ))
        };
        let verdicts: Vec<bool> = self.plan.variables.iter().filter_map(fits).collect();
        self.plan.variables.is_empty() || (!verdicts.is_empty() && !verdicts.contains(&false))
    }

    /// Fills in what `optional(TYPE, DEFAULT)` gives.
    fn with_defaults(
        &self,
        value: Term,
        InFile(file, shape): &InFile<'a, Expression>,
        context: &Context<'a>,
    ) -> Term {
        let Some(call) = shape.as_func_call().filter(|_call| has_defaults(shape)) else {
            return value;
        };
        let inner = |value, shape| self.with_defaults(value, &InFile(file.clone(), shape), context);
        let filled = match (
            call.name.name.as_str(),
            call.args.get(0),
            call.args.get(1),
            &value.form,
        ) {
            ("optional", Some(shape), Some(default), _) if value.is_null() => {
                inner(self.value(&InFile(file.clone(), default), context), shape)
            }
            ("optional", Some(shape), ..) => return inner(value, shape),
            (_, _, _, Form::Opaque | Form::Object(_)) => {
                let shape =
                    Term::string(&code::spelling(shape).keys.join(",")).on(file.lines(*shape));
                return Term::loose("defaults", vec![value, shape]);
            }
            ("object", Some(Expression::Object(shapes)), _, Form::Map(entries)) => {
                let mut entries = (**entries).clone();
                entries
                    .iter_mut()
                    .for_each(|(key, entry)| *entry = value.part(key));
                for (key, shape) in shapes {
                    if let ObjectKey::Ident(name) = key {
                        entries.insert(name.as_str().into(), inner(value.part(name), shape.expr()));
                    }
                }
                Term::map(entries)
            }
            ("map", Some(shape), _, Form::Map(entries)) => Term::map(
                entries
                    .keys()
                    .map(|key| (key.clone(), inner(value.part(key), shape))),
            ),
            (_, Some(shape), _, Form::List(_)) => Term::list(
                value
                    .elements()
                    .into_iter()
                    .flatten()
                    .map(|item| inner(item, shape)),
            ),
            _ => return value,
        };
        filled.chosen("defaults", vec![value])
    }
}

fn has_defaults(shape: &Expression) -> bool {
    match shape {
        Expression::FuncCall(call) => call.args.len() == 2 || call.args.iter().any(has_defaults),
        Expression::Object(shapes) => shapes.iter().any(|(_, shape)| has_defaults(shape.expr())),
        _ => false,
    }
}

/// The plan's value has the variable's type, and so may have more entries and another order.
fn agrees(term: &Term, given: &Value) -> bool {
    match &term.form {
        Form::Scalar(value) => value.is_null() || value.text() == given.text(),
        Form::Map(entries) => entries
            .iter()
            .all(|(key, entry)| agrees(entry, given.attribute(key))),
        Form::List(items) => {
            let is_among = |item: &Term| given.items().iter().any(|other| agrees(item, other));
            items.len() > LONGEST_COMPARED
                || (items.len() >= given.items().len() && items.iter().all(is_among))
        }
        Form::Absent | Form::Object(_) | Form::Opaque => true,
    }
}
