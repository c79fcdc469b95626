"""Everything that generated code can call. It has no other builtins."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NoReturn

from gas.actions import playback, routes
from gas.errors import GasError, shown
from gas.formula import maths
from gas.runtime import (
    abilities,
    application,
    attributes,
    branches,
    cooldowns,
    custom_tasks,
    effects,
    events,
    grants,
    holder,
    instance,
    lifecycle,
    pace,
    queries,
    values,
)
from gas.runtime.actor import Actor
from gas.runtime.clocks import reading
from gas.runtime.flicks import SECOND, to_flicks
from gas.runtime.journal import EMPTY
from gas.runtime.kernel import Kernel
from gas.runtime.records import EFFECTS
from gas.runtime.results import DESPAWNED
from gas.tags import GameplayTagContainer


def _refuse(value: object, what: str) -> NoReturn:
    raise GasError(f"expected {what}, not {'no one' if value is None else shown(value)}")


def _checker(what: str, classes: Any) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, classes):
            _refuse(value, what)
        return maths.finite(value) if type(value) is float else value

    return check


def as_tags(sim: Kernel, tags: str | tuple[str, ...]) -> GameplayTagContainer:
    return values.tag_container(sim, (tags,) if isinstance(tags, str) else tags)


def period_flicks(seconds: float) -> int:
    if seconds <= 0:
        raise GasError(f"a period must be above zero, not {seconds:g}")
    return to_flicks(seconds)


def fail(message: str) -> NoReturn:
    raise GasError(message)


def as_actor(value: Any) -> Actor:
    return value if isinstance(value, Actor) else _refuse(value, "an actor")


_ITEM = float | bool | str | Actor | None
_BY_OWN_NAME: tuple[Any, ...] = (
    *(abs, min, max, sum, any, all, len, int, float, bool, tuple, range),
    *(math.sqrt, math.log, math.exp, math.prod),
    *(maths.floor, maths.ceil, maths.clamp, maths.lerp, maths.finite),
    *(as_actor, as_tags, period_flicks, fail, to_flicks, reading),
    *(values.ask_host, values.stack_count, instance.notify, holder.cancel_runs),
    *(values.fitting_params, lifecycle.spawn_by_task, lifecycle.despawn, queries.roster),
    *(queries.holds, queries.stacks_of, queries.count_of, queries.remaining_of, queries.var_of),
    *(queries.is_running, queries.cooldown_of, queries.charged, queries.ranked, queries.joined),
    *(queries.is_alive, queries.base_of, queries.tags_under, queries.sources_of),
    *(queries.effects_of, grants.grant, grants.revoke, pace.advance_by_task),
    *(attributes.place, attributes.winning_override, attributes.value_for, attributes.changed),
    *(attributes.announce_write, attributes.propose_write, attributes.shed_surplus),
    *(attributes.place_for_tags, attributes.watch),
    *(events.emit, events.propose, events.announce, events.play_cue),
    *(effects.start, application.start_or_stack, application.tick_at_once, application.refuse),
    *(application.immunity, application.report_instant, application.apply_bound),
    *(application.select, application.remove, abilities.activate, abilities.commit),
    *(cooldowns.select_cooldowns, branches.wait, branches.fork, branches.select_waits),
    *(custom_tasks.TaskContext, custom_tasks.run_task, custom_tasks.run_waiting_task),
    *(playback.play, playback.jump, playback.set_play_rate, routes.combo_of),
)

HELPERS: dict[str, Any] = {each.__name__: each for each in _BY_OWN_NAME} | {
    "power": math.pow,
    "round": maths.round_half_up,
    "as_tag": _checker("a tag", str),
    "as_list": _checker("a list", tuple),
    "as_item": _checker("a number, boolean, tag or actor", _ITEM),
    "as_value": _checker("a number, boolean, tag, actor or list", _ITEM | tuple),
    "SECOND": SECOND,
    "EFFECTS": EFFECTS,
    "INFINITY": math.inf,
    "EMPTY": EMPTY,
    "DESPAWNED": DESPAWNED,
    "IMMUNITIES": instance.IMMUNITIES,
}
