//! Reads a crate's source, less its tests, into the names and strings that each module holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, Lit, UseTree, Visibility};

use crate::support::root;

/// The segments of a path. A module goes by its path from the crate's root.
pub type Segments = Vec<String>;
pub type Crate = BTreeMap<Segments, Module>;

#[derive(Default)]
pub struct Module {
    pub file: String,
    pub items: BTreeSet<String>,
    /// What each name that `use` brings in stands for.
    pub imports: BTreeMap<String, Vec<Segments>>,
    pub globs: Vec<Segments>,
    pub mentions: Vec<Mention>,
    /// String literals, each with its line.
    pub strings: Vec<(usize, String)>,
}

/// A path, as it is written.
pub struct Mention {
    pub path: Segments,
    pub line: usize,
    pub is_reexport: bool,
}

pub fn files_matching(pattern: &str) -> Vec<PathBuf> {
    let root = glob::Pattern::escape(root().to_str().unwrap());
    let paths = glob::glob(&format!("{root}/{pattern}")).unwrap();
    paths.map(Result::unwrap).collect()
}

pub fn read_crate(src: &Path) -> Crate {
    let folder = src.strip_prefix(root()).unwrap().to_str().unwrap();
    let files = files_matching(&format!("{folder}/**/*.rs"));
    assert!(!files.is_empty(), "{folder}");
    let mut reader = Reader::default();
    for file in files {
        let name = file.strip_prefix(src).unwrap();
        reader.read_file(folder, name, &fs::read_to_string(&file).unwrap());
    }
    reader.finish()
}

/// A crate of these files, each a name and its text.
pub fn sample_crate(files: &[(&str, &str)]) -> Crate {
    let mut reader = Reader::default();
    for (name, text) in files {
        reader.read_file("src", Path::new(name), text);
    }
    reader.finish()
}

#[derive(Default)]
struct Reader {
    modules: Crate,
    test_modules: Vec<Segments>,
    current: Segments,
    file: String,
}

impl Reader {
    /// A file's place tells its module, which also finds those that a macro declares.
    fn read_file(&mut self, folder: &str, name: &Path, text: &str) {
        self.file = format!("{folder}/{}", name.display());
        self.current = name
            .with_extension("")
            .iter()
            .map(|segment| segment.to_str().unwrap().to_owned())
            .collect();
        self.current
            .pop_if(|last| ["lib", "main", "mod"].contains(&last.as_str()));
        let file = syn::parse_file(text).unwrap_or_else(|error| panic!("{}: {error}", self.file));
        if is_for_tests(&file.attrs) {
            self.test_modules.push(self.current.clone());
        }
        self.module();
        self.visit_file(&file);
    }

    fn finish(mut self) -> Crate {
        self.modules
            .retain(|path, _| !self.test_modules.iter().any(|test| path.starts_with(test)));
        self.modules
    }

    fn module(&mut self) -> &mut Module {
        let module = self.modules.entry(self.current.clone()).or_default();
        module.file.clone_from(&self.file);
        module
    }

    fn mention(&mut self, path: Segments, span: Span, is_reexport: bool) {
        self.module().mentions.push(Mention {
            path,
            line: span.start().line,
            is_reexport,
        });
    }

    fn read_use(&mut self, mut path: Segments, tree: &UseTree, is_reexport: bool) {
        let (original, name) = match tree {
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
            UseTree::Glob(_) => return self.module().globs.push(path),
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.read_use(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.read_use(path.clone(), branch, is_reexport);
                }
                return;
            }
        };
        if original != "self" {
            path.push(original.to_string());
        }
        let name = name.unwrap_or_else(|| path.last().unwrap().clone());
        let meanings = self.module().imports.entry(name).or_default();
        meanings.push(path.clone());
        self.mention(path, original.span(), is_reexport);
    }
}

impl Visit<'_> for Reader {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = attributes_and_name(item);
        if let Item::Mod(module) = item {
            self.current.push(module.ident.to_string());
            if is_for_tests(attributes) {
                self.test_modules.push(self.current.clone());
            }
            visit::visit_item(self, item);
            self.current.pop();
        } else if !is_for_tests(attributes) {
            self.module().items.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !is_for_tests(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let is_reexport = !matches!(item.vis, Visibility::Inherited);
        self.read_use(Vec::new(), &item.tree, is_reexport);
    }

    /// Neither `pub(in path)` nor a doc comment uses anything.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if !attribute.path().is_ident("doc") {
            visit::visit_attribute(self, attribute);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|part| part.ident.to_string());
        self.mention(segments.collect(), path.segments[0].ident.span(), false);
        visit::visit_path(self, path);
    }

    fn visit_lit(&mut self, literal: &Lit) {
        let text = match literal {
            Lit::Str(text) => text.value(),
            Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into_owned(),
            _ => return,
        };
        let line = literal.span().start().line;
        self.module().strings.push((line, text));
    }

    /// The input of a macro or an attribute, which is not parsed any further.
    fn visit_token_stream(&mut self, stream: &TokenStream) {
        let tokens: Vec<TokenTree> = stream.clone().into_iter().collect();
        let mut rest = tokens.as_slice();
        while let [token, after @ ..] = rest {
            rest = after;
            match token {
                TokenTree::Group(group) if group.to_string().starts_with("[doc ") => {}
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Literal(literal) => self.visit_lit(&Lit::new(literal.clone())),
                TokenTree::Punct(_) => {}
                TokenTree::Ident(first) => {
                    let mut path = vec![first.to_string()];
                    while let [left, right, TokenTree::Ident(next), after @ ..] = rest
                        && format!("{left}{right}") == "::"
                    {
                        path.push(next.to_string());
                        rest = after;
                    }
                    self.mention(path, first.span(), false);
                }
            }
        }
    }
}

fn attributes_and_name(item: &Item) -> (&[Attribute], Option<&syn::Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Mod(item) => (&item.attrs, None),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().is_ident("test"),
    })
}
