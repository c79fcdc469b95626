"""Frozen classes that mirror content files. They hold what was written and do nothing."""

from gas.definitions.abilities import Cooldown, GameplayAbility
from gas.definitions.actions import Command, Montage, Moveset, Notify, Route, Section, Window
from gas.definitions.attributes import Attribute, AttributeSet, Modifier
from gas.definitions.effects import (
    AbilityGrant,
    Aura,
    EffectRate,
    GameplayEffect,
    Stacking,
    Strongest,
)
from gas.definitions.keys import Condition, Number, Value
from gas.definitions.pack import (
    Actor,
    Clock,
    Curve,
    Event,
    Formula,
    HostFunction,
    Pack,
    StartingEffect,
)
from gas.definitions.priorities import Priority, PriorityList
from gas.definitions.tasks import AbilityTask, Cue, EffectQuery, Trigger

__all__ = [
    "AbilityGrant",
    "AbilityTask",
    "Actor",
    "Attribute",
    "AttributeSet",
    "Aura",
    "Clock",
    "Command",
    "Condition",
    "EffectRate",
    "Cooldown",
    "Cue",
    "Curve",
    "EffectQuery",
    "Event",
    "Formula",
    "GameplayAbility",
    "GameplayEffect",
    "HostFunction",
    "Modifier",
    "Montage",
    "Moveset",
    "Notify",
    "Number",
    "Pack",
    "Priority",
    "PriorityList",
    "Route",
    "Section",
    "Stacking",
    "StartingEffect",
    "Strongest",
    "Trigger",
    "Value",
    "Window",
]
