"""Hierarchical tags: the declared set, containers and queries."""

from gas.tags.container import GameplayTagContainer, TagMatcher
from gas.tags.query import TagQuery
from gas.tags.registry import GameplayTag, TagRegistry, lineage_of, name_fault

__all__ = [
    "GameplayTag",
    "GameplayTagContainer",
    "TagMatcher",
    "TagQuery",
    "TagRegistry",
    "lineage_of",
    "name_fault",
]
