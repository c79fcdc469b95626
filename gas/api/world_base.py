"""Making a world, and the fields that it has."""

from __future__ import annotations

import logging
import weakref
from collections.abc import Callable, Mapping

from gas import state
from gas.api.component import AbilitySystemComponent
from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.rules import ActorRule
from gas.engine.core.kernel import Kernel
from gas.engine.core.values import checked_seed
from gas.errors import GasError, shown
from gas.loading import Content
from gas.loading.content import checked_content
from gas.state import Adjustment
from gas.state.roster import Roster
from gas.state.specs import Specs

Host = Mapping[str, Callable[..., object]]

logger = logging.getLogger("gas")


def checked_host(content: Content, host: Host | None) -> Host:
    checked_content(content)
    if not isinstance(host, Mapping | None):
        raise GasError(f"host must be a dict of functions, not {shown(host)}")
    for name, function in (host or {}).items():
        content._rules.host.named(name)
        if not callable(function):
            raise GasError(f"the host function {name!r} is {shown(function)}, not a function")
    return host or {}


def new_component(kernel: Kernel, kind: ActorRule, source: Actor | None) -> AbilitySystemComponent:
    return blank(kernel, AbilitySystemComponent(), kind, kernel.spawned + 1)


class WorldBase:
    """The fields of a world, which each group of its methods builds on."""

    __slots__ = (
        *("_kernel", "_content", "_adjustments", "_reloaded"),
        *("_specs", "_roster", "_checksum_cache", "_despawned"),
    )

    def __init__(self, content: Content, seed: int | str = 0, host: Host | None = None) -> None:
        host = checked_host(content, host)
        self._content = content
        self._kernel = Kernel(content._rules, checked_seed(seed), host)
        self._kernel.new_actor = new_component
        self._kernel.world = lambda: self
        self._adjustments: tuple[Adjustment, ...] = ()
        self._reloaded = False
        self._specs: Specs = {}
        self._roster = Roster()
        self._checksum_cache: state.checksums.Checksums | None = None
        # Those that were loaded, so that a copied game and its world hold the same objects.
        self._despawned = weakref.WeakValueDictionary[int, Actor]()

    @property
    def adjustments(self) -> tuple[Adjustment, ...]:
        """What the latest load, reload or import could not carry over as it was."""
        return self._adjustments

    @property
    def specs(self) -> Specs:
        """The specs that were in the save that this world was loaded from, by their names."""
        return self._specs

    @property
    def _checksums(self) -> state.checksums.Checksums:
        self._checksum_cache = self._checksum_cache or state.checksums.Checksums()
        return self._checksum_cache

    def _log_adjustments(self) -> None:
        for adjustment in self._adjustments:
            logger.warning("%s", adjustment)

    def _host(self) -> Host:
        declared = self._kernel.rules.host
        return {name: each for name, each in self._kernel.host.items() if name in declared}
