"""A column is a sum or a product of others, or a part of a date."""

from sqlobod.rules.arithmetic.dates import DatePart
from sqlobod.rules.arithmetic.rule import Arithmetic

__all__ = ["Arithmetic", "DatePart"]
