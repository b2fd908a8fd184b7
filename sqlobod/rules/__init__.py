"""The kinds of rule. seam.py says what one is."""

from sqlobod.rules.arithmetic import Arithmetic, DatePart
from sqlobod.rules.combinations import Bounds, Classic, Decides
from sqlobod.rules.forest import Isolation
from sqlobod.rules.format import Format
from sqlobod.rules.loads import Rhythm, Size, Steady
from sqlobod.rules.order import Order
from sqlobod.rules.placeholder import Placeholder
from sqlobod.rules.range import Range
from sqlobod.rules.ranking import Ranking
from sqlobod.rules.reference import Reference
from sqlobod.rules.required import Required
from sqlobod.rules.seam import Condition, Counted, Rule
from sqlobod.rules.spelling import Garbled, Spelling
from sqlobod.rules.unique import Copies, Unique

__all__ = ["KINDS", "Condition", "Counted", "Ranking", "Rule"]

# Each proposes in this order, and sees the rules of those before it. A stored model names a rule by
# its class, so renaming one takes a migration.
KINDS: tuple[type[Rule], ...] = (
    Unique,
    Copies,
    Reference,
    Placeholder,
    Spelling,
    Garbled,
    Format,
    Range,
    Required,
    Arithmetic,
    DatePart,
    Order,
    Decides,
    Bounds,
    Classic,
    Isolation,
    Steady,
    Size,
    Rhythm,
)
