"""One fight. Time jumps from each thing that happens to the next."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from attrs import evolve, frozen

from gas import limits
from gas.api import AbilitySystemComponent, World
from gas.api.persistence import new_component
from gas.engine.actors.actor import Actor
from gas.engine.actors.rules import ActorRule
from gas.engine.core.error_locations import explained
from gas.engine.core.kernel import Kernel
from gas.engine.listeners import records
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import MILLISECOND, SECOND, to_flicks
from gas.errors import GasError
from gas.sim.books import Account, Key
from gas.sim.plan import Plan, Role
from gas.sim.players import NEVER, Player
from gas.sim.spawning import create, start
from gas.sim.turns import take_turns
from gas.sim.variants import Setup

Side = tuple[AbilitySystemComponent, ...]
Timeline = list[tuple[float, tuple[float, ...]]]
"""Each time at which someone's health changed, with that of the whole cast."""

_GLANCE: Final = 100 * MILLISECOND  # between looks at the conditions that read the time
_HEARD: Final = (
    records.TAGS | records.EFFECTS | records.ABILITIES | records.COOLDOWNS | records.REFUSALS
) | records.ACTORS


@frozen
class Result:
    """`outcome` is win, draw or timeout."""

    outcome: str
    winner: str | None
    figures: dict[Key, float]
    timeline: Timeline | None


class Fight:
    """The formulas of a plan read `kernel`, `actors`, `standing`, `allies` and `enemies`."""

    def __init__(self, setup: Setup, seed: int, charted: bool = False) -> None:
        self.setup, self.seed = setup, seed
        self.plan: Plan = setup.plan
        host: dict[str, Callable[..., Any]] = {
            name: partial(self._stand_in, formula.code) for name, formula in self.plan.host.items()
        }
        self.world = World(self.plan.content, seed, {**host, **setup.host})
        self.kernel = self.world._kernel
        self.abilities = self.kernel.rules.abilities
        self.actors: list[AbilitySystemComponent] = []
        self.standing: dict[str, Side] = dict.fromkeys(self.plan.teams, ())
        self.allies: dict[AbilitySystemComponent, Side] = {}
        self.enemies: dict[AbilitySystemComponent, Side] = {}
        self.instants = 0  # so far
        self.wishing: tuple[AbilitySystemComponent, str] | None = None
        self.mover: AbilitySystemComponent | None = None  # whose turn it is, if they take turns
        self._teams: dict[Any, str] = {}  # of the cast and all that they have summoned
        self._players: dict[AbilitySystemComponent, Player] = {}
        self._in: list[Player] = []  # in the order that they act within one instant
        self._fell: dict[str, float] = {}
        self._asking: list[tuple[Player, str]] = []  # abilities that wait for a target
        self._timeline: Timeline | None = [] if charted else None

    def play(self) -> Result:
        self.kernel.new_actor = self._new_summon
        try:
            # Not a bound method, which would be held weakly and be slower to call.
            with self.world._listen(_HEARD, partial(Fight._hear, self)):
                self._spawn()
                return self._result(*self._run())
        except Exception as error:
            raise explained(error) from error.__cause__
        finally:
            self.kernel.new_actor = new_component

    def still_in(self, places: Sequence[int]) -> Side:
        return tuple(self.actors[place] for place in places if self.actors[place]._alive)

    def fighters(self) -> list[AbilitySystemComponent]:
        """Those still in, as listed and then as summoned."""
        return sorted((player.actor for player in self._in), key=lambda each: each.id)

    def props(self) -> list[AbilitySystemComponent]:
        """The actors that are no fighters, such as summons that have no health."""
        return [each for each in self.world.actors if each not in self._players]

    def step_clock(self, name: str, actors: Sequence[AbilitySystemComponent]) -> None:
        if self.kernel.rules.clocks[name] == WORLD:
            self.world.advance_clock(name)
            return
        for actor in actors:
            if actor.alive:
                actor.advance_clock(name)

    def _stand_in(self, code: Callable[..., Any], *given: Any) -> Any:
        """Its `owner` is the first actor that it was given."""
        owner = next((each for each in given if isinstance(each, AbilitySystemComponent)), None)
        return code(self, owner or self.actors[0], None, given)

    def _spawn(self) -> None:
        """Everyone is there before anyone starts, since an aura asks about the others."""
        lineage: dict[object, str | None] = {}
        for role in self.plan.cast:
            raised = self.setup.raised.get(role.fighter, {})
            actor = create(self.kernel, role, raised, Account(role.name, lineage))
            self.actors.append(actor)
            self._teams[actor] = role.team
            self._enlist(actor, role)
        self._regroup()
        for actor in self.actors:
            self.kernel.operate(start, actor)
        # Whoever is listed first must not win every tie.
        shuffle = random.Random(self.seed).random
        self._in = sorted(self._players.values(), key=lambda _: shuffle())

    def _enlist(self, actor: AbilitySystemComponent, role: Role) -> None:
        policies = self.setup.policies
        policy = policies.get(role.name, policies.get(role.fighter))
        self._players[actor] = Player(self, role, actor, policy)

    def _new_summon(self, kernel: Kernel, kind: ActorRule, source: Actor | None) -> Actor:
        """It has its side at once, since it may strike before any listener hears of it."""
        actor = new_component(kernel, kind, source)
        if source is not None and (team := self._teams.get(source)):
            actor.body, self._teams[actor] = source.body.of_summon(), team
            self.allies[actor], self.enemies[actor] = self.standing[team], self._foes(team)
        return actor

    def _admit(self, actor: AbilitySystemComponent) -> None:
        """A summon that has health is a fighter."""
        if actor in self._teams and self.plan.written.health in actor._values:
            idle = evolve(self.plan.cast[0], fighter="", lines=())
            role = self.plan.summons.get(actor.kind, idle)
            self._enlist(actor, evolve(role, name=repr(actor), team=self._teams[actor]))
            self._in.append(self._players[actor])
            self._regroup()

    def _hear(self, record: Any) -> None:
        topic = record.topic
        if topic == records.ACTORS:
            if record.source is not None:
                self._admit(record.actor)
            return
        if topic == records.EFFECTS and (record.kind == "ticked" or record.id is None):
            return
        if topic == records.REFUSALS:
            # A refused effect counts against who tried it. A player counts its own attempts.
            player = self._players.get(record.source)
            if player and (record.kind != "ability" or (record.actor, record.name) != self.wishing):
                player.account.note_refusal(record)
            return
        player = self._players.get(record.actor)
        if player is None:
            return
        if topic == records.EFFECTS:
            player.account.note_effect(record)
            if self.kernel.rules.effects[record.effect].blocks:
                player.stir(records.ABILITIES)
            return
        if topic == records.TAGS:
            player.account.note_tag(record)
        elif topic == records.ABILITIES:
            player.account.note_ability(record)
            if record.kind == "targeting":
                self._asking.append((player, record.ability))
            if record.kind != "ended":
                return
        elif record.kind == "started":
            return
        player.stir(topic)

    def _run(self) -> tuple[str, str | None]:
        kernel, limit = self.kernel, to_flicks(self.plan.written.time_limit)
        clocks = dict(self.plan.clocks)  # when each next steps
        turns = self.plan.written.turns and take_turns(self, self.plan.written.turns)
        turn_due = 0 if turns else NEVER
        while True:
            ending = self._judge()
            if turns and turn_due <= kernel.now and ending is None:
                turn_due = next(turns)
                continue
            acting = kernel.now < limit
            while ending is None and acting:
                acting = self._next_act()
                if acting or self.setup.policies:  # Python may have changed the world by itself.
                    ending = self._judge()
            if self._timeline is not None:
                self._chart(self._timeline)
            if ending is not None:
                return ending
            if kernel.now >= limit:
                return "timeout", None
            instant = self._next_instant(min(limit, turn_due, *clocks.values()))
            self.instants += instant > kernel.now
            if self.instants > limits.SIM_INSTANTS:
                most = f"{limits.SIM_INSTANTS:,} instants at which something happens"
                raise GasError(f"a fight may have at most {most}; shorten its `time_limit`")
            kernel.advance(instant, 0.0)
            for name, due in clocks.items():
                if due == kernel.now:
                    clocks[name] += self.plan.clocks[name]
                    self.step_clock(name, [each.actor for each in self._in] + self.props())

    def _next_act(self) -> bool:
        if self._asking:
            player, ability = self._asking.pop(0)
            player.count_act(self.kernel.now)
            target = player.actor.alive and player.aim(player.role.target)
            player.actor.give_target(ability, *([target] if target else []))
            return True
        return any(map(Player.play, self._free_to_act()))

    def _free_to_act(self) -> list[Player]:
        if self.plan.written.turns is None:
            return self._in
        return [player for player in self._in if player.actor is self.mover]

    def _next_instant(self, latest: float) -> int:
        kernel, watched = self.kernel, self.plan.timed
        end: Any = min(max(kernel.schedule.soonest(), kernel.now), latest)
        for player in self._free_to_act():
            due = player.next_due()
            end = due if due < end else end
            watched |= player.watches_clock and player.acts_at == NEVER
        return self._first_change(end) if watched else int(end)

    def _first_change(self, end: int) -> int:
        """The millisecond before `end` at which a condition that reads the time comes true."""
        kernel, start = self.kernel, self.kernel.now
        watchers = [
            each for each in self._free_to_act() if each.watches_clock and each.acts_at == NEVER
        ]

        def holds(millisecond: int) -> bool:
            kernel.now = millisecond * MILLISECOND
            return bool(
                (self.plan.timed and (self._fallen() or self._ending()))
                or any(player.has_something_to_do(counting=False) for player in watchers)
            )

        low, last = start // MILLISECOND, (end - 1) // MILLISECOND
        try:
            while low < last:
                high = min(low + _GLANCE // MILLISECOND, last)
                if holds(high):
                    while high - low > 1:
                        middle = (low + high) // 2
                        low, high = (low, middle) if holds(middle) else (middle, high)
                    return high * MILLISECOND
                low = high
            return end
        finally:
            kernel.now = start

    def _fallen(self) -> list[Player]:
        defeated, health = self.plan.defeated, self.plan.written.health
        return [
            player
            for player in self._in
            if not player.actor._alive
            or (
                defeated.code(self, player.actor) if defeated else player.actor._values[health] <= 0
            )
        ]

    def _judge(self) -> tuple[str, str | None] | None:
        """Take out the defeated. Returns the outcome and the winner once the fight is over."""
        while fallen := self._fallen():
            self._in = [player for player in self._in if player not in fallen]
            for player in fallen:
                self._fell[player.role.name] = self.world.now
                self.world.despawn(player.actor)
            self._regroup()
        return self._ending() if self._fell or self.plan.endings else None

    def _ending(self) -> tuple[str, str | None] | None:
        left = [team for team, side in self.standing.items() if side]
        met = [team for team, test in self.plan.endings if test.code(self, None)]
        winners = {team for team in met if team is not None}
        if len(left) == 1 < len(self.standing):
            winners.add(left[0])
        if len(winners) == 1:
            return "win", winners.pop()
        return ("draw", None) if met or not left else None

    def _regroup(self) -> None:
        teams = self._teams
        still_in = [
            actor for actor, each in self._players.items() if each.role.name not in self._fell
        ]
        for team in self.plan.teams:
            self.standing[team] = tuple(actor for actor in still_in if teams[actor] == team)
        foes = {team: self._foes(team) for team in self.standing}
        self.allies = {actor: self.standing[team] for actor, team in teams.items()}
        self.enemies = {actor: foes[team] for actor, team in teams.items()}

    def _foes(self, team: str) -> Side:
        others = (actor for each, side in self.standing.items() if each != team for actor in side)
        return tuple(sorted(others, key=lambda each: each.id))

    def _chart(self, timeline: Timeline) -> None:
        health = self.plan.written.health
        healths = tuple([actor._values[health] for actor in self.actors])
        if not timeline or timeline[-1][1] != healths:
            timeline.append((self.world.now, healths))

    def _result(self, outcome: str, winner: str | None) -> Result:
        plan, duration, health = self.plan, self.kernel.now / SECOND, self.plan.written.health
        figures: dict[Key, float] = {("duration",): duration}
        if winner is None:
            figures[outcome,] = 1.0
        else:
            figures["win", winner], figures["time_to_kill",] = 1.0, duration
        for name, measure in plan.measures.items():
            figures[name,] = float(measure.code(self, None))
        for player in self._players.values():
            player.finish()
        for actor, role in zip(self.actors, plan.cast, strict=True):
            name = role.name
            figures |= actor.body.close(health, self._fell.get(name, duration))
            figures["health", name] = actor[health]
            if name in self._fell:
                figures["time_to_kill", name] = self._fell[name]
            else:
                figures["survived", name] = 1.0
            for total, rate in (("damage", "dps"), ("healing", "hps")):
                figures[rate, name] = (
                    figures.get((total, name), 0.0) / duration if duration else 0.0
                )
        return Result(outcome, winner, figures, self._timeline)
