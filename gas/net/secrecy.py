"""Who may see each part of the content. A viewer sees what is at or below its own level."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Final

from gas.definitions import Attribute
from gas.definitions.parts import parts
from gas.definitions.tasks import Play
from gas.engine.actions.records import MontageChange
from gas.engine.core.results import Reason
from gas.engine.listeners import records
from gas.loading import Content
from gas.net.taint import EVERYONE, OWNER, SERVER, tainted_names

__all__ = ["EVERYONE", "OWNER", "Secrecy"]

_LEVELS: Final = {"everyone": EVERYONE, "owner": OWNER, "server": SERVER}


class Levels(dict[str, int]):
    """Holds only the names that someone may not see."""

    def __init__(self, levels: Iterable[tuple[str, int]] = ()) -> None:
        for name, level in levels:
            if level > self[name]:
                self[name] = level

    def __missing__(self, name: str) -> int:
        return EVERYONE

    def strictest(self, names: Iterable[str]) -> int:
        return max((self[name] for name in names), default=EVERYONE)

    def above(self, viewer: int) -> re.Pattern[str]:
        """Finds the names hidden from a viewer in any text, such as a formula."""
        names = [re.escape(name) for name, level in self.items() if level > viewer]
        return re.compile(rf"(?<!\w)({'|'.join(names) or '(?!)'})(?!\w)", re.IGNORECASE)


class Secrecy:
    def __init__(self, content: Content) -> None:
        self._content = content
        self.lineage = content.tags.lineage
        self.tags = self._tag_levels()
        self.attributes = {kind: self._attribute_levels(kind) for kind in content.actors}
        self.effects = Levels(
            (name, max(_LEVELS[effect.visible_to], self._granting(effect.grants)))
            for name, effect in content.effects.items()
        )
        self.abilities = self._ability_levels()
        attributes = Levels(each for kind in self.attributes.values() for each in kind.items())
        named = (attributes, self.tags, self.effects, self.abilities)
        self.names = Levels(each for levels in named for each in levels.items())
        self._hidden_names = {each: self.names.above(each) for each in (EVERYONE, OWNER)}
        self.vars = Levels(tainted_names(content, attributes, self.names).items())

    def _tag_levels(self) -> Levels:
        tags = self._content.tags
        given = {tags.canonical(tag): who for tag, who in self._content.pack.visibility.items()}
        return Levels(
            (tag, _LEVELS[next((given[each] for each in lineage if each in given), "everyone")])
            for tag, lineage in tags.lineage.items()
        )

    def _attribute_levels(self, kind: str) -> Levels:
        pack = self._content.pack
        return Levels(
            (name, _LEVELS[attribute.visible_to])
            for each in pack.actors[kind].attribute_sets
            for name, attribute in pack.attribute_sets[each].attributes.items()
            if isinstance(attribute, Attribute)
        )

    def _granting(self, tags: Iterable[str]) -> int:
        """A client has the rules, so to see what grants a tag is to see the tag."""
        return self.tags.strictest(map(self._content.tags.canonical, tags))

    def _ability_levels(self) -> Levels:
        pack, rules = self._content.pack, self._content._rules
        givers: dict[str, list[int]] = {name: [] for name in pack.abilities}
        for name, effect in rules.effects.items():
            for granted, *_ in effect.abilities:
                givers[granted.name].append(self.effects[name])
        for kind in rules.actors.values():
            for name in kind.abilities:
                givers[name].append(EVERYONE)
        levels = []
        for name, ability in pack.abilities.items():
            played = [pack.montages[each.play] for each in parts(ability) if isinstance(each, Play)]
            opened = [tag for each in played for window in each.windows for tag in window.grants]
            levels.append((name, self._granting([*ability.tags, *ability.grants, *opened])))
            if ability.passive:
                levels.append((name, min(givers[name], default=EVERYONE)))
        return Levels(levels)

    def counts(self, counts: Mapping[str, int], viewer: int) -> dict[str, int]:
        """Tag counts as they would be without the hidden tags, which also count for parents."""
        if self.tags.strictest(counts) <= viewer:
            return dict(counts)
        exact = dict(counts)
        for tag, count in counts.items():
            for parent in self.lineage[tag][1:2]:
                exact[parent] -= count
        seen: dict[str, int] = {}
        for tag, count in exact.items():
            if count and self.tags[tag] <= viewer:
                for each in self.lineage[tag]:
                    seen[each] = seen.get(each, 0) + count
        return seen

    def shows(self, record: records.Record, viewer: int) -> bool:
        match record:
            case records.AttributeChange():
                return self.attributes[record.actor.kind][record.attribute] <= viewer
            case records.TagChange() | records.GameplayCue() | records.GameplayEvent():
                return self.tags[record.tag] <= viewer
            case records.EffectChange():
                return self.effects[record.effect] <= viewer
            case records.AbilityChange() | MontageChange():
                return self.abilities[record.ability] <= viewer
            case records.CooldownChange():
                return viewer >= OWNER and self.names[record.name] <= viewer
        return True

    def told(self, reason: Reason) -> list[str]:
        """A reason for the owner of an actor, without its detail if that names anything hidden."""
        viewer = OWNER if reason.kind in ("cost", "cooldown") else EVERYONE
        hidden = self._hidden_names[viewer].search(reason.detail)
        return [reason.kind, "" if hidden else reason.detail]
