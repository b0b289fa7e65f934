"""The problems that whyplan exists for, on the provider releases that have them."""

from prove.proof import Proof, refused, scenario
from prove.review import Review, require

COMPONENT, RECIPE = "aws_imagebuilder_component.hardening", "aws_imagebuilder_image_recipe.base"
TEMPLATE, GROUP = "aws_launch_template.edge", "aws_autoscaling_group.edge"
NODE_TEMPLATE = "module.ecs-cluster.module.asg.aws_launch_template.this[0]"
PROJECT = "aws_codebuild_project.lint"


@scenario("founding/imagebuilder-component-4.23", "4.23.0", "4.51.0")
def component_skip_destroy(proof: Proof) -> None:
    proof.start()
    first = proof.plan()
    published = first.before(COMPONENT)["arn"]
    proof.upgrade(first.fix(COMPONENT, "version-loss", "^Upgrade .* 4.51.0"))
    proof.apply_by_itself(first.fix(COMPONENT, "version-loss", "skip_destroy"))
    proof.plan().lacks(COMPONENT, "version-loss")
    proof.apply()
    builder = proof.cloud.client("imagebuilder")
    try:
        builder.get_component(componentBuildVersionArn=published)
    except builder.exceptions.ResourceNotFoundException:
        require(False, f"{published} is gone")


@scenario("founding/imagebuilder-component-4.51", "4.51.0")
def recipe_follows_newest(proof: Proof) -> None:
    proof.start()
    fix = proof.plan().fix(RECIPE, "cascade", "x.x.x")
    fix.asks("replaced once more")
    proof.follow(fix)
    proof.plan().plans(RECIPE, "delete create")
    proof.apply()
    proof.edit(r'"1\.1\.0"', '"1.2.0"')
    proof.plan().plans_only({COMPONENT: "delete create"})


@scenario("founding/launch-template-asg-first-plan-3.68", "3.68.0", "3.71.0")
def hidden_counter_upgrade(proof: Proof) -> None:
    proof.start()
    first = proof.plan()
    first.plans(GROUP, None)
    proof.upgrade(first.fix(TEMPLATE, "second-apply", "^Upgrade .* 3.71.0"))
    second = proof.plan()
    second.plans(GROUP, "create delete")
    second.lacks(TEMPLATE, "second-apply")


@scenario("founding/launch-template-asg-first-plan-3.68", "3.68.0")
def hidden_counter_plan_again(proof: Proof) -> None:
    proof.start()
    first = proof.plan()
    first.plans(GROUP, None)
    fix = first.fix(TEMPLATE, "second-apply", "^Plan again")
    proof.apply()
    require(f"{GROUP} must be replaced" in proof.follow(fix), "the second plan does not replace the group")


def newer_image_appears(proof: Proof) -> Review:
    def publish(image: str) -> None:
        name = "/aws/service/ecs/optimized-ami/amazon-linux-2/recommended/image_id"
        proof.cloud.client("ssm").put_parameter(Name=name, Type="String", Value=proof.cloud.new_image(image))

    publish("ecs-march")
    proof.start()
    publish("ecs-april")
    review = proof.plan()
    review.has("module.ecs-cluster.module.asg.aws_autoscaling_group.this[0]", "cascade")
    return review


@scenario("founding/ssm-ami-nested-modules", "5.25.0")
def floating_image_pin(proof: Proof) -> None:
    proof.follow(newer_image_appears(proof).fix(NODE_TEMPLATE, "floating-input", "^Pin"))
    second = proof.plan()
    # A literal is not sensitive, as the parameter was, and Terraform records that in the state.
    second.plans_only({NODE_TEMPLATE: "update"})
    require(second.before(NODE_TEMPLATE) == second.after(NODE_TEMPLATE), "a value of the template changes")
    second.has(NODE_TEMPLATE, "equivalent")


@scenario("founding/ssm-ami-nested-modules", "5.25.0")
def floating_image_ignore(proof: Proof) -> None:
    proof.settles(newer_image_appears(proof).fix(NODE_TEMPLATE, "floating-input", "^Ignore"))


@scenario("founding/ssm-ami-nested-modules", "5.25.0")
def floating_image_accept(proof: Proof) -> None:
    proof.settles(newer_image_appears(proof).fix(NODE_TEMPLATE, "floating-input", "^Accept"))


def project_switches_to_lambda(proof: Proof) -> Review:
    """This release cannot create such a project, so it comes about by an edit."""
    proof.start()
    proof.terraform("apply", "-auto-approve")
    return proof.plan()


@scenario("founding/codebuild-switch-to-lambda-5.25", "5.25.0", "5.32.0")
def queued_timeout_upgrade(proof: Proof) -> None:
    proof.upgrade(project_switches_to_lambda(proof).fix(PROJECT, "provider-bug", "^Upgrade .* 5.32.0"))
    proof.plan().is_settled()


@scenario("founding/codebuild-switch-to-lambda-5.25", "5.25.0")
def queued_timeout_ignore(proof: Proof) -> None:
    proof.settles(project_switches_to_lambda(proof).fix(PROJECT, "provider-bug", "^Ignore"))


@scenario("founding/codebuild-create-fails-5.26", "5.26.0", "5.32.0")
def rejected_create_upgrade(proof: Proof) -> None:
    proof.load("after")
    fix = proof.plan().fix(PROJECT, "apply-failure", "^Upgrade .* 5.32.0")
    with refused("Cannot specify queuedTimeoutInMinutes"):
        proof.apply()
    proof.upgrade(fix)
    proof.plan().lacks(PROJECT, "apply-failure")
    proof.apply()
