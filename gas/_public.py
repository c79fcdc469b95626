"""The names that `gas` itself offers."""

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
from gas.engine.abilities.custom_tasks import TaskContext
from gas.engine.abilities.handles import AbilityHandle, CooldownStatus
from gas.engine.abilities.status import AbilityStatus
from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.actors.owned_tags import OwnedTags
from gas.engine.core.causes import Cause
from gas.engine.core.results import Allowed, Reason, Refusal
from gas.engine.core.snapshots import Snapshot
from gas.engine.effects.handles import EffectHandle, EffectSpec
from gas.engine.listeners.cues import LastingCue
from gas.engine.listeners.records import (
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
from gas.engine.listeners.subscriptions import Subscription
from gas.engine.listeners.trace import Trace
from gas.errors import ContentError, GasError, Problem
from gas.loading import Content, load, loads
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
    "AbilityStatus",
    "CooldownStatus",
    "Allowed",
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
    "OwnedTags",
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
    "Cause",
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
