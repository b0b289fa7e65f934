use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseResult, TestRng, TestRunner};
use serde_json::{Value, json};
use whyplan_analysis::{Input, Report, analyse};
use whyplan_report::link::{self, Fragment, Viewer};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(path: &str) -> Vec<u8> {
    fs::read(root().join("tests/corpus").join(path)).unwrap()
}

pub fn try_report(inputs: &[&[u8]]) -> Result<Value, String> {
    let inputs = inputs
        .iter()
        .map(|bytes| Input::new(None, bytes.to_vec()))
        .collect();
    analyse(inputs)
        .map(|report| serde_json::from_str(&report.to_json()).unwrap())
        .map_err(|error| error.to_string())
}

pub fn report(input: impl ToString) -> Value {
    try_report(&[input.to_string().as_bytes()]).unwrap()
}

/// The report of some files of one case of the corpus.
pub fn report_of(case: &str, files: &[&str]) -> Value {
    let contents: Vec<Vec<u8>> = files
        .iter()
        .map(|file| fixture(&format!("{case}/{file}")))
        .collect();
    try_report(&contents.iter().map(Vec::as_slice).collect::<Vec<_>>())
        .unwrap_or_else(|error| panic!("{case} {files:?}: {error}"))
}

pub fn typed(report: &Value) -> Report {
    Report::from_json(&report.to_string()).unwrap()
}

pub fn viewer() -> Viewer {
    "https://example.com/tools/whyplan/".parse().unwrap()
}

/// The report that a link holds.
pub fn opened(url: &str) -> Report {
    link::decode(
        &Fragment::parse(url.split_once('#').unwrap().1)
            .payload
            .unwrap(),
    )
    .unwrap()
}

/// A plan with `count` unlike updates, and last of all a lost database.
pub fn large_plan(count: usize) -> Value {
    let hash = |index: usize| {
        format!(
            "{:x}",
            (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        )
    };
    let updates = (0..count).map(|index| {
        update(
            &format!("a_b.r{}", hash(index)),
            json!({"note": hash(index + count)}),
            json!({"note": hash(index + 2 * count)}),
        )
    });
    plan(updates.chain([delete(
        "aws_db_instance.orders",
        json!({"skip_final_snapshot": true}),
    )]))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn texts(value: &Value) -> Vec<&str> {
    items(value)
        .iter()
        .map(|item| item.as_str().unwrap())
        .collect()
}

pub fn change<'a>(report: &'a Value, address: &str) -> &'a Value {
    items(&report["changes"])
        .iter()
        .find(|change| change["address"] == address)
        .unwrap_or_else(|| panic!("no {address} in {report}"))
}

/// The code of each fix of one change, with its white space squeezed.
pub fn fix_codes(report: &Value, address: &str) -> Vec<String> {
    let squeezed =
        |fix: &Value| Vec::from_iter(fix["code"].as_str().unwrap().split_whitespace()).join(" ");
    items(&change(report, address)["fixes"])
        .iter()
        .map(squeezed)
        .collect()
}

/// `before` is replaced, because `forcing` differs in `after`. `actions` gives the order.
pub fn replace(
    address: &str,
    actions: &[&str],
    forcing: &str,
    before: Value,
    after: Value,
) -> Value {
    entry(
        address,
        actions,
        before,
        after,
        json!({"replace_paths": [[forcing]]}),
    )
}

pub fn risk_kinds(change: &Value) -> Vec<&str> {
    items(&change["risks"])
        .iter()
        .map(|risk| risk["kind"].as_str().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_says(said: &Value, phrases: &[&str]) {
    let said = said.to_string();
    for phrase in phrases {
        let quoted = json!(phrase).to_string();
        assert!(
            said.contains(&quoted[1..quoted.len() - 1]),
            "{phrase:?} is not in {said}"
        );
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gzip_base64(text: &str) -> String {
    STANDARD.encode(gzip(text.as_bytes()))
}

/// Checks a property on the same `cases` inputs in every run.
pub fn seeded<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner
        .run(&inputs, property)
        .unwrap_or_else(|failure| panic!("{failure}"));
}

pub struct Case {
    /// Such as `founding/most-recent-ami`.
    pub name: String,
    pub labels: Value,
}

impl Case {
    /// Each run's labels, with its files.
    pub fn runs(&self) -> impl Iterator<Item = (&Value, Vec<&str>)> {
        items(&self.labels["runs"])
            .iter()
            .map(|run| (run, texts(&run["files"])))
    }
}

pub fn cases() -> Vec<Case> {
    let corpus = root().join("tests/corpus");
    let children = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<PathBuf>>()
    };
    let mut folders: Vec<PathBuf> = children(&corpus)
        .iter()
        .flat_map(|group| children(group))
        .collect();
    folders.sort();
    let cases: Vec<Case> = folders
        .iter()
        .map(|folder| Case {
            name: folder.strip_prefix(&corpus).unwrap().display().to_string(),
            labels: serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap(),
        })
        .collect();
    assert!(cases.len() > 90);
    cases
}

/// The report of every run of the corpus, each with a name.
pub fn all_reports() -> Vec<(String, Value)> {
    let cases = cases();
    let runs = cases
        .iter()
        .flat_map(|case| case.runs().map(move |(_, files)| (case, files)));
    runs.map(|(case, files)| {
        (
            format!("{} {files:?}", case.name),
            report_of(&case.name, &files),
        )
    })
    .collect()
}

/// A plan of these `resource_changes`.
pub fn plan(changes: impl IntoIterator<Item = Value>) -> Value {
    json!({"format_version": "1.2", "planned_values": {}, "resource_changes": Vec::from_iter(changes)})
}

/// One entry of `resource_changes`. `more` adds to, or overrides, the fields of its `change`.
pub fn entry(address: &str, actions: &[&str], before: Value, after: Value, more: Value) -> Value {
    let mut change = json!({"actions": actions, "before": before, "after": after});
    change
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().cloned().unwrap_or_default());
    json!({"address": address, "change": change})
}

pub fn update(address: &str, before: Value, after: Value) -> Value {
    entry(address, &["update"], before, after, Value::Null)
}

pub fn delete(address: &str, before: Value) -> Value {
    entry(address, &["delete"], before, Value::Null, Value::Null)
}
