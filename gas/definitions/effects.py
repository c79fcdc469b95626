"""Effects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from gas._classes import frozen
from gas.definitions.attributes import Modifier
from gas.definitions.keys import Condition, Number, Parameterised, Tags, Values, Visibility, key
from gas.definitions.tasks import Abilities, Cue, Effects, Tasks, Trigger


@frozen(kw_only=True)
class Stacking:
    """Further applications join one instance."""

    by: str | Sequence[str] = key(
        "What an application must share to join: `target`, `source`, `level`, a param or a var.",
        "target",
    )
    limit: Number = key("The most stacks, or `infinite`.", 1)
    if_: Condition | None = key(
        "Refuse a further application unless this holds. `this` is the existing instance.",
        None,
        name="if",
    )
    merge: Values = key(
        "The `level`, `source` or vars to keep, from the new ones and those of `this`.", {}
    )
    refresh: Number = key("The new time left, from `duration` and `remaining`.", "duration")
    reset_period: bool = key("A further application restarts the period.", False)
    tick: bool | None = key(
        "A further application ticks. By default, only with `reset_period` and `tick_on_apply`.",
        None,
    )
    expire: Literal["all", "one", "each"] = key(
        "`one` drops a stack and restarts the timer. `each` gives every stack its own timer.", "all"
    )
    overflow: Literal["refresh", "refuse", "clear"] = key(
        "At the limit an application refreshes, is refused, or removes the stack.", "refresh"
    )
    on_overflow: Tasks = key("Tasks for an application at the limit.", ())


@frozen(kw_only=True)
class Strongest:
    """Only the strongest instances are active. The rest are inhibited, and still expire."""

    by: Number = key("A live formula for an instance's strength. The oldest wins ties.")
    count: int = key("How many are active.", 1)
    group: str | None = key("Compete with every effect that names the same group.", None)


@frozen(kw_only=True)
class Aura:
    """Keeps an effect on each actor that is inside. A timed effect's time starts on leaving."""

    apply: str = key("The lasting effect.")
    to: str | None = key(
        "Who is inside: a live formula, or one call of a host function. Without it, the game says.",
        None,
    )
    if_: Condition | None = key("A live test of each `target` that is inside.", None, name="if")
    params: Values = key("Live values for the effect's params and vars.", {})
    level: Number = key("The effect's level, which is live.", "level")
    source: str | None = key("The actor to credit. By default `source`.", None)


@frozen(kw_only=True)
class EffectRate:
    """A factor on the `rate` of the holder's other effects."""

    of: Effects = key("The effects: a name, tags, a query or a formula.")
    rate: Number = key("A live factor on their durations and periods. 0 pauses them.")


@frozen(kw_only=True)
class AbilityGrant:
    """An ability given to an actor."""

    ability: str = key("The ability.")
    level: Number | None = key(
        "Its level, or a formula of the effect's `level`. By default that level, or 1.", None
    )
    on_revoke: Literal["cancel", "finish", "keep"] = key(
        "When the effect goes: cancel the ability, let runs finish, or leave it granted.", "cancel"
    )


@frozen(kw_only=True)
class GameplayEffect(Parameterised):
    """A change to an actor: instant, timed or infinite."""

    duration: Number | None = key("Seconds, or `infinite`. Without it the effect is instant.", None)
    clock: str | None = key(
        "`world`, a name in [clocks], or `source.` and such a name. By default the holder's.", None
    )
    rate: Number | None = key(
        "How fast its duration and period run: 2 is twice as fast, 0 pauses. Live.", None
    )
    period: Number | None = key("Seconds between ticks, read again at each.", None)
    tick_on_apply: bool = key("Add a tick at the start.", False)
    partial_tick: bool | Literal["always"] = key(
        "Add a smaller tick for an unfinished period: at expiry, or `always` when it stops.", False
    )
    period_on_resume: Literal["keep", "restart", "tick"] = key(
        "When it resumes: keep its old rhythm, restart the period, or tick and restart it.", "keep"
    )
    modifiers: Sequence[Modifier] = key(
        "They change base values if the effect is instant, or else current values.", ()
    )
    tick_modifiers: Sequence[Modifier] = key("They change base values on each tick.", ())
    clock_rate: Number | None = key(
        "How fast the holder's clock runs: 0.5 is half speed, 0 stops it. Live.", None
    )
    tags: Tags = key("Tags that describe the effect.", ())
    grants: Tags = key("Tags that the holder has while the effect is active.", ())
    requires: Condition | None = key("The target must have these tags (all).", None)
    blocked_by: Condition | None = key("The target must have none of these tags.", None)
    if_: Condition | None = key("Apply only if this holds.", None, name="if")
    active_while: Condition | None = key("The effect is inhibited unless this holds (all).", None)
    ends_when: Condition | None = key("End, or refuse to apply, when this holds (any).", None)
    removes: Effects | None = key("Effects to remove when this one is applied.", None)
    immune_to: Effects | None = key("Effects that are refused while this one is active.", None)
    suppresses: Effects | None = key("Effects that are inhibited while this one is active.", None)
    effect_rates: Sequence[EffectRate] = key("Speed up or slow other effects while active.", ())
    aura: Aura | None = key("An effect that it keeps on other actors while active.", None)
    abilities: Sequence[str | AbilityGrant] = key("Abilities granted while active.", ())
    blocks: Abilities | None = key("Abilities that cannot start while this is active.", None)
    cancels: Abilities | None = key("Abilities to cancel when this becomes active.", None)
    stacking: Stacking | None = key(
        "How further applications join it. Without this, each is a separate instance.", None
    )
    strongest: Strongest | None = key("Keep only the strongest instances active.", None)
    cues: Sequence[str | Cue] = key("One-shot if the effect is instant, or else lasting.", ())
    triggers: Sequence[Trigger] = key("Tasks that react to events while the effect is active.", ())
    on_apply: Tasks = key("Tasks for each successful application.", ())
    on_tick: Tasks = key("Tasks for each tick, after `tick_modifiers`.", ())
    on_end: Tasks = key("Tasks for when the instance ends. `reason` says why, and `by` who.", ())
    visible_to: Visibility = key("Who is sent it in a networked game.", "everyone")
