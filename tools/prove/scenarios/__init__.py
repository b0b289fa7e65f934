"""Each scenario shows a problem, follows the fix that whyplan prints for it, and shows the problem gone."""

from prove.scenarios import addresses, drift, estate, founding, inputs, replacements

__all__ = ["addresses", "drift", "estate", "founding", "inputs", "replacements"]
