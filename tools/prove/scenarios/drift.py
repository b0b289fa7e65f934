"""Changes made outside Terraform, which the plan takes back."""

from prove.proof import Proof, scenario
from prove.review import Review
from prove.scenarios.releases import AWS

VPC, REPOSITORY, FIREWALL = "aws_vpc.shared", "aws_ecr_repository.api", "aws_security_group.web"


def tag_is_added(proof: Proof, key: str) -> Review:
    proof.start()
    ec2 = proof.cloud.client("ec2")
    (vpc,) = ec2.describe_vpcs(Filters=[{"Name": "tag:Name", "Values": ["shared"]}])["Vpcs"]
    ec2.create_tags(Resources=[vpc["VpcId"]], Tags=[{"Key": key, "Value": "shared"}])
    return proof.plan()


@scenario("aws/tag-drift", AWS)
def ignore_tags(proof: Proof) -> None:
    proof.settles(tag_is_added(proof, "kubernetes.io/cluster/main").fix(VPC, "drift", "leave the tag"))


@scenario("aws/tag-drift", AWS)
def ignore_map_key(proof: Proof) -> None:
    proof.settles(tag_is_added(proof, "CostCenter").fix(VPC, "drift", "^Ignore"))


def scanning_is_turned_on(proof: Proof) -> Review:
    proof.start()
    proof.cloud.client("ecr").put_image_scanning_configuration(
        repositoryName="api", imageScanningConfiguration={"scanOnPush": True}
    )
    return proof.plan()


@scenario("repository", AWS)
def write_live_value(proof: Proof) -> None:
    proof.settles(scanning_is_turned_on(proof).fix(REPOSITORY, "drift", "^Write the live value"))


@scenario("repository", AWS)
def ignore_nested_block(proof: Proof) -> None:
    proof.settles(scanning_is_turned_on(proof).fix(REPOSITORY, "drift", "^Ignore"))


@scenario("one-rule", AWS)
def ignore_in_set(proof: Proof) -> None:
    """In a plan, a set with one element looks like a block that occurs once."""
    proof.start()
    ec2 = proof.cloud.client("ec2")
    (group,) = ec2.describe_security_groups(GroupNames=["web"])["SecurityGroups"]
    (rule,) = group["IpPermissions"]
    ec2.revoke_security_group_ingress(GroupId=group["GroupId"], IpPermissions=[rule])
    rule["IpRanges"][0]["Description"] = "Changed in the console"
    ec2.authorize_security_group_ingress(GroupId=group["GroupId"], IpPermissions=[rule])
    proof.settles(proof.plan().fix(FIREWALL, "drift", "^Ignore"))
