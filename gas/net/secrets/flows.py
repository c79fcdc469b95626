"""Where the content's formulas and tasks carry secrets, from what the compiler says they read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, Literal, NamedTuple

from gas.definitions import GameplayAbility, GameplayEffect
from gas.engine.formula.changes import LAYOUT_CHANGE, watched_part
from gas.engine.formula.usage import COMPUTED, Ref
from gas.errors import Path
from gas.net.secrets.levels import EVERYONE, SERVER, Level, Levels
from gas.net.secrets.secrecy import Secrecy

LOOPS: Final = "the counts and lists of its loops"
OWN_TASKS: Final = "what it gives the game's own tasks"
TRIGGER_COOLDOWN: Final = "the cooldown of trigger {}"
EITHER: Final = "owner or source"
"""Whose secrets an effect's vars hold. They are shown only where those two are one actor."""

_BUILT_IN_EVENTS: Final = {"Attribute": "attribute", "Tag": "tag", "Effect": "effect"} | {
    "Ability": "ability"
}


class Secret(NamedTuple):
    """Something hidden, that belongs to `whose`: the `owner`, `source`, `target` or `other`."""

    level: Level
    name: str
    whose: str
    kind: Literal["value", "roll", "presence"] = "value"  # the last: of the definition itself


class Place(NamedTuple):
    """A var, param or local of an `effect` or `ability`, or a field of an `event`."""

    kind: str
    definition: str
    name: str

    @property
    def whose(self) -> str:
        return {"ability": "owner", "effect": EITHER}.get(self.kind, "nobody")


class Shown(NamedTuple):
    """Something that is sent to the viewers of `whose` at `level`."""

    level: Level
    what: str
    whose: str = "other"
    attribute: str | None = None


Source = Secret | Place


class Flow(NamedTuple):
    """`sink` depends on `sources`. If it `crosses`, the sink may belong to another actor."""

    path: Path
    sources: tuple[Source, ...]
    sink: Place | Shown
    crosses: bool = False


class Scope(NamedTuple):
    """The definition that a formula belongs to, and the events that its `event` may be."""

    kind: str
    name: str
    level: Level = EVERYONE
    events: tuple[str, ...] = ()

    def place(self, name: str) -> Place:
        return Place(self.kind, self.name, name)


class Reads:
    """Turns what the compiler recorded under a path into the secrets and places behind it."""

    def __init__(self, secrecy: Secrecy) -> None:
        self._secrecy, self._content = secrecy, secrecy.content
        self._usage = self._content.usage
        self._below: dict[Path, list[Path]] = {}
        for path in self._usage:
            for length in range(2, len(path) + 1):
                self._below.setdefault(path[:length], []).append(path)
        lineage = self._content.tags.lineage
        # A hidden tag counts towards its parents, and a query for a tag finds what carries it.
        self._tags = Levels(
            (up, level) for tag, level in secrecy.tags.items() for up in lineage[tag]
        )
        self._picked = {
            "effects": self._picked_by(secrecy.effects, "effect"),
            "abilities": self._picked_by(secrecy.abilities, "ability"),
        }

    def _picked_by(self, levels: Levels[str], kind: str) -> Levels[str]:
        content, picked = self._content, Levels(levels.items())
        for name, level in levels.items():
            each: GameplayEffect | GameplayAbility
            each = content.effects[name] if kind == "effect" else content.abilities[name]
            for tag in (*each.tags, *each.grants):
                for parent in content.tags.lineage[content.tags.canonical(tag)]:
                    picked.raise_to(parent, level)
        return picked

    def paths(self, path: Path, without: Sequence[str] = ()) -> list[Path]:
        """Those at or under `path` that have a record, less those under its keys in `without`."""
        depth = len(path)
        below = self._below.get(path, ())
        return [each for each in below if len(each) == depth or each[depth] not in without]

    def written(self, path: Path) -> list[Ref]:
        return sorted(self._usage[path].writes, key=str) if path in self._usage else []

    def named(self, path: Path, *kinds: str) -> list[Ref]:
        """The definitions and tags that are named at or under `path`."""
        refs = {ref for each in self.paths(path) for ref in self._usage[each].reads}
        return sorted((ref for ref in refs if ref.kind in kinds and not ref.whose), key=str)

    def events(self, tags: Iterable[str]) -> list[str]:
        """The declared events that are heard by listening for these tags."""
        registry = self._content.tags
        wanted = {registry.find(tag) for tag in tags}
        declared = map(registry.canonical, self._content.pack.events)
        return [tag for tag in declared if COMPUTED in tags or wanted & {*registry.lineage[tag]}]

    def hearing(self, tags: Iterable[str], whose: str) -> tuple[Source, ...]:
        """The secrets that hearing these events, or gaining these tags, gives away."""
        secrets: list[Secret] = []
        for tag in tags:
            prefix, kind, _, name, *_ = [*tag.split(".", 3), "", "", ""]
            if prefix == "Gas" and kind in _BUILT_IN_EVENTS:
                kind = _BUILT_IN_EVENTS[kind]
                secrets += self._secrets(kind, name or COMPUTED, whose)
            else:
                secrets += self._secrets("tag", self._content.tags.find(tag) or tag, whose)
        return tuple(secrets)

    def _secrets(self, kind: str, name: str, whose: str) -> list[Secret]:
        secrecy = self._secrecy
        levels = {
            "attribute": secrecy.attributes,
            "tag": self._tags,
            "effect": secrecy.effects,
            "ability": secrecy.abilities,
        } | self._picked
        found = levels[kind]
        names = found if name == COMPUTED else [name]
        return [Secret(found[each], each, whose) for each in names if found[each]]

    def sources(self, scope: Scope, path: Path, without: Sequence[str] = ()) -> tuple[Source, ...]:
        found: dict[Source, None] = {}
        for each in self.paths(path, without):
            reads = sorted(self._usage[each].reads, key=str)
            for ref in reads:
                found.update(dict.fromkeys(self._behind(scope, ref, reads)))
        return tuple(found)

    def _behind(self, scope: Scope, ref: Ref, reads: list[Ref]) -> Iterator[Source]:
        if ref.whose and ref.kind in ("attribute", "tag"):
            yield from self._secrets(ref.kind, ref.name, ref.whose)
        elif ref.whose and ref.name in self._picked:
            picks = [each for each in reads if each.kind in ("effect", "ability", "tag")]
            for name in [each.name for each in picks if not each.whose] or [COMPUTED]:
                yield from self._secrets(ref.name, name, ref.whose)
        elif ref.whose and (ref.kind, ref.name) == watched_part(LAYOUT_CHANGE):  # `has_attribute`
            asked = {each.name for each in reads if each.kind == "attribute" and not each.whose}
            for name, level in self._secrecy.sets.items():
                if asked & self._content.pack.attribute_sets[name].attributes.keys():
                    yield Secret(level, name, ref.whose)
        elif ref.kind == "variable":
            yield scope.place(ref.name)
        elif ref.kind == "event field":
            yield from (Place("event", tag, ref.name) for tag in self.events(scope.events))
        elif ref.kind == "effect var":
            names = [each.name for each in reads if each.kind == "effect"]
            for name in names if names and COMPUTED not in names else self._content.effects:
                yield Place("effect", name, ref.name)
        elif ref.kind == "field" and scope.kind == "ability":  # of `paid`
            yield from self._secrets("attribute", ref.name, "owner")
        elif ref == Ref("function", "secret"):
            yield Secret(SERVER, "a secret roll", "other", "roll")
