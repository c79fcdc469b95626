"""An actor following a priority list.

The agent does not poll. When it finds nothing to do, it watches what stood in the way and sleeps.
Only what no watcher can see, such as time, dice and the game's geometry, is looked at on a timer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Final

from gas.engine.abilities import activation
from gas.engine.abilities.requirements import blocker, is_occupied
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actions import buffer
from gas.engine.actions.press import Press
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import watch
from gas.engine.core.error_locations import RunawayError
from gas.engine.core.fields import NameIn, Tag, WorldReading, derived, saved, stateful
from gas.engine.core.instance import BUFFER, Instance
from gas.engine.core.journal import EMPTY, put, without
from gas.engine.core.results import Reason
from gas.engine.formula.changes import ABILITIES_CHANGE, ANY_CHANGE, LIFE_CHANGE
from gas.engine.priorities.rules import PriorityListRule, PriorityRule
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import MILLISECOND, to_flicks
from gas.errors import GasError, shown

RECHECK: Final = 100 * MILLISECOND
"""The time between looks at a list whose answer can change without waking the agent."""

_PHASE: Final = BUFFER + 1  # An agent chooses after all else that is due at that instant.
_ABOUT_ABILITIES: Final = frozenset({"not_granted", "running", "blocked"})
_ABOUT_OWNER: Final = frozenset({"cooldown", "cost", "requires", "blocked_by", "interrupted_by"})
_LIMIT_IT: Final = "give its abilities a cost, a cooldown or a wait, or give the list a `reaction`"
_Input = Annotated[str, "value"]  # the name of an ability or a command


Choice = tuple[str, Actor, Mapping[str, object], float]
"""An ability or a command, its target and params, and the seconds until its release."""


@stateful()
class Agent(Instance):
    rule: Annotated[PriorityListRule, NameIn("priority_lists")] = saved(key="name")
    allies: tuple[Actor, ...] = saved()
    enemies: tuple[Actor, ...] = saved()
    looks_at: WorldReading | None = saved()  # None while it sleeps until a watcher wakes it
    acts_at: WorldReading | None = saved()  # the end of its reaction time
    held: tuple[tuple[_Input, WorldReading], ...] = saved()  # each with when to release it
    failed: tuple[tuple[Tag, WorldReading], ...] = saved()  # presses that did not start at once
    # What the look in progress has found to depend on.
    reads_time: bool = derived(False)
    unwatched: bool = derived(False)

    def start(self, owner: Actor, rule: PriorityListRule) -> None:
        self.rule, self.allies, self.enemies = rule, (), ()
        self.looks_at, self.acts_at, self.held, self.failed = None, None, (), ()
        self.reads_time = self.unwatched = False
        self.begin(owner)

    def next_due(self) -> tuple[str | None, int | None, int]:
        due = self.acts_at
        if due is None or (self.looks_at is not None and self._asking_for_target()):
            due = self.looks_at
        for _, until in self.held:
            due = until if due is None or until < due else due
        return WORLD, due, _PHASE

    def wake(self) -> None:
        kernel = self.owner._kernel
        if self.looks_at != kernel.now and self.state:
            kernel.log.append((self, "looks_at", self.looks_at))
            self.looks_at = kernel.now
            self.reschedule()

    def fire(self) -> None:
        self.step()

    def can_skip(self) -> bool:
        return True

    def fail(self) -> None:
        self.stop()

    def skip(self) -> None:
        """Keep the list, and try again after a pause."""
        kernel = self.owner._kernel
        later = kernel.now + RECHECK
        put(kernel.log, self, "looks_at", later)
        put(kernel.log, self, "acts_at", None)
        put(kernel.log, self, "held", tuple([(name, max(at, later)) for name, at in self.held]))
        self.reschedule()

    def stop(self) -> None:
        owner, held = self.owner, self.held
        self.retire()
        put(owner._kernel.log, owner, "_agent", None)
        for name, _ in held if owner._alive else ():
            self._release(name)

    def step(self) -> bool:
        """Do the next thing that is due now. Returns False if there is none."""
        acted = bool(self.held or self.owner._runs) and self.serve_inputs()
        if not acted:
            self.begin_look()
            if self.must_notice() and self.can_act(self.choices(False)):
                self.start_reacting()
            acted = self.finish_reacting() and any(map(self.attempt, self.choices(True)))
        self.rest(acted)
        return acted

    # The parts of a step

    def answer_target(self) -> bool:
        """Give the list's target to one ability that waits for a target."""
        if run := self._asking_for_target():
            target = self.default_target()
            activation.give_targets(run, (target,) if target else ())
        return run is not None

    def serve_inputs(self) -> bool:
        """Answer one wait for a target, or release one input whose hold is over."""
        kernel = self.owner._kernel
        if self.answer_target():
            return True
        for each in self.held:
            if each[1] <= kernel.now:
                put(kernel.log, self, "held", without(self.held, each))
                self._release(each[0])
                return True
        return False

    def begin_look(self) -> None:
        self.reads_time = self.unwatched = False
        if self.links:
            self.unlink()

    def must_notice(self) -> bool:
        """Whether it has a reaction time that has yet to start."""
        return self.acts_at is None and self.rule.reaction is not None

    def start_reacting(self) -> None:
        assert self.rule.reaction
        kernel, length = self.owner._kernel, to_flicks(self.rule.reaction(self))
        put(kernel.log, self, "acts_at", kernel.now + max(length, 0))

    def finish_reacting(self) -> bool:
        """Returns whether it may act now."""
        kernel = self.owner._kernel
        if self.acts_at is None or self.acts_at > kernel.now:
            return self.acts_at is None and self.rule.reaction is None
        put(kernel.log, self, "acts_at", None)
        return True

    def rest(self, acted: bool) -> None:
        """Look again at once after acting. Otherwise sleep."""
        kernel = self.owner._kernel
        if kernel.woken:
            kernel.react()  # First, so that a failed attempt does not wake the agent that made it.
        if self.state:
            kernel.log.append((self, "looks_at", self.looks_at))
            self.looks_at = kernel.now if acted else self.recheck_at()
            if not acted:
                watch(self, self.owner, ABILITIES_CHANGE)
            try:
                self.reschedule()
            except RunawayError:
                raise RunawayError(f"{self} never runs out of things to do; {_LIMIT_IT}") from None

    def recheck_at(self) -> int | None:
        return self.owner._kernel.now + RECHECK if self.unwatched or self.reads_time else None

    # Reading the list

    def living(self, actors: tuple[Actor, ...]) -> tuple[Actor, ...]:
        """`allies` or `enemies`, as a formula reads them."""
        return tuple([self.watch_life(actor) for actor in actors if actor._alive])

    def first_living(self, actors: tuple[Actor, ...]) -> Actor | None:
        for actor in actors:
            if actor._alive:
                return actor
        return None

    def aim(self, found: object) -> Actor | None:
        """The actor that a `target` formula's answer stands for."""
        if isinstance(found, tuple):
            found = found[0] if found else None
        if found is not None and not isinstance(found, Actor):
            raise GasError(f"the target of {self} is {shown(found)}, not an actor")
        return self.watch_life(found) if found is not None and found._alive else None

    def watch_life(self, actor: Actor) -> Actor:
        return watch(self, actor, LIFE_CHANGE)

    def default_target(self) -> Actor | None:
        return self.aim(self.rule.target(self))

    def choices(self, acting: bool) -> Iterator[Choice]:
        """Dice are rolled only when acting, so that noticing gives no second chance."""
        abilities = self.owner._kernel.rules.abilities
        aimed: PriorityRule | None = None  # the last line whose target was found
        for line in self.rule.lines:
            if not line.random:
                if line.name in abilities and self.passes_over(abilities[line.name]):
                    continue
                # Most lines share the list's target, which only an attempt could change.
                if acting or line.timed or aimed is None or line.target is not aimed.target:
                    aimed, target = line, self.aim(line.target(self))
                choice = self._read_at(line, target, True)
            else:
                self.unwatched = True
                probe = self.owner._kernel.probe
                choice = (
                    self._read(line, True) if acting else probe(self._read, line, not line.chancy)
                )
            if choice is not None:
                yield choice

    def passes_over(self, rule: AbilityRule) -> bool:
        """Whether its lines need not be read, as it must wait for what will wake the agent."""
        return self.is_recharging(rule) or self.is_held_up(rule)

    def is_held_up(self, rule: AbilityRule) -> bool:
        return blocker(self.owner, rule) is not None or is_occupied(self.owner, rule)

    def _read(self, line: PriorityRule, testing: bool) -> Choice | None:
        return self._read_at(line, self.aim(line.target(self)), testing)

    def _read_at(self, line: PriorityRule, target: Actor | None, testing: bool) -> Choice | None:
        if target is None or (testing and line.test and not line.test(self, target)):
            if line.timed:
                rule = self.owner._kernel.rules.abilities.get(line.name)
                self.reads_time |= not (rule and self.is_recharging(rule))
            return None
        params = line.params(self, target) if line.params else EMPTY
        return line.name, target, params, line.hold(self) if line.hold else 0.0

    def is_recharging(self, rule: AbilityRule) -> bool:
        """Whether an ability must wait for a charge, which will wake the agent."""
        for each in () if rule.counts_charges else rule.cooldowns:
            cooldown = self.owner._cooldowns.get(each.key)
            if cooldown and cooldown.spent >= cooldown.charges:
                return True
        return False

    def can_act(self, choices: Iterable[Choice], noting: bool = True) -> bool:
        """With `noting`, `refused` is called for each ability that cannot start."""
        owner = self.owner
        kernel = owner._kernel
        for name, target, params, _ in choices:
            rule = kernel.rules.abilities.get(name)
            if rule is None:
                if self._may_press(name):
                    return True
                continue
            request = owner, rule, target, dict(params)
            reasons = (
                kernel.probe(activation.check, *request)
                if rule.rolls
                else activation.check(*request)
            )
            if not reasons or (rule.chancy and reasons == ["if"]):
                return True
            if noting:
                self.refused(rule, target, reasons)
        return False

    def refused(self, rule: AbilityRule, target: Actor, reasons: Sequence[Reason]) -> None:
        """Watch whatever could let the ability start."""
        if not _ABOUT_ABILITIES.isdisjoint(reasons):
            return
        if "cooldown" in reasons and self.is_recharging(rule):
            return
        watch(self, self.owner, ANY_CHANGE)
        if rule.asks_of_target or rule.modifiable or reasons[0] not in _ABOUT_OWNER:
            watch(self, target, ANY_CHANGE)
        self.reads_time |= rule.timed and "if" in reasons
        self.unwatched |= "if" in reasons or "cancelled" in reasons

    # Acting

    def attempt(self, choice: Choice) -> bool:
        owner, (name, target, params, hold) = self.owner, choice
        rule = owner._kernel.rules.abilities.get(name)
        if rule is None:
            return self._may_press(name) and self.press(choice).outcome == "started"
        run, amounts, reasons = activation.consider(owner, rule, target, dict(params))
        if reasons:
            self.refused(rule, target, reasons)
            return False
        if activation.launch(run, amounts):
            self.started(run)
            if any(wait.release for wait in rule.waits.values()):
                self._hold(name, hold)
        return True

    def started(self, run: activation.Run) -> None:
        """One of its abilities has been activated."""

    def _may_press(self, command: str) -> bool:
        """Not while the command is down or in the buffer, nor twice in vain at one instant."""
        owner, self.unwatched = self.owner, True
        watch(self, owner, ANY_CHANGE)
        presses = owner._buffer.presses if owner._buffer else ()
        return not (
            (command, owner._kernel.now) in self.failed
            or any(name == command for name, _ in self.held)
            or any(command in press.buttons for press in presses)
        )

    def press(self, choice: Choice) -> Press:
        """A press that does not start at once is left to the buffer, and the list goes on."""
        owner, (command, target, params, hold) = self.owner, choice
        kernel, moveset = owner._kernel, owner._kind.moveset
        if moveset is None:
            raise GasError(f"{owner} has no `moveset`, so it cannot press {command}")
        press = buffer.press(owner, moveset.commands[command], target, dict(params))
        self._let_buffer_choose()
        self._hold(command, hold)
        if press.outcome != "started":
            recent = (each for each in self.failed if each[1] == kernel.now)
            put(kernel.log, self, "failed", (*recent, (command, kernel.now)))
        return press

    def _hold(self, name: str, seconds: float) -> None:
        kernel = self.owner._kernel
        if seconds > 0:
            others = (each for each in self.held if each[0] != name)
            put(kernel.log, self, "held", (*others, (name, kernel.now + to_flicks(seconds))))
        else:
            self._release(name)

    def _release(self, name: str) -> None:
        owner = self.owner
        rules = owner._kernel.rules
        if name in rules.abilities:
            for run in owner._runs:
                if run.rule.name == name:
                    activation.release(run)
        elif name in rules.commands:  # A reload may have removed it.
            buffer.release(owner, name, None, EMPTY)
            self._let_buffer_choose()

    def _let_buffer_choose(self) -> None:
        """The buffer's turn at this instant has passed, so it is given another."""
        owner = self.owner
        owner._kernel.react()
        if owner._buffer and owner._buffer.stirred:
            owner._buffer.fire()

    def _asking_for_target(self) -> activation.Run | None:
        for run in self.owner._runs:
            for branch in run.branches:
                if branch.pause and branch.pause.rule.target:
                    return run
        return None

    def __repr__(self) -> str:
        return f"the priority list {self.rule.name} on {self.owner}"
