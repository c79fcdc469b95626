"""The Gameplay Ability System: rules in data files, run exactly in your own game loop."""

from gas.actions.records import CommandChange, MontageChange
from gas.api import AbilitySystemComponent, World
from gas.api.buffer import ActionBufferComponent, Playhead, PressHandle
from gas.definitions import (
    AbilityTask,
    AttributeSet,
    GameplayAbility,
    GameplayEffect,
    Montage,
    Number,
    Pack,
    Value,
)
from gas.errors import ContentError, GasError, Problem
from gas.loading import Content, load, loads
from gas.runtime.audience import Subscription, Trace
from gas.runtime.cues import LastingCue
from gas.runtime.custom_tasks import TaskContext
from gas.runtime.handles import AbilityHandle, CooldownStatus, EffectHandle, EffectSpec
from gas.runtime.records import (
    AbilityChange,
    ActorChange,
    AttributeChange,
    ClockChange,
    CooldownChange,
    EffectChange,
    GameplayCue,
    GameplayEvent,
    Record,
    Refused,
    TagChange,
    TriggerFired,
)
from gas.runtime.results import Reason, Refusal
from gas.runtime.snapshots import Snapshot
from gas.state import Adjustment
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
    "Montage",
    # Running a game
    "World",
    "AbilitySystemComponent",
    "Snapshot",
    "Adjustment",
    "EffectHandle",
    "EffectSpec",
    "AbilityHandle",
    "CooldownStatus",
    "Refusal",
    "Reason",
    # Actions
    "ActionBufferComponent",
    "PressHandle",
    "Playhead",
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
    "CommandChange",
    "MontageChange",
    "ActorChange",
    "ClockChange",
    "TriggerFired",
    "Refused",
    # A game's own tasks
    "AbilityTask",
    "TaskContext",
    "Number",
    "Value",
    # Mistakes
    "GasError",
    "ContentError",
    "Problem",
]
