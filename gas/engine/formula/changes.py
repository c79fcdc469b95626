"""The keys by which a live formula watches an actor. An attribute's key is its name."""

from typing import Final

from gas.engine.formula.usage import COMPUTED

ANY_CHANGE: Final = "*"
EFFECTS_CHANGE: Final = "*effects"
ABILITIES_CHANGE: Final = "*abilities"  # grants, runs, blocks and cooldowns
LAYOUT_CHANGE: Final = "*attributes"  # which attributes it has
LIFE_CHANGE: Final = "*life"
ROSTER_CHANGE: Final = "*actors"  # watched on the world: an actor has come or gone


def tag_key(tag: str) -> str:
    """The key for a tag's count."""
    return "#" + tag


def watched_part(key: str) -> tuple[str, str]:
    """The kind and name of the part of an actor's state that a key stands for."""
    if key == ANY_CHANGE:  # Only a tag that a formula gives is watched so.
        return "tag", COMPUTED
    kind = {"#": "tag", "*": "state"}.get(key[0])
    return (kind, key[1:]) if kind else ("attribute", key)
