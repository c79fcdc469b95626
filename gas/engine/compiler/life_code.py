"""Writing the code that starts a lasting effect, switches it on and off, and ends it.

Each effect gets only the steps that its own keys need. They are written on first use.
"""

from __future__ import annotations

from collections.abc import Callable

from gas.engine.abilities import grants
from gas.engine.attributes.channels import FOR_TAGS, rank_last
from gas.engine.core.active_rule import AFFECTED
from gas.engine.core.fields import REQUIRED, declarations, shared_fields
from gas.engine.core.instance import EXPIRY, INHIBITED, TICK, Instance
from gas.engine.effects import auras, effect_list, ranking
from gas.engine.effects.classes import BARE, CIRCUMSTANCES, effect_class
from gas.engine.effects.periodic import MeteredEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.changes import ANY_CHANGE, EFFECTS_CHANGE
from gas.engine.formula.code import MACHINERY, Function, Unit
from gas.engine.formula.deferred import held_by
from gas.engine.listeners.records import EFFECTS, LASTING_CUES, UPTIMES
from gas.engine.time.clock_rates import retune

_BINDINGS = {"owner": "this.owner", "source": "this.source", "kernel": "owner._kernel"}
_WATCHED = f"(hooks := owner._hooks) and ({EFFECTS_CHANGE!r} in hooks or {ANY_CHANGE!r} in hooks)"
_REPORTED = f"owner._subscribed_topics & {EFFECTS | UPTIMES}"
_GIVEN = {"source": "source", "stacks": "stacks", "duration": "duration", "vars": "values"}
_SET_APART = {*_GIVEN, *CIRCUMSTANCES, "ends", *declarations(Instance)}


def write_life(unit: Unit, rule: EffectRule, timed: bool, placing: Function | None) -> None:
    """`placing` is the body of the rule's `place`. The unit's other code may call `start`."""
    life = _Life(unit, rule, timed, placing)
    rule.start = held_by(rule, unit.defer("start", life.start))
    rule.hold = held_by(rule, unit.defer("hold", life.hold))
    rule.end = held_by(rule, unit.defer("end", life.end))


class _Life:
    __slots__ = ("unit", "rule", "timed", "placing", "this", "function", "line", "block")

    def __init__(self, unit: Unit, rule: EffectRule, timed: bool, placing: Function | None) -> None:
        self.unit, self.rule, self.timed, self.placing = unit, rule, timed, placing

    def _begin(self, name: str, params: str, bindings: dict[str, str]) -> Function:
        self.this = self.unit.ref(self.rule, "effect")
        self.function = function = Function(name, params, bindings, MACHINERY[0])
        self.line, self.block = function.line, function.block
        return function

    def _name(self, function: Callable[..., object]) -> str:
        return self.unit.ref(function, function.__name__)

    # Starting

    def start(self, name: str) -> Function:
        """It has passed every check."""
        params = "owner, source, level, values, duration, stacks, slot"
        function = self._begin(name, params, {"kernel": "owner._kernel"})
        self._make()
        self.line("others = owner._effects")
        with self.block(f"if type(others) is tuple and len(others) < {effect_list.FEW}"):
            self.line("kernel.log.append((owner, '_effects', others))")
            self.line("owner._effects = others + (this,)")
        self.line(f"else: {self._name(effect_list.add_to_many)}(owner, this)")
        self.line(f"if {_REPORTED}: this.report('applied')")
        self._notify(_WATCHED)
        self._set_timers()
        self._hook_up()
        if self.rule.live and not self.rule.plain:
            self._start_live()
        else:
            self._hold(True, _WATCHED)
        self.line("return this")
        return function

    def _make(self) -> None:
        rule = self.rule
        kind = effect_class(rule)
        shared = shared_fields(kind)
        self.line("ability, caster = kernel.causes.cast")
        if kind in BARE:
            usual = "not (ability or caster or slot) and level == 1.0"
            self.line(f"if {usual}: this = {self._name(BARE[kind])}()")
        made = [f"this = {self._name(kind)}()", *(f"this.{it} = {it}" for it in CIRCUMSTANCES)]
        self.line("else: " * (kind in BARE) + "; ".join(made))
        for field, code in {"rule": self.this, **_GIVEN}.items():
            if field not in shared:
                self.line(f"this.{field} = {code}")
        for field, (_, default, *_) in declarations(kind).items():
            if default is not REQUIRED and field not in _SET_APART and field not in shared:
                literal = default is None or isinstance(default, int | float)
                code = repr(default) if literal else self.unit.ref(default, "default")
                self.line(f"this.{field} = {code}")
        self.line("this.begin(owner)")
        now = "this.clock_reading()"
        if rule.clock is None:
            now = f"kernel.now if owner._clock is None else {now}"
        self.line(f"this.started = now = {now}")
        self.line(f"this.ends = {'ends = now + duration' if self.timed else None}")

    def _set_timers(self) -> None:
        rule = self.rule
        if rule.fixed_period and not rule.source_clock:
            self.line(f"this.period = {rule.fixed_period}")
            self.line(f"this.next_tick = due = now + {rule.fixed_period}")
            if self.timed:
                self.line("if due > ends: this.reschedule()")
            self.line(f"{'else: ' * self.timed}this.arm({rule.clock!r}, due, {TICK})")
        elif rule.periodic:
            self.line("this.next_tick, this.period = now, 1")
            self.line("this.start_period(now)")
        elif rule.source_clock:
            self.line("this.reschedule()")
        elif self.timed:
            self.line(f"this.arm({rule.clock!r}, ends, {EXPIRY})")
        if rule.stacking and rule.stacking.expire == "each":
            self.line("this.time_each_stack()")

    def _hook_up(self) -> None:
        rule = self.rule
        if rule.ranks_overrides:
            self.line(f"{self._name(rank_last)}(this)")
        if rule.aura:
            self.line(f"{self._name(auras.fit_to_rule)}(this)")
        if rule.hooks_up:
            self.line("this.hook_up()")

    def _start_live(self) -> None:
        """Reading a live formula starts its watch."""
        rule = self.rule
        if rule.rate:
            self.line(f"this.set_rate({self.this}.rate(this))")
        if rule.ends_when or rule.source_clock:  # True only if a `before` trigger has made it so.
            self.line("if this.must_end(): kernel.woken.append(this.wake)")
        if rule.strength or rule.active_while or rule.suppressible:
            able = "this.is_able()" if rule.suppressible else f"{self.this}.active_while(this)"
            if rule.strength:
                able = f"{self._name(ranking.enter)}(this)"
            if rule.abilities:  # It has lent nothing yet, so `base_level` must not subtract it.
                self.line(f"this.state = {INHIBITED}")
            with self.block(f"if not {able}"):
                self.line(f"this.state = {INHIBITED}")
                self.line(f"if {_REPORTED}: this.report('inhibited')")
                self.line("return this")
            if rule.abilities:
                self.line("this.state = ACTIVE")
        self._hold(True, _WATCHED)
        if rule.strength:
            self.line(f"{self._name(ranking.displace)}(this)")
        if rule.aura:
            self.line(f"{self._name(auras.match_now)}(this)")

    # Switching

    def hold(self, name: str) -> Function:
        """Give or take back all that it does while it is active."""
        function = self._begin(name, "this, holding", _BINDINGS)
        with self.block("if holding"):
            self._hold(True, _WATCHED)
        with self.block("else"):
            self._hold(False, _WATCHED)
        return function

    def _hold(self, holding: bool, watched: str) -> None:
        rule = self.rule
        if rule.grants or rule.blocks or rule.live_cues:
            self.line(f"this.hold({holding})")
        elif rule.cues:
            phase = "start" if holding else "stop"
            wanted = f"kernel.dispatcher.wants_lasting({self.unit.ref(rule.cues, 'cues')})"
            with self.block(f"if owner._subscribed_topics & {LASTING_CUES} and {wanted}"):
                self.line(f"this.signal({phase!r})")
        self._place() if holding else self._withdraw()
        if rule.clock_rate:
            self.line(f"{self._name(retune)}(owner)")
        if not rule.plain:
            self._notify(watched)
        if rule.affects_others:
            self.line(f"notify(owner, {AFFECTED!r})")
        if rule.abilities:
            self.line(f"{self._name(grants.follow_effect)}(this, {holding})")
        if holding and rule.cancels:
            self.line("cancel_runs(owner, this.cancels(), None)")
        if rule.aura:
            self.line(f"if this.aura and this.state: {self._name(auras.match_later)}(this)")

    def _place(self) -> None:
        if self.placing and self.placing.is_deep:
            self.line(f"{self.this}.place(this)")
        elif self.placing:
            self.function.inline(self.placing)

    def _withdraw(self) -> None:
        for key, last in self.rule.channels:
            self.line(f"place(this, {key!r}, (), {last}, this.source)")
            if key.endswith(f".{FOR_TAGS}"):
                self.line(f"notify(owner, {key.partition('.')[0]!r})")

    def _notify(self, watched: str) -> None:
        self.line(f"if {watched}: notify(owner, {EFFECTS_CHANGE!r})")

    # Ending

    def end(self, name: str) -> Function:
        rule, function = self.rule, self._begin(name, "this, reason, by", _BINDINGS)
        if rule.periodic is MeteredEffect:
            self.line("this.pay_at_end(reason)")
        self.line("state = this.state")
        self.line("if not state: return")
        self.line("this.retire()")
        self.line("others = owner._effects")
        with self.block("if type(others) is tuple and others[-1] is this"):
            self.line("kernel.log.append((owner, '_effects', others))")
            self.line("owner._effects = others[:-1]")
        self.line(f"else: {self._name(effect_list.drop)}(owner, this)")
        self.line(f"if {_REPORTED}: this.report('ended', reason)")
        self._notify(f"watched := {_WATCHED}")
        self.line("if this.binders: this.leave_binders()")
        if rule.plain:
            self._hold(False, "watched")
            return function
        with self.block("if state == ACTIVE"):
            self._hold(False, "watched")
        if rule.strength:
            self.line(f"{self._name(ranking.leave)}(this, state == ACTIVE)")
        self.line("if this.bound: this.release_bound()")
        if rule.on_end:
            self.line(f"if not kernel.muted: {self.this}.on_end(this, reason, by)")
        if rule.ended:
            self.line("this.announce_end(reason, by)")
        return function
