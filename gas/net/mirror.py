"""A client's world: the server's last word, with the client's prediction on top."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from attrs import Factory, define

from gas import limits, state
from gas.api import AbilitySystemComponent, World
from gas.api.world import Host
from gas.engine.actors.actor import Actor
from gas.engine.core.dice import Dice
from gas.engine.core.journal import put
from gas.engine.core.kernel import Kernel
from gas.engine.effects.active_effect import PeriodicEffect
from gas.engine.listeners.records import GameplayCue, Record
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND
from gas.errors import GasError
from gas.loading import Content
from gas.net import requests
from gas.net.changes import Changes
from gas.net.corrections import Summary, corrections, summarise
from gas.net.patches import patched
from gas.net.presenter import Presenter
from gas.net.protocol import Message
from gas.net.secrecy import EVERYONE, OWNER, Secrecy
from gas.net.summons import Summons
from gas.net.views import as_state
from gas.state import Plain
from gas.state.decode import Decoder
from gas.state.encode import frozen_record
from gas.tags import GameplayTagContainer

logger = logging.getLogger("gas.net")

_HORIZON = round(limits.NET_HORIZON * SECOND)

MakeBody = Callable[[AbilitySystemComponent], object]


class BadUpdate(GasError):
    """The server sent something that cannot be so."""


class _Guesses(Dice):
    """A roll that only the server can make is taken to come out in the middle."""

    def draw(self, actor: Actor) -> int:
        if actor._random is None:
            return 2**63
        bits = super().draw(actor)
        return 2**63 if self.keyed else bits


def _catch_up(kernel: Kernel, turned: bool) -> None:
    """Move periodic effects on to their next tick: the server sends only their beat."""
    for actor in kernel.actors.values() if turned else ():
        for each in actor._effects:  # One on a hand clock is not scheduled until it is due.
            if each.rule.clock:
                each.reschedule()
    kernel.due_now = False
    for effect in kernel.schedule:
        if (
            isinstance(effect, PeriodicEffect)
            and effect.due is not None
            and effect.due <= kernel.now
        ):
            late = reading(effect.owner, effect.rule.clock) - effect.next_tick
            missed = max(late // effect.period + 1, 0)
            put(kernel.log, effect, "next_tick", effect.next_tick + missed * effect.period)
            effect.reschedule()


@define
class _Backlog:
    """What has arrived since the last correction."""

    changed: dict[str, Plain] = Factory(dict)
    forgotten: set[str] = Factory(set)
    cues: list[list[Any]] = Factory(list)


class Mirror:
    def __init__(self, content: Content, host: Host | None, make_body: MakeBody | None) -> None:
        self.world = World(content, host=host)
        self.owned: frozenset[int] = frozenset()
        self.views: dict[str, Plain] = {}
        self.scalars: Plain = {"now": 0}
        self._kernel = kernel = self.world._kernel
        self._secrecy = Secrecy(content)
        self._make_body = make_body
        kernel.dispatcher = self._presenter = Presenter(kernel.actors, self._shows)
        kernel.dice = _Guesses()
        self._summons = Summons()
        kernel.new_actor = self._summons.new_actor
        if make_body:
            self.world.on_actor(lambda change: self._embody(change.actor))
        self._changes = Changes(self.world)
        self._known: dict[int, Actor] = {}
        self._told: dict[Actor, Summary] = {}
        self._backlog: _Backlog | None = None
        self._confirmed = 0  # the time of the server's state

    def _shows(self, record: Record) -> bool:
        own = record.actor is not None and record.actor.id in self.owned
        return self._secrecy.shows(record, OWNER if own else EVERYONE)

    def _embody(self, actor: AbilitySystemComponent) -> None:
        if self._make_body and actor.body is None and actor.alive:
            actor.body = self._make_body(actor)

    @contextmanager
    def holding_listeners(self) -> Iterator[None]:
        """Tell listeners of what is done inside only afterwards."""
        presenter = self._presenter
        was_delivering, presenter.delivering = presenter.delivering, True
        try:
            yield
        finally:
            presenter.delivering = was_delivering
        self._kernel._follow_up()

    @property
    def stale(self) -> bool:
        return self._backlog is not None

    def doubt(self) -> _Backlog:
        """Make a correction due."""
        self._backlog = self._backlog or _Backlog()
        return self._backlog

    def take(self, update: Message) -> None:
        """Note an update. Any number of them cost one correction."""
        if "player" in update:
            self.views, self.scalars, self.owned = {}, {}, frozenset()
            self._backlog = _Backlog(forgotten=set(map(str, self._known)))
        backlog = self.doubt()
        self.scalars = patched(self.scalars, update["world"])
        for key, patch in update.get("actors", {}).items():
            backlog.changed[key] = self.views[key] = patched(self.views.get(key, {}), patch)
        for key in update.get("forget", ()):
            del self.views[key]
            backlog.forgotten.add(key)
        self.owned = frozenset(update.get("owned", self.owned))
        backlog.cues += update.get("cues", ())

    def correct(self, pending: Iterable[Message], time: int) -> None:
        """Go back to the server's state, bring it up to date, and replay as far as `time`."""
        backlog, self._backlog = self.doubt(), None
        changes, told = self._changes, self._told
        affected = changes.touched()
        told.update((actor, summarise(actor)) for actor in affected)
        with self._presenter.replaying() as predicted:
            self.world.restore(changes.mark)
            written = self._overwrite(backlog)
            changes.learn([*affected, *written])
            changes.restart()
            for actor in written:
                self._embody(actor)
            for message in pending:
                self._replay(message)
            self.advance(time, logging.DEBUG)
        affected |= dict.fromkeys(written) | changes.touched()
        confirmed = [self._cue(*plain) for plain in backlog.cues]
        for key in filter(str.isdecimal, backlog.forgotten - self.views.keys()):
            self._known.pop(int(key), None)
        self._announce(
            affected, self._presenter.ledger.unplayed(confirmed, predicted, time / SECOND)
        )

    def _overwrite(self, backlog: _Backlog) -> list[Any]:
        gone, turns = self._take_out_strangers(backlog), self._kernel._turns
        try:
            actors = [as_state(view, self.views) for view in backlog.changed.values()]
            for each in actors:
                if predicted := self._summons.take(each["id"], each["kind"]):
                    self._known[predicted.id] = predicted
            self._summons.forget(self.scalars["spawned"])
        except (LookupError, TypeError, AttributeError) as error:
            raise BadUpdate(f"an update is damaged: {error!r}") from None
        written = self._write(self.scalars | {"seed": 0, "actors": actors})
        self._kernel.operate(_catch_up, self._kernel, turns != self._kernel._turns)
        self._confirmed = self._kernel.now
        return gone + written

    def _take_out_strangers(self, backlog: _Backlog) -> list[Actor]:
        """After a gap, an actor may be long gone, or its id may belong to another kind."""
        strangers = [
            actor
            for key in backlog.forgotten
            if key.isdecimal() and (actor := self._known.get(int(key)))
            if backlog.changed.get(key, {}).get("kind") != actor._kind.name
        ]
        gone = [actor for actor in strangers if actor._alive]
        if gone:
            records = [frozen_record(state.Encoder().actor(actor)) for actor in gone]
            self._write(state.encode_scalars(self._kernel) | {"actors": records})
        for actor in strangers:
            if str(actor.id) in backlog.changed:
                del self._known[actor.id]
        return gone

    def _write(self, plain: Plain) -> list[Actor]:
        try:
            return state.overwrite(self._kernel, plain, AbilitySystemComponent, self._known)
        except GasError as error:
            raise BadUpdate(str(error)) from None

    def _replay(self, message: Message) -> None:
        self.advance(message["at"], logging.DEBUG)
        order = requests.read_order(self.world, message)
        if order and order.actor.id in self.owned:
            with suppress(GasError):  # The server will answer for it.
                requests.carry_out(self.world, order)

    def advance(self, time: int, level: int = logging.WARNING) -> None:
        time = min(time, self._confirmed + _HORIZON)
        try:
            self.world.advance_to(max(time, self._kernel.now) / SECOND)
        except GasError as error:  # A formula may fail on the blank that stands for a secret.
            logger.log(level, "while predicting: %s", error)

    def _cue(self, time: float, target: int, tag: str, source: int, *rest: Any) -> GameplayCue:
        magnitude, tags, params = rest
        decoder = Decoder(self._kernel, AbilitySystemComponent, self._known)
        try:
            about = decoder.actor(source), magnitude, GameplayTagContainer(decoder.rules.tags, tags)
            return GameplayCue(
                time, decoder.actor(target), tag, "burst", *about, decoder.values(params)
            )
        except GasError as error:
            raise BadUpdate(str(error)) from None

    def _announce(self, affected: dict[Actor, None], cues: list[GameplayCue]) -> None:
        records: list[Record] = []
        for actor in affected:
            old, new = self._told.pop(actor, Summary()), summarise(actor)
            if new.alive:
                self._told[actor] = new
            if actor._subscribed_topics and old != new:
                records += corrections(actor, old, new)
        with self._kernel.passing_time("tick"):
            assert self._kernel.errors is not None
            self._presenter.announce([*records, *cues], self._kernel.errors)
            if self._presenter.cues.lasting:
                self._presenter.lasting_cues.follow(affected)
