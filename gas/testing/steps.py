"""The steps of a scenario. Each is checked once, and becomes a function of a `Play`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from gas import limits
from gas.definitions.keys import Number, Value, Values
from gas.engine.formula.scope import ACTOR, ANY, NUMBER
from gas.errors import GasError, Path, unknown
from gas.testing import expectations
from gas.testing.build_steps import plan_equipment
from gas.testing.definitions import CastMember, DiceSetting, Step
from gas.testing.dice import ForcedDice
from gas.testing.expressions import compile_expression
from gas.testing.planner import Planner, listed
from gas.testing.play import Action, Getter, Play
from gas.testing.verbs import VERBS, verb

_ALWAYS = ("at", "frame", "expect", "within")
_BLANK = Step()


def in_turn(actions: Sequence[Action]) -> Action:
    def act(play: Play) -> None:
        for action in actions:
            action(play)

    return act


def plan_steps(p: Planner, steps: Sequence[str | Step]) -> Action:
    planned = []
    for index, step in enumerate(steps):
        with p.inside("steps", index):
            planned.append((p.path, _plan_step(p, step)))

    def act(play: Play) -> None:
        for play.path, action in planned:
            play.steps += 1
            if play.steps > limits.SCENARIO_STEPS:
                raise GasError(f"a scenario may take at most {limits.SCENARIO_STEPS:,} steps")
            action(play)

    return act


def _plan_step(p: Planner, step: str | Step) -> Action:
    if isinstance(step, str):
        return expectations.expect(p, (), step, p.tolerance(None))
    given = [
        name for name in attrs.fields_dict(Step) if getattr(step, name) != getattr(_BLANK, name)
    ]
    verbs = [name for name in given if name in VERBS]
    if len(verbs) > 1:
        p.report((), f"one step does one thing, but this has {' and '.join(verbs)}; split it")
        return in_turn(())
    plan, options = VERBS[verbs[0]] if verbs else (None, [])
    for name in given:
        if name not in (*_ALWAYS, *verbs, *options):
            takes = f"`{verbs[0]}` takes {', '.join(options) or 'no options'}" if verbs else ""
            p.report((name,), f"`{name}` has no meaning here; {takes or 'the step does nothing'}")
    actions = [_wait_until(p, step)] if step.at is not None or step.frame is not None else []
    if plan:
        actions.append(plan(p, step, getattr(step, verbs[0])))
    for index, text in enumerate(listed(step.expect)):
        key: Path = ("expect", *([] if isinstance(step.expect, str) else [index]))
        actions.append(expectations.expect(p, key, text, p.tolerance(step.within)))
    return in_turn(actions)


def _wait_until(p: Planner, step: Step) -> Action:
    if step.at is not None and step.frame is not None:
        p.report((), "give `at` or `frame`, not both")
    key, per_second = ("frame", p.scenario.fps) if step.at is None else ("at", 1)
    moment = p.number(key, getattr(step, key))

    def act(play: Play) -> None:
        time, now = moment(play) / per_second, play.fight.now
        if time < now - 1e-8:
            raise GasError(f"this step is at {time:g} s, which has passed; put steps in order")
        play.fight.advance_to(max(time, now))

    return act


@verb("spawn")
def _spawn(p: Planner, step: Step, cast: Mapping[str, str | CastMember]) -> Action:
    with p.inside("spawn"):
        return plan_cast(p, cast)


def plan_cast(p: Planner, cast: Sequence[str] | Mapping[str, str | CastMember]) -> Action:
    if isinstance(cast, Mapping):
        return in_turn([_plan_member(p, name, name, member) for name, member in cast.items()])
    return in_turn([_plan_member(p, index, name, name) for index, name in enumerate(cast)])


def _plan_member(p: Planner, key: str | int, name: str, written: str | CastMember) -> Action:
    member = CastMember(kind=written) if isinstance(written, str) else written
    kind = member.kind or name
    with p.inside(key):
        if kind not in p.content.actors:
            p.report((), p.catalog.unknown("actor", kind, p.content.actors))
        p.writable("attributes", member.attributes, kind)
        attributes = p.numbers("attributes", member.attributes)
        tags, path = p.tags("tags", member.tags), p.path
        p.declare((), name, ACTOR)
        equip = plan_equipment(p, name, member.equipped)
    # Named formulas may read these. Unless taken, they mean the first actor and the second.
    roles = {0: ["source", "owner", "target"], 1: ["target"]}.get(len(p.cast), [])
    p.cast[name] = kind
    roles = [role for role in roles if role not in p.cast]
    p.kinds.update(dict.fromkeys(roles, ACTOR))

    def act(play: Play) -> None:
        play.path = path
        actor = play.actors[name] = play.fight.spawn(kind, attributes(play))
        play.names.update(dict.fromkeys([name, *roles], actor))
        for tag in tags:
            actor.tags.add(tag)
        equip(play)

    return act


@verb("despawn")
def _despawn(p: Planner, step: Step, written: str) -> Action:
    actor = p.actor("despawn", written)
    return lambda play: play.fight.despawn(actor(play))


@verb("host")
def plan_host(p: Planner, step: Step, answers: Values) -> Action:
    declared, actions = p.content.pack.host, []
    for name, written in answers.items():
        with p.checking("host", name):
            if name not in declared:
                raise GasError(unknown("host function", name, declared, "declare it in [host]"))
            actions.append(_stub(p, name, declared[name].params, written))
    return in_turn(actions)


def _stub(p: Planner, name: str, params: Sequence[str], written: Value) -> Action:
    expression = compile_expression(p.content, written, p.kinds | dict.fromkeys(params, ANY))
    cast = list(p.cast)

    def act(play: Play) -> None:
        def answer(*arguments: object) -> object:
            # A starting effect may ask before all have spawned. Those still to come are left out.
            names = dict.fromkeys(cast) | play.names | dict(zip(params, arguments, strict=True))
            value = play.fight.work_out(expression, names)
            if isinstance(value, tuple):
                return [each for each in value if each is not None]
            return value

        play.fight.stub(**{name: answer})

    return act


@verb("dice")
def plan_dice(p: Planner, step: Step, setting: DiceSetting) -> Action:
    def face(key: str, written: Value | tuple[Value, ...] | None) -> Getter[Any]:
        if isinstance(written, tuple):
            faces = [face(key, each) for each in written]
            return lambda play: [each(play) for each in faces]
        if written in ("min", "max", None):
            return lambda _: written
        assert written is not None
        if not isinstance(written, str):
            with p.checking("dice", key):
                ForcedDice(**{key: written})
        return p.formula(("dice", key), written, ANY if key == "chance" else NUMBER)

    getters = {key: face(key, getattr(setting, key)) for key in attrs.fields_dict(DiceSetting)}
    return lambda play: play.fight.force_dice(**{key: get(play) for key, get in getters.items()})


@verb("let")
def _let(p: Planner, step: Step, written: Values) -> Action:
    getters = {}
    for name, value in written.items():
        getters[name] = p.formula(("let", name), value, ANY)
        p.declare(("let", name), name, ANY)
    return lambda play: [play.names.update({name: get(play)}) for name, get in getters.items()]


@verb("repeat", "steps")
def _repeat(p: Planner, step: Step, written: Number) -> Action:
    if not step.steps:
        p.report(("repeat",), "`repeat` needs `steps`")
    count, body = p.whole("repeat", written), plan_steps(p, step.steps)

    def act(play: Play) -> None:
        for _ in range(count(play)):
            body(play)

    return act


_HISTORY = "on source since count times"
verb("expect_event", f"{_HISTORY} tags fields total")(expectations.expect_event)
verb("expect_cue", f"{_HISTORY} tags fields total phase")(expectations.expect_cue)
verb("expect_refusal", f"{_HISTORY} reasons")(expectations.expect_refusal)
verb("expect_mean")(expectations.expect_mean)
