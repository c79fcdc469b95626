"""The keys by which a live formula watches an actor. An attribute's key is its name."""

from typing import Final

ANY_CHANGE: Final = "*"
EFFECTS_CHANGE: Final = "*effects"
ABILITIES_CHANGE: Final = "*abilities"  # grants, runs, blocks and cooldowns
LIFE_CHANGE: Final = "*life"
ROSTER_CHANGE: Final = "*actors"  # watched on the world: an actor has come or gone


def tag_key(tag: str) -> str:
    """The key for a tag's count."""
    return "#" + tag
