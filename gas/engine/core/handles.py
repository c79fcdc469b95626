"""What callers keep: views of an effect or a run that stay safe to use after it has ended."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar, Literal

from gas.engine.core.fields import Value
from gas.engine.core.results import Reason
from gas.engine.effects.references import values_for_game
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.core.active_rule import ActiveRule


class Handle:
    """Always truthy, since it stands for a success. `active` says whether the thing still runs."""

    __slots__ = ("_instance",)
    _instance: ActiveRule
    reasons: ClassVar[tuple[Reason, ...]] = ()

    if TYPE_CHECKING:

        def __bool__(self) -> Literal[True]:
            ...

    @property
    def name(self) -> str:
        """The name of its definition."""
        return self._instance.rule.name

    @property
    def id(self) -> int | None:
        """As in the records that listeners get. Unique within its actor."""
        return self._instance.id or None

    @property
    def active(self) -> bool:
        """Whether it has yet to end."""
        return bool(self._instance.state)

    @property
    def level(self) -> float:
        return self._instance.level

    @property
    def vars(self) -> Mapping[str, Value]:
        """Its params, vars and lasting locals, as they are now. An effect is given as a handle."""
        return MappingProxyType(values_for_game(self._instance.vars))

    def _as_value(self, what: str) -> Value:
        """What formulas hold when the game passes this handle as `what`."""
        raise GasError(f"{what} is a run of {self.name}, which a formula cannot hold")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and other._instance is self._instance

    def __hash__(self) -> int:
        return id(self._instance)

    def __repr__(self) -> str:
        return f"<{self._instance!r}>" if self.active else f"<{self.name}, ended>"
