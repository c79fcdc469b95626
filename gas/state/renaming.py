"""Finding what the names and clock readings of saved state stand for in other content."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from gas.engine.time.clocks import WORLD
from gas.loading import Content
from gas.state.adjustments import MISSING, Adjustment
from gas.state.encode import Plain


class Renamer:
    """Follows redirects, and notes every name that leads nowhere against `actor_id`."""

    def __init__(self, content: Content) -> None:
        self.content, self.rules = content, content._rules
        self.actor_id: int | None = None
        self.redirects = {old.casefold(): new for old, new in content._compiled.redirects.items()}
        self._notes: dict[tuple[str, str, str, str], dict[int, None]] = {}

    def note(self, kind: str, name: str, outcome: str, reason: str) -> None:
        actors = self._notes.setdefault((kind, name, outcome, reason), {})
        if self.actor_id is not None:
            actors[self.actor_id] = None

    def adjustments(self, id_offset: int = 0) -> tuple[Adjustment, ...]:
        return tuple(
            Adjustment(*about, tuple(each + id_offset for each in actors))
            for about, actors in sorted(self._notes.items())
        )

    def redirected(self, name: str) -> str:
        return self.redirects.get(name.casefold(), name)

    def find(self, name: str, known: Container[str]) -> str | None:
        if name not in known:
            name = self.redirected(name)
        return name if name in known else None

    def need(self, kind: str, name: str, known: Container[str]) -> str | None:
        found = self.rules.tags.find(name) if known is self.rules.tags else self.find(name, known)
        if found is None:
            self.note(kind, name, MISSING, "it is no longer defined")
        return found

    def tag(self, name: str) -> str | None:
        return self.need("tag", name, self.rules.tags)

    def value(self, plain: Any) -> Any:
        if isinstance(plain, str):
            words = self.rules.words
            return (
                plain if plain in words else self.rules.tags.find(plain) or self.redirected(plain)
            )
        if isinstance(plain, list):
            return [*map(self.value, plain)]
        if not isinstance(plain, dict) or "actor" in plain:
            return plain
        tags = sorted({tag for name in plain["tags"] if (tag := self.tag(name))})
        about = {"event": self.value(plain["event"]), "tags": tags}
        return plain | about | {"fields": self.values(plain["fields"])}

    def values(self, plain: Plain) -> Plain:
        return {name: self.value(each) for name, each in plain.items()}


def reading(world: Plain, actor: Plain, clock: str | None) -> int:
    """What a clock shows in encoded state. None names the actor's own."""
    now: int = world["now"]
    if clock is None and actor["clock"]:
        anchor, local, ticks, per = actor["clock"][:4]
        return int(local + (now - anchor) * ticks // per)
    if clock is None or clock == WORLD:
        return now
    return int(actor["turns"].get(clock) or world["turns"].get(clock, 0))


def shifted(plain: Plain, by: int) -> Plain:
    """A copy of something that runs, with each reading of its clock moved on."""
    moved = dict(plain)
    if by:
        for key in ("started", "ends", "anchor", "next_tick"):
            if plain.get(key) is not None:
                moved[key] += by
        if plain.get("ticks"):
            moved["ticks"] = shifted(plain["ticks"], by)
    return moved
