"""Checking the values that a game passes in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.handles import Handle
from gas.engine.core.helpers import helper
from gas.engine.core.journal import EMPTY
from gas.engine.core.rules import Signature
from gas.engine.effects.references import EffectRef
from gas.engine.time.flicks import at_least
from gas.errors import GasError, shown, unknown
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.core.kernel import Kernel

_NOT_LISTS = (str, Actor, Mapping, bytes)
_EXACT = 2.0**53  # A float can hold every whole number up to this.
_CLASSES: dict[str, type | tuple[type, ...]] = {
    "number": (float, bool),
    "boolean": (bool, float),
    "tag": str,
    "actor": (Actor, type(None)),
    "actors": tuple,
    "list": tuple,
}


def native(value: object) -> object:
    """The Python value of a NumPy scalar, or of another library's like it. Others pass as given."""
    if getattr(value, "ndim", None) == 0 and callable(item := getattr(value, "item", None)):
        return item()
    return value


def as_int(value: object) -> int | None:
    """The value of any integer, such as NumPy's or an `IntEnum`. A boolean is not one."""
    if type(value) is int:
        return value
    value = native(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def number(value: object, what: str) -> float:
    if type(value) is float and value - value == 0:
        return value
    if (whole := as_int(value)) is not None and abs(whole) < 1e308:
        if float(whole) != whole:
            raise GasError(f"{what} is {shown(whole)}, which a float cannot hold exactly")
        return float(whole)
    real = native(value)
    if isinstance(real, Real) and not isinstance(real, bool) and abs(real) < 1e308:
        return float(real)
    raise GasError(f"{what} must be a finite number, not {shown(value)}")


def whole_number(value: object, what: str, least: int) -> int:
    whole = as_int(value)
    if whole is None or not least <= whole <= 10**9:
        raise GasError(
            f"{what} must be a whole number from {least} to a billion, not {shown(value)}"
        )
    return whole


def checked_seed(seed: object) -> int | str:
    checked = str(seed) if isinstance(seed, str) else as_int(seed)
    if checked is None:
        raise GasError(f"a seed must be a whole number or text, not {shown(seed)}")
    return checked


def time_step(seconds: object) -> int:
    """An amount of time to let pass, in flicks."""
    checked = number(seconds, "the time to pass")
    if checked < 0:
        raise GasError(f"time cannot go back by {-checked:g}; restore a snapshot")
    return at_least(checked)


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
    """`value` as formulas hold it: a float, boolean, tag, actor, effect, or a tuple of these."""
    result: object
    if type(value) is float or type(value) is int:
        result = number(value, what)
    elif type(value) is list and _are_living_members(kernel, value):
        result = tuple(value)
    elif isinstance(value := native(value), _NOT_LISTS) or not isinstance(value, Iterable):
        if kind == "number" and isinstance(value, str):
            raise GasError(f"{what} must be a number, not {shown(value)}")
        result = _single(kernel, value, what)
    else:
        result = _items(kernel, value, what, kind)
    if kind in _CLASSES and not isinstance(result, _CLASSES[kind]):
        wanted = {"actor": "an actor", "actors": "a list of actors"}.get(kind, f"a {kind}")
        raise GasError(f"{what} must be {wanted}, not {shown(value)}")
    return result


def _are_living_members(kernel: Kernel, items: list[object]) -> bool:
    """The usual answer of a host function, which needs no converting."""
    for item in items:
        if not (isinstance(item, Actor) and item._kernel is kernel and item._alive):
            return False
    return len(items) <= limits.LIST_LENGTH


def _items(
    kernel: Kernel, value: Iterable[object], what: str, kind: str | None
) -> tuple[object, ...]:
    numbered = zip(range(limits.LIST_LENGTH + 1), value, strict=False)
    part = f"an item of {what}"
    items = tuple([_single(kernel, native(item), part) for _, item in numbered])
    if len(items) > limits.LIST_LENGTH:
        raise GasError(f"{what} has more than {limits.LIST_LENGTH:,} items")
    if isinstance(value, Set):
        raise GasError(f"{what} is a set, whose order can vary; give a list")
    if kind == "actors" and not all(isinstance(item, Actor) for item in items):
        raise GasError(f"{what} must be a list of actors, not {shown(value)}")
    return items


def _single(kernel: Kernel, value: object, what: str) -> object:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Actor):
        return member(kernel, value, what)
    if isinstance(value, Handle):
        value = value._as_value(what)
    if isinstance(value, EffectRef):
        member(kernel, value.actor, f"the holder of {what},")
        return value
    if not isinstance(value, str):
        return number(value, what)
    rules = kernel.rules
    text = str(value) if value in rules.words else rules.tags.find(value)
    if text is None:
        raise GasError(f"{what}: " + unknown("tag or name", value, [*rules.tags, *rules.words]))
    return text


def checked_params(kernel: Kernel, signature: Signature, params: object) -> dict[str, Any]:
    """The caller's values for an effect, ability or event."""
    if params is None:
        params = EMPTY
    if type(params) is not dict and not isinstance(params, Mapping):
        raise GasError(f"params must be a dict, not {shown(params)}")
    given = {}
    for name, value in fitting_params(signature, params).items():
        kind = signature.types.get(name, "number")
        if kind == "number" and type(value) in (float, int) and -_EXACT < value < _EXACT:
            given[name] = float(value)
        else:
            what = f"{name!r} of {signature.owner}"
            given[name] = game_value(kernel, value, what, signature.types.get(name))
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
