"""Commands, montages and movesets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from gas._classes import frozen
from gas.definitions.abilities import FromClient
from gas.definitions.keys import Condition, Definition, Number, Tags, key
from gas.definitions.tasks import Tasks

Step = str | Tags
"""A command, or any of several: a list of them, or a tag that they are all below."""


@frozen(kw_only=True)
class Command(Definition):
    """An input. It is pressed, or with one of the last five keys recognised from other commands."""

    ttl: Number = key("Seconds for which the action buffer keeps a press.", 0.3)
    priority: float = key("Under the `priority` policy the highest goes first.", 0)
    replace: bool = key("A further press replaces the earlier one.", True)
    repeat: bool = key("While its button is down, keep it and start it whenever it can.", False)
    clock: str | None = key("`world`, or a name in [clocks]. By default the actor's.", None)
    mirror: str | None = key("The command that it swaps with while the actor is mirrored.", None)
    time: Number | None = key(
        "Seconds: a tap's most, a hold's or charge's least, a chord's spread, a sequence's step.",
        None,
    )
    last_step: Number | None = key("Most seconds before a sequence's last press.", None)
    tap: Step | None = key("This command, let go within `time`.", None)
    hold: Step | None = key("This command, still down after `time`.", None)
    charge: Step | None = key("This command, let go after at least `time`.", None)
    chord: Sequence[Step] = key("These commands, all pressed within `time`.", ())
    sequence: Sequence[Step] = key("These commands in order, each within `time` of the last.", ())
    from_client: FromClient = key("The only params that a client may send, with their limits.", {})


@frozen(kw_only=True)
class Window:
    """A range of a montage's frames."""

    name: str = key("What routes and listeners call it. Several windows may share a name.")
    frames: Sequence[Number] | None = key(
        "The frames on which it opens and closes. Without them, the game opens it.", None
    )
    accepts: Tags = key("Commands that are stored only while such a window is open.", ())
    grants: Tags = key("Tags that the owner has while it is open.", ())
    effects: Sequence[str] = key("Lasting effects that the owner has while it is open.", ())
    active: bool | None = key(
        "Whether its frames count as active. By default, with `on_hit` or a name `hit...`.", None
    )
    on_open: Tasks = key("Tasks for when it opens.", ())
    on_close: Tasks = key("Tasks for when it closes. `reason` says why.", ())
    hits: str | None = key("A formula for the actors in reach, read on each open frame.", None)
    on_hit: Tasks = key("Tasks for the first time that it reaches each actor, as `target`.", ())


@frozen(kw_only=True)
class Notify:
    """One moment of a montage."""

    name: str = key("What listeners call it.")
    frame: Number | None = key("Its frame. Without it, the game fires it.", None)
    do: Tasks = key("Tasks for that moment.", ())


@frozen(kw_only=True)
class Section:
    """A named part of a montage."""

    name: str = key("What links, jumps and routes call it.")
    frames: Sequence[float] = key("Its first frame, and the frame after its last.")
    next: str | None = key("The section that follows; itself to loop. By default, the end.", None)
    rate: float = key("A factor on the play rate.", 1)


@frozen(kw_only=True)
class Montage(Definition):
    """The timeline of an action. Its formulas and tasks belong to the ability that plays it."""

    length: float | None = key("Frames. Without it, the game says when it ends.", None)
    fps: float = key("Frames in a second.", 60)
    windows: Sequence[Window] = key("Ranges of frames that open and close.", ())
    notifies: Sequence[Notify] = key("Single moments, each with its tasks.", ())
    sections: Sequence[Section] = key("Parts to link, loop and jump between.", ())

    def plays(self, frame: float) -> bool:
        """Whether what starts at this frame can be reached. A last section also plays its end."""
        return not self.sections or any(
            each.frames[0] <= frame < each.frames[1]
            or (frame == each.frames[1] == self.length and each.next is None)
            for each in self.sections
            if len(each.frames) == 2
        )


@frozen(kw_only=True)
class Route:
    """A way from one action to the next. Give `to` or `section`."""

    from_: str | Sequence[str] = key("`idle`, `any`, abilities or their tags.", "any", name="from")
    window: str | None = key("A window of the current action that must be open.", None)
    command: str = key("The command that takes this route.")
    to: str | None = key("The ability to start.", None)
    section: str | None = key("A section of the playing montage to go to.", None)
    queue: bool = key("Go to `section` when the current one ends, rather than at once.", False)
    if_: Condition | None = key("A condition, which can read the action's vars.", None, name="if")
    beside: bool = key("Start the ability beside the current action, not in its place.", False)
    counts: bool = key("Add one to the combo count. Otherwise set it to 0.", True)


@frozen(kw_only=True)
class Moveset(Definition):
    """What commands lead to, and how the action buffer chooses among them."""

    policy: Literal["priority", "fifo", "latest"] = key(
        "Which stored press is tried first.", "priority"
    )
    capacity: int = key("The most presses that are kept. Past that, the oldest is dropped.", 8)
    mirrored_while: Condition | None = key("When commands swap with their `mirror`.", None)
    routes: Sequence[Route] = key(
        "Which command starts which ability. They are tried in order.", ()
    )
