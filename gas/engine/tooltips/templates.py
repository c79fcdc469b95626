"""Tooltip templates: text with `{formula:format}` fields, and their translations."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from gas import limits
from gas._classes import frozen
from gas.engine.attributes.stat_table import Owner, Stat
from gas.errors import GasError, shown

if TYPE_CHECKING:
    from gas.engine.compiler.standalone import CompiledFormula

_PIECE = re.compile(
    r"""(?P<text>[^{}]++) | (?P<brace>\{\{|\}\})
    | \{ (?P<formula>(?:'[^']*+'|"[^"]*+"|[^{}:'"])*+) (?::(?P<format>[^{}]*+))? \}""",
    re.VERBOSE,
)
# Python's format for numbers, with a width and a precision of two digits at most.
_FORMAT = re.compile(
    r"(?P<sign>(?:.?[<>^=])?[-+ ]?)(?P<width>0?(?:[1-9][0-9]?)?[,_]?)"
    r"(?P<precision>\.[0-9]{1,2})?(?P<type>[defg%]?)"
)
_RANGE = "–"


@frozen
class Field:
    formula: str
    format: str | None  # for Python's `format`


Pieces = tuple[str | Field, ...]
Wording = Callable[[str], str]  # gives the text to show for a tag or a name


@lru_cache(maxsize=4096)
def parse_template(text: str) -> Pieces:
    """Raises `ValueError` with the fault."""
    if len(text) > limits.TOOLTIP_LENGTH:
        raise ValueError(f"a tooltip may have at most {limits.TOOLTIP_LENGTH:,} characters")
    return tuple(_pieces(text))


def _pieces(text: str) -> Iterator[str | Field]:
    position = 0
    while piece := _PIECE.match(text, position):
        position = piece.end()
        if piece["formula"] is None:
            yield piece["text"] or piece["brace"][0]
        elif not (formula := piece["formula"].strip()):
            raise ValueError(f"{shown(piece[0])} has no formula; write one, as in {{damage}}")
        else:
            yield Field(formula, _checked_format(piece["format"]) if piece["format"] else None)
    if position < len(text):
        brace, rest = text[position], shown(text[position : position + 30])
        raise ValueError(f"the {brace} of {rest} has no partner; to show one, write {brace * 2}")


def _checked_format(written: str) -> str:
    parts = _FORMAT.fullmatch(written)
    if not parts or (parts["type"] == "d" and parts["precision"]):
        examples = ".0f, .1f, +g, .0% or ,.0f"
        raise ValueError(f"{shown(written)} is not a format for a number, such as {examples}")
    ending = {"d": ".0f", "": "f" if parts["precision"] else ".12g"}.get(parts["type"])
    # `z` shows a number that rounds to zero as 0, not as -0.
    return f"{parts['sign']}z{parts['width']}{parts['precision'] or ''}{ending or parts['type']}"


class TemplateStat(NamedTuple):
    """A var, or a number such as `duration`, that a template reads by name."""

    formula: CompiledFormula
    modifiers: Stat | None
    is_count: bool


@frozen
class Template:
    """The checked `display.text` of one ability or effect."""

    owner: Owner
    text: str
    pieces: Pieces
    formulas: Mapping[str, CompiledFormula]  # by their text
    stats: Mapping[str, TemplateStat]

    def translated(self, text: object) -> Pieces:
        """The pieces of a translation, which can only rearrange the template's own formulas."""
        try:
            if not isinstance(text, str):
                raise ValueError(f"it must be text, not {shown(text)}")
            pieces = parse_template(text)
            for piece in pieces:
                if isinstance(piece, Field) and piece.formula not in self.formulas:
                    raise ValueError(f"{shown(piece.formula)} is not one of its formulas")
        except ValueError as error:
            raise GasError(f"the translation of {shown(self.text)} is refused: {error}") from None
        return pieces


def filled(pieces: Pieces, outcomes: Sequence[Mapping[str, object]], word: Wording) -> str:
    """Each of `outcomes` has the value of every formula for one way that the dice can fall."""
    return "".join(
        [
            piece
            if isinstance(piece, str)
            else _shown_range([each[piece.formula] for each in outcomes], piece, word)
            for piece in pieces
        ]
    )


def _shown_range(values: list[object], field: Field, word: Wording) -> str:
    if values.count(values[0]) == len(values):
        return _shown_value(values[0], field, word)
    numbers = [each for each in values if isinstance(each, float)]
    if len(numbers) < len(values):
        return "/".join(dict.fromkeys(_shown_value(each, field, word) for each in values))
    low, high = _shown_value(min(numbers), field, word), _shown_value(max(numbers), field, word)
    return low if low == high else f"{low}{_RANGE}{high}"


def _shown_value(value: object, field: Field, word: Wording) -> str:
    if isinstance(value, float):
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        return format(value, field.format) if field.format else _plain_number(value)
    if isinstance(value, tuple) and not field.format:
        return ", ".join(_shown_value(item, field, word) for item in value)
    if isinstance(value, str | bool) and not field.format:
        return str(value).lower() if isinstance(value, bool) else word(value)
    wanted = "a number" if field.format else "a number, a tag or a list of these"
    raise GasError(f"the tooltip's field {shown(field.formula)} must give {wanted}")


def _plain_number(value: float) -> str:
    """At most two decimals, or as many as show two digits of a small number."""
    if value.is_integer():
        return str(int(value))
    decimals = 1 - math.floor(math.log10(abs(value))) if 1e-9 < abs(value) < 0.1 else 2
    return f"{value:z.{decimals}f}".rstrip("0").rstrip(".")
