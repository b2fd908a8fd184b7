"""Results as a few plain lines."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlobod.report.discovered import Discovered
from sqlobod.report.outcome import Outcome, explain
from sqlobod.report.tables import Record
from sqlobod.rules import Rule
from sqlobod.rules.finding import Finding, plural

FINDINGS_SHOWN = 10
KEYS_SHOWN = 3  # of a finding's rows
SHARE_OF_ONE_RULE = 0.3  # of the findings shown, while other rules have some to show


def result_lines(outcome: Outcome, top: int = FINDINGS_SHOWN) -> Iterator[str]:
    """The worst findings, each under its rule."""
    yield f"{outcome.source_name}: {outcome.headline}."
    by_rule: dict[int, list[Finding]] = defaultdict(list)
    for rule, finding in (shown := _shown(outcome, top)):
        by_rule[rule.id].append(finding)
    counts = {rule_id: n for rule_id, _, n in outcome.fetch("report/trouble", by="rule_id")}
    keys, number = _keys(outcome, [finding.id for _, finding in shown]), 0
    for rule_id, findings in by_rule.items():
        rule = outcome.rules[rule_id]
        yield ""
        yield from _wrapped(
            "", f"{rule.sentence} ({plural(counts.get(rule_id, len(findings)), 'finding')})"
        )
        for finding in findings:
            number += 1
            yield from _wrapped(f"{number:>3}. ", explain(rule, finding))
            yield from _wrapped(
                "     ", _details(finding, keys.get(finding.id), outcome.effect(rule, finding))
            )
    if more := outcome.findings_total - len(shown):
        yield ""
        yield f"And {more:,} more. --top N shows more, and --rows FILE writes all their rows."


def _shown(outcome: Outcome, top: int) -> list[tuple[Rule, Finding]]:
    """One rule cannot fill the screen, unless the others leave room."""
    varied = outcome.findings(top, most_per_rule=max(1, round(top * SHARE_OF_ONE_RULE)))
    taken = {finding.id for _, finding in varied}
    rest = [each for each in outcome.findings(top) if each[1].id not in taken]
    return [*varied, *rest][:top]


def _keys(outcome: Outcome, ids: list[str]) -> dict[str, str]:
    """For each finding, the keys of its first rows."""
    if not (ids and outcome.origin.has_key):
        return {}
    names, found = outcome.key_names, defaultdict(list)
    context = {"ids": ids, "keys": names, "most": KEYS_SHOWN}
    for finding_id, *key in outcome.fetch("report/example_keys", **context):
        found[finding_id].append("/".join(each or "none" for each in key))
    title = "/".join(names.values()).replace("row_number", "row")
    return {finding_id: f"{title} {', '.join(own)}" for finding_id, own in found.items()}


def _details(finding: Finding, keys: str | None, effect: str | None) -> str:
    kind = f"{finding.kind.replace('_', ' ')} in {finding.blamed.name}"
    # A ranking has given its usual range in its sentence, and promises no value.
    expected = None if finding.named else finding.expected and f"should be {finding.expected}"
    rows = keys and keys + ", …" * (finding.rows > KEYS_SHOWN)
    return "; ".join(
        filter(None, (kind, expected, rows, effect, f"score {finding.score:.2f}, id {finding.id}"))
    )


def discovered_lines(discovered: Discovered) -> Iterator[str]:
    yield from rule_lines(discovered.records())
    searched = discovered.model.settings.discovers_combinations
    if searched and not any(rule.is_combination for rule in discovered.model.learnt):
        yield "No columns go together."
    if skipped := discovered.model.left_out:
        yield ""
        yield f"Left out of the combinations ({len(skipped)}):"
    for columns, reason in skipped:
        yield f"  {', '.join(columns)}: {reason}"


def rule_lines(records: list[Record]) -> Iterator[str]:
    if records:
        yield f"Cramér's V  p-value  {plural(len(records), 'rule')}"
    for each in records:
        scores = (
            "" if each["p_value"] is None else f"{each['cramers_v']:10.2f}  {each['p_value']:7.1g}"
        )
        objection = "" if each.get("chosen", True) else f"  (would not be chosen: {each['reason']})"
        yield f"{scores:19}  {each['sentence']}{objection}"


def _wrapped(lead: str, text: str) -> Iterable[str]:
    if not sys.stdout.isatty():
        return [lead + text]
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.wrap(
        text,
        width,
        replace_whitespace=False,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
    )
