"""Priority lists, which choose what an actor does when no player does."""

from __future__ import annotations

from collections.abc import Sequence

from gas._classes import frozen
from gas.definitions.keys import Condition, Definition, Number, Values, key


@frozen(kw_only=True)
class Priority:
    """One line of a priority list: an ability to activate, or a command to press."""

    ability: str | None = key("The ability to activate.", None)
    press: str | None = key("The command to press.", None)
    hold: Number = key("Seconds until the input is released.", 0)
    target: str | None = key(
        "An actor, or a list whose first is taken. By default the list's.", None
    )
    if_: Condition | None = key("Choose it only if this holds.", None, name="if")
    params: Values = key("Values for the ability's params and vars.", {})


@frozen(kw_only=True)
class PriorityList(Definition):
    """A simple AI. An actor that follows it does the first thing on it that it can."""

    priorities: Sequence[str | Priority] = key("What the actor does, best first.")
    target: str = key("Whom it aims at: an actor, or a list whose first is taken.", "enemies")
    reaction: Number = key("Seconds from having something to do until doing it.", 0)
