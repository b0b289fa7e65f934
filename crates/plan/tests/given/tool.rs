//! Whether Terraform or OpenTofu made the plan.

use whyplan_plan::Input;
use whyplan_plan::Tool::{self, OpenTofu, Terraform};

use crate::support::{PLAN, file, fixture, given, paste};

const FRAGMENT: &str =
    "  # a_b.c will be created\n  + resource \"a_b\" \"c\" {\n      + id = \"1\"\n    }\n";
const TOFU_LOCK: &str = "provider \"registry.opentofu.org/n/t\" {\n  version = \"1.0.0\"\n}\n";

fn tools(inputs: impl IntoIterator<Item = Input>) -> Vec<Tool> {
    given(inputs).plans.iter().map(|plan| plan.tool).collect()
}

#[test]
fn real_plans_show_their_tool() {
    for (case, tool) in [("core/opentofu", OpenTofu), ("core/targeted", Terraform)] {
        for form in ["plan.txt", "plan.jsonl", "plan.tfplan"] {
            let given = given([paste(fixture(&format!("{case}/{form}")))]);
            let plan = &given.plans[0];
            assert_eq!((plan.tool, plan.shows_tool), (tool, true), "{case} {form}");
        }
    }
}

#[test]
fn json_shows_it_by_the_registry_unless_it_has_a_field_of_terraforms() {
    let change = r#""resource_changes":[{"address":"a_b.c","provider_name":"HOST/n/t","change":{"actions":["no-op"]}}]"#;
    let configured =
        r#""planned_values":{},"configuration":{"provider_config":{"t":{"full_name":"HOST/n/t"}}}"#;
    for fields in [change, configured] {
        for (host, more, tool) in [
            ("registry.opentofu.org", "", OpenTofu),
            ("registry.opentofu.org", r#","applyable":true"#, Terraform),
            ("registry.terraform.io", "", Terraform),
        ] {
            let plan = format!(r#"{{"format_version":"1.2",{fields}{more}}}"#);
            assert_eq!(
                tools([paste(plan.replace("HOST", host))]),
                [tool],
                "{host}{more}"
            );
        }
    }
}

#[test]
fn what_stands_beside_a_plan_shows_it_in_a_file_or_in_the_same_paste() {
    for sign in [
        TOFU_LOCK,
        "# This file is maintained automatically by \"tofu init\".\nprovider \"h/n/t\" {\n  version = \"1.0.0\"\n}\n",
        "OpenTofu v1.9.1\non linux_amd64\n",
        "- Installing n/t v1.0.0...\nOpenTofu has been successfully initialized!\n",
    ] {
        for plan in [PLAN, FRAGMENT] {
            assert_eq!(tools([paste(plan), paste(sign)]), [OpenTofu], "{sign}");
        }
        let together = format!("{FRAGMENT}\n{sign}");
        assert_eq!(tools([paste(together)]), [OpenTofu], "{sign}");
    }
    let log = format!("OpenTofu v1.9.1\n{PLAN}");
    assert_eq!(tools([paste(log)]), [OpenTofu]);
    let version = r#"{"terraform_version":"1.9.1","provider_selections":{"registry.opentofu.org/n/t":"1.0.0"}}"#;
    assert_eq!(tools([paste(PLAN), paste(version)]), [OpenTofu]);
}

#[test]
fn a_plans_own_words_and_its_own_folder_come_first() {
    let of = |tool| {
        format!(
            "{tool} used the selected providers to\n{tool} will perform the following actions:\n{FRAGMENT}Plan: 1 to add, 0 to change, 0 to destroy.\n"
        )
    };
    assert_eq!(
        tools([paste(of("Terraform")), paste(TOFU_LOCK)]),
        [Terraform]
    );
    let thread = of("Terraform") + &of("OpenTofu").replace("\"1\"", "\"2\"");
    assert_eq!(tools([paste(thread)]), [Terraform, OpenTofu]);
    let folders = [
        file("a/plan", PLAN),
        file("a/lock", TOFU_LOCK),
        file("b/plan", PLAN),
        file("b/version", "Terraform v1.5.7"),
        file("c/plan", PLAN),
    ];
    assert_eq!(tools(folders), [OpenTofu, Terraform, Terraform]);
}

#[test]
fn a_mention_in_prose_or_in_a_value_is_no_sign() {
    let plan = FRAGMENT.replace("\"1\"", "<<-EOT\n            OpenTofu v1.9.1\n        EOT");
    assert_eq!(
        tools([paste(format!("OpenTofu is what I will try next.\n{plan}"))]),
        [Terraform]
    );
}
