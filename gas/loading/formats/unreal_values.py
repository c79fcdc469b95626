"""The text in which Unreal writes a value: structs, arrays, maps, tags and localised text."""

from __future__ import annotations

import re
from contextlib import suppress

from gas import limits
from gas.loading.documents import Plain

QUOTED = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(
    rf"""\s*+(?: (?P<field>[^\W\d]\w*+(?:\[\d++\])?|{QUOTED})\s*+=(?!=)
    | (?P<text>(?:NSLOCTEXT|LOCTEXT|INVTEXT)\((?:\s*+{QUOTED}\s*+,)*+\s*+(?P<words>{QUOTED})\s*+\))
    | (?P<quoted>{QUOTED})
    | (?P<mark>[(),])
    | (?P<bare>LOCTABLE\((?:{QUOTED}|[\s,])*+\)|(?:'[^']*+'|[^\s(),"'=])++) )""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,3})?")
_ESCAPE = re.compile(r"""\\([nrt\\"']|u[0-9a-fA-F]{4})""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_STRUCT = re.compile(r"\(++\s*+[^\W\d]\w*+(?:\[\d++\])?\s*+=(?!=)")
_TEXT = re.compile(r"(?:NSLOCTEXT|LOCTEXT|INVTEXT)\(")
_TAGS = re.compile(r"\(++\s*+(?:TagName|GameplayTags)\s*+=", re.IGNORECASE)


class Text(str):
    """Text that Unreal wrote as such, so it is no number even if it looks like one."""


class CellTag(Text):
    """Text that the file marks as a gameplay tag."""


def unquoted(text: str) -> str:
    """What a quoted string says."""

    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[0] == "u" else _ESCAPED.get(code, code)

    # Unreal escapes a character beyond U+FFFF as two halves, which UTF-16 joins again.
    halves = _ESCAPE.sub(character, text[1:-1]).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")


def is_unreal_text(cell: str) -> bool:
    """Whether only Unreal would write this. An array such as `(3)` could be something else."""
    return "(" in cell and bool(_STRUCT.match(cell) or _TEXT.match(cell) or cell.startswith('("'))


def read_text(cell: str) -> Plain:
    """The value of a cell. One that does not parse is text, unless it plainly was meant to."""
    tokens, position = [], 0
    while token := _TOKEN.match(cell, position):
        tokens.append(token)
        position = token.end()
    with suppress(IndexError, ValueError):
        tokens.reverse()
        value = _value(tokens, 0)
        if not tokens and position == len(cell):
            return value
    if _TAGS.match(cell) or _TEXT.match(cell):
        raise ValueError("a bracket or a quote is missing")
    return cell


def _value(tokens: list[re.Match[str]], depth: int) -> Plain:
    """Take one value from the end of `tokens`."""
    token = tokens.pop()
    if quoted := token["words"] or token["quoted"]:
        return Text(unquoted(quoted))
    if bare := token["bare"]:
        if bare.lower() in ("true", "false"):
            return bare.lower() == "true"
        return float(bare) if _NUMBER.fullmatch(bare) else bare
    if token["mark"] != "(" or depth > limits.CONTENT_DEPTH // 2:
        raise ValueError
    items: list[Plain] = []
    fields: dict[str, Plain] = {}
    while tokens[-1]["mark"] != ")":
        if name := tokens[-1]["field"]:
            tokens.pop()
            is_empty = tokens[-1]["mark"] in (",", ")")  # how an empty array is written
            fields[name.strip('"')] = [] if is_empty else _value(tokens, depth + 1)
        else:
            items.append(_value(tokens, depth + 1))
        if tokens[-1]["mark"] != ")" and tokens.pop()["mark"] != ",":
            raise ValueError
    tokens.pop()
    if fields and items:
        raise ValueError
    return _struct(fields) if fields else _map(items) or items


def _struct(fields: dict[str, Plain]) -> Plain:
    """A tag is its name, and a tag container is the list of its own tags."""
    named = {name.lower(): value for name, value in fields.items()}
    if named.keys() == {"tagname"} and isinstance(tag := named["tagname"], str):
        return Text("None") if tag in ("", "None") else CellTag(tag)  # "None" is an empty tag.
    if named.keys() - {"parenttags"} == {"gameplaytags"}:
        return named["gameplaytags"]
    return fields


def _map(items: list[Plain]) -> dict[str, Plain]:
    """Unreal has no arrays of arrays, so `((key, value), ...)` is a map."""
    pairs = [item for item in items if isinstance(item, list) and len(item) == 2]
    if len(pairs) < len(items) or any(isinstance(key, list | dict) for key, _ in pairs):
        return {}
    return {str(key): value for key, value in pairs}


def read_cell(cell: Plain) -> Plain:
    """A cell with what is plainly Unreal's read. JSON has a struct as an object, or as text."""
    if isinstance(cell, str):
        return read_text(cell) if is_unreal_text(cell) else cell
    if isinstance(cell, list):
        return [read_cell(item) for item in cell]
    if isinstance(cell, dict):
        return _struct({str(read_cell(key)): read_cell(item) for key, item in cell.items()})
    return cell
