"""Following secrets through a pack: which vars hold them, and which visible things rest on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from gas.engine.formula.usage import Ref
from gas.errors import Path
from gas.loading import Content
from gas.net.secrets.definition_flows import find_flows
from gas.net.secrets.flows import EITHER, Flow, Place, Secret, Shown, Source
from gas.net.secrets.levels import EVERYONE, SERVER, Level, Levels
from gas.net.secrets.secrecy import Secrecy


def _same_actor(source: Source, sink: Place | Shown) -> bool:
    if isinstance(source, Place) and isinstance(sink, Place) and source.kind == sink.kind:
        return source.kind == "ability" or source[:2] == sink[:2] and source.kind == "effect"
    if sink.whose == EITHER:
        return source.whose in ("owner", "source")
    return source.whose == sink.whose and sink.whose in ("owner", "source", "target")


class _Spread:
    """The level that each place comes to, from the secrets that `counts` accepts."""

    def __init__(self, flows: list[Flow], counts: Callable[[Secret, Flow], bool]) -> None:
        self._flows, self._counts = flows, counts
        self.places: Levels[Place] = Levels()
        self._names: dict[Place, str] = {}  # the secret that each one holds
        readers: dict[Source, list[Flow]] = {}
        pending = [flow for flow in flows if isinstance(flow.sink, Place)]
        for flow in pending:
            for source in flow.sources:
                readers.setdefault(source, []).append(flow)
        while pending:
            flow = pending.pop()
            assert isinstance(flow.sink, Place)
            level, name = self._worst(flow, with_presence=False)
            if self.places.raise_to(flow.sink, level):
                self._names[flow.sink] = name
                pending += readers.get(flow.sink, ())

    def _worst(self, flow: Flow, with_presence: bool) -> tuple[Level, str]:
        """One actor's secret is for no client once it may be with another actor."""
        worst = EVERYONE, ""
        for source in flow.sources:
            if isinstance(source, Place):
                level, name = self.places[source], self._names.get(source, "")
            elif self._counts(source, flow) and (with_presence or source.kind != "presence"):
                level, name = source.level, source.name
            else:
                continue
            if level and (flow.crosses or not _same_actor(source, flow.sink)):
                level = SERVER
            if level > worst[0]:
                worst = level, name
        return worst

    def exposed(self) -> Iterator[tuple[Path, Shown, Level, str]]:
        for flow in self._flows:
            if isinstance(flow.sink, Shown):
                level, name = self._worst(flow, with_presence=True)
                if level > flow.sink.level:
                    yield flow.path, flow.sink, level, name


def _is_value(secret: Secret, flow: Flow) -> bool:
    return secret.kind == "value"


def _unknown_to_whoever_acts(secret: Secret, flow: Flow) -> bool:
    acting = "owner" if flow.path[0] in ("abilities", "montages") else "source"
    return secret.kind == "value" and (secret.level == SERVER or secret.whose != acting)


class Taint:
    """It may take more to be secret than is, but never less."""

    def __init__(self, secrecy: Secrecy) -> None:
        usage = secrecy.content.usage.values()
        needed = secrecy.names or any(Ref("function", "secret") in each.reads for each in usage)
        self._flows = find_flows(secrecy) if needed else []

    @cached_property
    def places(self) -> Levels[Place]:
        """The vars, params, locals and event fields that hold something hidden."""
        return _Spread(self._flows, lambda secret, flow: True).places

    @cached_property
    def derived(self) -> Levels[str]:
        """The attributes whose own formulas read something hidden."""
        own = [flow for flow in self._flows if flow.path[0] == "attribute_sets"]
        return self._attributes(_Spread(own, _is_value))

    @cached_property
    def written(self) -> Levels[str]:
        """The attributes that some formula changes by a hidden amount."""
        return self._attributes(_Spread(self._flows, _is_value))

    @cached_property
    def written_blindly(self) -> Levels[str]:
        """Those of them where even the player who acts may not know the amount."""
        return self._attributes(_Spread(self._flows, _unknown_to_whoever_acts))

    @staticmethod
    def _attributes(spread: _Spread) -> Levels[str]:
        return Levels(
            (shown.attribute, level) for _, shown, level, _ in spread.exposed() if shown.attribute
        )

    def warnings(self) -> Iterator[tuple[Path, str]]:
        for path, shown, _, name in _Spread(self._flows, lambda s, _: s.kind != "roll").exposed():
            yield path, (
                f"this gives away {name}: {shown.what} depends on it, and is sent to "
                f"players who may not see {name}"
            )


def exposures(content: Content) -> list[tuple[Path, str]]:
    """Each place where the content's own rules put a secret in plain view, with a warning."""
    return list(dict(Taint(Secrecy(content)).warnings()).items())
