"""Packs of any size, written to files as a designer would keep them."""

from __future__ import annotations

from pathlib import Path

_SHARED = """
[tags]
"School.Burning" = "On fire."
"Cue.School" = "A glow."
"School.Silenced" = "Cannot cast."

[attribute_sets.Scholar]
Health = { initial = 1000, min = 0 }
Mana = { initial = 100, min = 0, max = 100 }
Power = 20
Armor = 25
"""

# Five definitions. The numbers differ from school to school, so no two compile to the same code.
_SCHOOL = """
[effects.hit_{n}]
modifiers = [{{ attribute = "Health", add = "-(source.Power + {n}) * 100 / (100 + target.Armor)" }}]

[effects.burn_{n}]
duration = 6.{n}
period = 2
vars = {{ heat = "0.{n} * source.Power" }}
tick_modifiers = [{{ attribute = "Health", add = "-heat" }}]
grants = ["School.Burning"]
stacking = {{ limit = 3 }}

[effects.guard_{n}]
duration = 10.{n}
modifiers = [{{ attribute = "Armor", add = {n} }}]

[abilities.spell_{n}]
blocked_by = ["School.Silenced"]
cost = {{ Mana = 30 }}
cooldown = 5.{n}
tasks = [
  {{ wait = 0.5 }},
  {{ apply = "hit_{n}" }},
  {{ apply = "burn_{n}" }},
  {{ apply = "guard_{n}", on = "owner" }},
]

[actors.mage_{n}]
attribute_sets = ["Scholar"]
abilities = ["spell_{n}"]
"""
PER_SCHOOL, SCHOOLS_PER_FILE = 5, 20


def schools(definitions: int) -> str:
    """The text of a pack with so many effects, abilities and actors."""
    numbers = range(1, definitions // PER_SCHOOL + 1)
    return _SHARED + "".join(_SCHOOL.format(n=n) for n in numbers)


def write_pack(folder: Path, definitions: int) -> Path:
    """Effects, abilities and actors, a hundred to a file."""
    folder.mkdir(parents=True)
    (folder / "shared.toml").write_text(_SHARED)
    numbers = range(1, definitions // PER_SCHOOL + 1)
    for first in range(0, len(numbers), SCHOOLS_PER_FILE):
        text = "".join(_SCHOOL.format(n=n) for n in numbers[first : first + SCHOOLS_PER_FILE])
        (folder / f"schools_{first}.toml").write_text(text)
    return folder
