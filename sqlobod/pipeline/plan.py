"""Which rules share a pass over the source."""

from sqlobod.profiling import Feature, Sample
from sqlobod.rules import Counted

MOST_OF_THE_ROWS = 0.5  # a scan with more groups than this saves nothing by grouping


def plan_scans(rules: list[Counted], sample: Sample, spare_groups: int) -> list[list[Counted]]:
    """Columns that go together have hardly more groups together than apart, so they share a scan.

    Unrelated ones share too while that stays within `spare_groups`, which depends on the engine.
    """
    groups = sample.groups
    related: list[tuple[frozenset[Feature], list[Counted]]] = []
    for rule in sorted(rules, key=lambda rule: -len(rule.features)):
        features, members = frozenset(rule.features), [rule]
        for other in list(related):
            together = features | other[0]
            if together in (features, other[0]) or (
                features & other[0]
                and groups(together) <= max(MOST_OF_THE_ROWS * sample.source_rows, spare_groups)
                and groups(together) <= max(groups(features) + groups(other[0]), spare_groups)
            ):
                related.remove(other)
                features, members = together, other[1] + members
        related.append((features, members))

    # Fill each scan up, biggest first. Unrelated groups multiply.
    scans: list[tuple[int, list[Counted]]] = []
    for features, members in sorted(related, key=lambda each: -groups(each[0])):
        size = groups(features)
        if roomy := next((each for each in scans if each[0] * size <= spare_groups), None):
            scans.remove(roomy)
            size, members = size * roomy[0], roomy[1] + members
        scans.append((size, members))
    return [members for _, members in scans]
