"""Tasks: the steps of `tasks`, `do` and every `on_*` hook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

from attrs import fields

from gas._classes import frozen
from gas.definitions.keys import Condition, Number, Tags, TagTest, Values, file_key, key
from gas.tags import TagQuery

if TYPE_CHECKING:
    from gas.engine.abilities.custom_tasks import TaskContext

Hearing = Literal["target", "source", "world"]


@frozen(kw_only=True)
class AbilityTask:
    """One step of a task list. The first field that a subclass adds is its key in files.

    A game's own task is a frozen attrs subclass that overrides `run` and is passed to
    `gas.load(..., tasks=[...])`. Fields typed `Number` or `Value` may hold formulas, and
    reach `run` already worked out.
    """

    waits: ClassVar[bool] = False
    """Whether `run` may call `context.wait`, which only an ability's tasks can do."""

    if_: Condition | None = key("Do the task only if this holds.", None, name="if")
    else_: Tasks = key("Tasks to do when `if` does not hold.", (), name="else")
    on: str | None = key("The actor that the task acts on. By default `target`.", None)

    @classmethod
    def task_key(cls) -> str:
        """The key that names this task in files."""
        return file_key(fields(cls)[len(fields(AbilityTask))])

    def run(self, context: TaskContext) -> None:
        """Do the task."""
        raise NotImplementedError

    def resume(self, context: TaskContext) -> None:
        """Go on after `context.wait`. It may wait again."""

    def interrupt(self, context: TaskContext) -> None:
        """Clean up when the ability ends during the wait."""


Tasks = Sequence[str | AbilityTask]


@frozen(kw_only=True)
class EffectQuery:
    """Picks active effects. Each part that is given must match."""

    effect: str | None = key("The effect's name, or a formula that gives it.", None)
    tags: TagTest | None = key("A test on its `tags` and `grants`. A list means any.", None)
    modifies: str | None = key("An attribute in its `modifiers` or `tick_modifiers`.", None)
    source: str | None = key("A formula for the actor who applied it.", None)


Effects = str | Sequence[str | TagQuery] | EffectQuery
"""An effect's name or a tag, a list of them (any), or a query."""

Abilities = str | Sequence[str | TagQuery] | TagQuery
"""An ability's name or a tag, a list of them (any), or a query on its tags."""


@frozen(kw_only=True)
class Cue:
    """A cue with a magnitude of its own."""

    cue: str = key("The cue's tag.")
    magnitude: Number | None = key("The number that the cue carries.", None)


@frozen(kw_only=True)
class Apply(AbilityTask):
    """Apply an effect."""

    apply: str = key("The effect, or a formula that gives its name.")
    params: Values = key("Values for the effect's params and vars.", {})
    stacks: Number = key("How many stacks to add.", 1)
    level: Number | None = key("The effect's level. By default the current `level`.", None)
    source: str | None = key("The actor to credit. By default `source`.", None)
    bound: bool = key("What this adds ends with the ability, effect or window.", False)
    into: str | None = key("A local that is set to whether the effect landed.", None)


@frozen(kw_only=True)
class Remove(AbilityTask):
    """Remove lasting effects. One that is equipped can be removed only by its own `this`."""

    remove: Effects = key("An effect's name, tags, a query, a formula, or `this`.")
    stacks: Number | None = key("Take only this many stacks, from the first in `order`.", None)
    order: Number = key(
        "Lowest first, then oldest. It can read each effect's `remaining` and `elapsed`.", 0
    )
    source: str | None = key("The actor to credit, as `by`. By default `source`.", None)


@frozen(kw_only=True)
class Copy(AbilityTask):
    """Apply running effects to another actor, with their level, stacks, vars and time left."""

    copy: Effects = key("An effect's name, tags, a query, a formula, or `this`.")
    to: str = key("The actor that gets the copies.")
    source: str | None = key("The actor to credit. By default each keeps its source.", None)
    into: str | None = key("A local that is set to whether any landed.", None)


@frozen(kw_only=True)
class Move(AbilityTask):
    """As `copy`, and each effect that lands is removed from its first holder."""

    move: Effects = key("An effect's name, tags, a query, a formula, or `this`.")
    to: str = key("The actor that gets the effects.")
    source: str | None = key("The actor to credit. By default each keeps its source.", None)
    into: str | None = key("A local that is set to whether any moved.", None)


@frozen(kw_only=True)
class EffectEntry:
    """A lasting effect in a slot."""

    effect: str = key("The effect, or a formula that gives its name.")
    level: Number = key("Its level.", 1)
    params: Values = key("Values for its params and vars.", {})


@frozen(kw_only=True)
class Equip(AbilityTask):
    """Replace what a slot holds. If an effect is refused, the slot keeps what it had."""

    equip: str = key("The slot's name, which is any text, or a formula that gives it.")
    effects: Sequence[str | EffectEntry] = key("The lasting effects that it is to hold.")
    keep: bool = key("Whether they join what the slot holds, instead of replacing it.", False)
    into: str | None = key("A local that is set to whether they were equipped.", None)


@frozen(kw_only=True)
class Unequip(AbilityTask):
    """Empty a slot."""

    unequip: str = key("The slot's name, or a formula that gives it.")


@frozen(kw_only=True)
class Emit(AbilityTask):
    """Raise an event."""

    emit: str = key("The event's tag, or a formula that gives it.")
    params: Values = key("Values for the event's params and vars.", {})
    tags: Tags | str = key("Tags to add to `event.tags`, or a formula that gives them.", ())
    source: str | None = key("The actor to credit. By default `source`.", None)


@frozen(kw_only=True)
class PlayCue(AbilityTask):
    """Play a one-shot cue."""

    cue: str = key("The cue's tag, or a formula that gives it.")
    magnitude: Number = key("The number that the cue carries.", 0)
    params: Values = key("Further values for the handler, in `cue.params`.", {})
    tags: Tags | str = key("Tags to add to `cue.tags`, or a formula that gives them.", ())
    source: str | None = key("The actor to credit. By default `source`.", None)


@frozen(kw_only=True)
class Activate(AbilityTask):
    """Make an actor try one of its abilities."""

    activate: str = key(
        "The ability, a tag for the first granted one that can start, or a formula."
    )
    target: str | None = key("Its target. By default the actor itself.", None)
    params: Values = key("Values for the ability's params and vars.", {})
    free: bool = key("It needs no grant, and ignores its cost and cooldowns.", False)
    level: Number | None = key("The level of a `free` run. By default its grant's, or 1.", None)
    into: str | None = key("A local that is set to whether the ability started.", None)


@frozen(kw_only=True)
class Grant(AbilityTask):
    """Give an actor an ability until it is revoked. Grants are counted."""

    grant: str = key("The ability, or a formula that gives its name.")
    level: Number | None = key("The ability's level. By default the current `level`.", None)


@frozen(kw_only=True)
class Revoke(AbilityTask):
    """Take back the newest grant that no effect holds. With the last grant, its runs end."""

    revoke: str = key("The ability, or a formula that gives its name.")


@frozen(kw_only=True)
class Learn(AbilityTask):
    """Change the level at which an actor has learned an ability. At 0 it is forgotten."""

    learn: str = key("The ability, or a formula that gives its name.")
    by: Number | None = key("Levels to add. By default 1.", None)
    to: Number | None = key("The new level.", None)


@frozen(kw_only=True)
class AddAttributeSet(AbilityTask):
    """Give an actor the attributes of a set, unless it has the set already."""

    add_attribute_set: str = key("A name in [attribute_sets].")


@frozen(kw_only=True)
class RemoveAttributeSet(AbilityTask):
    """Take a set's attributes away. Modifiers of them wait until it is added again."""

    remove_attribute_set: str = key("A name in [attribute_sets].")


@frozen(kw_only=True)
class Spawn(AbilityTask):
    """Bring a new actor into the world."""

    spawn: str = key("A name in [actors], or a formula that gives one.")
    attributes: Mapping[str, Number] = key("Initial base values, in place of its own.", {})
    into: str | None = key("A local that is set to the new actor.", None)


@frozen(kw_only=True)
class Despawn(AbilityTask):
    """End all that an actor has running, and take it out of the world."""

    despawn: str = key("The actor, such as `target`.")


@frozen(kw_only=True)
class Cancel(AbilityTask):
    """Cancel running abilities, or the event that a `before` trigger heard."""

    cancel: Abilities = key("An ability's name, tags, a query, a formula, `this` or `event`.")


@frozen(kw_only=True)
class Commit(AbilityTask):
    """Pay now instead of on activation. An ability that cannot pay ends as `refused`."""

    commit: Literal["cost", "cooldown", "all"] | bool = key("What to pay. `true` means all.")


@frozen(kw_only=True)
class Finish(AbilityTask):
    """End the ability as `finished`. Outside an ability, leave the task list."""

    finish: bool = key("Always `true`.")


@frozen(kw_only=True)
class Timed:
    """The timers that `retime` changes: a query on effects, or else `cooldown` or `wait`."""

    effect: Effects | None = key("An effect's name, tags, a formula, or `this`.", None)
    tags: TagTest | None = key("A test on the effects' `tags` and `grants`.", None)
    modifies: str | None = key("An attribute that the effects modify.", None)
    source: str | None = key("A formula for the actor who applied the effects.", None)
    cooldown: Abilities | None = key("Abilities by name, tag or query, or a shared tag.", None)
    wait: str | None = key("The `name` of a wait, or a formula for it.", None)


@frozen(kw_only=True)
class Retime(AbilityTask):
    """Change how long an effect, a cooldown or a named wait has left."""

    retime: str | Sequence[str | TagQuery] | Timed = key(
        "An effect's name, tags, a formula, `this`, or a table that picks the timers."
    )
    by: Number | None = key(
        "Seconds to add. It can read the timer's `remaining` and `elapsed`.", None
    )
    to: Number | None = key(
        "Seconds left. It can read the timer's `remaining` and `elapsed`.", None
    )


@frozen(kw_only=True)
class Advance(AbilityTask):
    """Advance a clock such as turns. All that falls due happens before the next task."""

    advance: str = key("A name in [clocks].")
    by: Number = key("How far.", 1)


@frozen(kw_only=True)
class Flush(AbilityTask):
    """Drop commands from the action buffer."""

    flush: bool | Tags = key("`true` for every command, or the tags of those to drop.")


@frozen(kw_only=True)
class Group(AbilityTask):
    """Tasks that share an `if`, or an `on` that becomes their `target`."""

    do: Tasks = key("The tasks.")


@frozen(kw_only=True)
class Repeat(AbilityTask):
    """Do tasks several times."""

    repeat: bool | Number = key("How many times. `true` means without end.")
    do: Tasks = key("The tasks.")
    while_: Condition | None = key("Stop when this fails before a round.", None, name="while")
    as_: str | None = key("A name for the number of the round, from 0.", None, name="as")


@frozen(kw_only=True)
class Each(AbilityTask):
    """Do tasks once for each item of a list."""

    each: str = key("A formula that gives a list, usually of actors.")
    do: Tasks = key("The tasks.")
    as_: str = key("The name that the item goes by.", "target", name="as")


@frozen(kw_only=True)
class WaitFor:
    """What ends a wait: whichever comes first. The local `woke` then holds that key's name."""

    time: Number | None = key("Seconds.", None)
    event: str | Tags | None = key("An event, or any of several. Sets `event`.", None)
    as_: Hearing = key("Hear events on the actor, caused by it, or anywhere.", "target", name="as")
    where: Condition | None = key("Hear only events for which this holds.", None)
    until: Condition | None = key("A live condition. If it holds, there is no wait.", None)
    release: bool = key("The input that started the ability is let go.", False)
    target: bool = key("The game gives a target. Sets `target` and `targets`.", False)
    name: str | None = key("A name by which `retime` finds the wait, or a formula for one.", None)
    clock: str | None = key("The clock that `time` runs on. By default the ability's.", None)


@frozen(kw_only=True)
class Wait(AbilityTask):
    """Pause this branch of an ability. It listens to `owner` unless `on` names another."""

    waits = True
    wait: Number | WaitFor = key("Seconds, or a table of things to wait for.")


@frozen(kw_only=True)
class Parallel(AbilityTask):
    """Run task lists side by side, and go on when all have ended."""

    waits = True
    parallel: Sequence[Tasks] = key("The branches.")


@frozen(kw_only=True)
class Race(AbilityTask):
    """Run task lists side by side. The first to end stops the others."""

    waits = True
    race: Sequence[Tasks] = key("The branches.")


@frozen(kw_only=True)
class Play(AbilityTask):
    """Play a montage, and go on when it ends."""

    waits = True
    play: str = key("The montage, or a formula that gives its name.")
    among: Sequence[str] = key(
        "The montages that the formula may give. By default those that it names.", ()
    )
    rate: Number = key("The play rate.", 1)
    section: str | None = key("The section to start at. By default the first.", None)


@frozen(kw_only=True)
class Jump(AbilityTask):
    """Send the ability's montage to a section."""

    jump: str = key("The section.")
    queue: bool = key("Go when the current section ends, rather than at once.", False)


@frozen(kw_only=True)
class PlayRate(AbilityTask):
    """Change how fast the ability's montage plays."""

    play_rate: Number = key("The new rate. 0 holds the frame.")


@frozen(kw_only=True)
class Trigger:
    """Tasks that answer an event. Give `before` or `after`."""

    before: str | Tags | None = key("Run before this event, to edit or cancel it.", None)
    after: str | Tags | None = key("Run after this event.", None)
    as_: Hearing = key("Hear events on the holder, caused by it, or anywhere.", "target", name="as")
    if_: Condition | None = key("Run only if this holds. Tags test the holder.", None, name="if")
    order: Number = key("The lowest goes first, then the oldest.", 0)
    cooldown: Number | None = key("Seconds after running before it can run again.", None)
    do: Tasks = key("The tasks.")


BUILT_IN_TASKS: tuple[type[AbilityTask], ...] = (
    *(Apply, Remove, Emit, PlayCue, Activate, Cancel, Commit, Finish, Retime, Flush),
    *(Grant, Revoke, Learn, Advance, Spawn, Despawn),
    *(Copy, Move, Equip, Unequip, AddAttributeSet, RemoveAttributeSet),
    *(Group, Repeat, Each, Wait, Parallel, Race, Play, Jump, PlayRate),
)
