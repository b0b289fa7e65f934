//! The instances of a block, their arguments, and the modules that calls lead to.

use std::collections::BTreeMap;
use std::rc::Rc;

use hcl_edit::structure::Block;
use whyplan_plan::{Address, Key, ModuleStep, Text, is_local_source};

use super::code::{self, Blocks, Code, InFile, block_key};
use super::context::{Context, Scope, Side};
use crate::edits::reach::Doubt;
use crate::edits::term::{Form, Term};

const META_ARGUMENTS: &[&str] = &[
    "count",
    "for_each",
    "depends_on",
    "provider",
    "providers",
    "lifecycle",
    "provisioner",
    "connection",
];
const MOST_INSTANCES: usize = 10_000;
const DEEPEST_MODULE: usize = 64;

#[derive(Clone)]
pub enum Repetition {
    Count(Term),
    /// A map. A set's elements are their own keys.
    Each(Term),
}

impl Repetition {
    pub fn key_of(&self, key: &Term) -> Option<Key> {
        match self {
            Self::Count(_) => Some(Key::Index(key.text()?.parse().ok()?)),
            Self::Each(_) => Some(Key::Name(key.text()?.into())),
        }
    }

    pub fn has(&self, key: Option<&Key>) -> Term {
        let (has, term) = match (self, key) {
            (Self::Count(count), Some(Key::Index(index))) => (
                count
                    .text()
                    .and_then(|text| text.parse().ok())
                    .map(|count: usize| *index < count),
                count,
            ),
            (Self::Each(map), Some(Key::Name(name))) if map.has_shape() => {
                let entry = map.part(name);
                let has = !matches!(entry.form, Form::Absent);
                return Term::switch(has).chosen("has", vec![entry, map.clone()]);
            }
            (Self::Each(map), Some(Key::Name(_))) => (None, map),
            (Self::Count(term) | Self::Each(term), _) => (Some(false), term),
        };
        match has {
            Some(has) => Term::switch(has).chosen("has", vec![term.clone()]),
            None => Term::loose("has", vec![term.clone()]),
        }
    }
}

impl<'a> Side<'a> {
    pub fn root(&self) -> Option<Rc<Scope<'a>>> {
        self.scope(Vec::new(), || Some((self.code(&self.sources.root)?, None)))
    }

    /// `None` if there is no such call, or its module's sources are missing.
    pub fn child(&self, caller: &Rc<Scope<'a>>, step: &ModuleStep) -> Option<Rc<Scope<'a>>> {
        let modules = [&caller.modules[..], std::slice::from_ref(step)].concat();
        let names: Vec<&str> = modules.iter().map(|step| step.name.as_str()).collect();
        self.scope(modules.clone(), || {
            let blocks = caller.code.blocks(&format!("module.{}", step.name));
            let source = code::argument(blocks, "source")?.1.as_str()?;
            let folder =
                self.sources
                    .module_folder(&caller.code.folder, &names.join("."), source)?;
            let code = self
                .code(&folder)
                .filter(|_code| names.len() <= DEEPEST_MODULE)?;
            let context = self.context(caller, blocks, &step.name, step.key.as_ref());
            Some((code, Some(context)))
        })
    }

    /// The arguments of a call, for a module whose sources are missing.
    pub fn call(&self, caller: &Rc<Scope<'a>>, step: &ModuleStep) -> Term {
        let key = step
            .key
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        caller.remembered(&format!("call {}{key}", step.name), || {
            let blocks = caller.code.blocks(&format!("module.{}", step.name));
            let body = self.body(
                blocks,
                &self.context(caller, blocks, &step.name, step.key.as_ref()),
            );
            // A local module's files may be among those that the edit changes.
            let source = code::argument(blocks, "source").and_then(|source| source.1.as_str());
            match source.is_none_or(is_local_source) {
                true => body.doubted(Doubt::Unseen),
                false => body,
            }
        })
    }

    /// What chooses the release of a module that is not local.
    pub fn release(&self, caller: &Rc<Scope<'a>>, name: &str) -> Term {
        let blocks = caller.code.blocks(&format!("module.{name}"));
        let arguments = ["version", "source"]
            .into_iter()
            .filter_map(|name| code::argument(blocks, name));
        let terms = arguments.map(|argument| self.value(&argument, &Context::of(caller)));
        Term::list(terms.filter(|term| !term.text().is_some_and(is_local_source)))
    }

    pub fn resource_body(&self, scope: &Rc<Scope<'a>>, address: &Address) -> Option<Term> {
        let block = block_key(address);
        let blocks = Some(scope.code.blocks(&block)).filter(|blocks| !blocks.is_empty())?;
        let body = || {
            self.body(
                blocks,
                &self.context(scope, blocks, &block, address.key.as_ref()),
            )
        };
        Some(scope.remembered(&format!("body {address}"), body))
    }

    /// `name` tells the block from the others of its module.
    pub fn repetition(
        &self,
        scope: &Rc<Scope<'a>>,
        blocks: &Blocks<'a>,
        name: &str,
    ) -> Option<Repetition> {
        let (context, name) = (Context::of(scope), format!("repetition {name}"));
        if let Some(count) = code::argument(blocks, "count") {
            return Some(Repetition::Count(
                scope.remembered(&name, || self.value(&count, &context)),
            ));
        }
        let each = code::argument(blocks, "for_each")?;
        Some(Repetition::Each(scope.remembered(&name, || {
            let collection = self.value(&each, &context);
            let Form::List(_) = collection.form else {
                return collection;
            };
            let entry = |item: Term| Some((Text::from(item.text()?), item));
            let items = collection.elements().unwrap_or_default().into_iter();
            match items.map(entry).collect::<Option<Vec<_>>>() {
                Some(entries) => Term::map(entries).chosen("set", vec![collection]),
                None => Term::opaque("set", vec![collection]),
            }
        })))
    }

    /// What a reference to a whole block gives.
    pub(super) fn instances(
        &self,
        repetition: Option<Repetition>,
        one: impl Fn(Option<Key>) -> Term,
    ) -> Term {
        let one = |key| self.bounded(|| one(key));
        let (known, term) = match repetition {
            None => return one(None),
            Some(Repetition::Count(count)) => {
                let number = count.text().and_then(|text| text.parse().ok());
                let indexes = number
                    .filter(|number| *number <= MOST_INSTANCES)
                    .map(|number| 0..number);
                (
                    indexes.map(|all| Term::list(all.map(|index| one(Some(Key::Index(index)))))),
                    count,
                )
            }
            Some(Repetition::Each(map)) => {
                let entry = |key: &Text| (key.clone(), one(Some(Key::Name(key.clone()))));
                match &map.form {
                    Form::Map(entries) => (Some(Term::map(entries.keys().map(entry))), map),
                    _ => (None, map),
                }
            }
        };
        match known {
            Some(all) => all.chosen("instances", vec![term]),
            None => Term::loose("instances", vec![one(None), term]),
        }
    }

    /// The arguments and nested blocks. A later block overrides an earlier one.
    pub fn body(&self, blocks: &Blocks<'a>, context: &Context<'a>) -> Term {
        let mut entries = BTreeMap::new();
        for block in blocks {
            entries.extend(self.settings(block, context, META_ARGUMENTS));
        }
        Term::map(entries)
    }

    fn settings(
        &self,
        InFile(file, block): &InFile<'a, Block>,
        context: &Context<'a>,
        left_out: &[&str],
    ) -> BTreeMap<Text, Term> {
        let mut nested = BTreeMap::<Text, Vec<Term>>::new();
        let mut controls = BTreeMap::<Text, Vec<Term>>::new();
        for inner in block
            .body
            .blocks()
            .filter(|inner| !left_out.contains(&inner.ident.as_str()))
        {
            let inner = InFile(file.clone(), inner);
            match (inner.1.ident.as_str(), inner.1.labels.first()) {
                ("dynamic", Some(name)) => {
                    let (made, collection) = self.dynamic(inner, name, context);
                    nested.entry(name.as_str().into()).or_default().extend(made);
                    controls
                        .entry(name.as_str().into())
                        .or_default()
                        .push(collection);
                }
                (name, _) => nested
                    .entry(name.into())
                    .or_default()
                    .push(self.nested(&inner, context)),
            }
        }
        let lists = nested.into_iter().map(|(name, blocks)| {
            let list = if blocks.is_empty() {
                Term::of(Form::Absent)
            } else {
                Term::list(blocks)
            };
            let list = list.chosen("blocks", controls.remove(&name).unwrap_or_default());
            (name, list)
        });
        let arguments = block
            .body
            .attributes()
            .filter(|argument| !left_out.contains(&argument.key.as_str()));
        let arguments = arguments.map(|argument| {
            let value = self.value(&InFile(file.clone(), &argument.value), context);
            (argument.key.as_str().into(), value)
        });
        lists.chain(arguments).collect()
    }

    fn nested(&self, block: &InFile<'a, Block>, context: &Context<'a>) -> Term {
        self.bounded(|| Term::map(self.settings(block, context, &[])).on(block.lines()))
    }

    /// The blocks that it makes, and what it makes them from.
    fn dynamic(
        &self,
        block: InFile<'a, Block>,
        name: &str,
        context: &Context<'a>,
    ) -> (Vec<Term>, Term) {
        let blocks = [block];
        let (Some(each), [content]) = (
            code::argument(&blocks, "for_each"),
            &code::nested(&blocks, "content")[..],
        ) else {
            return (Vec::new(), Term::of(Form::Absent));
        };
        let iterator = code::argument(&blocks, "iterator").and_then(|name| name.1.as_variable());
        let name = iterator.map_or(name, |iterator| iterator.as_str());
        let collection = self.value(&each, context);
        let make = |entry| self.nested(content, &context.clone().with_entry(name, entry));
        let made = match self.entries(&collection) {
            Some(entries) => entries.into_iter().map(make).collect(),
            None => {
                let any = Term::opaque("element", vec![collection.clone()]);
                vec![Term::opaque(
                    "dynamic",
                    vec![make((any.clone(), any)), collection.clone()],
                )]
            }
        };
        (made, collection)
    }

    fn context(
        &self,
        scope: &Rc<Scope<'a>>,
        blocks: &Blocks<'a>,
        name: &str,
        key: Option<&Key>,
    ) -> Context<'a> {
        let context = Context::of(scope);
        let any = |term: &Term| Term::loose("element", vec![term.clone()]);
        let counted = |index| Term::map([("index".into(), index)]);
        match (self.repetition(scope, blocks, name), key) {
            (None, _) => context,
            (Some(Repetition::Count(_)), Some(Key::Index(index))) => {
                context.with("count", counted(Term::count(*index)))
            }
            (Some(Repetition::Count(count)), _) => context.with("count", counted(any(&count))),
            (Some(Repetition::Each(map)), Some(Key::Name(key))) => {
                context.with_entry("each", (Term::string(key), map.part(key)))
            }
            (Some(Repetition::Each(map)), _) => context.with_entry("each", (any(&map), any(&map))),
        }
    }

    fn scope(
        &self,
        modules: Vec<ModuleStep>,
        open: impl FnOnce() -> Option<(Rc<Code<'a>>, Option<Context<'a>>)>,
    ) -> Option<Rc<Scope<'a>>> {
        if let Some(known) = self.scopes.borrow().get(&modules) {
            return known.clone();
        }
        let scope = open().map(|(code, caller)| Rc::new(Scope::new(modules.clone(), code, caller)));
        self.scopes.borrow_mut().insert(modules, scope.clone());
        scope
    }

    fn code(&self, folder: &str) -> Option<Rc<Code<'a>>> {
        let open = || Code::open(self.edit, self.sources, self.number, folder).map(Rc::new);
        let mut codes = self.codes.borrow_mut();
        codes.entry(folder.to_owned()).or_insert_with(open).clone()
    }
}
