"""The formula functions for angles and distances. Angles are in radians."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from gas.engine.core.helpers import HELPERS, helper
from gas.engine.formula.functions import Nodes, function, numbers
from gas.engine.formula.scope import NUMBER, Term

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

HELPERS.update(sin=math.sin, cos=math.cos, atan2=math.atan2)
HELPERS.update(radians=math.radians, degrees=math.degrees)


@helper
def hypot(x: float, y: float, z: float = 0.0) -> float:
    """Each step is exactly rounded, so every platform and version of Python agrees."""
    return math.sqrt(x * x + y * y + z * z)


@function(sin="angle", cos="angle", atan2="y, x", hypot="x, y, [z]")
@function(radians="degrees", degrees="radians")
def _geometry(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"{name}({numbers(t, nodes)})", NUMBER)
