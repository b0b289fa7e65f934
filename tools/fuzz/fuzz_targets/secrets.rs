//! The search for secrets. The input is a value, a key and an instance key of a plan.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let marked = text.lines().next();
    let plan = json!({"format_version": "1.2", "resource_changes": [{
        "address": format!("a_b.c[{}]", json!(text)),
        "change": {
            "actions": ["update"],
            "before": {"a": "", "b": marked},
            "after": {"a": text, "c": {text: text.split(' ').collect::<Vec<_>>()}},
            "before_sensitive": {"b": true},
        },
    }]});
    whyplan_fuzz::check(plan.to_string().into_bytes());
});
