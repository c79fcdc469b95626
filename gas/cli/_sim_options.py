"""Reading the options of `gas sim` that have the form NAME=VALUE."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gas import limits
from gas.cli._options import import_from_here
from gas.errors import shown

F = TypeVar("F", bound=Callable[..., Any])


def pairs_option(
    *names: str, metavar: str, read: Callable[[str], object], help: str
) -> Callable[[F], F]:
    """An option that may be repeated, and gives a dict."""

    def collect(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
        found = {}
        for text in texts:
            name, _equals, value = (part.strip() for part in text.rpartition("="))
            if not name:
                raise click.BadParameter(f"expected {metavar}, got {shown(text)}")
            if name in found:
                raise click.BadParameter(f"{shown(name)} is given twice")
            found[name] = read(value)
        return found

    return click.option(*names, metavar=metavar, multiple=True, callback=collect, help=help)


def number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise click.BadParameter(f"expected a number, got {shown(text)}")


def numbers(text: str) -> list[float]:
    """`10,20,50`, or `10:50:5` with both ends, or `10:50` in ten steps."""
    if ":" not in text:
        return [number(part) for part in text.split(",")]
    first, last, *given = map(number, text.split(":"))
    step = abs(given[0] if given else (last - first) / 10)
    if len(given) > 1 or not step:
        raise click.BadParameter(f"expected FIRST:LAST:STEP with a step above 0, got {shown(text)}")
    steps = abs(last - first) / step + 1e-9
    if not steps < limits.SIM_VARIANTS:
        raise click.BadParameter(f"a sweep may try at most {limits.SIM_VARIANTS} values")
    step = math.copysign(step, last - first)
    digits = 12 - math.floor(math.log10(abs(step)))  # so that 0.1 + 0.2 is 0.3
    return [round(first + count * step, digits) + 0.0 for count in range(int(steps) + 1)]


def function(text: str) -> object:
    from gas.testing.importing import imported

    import_from_here()
    return imported(text)
