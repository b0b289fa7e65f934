//! The configuration's own source, which shows what plan JSON omits: locals, `lifecycle`, `dynamic`
//! blocks, function calls, and where each argument stands.

use std::collections::BTreeMap;
use std::rc::Rc;

use hcl_edit::Span;
use hcl_edit::expr::{self as hcl, ObjectKey, TraversalOperator};
use hcl_edit::structure::Block;
use hcl_edit::visit::{self, Visit};
use rustc_hash::FxHashMap;

use crate::json;
use crate::model::{
    Body, Expression, Location, Mode, Module, ModuleCall, Plan, ResourceConfig, Setting, Text,
    Value, hcl_string, keep_constant, keep_constants,
};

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

/// `files` are the archive's members by name.
pub(super) fn read(files: &BTreeMap<String, Vec<u8>>, plan: &mut Plan) {
    let manifest = files
        .get("tfconfig/modules.json")
        .and_then(|bytes| Value::from_json(std::str::from_utf8(bytes).ok()?))
        .unwrap_or_default();
    let folders = manifest
        .items()
        .iter()
        .filter_map(|entry| {
            entry
                .attribute("Key")
                .as_str()
                .zip(entry.attribute("Dir").as_str())
        })
        .collect();
    let mut reader = Reader {
        files,
        folders,
        constants: Vec::new(),
        unread: Vec::new(),
    };
    plan.config = Some(reader.module("", 0));
    plan.other_values.push(Value::List(reader.constants).into());
    if !reader.unread.is_empty() {
        plan.notes.push(format!(
            "{} of the source files could not be parsed, so references through them are not followed.",
            reader.unread.len()
        ));
    }
}

struct Reader<'a> {
    files: &'a BTreeMap<String, Vec<u8>>,
    /// Each module's folder, by its key.
    folders: FxHashMap<&'a str, &'a str>,
    constants: Vec<Value>,
    unread: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn module(&mut self, key: &str, depth: usize) -> Module {
        let prefix = format!("tfconfig/m-{key}/");
        let members = self
            .files
            .range(prefix.clone()..)
            .map_while(|(name, bytes)| Some((name.strip_prefix(&prefix)?, bytes.as_slice())));
        let (overrides, members): (Vec<_>, Vec<_>) =
            members.partition(|(name, _)| name.contains("override.t"));
        let mut module = Module::default();
        for (name, bytes) in members.into_iter().chain(overrides) {
            let text = String::from_utf8_lossy(bytes);
            let Some((body, line_ends)) = parse(name, text.trim_start_matches('\u{feff}')) else {
                self.unread.push(name);
                continue;
            };
            let folder = self.folders.get(key).filter(|folder| **folder != ".");
            let file = File {
                name: folder.map_or_else(|| name.to_owned(), |folder| format!("{folder}/{name}")),
                line_ends,
            };
            body.blocks()
                .for_each(|block| self.add_block(&file, block, &mut module));
        }
        if depth < MAX_MODULE_DEPTH {
            for (name, call) in &mut module.calls {
                let inner_key = if key.is_empty() {
                    name.to_string()
                } else {
                    format!("{key}.{name}")
                };
                call.module = self.module(&inner_key, depth + 1);
                call.keep_constants(&mut self.constants);
            }
        }
        module
    }

    /// An override file comes last and adds to what is there. The `terraform` block, with the backend, is never read.
    fn add_block(&mut self, file: &File, block: &Block, module: &mut Module) {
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
            ("provider", _) => keep_constants(&file.body(&block.body, &[]), &mut self.constants),
            _ => {}
        }
    }
}

/// The body of a file in either syntax, and the offsets at which its lines end.
fn parse(name: &str, text: &str) -> Option<(hcl_edit::structure::Body, Vec<usize>)> {
    if name.ends_with(".json") {
        let (hcl, line_ends) = json::to_hcl(text)?;
        return Some((hcl_edit::parser::parse_body(&hcl).ok()?, line_ends));
    }
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    Some((hcl_edit::parser::parse_body(text).ok()?, line_ends))
}

struct File {
    name: String,
    line_ends: Vec<usize>,
}

impl File {
    fn location(&self, item: &impl Span) -> Option<Rc<Location>> {
        let start = item.span()?.start;
        Some(Rc::new(Location {
            file: self.name.clone(),
            line: self.line_ends.partition_point(|end| *end < start) + 1,
        }))
    }

    /// `inherited` are the references of the `for_each` of each `dynamic` block around this body.
    fn body(&self, source: &hcl_edit::structure::Body, inherited: &[String]) -> Body {
        let mut body: Body = source
            .attributes()
            .map(|attribute| {
                (
                    attribute.key.as_str().into(),
                    self.setting(&attribute.value, inherited),
                )
            })
            .collect();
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
                    .collect::<Option<Body>>()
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

fn constant(value: &hcl::Expression) -> Option<Value> {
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

    fn config(name: &str, text: &str) -> String {
        let files = [(format!("tfconfig/m-/{name}"), text.into())].into();
        let mut plan = Plan::default();
        read(&files, &mut plan);
        assert_eq!(plan.notes, [""; 0]);
        format!("{:#?}", plan.config).replace(name, "")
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
