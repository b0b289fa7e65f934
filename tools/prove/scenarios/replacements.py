"""Replacements: avoiding one, ordering one, and limiting what it costs."""

from prove.proof import Proof, refused, scenario
from prove.review import require
from prove.scenarios.releases import AWS

TABLE = "aws_dynamodb_table.carts"


@scenario("core/forced-three-ways")
def untaint(proof: Proof) -> None:
    proof.load("before")
    proof.terraform("apply", "-auto-approve")
    proof.terraform("taint", "random_pet.worker")
    proof.settles(proof.plan().fix("random_pet.worker", "forced", "taint"))


@scenario("core/forced-three-ways")
def plan_again_without_replace(proof: Proof) -> None:
    proof.start()
    address = 'random_id.cache["green"]'
    proof.follow(proof.plan(f"-replace={address}").fix(address, "forced", "without `-replace`"))
    proof.review_saved_plan().plans(address, None)


@scenario("core/sensitive-values")
def keep_old_value(proof: Proof) -> None:
    proof.start()
    address = "random_password.signing"
    proof.follow(proof.plan().fix(address, "identity-change", "as it was"))
    proof.plan().plans(address, None)


@scenario("aws/dynamodb-hash-key", AWS)
def keep_old_key(proof: Proof) -> None:
    """The edit spans two arguments that must agree, and only one of them forces the replacement."""
    proof.start()
    proof.settles(proof.plan().fix(TABLE, "data-loss", "as it was"))


@scenario("repository", AWS)
def prevent_destroy(proof: Proof) -> None:
    proof.start()
    proof.edit('"api"\n', '"backend"\n')
    proof.follow(proof.plan().fix("aws_ecr_repository.api", "data-loss", "^Guard"))
    with refused("Instance cannot be destroyed"):
        proof.plan()


@scenario("moved-volume", AWS)
def final_snapshot(proof: Proof) -> None:
    proof.start()
    address = "aws_ebs_volume.archive"
    first = proof.plan()
    # The provider sends AWS an empty change, which is refused, and saves the setting all the same.
    proof.apply_by_itself(first.fix(address, "data-loss", "final snapshot"), may_report="ModifyVolume")
    second = proof.plan()
    require(second.severity(address) != first.severity(address), "whyplan rates the loss as before")
    proof.apply()
    of_volume = {"Name": "volume-id", "Values": [first.before(address)["id"]]}
    require(proof.cloud.client("ec2").describe_snapshots(Filters=[of_volume])["Snapshots"], "no snapshot")


@scenario("task-definition", AWS)
def task_skip_destroy(proof: Proof) -> None:
    proof.start()
    address = "aws_ecs_task_definition.checkout"
    proof.apply_by_itself(proof.plan().fix(address, "version-loss", "skip_destroy"))
    proof.plan().lacks(address, "version-loss")
    proof.apply()
    first = proof.cloud.client("ecs").describe_task_definition(taskDefinition="checkout:1")
    require(first["taskDefinition"]["status"] == "ACTIVE", "the first revision is deregistered")


@scenario("layer", AWS)
def layer_keep_version(proof: Proof) -> None:
    """For this type, a change of `skip_destroy` itself forces the replacement."""
    proof.start()
    address = "aws_lambda_layer_version.imaging"
    proof.follow(proof.plan().fix(address, "version-loss", "^Keep this version"))
    proof.plan().lacks(address, "version-loss")
    proof.apply()
    kept = proof.cloud.client("lambda").list_layer_versions(LayerName="imaging")["LayerVersions"]
    require(1 in [layer["Version"] for layer in kept], "the first version is gone")


@scenario("launch-configuration", AWS)
def create_before_destroy(proof: Proof) -> None:
    proof.start()
    address = "aws_launch_configuration.node"
    proof.follow(proof.plan().fix(address, "apply-failure", "^Create the new"))
    second = proof.plan()
    second.plans(address, "create delete")
    second.lacks(address, "apply-failure")
    proof.apply()


@scenario("repository-created-first", AWS)
def destroy_before_create(proof: Proof) -> None:
    collision_ends(proof, "aws_ecr_repository.api", "RepositoryAlreadyExists", "^Destroy the old")


@scenario("aws/security-group-name-collision", AWS)
def name_prefix(proof: Proof) -> None:
    collision_ends(proof, "aws_security_group.web", "InvalidGroup.Duplicate", "`name_prefix`")


def collision_ends(proof: Proof, address: str, error: str, title: str) -> None:
    proof.start()
    fix = proof.plan().fix(address, "apply-failure", title)
    with refused(error):
        proof.apply()
    proof.follow(fix)
    proof.plan().lacks(address, "apply-failure")
    proof.apply()
