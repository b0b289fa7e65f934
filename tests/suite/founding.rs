//! The founding problems are told with the facts that their reports hold.

use crate::support::{assert_says, change, items, report_of, risk_kinds};

const JSON: &[&str] = &["plan.json", "terraform.lock.hcl"];

#[test]
fn a_replaced_component_loses_its_version_unless_skip_destroy_is_applied_first() {
    let report = report_of("founding/imagebuilder-component-4.23", JSON);
    let fixes = &change(&report, "aws_imagebuilder_component.hardening")["fixes"];
    assert_says(&fixes[0], &["version = \">= 4.51.0\""]);
    assert_says(
        &fixes[1],
        &[
            "skip_destroy = true",
            "by itself first",
            "no longer managed",
        ],
    );
    assert_says(
        &change(&report, "aws_imagebuilder_image_recipe.base")["fixes"],
        &["component/web-hardening/x.x.x\""],
    );
    assert_eq!(items(&report["stories"]).len(), 1);

    let late = report_of("founding/imagebuilder-skip-destroy-added-too-late", JSON);
    assert_says(
        &change(&late, "aws_imagebuilder_component.hardening")["risks"],
        &["too late"],
    );
    assert!(
        !late.to_string().contains("Upgrade"),
        "4.51.0 has skip_destroy"
    );
}

#[test]
fn a_counter_that_the_plan_leaves_out_names_the_group_that_follows_later() {
    let report = report_of("founding/launch-template-asg-first-plan-3.68", JSON);
    let template = change(&report, "aws_launch_template.edge");
    assert_says(
        &template["risks"],
        &["aws_autoscaling_group.edge", "next plan"],
    );
    assert_eq!(
        [
            &template["versions"][0]["from"],
            &template["versions"][0]["to"]
        ],
        ["1", "2"]
    );
    assert_says(&template["fixes"][0], &["3.71.0"]);
}

#[test]
fn a_new_public_ami_is_one_story_that_shows_the_image_and_offers_three_ways_out() {
    let report = report_of("founding/ssm-ami-nested-modules", JSON);
    let [story] = items(&report["stories"]) else {
        panic!("one story")
    };
    assert_eq!(story["root"], "data.aws_ssm_parameter.ecs_ami");
    let template = change(
        &report,
        "module.ecs-cluster.module.asg.aws_launch_template.this[0]",
    );
    assert_says(
        &template["cause"],
        &["ami-d6ef66698a8c53fc7", "ami-cba8a6eac8c6447de"],
    );
    let fixes = items(&template["fixes"]);
    assert_says(&fixes[0], &["node_ami = \"ami-d6ef66698a8c53fc7\""]);
    assert_says(
        &fixes[1],
        &[
            "ignore_changes = [image_id]",
            "caller cannot add `lifecycle`",
        ],
    );
    assert_says(&fixes[2], &["Accept"]);
    let group = change(
        &report,
        "module.ecs-cluster.module.asg.aws_autoscaling_group.this[0]",
    );
    assert_says(&group["versions"], &["$Latest", "no instance refresh"]);
}

#[test]
fn a_default_that_never_converges_is_a_defect_only_on_a_release_that_has_it() {
    let case = "founding/codebuild-queued-timeout-5.25";
    let report = report_of(case, JSON);
    let project = change(&report, "aws_codebuild_project.lint");
    assert_eq!(risk_kinds(project), ["second-apply"]);
    assert_says(&project["fixes"][0], &[">= 5.32.0", "only 5 to 480"]);
    assert_says(&project["fixes"][1], &["ignore_changes = [queued_timeout]"]);

    let unlocked = report_of(case, &["plan.json"]);
    assert_eq!(unlocked["changes"][0]["cause"]["kind"], "provider-default");
    assert_says(
        &unlocked["changes"][0]["cause"],
        &["5.32.0", ">= 4.0.0", "lock file"],
    );

    let fixed = report_of(
        case,
        &["plan.json", "../codebuild-clean-5.32/terraform.lock.hcl"],
    );
    assert_eq!(fixed["changes"][0]["cause"]["kind"], "provider-default");
    assert!(!fixed.to_string().contains("Upgrade"));
}
