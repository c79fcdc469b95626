"""Finding what the names in saved state stand for in other content."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

from gas.loading import Content
from gas.state.adjustments import UNDEFINED, Adjustment, Outcome
from gas.state.shapes import Item, Plain

# A built-in event, and the name of what it is about: `Gas.Ability.Ended.fireball`.
_NARROWED_EVENT = re.compile(r"(Gas\.\w+\.\w+\.)(.+)", re.DOTALL)


def redirects_of(content: Content) -> dict[str, str]:
    """Each old name, case-folded, with the name that it finally leads to."""
    return dict(content._rules.redirects)


class Renamer:
    """Follows redirects, and notes against `actor_id` whatever cannot be carried over.

    `followed` holds the redirects that were in force when the state was saved. An old name in the
    state has then been given to something new, so its redirect is not followed again. Where that
    is not known, the old name is `doubtful`, and it is redirected only if it is no longer defined.
    """

    def __init__(self, content: Content, followed: Mapping[str, str] | None = None) -> None:
        self.content, self.rules = content, content._rules
        self.actor_id: int | None = None
        self.redirects = redirects = redirects_of(content)
        self.doubtful: Container[str] = redirects if followed is None else ()
        if followed:
            spent = {old: redirects.get(new.casefold(), new) for old, new in followed.items()}
            self.redirects = {old: new for old, new in redirects.items() if spent.get(old) != new}
        self._notes: dict[tuple[str, str, Outcome, str], dict[int, None]] = {}

    def note(self, kind: str, name: str, outcome: Outcome, reason: str) -> None:
        actors = self._notes.setdefault((kind, name, outcome, reason), {})
        if self.actor_id is not None:
            actors[self.actor_id] = None

    def adjustments(self, id_offset: int = 0) -> tuple[Adjustment, ...]:
        return tuple(
            Adjustment(*about, tuple(each + id_offset for each in sorted(actors)))
            for about, actors in sorted(self._notes.items())
        )

    def redirected(self, name: str) -> str:
        return self.redirects.get(name.casefold(), name)

    def find(self, name: str, known: Container[str]) -> str | None:
        if known is self.rules.tags:
            return self.rules.tags.find(name)
        new = self.redirected(name)
        if new is name:
            return name if name in known else None
        choices = (name, new) if name.casefold() in self.doubtful else (new, name)
        return next((each for each in choices if each in known), None)

    def need(self, kind: str, name: str, known: Container[str]) -> str | None:
        found = self.find(name, known)
        if found is None:
            self.note(kind, name, "missing", UNDEFINED)
        return found

    def renamed(
        self,
        kind: str,
        entries: Plain,
        known: Container[str],
        lost: Outcome | None,
        whose: str = "",
    ) -> Plain:
        """The entries under their new names. Those that have none are noted as `lost`.

        When two lead to one name, the one that had that name keeps it.
        """
        if not entries:
            return {}
        found = {name: self.find(name, known) for name in entries}
        kept = {name: entries[name] for name, new in found.items() if new == name}
        for name in sorted(found.keys() - kept.keys()):
            new = found[name]
            if new is not None and new not in kept:
                kept[new] = entries[name]
            elif name in known and name not in kept:
                kept[name] = entries[name]
            elif lost:
                taken = f"it is redirected to {new!r}, which has a value of its own"
                gone = f"it is no longer a {kind}{whose}" if whose else UNDEFINED
                self.note(kind, name, lost, gone if new is None else taken)
        return kept

    def value(self, plain: Item) -> Item:
        if isinstance(plain, str):
            rules = self.rules
            if narrowed := _NARROWED_EVENT.fullmatch(plain):
                return f"{narrowed[1]}{self.value(narrowed[2])}"
            return self.find(plain, rules.words) or rules.tags.find(plain) or self.redirected(plain)
        if isinstance(plain, list):
            return [*map(self.value, plain)]
        if not isinstance(plain, dict) or "actor" in plain:
            return plain
        tags = {self.need("tag", name, self.rules.tags) for name in plain["tags"]}
        about = {"event": self.value(plain["event"]), "tags": sorted(filter(None, tags))}
        return plain | about | {"fields": self.values(plain["fields"])}

    def values(self, plain: Plain) -> Plain:
        return {name: self.value(each) for name, each in plain.items()}
