"""The Gameplay Ability System: rules in data files, run exactly in your own game loop."""

from gas.api import AbilitySystemComponent, World
from gas.definitions import (
    AbilityTask,
    AttributeSet,
    GameplayAbility,
    GameplayEffect,
    Number,
    Pack,
    Value,
)
from gas.errors import ContentError, GasError
from gas.loading import Content, load, loads
from gas.runtime.audience import Subscription, Trace
from gas.runtime.cues import LastingCue
from gas.runtime.custom_tasks import TaskContext
from gas.runtime.handles import AbilityHandle, EffectHandle, EffectSpec
from gas.runtime.records import (
    AbilityChange,
    AttributeChange,
    CooldownChange,
    EffectChange,
    GameplayCue,
    GameplayEvent,
    Record,
    Refused,
    TagChange,
)
from gas.runtime.results import Refusal
from gas.runtime.snapshots import Snapshot
from gas.tags import GameplayTag, GameplayTagContainer, TagQuery

__all__ = [
    # Content
    "load",
    "loads",
    "Content",
    "Pack",
    "AttributeSet",
    "GameplayEffect",
    "GameplayAbility",
    # Running a game
    "World",
    "AbilitySystemComponent",
    "Snapshot",
    "EffectHandle",
    "EffectSpec",
    "AbilityHandle",
    "Refusal",
    # Tags
    "GameplayTag",
    "GameplayTagContainer",
    "TagQuery",
    # Observing
    "Subscription",
    "Trace",
    "LastingCue",
    "Record",
    "GameplayCue",
    "GameplayEvent",
    "AttributeChange",
    "TagChange",
    "EffectChange",
    "AbilityChange",
    "CooldownChange",
    "Refused",
    # A game's own tasks
    "AbilityTask",
    "TaskContext",
    "Number",
    "Value",
    # Mistakes
    "GasError",
    "ContentError",
]
