"""What a kind of rule has to go by when it proposes rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlobod.database import Workspace
from sqlobod.profiling import Feature, Sample, Skipped, draw_sample
from sqlobod.progress import step
from sqlobod.settings import Settings
from sqlobod.sources import Source

if TYPE_CHECKING:
    from sqlobod.rules.seam import Rule


@dataclass
class Learning:
    source: Source
    workspace: Workspace
    settings: Settings
    features: list[Feature]  # the columns that may be watched: not the key, nor one that is ignored
    key: list[Feature]  # the option `key`, if it can be compared by value
    named: list[Feature]  # further columns, which are read only for a rule that was asked for
    skipped: list[Skipped]
    earlier: Sequence["Rule"] = ()  # in a refit, the rules whose columns are to be kept
    earlier_bins: Sequence[Feature] = field(default=(), kw_only=True)  # and the bins
    rules: list["Rule"] = field(default_factory=list)  # what the kinds before this one proposed
    rejected: dict[frozenset[str], str] = field(default_factory=dict)  # why not these columns
    shared: dict[str, Any] = field(default_factory=dict)  # work that several kinds need

    @cached_property
    def sample(self) -> Sample:
        """It has `features` and `named`."""
        step("Sampling")
        features = self.features + self.named
        self.source.settle(self.workspace, [each.column for each in (*features, *self.key)])
        return draw_sample(self.source, features or self.key, self.settings.sample_size)

    @cached_property
    def binned(self) -> list[Feature]:
        """Each column that has enough different numbers, cut at its quantiles."""
        bins, spikes = self.settings.bins, self.settings.method != "classic"
        kept = {feature.alias: feature.edges for feature in self.earlier_bins}
        return [
            replace(
                feature,
                edges=kept.get(feature.alias) or self.sample[feature].quantile_edges(bins, spikes),
            )
            for feature in self.features + self.named
            if feature.ordered
            and (feature.alias in kept or self.sample[feature].distinct_numbers >= bins)
        ]

    def allows(self, *features: Feature) -> bool:
        """Whether a rule may hold these together, given the option `ignore`."""
        names = {feature.name for feature in features}
        return not any(ignored <= names for ignored in self._ignored)

    @cached_property
    def _ignored(self) -> list[set[str]]:
        return [set(self.source.names(group)) for group in self.settings.ignore]
