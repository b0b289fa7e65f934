//! Sources and a diff, beside a fixed plan. The input is `main.tf`, a line `@@@`, and the diff.
#![no_main]

use whyplan_analysis::{Input, Role};

const PLAN: &str = r#"
  # a_b.c will be updated in-place
  ~ resource "a_b" "c" {
      ~ size = "small" -> "large"
    }

  # module.m["x"].a_b.d[0] will be created
  + resource "a_b" "d" {
      + size = 1
    }

Plan: 1 to add, 1 to change, 0 to destroy.
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // With no diff of its own, the edit adds the first line.
    let first = text.lines().next().unwrap_or_default();
    let added = format!("--- a/main.tf\n+++ b/main.tf\n@@ -0,0 +1 @@\n+{first}\n");
    let (source, diff) = text.split_once("\n@@@\n").unwrap_or((text, &added));
    let plan = Input::new(None, PLAN.into());
    let diff = Input::in_role(Role::Edit, None, diff.into());
    let source = Input::found("main.tf".into(), None, source.into());
    whyplan_fuzz::check_all(vec![plan.clone(), diff.clone()]);
    whyplan_fuzz::check_all(vec![plan, diff, source]);
});
