"""Results as HTML. The templates in assets/ escape all that they are given."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sqlobod.rules.finding import plural


def render(template: str, /, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader(__name__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {"plural": plural, "number": "{:,}".format, "share": _share, "figure": _figure}
    return jinja


def _figure(number: float | None, form: str) -> str:
    return "" if number is None else format(number, form)


def _share(fraction: float) -> str:
    return "under 0.01%" if 0 < fraction < 0.0001 else f"{fraction:.{1 if fraction > 0.01 else 2}%}"
