"""Compiling the function that gives every reason why an ability cannot start.

AI asks all the time, so each ability's function has only the tests that it needs.
"""

from __future__ import annotations

import sys

from gas.definitions import GameplayAbility
from gas.engine.abilities import requirements  # noqa: F401
from gas.engine.abilities.rules import AbilityRule
from gas.engine.compiler.ability_numbers import note_impurities
from gas.engine.compiler.lasting import Frame
from gas.engine.compiler.requirements import unmet
from gas.engine.compiler.writer import Writer
from gas.engine.core.instance import BLOCKERS
from gas.engine.core.results import Reason
from gas.engine.formula.scope import RANDOM, TIME
from gas.errors import Path


def compile_obstacles(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    """The ability's costs and cooldowns must have been compiled."""
    path = frame.path
    w = frame.writer((*path, "requires"), "amounts")
    w.at(path)
    w.line("if not owner._alive: return [DESPAWNED]")
    w.line("reasons = []")
    for each in rule.cooldowns:
        running = "" if each.tag else f"{each.key!r} in owner._cooldowns and "
        why = f"cooling({w.ref(each, 'cooldown')}, this)"
        w.line(f"if {running}(why := {why}): reasons.append(why)")
    for name in rule.costs:
        _write_cost(w, (*path, "cost", name), name)
    w.at(path)
    w.line(f"if {rule.name!r} not in owner._abilities: reasons.append(not_granted(this))")
    read = _write_requirements(w, path, rule, written)
    w.at(path)
    blockers = f"{BLOCKERS!r} in owner._hooks and owner._hooks[{BLOCKERS!r}]"
    blocked = f"{blockers} and (holder := blocker(owner, this.rule))"
    w.line(f"if {blocked}: reasons.append(blocked_by(holder.rule.name))")
    if rule.instancing == "single":
        reason = Reason("running", f"{rule.name} is already running", {"ability": rule.name})
        occupied = "owner._runs and is_occupied(owner, this.rule)"
        w.line(f"if {occupied}: reasons.append({w.ref(reason, 'reason')})")
    rule.obstacles = w.finish("reasons", rule)

    numbers = ("*charges", *(f"*cost.{name}" for name in rule.costs))
    inputs = {each for name in numbers for each in rule.inputs.get(name, ())}
    rule.asks_of_target |= not inputs <= {"owner", "source", "level"}
    rule.check_reads_run = not read | inputs <= {"owner", "source", "target", "now", TIME}


def _write_cost(w: Writer, path: Path, name: str) -> None:
    """`shortfall` decides. It is not asked if all of the attribute can be spent, and is enough."""
    w.at(path)
    amount, doubt = f"amounts[{name!r}]", ""
    declared = w.build.catalog.declarations.get(name, ())
    if all(each.min in (None, 0) and each.derived is None and not each.meta for each in declared):
        current = f"owner._values.get({name!r}, {-sys.float_info.max})"
        base = f"owner._cells[owner._kind.layout.attributes[{name!r}].slot]"
        amount, doubt = "cost", f"not {current} >= (cost := {amount}) <= {base} and "
    why = f"shortfall(this, {name!r}, {amount})"
    w.line(f"if amounts and {doubt}(why := {why}): reasons.append(why)")


def _write_requirements(
    w: Writer, path: Path, rule: AbilityRule, written: GameplayAbility
) -> set[str]:
    """Returns the names that they read."""
    conditions = {
        "requires": written.requires,
        "blocked_by": written.blocked_by,
        "interrupted_by": written.interrupted_by,
        "target_requires": written.target_requires,
        "target_blocked_by": written.target_blocked_by,
        "if": written.if_,
    }
    read: set[str] = set()
    for key, condition in conditions.items():
        if condition is None:
            continue
        about = "target" if key.startswith("target") else "owner"
        test, reason = unmet(w, path, key, condition, about)
        read |= w.used
        rule.has_requirements = True
        if about == "owner":
            rule.asks_of_target |= key == "if" or not w.used <= {"owner", "source"}
        # A tag that both blocks and interrupts is one reason.
        may_repeat = key == "interrupted_by" and written.blocked_by is not None
        once = " and 'blocked_by' not in reasons" if may_repeat else ""
        w.line(f"if {test}{once}: reasons.append({reason})")
    rule.chancy = RANDOM in w.impurities
    rule.timed = bool(w.impurities - {RANDOM})
    note_impurities(rule, w)
    return read
