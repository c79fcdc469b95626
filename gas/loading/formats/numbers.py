"""Numbers as spreadsheets write them in any locale."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from gas.errors import shown

_CURRENCY = "[$€£¥₹]"
_GROUPING = {".": ",", ",": "."}  # what sets thousands apart, by decimal mark
_LONGEST = 400  # characters; a float has at most 309 digits before its mark
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFFE5: 0xA5, 0x3000: 0x20}


def narrow(text: str) -> str:
    """Text with the full-width digits and signs of East Asian keyboards as ordinary ones."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


@cache
def _pattern(mark: str) -> re.Pattern[str]:
    gap = f"[{_GROUPING[mark]} '’\u00a0\u202f\u2009]"
    whole = (
        rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:{gap}\d\d)+{gap}\d{{3}}|\d+|(?=[{mark}]\d)"
    )
    return re.compile(
        rf"(?P<sign>[-+−–]?)(?:{_CURRENCY}\s?)?(?P<whole>{whole})(?:[{mark}](?P<part>\d*))?"
        rf"(?:[eE](?P<power>[-+]?\d{{1,3}}))?\s?(?:(?P<percent>%)|{_CURRENCY})?"
    )


_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2(?:\d\d){1,2}")


def is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.endswith(")")


def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes it a number."""
    text = narrow(text)
    if text.isdecimal():
        return dict.fromkeys(_GROUPING, float(text))
    if is_bracketed(text):  # how accounting formats show a negative
        text = f"-{text[1:-1]}"
    values = {}
    for mark in _GROUPING if len(text) < _LONGEST else ():
        if found := _pattern(mark).fullmatch(text):
            sign = "" if found["sign"] in "+" else "-"
            whole = "".join(filter(str.isdecimal, found["whole"]))
            power = int(found["power"] or 0) - (2 if found["percent"] else 0)
            values[mark] = float(f"{sign}0{whole}.{found['part'] or 0}e{power}")
    return values


def is_date(text: str) -> bool:
    """Spreadsheets turn `1/2` into `1/2/2023`, which would pass for a formula."""
    return bool(_DATE.fullmatch(narrow(text)))


class Numbers:
    """Reads the numbers of one file, whose other cells say what `1,250` or `1.250` means."""

    def __init__(self, cells: Iterable[str], usual_mark: str) -> None:
        marked = {cell for cell in map(narrow, cells) if "." in cell or "," in cell}
        # `(1,2)` may be a list, and so says nothing about decimal marks.
        found = (readings(cell) for cell in marked if not (is_bracketed(cell) and "," in cell))
        self._marks = {mark for values in found if len(values) == 1 for mark in values}
        self._usual_mark = usual_mark

    def may_use(self, mark: str) -> bool:
        """Whether the file's numbers, or else its separator, allow this decimal mark."""
        return mark in self._marks if self._marks else self._usual_mark in (mark, "")

    def read(self, text: str) -> float | None:
        """None if `text` is not a number. Raises `ValueError` if it could be either of two."""
        text = narrow(text)
        values = readings(text)
        if is_bracketed(text) and values.keys() == {","} and not self.may_use(","):
            raise ValueError(f"expected one number, got the list {shown(text)}")
        if len(set(values.values())) < 2:
            return next(iter(values.values()), None)
        if len(self._marks) == 1:
            return values[min(self._marks)]
        if not self._marks and self._usual_mark and self._usual_mark in text:
            return values[self._usual_mark]
        small, large = sorted(values.values(), key=abs)
        decimal = re.sub(r"(?<=[.,]\d{3})", "0", text)
        raise ValueError(
            f"{shown(text)} could be {small:g} or {large:g}; write {decimal} for the first,"
            f" or {re.sub('[.,]', '', text)} for the second"
        )
