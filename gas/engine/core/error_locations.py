"""Turning a failure inside generated code into an error that points at the content."""

from __future__ import annotations

import traceback
from itertools import groupby
from types import FrameType
from typing import Final, TypeVar

from gas.engine.actors.actor import Actor
from gas.errors import GasError, shown

E = TypeVar("E", bound=BaseException)

ORIGIN: Final = "__origin__"
"""A global of generated code: `(filename, line) -> (definition, place, formula)`.

It gives None for a line that no content wrote."""

_CHAIN_LENGTH: Final = 8
_TOO_DEEP: Final = "the rules nest too deeply"


class RunawayError(GasError):
    """Rules that keep causing one another were stopped. The message shows the chain."""


def is_placed(error: BaseException) -> bool:
    """Whether an error came from running the rules, and so names its place in them."""
    return getattr(error, "placed", False)


def explained(error: E) -> E | GasError:
    """The error to raise in place of `error`. Those from a game's own code stay as they are."""
    frames = list(traceback.walk_tb(error.__traceback__))
    ours = {step: origin for step in frames if (origin := _origin(*step))}
    original = error
    if not ours and isinstance(error, RecursionError) and _is_engine(frames[len(frames) // 2][0]):
        return RunawayError(_TOO_DEEP)  # Reactions caused one another, with no task in between.
    if not ours or not isinstance(error, Exception) or is_placed(error):
        return error
    *_, innermost = ours
    after = [frame for frame, _ in frames[frames.index(innermost) + 1 :]]
    foreign = not all(map(_is_engine, after))
    origins = [*ours.values()]
    _, place, formula = origins[-1]
    result: GasError
    if isinstance(error, RunawayError | RecursionError):
        names = [name for name, _ in groupby(origin[0] for origin in origins)]
        if len(names) == 1 and len(origins) > _CHAIN_LENGTH:  # It causes itself.
            names *= _CHAIN_LENGTH + 1
        chain = " -> ".join(names[:_CHAIN_LENGTH] + ["..."] * (len(names) > _CHAIN_LENGTH))
        what = error if isinstance(error, RunawayError) else _TOO_DEEP
        result = RunawayError(f"{place}: {what}; the chain is {chain}")
    elif foreign and not isinstance(error, GasError):
        if (note := f"called from {place}") not in getattr(error, "__notes__", ()):
            error.add_note(note)
        return original
    else:
        quoted = f" in {shown(formula)}" if formula else ""
        result = GasError(f"{place}: {_describe(error, innermost[0])}{quoted}")
    result.placed = True  # type: ignore[attr-defined]
    result.__cause__ = error.__cause__
    return result


def _is_engine(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("gas.")


def _origin(frame: FrameType, line: int) -> tuple[str, str, str] | None:
    look_up = frame.f_globals.get(ORIGIN)
    return look_up(frame.f_code.co_filename, line) if look_up else None


def _describe(error: Exception, frame: FrameType) -> str:
    match error:
        case GasError():
            return str(error)
        case ZeroDivisionError():
            return "division by zero"
        case OverflowError():
            return "a number is too large"
        case ValueError():
            return "the arithmetic has no answer"
        case IndexError():
            return "the list has no such item"
        case KeyError():
            return _missing(str(error.args[0]), frame)
        case UnboundLocalError():
            return f"the local {str(error).split(chr(39))[1][2:]!r} has not been assigned yet"
        case AttributeError() if error.obj is None:
            return "an actor or event is needed, but there is none"
    return "a value is of the wrong kind (number, boolean, tag, actor or list)"


def _missing(key: str, frame: FrameType) -> str:
    name = key.partition(".")[0]
    held = [getattr(value, "owner", value) for value in frame.f_locals.values()]
    actors = [value for value in held if isinstance(value, Actor)]
    sets = actors[0]._kernel.rules.pack.attribute_sets.values() if actors else ()
    if any(name in each.attributes for each in sets):
        lacking = next((actor for actor in actors if name not in actor._values), "an actor")
        return f"{lacking} has no attribute {name!r}"
    return f"{name!r} has no value here: no such attribute, event field or assigned local"
