"""One plan, as Terraform and whyplan each see it, and the checks that a scenario makes of it."""

import re
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Document: TypeAlias = dict[str, Any]
# Terraform's actions for one object, in their order.
Action: TypeAlias = Literal["create", "update", "delete", "forget", "read", "delete create", "create delete"]
Outcome: TypeAlias = Literal["done", "failed", "half-done", "not-started"]


class Unmet(Exception):
    """A check did not hold."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Unmet(complaint)


@dataclass(frozen=True)
class Fix:
    title: str
    code: str
    language: str
    cost: str

    @staticmethod
    def of(printed: Document) -> "Fix":
        return Fix(*(printed[key] for key in ("title", "code", "language", "cost")))

    def asks(self, step: str) -> None:
        """A scenario takes a further step only if the fix tells its reader to."""
        require(step in self.cost or step in self.code, f'the fix does not say "{step}"')

    def is_advice(self) -> bool:
        """It has only comments, at most inside the block that they are about."""
        return self.language == "hcl" and not re.search(r"(?m)^[^#\n]*=", self.code)

    def applies(self) -> bool:
        return self.code.startswith("terraform apply")


@dataclass(frozen=True)
class Review:
    plan: Document
    report: Document

    def actions(self) -> dict[str, str]:
        planned = {it["address"]: it["change"]["actions"] for it in self.plan.get("resource_changes", [])}
        return {address: " ".join(steps) for address, steps in planned.items() if steps != ["no-op"]}

    def footprints(self) -> dict[str, tuple[str, set[str]]]:
        """Each change's action, and the attributes that differ, by the address that the state has."""
        found = {}
        for entry in self.plan.get("resource_changes", []):
            change = entry["change"]
            old, new = change["before"] or {}, change["after"] or {}
            if change["actions"] != ["no-op"]:
                differing = {name for name in old | new if old.get(name) != new.get(name)}
                address = entry.get("previous_address", entry["address"])
                found[address] = " ".join(change["actions"]), differing
        return found

    def gains_over(self, earlier: "Review") -> set[str]:
        """The objects to which this plan does something that the earlier one did not."""
        before, gained = earlier.footprints(), set()
        for address, (action, attributes) in self.footprints().items():
            old_action, old_attributes = before.get(address, ("", set()))
            if "delete" not in old_action and (action != old_action or attributes - old_attributes):
                gained.add(address)
        return gained

    def before(self, address: str) -> Document:
        return dict(self._planned(address)["before"])

    def after(self, address: str) -> Document:
        return dict(self._planned(address)["after"])

    def plans(self, address: str, action: Action | None) -> None:
        """Terraform plans this action, or with `None` leaves the object alone."""
        found = self.actions().get(address)
        require(found == action, f"for {address}, Terraform plans {found}, not {action}")

    def plans_only(self, actions: dict[str, Action]) -> None:
        require(self.actions() == actions, f"Terraform plans {self.actions()}, not {actions}")

    def is_settled(self) -> None:
        """Terraform changes no object, and whyplan reports nothing but moves."""
        self.plans_only({})
        left = [it["address"] for it in self.report["changes"] if it["action"] != "no-op" or it["risks"]]
        require(not left, f"whyplan still reports {left}")

    def problems(self, address: str) -> set[str]:
        """The kinds of cause and risk that whyplan gives a change."""
        findings = [finding for it in self._changes(address) for finding in (it["cause"], *it["risks"])]
        return {finding["kind"] for finding in findings}

    def severity(self, address: str) -> str:
        (change,) = self._changes(address)
        return str(change["severity"])

    def has(self, address: str, problem: str) -> None:
        found = self.problems(address)
        require(problem in found, f"for {address}, whyplan reports {sorted(found)}, not {problem}")

    def lacks(self, address: str, problem: str) -> None:
        require(problem not in self.problems(address), f"for {address}, whyplan still reports {problem}")

    def fix(self, address: str, problem: str, title: str) -> Fix:
        """The one fix whose title matches, of a change that has the problem."""
        self.has(address, problem)
        offered = [fix for it in self._changes(address) for fix in it["fixes"]]
        return _only_match(offered, title, f"for {address}")

    def ended(self, outcomes: dict[str, Outcome]) -> None:
        """What whyplan says that the apply made of each change."""
        found = {it["address"]: it.get("outcome") for it in self.report["changes"]}
        require(found == outcomes, f"whyplan reports the outcomes {found}, not {outcomes}")

    def says(self, address: str, words: str) -> None:
        told = [risk["explanation"] for it in self._changes(address) for risk in it["risks"]]
        require(any(words in it for it in told), f'for {address}, whyplan does not say "{words}": {told}')

    def remedy(self, address: str, why: str, title: str) -> Fix:
        """The fix for an error of a change, which whyplan must explain with the words `why`."""
        risks = [risk for it in self._changes(address) for risk in it["risks"]]
        certain = [it for it in risks if (it["kind"], it["confidence"]) == ("apply-failure", "certain")]
        told = [risk["explanation"] for risk in certain]
        require(any(why in it for it in told), f'for {address}, no error is explained by "{why}": {told}')
        return self.fix(address, "apply-failure", title)

    def remedy_of_run(self, why: str, title: str) -> Fix:
        """The same, for an error that is about no change."""
        errors = [notice for notice in self.report["notices"] if notice["kind"] == "error"]
        explained = [error for error in errors if why in error.get("explanation", "")]
        require(explained, f'no error is explained by "{why}": {errors}')
        return _only_match(explained[0].get("fixes", []), title, "for the run")

    def _planned(self, address: str) -> Document:
        (change,) = (it["change"] for it in self.plan["resource_changes"] if it["address"] == address)
        return dict(change)

    def _changes(self, address: str) -> list[Document]:
        return [change for change in self.report["changes"] if change["address"] == address]


def _only_match(offered: list[Document], title: str, whose: str) -> Fix:
    found = [fix for fix in offered if re.search(title, fix["title"])]
    titles = [fix["title"] for fix in offered]
    require(len(found) == 1, f"{whose}, {len(found)} of {titles} match /{title}/")
    return Fix.of(found[0])
