"""Compiling abilities."""

from __future__ import annotations

from attrs import evolve

from gas.definitions import GameplayAbility
from gas.definitions.keys import Condition
from gas.engine.abilities.rules import AbilityRule
from gas.engine.compiler import builtin_events
from gas.engine.compiler.ability_numbers import (
    BINDINGS,
    compile_cooldowns,
    compile_costs,
    compile_vars,
    standing_scope,
)
from gas.engine.compiler.build import Build
from gas.engine.compiler.client_params import check_client_params, client_params
from gas.engine.compiler.lasting import Frame, cue_tags, fill_lasting_rule, lasting_magnitudes
from gas.engine.compiler.obstacles import compile_obstacles
from gas.engine.compiler.requirements import unmet
from gas.engine.compiler.task_list import Setting, has_waits, kept_in
from gas.engine.compiler.writer import actor, held, names_of, number
from gas.engine.formula.changes import tag_key
from gas.engine.formula.scope import EVENT, TIME, Term

_PAID = Term("this.paid", "paid", shadowable=True)


def declare_ability(build: Build, name: str, written: GameplayAbility) -> None:
    """Make the rule, so that others can refer to it before it is compiled."""
    path = ("abilities", name)
    tags = build.container(build.tags((*path, "tags"), written.tags))
    rule = AbilityRule(name, build.signature(path, "ability", written), tags, tags)
    rule.grants = build.with_parents(build.tags((*path, "grants"), written.grants))
    rule.cues = cue_tags(build, path, written.cues)
    rule.instancing, rule.cancellable = written.instancing, written.cancellable
    rule.clock = build.clock((*path, "clock"), written.clock)
    rule.level_stat = build.rules.stats.find(path, "level")
    rule.modifiable = build.rules.stats.modifies(path)
    build.rules.abilities[name] = rule
    for tag in tags.implied:
        build.rules.abilities_by_tag.setdefault(tag, []).append(rule)


def compile_ability(build: Build, rule: AbilityRule, written: GameplayAbility) -> None:
    path = ("abilities", rule.name)
    scope = standing_scope().plus(target=actor("target"))
    setting = Setting(build.unit(path).ref(rule.tags, "tags"), "ability", "this", rule)
    frame = Frame(build, path, BINDINGS, scope, setting)
    _activated_by(frame, rule, written)
    if names_of(rule.signature):
        compile_vars(frame, rule, written)
    scope.names |= {name: held(name, rule.signature) for name in names_of(rule.signature)}
    compile_costs(frame, rule, written)
    compile_cooldowns(frame, rule, written)
    compile_obstacles(frame, rule, written)
    if written.passive:
        _passive(frame, rule, written)
    rule.interrupted = frame.standing("interrupted_by", written.interrupted_by, "any")
    since_start = f"((reading(owner, {rule.clock!r}) - this.started) / SECOND)"
    scope.names["elapsed"] = number(since_start, TIME)
    scope.offer(paid=_PAID)
    if written.tasks:
        _tasks(frame, rule, written)
    kept = build.kept[rule.name] = list(kept_in(frame.scope))
    fill_lasting_rule(frame, rule, written)
    rule.hooks_up |= written.passive
    if written.cues:
        rule.magnitudes = lasting_magnitudes(frame, written.cues, lambda _: "0.0")
    if not (rule.live_blocks or rule.live_cues):
        rule.interrupting_tags = _listed_tags(build, written.interrupted_by)
    live = build.read_live.get(path, set())
    rule.reads_vars = not live.isdisjoint(kept)
    rule.notes_waits = bool({"woke", "waited"} & {*build.read.get(path, ()), *live})
    if written.from_client:
        rule.from_client = client_params(build, path, written.from_client)
        check_client_params(build, path, rule.from_client, [rule.signature])


def _listed_tags(build: Build, condition: Condition | None) -> tuple[tuple[str, str], ...]:
    """Each tag and its hook key, if the condition is no more than a list of tags."""
    listed = condition if isinstance(condition, tuple) else ()
    tags = [build.rules.tags.find(each) if isinstance(each, str) else None for each in listed]
    return tuple([(tag, tag_key(tag)) for tag in tags if tag]) if all(tags) else ()


def connect_ability(build: Build, rule: AbilityRule) -> None:
    if not build.hears_built_in:
        return
    rule.started, rule.committed, rule.ended = (
        builtin_events.built_in(build, kind, rule.name, rule.tags)
        for kind in (
            builtin_events.ABILITY_STARTED,
            builtin_events.ABILITY_COMMITTED,
            builtin_events.ABILITY_ENDED,
        )
    )


def _tasks(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    path, branching = (*frame.path, "tasks"), has_waits(written.tasks)
    w = frame.writer(path, "branch" if branching else "")
    rule.body = w.body(path, written.tasks, evolve(frame.setting, main=True, branching=branching))
    # Its triggers and `on_end` can read the locals that its tasks assign.
    frame.scope.names |= kept_in(w.scope)


def _activated_by(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    build, path = frame.build, (*frame.path, "activated_by")
    for index, name in enumerate(written.activated_by):
        keys, fields = builtin_events.listen(build, (*path, index), name, "after", "target")
        if keys and name in build.rules.tags:
            gained = f"{builtin_events.TAG_GAINED}.{name}"
            keys += builtin_events.listen(build, (*path, index), gained, "after", "target")[0]
        rule.activated_by += keys
        frame.scope.names["event"] = Term("this.event", EVENT)
        frame.scope.event_fields |= {
            each: evolve(term, assign=None) for each, term in fields.items()
        }
        for param in rule.signature.required:
            if keys and param not in fields:
                build.conflict((*path, index), f"{name} has no field to give the param {param!r}")


def _passive(frame: Frame, rule: AbilityRule, written: GameplayAbility) -> None:
    build, path = frame.build, frame.path
    if written.params or written.activated_by or written.instancing != "single":
        message = "a passive starts itself, so it has no `params`, `activated_by` or `instancing`"
        build.conflict((*path, "passive"), message)
    w = frame.writer((*path, "passive"), scope=standing_scope().watching("this"))
    conditions = {
        "requires": written.requires,
        "blocked_by": written.blocked_by,
        "interrupted_by": written.interrupted_by,
        "if": written.if_,
    }
    for key, condition in conditions.items():
        if condition is not None:
            w.line(f"if {unmet(w, path, key, condition)[0]}: return False")
    rule.allowed = w.finish("True")
