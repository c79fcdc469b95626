"""Playing one fighter. The engine's agent chooses; a player also counts what was refused."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final

from gas import limits
from gas.api import AbilitySystemComponent
from gas.engine.abilities.activation import Run
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actions.press import Press
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import ACTIVE, Instance
from gas.engine.core.results import Reason
from gas.engine.formula.changes import LAYOUT_CHANGE, LIFE_CHANGE
from gas.engine.priorities.agent import Agent, Choice
from gas.engine.priorities.following import checked_choice
from gas.engine.time.flicks import FRAME
from gas.engine.tooling import cooldowns_of
from gas.errors import GasError
from gas.sim.fight_stats import Account
from gas.sim.metrics import PRESS_FAILURES
from gas.sim.policies import Policy, Turn, wishes_of
from gas.sim.roles import Role

if TYPE_CHECKING:
    from gas.sim.fight import Fight

NEVER: Final = math.inf


class _HealthWatcher(Instance):
    """Tells the fight that a player may have fallen. It takes no id, so it leaves no mark."""

    def __init__(self, player: Player) -> None:
        self.player, self.owner, self.age = player, player.owner, player.age
        self.state, self.due, self.links = ACTIVE, None, ()
        for key in (player.fight.plan.written.health, LIFE_CHANGE, LAYOUT_CHANGE):
            self.link(self.owner, key)
        self.wake()

    def wake(self) -> None:
        self.player.fight.note_health(self.player)


class Player(Agent):
    """The fight gives it its turns, in place of the world's timers. Its times are in flicks."""

    def __init__(self, fight: Fight, role: Role, actor: AbilitySystemComponent) -> None:
        self.fight, self.role, self.actor = fight, role, actor
        self.account: Account = fight.accounts[actor]
        self.names = fight.teams.names  # which the formulas of its list read
        self.due_at: float = NEVER
        self.restless = False  # whether it looks at every instant
        self.watches_clock = False  # whether time alone could give it something to do
        self._counted: dict[str, set[str]] = {}  # refusals since each ability last started
        self._presses: dict[str, Press] = {}  # the last of each command
        self._last_run: Run | None = None
        self._frame, self._acts = -1, 0
        fight.kernel.operate(self._join)

    def _join(self) -> None:
        self.start(self.actor, self.role.priorities)
        _HealthWatcher(self)
        self.wake()

    def take_sides(self, allies: tuple[Actor, ...], enemies: tuple[Actor, ...]) -> None:
        self.allies, self.enemies = allies, enemies
        self.fight.kernel.operate(self.wake)

    def answer_out_of_turn(self) -> bool:
        """An ability that waits for a target is given one, whoever's turn it is."""
        answered = bool(self.actor.running) and self.fight.kernel.operate(self.answer_target)
        if answered:
            self.count_act()
        return answered

    def reschedule(self) -> None:
        due = self.next_due()[1]
        self.due_at = NEVER if due is None else due
        self.watches_clock = self.reads_time and self.acts_at is None
        self.restless = self.watches_clock or (self.unwatched and self.acts_at is None)
        self.fight.stirred = True

    def watch_life(self, actor: Actor) -> Actor:
        """The fight wakes every player when a fighter falls."""
        return actor if actor in self.fight.players else super().watch_life(actor)

    def recheck_at(self) -> None:
        """The fight has it look at each instant instead, and finds when a time comes."""

    def play(self) -> bool:
        """Do the next thing that is due at this instant. False if there is none."""
        acted = self.fight.kernel.operate(self.step)
        if acted:
            self.count_act()
        return acted

    def would_act(self) -> bool:
        """Whether it would have something to do now. This changes and counts nothing."""
        return self.fight.kernel.probe(lambda: self.can_act(self.choices(False), False))

    def count_act(self) -> None:
        frame = self.fight.kernel.now // FRAME
        self._acts = self._acts + 1 if frame == self._frame else 1
        self._frame = frame
        if self._acts > limits.SIM_ACTS:
            raise GasError(
                f"{self.role.name} acted {limits.SIM_ACTS:,} times in one frame;"
                " give its abilities a cooldown or a wait, or give it a `reaction`"
            )

    def passes_over(self, rule: AbilityRule) -> bool:
        """Only if there could be no new refusal to count."""
        if rule.cooldowns and "cooldown" not in self._counted.get(rule.name, ()):
            running = cooldowns_of(self.actor)
            for each in rule.cooldowns:
                if each.tag or each.key in running:
                    return False
        elif rule.cooldowns and self.is_recharging(rule):
            return True
        return self._is_busy() and self.is_held_up(rule)

    def refused(self, rule: AbilityRule, target: Actor, reasons: Sequence[Reason]) -> None:
        super().refused(rule, target, reasons)
        busy = "running" in reasons or ("blocked" in reasons and self._is_busy())
        if busy and "cooldown" not in reasons:
            return
        counted, kind = self._counted.setdefault(rule.name, set()), reasons[0].kind
        if kind not in counted:
            counted.add(kind)
            self.account.count("refused", rule.name, kind)

    def _is_busy(self) -> bool:
        running = self._last_run is not None and self._last_run.state
        return bool(running or (self._presses and self.actor.buffer.action))

    def started(self, run: Run) -> None:
        self._last_run = run
        self._counted.pop(run.rule.name, None)

    def press(self, choice: Choice) -> Press:
        command = choice[0]
        self._count_failure(command)
        self._presses[command] = press = super().press(choice)
        return press

    def _count_failure(self, command: str) -> None:
        last = self._presses.get(command)
        if last is not None and last.outcome in PRESS_FAILURES:
            self.account.count("refused", command, last.outcome)

    def finish(self) -> None:
        for command in self._presses:
            self._count_failure(command)


class PolicyPlayer(Player):
    """A Python function chooses. It runs between operations, so it can call all that a game can."""

    def __init__(
        self, fight: Fight, role: Role, actor: AbilitySystemComponent, policy: Policy
    ) -> None:
        self.policy, self.turn = policy, Turn(self)
        self.alarm: float = NEVER  # when the policy asked to be woken
        super().__init__(fight, role, actor)

    def reschedule(self) -> None:
        super().reschedule()
        self.due_at, self.restless = min(self.due_at, self.alarm), True

    def choices(self, acting: bool) -> Iterator[Choice]:
        for wish in wishes_of(self.policy, self.turn):
            target = wish.target or self.fight.kernel.probe(self.default_target) or self.actor
            yield checked_choice(self.actor, wish.name, target, wish.params, wish.hold)

    def play(self) -> bool:
        """`Agent.step`, with each part that changes the world as an operation of its own."""
        kernel = self.fight.kernel
        operate = kernel.operate
        if self.alarm <= kernel.now:
            self.alarm = NEVER
        acted = operate(self.serve_inputs)
        if not acted:
            operate(self.begin_look)
            if self.must_notice() and any(operate(self.can_act, [e]) for e in self.choices(False)):
                operate(self.start_reacting)
            if operate(self.finish_reacting):
                acted = any(operate(self.attempt, each) for each in self.choices(True))
        operate(self.rest, acted)
        if acted:
            self.count_act()
        return acted

    def would_act(self) -> bool:
        probe = self.fight.kernel.probe
        return any(probe(self.can_act, [each], False) for each in self.choices(False))
