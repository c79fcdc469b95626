"""Adjusting sheets and Unreal's files to the rest of the pack, once every file is read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gas import limits
from gas.definitions.keys import Unchecked
from gas.errors import Problem, shown
from gas.loading.documents import UNDECLARED_TAG, Document
from gas.loading.sources import section_entries
from gas.tags import lineage_of

# `constant` is Unreal's word for a step.
INTERPOLATIONS = {"linear": "linear", "step": "step", "constant": "step", "cubic": "cubic"}
MODIFIER_LISTS = ("modifiers", "tick_modifiers")


def folded(column: str) -> str:
    """A column's name, without the case and word breaks in which people differ."""
    return re.sub(r"[\s_-]", "", column).casefold()


def fit_together(documents: Sequence[Document], interpolation: str) -> Sequence[Document]:
    """Settle interpolation, shared names, spellings, redirects and tags, in place."""
    imported = [document for document in documents if document.title is not None]
    for document in imported:
        for curve in document.data.get("curves", {}).values():
            curve.setdefault("interpolation", INTERPOLATIONS[interpolation])
    for section in ("curves", "attribute_sets"):
        _qualify_shared_names(imported, section)
    if any({"actors", "effects", "abilities"} & document.data.keys() for document in imported):
        _respell_attributes(documents, imported)
    if any("redirects" in document.data for document in imported):
        _drop_idle_redirects(documents, imported)
    _settle_cell_tags(documents, imported)
    return documents


def _qualify_shared_names(imported: Sequence[Document], section: str) -> None:
    """In Unreal a row belongs to its table, so a name in two tables becomes `File.Name`."""
    counts = Counter(name for document in imported for name in document.data.get(section, ()))
    for document in imported:
        entries = document.data.get(section, {})
        new = {name: f"{document.title}.{name}" for name in entries if counts[name] > 1}
        if new and entries.keys().isdisjoint(new.values()):
            document.data[section] = {new.get(name, name): each for name, each in entries.items()}
            document.lines = {
                (section, new[path[1]], *path[2:])
                if path[0] == section and path[1:] and path[1] in new
                else path: line
                for path, line in (document.lines or {}).items()
            }


def _entries(documents: Sequence[Document], *sections: str) -> Iterator[tuple[str, Unchecked]]:
    for document in documents:
        for section in sections:
            if isinstance(entries := document.data.get(section), dict):
                yield from ((name, entry) for name, _, entry in section_entries(section, entries))


def _respell_attributes(documents: Sequence[Document], imported: Sequence[Document]) -> None:
    """A column headed `MAX HEALTH` means the attribute `MaxHealth`."""
    spellings: dict[str, set[str]] = {}
    for _, attributes in _entries(documents, "attribute_sets"):
        for name in attributes if isinstance(attributes, dict) else ():
            spellings.setdefault(folded(name), set()).add(name)

    def respelt(name: str) -> str:
        candidates = spellings.get(folded(name), ())
        return min(candidates) if len(candidates) == 1 else name

    for section, key in (("actors", "attributes"), ("abilities", "cost")):
        for _, entry in _entries(imported, section):
            if isinstance(written := entry.get(key), dict):
                values = {respelt(name): value for name, value in written.items()}
                # Two columns for one attribute stay as written, so that one is reported.
                entry[key] = values if len(values) == len(written) else written
    for _, effect in _entries(imported, "effects"):
        for modifiers in map(effect.get, MODIFIER_LISTS):
            for modifier in modifiers if isinstance(modifiers, list) else ():
                if isinstance(modifier, dict) and isinstance(modifier.get("attribute"), str):
                    modifier["attribute"] = respelt(modifier["attribute"])


def _declared_tags(documents: Sequence[Document]) -> tuple[set[str], set[str]]:
    """The folded names that are declared, and the same with their parents."""
    declared = {name.casefold() for name, _ in _entries(documents, "tags", "events", "commands")}
    short = (name for name in declared if len(name) <= limits.TAG_LENGTH)
    return declared, {tag for name in short for tag in lineage_of(name)}


def _settle_cell_tags(documents: Sequence[Document], imported: Sequence[Document]) -> None:
    """Declare the tags that only a table names, as one declared in C++ is in no file."""
    known: set[str] = set()
    for document in (each for each in imported if each.cell_tags):
        if not known:
            known = _declared_tags(documents)[1]
            known.update(old.casefold() for old, _ in _entries(documents, "redirects"))
        for tag, line in document.cell_tags.items():
            if tag.casefold() not in known:
                known.add(tag.casefold())
                document.data.setdefault("tags", {})[tag] = ""
                message = f"only this table names the tag {shown(tag)}; declare it in [tags]"
                problem = Problem(document.name, line, (), message)
                document.warnings.append((UNDECLARED_TAG, problem))


def _drop_idle_redirects(documents: Sequence[Document], imported: Sequence[Document]) -> None:
    """Drop those from a name that is declared again, and those to a tag declared only in C++.

    Nothing is hidden by this: using the old name of an undeclared tag is still an error.
    """
    declared, tags = _declared_tags(documents)
    steps = {
        old.casefold(): str(new).casefold()
        for old, new in _entries(documents, "redirects")
        if old.casefold() not in declared and old.casefold() != str(new).casefold()
    }
    live: dict[str, bool] = {}
    for name in steps:
        chain: set[str] = set()
        while name in steps and name not in chain and name not in live:
            chain.add(name)
            name = steps[name]
        # A cycle is kept, to be reported.
        live |= dict.fromkeys(chain, live.get(name, name in chain or name in tags))
    for document in imported:
        redirects = document.data.get("redirects", {})
        for old in [old for old in redirects if not live.get(old.casefold())]:
            del redirects[old]
