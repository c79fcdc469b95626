"""Sheets whose rows are actors or effects. A column is a key, and an empty cell leaves it out."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, get_args, get_origin

import attrs

from gas import limits
from gas.definitions import Actor, GameplayEffect
from gas.definitions.keys import file_key
from gas.definitions.tasks import Tasks
from gas.errors import ContentError, shown, unknown
from gas.loading.documents import parse_toml
from gas.loading.formats.merging import MODIFIER_LISTS, folded
from gas.loading.formats.numbers import is_date
from gas.loading.formats.sheet import Row, Sheet

_NOTES = ("note", "notes", "comment", "comments", "devcomment", "remark", "remarks")
_NAME_LIST = re.compile(r"[\w.-]++(?:\s*+[,;|\n]\s*+[\w.-]++)*+[,;|]?")
_YES_NO = {"yes": True, "y": True, "1": True, "no": False, "n": False, "0": False}


@attrs.frozen
class _Column:
    keys: tuple[str, ...]  # for a modifier: its list, attribute and channel
    kind: Any = float | str


def read_actors(sheet: Sheet, title: str) -> None:
    """A column that is not a key of an actor is an attribute."""
    _read(sheet, "actors", lambda name: _key(Actor, name) or _Column(("attributes", name)))


def read_effects(sheet: Sheet, title: str) -> None:
    _read(sheet, "effects", _effect_column)


def _effect_column(name: str) -> _Column | None:
    """`Health.add` is a modifier, and `tick.Health.add` is one for each tick."""
    parts = [part.strip() for part in name.split(".")]
    ticks = len(parts) == 3 and folded(parts[0]) == "tick"
    if folded(parts[0]) in _fields(GameplayEffect) or len(parts) != 2 + ticks:
        return _key(GameplayEffect, name)
    channel = parts[-1].lower() if parts[-1].istitle() or parts[-1].isupper() else parts[-1]
    return _Column((MODIFIER_LISTS[ticks], parts[-2], channel))


def shows_keys(sheet: Sheet, section: str) -> bool:
    """Whether a header is of definitions, where look-up data might also have such a column."""
    first = sheet.columns[0]
    if section == "effects":
        return bool(_effect_column(first))
    return bool(_key(Actor, first) or sheet.column("attributesets", "extends"))


@cache
def _fields(kind: Any) -> dict[str, attrs.Attribute[Any]]:
    return {folded(file_key(field)): field for field in attrs.fields(attrs.resolve_types(kind))}


def _options(kind: Any) -> tuple[Any, ...]:
    return (kind,) if get_origin(kind) in (None, Sequence, Mapping, Literal) else get_args(kind)


def _key(kind: Any, name: str) -> _Column | None:
    """The key that a dotted column names, such as `stacking.limit` or `vars.heat`."""
    keys: list[str] = []
    for part in map(str.strip, name.split(".")):
        inner = next((each for each in _options(kind) if attrs.has(each)), None)
        if get_origin(kind) is Mapping:
            key, kind = part, get_args(kind)[1]
        elif inner and (field := _fields(inner).get(folded(part))):
            key, kind = file_key(field), field.type
        else:
            return None
        keys.append(key)
    return _Column(tuple(keys), kind)


def _read(sheet: Sheet, section: str, meaning: Callable[[str], _Column | None]) -> None:
    kind = section[:-1]
    unreal = "---" if "---" in sheet.columns else sheet.column("name", "rowname")
    key = sheet.column(kind, section, f"{kind}name") or unreal or sheet.columns[0]
    columns = _columns(sheet, key, meaning)
    for name, row in sheet.named_rows(key):
        path = (section, name)
        sheet.draft.put(path, {}, row.line)
        for column in (each for each in row.cells if each in columns):
            keys, value = columns[column].keys, _cell(sheet, row, column, columns[column], path)
            if keys[0] in MODIFIER_LISTS and len(keys) == 3:
                modifiers = sheet.draft.data[section][name].setdefault(keys[0], [])
                modifiers.append({"attribute": keys[1], keys[2]: value})
            else:
                sheet.draft.put((*path, *keys), value, row.line_of(column))


def _columns(
    sheet: Sheet, key: str, meaning: Callable[[str], _Column | None]
) -> dict[str, _Column]:
    columns: dict[str, _Column] = {}
    whole: dict[tuple[str, ...], str] = {}  # the column that gives each key
    partly: dict[tuple[str, ...], str] = {}  # a column that gives something inside each key
    for name in sheet.columns:
        if name in (key, "") or folded(name) in _NOTES or name.startswith(("#", "//")):
            continue
        column = meaning(name)
        if column is None:
            known = map(file_key, attrs.fields(GameplayEffect))
            advice = "a modifier's column is named like Health.add or tick.Health.add"
            sheet.draft.report(sheet.header_line, unknown("column", name, known, advice))
            continue
        prefixes = [column.keys[:length] for length in range(1, len(column.keys) + 1)]
        if other := partly.get(column.keys) or next(filter(None, map(whole.get, prefixes)), None):
            message = f"the columns {shown(other)} and {shown(name)} set the same key; keep one"
            sheet.draft.report(sheet.header_line, message)
            continue
        columns[name], whole[column.keys] = column, name
        partly |= dict.fromkeys(prefixes, name)
    return columns


def _cell(sheet: Sheet, row: Row, name: str, column: _Column, path: tuple[str, str]) -> Any:
    """A cell as the type of its key. What does not fit is left for structuring to report."""
    cell, options = row.cells[name], _options(column.kind)
    if not isinstance(cell, str):
        return cell
    is_list = any(get_origin(each) is Sequence for each in options)
    if cell.startswith(("[", "{")) and column.keys != ("description",):
        try:
            (value,) = parse_toml("", f"cell = {cell}").data.values()
            return value
        except (ValueError, ContentError):
            message = (
                f"{shown(cell)} is not a TOML list or table, at most {limits.CONTENT_DEPTH} deep"
            )
            sheet.draft.report(row.line_of(name), message, *path, *column.keys)
            return None
    if column.kind == Tasks:
        return [task.strip() for task in re.split(r"[;\n]", cell) if task.strip()]
    if column.kind is bool and cell.lower() in _YES_NO:
        return _YES_NO[cell.lower()]
    if column.keys[-1] == "percent" and column.keys[0] in MODIFIER_LISTS:
        row = attrs.evolve(row, cells={name: cell.removesuffix("%").rstrip()})
    value = sheet.value(row, name, *path, *column.keys) if {bool, float, int} & {*options} else cell
    if isinstance(value, float) and int in options and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    if float in options and is_date(cell):
        message = f"expected a number, got the date {shown(cell)}; format the column as numbers"
        sheet.draft.report(row.line_of(name), message, *path, *column.keys)
    if is_list and column.keys != ("if",) and (str not in options or _NAME_LIST.fullmatch(cell)):
        return [item.strip() for item in re.split(r"[,;|\n]", cell) if item.strip()]
    is_word = get_origin(column.kind) is Literal or cell.lower() == "infinite"
    return cell.lower() if is_word else cell
