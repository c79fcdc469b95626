"""Abilities."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from gas._classes import frozen
from gas.definitions.keys import Condition, Number, Parameterised, Tags, Visibility, key
from gas.definitions.tasks import Abilities, Cue, Tasks, Trigger


@frozen(kw_only=True)
class Cooldown:
    """Time before an ability can be used again."""

    time: Number = key("Seconds for one charge to come back.")
    charges: Number = key("Uses that can be stored.", 1)
    parallel: int = key("How many charges recharge side by side.", 1)
    tag: str | None = key(
        "Abilities with this tag share it. The owner has the tag while no charge is left.", None
    )
    recovery: Number | None = key("How fast charges come back: 2 is twice as fast. Live.", None)
    clock: str | None = key("The clock that it runs on. By default the ability's.", None)


@frozen(kw_only=True)
class ClientChoice:
    """The values that a client may send as a param. Give one key."""

    tag: str | None = key("This tag, or any below it.", None)
    effect: Abilities | None = key(
        "The name of an effect that this name, tag or query picks.", None
    )
    ability: Abilities | None = key("The name of an ability that it picks, likewise.", None)
    whole: Sequence[float] | None = key("A whole number in the range [low, high].", None)


FromClient = Mapping[str, Sequence[float] | Literal["boolean", "actor"] | ClientChoice]
"""By param: `[low, high]`, `boolean`, `actor` or a table such as `{ tag = "Parent" }`."""


@frozen(kw_only=True)
class GameplayAbility(Parameterised):
    """Something that an actor can do."""

    tags: Tags = key("Tags that describe the ability.", ())
    requires: Condition | None = key("The owner must have these tags (all).", None)
    blocked_by: Condition | None = key("The owner must have none of these tags.", None)
    target_requires: Condition | None = key("The target must have these tags (all).", None)
    target_blocked_by: Condition | None = key("The target must have none of these tags.", None)
    if_: Condition | None = key("Start only if this holds.", None, name="if")
    cost: Mapping[str, Number] = key("Amounts taken from the owner's attributes.", {})
    cooldown: Number | Cooldown | Sequence[Number | Cooldown] | None = key(
        "Seconds, a table, or a list of these.", None
    )
    clock: str | None = key("`world`, or a name in [clocks]. By default the owner's.", None)
    grants: Tags = key("Tags that the owner has while the ability runs.", ())
    blocks: Abilities | None = key("Abilities that cannot start while this one runs.", None)
    cancels: Abilities | None = key("Abilities to cancel when this one starts.", None)
    interrupted_by: Condition | None = key("End, or refuse to start, when this holds (any).", None)
    cancellable: bool = key("Whether `cancels` and `cancel` by tag can end it.", True)
    instancing: Literal["single", "retrigger", "parallel"] = key(
        "A second activation is refused, replaces the first, or runs beside it.", "single"
    )
    passive: bool = key("Run by itself whenever it is granted and its requirements hold.", False)
    activated_by: Tags = key("Start when the owner hears this event or gains this tag.", ())
    cues: Sequence[str | Cue] = key("Cues that last while the ability runs.", ())
    triggers: Sequence[Trigger] = key("Tasks that react to events while the ability runs.", ())
    tasks: Tasks = key("What the ability does. It ends when they do.", ())
    on_end: Tasks = key("Tasks for when it ends. `reason` says why.", ())
    from_client: FromClient = key("The only params that a client may send, with their limits.", {})
    visible_to: Visibility = key("Who is sent it in a networked game.", "everyone")
