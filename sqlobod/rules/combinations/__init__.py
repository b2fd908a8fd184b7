"""Rules on two or three columns that go together."""

from sqlobod.rules.combinations.bounds import Bounds
from sqlobod.rules.combinations.classic import Classic
from sqlobod.rules.combinations.combination import Combination
from sqlobod.rules.combinations.decides import Decides

__all__ = ["Bounds", "Classic", "Combination", "Decides"]
