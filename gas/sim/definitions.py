"""The keys of `[simulations.NAME]`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import frozen

from gas.definitions import StartingEffect
from gas.definitions.keys import Condition, Definition, Number, Values, key
from gas.definitions.priorities import Priority

Slots = Mapping[str, Sequence[str | StartingEffect]]


@frozen(kw_only=True)
class Build:
    """Another way to set a fighter up. What it leaves out stays as the fighter has it."""

    description: str = key("Text for people. The rules ignore it.", "")
    equipped: Slots = key("Slots, each in place of the fighter's slot of that name.", {})
    attributes: Mapping[str, float] = key("Initial base values, in place of the fighter's.", {})
    priorities: Sequence[str | Priority] | str | None = key("Its own priority list.", None)


@frozen(kw_only=True)
class Fighter:
    """An actor in a simulated fight, and how it plays."""

    actor: str | None = key("What to spawn. By default the actor of the same name.", None)
    team: str | None = key("Its side. By default a team of its own name.", None)
    count: int = key("How many. Several are reported as name_1, name_2 and so on.", 1)
    attributes: Mapping[str, float] = key("Initial base values, in place of the actor's.", {})
    reaction: Number | None = key("Its reaction time, in place of the simulation's.", None)
    target: str = key("Whom it aims at: an actor, or a list whose first is taken.", "enemies")
    priorities: Sequence[str | Priority] | str = key(
        "What it does, best first; a name in [priority_lists]; or `simulation.fighter`.", ()
    )
    equipped: Slots = key("Slots, each in place of the actor's slot of that name.", {})
    builds: Mapping[str, Build] = key("Other ways to set it up, for `gas sim --builds`.", {})


@frozen(kw_only=True)
class Turns:
    """Fighters act one at a time, in rounds."""

    start: Sequence[str] = key("Hand clocks to step as an actor's turn starts.", ())
    end: Sequence[str] = key("Hand clocks to step as it ends.", ())
    round: Sequence[str] = key("Hand clocks to step as a round ends.", ())
    order: Number | None = key("Lowest first, read each round. By default as listed.", None)
    seconds: float = key("The length of a round, which its turns share equally.", 1)


@frozen(kw_only=True)
class Simulation(Definition):
    """A fight that `gas sim` plays many times."""

    fighters: Mapping[str, Fighter] = key("Who takes part, by name.")
    time_limit: float = key("Seconds after which the fight counts as a time-out.", 300)
    reaction: Number = key("Seconds from having something to do until doing it.", 0)
    health: str = key("The attribute whose losses are damage and whose gains healing.", "Health")
    defeated: Condition | None = key("When `owner` is out. By default at no health.", None)
    wins_when: Mapping[str, bool | str] = key("For a team, another way to win.", {})
    ends_when: bool | str | None = key("End with no winner when this holds.", None)
    host: Values = key("A formula to stand in for each host function.", {})
    clocks: Mapping[str, float] = key("Seconds between the steps of each hand clock.", {})
    turns: Turns | None = key("Take turns, rather than all act at once.", None)
    measures: Mapping[str, Number] = key("More metrics: formulas read when the fight ends.", {})
    metric: str | None = key("What to judge by. By default the first team's wins.", None)
