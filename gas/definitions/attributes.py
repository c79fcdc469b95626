"""Attributes and the modifiers that change them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from attrs import evolve, field

from gas._classes import frozen
from gas.definitions.keys import (
    Condition,
    Display,
    Extendable,
    Number,
    TagTest,
    Visibility,
    display_key,
    key,
    takes_other_keys,
)

Reduction = Literal["sum", "product", "max", "min"]

DEFAULT_CHANNELS: Mapping[str, Reduction] = {
    "add": "sum",
    "percent": "sum",
    "multiply": "product",
    "add_final": "sum",
}
DEFAULT_COMBINE = "(base + add) * (1 + percent / 100) * multiply + add_final"


@frozen(kw_only=True)
class Attribute:
    """One number of an actor."""

    initial: Number | None = key("The base value on spawning. By default 0.", None)
    derived: Number | None = key("A live formula that is the base. It cannot be written.", None)
    min: Number | None = key("A live lower bound on base and current.", None)
    max: Number | None = key("A live upper bound on base and current.", None)
    keeps_share: bool = key("When `max` moves, the base keeps its share of it.", False)
    meta: str | None = key("Hold nothing: adding emits this event with `amount`.", None)
    channels: Mapping[str, Reduction] = key("More channels, and how each is reduced.", {})
    combine: str = key("The current value, from `base` and the channels.", DEFAULT_COMBINE)
    visible_to: Visibility = key("Who is sent it in a networked game.", "everyone")
    description: str = key("Text for people. The rules ignore it.", "")
    display: Display = display_key()

    def is_like(self, other: Attribute) -> bool:
        """Whether the two follow the same rules, so that an actor can take them as one."""
        first, second = (
            evolve(each, initial=each.initial or 0.0, description="") for each in (self, other)
        )
        return first == second


@takes_other_keys
@frozen(kw_only=True)
class AttributeSet(Extendable):
    """Attributes that actors take together. In a file, each other key is an attribute."""

    visible_to: Visibility = key("Hides all of its attributes in a networked game.", "everyone")
    attributes: Mapping[str, Number | Attribute] = field(
        factory=dict,
        metadata={"doc": "An initial value, a formula (derived), or a table.", "rest": True},
    )


@takes_other_keys
@frozen(kw_only=True)
class Modifier:
    """A change to an attribute, or to a stat of abilities and effects. Other keys name channels."""

    attribute: str | None = key("The attribute to change.", None)
    of: Number | TagTest | None = key(
        "Instead of `attribute`: the abilities and effects to change, by name, tag or query."
        " `*` is all of them.",
        None,
    )
    stat: Number | None = key(
        "With `of`: a var's name, `level`, `cost.<Attribute>`, `cooldown`, `charges`, `duration`,"
        " `period` or `stack_limit`.",
        None,
    )
    only: Number | None = key(
        "With `of`: a name or tag, or a formula that gives one, to narrow what it picks.", None
    )
    amounts: Mapping[str, Number] = field(
        factory=dict,
        metadata={"doc": "The amount for this channel, or for `override`.", "rest": True},
    )
    if_: Condition | None = key("Count only while this holds.", None, name="if")
    for_: TagTest | None = key("Count only when read for these tags (all).", None, name="for")
    priority: Number = key("Among overrides the highest wins, then the newest.", 0)
    per_stack: bool = key("Whether the amount scales with stacks.", True)

    def __attrs_post_init__(self) -> None:
        # An attribute may have channels of its own that are named `of`, `stat` and `only`.
        for name in ("of", "stat", "only") if self.attribute is not None else ():
            if isinstance(amount := getattr(self, name), int | float | str):
                object.__setattr__(self, "amounts", {**self.amounts, name: amount})
                object.__setattr__(self, name, None)
