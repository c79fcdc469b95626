"""Compiling how fast effects run: `rate`, `clock_rate` and `effect_rates`."""

from __future__ import annotations

from gas import limits
from gas.definitions import GameplayEffect
from gas.definitions.keys import Number
from gas.engine.compiler.build import Build
from gas.engine.compiler.choices import effect_picker
from gas.engine.compiler.durations import is_timed
from gas.engine.compiler.lasting import Frame
from gas.engine.core.rules import Formula, Picker
from gas.engine.effects.rules import EffectRule
from gas.errors import Path


def has_timer(written: GameplayEffect) -> bool:
    return written.period is not None or is_timed(written)


def _check(build: Build, path: Path, written: Number | None) -> None:
    if isinstance(written, float) and not 0 <= written <= limits.CLOCK_RATE:
        build.report(path, f"a rate must be from 0 to {limits.CLOCK_RATE}, got {written:g}")


def live_rate(frame: Frame, key: str, written: Number | None) -> Formula[float] | None:
    _check(frame.build, (*frame.path, key), written)
    return None if written is None else frame.number((*frame.path, key), written, live=True)


def compile_effect_rates(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    build, path = frame.build, (*frame.path, "effect_rates")
    w = frame.writer(path, "other, sender, watcher", frame.scope.watching("watcher"))
    w.line("factor = 1.0")
    for index, entry in enumerate(written.effect_rates):
        picker, source = effect_picker(w, (*path, index, "of"), entry.of)
        fixed = w.unit.namespace.get(picker)
        picked = [
            each
            for each in build.rules.effects.values()
            if not isinstance(fixed, Picker) or fixed.picks(each)
        ]
        matches = [each for each in picked if has_timer(build.pack.effects[each.name])]
        if picked and not matches:
            message = "no effect that this picks has a timed `duration` or a `period`"
            build.conflict((*path, index, "of"), message)
        for each in matches:
            each.rate_affected = True
        _check(build, (*path, index, "rate"), entry.rate)
        with w.block(f"if {picker}.picks(other) and sender is {source or 'sender'}"):
            w.line(f"factor *= {w.number((*path, index, 'rate'), entry.rate)}")
    rule.effect_rate = w.finish("factor")
