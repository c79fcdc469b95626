"""A pack, and the smaller definitions in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from gas._classes import frozen
from gas.definitions.abilities import GameplayAbility
from gas.definitions.actions import Command, Montage, Moveset
from gas.definitions.attributes import AttributeSet
from gas.definitions.effects import AbilityGrant, GameplayEffect
from gas.definitions.keys import Definition, Number, Parameterised, Tags, Value, Visibility, key
from gas.definitions.priorities import PriorityList
from gas.definitions.tasks import EffectEntry, Tasks


@frozen(kw_only=True)
class Event(Parameterised):
    """An event's fields, and what it does between the `before` and `after` triggers."""

    tags: Tags = key("Tags to add to `event.tags`.", ())
    do: Tasks = key("What the event does, unless a trigger cancels it.", ())


@frozen(kw_only=True)
class Formula(Definition):
    """A formula that others can call by name."""

    params: Sequence[str] = key("The names of its arguments.", ())
    value: Value = key("What it gives.")


@frozen(kw_only=True)
class Curve(Definition):
    """A function drawn through points. Outside them it holds the nearest value."""

    points: Sequence[Sequence[float]] = key("Pairs of [x, y].")
    interpolation: Literal["linear", "step", "cubic"] = key("The shape between points.", "linear")


@frozen(kw_only=True)
class HostFunction(Definition):
    """A read-only question that formulas ask the game."""

    params: Sequence[str] = key("The names of its arguments.", ())
    returns: Literal["number", "boolean", "tag", "actor", "actors"] = key("What it gives.")
    default: Value | None = key("The answer in a world that does not supply it.", None)


@frozen(kw_only=True)
class Clock(Definition):
    """A clock that the game advances by hand, such as turns."""

    scope: Literal["actor", "world"] = key("One for each actor, or one for all.", "actor")


@frozen(kw_only=True)
class StartingEffect:
    """An effect that an actor spawns with."""

    effect: str = key("The effect.")
    level: float = key("Its level.", 1)
    params: Mapping[str, Value] = key("Values for its params and vars.", {})


@frozen(kw_only=True)
class Actor(Definition):
    """What `world.spawn` makes."""

    attribute_sets: Sequence[str] = key("The sets whose attributes it has.", ())
    attributes: Mapping[str, Number] = key("Its own initial base values.", {})
    grants: Tags = key("Tags that it starts with.", ())
    abilities: Sequence[str | AbilityGrant] = key("Abilities that it starts with.", ())
    effects: Sequence[str | StartingEffect] = key("Effects that it starts with.", ())
    equipped: Mapping[str, Sequence[str | EffectEntry]] = key(
        "The effects that it starts with in each slot.", {}
    )
    moveset: str | None = key("The moveset that its action buffer follows.", None)
    priority_list: str | None = key("A priority list that it follows from the start.", None)


@frozen(kw_only=True)
class Pack:
    """The sections of a content file."""

    tags: Mapping[str, str] = key("Tags, each with a description.", {})
    redirects: Mapping[str, str] = key("Old names, each with its new name.", {})
    attribute_sets: Mapping[str, AttributeSet] = key("Groups of attributes.", {})
    formulas: Mapping[str, Formula] = key("Formulas that others can call.", {})
    curves: Mapping[str, Curve] = key("Curves, for `curve('name', x)`.", {})
    tables: Mapping[str, Mapping[str, Any]] = key("Nested rows, for `table('name', key)`.", {})
    host: Mapping[str, HostFunction] = key("Functions that the game provides.", {})
    clocks: Mapping[str, Clock] = key("Clocks that the game advances by hand.", {})
    events: Mapping[str, Event] = key("Events. Each name is declared as a tag.", {})
    effects: Mapping[str, GameplayEffect] = key("Effects.", {})
    abilities: Mapping[str, GameplayAbility] = key("Abilities.", {})
    commands: Mapping[str, Command] = key("Inputs. Each name is declared as a tag.", {})
    montages: Mapping[str, Montage] = key("Timelines of actions.", {})
    movesets: Mapping[str, Moveset] = key("Combo graphs.", {})
    priority_lists: Mapping[str, PriorityList] = key(
        "What actors do when no player controls them.", {}
    )
    actors: Mapping[str, Actor] = key("Kinds of actor.", {})
    visibility: Mapping[str, Visibility] = key("Who is sent a tag and those below it.", {})
    scenarios: Mapping[str, Mapping[str, Any]] = key("Tests, for `gas test`.", {})
    simulations: Mapping[str, Mapping[str, Any]] = key("Fights, for `gas sim`.", {})
