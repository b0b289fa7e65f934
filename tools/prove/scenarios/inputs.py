"""Values that move by themselves, are read too late, or only look different."""

from prove.proof import Proof, scenario
from prove.review import require
from prove.scenarios.releases import AWS


@scenario("core/perpetual-timestamp")
def ignore_timestamp(proof: Proof) -> None:
    proof.start()
    first = proof.plan()
    proof.follow(first.fix("null_resource.build", "floating-input", "^Ignore"))
    proof.settles(first.fix("random_pet.deployment", "floating-input", "^Ignore"))


@scenario("core/deferred-read")
def data_depends_on(proof: Proof) -> None:
    proof.start()
    proof.follow(proof.plan().fix("random_id.volume", "deferred-read", "^Remove `depends_on`"))
    proof.plan().plans_only({"terraform_data.labels": "update"})


@scenario("core/deferred-read")
def apply_target_first(proof: Proof) -> None:
    proof.start()
    proof.settles(proof.plan().fix("random_id.volume", "deferred-read", "^Apply .* first"))


@scenario("module-depends-on")
def module_depends_on(proof: Proof) -> None:
    proof.start()
    proof.follow(proof.plan().fix("module.search.random_pet.index", "deferred-read", "^Remove `depends_on`"))
    proof.plan().plans_only({"terraform_data.alerts": "update"})


@scenario("module-depends-on")
def value_without_lookup(proof: Proof) -> None:
    proof.start()
    proof.follow(proof.plan().fix("module.search.random_pet.index", "deferred-read", "without the lookup"))
    proof.plan().plans_only({"terraform_data.alerts": "update", "module.search.data.local_file.zone": "read"})


@scenario("reformatted-document")
def respell(proof: Proof) -> None:
    proof.start()
    proof.settles(proof.plan().fix("local_file.limits", "equivalent", "^Spell"))


@scenario("security-groups-by-id", AWS)
def wrong_argument(proof: Proof) -> None:
    proof.start()
    proof.settles(proof.plan().fix("aws_instance.web", "equivalent", "in place of `security_groups`"))


@scenario("core/targeted")
def plan_again_without_target(proof: Proof) -> None:
    proof.start()
    first = proof.plan("-target=random_pet.api")
    first.plans("terraform_data.route", None)
    fix = first.fix("random_pet.api", "second-apply", "^Plan again")
    proof.apply()
    require("terraform_data.route will be updated" in proof.follow(fix), "the second plan lacks the route")
