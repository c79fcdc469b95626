"""One fight. Time jumps from each thing that happens to the next."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial

from attrs import evolve, frozen

from gas import limits
from gas.api import AbilitySystemComponent, World
from gas.api.persistence import new_component
from gas.engine.actors.rules import ActorRule
from gas.engine.compiler.standalone import CompiledFormula
from gas.engine.core.error_locations import explained
from gas.engine.core.values import number
from gas.engine.listeners.records import ActorChange
from gas.engine.listeners.subscriptions import Subscription
from gas.engine.priorities.agent import RECHECK
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import MILLISECOND, SECOND, to_flicks
from gas.engine.tooling import Actor, Kernel, kernel_of
from gas.errors import GasError
from gas.sim.counting import Counter
from gas.sim.fight_stats import Account, Key
from gas.sim.formulas import Names
from gas.sim.plan import Plan
from gas.sim.players import NEVER, Player, PolicyPlayer
from gas.sim.roles import Role, idle_role
from gas.sim.spawning import create
from gas.sim.teams import Teams
from gas.sim.turns import take_turns
from gas.sim.variants import Setup

Timeline = list[tuple[float, tuple[float, ...]]]
"""Each time at which someone's health changed, with that of the whole cast."""


@frozen
class Result:
    """`outcome` is win, draw or timeout."""

    outcome: str
    winner: str | None
    figures: dict[Key, float]
    timeline: Timeline | None


class Fight:
    def __init__(self, setup: Setup, seed: int, charted: bool = False) -> None:
        self.setup, self.seed = setup, seed
        self.plan: Plan = setup.plan
        stand_ins = {name: partial(self._stand_in, name) for name in self.plan.host}
        self.world = World(self.plan.content, seed, {**stand_ins, **setup.host})
        self.kernel = kernel_of(self.world)
        self.teams = Teams(self.plan)
        self.accounts: dict[Actor, Account] = {}
        self.mover: AbilitySystemComponent | None = None  # whose turn it is, if they take turns
        self.stirred = False  # whether a player or anyone's health has changed, as time passed
        self._instants = 0  # so far
        self.players: dict[AbilitySystemComponent, Player] = {}
        self._in: list[Player] = []  # in the order that they act within one instant
        self._unjudged: set[Player] = set()  # whose health has changed
        self._uncharted = True  # whether anyone's has
        self._admitting: Subscription | None = None  # from the first summon on
        self._fell: dict[str, float] = {}
        self._timeline: Timeline | None = [] if charted else None

    def play(self) -> Result:
        counter = Counter(self.accounts, self.plan.written.health)
        self.kernel.new_actor = self._new_summon
        self.kernel.observe(counter)
        try:
            self._spawn()
            return self._result(*self._run())
        except Exception as error:
            raise explained(error) from error.__cause__
        finally:
            self.kernel.stop_observing(counter)
            self.kernel.new_actor = new_component
            if self._admitting:
                self._admitting.cancel()

    def evaluate(self, formula: CompiledFormula, owner: Actor | None = None) -> object:
        names = self.teams.names if owner is None else self.teams.names_for(owner)
        return formula.evaluate(self.kernel, owner, names)

    def fighters(self) -> list[AbilitySystemComponent]:
        """Those still in, as listed and then as summoned."""
        return sorted((player.actor for player in self._in), key=lambda each: each.id)

    def props(self) -> list[AbilitySystemComponent]:
        """The actors that are no fighters, such as summons that have no health."""
        return [each for each in self.world.actors if each not in self.players]

    def step_clock(self, name: str, actors: Sequence[AbilitySystemComponent]) -> None:
        if self.kernel.rules.clocks[name] == WORLD:
            self.world.advance_clock(name)
            return
        for actor in actors:
            if actor.alive:
                actor.advance_clock(name)

    def note_health(self, player: Player) -> None:
        self._unjudged.add(player)
        self._uncharted = self.stirred = True

    def _stand_in(self, name: str, *given: object) -> object:
        """Its `owner` is the first actor that it was given."""
        owner = next((each for each in given if isinstance(each, Actor)), self.teams.cast[0])
        arguments = dict(zip(self.plan.content.pack.host[name].params, given, strict=True))
        names = Names(self.teams.names_for(owner), arguments)
        return self.plan.host[name].evaluate(self.kernel, owner, names)

    def _spawn(self) -> None:
        """Everyone is there before anyone starts, since an aura asks about the others."""
        starts = []
        for role in self.plan.cast:
            actor, start = create(self.kernel, role, self.setup.raised.get(role.fighter, {}))
            starts.append(start)
            self.teams.cast.append(actor)
            self.teams.team_of[actor] = role.team
            self.accounts[actor] = Account(role.name)
            self._enlist(actor, role)
        self._regroup()
        for start in starts:
            self.kernel.operate(start)
        # Whoever is listed first must not win every tie.
        shuffle = random.Random(self.seed).random
        self._in = sorted(self.players.values(), key=lambda _: shuffle())

    def _enlist(self, actor: AbilitySystemComponent, role: Role) -> None:
        policies = self.setup.policies
        policy = policies.get(role.name, policies.get(role.fighter))
        player = PolicyPlayer(self, role, actor, policy) if policy else Player(self, role, actor)
        self.players[actor] = player

    def _new_summon(self, kernel: Kernel, kind: ActorRule, source: Actor | None) -> Actor:
        """It has its side at once, since it may strike before any listener hears of it."""
        self._admitting = self._admitting or self.world.on_actor(self._admit)
        actor = new_component(kernel, kind, source)
        if source is not None and (team := self.teams.team_of.get(source)):
            self.accounts[actor] = self.accounts[source].of_summon()
            self.teams.team_of[actor] = team
        return actor

    def _admit(self, change: ActorChange) -> None:
        """A summon that has health is a fighter."""
        actor = change.actor
        if change.source is None or actor not in self.teams.team_of:
            return
        if self.plan.written.health in actor.attributes:
            role = self.plan.summons.get(actor.kind) or idle_role(self.plan.content, actor.kind)
            actor.stop_following()
            self._enlist(actor, evolve(role, name=repr(actor), team=self.teams.team_of[actor]))
            self._in.append(self.players[actor])
        self._regroup()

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
            if self._timeline is not None and self._uncharted:
                self._chart(self._timeline)
            if ending is not None:
                return ending
            if kernel.now >= limit:
                return "timeout", None
            self._pass_time(min(limit, turn_due, *clocks.values()))
            for name, due in clocks.items():
                if due == kernel.now:
                    clocks[name] += self.plan.clocks[name]
                    self.step_clock(name, [each.actor for each in self._in] + self.props())

    def _next_act(self) -> bool:
        turns, now = self.plan.written.turns, self.kernel.now
        if turns and any(map(Player.answer_out_of_turn, self._in)):
            return True
        for player in self._in if turns is None else self._free_to_act():
            if (player.restless or player.due_at <= now) and player.play():
                return True
        return False

    def _free_to_act(self) -> list[Player]:
        if self.plan.written.turns is None:
            return self._in
        return [player for player in self._in if player.actor is self.mover]

    def _pass_time(self, latest: float) -> None:
        """Go to the next instant at which a player could act, or the fight could end."""
        kernel, plan = self.kernel, self.plan
        watched = plan.timed
        restless = bool(plan.defeated or plan.endings or plan.written.turns)
        for player in self._free_to_act():
            if player.due_at < latest:
                latest = player.due_at
            if player.restless:
                restless, watched = True, watched or player.watches_clock
        end, self.stirred = int(latest), restless
        while True:
            instant = kernel.schedule.soonest()
            if not kernel.now < instant < end:
                instant = min(max(instant, kernel.now), end)
            if watched:
                instant = self._first_change(instant)
            self._instants += instant > kernel.now
            if self._instants > limits.SIM_INSTANTS:
                most = f"{limits.SIM_INSTANTS:,} instants at which something happens"
                raise GasError(f"a fight may have at most {most}; shorten its `time_limit`")
            kernel.advance(instant, 0.0)
            if self.stirred or instant == end:
                return

    def _first_change(self, end: int) -> int:
        """The millisecond before `end` at which a condition that reads the time comes true."""
        kernel, start = self.kernel, self.kernel.now
        watchers = [each for each in self._free_to_act() if each.watches_clock]

        def holds(millisecond: int) -> bool:
            kernel.now = millisecond * MILLISECOND
            return bool(
                (self.plan.timed and (self._fallen() or self._ending()))
                or any(player.would_act() for player in watchers)
            )

        low, last = start // MILLISECOND, (end - 1) // MILLISECOND
        try:
            while low < last:
                high = min(low + RECHECK // MILLISECOND, last)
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
        if not defeated:
            unjudged, self._unjudged = self._unjudged, set()
            if all(each.actor.alive and each.actor[health] > 0 for each in unjudged):
                return []
        return [
            player
            for player in self._in
            if not player.actor.alive
            or (self.evaluate(defeated, player.actor) if defeated else player.actor[health] <= 0)
        ]

    def _judge(self) -> tuple[str, str | None] | None:
        """Take out the defeated. Returns the outcome and the winner once the fight is over."""
        while (self._unjudged or self.plan.defeated) and (fallen := self._fallen()):
            self._in = [player for player in self._in if player not in fallen]
            for player in fallen:
                self._fell[player.role.name] = self.world.now
                self.world.despawn(player.actor)
            self._regroup()
        return self._ending() if self._fell or self.plan.endings else None

    def _ending(self) -> tuple[str, str | None] | None:
        left = [team for team, side in self.teams.standing.items() if side]
        met = [team for team, test in self.plan.endings if self.evaluate(test)]
        winners = {team for team in met if team is not None}
        if len(left) == 1 < len(self.teams.standing):
            winners.add(left[0])
        if len(winners) == 1:
            return "win", winners.pop()
        return ("draw", None) if met or not left else None

    def _regroup(self) -> None:
        teams = self.teams
        players = [each for each in self.players.values() if each.role.name not in self._fell]
        teams.regroup(tuple([each.actor for each in players]))
        for player in players:
            player.take_sides(teams.standing[player.role.team], teams.foes[player.role.team])
        for prop in self.props():
            if prop.following and (team := teams.team_of.get(prop)):
                prop.follow(prop.following, teams.foes[team], teams.standing[team])

    def _chart(self, timeline: Timeline) -> None:
        health, self._uncharted = self.plan.written.health, False
        healths = tuple([actor[health] for actor in self.teams.cast])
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
            figures[name,] = number(self.evaluate(measure), name)
        for player in self.players.values():
            player.finish()
        for actor, role in zip(self.teams.cast, plan.cast, strict=True):
            name = role.name
            figures |= self.accounts[actor].close(health, self._fell.get(name, duration))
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
