"""What all kinds of rule share: the columns as features, their bins, and a sample of them."""

from sqlobod.profiling.features import Edge, Feature, Grid, Skipped, features_of
from sqlobod.profiling.sample import Sample, draw_sample
from sqlobod.profiling.variables import Variable

__all__ = ["Edge", "Feature", "Grid", "Sample", "Skipped", "Variable", "draw_sample", "features_of"]
