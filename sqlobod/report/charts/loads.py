"""A failing figure of a check over time, within its usual band."""

from collections.abc import Iterator

from sqlobod.report.charts.painter import Painter
from sqlobod.report.charts.style import CROSS, Chart, Spec, Spot, axis, layout
from sqlobod.report.check_outcome import CheckOutcome
from sqlobod.report.figures import figure_records
from sqlobod.report.outcome import Told
from sqlobod.report.tables import Record
from sqlobod.storage.history import FIGURE_KEY

UNITS = {"size": "rows", "age": "days since the newest load", "mean": "its typical size"}
TITLES = {"size": "the rows of a load", "age": "the age of the newest load", "mean": "scale"}
TITLES |= {"broken": "rows that break it", "value": "rows with", "other": "the commonest value"}
BAND, LINE = "#e3edf7", "#17497a"


class OverTime(Painter):
    """It also draws the rules on rows that are over their limit, which a check alone has."""

    def own(self, findings: Told) -> Told:
        return findings

    def charts(self, findings: Told) -> Iterator[Chart]:
        outcome = self.outcome
        if not isinstance(outcome, CheckOutcome):
            return
        loads = outcome.model.loads
        if loads and loads.is_given and self.mask.hides(loads.feature.name):
            return  # its values name the loads along the axis
        for figure in outcome.failing:
            rule = outcome.rules[figure.rule_id]
            ids = [cause.change.id for cause in outcome.causes if cause.figure == figure]
            ids += [finding.id for own, finding in findings if own.id == rule.id and not ids]
            is_shown = {finding.id for _, finding in findings}.intersection(ids)
            for now in figure_records(outcome.model, [figure]):
                if is_shown and not self.mask.hides(*rule.columns):
                    earlier = [
                        k for k in outcome.earlier if all(k[n] == now[n] for n in FIGURE_KEY)
                    ]
                    yield _chart(now, earlier, ids)


def _chart(now: Record, earlier: list[Record], ids: list[str]) -> Chart:
    # A load that was checked twice is drawn once.
    named = {each["load_name"] or f"check {n}": each for n, each in enumerate(earlier, 1)}
    named.pop(now["load_name"], None)
    named[now["load_name"] or "this check"] = now
    points, name = list(named.values()), now["figure"]
    places = list(range(len(points)))
    bottoms = [each["lowest"] if each["lowest"] is not None else 0 for each in points]
    failed = [place for place in places if points[place]["fails"]]
    band: Spec = {"type": "bar", "name": "usual band", "x": places, "base": bottoms, "width": 1}
    band["y"] = [each["highest"] - low for each, low in zip(points, bottoms, strict=True)]
    line: Spec = {"type": "scatter", "mode": "lines+markers", "name": "found", "x": places}
    line |= {"y": [each["observed"] for each in points], "line": {"color": LINE}}
    crosses: Spec = {"type": "scatter", "mode": "markers", "name": "failed", "x": failed}
    crosses |= {"y": [line["y"][place] for place in failed], "marker": CROSS | {"size": 12}}
    unit = {"title": {"text": UNITS.get(name, "share of the rows")}, "automargin": True}
    unit |= {} if name in UNITS else {"tickformat": ".2~%"}
    what = f"{TITLES.get(name, name)} {now['figure_of'] * (name == 'value')}".strip()
    subject = now["rule_claim"] if name == "broken" else now["rule_columns"]
    return Chart(
        f"{subject}: {what}, load by load",
        [] if earlier else ["Earlier loads are drawn once they have been checked with history."],
        {
            "data": [band | {"marker": {"color": BAND}, "hoverinfo": "skip"}, line, crosses],
            "layout": layout(300, xaxis=axis("", list(named), 8), yaxis=unit, bargap=0),
        },
        dict.fromkeys(ids, Spot(places[-1], now["observed"])),
    )
