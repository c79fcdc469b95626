"""Playing one fighter: noticing that it can do something, reacting, and doing it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from gas import limits
from gas.api import AbilitySystemComponent
from gas.engine.abilities import activation
from gas.engine.abilities.rules import AbilityRule
from gas.engine.core.results import Reason
from gas.engine.core.values import number
from gas.engine.listeners import records
from gas.engine.time.flicks import FRAME, to_flicks
from gas.errors import GasError
from gas.sim.books import Account
from gas.sim.formulas import Formula
from gas.sim.metrics import PRESS_FAILURES
from gas.sim.plan import Line, Role
from gas.sim.policies import Policy, Turn, Wish, wishes_of

if TYPE_CHECKING:
    from gas.sim.fight import Fight

NEVER: Final = math.inf
_LISTS: Final = (tuple, list)
_ON_TAGS: Final = ("requires", "blocked_by", "interrupted_by")  # unless written as a formula


class Player:
    """Its times are in flicks."""

    def __init__(
        self, fight: Fight, role: Role, actor: AbilitySystemComponent, policy: Policy | None
    ) -> None:
        self.fight, self.role, self.actor, self.policy = fight, role, actor, policy
        self.account: Account = actor.body
        self.turn = Turn(self)
        self.acts_at: float = NEVER  # the end of its reaction time
        self.alarm: float = NEVER  # when its policy asked to be woken
        self.releases: dict[str, tuple[int, Callable[[], object]]] = {}  # of the inputs held
        self.watches_clock = False  # whether time alone could give it something to do
        self._asleep: dict[str, int] = {}  # refused abilities, with the topics that could free them
        self._awaited = 0  # all of those topics
        self._dormant = False  # whether its whole list is asleep
        self._short: dict[str, float] = {}  # the attributes that could not pay, as they were
        self._refusals: dict[str, set[str]] = {}  # those counted since each ability last started
        self._presses: dict[str, Any] = {}  # the last of each command
        self._pressed_at: dict[str, int] = {}
        self._last_run: Any = None
        self._frame, self._acts = -1, 0

    def stir(self, topic: int) -> None:
        """Something of this kind happened to the fighter, and may have freed an ability."""
        if topic & self._awaited:
            self._asleep = {name: ends for name, ends in self._asleep.items() if not ends & topic}
            self._awaited &= ~topic
            self._dormant = False

    def next_due(self) -> float:
        due = self.acts_at if self.acts_at < self.alarm else self.alarm
        return min(due, *(at for at, _ in self.releases.values())) if self.releases else due

    def play(self) -> bool:
        """Do the next thing that is due at this instant. False if there is none."""
        now = self.fight.kernel.now
        if self.alarm <= now:
            self.alarm = NEVER
        if self.releases:
            for name, (due, release) in self.releases.items():
                if due <= now:
                    del self.releases[name]
                    release()
                    return True
        if self._short and not self._short.items() <= self.actor._values.items():
            self._short.clear()
            self.stir(records.ATTRIBUTES)
        if now < self.acts_at < NEVER or (self._dormant and self.acts_at == NEVER):
            return False
        if self.acts_at == NEVER and (reaction := self.role.reaction):
            if not self.has_something_to_do():
                return False
            self.acts_at = now + max(to_flicks(reaction.code(self.fight, self.actor)), 0)
            if self.acts_at > now:
                return False
        self.acts_at = NEVER
        acted = any(map(self._try, self._wishes(True)))
        if acted:
            self.count_act(now)
        return acted

    def has_something_to_do(self, counting: bool = True) -> bool:
        for wish in self._wishes(False):
            rule = self.fight.abilities.get(wish.name)
            if rule is None:
                if self._may_press(self._command(wish.name)):
                    return True
            elif wish.name not in self._asleep:
                reasons = self._obstacles(rule, wish)
                if not reasons or (rule.chancy and list(reasons) == ["if"]):
                    return True
                if counting:
                    self._note_refusal(rule, reasons)
        return False

    def _obstacles(self, rule: AbilityRule, wish: Wish) -> Sequence[Reason]:
        actor = self.actor
        if self.policy or wish.params or rule.rolls:
            return actor.can_activate(wish.name, wish.target, wish.params).reasons
        # With nothing to validate and no draw to undo, this gives the same for half the cost.
        return activation.check(actor, rule, wish.target or actor, {})

    def aim(self, formula: Formula) -> AbilitySystemComponent | None:
        found = formula.code(self.fight, self.actor)
        if isinstance(found, _LISTS):
            found = found[0] if found else None
        if found is not None and not isinstance(found, AbilitySystemComponent):
            raise GasError(f"the target of {self.role.name} is {found!r}, not an actor")
        return found if found is not None and found._alive else None

    def _wishes(self, acting: bool) -> Iterator[Wish]:
        """Dice are rolled only on acting, so that looking again gives no second chance."""
        self.watches_clock = False
        if self.policy is not None:
            for wish in wishes_of(self.policy, self.turn):
                target = wish.target or self.aim(self.role.target)
                yield Wish(wish.name, target, wish.params, number(wish.hold, "hold"))
            return
        for line in self.role.lines:
            if line.name not in self._asleep:
                if acting or not line.random:
                    found = self._read(line)
                else:
                    found = self.fight.kernel.probe(self._read, line, False)
                if found is not None:
                    yield found

    def _read(self, line: Line, rolling: bool = True) -> Wish | None:
        fight, actor, test = self.fight, self.actor, line.test
        target = self.aim(line.target)
        if target is None or (
            test and (rolling or not test.random) and not test.code(fight, actor, target)
        ):
            self.watches_clock |= line.timed
            return None
        params = {name: each.code(fight, actor, target) for name, each in line.params.items()}
        hold = line.hold.code(fight, actor) if line.hold else 0.0
        return Wish(line.name, target, params or None, hold)

    def _try(self, wish: Wish) -> bool:
        rule = self.fight.abilities.get(wish.name)
        if rule is None:
            return self._press(self._command(wish.name), wish)
        if wish.name in self._asleep:
            return False
        self.fight.wishing = self.actor, wish.name
        run = self.actor.activate(wish.name, wish.target, wish.params)
        self.fight.wishing = None
        if not run:
            self._note_refusal(rule, run.reasons)
            return False
        self._last_run = run
        self._refusals.pop(wish.name, None)
        if any(wait.release for wait in rule.waits.values()):
            self._hold(wish.name, wish.hold, partial(self.actor.release, wish.name))
        return True

    def _note_refusal(self, rule: AbilityRule, reasons: Sequence[Reason]) -> None:
        """Count it, and leave the ability alone until its obstacle could have gone."""
        kind, written = reasons[0].kind, self.fight.plan.content.abilities[rule.name]
        if "cooldown" in reasons and not rule.counts_charges:
            shared = any(each.tag for each in rule.cooldowns)
            self._sleep(rule, records.COOLDOWNS | records.TAGS * shared)
        elif "running" in reasons or "blocked" in reasons:
            self._sleep(rule, records.ABILITIES)
            if "running" in reasons or self._is_busy():
                return
        elif any(each in reasons and type(getattr(written, each)) is not str for each in _ON_TAGS):
            self._sleep(rule, records.TAGS)
        elif "cost" in reasons and not any(type(each) is str for each in written.cost.values()):
            self._short = {name: self.actor[name] for name in written.cost} | self._short
            self._sleep(rule, records.ATTRIBUTES)
        else:
            self.watches_clock |= rule.timed and "if" in reasons
        counted = self._refusals.setdefault(rule.name, set())
        if kind not in counted:
            counted.add(kind)
            self.account.count("refused", rule.name, kind)

    def _sleep(self, rule: AbilityRule, topics: int) -> None:
        self._asleep[rule.name] = topics
        self._awaited |= topics
        if self.policy is None and all(line.name in self._asleep for line in self.role.lines):
            self._dormant, self.watches_clock = True, False

    def _is_busy(self) -> bool:
        return bool(self._last_run and self._last_run.active) or bool(
            self._presses and self.actor.buffer.action
        )

    def _command(self, name: str) -> str:
        tags = self.fight.kernel.rules.tags
        if tags.find(name) is None:
            self.fight.abilities.named(name)
        return tags.canonical(name)

    def _may_press(self, command: str) -> bool:
        """Not while it is down or waits in the buffer, nor again until something happens."""
        last = self._presses.get(command)
        if last is None:
            return True
        retrying = last.outcome != "started" and self._pressed_at[command] == self.fight.instants
        return not (retrying or last.outcome is None or command in self.releases)

    def _press(self, command: str, wish: Wish) -> bool:
        """A press that does not start at once is left to the buffer, and the list goes on."""
        if not self._may_press(command):
            return False
        self._count_failure(command)
        buffer = self.actor.buffer
        press = self._presses[command] = buffer.press(command, wish.target, wish.params)
        self._pressed_at[command] = self.fight.instants
        self._hold(command, wish.hold, partial(buffer.release, command))
        return bool(press.outcome == "started")

    def _count_failure(self, command: str) -> None:
        last = self._presses.get(command)
        if last is not None and last.outcome in PRESS_FAILURES:
            self.account.count("refused", command, last.outcome)

    def finish(self) -> None:
        for command in self._presses:
            self._count_failure(command)

    def _hold(self, name: str, seconds: float, release: Callable[[], object]) -> None:
        if seconds > 0:
            self.releases[name] = self.fight.kernel.now + to_flicks(seconds), release
        else:
            release()

    def count_act(self, now: int) -> None:
        self._acts = self._acts + 1 if now // FRAME == self._frame else 1
        self._frame = now // FRAME
        if self._acts > limits.SIM_ACTS:
            raise GasError(
                f"{self.role.name} acted {limits.SIM_ACTS:,} times in one frame;"
                " give its abilities a cooldown or a wait, or give it a `reaction`"
            )
