"""Who may see each attribute, tag, effect and ability of the content."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from gas.definitions import AttributeSet
from gas.engine.actions.records import MontageChange
from gas.engine.actors.rules import ActorRule
from gas.engine.compiler.catalog import attributes_of
from gas.engine.core.results import Reason
from gas.engine.listeners import records
from gas.engine.tooling import Actor, kind_of, rules_of
from gas.loading import Content
from gas.net.secrets.hidden_sets import as_told
from gas.net.secrets.levels import EVERYONE, OWNER, Level, Levels

LevelOf = Callable[[Actor], Level]
"""How much one client may see of each actor."""


def montages_of(content: Content, ability: str) -> list[str]:
    """The names of the montages that an ability may play."""
    waits = rules_of(content).abilities[ability].waits.values()
    return list(dict.fromkeys(each.montage.name for each in waits if each.montage))


def _set_level(written: AttributeSet) -> Level:
    """A set is hidden from whoever may see none of its values. A meta attribute holds none."""
    held = [Level.of(each.visible_to) for _, each in attributes_of(written) if not each.meta]
    return min(held, default=Level.of(written.visible_to))


class Secrecy:
    """`names` holds every name that is hidden from someone, whatever it names."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.tags = self._tag_levels()
        self.attributes = self._attribute_levels(content.pack.attribute_sets)
        self.sets = Levels(
            (name, _set_level(each)) for name, each in content.pack.attribute_sets.items()
        )
        self.effects = Levels(
            (name, max(Level.of(effect.visible_to), self._granting(effect.grants)))
            for name, effect in content.effects.items()
        )
        self.abilities = self._ability_levels()
        tables = ("attributes", "tags", "effects", "abilities")
        self.by_table: dict[str, Levels[str]] = {each: getattr(self, each) for each in tables}
        self.names = Levels(each for levels in self.by_table.values() for each in levels.items())
        self._hidden_names = {each: self._pattern(each) for each in (EVERYONE, OWNER)}
        self.client_params = frozenset[str]().union(
            *(each.from_client for each in content.pack.abilities.values()),
            *(each.from_client for each in content.pack.commands.values()),
        )
        self._by_sets: dict[frozenset[str], Levels[str]] = {}
        self._told_kinds: dict[tuple[ActorRule, Level], ActorRule] = {}
        hides_rules = self.effects or self.abilities or self.tags
        self.topics_for_cues = records.CAUSES if hides_rules else 0  # for `shows_cue` to work

    def _tag_levels(self) -> Levels[str]:
        tags = self.content.tags
        given = {tags.canonical(tag): who for tag, who in self.content.pack.visibility.items()}
        return Levels(
            (tag, Level.of(next((given[each] for each in lineage if each in given), "everyone")))
            for tag, lineage in tags.lineage.items()
        )

    def _attribute_levels(self, sets: Iterable[str]) -> Levels[str]:
        return Levels(
            (name, Level.of(attribute.visible_to))
            for each in sets
            for name, attribute in attributes_of(self.content.pack.attribute_sets[each])
        )

    def attributes_of(self, actor: Actor) -> Levels[str]:
        """The levels of an actor's attributes. Two sets may differ about one name."""
        if (sets := kind_of(actor).sets) not in self._by_sets:
            self._by_sets[sets] = self._attribute_levels(sets)
        return self._by_sets[sets]

    def kind_as_told(self, actor: Actor, viewer: Level) -> ActorRule:
        """An actor's kind, less the hidden sets that it has gained, and with those it has lost."""
        kind = kind_of(actor)
        if (kind, viewer) not in self._told_kinds:
            defined = rules_of(self.content).actors.get(kind.name, kind)
            self._told_kinds[kind, viewer] = as_told(defined, kind, self.sets.above(viewer))
        return self._told_kinds[kind, viewer]

    def _granting(self, tags: Iterable[str]) -> Level:
        """A client has the rules, so to see what grants a tag is to see the tag."""
        return self.tags.strictest(map(self.content.tags.canonical, tags))

    def _ability_levels(self) -> Levels[str]:
        pack = self.content.pack
        givers: dict[str, list[Level]] = {name: [] for name in pack.abilities}
        grants = [(each.abilities, self.effects[name]) for name, each in pack.effects.items()]
        for given, level in grants + [(each.abilities, EVERYONE) for each in pack.actors.values()]:
            for each in given:
                givers.get(each if isinstance(each, str) else each.ability, []).append(level)
        levels: Levels[str] = Levels()
        for name, ability in pack.abilities.items():
            played = [pack.montages[each] for each in montages_of(self.content, name)]
            opened = [tag for each in played for window in each.windows for tag in window.grants]
            levels.raise_to(name, Level.of(ability.visible_to))
            levels.raise_to(name, self._granting([*ability.tags, *ability.grants, *opened]))
            if ability.passive:
                levels.raise_to(name, min(givers[name], default=EVERYONE))
        return levels

    def _pattern(self, viewer: Level) -> re.Pattern[str]:
        """Finds the names hidden from a viewer in any text, such as a formula."""
        names = [re.escape(name) for name, level in self.names.items() if level > viewer]
        return re.compile(rf"(?<!\w)({'|'.join(names) or '(?!)'})(?!\w)", re.IGNORECASE)

    def of(self, kind: str, name: str) -> Level:
        """The level of a definition, or else of a tag, which is what names an event."""
        levels = {"effect": self.effects, "ability": self.abilities, "attribute set": self.sets}
        return levels.get(kind, self.tags)[name]

    def counts(self, counts: Mapping[str, int], viewer: Level) -> dict[str, int]:
        """Tag counts as they would be without the hidden tags, which also count for parents."""
        if self.tags.strictest(counts) <= viewer:
            return {tag: count for tag, count in counts.items() if count}
        exact, lineage = dict(counts), self.content.tags.lineage
        for tag, count in counts.items():
            for parent in lineage[tag][1:2] if count else ():
                exact[parent] -= count
        seen: dict[str, int] = {}
        for tag, count in exact.items():
            if count and self.tags[tag] <= viewer:
                for each in lineage[tag]:
                    seen[each] = seen.get(each, 0) + count
        return dict(sorted(seen.items()))

    def shows_cue(self, cue: records.GameplayCue, level_of: LevelOf) -> bool:
        """A cue is as hidden as its tag, and as the effect, ability or event that plays it."""
        if self.tags[cue.tag] > level_of(cue.actor):
            return False
        if cue.cause is None or cue.cause.definition is None:
            return True
        section, name = cue.cause.definition
        level = self.by_table.get(section, self.tags)[name]
        return level <= (level_of(cue.cause.owner) if cue.cause.owner else EVERYONE)

    def shows(self, record: records.Record, level_of: LevelOf) -> bool:
        """Whether a client's listeners may hear of something that it has predicted."""
        viewer = level_of(record.actor) if record.actor else EVERYONE
        match record:
            case records.GameplayCue():
                return self.shows_cue(record, level_of)
            case records.AttributeChange():
                return self.attributes_of(record.actor)[record.attribute] <= viewer
            case records.TagChange() | records.GameplayEvent():
                return self.tags[record.tag] <= viewer
            case records.EffectChange():
                return self.effects[record.effect] <= viewer
            case records.AbilityChange() | MontageChange():
                return self.abilities[record.ability] <= viewer
            case records.CooldownChange():
                return viewer >= OWNER and self.names[record.name] <= viewer
        return True

    def names_a_secret(self, text: str) -> bool:
        return bool(self.names and self._hidden_names[EVERYONE].search(text))

    def told(self, reason: Reason) -> Reason:
        """A reason for the owner of an actor: only its kind, if the rest names anything hidden."""
        viewer = OWNER if reason.kind in ("cost", "cooldown") else EVERYONE
        return Reason(reason.kind) if self._hidden_names[viewer].search(reason.detail) else reason
