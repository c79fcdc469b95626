"""Checking one fighter of a simulation, and compiling how it plays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from attrs import evolve, frozen

from gas.definitions import Priority, PriorityList, StartingEffect
from gas.engine.actors.rules import ActorRule
from gas.engine.core.values import fitting_params
from gas.engine.priorities.rules import PriorityListRule
from gas.engine.tooling import rules_of
from gas.errors import GasError, Path, unknown
from gas.loading import Content
from gas.sim.definitions import Fighter, Simulation, Slots
from gas.sim.formulas import Formulas

_IDLE = PriorityListRule("", (), lambda agent: agent.first_living(agent.enemies), None)

Reader = Callable[[str], Simulation | None]


@frozen
class Role:
    """One actor to spawn. `fighter` is its key in the file, which several may share."""

    name: str
    fighter: str
    team: str
    actor: str
    written: Fighter
    priorities: PriorityListRule


def idle_role(content: Content, actor: str) -> Role:
    """For a summon that the simulation does not mention. It has its own list, or does nothing."""
    own = rules_of(content).actors[actor].priority_list
    return Role("", "", "", actor, Fighter(), own or _IDLE)


class RoleMaker:
    """`read` gives any simulation of the pack, for a fighter that borrows its list from one."""

    def __init__(self, formulas: Formulas, name: str, written: Simulation, read: Reader) -> None:
        self.formulas, self.written, self.read = formulas, written, read
        self.content, self.report = formulas.content, formulas.report
        self.rules = rules_of(self.content)
        self.path: Path = ("simulations", name)
        self.lists = formulas.lists()

    def role(self, name: str) -> Role:
        """Its builds are checked too."""
        fighter, path = self.written.fighters[name], (*self.path, "fighters", name)
        actor = fighter.actor or name
        self.formulas.exists((*path, "actor"), "actor", actor, self.rules.actors)
        for build_name, build in fighter.builds.items():
            own = evolve(fighter, attributes=build.attributes, equipped=build.equipped)
            own = evolve(own, priorities=build.priorities or ())
            self._compile((*path, "builds", build_name), actor, own, path)
        priorities = self._compile(path, actor, fighter, path)
        return Role(name, name, fighter.team or name, actor, fighter, priorities)

    def _compile(self, path: Path, actor: str, fighter: Fighter, own: Path) -> PriorityListRule:
        """`path` is where its attributes and list are written, and `own` its other keys."""
        kind, given = self.rules.actors.get(actor), fighter.priorities
        if not given and kind is not None:
            given = self.content.pack.actors[actor].priority_list or ()
        at, listed = self._list((*path, "priorities"), given)
        target: tuple[Path, str] = (*at[:-1], "target"), listed.target
        if fighter.target != "enemies":
            target = (*own, "target"), fighter.target
        reaction: tuple[Path, float | str] = (*self.path, "reaction"), self.written.reaction
        if fighter.reaction is not None:
            reaction = (*own, "reaction"), fighter.reaction
        elif listed.reaction != 0:
            reaction = (*at[:-1], "reaction"), listed.reaction
        rule = self.lists.compile(str(own[-1]), at, listed.priorities, target, reaction)
        self._check_slots(path, fighter.equipped)
        if kind is not None:
            self._check_attributes(path, kind, fighter.attributes)
            for place, line in enumerate(() if isinstance(given, str) else rule.lines):
                self._check_usable((*at, place), kind, line.name)
        return rule

    def _list(self, path: Path, given: Sequence[str | Priority] | str) -> tuple[Path, PriorityList]:
        """A fighter's list and where it is written, which for a named one is elsewhere."""
        if not isinstance(given, str):
            return path, PriorityList(priorities=given)
        known = list(self.content.pack.priority_lists)
        if given in known:
            return ("priority_lists", given, "priorities"), self.content.pack.priority_lists[given]
        for simulation in self.content.pack.simulations:
            if given.startswith(f"{simulation}.") and (other := self.read(simulation)):
                for name, lender in other.fighters.items():
                    if not isinstance(lender.priorities, str):
                        known.append(f"{simulation}.{name}")
                        if known[-1] == given:
                            at = ("simulations", simulation, "fighters", name, "priorities")
                            return at, PriorityList(priorities=lender.priorities)
        advice = "write a list, a name in [priority_lists], or `simulation.fighter`"
        self.report(path, unknown("priority list", given, known, advice))
        return path, PriorityList(priorities=())

    def _check_usable(self, path: Path, kind: ActorRule, name: str) -> None:
        if name in self.rules.commands and kind.moveset is None:
            self.report(path, f"{kind.name} has no moveset, so it cannot press {name}")
        elif name in self.rules.abilities and not self._may_have(kind, name):
            self.report(path, f"{kind.name} does not have {name}, and nothing grants it")

    def _may_have(self, kind: ActorRule, ability: str) -> bool:
        """Whether the actor starts with the ability, or some effect or task may grant it."""
        if ability in kind.abilities:
            return True
        for effect in self.content.pack.effects.values():
            if any(ability in (each, getattr(each, "ability", None)) for each in effect.abilities):
                return True
        uses = self.content.usage.items()
        tasks = (usage for path, usage in uses if path[-1] in ("grant", "learn"))
        return any(ref.name in (ability, "*") for usage in tasks for ref in usage.reads)

    def _check_slots(self, path: Path, slots: Slots) -> None:
        for slot, entries in slots.items():
            for place, entry in enumerate(entries):
                at = (*path, "equipped", slot, place)
                written = StartingEffect(effect=entry) if isinstance(entry, str) else entry
                if self.formulas.exists(at, "effect", written.effect, self.rules.effects):
                    self._check_entry(at, written)

    def _check_entry(self, path: Path, entry: StartingEffect) -> None:
        rule = self.rules.effects[entry.effect]
        try:
            fitting_params(rule.signature, entry.params)
        except GasError as error:
            self.report(path, str(error))
        if rule.instant:
            self.report(path, f"{rule.name!r} is instant, so it cannot be equipped")

    def _check_attributes(self, path: Path, kind: ActorRule, given: Mapping[str, float]) -> None:
        attributes, health = kind.layout.attributes, self.written.health
        for name in given:
            at = (*path, "attributes", name)
            known = self.formulas.exists(at, "attribute", name, attributes)
            if known and not attributes[name].writable:
                self.report(at, f"{name} is derived or meta, so it has no base to set")
        if health not in attributes:
            advice = "name the attribute that damage lowers in `health`"
            message = unknown("attribute", health, attributes, advice)
            self.report((*self.path, "health"), f"{kind.name}: {message}")
