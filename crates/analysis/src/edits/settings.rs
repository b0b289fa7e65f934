//! What bears on a resource from outside its own arguments, on one side of the edit.

use std::rc::Rc;

use hcl_edit::expr::{Expression, ObjectKey};
use whyplan_plan::{Address, Key};

use super::evaluate::code::{self, Blocks, InFile, block_key};
use super::evaluate::{Context, Scope, Side};
use super::term::{Form, Term};

/// Whether the block is there and has an instance with this key.
pub fn presence<'a>(
    side: &Side<'a>,
    scope: &Rc<Scope<'a>>,
    block: &str,
    key: Option<&Key>,
) -> Term {
    let blocks = scope.code.blocks(block);
    let Some(first) = blocks.first() else {
        return Term::switch(false);
    };
    let name = block.strip_prefix("module.").unwrap_or(block);
    let switch = code::argument(&code::nested(blocks, "lifecycle"), "enabled");
    match (side.repetition(scope, blocks, name), switch) {
        (Some(repetition), _) => repetition.has(key),
        (None, Some(switch)) if key.is_none() => side.value(&switch, &Context::of(scope)),
        (None, _) => Term::switch(key.is_none()).on(first.lines()),
    }
}

/// The `moved`, `import` and `removed` blocks of `scope` that name the resource or a module around it.
pub fn statements(scope: &Scope<'_>, address: &Address) -> Term {
    let inner = address
        .modules
        .get(scope.modules.len()..)
        .unwrap_or_default();
    let relative = Address::new(
        inner.to_vec(),
        address.mode,
        &address.resource_type,
        &address.name,
        None,
    )
    .block()
        + ".";
    let blocks = ["moved", "import", "removed"]
        .into_iter()
        .flat_map(|kind| scope.code.blocks(kind));
    let about = blocks.filter_map(|block| {
        let targets = ["from", "to"].map(|name| code::argument(std::slice::from_ref(block), name));
        let targets: Vec<_> = targets
            .iter()
            .flatten()
            .map(|target| code::spelling(target.1))
            .collect();
        let names_it = |target: &code::Spelling| {
            let names = target.names.iter().take_while(|name| *name != "each");
            relative.starts_with(&names.flat_map(|name| [name, "."]).collect::<String>())
        };
        let words = targets
            .iter()
            .flat_map(|target| target.names.iter().chain(&target.keys));
        targets
            .iter()
            .any(names_it)
            .then(|| Term::list(words.map(|word| Term::string(word))).on(block.lines()))
    });
    Term::list(about)
}

/// An argument that is not evaluated, such as `depends_on`, as a list of its elements' words.
pub fn spelled(blocks: &Blocks<'_>, name: &str) -> Term {
    let Some(InFile(file, whole)) = code::argument(blocks, name) else {
        return Term::list([]);
    };
    let items: Vec<&Expression> = whole
        .as_array()
        .map_or(vec![whole], |items| items.iter().collect());
    Term::list(items.into_iter().map(|item| {
        let spelling = code::spelling(item);
        Term::string(&[spelling.names, spelling.keys].concat().join(".")).on(file.lines(item))
    }))
}

/// The entries of `ignore_changes` that cover an attribute.
pub fn ignoring(scope: &Scope<'_>, address: &Address, attribute: &str) -> Term {
    let lifecycle = code::nested(scope.code.blocks(&block_key(address)), "lifecycle");
    let covers = |entry: &Term| {
        let top = entry.text().and_then(|text| text.split('.').next());
        top == Some(attribute) || top == Some("all")
    };
    let entries = spelled(&lifecycle, "ignore_changes");
    Term::list(
        entries
            .sources()
            .into_iter()
            .filter(|entry| covers(entry))
            .cloned(),
    )
}

/// The arguments of the provider configuration that a resource in `scope` uses.
pub fn provider<'a>(side: &Side<'a>, scope: &Rc<Scope<'a>>, address: &Address) -> Term {
    let own = code::argument(scope.code.blocks(&block_key(address)), "provider");
    let prefix = address.resource_type.split('_').next().unwrap_or_default();
    let chosen = own
        .as_ref()
        .filter(|_own| scope.modules.len() == address.modules.len());
    let mut name = chosen.map_or_else(
        || vec![prefix.to_owned()],
        |own| code::spelling(own.1).names,
    );
    let mut lines = chosen.map(InFile::lines).unwrap_or_default();
    let mut scope = scope;
    loop {
        let candidates = scope.code.blocks(&format!(
            "provider.{}",
            name.first().map_or("", String::as_str)
        ));
        let has_alias = |block: &&[InFile<'a, _>]| {
            code::argument(block, "alias").and_then(|alias| alias.1.as_str())
                == name.get(1).map(String::as_str)
        };
        if let Some(block) = candidates.chunks(1).find(has_alias) {
            let body = scope.remembered(&format!("provider {}", name.join(".")), || {
                side.body(block, &Context::of(scope))
            });
            return body.chosen("provider", Vec::new()).on(lines);
        }
        let Some((step, caller)) = scope.modules.last().zip(scope.caller.as_ref()) else {
            return Term::of(Form::Absent);
        };
        scope = &caller.scope;
        if let Some(InFile(file, passed)) = code::argument(
            scope.code.blocks(&format!("module.{}", step.name)),
            "providers",
        ) {
            let is_ours = |key: &ObjectKey| match key {
                ObjectKey::Ident(ident) => name == [ident.as_str()],
                ObjectKey::Expression(key) => code::spelling(key).names == name,
            };
            if let Some((_, outer)) = passed
                .as_object()
                .into_iter()
                .flatten()
                .find(|(key, _)| is_ours(key))
            {
                lines.extend(file.lines(outer.expr()));
                name = code::spelling(outer.expr()).names;
            }
        }
    }
}

/// Which state the root module uses.
pub fn backend<'a>(side: &Side<'a>, root: &Rc<Scope<'a>>) -> Term {
    root.remembered("backend", || {
        let blocks =
            ["backend", "cloud"].map(|name| code::nested(root.code.blocks("terraform"), name));
        side.body(&blocks.concat(), &Context::of(root))
    })
}
