"""From a sample to the links between its columns that are worth checking."""

from dataclasses import replace

from sqlobod.profiling import Feature, Skipped, Variable
from sqlobod.progress import step
from sqlobod.rules.combinations.association import Link
from sqlobod.rules.combinations.selection import ColumnSet, Selector, columns_of
from sqlobod.rules.learning import Learning
from sqlobod.rules.segments import reason_for

# Below this share of missing values, or of filled ones, the rule `required` says all there is.
LEAST_MISSING = 0.01
MOST_STRAYS = 0.6  # that another column must account for. The rest may be errors
FLAWLESS = 0.999  # a link this strong has too little dissent to be noisy
EXACT = 7.0  # the support of a condition that a wrong value obeys about once in 1,000


def links_of(learning: Learning) -> list[Link]:
    """Each side of each combination that makes a rule. They are found once for all kinds."""
    if "links" not in learning.shared:
        learning.shared["links"] = _discover(learning)
    return list(learning.shared["links"])


def _discover(learning: Learning) -> list[Link]:
    settings, source, sample = learning.settings, learning.source, learning.sample
    step("Looking for columns that go together")
    kept = [rule.columns for rule in learning.earlier if rule.is_combination]
    given = kept or [*(settings.combinations or ()), *settings.always]
    asked = list(dict.fromkeys(frozenset(source.names(group)) for group in given))
    features = learning.features + learning.named
    useless = {f.name: _uselessness(sample[f], settings.bins) for f in features}
    needed = frozenset().union(*asked)
    variables = [
        variable
        for feature in features
        if feature.name in needed or not useless[feature.name]
        for variable in _forms(feature, learning)
    ]
    selector = Selector(variables, sample, settings, learning.rejected)
    chosen = {columns: selector.sides(columns) for columns in asked}
    for columns, links in chosen.items():
        if all(objections := list(map(selector.objection, links))):
            strengths = [selector.strength(link) for link in links]
            learning.rejected[columns] = str(objections[strengths.index(max(strengths))])
    # A refit is given the pair and the triple that took the place of one of its sides.
    for pair in (columns for columns in asked if any(columns < other for other in asked)):
        reasoned = ((link, _with_its_reason(link, selector, learning)) for link in chosen[pair])
        chosen[pair] = [new if columns_of(new) in asked else link for link, new in reasoned]
    if settings.discovers_combinations and not kept:
        free = {f.name for f in learning.features if not useless[f.name]}
        found = selector.choose([v for v in variables if v.name in free], learning.allows)
        found = [link for link in found if not _is_known_exactly(link, learning)]
        for columns in (columns for columns in map(columns_of, found) if columns not in chosen):
            if len(chosen) < settings.max_combinations:
                chosen[columns] = selector.sides(columns)
                learning.rejected.pop(columns, None)
            else:
                learning.rejected[columns] = "past max_combinations"
        for columns in set(chosen) - set(asked):
            chosen[columns] = [
                _with_its_reason(link, selector, learning) for link in chosen[columns]
            ]
        learning.skipped += _left_out(learning, set(chosen), useless)
    return list(dict.fromkeys(link for links in chosen.values() for link in links))


def _with_its_reason(link: Link, selector: Selector, learning: Learning) -> Link:
    """Stray values that come with one value of another column follow from that column too."""
    if link.measured or link.context[1:] or link.target.feature.presence:
        return link
    reason = reason_for(link.stray_rows, learning, link.target.feature, MOST_STRAYS)
    forms = (v for v in selector.variables if reason and v.feature == reason.feature)
    other = next(forms, None)
    if not other or other.name == link.context[0].name:
        return link
    triple = selector.link((*link.context, other), link.target)
    is_better = triple.exactness.spread <= link.exactness.spread / 2
    return triple if is_better and learning.allows(*(v.feature for v in triple.variables)) else link


def _is_known_exactly(link: Link, learning: Learning) -> bool:
    """A total that is quantity times price is right, however seldom that quantity is seen."""
    if not link.measured and link.strength >= FLAWLESS:
        return False
    columns, numbers = columns_of(link), {v.name for v in link.variables if v.feature.ordered}
    exact = (set(rule.columns) for rule in learning.rules if getattr(rule, "support", 0) >= EXACT)
    return any(
        own != columns and (len(numbers & own) > 1 or (link.measured and link.target.name in own))
        for own in exact
    )


def _forms(feature: Feature, learning: Learning) -> list[Variable]:
    """The ways in which a column can be in a combination."""
    sample, exact = learning.sample, learning.sample[feature]
    if (right := learning.shared.get("mended", {}).get(feature.alias)) is not None:
        exact = replace(exact, codes=right[exact.codes])  # a misspelt context hides its row
    binned = [sample[each] for each in learning.binned if each.alias == feature.alias]
    if learning.settings.method == "classic":
        return binned or [exact]
    forms = [exact]
    if binned:  # a number whose values repeat may be a code, such as a postcode
        forms = binned + [replace(exact, is_code=True)] * bool(exact.counts.max() > 1)
    missing = exact.counts @ exact.is_missing / sample.size
    if LEAST_MISSING <= missing <= 1 - LEAST_MISSING:
        forms.append(sample[replace(feature, presence=True)])
    return forms


def _uselessness(variable: Variable, bins: int) -> str | None:
    """Why no combination can hold this column, if none can."""
    if variable.counts.max() == len(variable.codes):
        return "it has only one value"
    is_measurement = variable.distinct_numbers >= bins and not variable.feature.column.kind.whole
    if variable.counts.max() == 1 and not is_measurement:
        return "every value is different"
    return None


def _left_out(
    learning: Learning, chosen: set[ColumnSet], useless: dict[str, str | None]
) -> list[Skipped]:
    used, order = frozenset().union(*chosen), [column.name for column in learning.source.columns]
    alone = [
        Skipped((name,), reason or "it goes with no other column")
        for name, reason in useless.items()
        if name not in used
    ]
    return alone + [
        Skipped(tuple(name for name in order if name in columns), reason)
        for columns, reason in learning.rejected.items()
        if columns not in chosen
    ]
