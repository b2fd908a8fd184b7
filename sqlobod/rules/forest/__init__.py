"""Isolation Forest: scikit-learn grows the trees on a sample, and SQL scores the table."""

from sqlobod.rules.forest.isolation import Isolation

__all__ = ["Isolation"]
