"""Following a moveset: the current action, open routes, and starting what they lead to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gas.engine.abilities.activation import Run, draft, launch, vetoes
from gas.engine.abilities.rules import AbilityRule, Costs
from gas.engine.actions.playback import Playback, jump, playbacks
from gas.engine.actions.rules import MovesetRule, RouteRule
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Values
from gas.engine.core.helpers import helper
from gas.engine.core.journal import EMPTY
from gas.engine.core.results import Reason
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.actions.press import Press

HELD: Final = "held"
"""An ability with a param or var of this name is told for how long its command was held."""

_QUEUED: Final = (Reason("queued", "a section is already queued"),)
_NONE_LEADS: Final = "none leads from {action}".format_map
_NO_SECTION: Final = "no montage with the section {section} is playing".format_map
_MAY_PASS_UNNOTICED: Final = frozenset(
    {"route_if", "if", "requires", "blocked_by", "interrupted_by", "cost"}
    | {"target_requires", "target_blocked_by"}
)
_MAY_BE_THE_ACTIONS: Final = {
    "requires",
    "blocked_by",
    "interrupted_by",
    "blocked",
    "running",
    "if",
}


def moveset_of(actor: Actor) -> MovesetRule:
    moveset: MovesetRule | None = actor._kind.moveset
    if moveset is None:
        raise GasError(f"{actor} has no `moveset`, so it takes no commands")
    return moveset


def current_action(actor: Actor) -> Run | None:
    """The newest running ability that is a node of the actor's combo graph."""
    moveset = actor._kind.moveset
    if moveset is not None:
        for run in actor._runs[::-1]:
            if run.rule in moveset.actions:
                return run
    return None


@helper
def combo_of(actor: Actor) -> float:
    action = current_action(actor)
    return float(action.combo) if action else 0.0


def accepted(tag: str, action: Run) -> bool:
    """Whether a command may be stored during this action."""
    gated = False
    for branch in action.branches:
        if isinstance(playback := branch.pause, Playback) and tag in playback.montage.gated:
            gated = True
            for window in playback.windows:
                if tag in window.rule.accepts:
                    return True
    return not gated


def _is_open(name: str, action: Run) -> bool:
    for branch in action.branches:
        for window in branch.pause.windows if isinstance(branch.pause, Playback) else ():
            if window.rule.name == name:
                return True
    return False


def follow(press: Press, action: Run | None) -> tuple[Reason, ...]:
    """Take the first route that can be taken, or else say why the nearest one cannot."""
    node = action.rule if action else None
    closed: tuple[Reason, ...] = ()
    refused: tuple[Reason, ...] = ()
    for route in press.rule.routes:
        if node not in route.sources:
            continue
        if action and route.window and not _is_open(route.window, action):
            closed = closed or route.closed
            continue
        if action and press.rule.repeat and _would_restart(press, route, action):
            continue
        if route.test and not route.test(press.owner, press.target, action.vars if action else {}):
            reasons = route.unmet
        else:
            take = _start if route.ability else _go_to_section
            reasons = take(press, route, action)
        if not reasons or not press.state:
            return reasons
        if route.polled and not _MAY_PASS_UNNOTICED.isdisjoint(reasons):
            press.buffer.retry_next_frame()
        refused = refused or reasons
    return (
        refused
        or closed
        or (Reason("route", _NONE_LEADS, {"action": node.name if node else "idle"}),)
    )


def _would_restart(press: Press, route: RouteRule, action: Run) -> bool:
    """Merely holding a button ends what that button started only through a window."""
    return press.lingers and action.buttons == press.buttons and not (route.window or route.beside)


def _count(route: RouteRule, action: Run | None) -> int:
    return (action.combo + 1 if action else 1) if route.counts else 0


def _go_to_section(press: Press, route: RouteRule, action: Run | None) -> tuple[Reason, ...]:
    assert action and route.section
    able = [each for each in playbacks(action) if route.section in each.montage.sections]
    if not able:
        return (Reason("route", _NO_SECTION, {"section": route.section}),)
    if route.queue and able[0].queued:
        return _QUEUED
    press.start(action.rule.name)
    jump(action, route.section, route.queue, _count(route, action))
    return ()


def _given(press: Press, rule: AbilityRule) -> Values:
    names = rule.signature.required + rule.signature.optional
    carried = {**press.params, HELD: press.held()}
    return {name: carried[name] for name in names if name in carried}


def _start(press: Press, route: RouteRule, action: Run | None) -> tuple[Reason, ...]:
    rule, owner = route.ability, press.owner
    assert rule
    kernel = owner._kernel
    savepoint = kernel.savepoint()
    takes_values = rule.signature.required or rule.signature.optional
    run = draft(owner, rule, press.target, _given(press, rule) if takes_values else EMPTY)
    amounts = rule.amounts(run) if rule.costs else EMPTY
    reasons = rule.obstacles(run, amounts)
    if rule.chancy and reasons == ["if"]:  # One press is one roll.
        press.finish("rejected", tuple(reasons))
        return press.reasons
    replaced = None if route.beside else action
    if not reasons or (replaced and not _MAY_BE_THE_ACTIONS.isdisjoint(reasons)):
        run.combo, run.buttons = _count(route, action), press.buttons
        run.released = press.let_go is not None
        press.start(rule.name)
        if replaced:
            reasons = _make_way(replaced, run, amounts, reasons)
        if rule.started and not reasons:
            reasons = vetoes(run)
    if reasons:
        kernel.undo(savepoint)
    else:
        launch(run, amounts)
    return tuple(reasons)


def _make_way(action: Run, run: Run, amounts: Costs, before: list[Reason]) -> list[Reason]:
    """End the action and say what is still in the way. It may count for the run, never against."""
    action.end("replaced")
    if before:
        run.owner._kernel.react()
    after = run.rule.obstacles(run, amounts)
    if own := [reason for reason in before if reason not in _MAY_BE_THE_ACTIONS]:
        return own + [each for each in after if each in before and each not in own]
    return [reason for reason in after if reason in before or reason not in ("requires", "if")]
