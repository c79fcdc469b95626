"""Checking the values that a game passes in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import TYPE_CHECKING, Any

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.journal import EMPTY
from gas.engine.core.rules import Signature
from gas.engine.time.flicks import to_flicks
from gas.errors import GasError, shown, unknown
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.core.kernel import Kernel

_CLASSES: dict[str, type | tuple[type, ...]] = {
    "number": (float, bool),
    "boolean": (bool, float),
    "tag": str,
    "actor": (Actor, type(None)),
    "actors": tuple,
    "list": tuple,
}


def number(value: object, what: str) -> float:
    if type(value) is float and value - value == 0:
        return value
    real: Any = value
    is_real = type(real) is int or (isinstance(real, Real) and not isinstance(value, bool))
    if is_real and abs(real) < 1e308:
        return float(real)
    raise GasError(f"{what} must be a finite number, not {shown(value)}")


def whole_number(value: object, what: str, least: int) -> int:
    if type(value) is not int or not least <= value <= 10**9:
        raise GasError(
            f"{what} must be a whole number from {least} to a billion, not {shown(value)}"
        )
    return value


def time_step(seconds: object) -> int:
    """An amount of time to let pass, in flicks."""
    checked = number(seconds, "the time to pass")
    if checked < 0:
        raise GasError(f"time cannot go back by {-checked:g}; restore a snapshot")
    return to_flicks(checked)


@helper
def stack_count(value: float) -> int:
    """A number of stacks or charges. Fractions are dropped."""
    return math.floor(value + 1e-9) if 0 < value < limits.STACKS else limits.STACKS * (value > 0)


def member(kernel: Kernel, value: object, what: str) -> Actor:
    """An actor of this world, perhaps despawned."""
    if not isinstance(value, Actor):
        raise GasError(f"{what} must be an actor, not {shown(value)}")
    if value._kernel is not kernel:
        raise GasError(f"{what} {value} belongs to another world")
    if value._alive is None:
        raise GasError(f"{what} {value} was spawned on a timeline that has been undone")
    return value


def living(actor: Actor) -> Actor:
    if not actor._alive:
        raise GasError(f"{actor} is no longer in the world")
    return actor


def game_value(kernel: Kernel, value: object, what: str, kind: str | None = None) -> Any:
    """`value` as formulas hold it: a float, boolean, tag, actor, or a tuple of these."""
    if isinstance(value, str | Actor | Mapping | bytes) or not isinstance(value, Iterable):
        result = _single(kernel, value, what)
    else:
        numbered = zip(range(limits.LIST_LENGTH + 1), value, strict=False)
        result = tuple([_single(kernel, item, f"an item of {what}") for _, item in numbered])
        if len(result) > limits.LIST_LENGTH:
            raise GasError(f"{what} has more than {limits.LIST_LENGTH:,} items")
        if isinstance(value, Set):
            raise GasError(f"{what} is a set, whose order can vary; give a list")
        if kind == "actors" and not all(isinstance(item, Actor) for item in result):
            raise GasError(f"{what} must be a list of actors, not {shown(value)}")
    if kind in _CLASSES and not isinstance(result, _CLASSES[kind]):
        wanted = {"actor": "an actor", "actors": "a list of actors"}.get(kind, f"a {kind}")
        raise GasError(f"{what} must be {wanted}, not {shown(value)}")
    return result


def _single(kernel: Kernel, value: object, what: str) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Actor):
        return member(kernel, value, what)
    if not isinstance(value, str):
        return number(value, what)
    rules = kernel.rules
    text = str(value) if value in rules.words else rules.tags.find(value)
    if text is None:
        raise GasError(f"{what}: " + unknown("tag", value, [*rules.tags, *rules.words]))
    return text


def checked_params(kernel: Kernel, signature: Signature, params: object) -> dict[str, Any]:
    """The caller's values for an effect, ability or event."""
    if params is None:
        params = EMPTY
    if not isinstance(params, Mapping):
        raise GasError(f"params must be a dict, not {shown(params)}")
    owner, given = signature.owner, {}
    for name, value in fitting_params(signature, params).items():
        given[name] = game_value(kernel, value, f"{name!r} of {owner}", signature.types.get(name))
    return given


@helper
def fitting_params(signature: Signature, params: Mapping[str, Any]) -> Mapping[str, Any]:
    """`params`, if it has every name that is required and none that is unknown."""
    owner = signature.owner
    for name in params:
        if name not in signature.required and name not in signature.optional:
            known = signature.required + signature.optional
            advice = "" if known else "it declares no params or vars"
            raise GasError(f"{owner}: " + unknown("param", name, known, advice))
    for name in signature.required:
        if name not in params:
            raise GasError(f"{owner} needs the param {name!r}: pass params={{{name!r}: ...}}")
    return params


def tag_container(kernel: Kernel, tags: Iterable[str]) -> GameplayTagContainer:
    return GameplayTagContainer(kernel.rules.tags, tags) if tags else kernel.rules.no_tags


@helper
def ask_host(kernel: Kernel, name: str, *arguments: object) -> object:
    """Call one of the game's functions, and check its answer."""
    function, was_asking = kernel.host.get(name), kernel.asking
    observers = kernel.observers if kernel.busy and not was_asking else ()
    try:
        if function is None:
            raise GasError(f"the world has no host function {name!r}: pass host={{{name!r}: ...}}")
        kernel.asking = True
        what, kind = f"the answer of {name}", kernel.rules.host[name]
        answer = game_value(kernel, function(*arguments), what, kind)
    except Exception as error:
        for observer in observers:
            observer.host_failed(name, arguments, error)
        raise
    finally:
        kernel.asking = was_asking
    for observer in observers:
        observer.host_answered(name, arguments, answer)
    return answer
