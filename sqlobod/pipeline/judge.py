"""From counts to judged groups. A job runs these steps, and an export writes them down."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlobod.database import Workspace
from sqlobod.database.dialect import Dialect
from sqlobod.pipeline.decide import covered
from sqlobod.progress import step
from sqlobod.rules import Counted
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import INDEX

Keep = Callable[[str, str], str]  # takes a label and a query, and gives a table of its rows
Fit = Callable[[Sequence[Counted], str], Sequence[Counted]]


def judge(
    model: Definition, counts: str, workspace: Workspace, summarised: bool = False
) -> tuple[Definition, str]:
    """Fit each counted rule's thresholds. `counts` may be groups that were judged before.

    If they are `summarised`, some lines stand for plain contexts: see plain.py.
    """
    step("Judging")
    rules = {rule.id: rule for rule in model.learnt}

    def fit(own: Sequence[Counted], described: str) -> Sequence[Counted]:
        own = type(own[0]).fit(own, described, workspace, model.settings)
        for rule in own:
            rules[rule.id] = rule
        return own

    query = judged(model, counts, workspace.database.dialect, workspace.keep, fit, summarised)
    groups = workspace.keep("groups", query)
    workspace.index(groups, INDEX)
    return replace(model, learnt=list(rules.values())), groups


def judged(
    model: Definition,
    counts: str,
    dialect: Dialect,
    keep: Keep,
    fit: Fit | None = None,
    summarised: bool = False,
) -> str:
    """The SELECT of the judged groups. Without `fit`, the thresholds stay as they are."""
    kinds: dict[type[Counted], list[Counted]] = defaultdict(list)
    for rule in model.learnt:
        if isinstance(rule, Counted):
            kinds[type(rule)].append(rule)
    wrong, decided = covered(model, dialect, is_wrong=True)
    queries = []
    for kind, rules in kinds.items():
        macros = kind.sql(dialect)
        described = dialect.render(
            "pipeline/trusted", counts=counts, rules=rules, wrong=wrong, summarised=summarised
        )
        query = macros.describe(rules, described).strip() or f"SELECT * FROM {described} AS counts"
        described = keep(kind.__name__.lower(), query)
        queries.append(macros.judge(fit(rules, described) if fit else rules, described))
    context = {"judged": queries, "counts": counts, "wrong": wrong, "decided": decided}
    return dialect.render("pipeline/groups", **context)
