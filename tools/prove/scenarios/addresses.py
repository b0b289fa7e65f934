"""The same object under another address, or under none."""

from prove.proof import Proof, scenario
from prove.review import require


@scenario("core/rename-without-moved")
def moved_rename(proof: Proof) -> None:
    proof.start()
    first = proof.plan()
    proof.follow(first.fix("random_id.a", "readdress", "`moved`"))
    proof.follow(first.fix("random_id.b", "readdress", "`moved`"))
    # The two files are unrelated, and must stay so.
    proof.plan().plans_only({"local_file.motd": "delete", "local_file.robots": "create"})


@scenario("core/into-module-without-moved")
def moved_into_module(proof: Proof) -> None:
    proof.start()
    proof.settles(proof.plan().fix("local_file.settings", "readdress", "`moved`"))


@scenario("core/count-to-for-each")
def moved_count_to_for_each(proof: Proof) -> None:
    proof.start()
    proof.settles(proof.plan().fix("random_pet.queue[0]", "readdress", "`moved`"))


@scenario("core/count-index-shift")
def count_shift_for_each(proof: Proof) -> None:
    proof.start()
    fix = proof.plan().fix("local_file.profile[1]", "readdress", "`for_each`")
    fix.asks("Replace count with this")
    fix.asks("each.key")
    proof.follow(fix)
    proof.edit(r"(?m)^ *count *=.*\n", "")
    # Exactly what the comment names gives way to `each.key`: the lookup in the list, or only the index.
    proof.edit(r"var\.users\[count\.index\]" if "[count.index]" in fix.code else r"count\.index", "each.key")
    proof.plan().plans_only({'local_file.profile["bo"]': "delete"})


@scenario("dropped-passwords")
def removed_block(proof: Proof) -> None:
    proof.start()
    address = "module.database.random_password.admin"
    proof.follow(proof.plan().fix(address, "identity-change", "stop managing"))
    second = proof.plan()
    second.plans(address, "forget")
    second.lacks(address, "identity-change")


@scenario("dropped-passwords")
def state_rm(proof: Proof) -> None:
    proof.start()
    address = 'random_password.user["o\'neil $x"]'
    fix = proof.plan().fix(address, "identity-change", "stop managing")
    require(fix.language == "shell", "a `removed` block cannot name one instance")
    proof.follow(fix)
    proof.plan().plans_only({"module.database.random_password.admin": "delete"})
