"""Sheets whose rows are actors or effects. A column is a key, and an empty cell leaves it out."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Literal, get_args

import attrs

from gas import limits
from gas.definitions import Actor, GameplayAbility, GameplayEffect
from gas.definitions.attributes import DEFAULT_CHANNELS
from gas.definitions.keys import Annotation, file_key, origin_of
from gas.definitions.tasks import Tasks
from gas.errors import ContentError, shown, unknown
from gas.loading.documents import KINDS, parse_toml
from gas.loading.formats import unreal_values
from gas.loading.formats.merging import MODIFIER_LISTS, folded
from gas.loading.formats.numbers import is_bracketed, is_date, readings
from gas.loading.formats.sheet import Row, Sheet

_NOTES = ("note", "notes", "comment", "comments", "devcomment", "remark", "remarks")
_NAME_LIST = re.compile(r"[\w.-]++(?:\s*+[,;|\n]\s*+[\w.-]++)*+[,;|]?")
# The keys whose columns mark a sheet as definitions. Others, such as `level` and `rate`, as often
# head look-up data or name an attribute. A key added here would change what existing files hold.
_TELLING_KEYS = {
    "actors": """extends description attributesets attributes grants abilities effects
        moveset""".split(),
    "effects": """extends description params vars duration clock period tickonapply partialtick
        periodonresume modifiers tickmodifiers clockrate tags grants requires blockedby if
        activewhile endswhen removes immuneto abilities blocks cancels stacking strongest cues
        triggers onapply ontick onend visibleto""".split(),
}
_FOR_PLAYERS = {
    "name": "name",
    "displayname": "name",
    "icon": "icon",
    "text": "text",
    "tooltip": "text",
}
_ADVICE = {
    "effects": "a modifier's column is named like Health.add or tick.Health.add",
    "abilities": "an inner key's column is named like cost.Mana, vars.damage or display.name",
}
_YES_NO = {"yes": True, "y": True, "1": True, "no": False, "n": False, "0": False}


@attrs.frozen
class _Column:
    keys: tuple[str, ...]  # for a modifier: its list, attribute and channel
    kind: Annotation = float | str


def read_actors(sheet: Sheet, title: str) -> None:
    """A column that is not a key of an actor is an attribute."""

    def meaning(name: str) -> _Column:
        column = _key(Actor, name)
        if column and "." not in name and folded(name) not in ("description", "extends"):
            # No key takes a number, so numbers are of an attribute that is named like a key.
            cells = [str(row.cells[name]) for row in sheet.rows if name in row.cells]
            column = None if cells and all(map(readings, cells)) else column
        return column or _Column(("attributes", name))

    _read(sheet, "actors", "actor", meaning)


def read_effects(sheet: Sheet, title: str) -> None:
    _read(sheet, "effects", "effect", _effect_column)


def read_abilities(sheet: Sheet, title: str) -> None:
    _read(sheet, "abilities", "ability", partial(_key, GameplayAbility))


def _effect_column(name: str) -> _Column | None:
    """`Health.add` is a modifier, and `tick.Health.add` is one for each tick."""
    parts = [part.strip() for part in name.split(".")]
    ticks = len(parts) == 3 and folded(parts[0]) == "tick"
    channel = _lowered(parts[-1])
    is_key = folded(parts[0]) in _TELLING_KEYS["effects"] or (
        _key(GameplayEffect, name) and channel not in (*DEFAULT_CHANNELS, "override")
    )
    if is_key or len(parts) != 2 + ticks:
        return _key(GameplayEffect, name)
    return _Column((MODIFIER_LISTS[ticks], parts[-2], channel))


def _lowered(word: str) -> str:
    """A heading such as `Add` or `ADD` as the key `add`."""
    return word.lower() if word.istitle() or word.isupper() else word


def shows_keys(sheet: Sheet, section: str) -> bool:
    """Whether a header is of definitions, where look-up data might also have such a column."""
    first = sheet.columns[0]
    is_telling = folded(first.partition(".")[0]) in _TELLING_KEYS[section]
    if section == "effects":
        return (is_telling or "." in first) and bool(_effect_column(first))
    return bool(is_telling and _key(Actor, first) or sheet.column("attributesets", "extends"))


@cache
def _fields(kind: Annotation) -> dict[str, attrs.Attribute[object]]:
    return {folded(file_key(field)): field for field in attrs.fields(attrs.resolve_types(kind))}


def _options(kind: Annotation) -> tuple[Annotation, ...]:
    return (kind,) if origin_of(kind) in (kind, Sequence, Mapping, Literal) else get_args(kind)


def _key(kind: Annotation, name: str) -> _Column | None:
    """The key that a dotted column names, such as `stacking.limit` or `vars.heat`."""
    keys: list[str] = []
    for part in map(str.strip, name.split(".")):
        inner = next((each for each in _options(kind) if attrs.has(each)), None)
        if origin_of(kind) is Mapping:
            key, kind = _lowered(part) if keys == ["display"] else part, get_args(kind)[1]
        elif inner and (field := _fields(inner).get(folded(part))):
            key, kind = file_key(field), field.type
        else:
            return None
        keys.append(key)
    return _Column(tuple(keys), kind)


def _read(sheet: Sheet, section: str, kind: str, meaning: Callable[[str], _Column | None]) -> None:
    unreal = "---" if "---" in sheet.columns else sheet.column("name", "rowname")
    usual = sheet.column(kind, section, f"{kind}name") or unreal
    # Beside an `id`, the `name` of an ability is likelier to be for players.
    if section == "abilities" and folded(usual or "") == "name":
        usual = sheet.column("id") or usual
    key = sheet.key_column(usual)
    columns = _columns(sheet, section, key, meaning)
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
    sheet: Sheet, section: str, key: str, meaning: Callable[[str], _Column | None]
) -> dict[str, _Column]:
    columns: dict[str, _Column] = {}
    whole: dict[tuple[str, ...], str] = {}  # the column that gives each key
    partly: dict[tuple[str, ...], str] = {}  # a column that gives something inside each key
    for name in sheet.columns:
        if name in (key, "") or folded(name) in _NOTES or name.startswith(("#", "//")):
            continue
        column = meaning(name)
        if column is None:
            sheet.draft.report(sheet.header_line, _unknown_column(section, name))
            continue
        prefixes = [column.keys[:length] for length in range(1, len(column.keys) + 1)]
        if other := partly.get(column.keys) or next(filter(None, map(whole.get, prefixes)), None):
            message = f"the columns {shown(other)} and {shown(name)} set the same key; keep one"
            sheet.draft.report(sheet.header_line, message)
            continue
        columns[name], whole[column.keys] = column, name
        partly |= dict.fromkeys(prefixes, name)
    return columns


def _unknown_column(section: str, name: str) -> str:
    if folded(name) in _FOR_PLAYERS:
        key = _FOR_PLAYERS[folded(name)]
        return f"unknown column {shown(name)}; if it is for players, head it display.{key}"
    return unknown("column", name, map(file_key, attrs.fields(KINDS[section])), _ADVICE[section])


def _cell(sheet: Sheet, row: Row, name: str, column: _Column, path: tuple[str, str]) -> object:
    """A cell as the type of its key. What does not fit is left for structuring to report."""
    cell, options = row.cells[name], _options(column.kind)
    if isinstance(cell, unreal_values.CellTag):
        return [cell] if any(origin_of(each) is Sequence for each in options) else cell
    if not isinstance(cell, str):
        return cell
    if column.keys[0] == "display" and column.keys[1:]:
        is_text = column.keys[1] in _FOR_PLAYERS or is_bracketed(cell)
        return cell if is_text else sheet.value(row, name, *path, *column.keys)
    is_list = float not in options and any(origin_of(each) is Sequence for each in options)
    if is_list and bool not in options and column.kind != Tasks and is_bracketed(cell):
        return unreal_values.read_text(cell)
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
    is_word = origin_of(column.kind) is Literal or cell.lower() == "infinite"
    return cell.lower() if is_word else cell
