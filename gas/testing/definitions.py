"""The keys of `[scenarios.NAME]`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from attrs import frozen

from gas.definitions.keys import Definition, Number, Tags, Unchecked, Value, Values, key
from gas.definitions.tasks import EffectEntry

OneOrMore = str | Sequence[str]


@frozen(kw_only=True)
class CastMember:
    """An actor of a scenario."""

    kind: str | None = key("A name in [actors]. By default, the name given here.", None)
    attributes: Mapping[str, Number] = key("Initial base values, in place of its own.", {})
    tags: Tags = key("Tags to add once it has spawned.", ())
    equipped: Mapping[str, Sequence[str | EffectEntry]] = key(
        "The effects to put in each slot once it has spawned.", {}
    )


@frozen(kw_only=True)
class DiceSetting:
    """Forced results. One value holds for every draw; a list is used up in order."""

    chance: bool | Number | Sequence[bool | Number] | None = key(
        "What `chance(p)` gives: true, false, or a draw from 0 to 1 that succeeds below p.", None
    )
    rolls: Number | Sequence[Number] | None = key(
        "What each die, `rand_int` and `rand` shows: a number, `min` or `max`.", None
    )
    totals: Number | Sequence[Number] | None = key(
        "What each whole `roll()` comes to, bonus included: a number, `min` or `max`.", None
    )


@frozen(kw_only=True)
class Step:
    """Time passes until `at`, one thing is done, then `expect` is checked. Each is optional."""

    at: Number | None = key("First let time pass until this many seconds.", None)
    frame: Number | None = key("First let time pass until this frame.", None)
    expect: OneOrMore = key("Formulas that must be true after the step.", ())
    within: Number | None = key("How far a number may be from the one expected.", None)

    advance: Number | None = key("Let seconds pass, or move `clock` on by this much.", None)
    advance_frames: Number | None = key("Let frames pass.", None)
    activate: str | None = key("Start an ability.", None)
    press: str | None = key("Press a command.", None)
    release: str | None = key("Let go of a command, or of an ability's input.", None)
    notify: str | None = key("Fire a notify, as the game's animation would.", None)
    open_window: str | None = key("Open a window, as the game's animation would.", None)
    close_window: str | None = key("Close a window, as the game's animation would.", None)
    end_montage: str | None = key("End this actor's montage, as the game's animation would.", None)
    give_target: str | None = key("Answer this ability's wait with `target`.", None)
    cancel: str | None = key("Cancel the abilities with this name or tag.", None)
    grant: str | None = key("Grant an ability.", None)
    revoke: str | None = key("Revoke an ability.", None)
    apply: str | None = key("Apply an effect.", None)
    remove: str | None = key("Remove the effects with this name or tag.", None)
    equip: str | None = key("Make this slot hold `effects`.", None)
    unequip: str | None = key("Empty this slot.", None)
    enter: str | None = key("Bring `target` inside the aura of this effect.", None)
    leave: str | None = key("Take `target` out of the aura of this effect.", None)
    add_attribute_set: str | None = key("Give an actor this set's attributes.", None)
    remove_attribute_set: str | None = key("Take this set's attributes away.", None)
    follow: str | None = key("Let an actor play by this priority list.", None)
    stop_following: str | None = key("Take this actor's priority list away.", None)
    emit: str | None = key("Raise an event on an actor.", None)
    broadcast: str | None = key("Send an event to the whole world.", None)
    add_tag: OneOrMore | None = key("Add tags.", None)
    remove_tag: OneOrMore | None = key("Remove tags that were added.", None)
    set: Mapping[str, Number] | None = key("Set attributes' base values.", None)
    clock_rate: Number | None = key("Set how fast an actor's time passes.", None)
    spawn: Mapping[str, str | CastMember] | None = key("More actors, as in `actors`.", None)
    despawn: str | None = key("Take an actor out of the world.", None)
    host: Values | None = key("New answers for host functions.", None)
    dice: DiceSetting | None = key("Force the dice from here on. `{}` frees them.", None)
    let: Values | None = key("Work out values now, for later formulas.", None)
    repeat: Number | None = key("Run `steps` this many times.", None)
    expect_event: str | None = key("Check the events so far with this tag.", None)
    expect_cue: str | None = key("Check the cues so far with this tag.", None)
    expect_refusal: str | None = key("Check the refusals so far of this effect or ability.", None)
    expect_tooltip: str | None = key("Check this ability's or effect's tooltip.", None)
    expect_mean: str | None = key("A comparison whose sides are averaged over `runs`.", None)

    by: str | None = key("The actor that acts or removes. By default, the first.", None)
    on: str | None = key("The actor that it happens to. By default, the first.", None)
    target: str | None = key("The actor aimed at.", None)
    source: str | None = key("The actor that causes it.", None)
    params: Values = key("Values for params and vars, each a formula.", {})
    effects: Sequence[str | EffectEntry] = key("What to put in the slot.", ())
    text: str | None = key("What the tooltip must say.", None)
    level: Number | None = key("The level of the effect, the grant or the tooltip.", None)
    stacks: Number | None = key("How many stacks.", None)
    tags: Tags = key("Tags that the event or cue carries.", ())
    clock: str | None = key("A name in [clocks].", None)
    steps: Sequence[str | Step] = key("The steps to repeat.", ())
    refused: bool | OneOrMore = key("That it is refused: true, or reasons that it gives.", False)
    outcome: str | None = key("How the press has ended by the last step.", None)
    reasons: OneOrMore = key("Reasons that the refusal or the lost press gives.", ())
    phase: Literal["burst", "start", "tick", "stack", "stop"] | None = key(
        "Only cues in this phase.", None
    )
    since: Number | None = key("Only those at or after this time.", None)
    fields: Mapping[str, Value | Sequence[Value]] = key(
        "A value picks those that have it. A list gives the value in each, in order.", {}
    )
    count: Number | None = key("Exactly how many. By default, at least one.", None)
    times: Sequence[Number] | None = key("The time of each, in order.", None)
    total: Mapping[str, Number] = key("What fields add up to.", {})


@frozen(kw_only=True)
class Scenario(Definition):
    """A test in data: actors, steps and expectations."""

    actors: Sequence[str] | Mapping[str, str | CastMember] = key(
        "Who takes part: names in [actors], or a table from your own names to them.", ()
    )
    steps: Sequence[str | Step] = key("What happens. Text is a formula that must be true.", ())
    cases: Sequence[Mapping[str, Unchecked]] = key(
        "Rows of values. The steps run once for each.", ()
    )
    host: Values = key("Answers for host functions: formulas of their params and the actors.", {})
    dice: DiceSetting | None = key("Forced results for random draws.", None)
    seed: int = key("The world's seed. Each further run adds one.", 0)
    runs: int = key("How many times to run it, for `expect_mean`.", 1)
    within: Number | None = key("How far a number may be from the one expected.", None)
    fps: float = key("Frames in a second, for `frame` and `advance_frames`.", 60)
    allow_refusals: Sequence[str] = key("Effects and abilities that the rules may refuse.", ())
