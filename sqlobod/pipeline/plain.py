"""Contexts with one value, which are nearly all of a big rule's and have nothing to be judged.

They are told from the others by hashes of their values. Judging gets only a summary of them, and
their own groups are made when they are wanted: for the suspect rows, or all to store a model.
These templates run in the workspace, whose hashes have 64 bits.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlobod.database import Workspace
from sqlobod.profiling import Feature
from sqlobod.profiling.features import parts_of
from sqlobod.rules import Counted
from sqlobod.storage.groups import INDEX, slot_parts

MANY_CONTEXTS = 3000  # fewer are judged sooner than they are set aside


@dataclass(frozen=True)
class Plain:
    """For each rule whose plain contexts are set aside, by its id, the table of its scan."""

    scans: dict[int, str]

    def counts(self, rules: Sequence[Counted], workspace: Workspace) -> list[str]:
        """For each rule, a table of the groups of its other contexts, and the summary."""
        sharing: dict[tuple[str, tuple[Feature, ...]], list[Counted]] = defaultdict(list)
        for rule in rules:
            sharing[self.scans[rule.id], rule.context].append(rule)
        tables = []
        for (scan, context), own in sharing.items():
            shared = {"scan": scan, "context": parts_of(context)}
            contexts = workspace.step("pipeline/plain/contexts", rules=own, **shared)
            tables += [
                workspace.step("pipeline/plain/counts", rule=rule, contexts=contexts, **shared)
                for rule in own
            ]
        return tables

    def restored(
        self, rules: Sequence[Counted], groups: str, workspace: Workspace, rows: str | None = None
    ) -> str:
        """The judged groups with those of the plain contexts: all, or those in the table `rows`."""
        dialect, queries = workspace.database.dialect, []
        for rule in (rule for rule in rules if rule.id in self.scans):
            counts = dialect.render(
                "pipeline/plain/groups",
                rule=rule,
                scan=self.scans[rule.id],
                context=parts_of(rule.context),
                judged_context=slot_parts(rule.context),
                groups=groups,
                rows=rows,
            )
            queries.append(rule.sql(dialect).plain(rule, counts))
        if not queries:
            return groups
        table = workspace.step("pipeline/plain/restored", groups=groups, queries=queries)
        workspace.index(table, INDEX)
        return table
