//! The configuration's own source, which shows what plan JSON omits: locals, `lifecycle`, `dynamic`
//! blocks, function calls, and where each argument stands.

use std::rc::Rc;

use hcl_edit::Span;
use hcl_edit::expr::{self as hcl, ObjectKey, TraversalOperator};
use hcl_edit::structure::Block;
use hcl_edit::visit::{self, Visit};

use super::layout::Sources;
use super::tree::Parsed;
use crate::model::{
    Body, Expression, Location, Mode, Module, ModuleCall, Plan, ResourceConfig, Setting, Text,
    Value, code, hcl_string, keep_constant, keep_constants,
};
use crate::sorting::inserted;

const IMPURE: &[&str] = &["timestamp", "plantimestamp", "uuid", "bcrypt"];
const META_ARGUMENTS: &[&str] = &[
    "count",
    "for_each",
    "depends_on",
    "provider",
    "lifecycle",
    "provisioner",
    "connection",
];
const MAX_MODULE_DEPTH: usize = 64;
/// A module is read once for each call, and calls can multiply at each level.
const MAX_MODULES: usize = 5000;
const MOST_WARNINGS: usize = 5;

/// Also gives `plan` the literals, among which may be secrets, and a note on each broken file.
pub(crate) fn read(sources: &Sources, plan: &mut Plan) -> Module {
    let mut reader = Reader {
        sources,
        constants: Vec::new(),
        unread: Vec::new(),
        callers: Vec::new(),
        modules: 0,
        constraints: Vec::new(),
    };
    let module = reader.module("", &sources.root);
    reader.keep_variable_files(&module);
    plan.other_values.push(Value::List(reader.constants).into());
    for (source, constraint) in reader.constraints {
        let known = &mut plan.provider_mut(&source).constraints;
        if known.is_empty() {
            known.push(constraint);
        }
    }
    for (file, line) in reader.unread.into_iter().take(MOST_WARNINGS) {
        let note = format!(
            "{} cannot be parsed at line {line}, so what it sets is not followed.",
            code(&file)
        );
        if !plan.notes.contains(&note) {
            plan.notes.push(note);
        }
    }
    module
}

struct Reader<'a> {
    sources: &'a Sources,
    constants: Vec<Value>,
    /// Each file that does not parse, and the line.
    unread: Vec<(String, usize)>,
    /// The folders of the modules that are being read.
    callers: Vec<String>,
    modules: usize,
    /// Each provider's source, and a constraint on its release.
    constraints: Vec<(String, String)>,
}

impl Reader<'_> {
    fn module(&mut self, key: &str, folder: &str) -> Module {
        let (sources, mut module) = (self.sources, Module::default());
        self.modules += 1;
        let is_circle = self.callers.iter().any(|caller| caller == folder);
        if is_circle || self.callers.len() > MAX_MODULE_DEPTH || self.modules > MAX_MODULES {
            return module;
        }
        for source in sources.loaded(sources.tree.files_in(folder)) {
            let name = sources.name_of(&source.path);
            match source.parsed() {
                Ok(parsed) => {
                    let name = sources.has_places.then_some(name);
                    let file = File { name, parsed };
                    for block in parsed.body.blocks() {
                        self.add_block(&file, block, &mut module);
                    }
                }
                Err(line) => self.unread.push((name, line)),
            }
        }
        self.callers.push(folder.to_owned());
        for (name, call) in &mut module.calls {
            let inner_key = match key {
                "" => name.to_string(),
                _ => format!("{key}.{name}"),
            };
            if let Some(inner) = sources.module_folder(folder, &inner_key, &call.source) {
                call.module = self.module(&inner_key, &inner);
            }
            call.keep_constants(&mut self.constants);
        }
        self.callers.pop();
        module
    }

    fn keep_constraints(&mut self, settings: &Block) {
        let blocks = settings.body.get_blocks("required_providers");
        for requirement in blocks.flat_map(|block| block.body.attributes()) {
            let value = constant(&requirement.value).unwrap_or_default();
            let source = value
                .attribute("source")
                .as_str()
                .unwrap_or(&requirement.key);
            let constraint = value.attribute("version").as_str().or(value.as_str());
            self.constraints
                .extend(constraint.map(|text| (source.to_owned(), text.to_owned())));
        }
    }

    fn keep_variable_files(&mut self, root: &Module) {
        let sources = self.sources;
        for file in sources.tree.files().filter(|file| file.kind.is_variables()) {
            let parsed = match file.parsed() {
                Ok(parsed) => parsed,
                Err(line) => {
                    self.unread.push((sources.name_of(&file.path), line));
                    continue;
                }
            };
            for assignment in parsed.body.attributes() {
                let name = assignment.key.as_str();
                let is_sensitive = root
                    .variables
                    .get(name)
                    .is_some_and(|declared| declared.sensitive);
                let value = constant(&assignment.value).unwrap_or_default();
                keep_constant(name, &value, is_sensitive, &mut self.constants);
            }
        }
    }

    /// An override file comes last and adds to what is there. The backend is never read.
    fn add_block(&mut self, file: &File<'_>, block: &Block, module: &mut Module) {
        let labels: Vec<Text> = block
            .labels
            .iter()
            .map(|label| label.as_str().into())
            .collect();
        let argument = |name| {
            block
                .body
                .get_attribute(name)
                .map(|attribute| file.expression(&attribute.value))
        };
        let literal = |name| argument(name)?.constant;
        let is_sensitive = literal("sensitive").is_some_and(|flag| !flag.is_zero());
        let repetition = argument("count")
            .or_else(|| argument("for_each"))
            .map(Box::new);
        let depends_on = argument("depends_on")
            .map(|expression| expression.references)
            .unwrap_or_default();
        match (block.ident.as_str(), labels.as_slice()) {
            (kind @ ("resource" | "data" | "ephemeral"), [resource_type, name]) => {
                let mode = match kind {
                    "data" => Mode::Data,
                    "ephemeral" => Mode::Ephemeral,
                    _ => Mode::Managed,
                };
                let config = module
                    .resources
                    .entry(ResourceConfig::key(mode, resource_type, name))
                    .or_insert_with(|| ResourceConfig {
                        shows_dynamic_blocks: true,
                        location: file.location(block),
                        ..ResourceConfig::default()
                    });
                let body = file.body(&block.body, &[]);
                keep_constants(&body, &mut self.constants);
                config.body.extend(
                    body.into_iter()
                        .filter(|(name, _)| !META_ARGUMENTS.contains(&name.as_str())),
                );
                config.repetition = repetition.or(config.repetition.take());
                config.depends_on.extend(depends_on);
                let lifecycle = |name| {
                    block
                        .body
                        .get_blocks("lifecycle")
                        .find_map(|settings| settings.body.get_attribute(name))
                };
                config.replace_triggered_by.extend(
                    lifecycle("replace_triggered_by")
                        .iter()
                        .flat_map(|attribute| file.expression(&attribute.value).references),
                );
                config.prevents_destroy |= lifecycle("prevent_destroy")
                    .is_some_and(|attribute| attribute.value.as_bool() == Some(true));
            }
            ("module", [name]) => {
                let call: &mut ModuleCall = module.calls.entry(name.to_string()).or_default();
                if call.source.is_empty()
                    && let Some(Value::String(source)) = literal("source")
                {
                    call.source = source.into();
                }
                call.arguments
                    .extend(block.body.attributes().map(|attribute| {
                        (
                            attribute.key.as_str().into(),
                            Setting::Argument(file.expression(&attribute.value)),
                        )
                    }));
                call.repetition = repetition.or(call.repetition.take());
                call.depends_on.extend(depends_on);
            }
            ("variable", [name]) => {
                keep_constant(
                    name,
                    &literal("default").unwrap_or_default(),
                    is_sensitive,
                    &mut self.constants,
                );
                let variable = module.variables.entry(name.clone()).or_default();
                variable.sensitive |= is_sensitive;
                variable.value = literal("default").or(variable.value.take());
                if variable.sensitive {
                    variable.value = None;
                }
            }
            ("output", [name]) => module
                .outputs
                .extend(argument("value").map(|value| (name.clone(), value))),
            ("locals", []) => {
                keep_constants(&file.body(&block.body, &[]), &mut self.constants);
                module
                    .locals
                    .extend(block.body.attributes().map(|attribute| {
                        (
                            attribute.key.as_str().into(),
                            file.expression(&attribute.value),
                        )
                    }));
            }
            ("terraform", []) => self.keep_constraints(block),
            ("provider", _) => keep_constants(&file.body(&block.body, &[]), &mut self.constants),
            _ => {}
        }
    }
}

struct File<'a> {
    name: Option<String>,
    parsed: &'a Parsed,
}

impl File<'_> {
    fn location(&self, item: &impl Span) -> Option<Rc<Location>> {
        Some(Rc::new(Location {
            file: self.name.clone()?,
            line: *self.parsed.lines(item)?.start(),
        }))
    }

    /// `inherited` are the references of the `for_each` of each `dynamic` block around this body.
    fn body(&self, source: &hcl_edit::structure::Body, inherited: &[String]) -> Body {
        let mut body: Body = inserted(source.attributes().map(|attribute| {
            let setting = self.setting(&attribute.value, inherited);
            (attribute.key.as_str().into(), setting)
        }));
        for block in source.blocks() {
            let (name, inner) = match (
                block.ident.as_str(),
                block.labels.first(),
                block.body.get_blocks("content").next(),
            ) {
                ("dynamic", Some(name), Some(content)) => {
                    let each = block
                        .body
                        .get_attribute("for_each")
                        .map(|attribute| self.expression(&attribute.value).references)
                        .unwrap_or_default();
                    (
                        name.as_str(),
                        self.body(&content.body, &[inherited, &each].concat()),
                    )
                }
                (name, ..) => (name, self.body(&block.body, inherited)),
            };
            if let Setting::Blocks(blocks) = body
                .entry(name.into())
                .or_insert_with(|| Setting::Blocks(Vec::new()))
            {
                blocks.push(inner);
            }
        }
        body
    }

    /// An object literal is kept apart by key, so that each entry has its own references.
    fn setting(&self, value: &hcl::Expression, inherited: &[String]) -> Setting {
        let entries = value
            .as_object()
            .filter(|object| !object.is_empty())
            .and_then(|object| {
                object
                    .iter()
                    .map(|(key, entry)| {
                        Some((key_name(key)?, self.setting(entry.expr(), inherited)))
                    })
                    .collect::<Option<Vec<_>>>()
                    .map(inserted::<_, Body>)
            });
        entries.map_or_else(
            || {
                let mut expression = self.expression(value);
                if expression.constant.is_none() {
                    expression.references.extend_from_slice(inherited);
                }
                Setting::Argument(expression)
            },
            |body| Setting::Blocks(vec![body]),
        )
    }

    fn expression(&self, value: &hcl::Expression) -> Expression {
        let mut gatherer = Gatherer(Expression {
            constant: constant(value),
            is_reference: value
                .as_traversal()
                .is_some_and(|traversal| traversal.expr.is_variable()),
            location: self.location(value),
            ..Expression::default()
        });
        gatherer.visit_expr(value);
        gatherer.0
    }
}

struct Gatherer(Expression);

impl Visit for Gatherer {
    fn visit_traversal(&mut self, traversal: &hcl::Traversal) {
        // Any other root is the variable of a `for` or of a `dynamic` block.
        let is_ours = |root: &&str| {
            root.contains('_')
                || [
                    "var",
                    "local",
                    "module",
                    "data",
                    "ephemeral",
                    "each",
                    "count",
                ]
                .contains(root)
        };
        if let Some(root) = traversal
            .expr
            .as_variable()
            .map(|root| root.as_str())
            .filter(is_ours)
        {
            let mut reference = root.to_owned();
            for operator in &traversal.operators {
                // A splat or a computed index stands for any instance, which leaving it out says.
                match operator.value() {
                    TraversalOperator::GetAttr(name) => reference += &format!(".{}", name.as_str()),
                    TraversalOperator::LegacyIndex(index) => {
                        reference += &format!("[{}]", index.value())
                    }
                    TraversalOperator::Index(index) => match constant(index) {
                        Some(Value::String(key)) => reference += &format!("[{}]", hcl_string(&key)),
                        Some(Value::Number(digits)) => reference += &format!("[{digits}]"),
                        _ => {}
                    },
                    TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {}
                }
            }
            self.0.references.push(reference);
        }
        visit::visit_traversal(self, traversal);
    }

    fn visit_func_call(&mut self, call: &hcl::FuncCall) {
        self.0.impure_calls.extend(
            Some(call.name.name.as_str())
                .filter(|name| IMPURE.contains(name))
                .map(str::to_owned),
        );
        visit::visit_func_call(self, call);
    }
}

fn key_name(key: &ObjectKey) -> Option<Text> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str().into()),
        ObjectKey::Expression(expression) => expression.as_str().map(Text::from),
    }
}

pub(super) fn constant(value: &hcl::Expression) -> Option<Value> {
    Some(match value {
        hcl::Expression::Null(_) => Value::Null,
        hcl::Expression::Bool(flag) => Value::Bool(*flag.value()),
        hcl::Expression::Number(number) => Value::Number(number.value().to_string().into()),
        hcl::Expression::String(text) => Value::string(text.value()),
        hcl::Expression::Array(items) => {
            Value::List(items.iter().map(constant).collect::<Option<_>>()?)
        }
        hcl::Expression::Object(object) => Value::Map(
            object
                .iter()
                .map(|(key, entry)| key_name(key).zip(constant(entry.expr())))
                .collect::<Option<_>>()?,
        ),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tree::{SourceText, Tree};
    use crate::source_kind::SourceKind;

    fn config(name: &str, text: &str) -> String {
        let (mut tree, kind) = (Tree::default(), SourceKind::of_name(name).unwrap());
        tree.insert(SourceText::new(name.into(), kind, text.into()));
        let mut plan = Plan::default();
        let module = read(&Sources::new(tree.into(), "", plan.tool), &mut plan);
        assert_eq!(plan.notes, [""; 0]);
        format!("{module:#?}").replace(name, "")
    }

    #[test]
    fn json_tells_what_hcl_tells_on_the_same_lines() {
        let hcl = r#"
resource "a_b" "c" {
  count      = var.many
  name       = "x-${lookup(local.names, "k")}-${uuid()}"
  tags       = { "a b" = a_b.d.id, size = -1.5 }
  depends_on = [a_b.e]
  rule { port = 22 }
  dynamic "mount" {
    for_each = var.disks
    content { path = mount.value }
  }
  lifecycle { replace_triggered_by = [a_b.f.id] }
}
variable "pin" { sensitive = true }
locals { names = [data.a_b.g.name] }
"#;
        let json = r#"{ "//": "A comment",
"resource": {"a_b": [{"c": {
  "count": "${var.many}",
  "name": "x-${lookup(local.names, \"k\")}-${uuid()}",
  "tags": {"a b": "${a_b.d.id}", "size": -1.5},
  "depends_on": ["a_b.e"],
  "rule": [{"port": 22}],
  "dynamic": {"mount": {
    "for_each": "${var.disks}",
    "content": {"path": "${mount.value}"}
  }},
  "lifecycle": {"replace_triggered_by": ["a_b.f.id"]}
}}]},
"variable": {"pin": {"sensitive": true, "default": "${not a template"}},
"locals": {"names": ["${data.a_b.g.name}"]}
}"#;
        assert_eq!(config("main.tf.json", json), config("main.tf", hcl));
    }
}
