"""Pull requests to one estate of shared modules. Every fix that is offered for any of them is pasted."""

from collections.abc import Callable
from dataclasses import dataclass

from prove.emulator import Emulator
from prove.proof import Proof, refused, scenario
from prove.review import Fix, Review, require
from prove.scenarios.releases import AWS

RELEASE = "5.100.0"
IMAGE_PARAMETER = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
TFVARS, SHARED = "terraform.tfvars", "shared.tf"


@dataclass(frozen=True)
class PullRequest:
    name: str
    # Each is a file, a regular expression and its replacement.
    edits: tuple[tuple[str, str, str], ...] = ()
    # What happens in the cloud meanwhile.
    outside: Callable[[Emulator], None] | None = None
    options: tuple[str, ...] = ()


def publish_image(cloud: Emulator, name: str = "newer") -> None:
    cloud.client("ssm").put_parameter(Name=IMAGE_PARAMETER, Type="String", Value=cloud.new_image(name))


def api_host(cloud: Emulator) -> str:
    filters = {"tag:Name": "shop-prod-api", "instance-state-name": "running"}
    found = cloud.client("ec2").describe_instances(
        Filters=[{"Name": name, "Values": [value]} for name, value in filters.items()]
    )
    return str(found["Reservations"][0]["Instances"][0]["InstanceId"])


def weaken_protections(cloud: Emulator) -> None:
    suspended = {"Status": "Suspended"}
    cloud.client("s3").put_bucket_versioning(Bucket="shop-prod-invoices", VersioningConfiguration=suspended)
    cloud.client("ecr").put_image_tag_mutability(repositoryName="shop/api", imageTagMutability="MUTABLE")
    cloud.client("ec2").create_tags(Resources=[api_host(cloud)], Tags=[{"Key": "Backup", "Value": "daily"}])


def tune_one_service(cloud: Emulator) -> None:
    cloud.client("logs").put_retention_policy(logGroupName="/app/shop-prod-api", retentionInDays=180)
    larger = {"Value": "t3.large"}
    cloud.client("ec2").modify_instance_attribute(InstanceId=api_host(cloud), InstanceType=larger)


def set_on_queue(**attributes: str) -> Callable[[Emulator], None]:
    def change(cloud: Emulator) -> None:
        sqs = cloud.client("sqs")
        queue = sqs.get_queue_url(QueueName="shop-prod-orders")["QueueUrl"]
        sqs.set_queue_attributes(QueueUrl=queue, Attributes=attributes)

    return change


LONGER_TIMEOUT = ((SHARED, "= 120\n", "= 180\n"),)
UPGRADE = (("versions.tf", RELEASE, AWS),)

EDITS = (
    PullRequest("count-element-removed", ((TFVARS, ' *"legacy-cron",\n', ""),)),
    PullRequest(
        "retention-and-backups-cut",
        (("modules/table/main.tf", "enabled = true", "enabled = false"), (SHARED, "= 365", "= 7")),
    ),
    PullRequest("ssh-to-world", ((TFVARS, "198.51.100.0/24", "0.0.0.0/0"),)),
    PullRequest("versioning-suspended", (("main.tf", "versioning = true", "versioning = false"),)),
    PullRequest("default-tags", (("versions.tf", "cc-410", "cc-520"),)),
    PullRequest("local-port", (("locals.tf", "8080", "9090"),)),
    PullRequest(
        "merged-but-unapplied",
        ((TFVARS, "created_at", "occurred_at"), (TFVARS, "198.51.100.0", "203.0.113.0")),
    ),
    PullRequest(
        "policy-files-widened",
        (
            ("modules/app/templates/policy.json.tftpl", '"dynamodb:GetItem",', r'\g<0> "dynamodb:Query",'),
            ("policies/deploy-trust.json", 'repo:acme[^"]*', "repo:*"),
        ),
    ),
    PullRequest(
        "removed-resource-block",
        (("modules/bucket/main.tf", '(?s)resource "aws_s3_bucket_public_access_block".*', ""),),
    ),
    PullRequest("rename-without-moved", ((SHARED, '"audit"', '"audit_trail"'),)),
    PullRequest("template-user-data", (("modules/app/templates/init.sh.tftpl", "WORKERS=4", "WORKERS=8"),)),
    PullRequest("tfvars-replaces-nested-table", ((TFVARS, "queued_at", "enqueued_at"),)),
    PullRequest("bucket-renamed-in-call", (("main.tf", "-invoices", "-bills"),)),
    PullRequest("list-element-renamed", ((TFVARS, "legacy-cron", "cron"),)),
    PullRequest("name-edited-in-shared-module", (("modules/app/main.tf", '"/app/', '"/apps/'),)),
    PullRequest("queue-removed", ((SHARED, r'(?s)resource "aws_sqs_queue".*?\n\}\n', ""),)),
    PullRequest("provider-upgrade", UPGRADE),
    PullRequest("provider-upgrade-no-refresh", UPGRADE, options=("-refresh=false",)),
)

DRIFT = (
    PullRequest("protections-weakened", outside=weaken_protections),
    PullRequest("one-service-tuned", outside=tune_one_service),
    PullRequest(
        "queue-timeout",
        (("modules/app/variables.tf", "= 90", "= 120"),),
        set_on_queue(VisibilityTimeout="900"),
    ),
    PullRequest("same-attribute", LONGER_TIMEOUT, set_on_queue(VisibilityTimeout="900")),
    PullRequest("same-resource", LONGER_TIMEOUT, set_on_queue(DelaySeconds="30")),
    PullRequest("image-moved", outside=publish_image),
)


@scenario("estate", RELEASE, AWS)
def estate_edits(proof: Proof) -> None:
    Estate(proof).try_all(EDITS)


@scenario("estate", RELEASE)
def estate_drift(proof: Proof) -> None:
    Estate(proof).try_all(DRIFT)


class Estate:
    def __init__(self, proof: Proof) -> None:
        self.proof, self.terraform = proof, proof.terraform
        self.state = self.terraform.folder / "terraform.tfstate"
        self.needs_apply = True

    def try_all(self, requests: tuple[PullRequest, ...]) -> None:
        publish_image(self.proof.cloud, "first")
        for request in requests:
            if self.needs_apply:
                self.check_out(PullRequest("base"))
                self.terraform("init", "-upgrade")
                self.terraform("apply", "-auto-approve")
            self.needs_apply = request.outside is not None
            self.try_one(request)

    def try_one(self, request: PullRequest) -> None:
        self.check_out(request)
        if request.edits == UPGRADE:
            self.terraform("init", "-upgrade")
        if request.outside:
            request.outside(self.proof.cloud)
        first, state = self.proof.plan(*request.options), self.state.read_bytes()
        offers = self.proof.offers()
        pasted = [fix for fix in offers if not fix.is_advice()]
        # An apply ends the problem for the other fixes too.
        for fix in sorted(pasted, key=Fix.applies):
            self.proof.followed.clear()
            self.paste(request, fix, first, offers[fix])
            self.check_out(request)
            self.needs_apply |= fix.applies()
            if not fix.applies():
                self.state.write_bytes(state)
        print(f"     {request.name}: {len(pasted)} pasted, {len(offers) - len(pasted)} advice", flush=True)

    def paste(self, request: PullRequest, fix: Fix, first: Review, owners: set[str]) -> None:
        self.proof.follow(fix)
        if "Replace count with this" in fix.code:
            self.proof.edit(r"(?m)^ *count *=.*\n", "", SHARED)
            self.proof.edit(r"var\.\w+\[count\.index\]", "each.key", SHARED)
        if "prevent_destroy" in fix.code:
            # To stop this plan is what the fix is for.
            fix.asks("then fails")
            with refused("Instance cannot be destroyed"):
                self.terraform("plan", *request.options)
            return
        second = self.proof.plan(*request.options)
        gained = second.gains_over(first) - owners
        require(not gained, f"in {request.name}, these gain a change: {sorted(gained)}")
        helps = any(second.footprints().get(owner) != first.footprints()[owner] for owner in owners)
        require(helps, f"in {request.name}, nothing changes for {sorted(owners)}")

    def check_out(self, request: PullRequest) -> None:
        folder = self.terraform.folder
        self.terraform.replace_configuration(self.proof.case / "before")
        (folder / "emulator_override.tf").write_text(self.proof.cloud.provider_block(RELEASE))
        for file, pattern, replacement in request.edits:
            self.proof.edit(pattern, replacement, file)
