"""The kinds of rule. seam.py says what one is."""

from sqlobod.rules.combinations import Bounds, Classic, Decides
from sqlobod.rules.seam import Condition, Counted, Rule
from sqlobod.rules.unique import Unique

__all__ = ["KINDS", "Condition", "Counted", "Rule"]

# Each proposes in this order, and sees the rules of those before it. A stored model names a rule by
# its class, so renaming one takes a migration.
KINDS: tuple[type[Rule], ...] = (
    Unique,
    Decides,
    Bounds,
    Classic,
)
