"""Why things are as they are: records as lines, and values traced to their causes."""

from gas.explain.attributes import AttributeExplanation, Bound
from gas.explain.effects import EffectExplanation, EffectInstance
from gas.explain.events import EventExplanation
from gas.explain.modifiers import ModifierShare
from gas.explain.presses import PressExplanation
from gas.explain.priorities import PriorityListExplanation
from gas.explain.refusals import Obstacle, RefusalExplanation
from gas.explain.stats import StatExplanation
from gas.explain.subjects import explain
from gas.explain.tags import Grant, TagExplanation
from gas.explain.timelines import describe, timeline
from gas.explain.wording import Explanation

__all__ = [
    "AttributeExplanation",
    "Bound",
    "EffectExplanation",
    "EffectInstance",
    "EventExplanation",
    "Explanation",
    "Grant",
    "ModifierShare",
    "Obstacle",
    "PressExplanation",
    "PriorityListExplanation",
    "RefusalExplanation",
    "StatExplanation",
    "TagExplanation",
    "describe",
    "explain",
    "timeline",
]
