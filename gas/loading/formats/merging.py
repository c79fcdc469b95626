"""What a sheet or an Unreal file leaves open, settled once all the files are read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from gas import limits
from gas.loading.documents import Document
from gas.loading.sources import section_entries
from gas.tags import lineage_of

# `constant` is Unreal's word for a step.
INTERPOLATIONS = {"linear": "linear", "step": "step", "constant": "step", "cubic": "cubic"}
MODIFIER_LISTS = ("modifiers", "tick_modifiers")


def folded(column: str) -> str:
    """A column's name, without the case and word breaks in which people differ."""
    return re.sub(r"[\s_-]", "", column).casefold()


def fit_together(documents: Sequence[Document], interpolation: str) -> Sequence[Document]:
    """Edit the imported documents in place."""
    imported = [document for document in documents if document.title is not None]
    for document in imported:
        for curve in document.data.get("curves", {}).values():
            curve.setdefault("interpolation", INTERPOLATIONS[interpolation])
    for section in ("curves", "attribute_sets"):
        _qualify_shared_names(imported, section)
    if any({"actors", "effects"} & document.data.keys() for document in imported):
        _respell_attributes(documents, imported)
    if any("redirects" in document.data for document in imported):
        _drop_idle_redirects(documents, imported)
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


def _entries(documents: Sequence[Document], *sections: str) -> Iterator[tuple[str, Any]]:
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

    for _, actor in _entries(imported, "actors"):
        if isinstance(written := actor.get("attributes"), dict):
            values = {respelt(name): value for name, value in written.items()}
            # Two columns for one attribute stay as written, so that one is reported.
            actor["attributes"] = values if len(values) == len(written) else written
    for _, effect in _entries(imported, "effects"):
        for modifiers in map(effect.get, MODIFIER_LISTS):
            for modifier in modifiers if isinstance(modifiers, list) else ():
                if isinstance(modifier, dict) and isinstance(modifier.get("attribute"), str):
                    modifier["attribute"] = respelt(modifier["attribute"])


def _drop_idle_redirects(documents: Sequence[Document], imported: Sequence[Document]) -> None:
    """Drop those from a name that is declared again, and those to a tag declared only in C++.

    Nothing is hidden by this: using the old name of an undeclared tag is still an error.
    """
    declared = {name.casefold() for name, _ in _entries(documents, "tags", "events", "commands")}
    tags = {tag for name in declared if len(name) <= limits.TAG_LENGTH for tag in lineage_of(name)}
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
