"""Rules on whole loads. Each has figures, such as a column's missing share, and a band for each."""

from sqlobod.rules.loads.bands import Band
from sqlobod.rules.loads.column import Steady
from sqlobod.rules.loads.loads import Load, Loads
from sqlobod.rules.loads.size import Rhythm, Size

__all__ = ["Band", "Load", "Loads", "Rhythm", "Size", "Steady"]
