"""Unreal's gameplay tag `.ini` files. Keys repeat and every repeat counts, so not configparser."""

from __future__ import annotations

import re
from pathlib import PurePath

from gas.errors import shown, unknown
from gas.loading.documents import Document
from gas.loading.formats.draft import Draft
from gas.loading.formats.unreal_values import QUOTED, unquoted

# Each list that matters, with the fields that an entry must have.
_LISTS = {
    "GameplayTagList": ("Tag",),
    "RestrictedGameplayTagList": ("Tag",),
    "GameplayTagRedirects": ("OldTagName", "NewTagName"),
}
_SPELLINGS = {key.casefold(): key for key in _LISTS}

_SETTING = re.compile(r"([-+.!]?)\s*+(\w++)\s*+(?:=\s*+(.*))?")
_FIELD = re.compile(
    rf'\s*+(\w++)\s*+=\s*+({QUOTED}|\((?:{QUOTED}|[^()"])*+\)|[^,()"]*+)\s*+(?:,|(?=\)))'
)
_END = re.compile(r"\s*+\)\s*+(?:(?:;|#|//).*)?")
_ENTRY_LIKE = re.compile(r"\(\s*+(?:Tag|OldTagName)\s*+=", re.IGNORECASE)

_Entry = tuple[int, dict[str, str]]  # its line, and its fields by folded name


def read_tag_ini(name: str, text: str) -> Document:
    """An `.ini` that has nothing to do with tags gives a document with no sections."""
    draft = Draft(name)
    lists: dict[str, dict[tuple[str, ...], _Entry]] = {key: {} for key in _LISTS}
    in_tag_section = False
    for line, source in enumerate(map(str.strip, text.split("\n")), 1):
        if not source or source.startswith((";", "#", "//")):
            continue
        if source.startswith("[") and not _ENTRY_LIKE.search(source):
            in_tag_section = "/script/gameplaytags." in source.casefold()
            if in_tag_section:
                draft.data.setdefault("tags", {})
            continue
        setting = _SETTING.fullmatch(source)
        if setting and (key := _SPELLINGS.get(setting[2].casefold())):
            _edit_list(draft, line, key, setting[1], setting[3] or "", lists[key])
        elif in_tag_section and setting and _ENTRY_LIKE.match(setting[3] or ""):
            draft.report(line, unknown("key", setting[2], _LISTS))
        elif (in_tag_section and "=" not in source) or (not setting and _ENTRY_LIKE.search(source)):
            draft.report(line, f"expected Key=Value, got {shown(source)}; comments start with ;")
    redirects = lists.pop("GameplayTagRedirects")
    for line, fields in (entry for entries in lists.values() for entry in entries.values()):
        draft.declare_tag(fields["tag"], fields.get("devcomment", ""), line)
    for line, fields in redirects.values():
        path = ("redirects", fields["oldtagname"])
        if path in draft.lines:
            draft.report(
                line, f"already redirected to another tag on line {draft.lines[path]}", *path
            )
        else:
            draft.put(path, fields["newtagname"], line)
    return draft.finish(PurePath(name).stem)


def _edit_list(
    draft: Draft,
    line: int,
    key: str,
    prefix: str,
    value: str,
    entries: dict[tuple[str, ...], _Entry],
) -> None:
    """`!` clears a list and `-` removes an entry. Any other line adds one."""
    if prefix == "!":
        entries.clear()
        return
    fields = _struct(value)
    if fields is None or not all(each.casefold() in fields for each in _LISTS[key]):
        form = ",".join(f'{each}="..."' for each in _LISTS[key])
        draft.report(line, f"expected {key}=({form}), got {shown(value)}")
        return
    identity = tuple(fields[each.casefold()].casefold() for each in _LISTS[key])
    if prefix == "-":
        entries.pop(identity, None)
    else:
        kept = entries.setdefault(identity, (line, fields))[1]
        kept["devcomment"] = kept.get("devcomment", "") or fields.get("devcomment", "")


def _struct(value: str) -> dict[str, str] | None:
    """The fields of `(Name=Value,...)`, or None if it is not one."""
    if not value.startswith("("):
        return None
    fields: dict[str, str] = {}
    position = 1
    while (field := _FIELD.match(value, position)) and field[1].casefold() not in fields:
        fields[field[1].casefold()], position = _unquoted(field[2]), field.end()
    return fields if _END.fullmatch(value, position) else None


def _unquoted(value: str) -> str:
    return unquoted(value) if value.startswith('"') else value.strip()
