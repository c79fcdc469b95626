"""A client's world: the server's last word, with the client's prediction on top."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from gas import limits
from gas.api import AbilitySystemComponent, World
from gas.api.world import Host
from gas.engine.core.error_locations import is_placed
from gas.engine.core.results import Reason
from gas.engine.listeners.records import AttributeChange, GameplayCue, Record
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import Actor, buffer_of, is_alive, kernel_of, kind_of, topics_of, values_of
from gas.errors import GasError
from gas.loading import Content, load
from gas.net import requests
from gas.net.predicting.cue_ledger import Caused
from gas.net.predicting.inbox import Backlog, BadUpdate, Inbox, as_state
from gas.net.predicting.presenter import Presenter
from gas.net.protocol import Message
from gas.net.secrets.levels import OWNER, Level
from gas.net.secrets.secrecy import Secrecy
from gas.net.secrets.taint import Taint
from gas.state import Plain
from gas.state.replication.corrections import Summary, corrections, summarise
from gas.state.replication.replica import UNSEEN, Replica
from gas.state.replication.timers import Activity, Timer, activities
from gas.state.replication.writes import Writes
from gas.tags import GameplayTagContainer

logger = logging.getLogger("gas.net")

_NUMBERS = re.compile(r"\d+")

MakeBody = Callable[[AbilitySystemComponent], object]


class Mirror:
    """`confirmed` is the time of the server's state. It plays at most `horizon` past that."""

    def __init__(self, content: Content, host: Host | None, make_body: MakeBody | None) -> None:
        self.world = World(content, host=host)
        self.inbox = Inbox()
        self.confirmed, self.horizon = 0, round(limits.NET_HORIZON * SECOND)
        self._kernel = kernel = kernel_of(self.world)
        self._make_body = make_body
        self.presenter = Presenter(kernel, self._shows)
        self._replica = Replica(kernel, AbilitySystemComponent, self._owns)
        self._wanting_causes = kernel.dispatcher.listen(None, 0, bool)
        self._follow_rules()
        if make_body:
            self.world.on_actor(lambda change: self._embody(change.actor))
        self._writes = Writes(kernel)
        self._told: dict[Actor, Summary] = {}
        self._logged: set[str] = set()

    def _follow_rules(self) -> None:
        self._secrecy = Secrecy(self.world.content)
        self._taint = Taint(self._secrecy)
        self._wanting_causes.cancel()
        self._wanting_causes = self.presenter.listen(None, self._secrecy.topics_for_cues, bool)

    def _level(self, actor: Actor) -> Level:
        return self.inbox.level(actor.id)

    def _owns(self, actor: Actor) -> bool:
        return actor.id in self.inbox.owned

    def _shows(self, record: Record) -> bool:
        if record.actor is self._replica.unseen:
            return False
        if isinstance(record, AttributeChange) and self._replica.is_held(
            record.actor, record.attribute
        ):
            return False
        return not self._secrecy.names or self._secrecy.shows(record, self._level)

    def _embody(self, actor: Actor) -> None:
        if self._make_body and actor.body is None and is_alive(actor):
            assert isinstance(actor, AbilitySystemComponent)
            actor.body = self._make_body(actor)

    def correct(self, pending: Iterable[Message], time: int) -> None:
        """Go back to the server's state, bring it up to date, and replay as far as `time`."""
        backlog, writes, ledger = self.inbox.drain(), self._writes, self.presenter.ledger
        affected = writes.since_mark()
        self._told.update((each, summarise(each)) for each in affected)
        before = self._activities(ledger.owners())
        with self.presenter.replaying() as replayed:
            self.world.restore(writes.mark)
            try:
                self._overwrite(backlog)
                confirmed = [cue for row in backlog.cues if (cue := self._cue(*row))]
            except BadUpdate:
                raise
            except (GasError, LookupError, TypeError, AttributeError, ValueError) as error:
                raise BadUpdate(f"the server sent a bad message: {error}") from None
            finally:
                affected |= self._confirm()
            for message in pending:
                self._replay(message)
            self.advance(time, logging.DEBUG)
        affected |= writes.since_mark()
        after = self._activities(ledger.owners())
        cues = ledger.unplayed(confirmed, replayed, before, after, self._is_buffering())
        self._announce(backlog, affected, cues)

    def _activities(self, owners: Iterable[int]) -> set[Activity]:
        actors = self._kernel.actors
        return {each for owner in owners if owner in actors for each in activities(actors[owner])}

    def _is_buffering(self) -> bool:
        own = filter(None, map(self._kernel.actors.get, self.inbox.owned))
        buffers = filter(None, map(buffer_of, own))
        return any(press.stored for each in buffers for press in each.presses)

    # The server's state

    def _overwrite(self, backlog: Backlog) -> None:
        replica, views = self._replica, self.inbox.views
        known = replica.known
        if backlog.first:
            backlog.forgotten.update(known.keys() - {UNSEEN})
            if backlog.rules or self.inbox.digest != self.world.content.digest:
                self._reload(backlog.rules)
        # After a gap, an actor may be long gone, or its id may belong to another kind.
        gone = [
            known[each]
            for each in sorted(backlog.forgotten & known.keys() - backlog.despawned.keys())
            if views.get(each, {}).get("kind") != kind_of(known[each]).name
        ]
        replica.take_out(gone)
        for actor in gone:
            if actor.id in views:
                replica.forget(actor)
        latest = [
            views.get(each) or backlog.despawned.get(each) for each in sorted(backlog.patched)
        ]
        replica.write(self.inbox.scalars, [as_state(view) for view in latest if view])
        revalued = sorted(backlog.values.keys() & views.keys() - backlog.patched)
        replica.write_attributes(
            [(known[each], backlog.values[each], views[each]["bases"]) for each in revalued]
        )
        self.confirmed = self._kernel.now

    def _reload(self, rules: Plain | None) -> None:
        """The world is emptied first, since the server's state is about to fill it again."""
        try:
            content = load(rules or {}, tasks=self.world.content.tasks)
            if content.digest != self.inbox.digest:
                raise GasError("they came out differently here")
        except GasError as error:
            raise BadUpdate(f"the client cannot use the server's new rules: {error}") from None
        self._replica.take_out(self.world.actors)
        self.world.reload(content)
        self._replica.follow_rules()
        self._follow_rules()

    def _confirm(self) -> dict[Actor, bool]:
        """Make the present state the one that the next correction returns to."""
        written = self._writes.since_mark()
        self._writes.restart()
        for actor, deeply in written.items():
            if deeply and is_alive(actor):
                self._writes.watch(actor)
            elif deeply:
                self._writes.unwatch(actor)
            self._hold(actor)
            self._embody(actor)
        return written

    def _hold(self, actor: Actor) -> None:
        """Leave to the server whatever of the actor's attributes rests on something hidden."""
        if self._secrecy.names or self._replica.reads_unseen(actor):
            level, taint = self._level(actor), self._taint
            held, unsure = taint.derived.above(level), frozenset[str]()
            if level < OWNER:
                held, unsure = held | taint.written_blindly.above(level), taint.written.above(level)
            self._replica.hold(actor, held & values_of(actor).keys(), unsure)

    def _cue(
        self,
        time: float,
        target: int,
        tag: str,
        source: int,
        magnitude: float,
        tags: list[str],
        params: Plain,
        timer: tuple[int, str, int, str] | None,
    ) -> Caused | None:
        """None if its target came into sight and left it again between two of the game's ticks."""
        replica, registry = self._replica, self.world.content.tags
        if target not in replica.known:
            return None
        container = GameplayTagContainer(registry, tags)
        about = replica.known.get(source, replica.unseen), magnitude, container
        values = replica.decode_values(params)
        cue = GameplayCue(
            time, replica.known[target], registry.canonical(tag), "burst", *about, values
        )
        return Caused(cue, timer and Timer(Activity(*timer[:3]), timer[3]))

    # Prediction

    def predict(self, order: requests.Order) -> tuple[Reason, ...]:
        """Run a new request, and give the reasons for which the server is expected to refuse it."""
        try:
            result = requests.carry_out(order)
        except GasError as error:
            if not is_placed(error):  # a mistake in the call itself
                raise
            self._log_failure(error, logging.WARNING)
            return ()
        return () if result.outcome in (None, "started") else tuple(result.reasons)

    def _log_failure(self, error: GasError, level: int) -> None:
        """Rules may fail for want of what only the server has, and then do so again and again."""
        if level > logging.DEBUG:
            fault = _NUMBERS.sub("", str(error))
            level = logging.DEBUG if fault in self._logged else level
            self._logged.add(fault)
        logger.log(level, "while predicting: %s", error)

    def _replay(self, message: Message) -> None:
        self.advance(message["at"], logging.DEBUG)
        order = requests.read_order(self.world, message)
        if order and self._owns(order.actor):
            with suppress(GasError):  # The server will answer for it.
                if not requests.forbidden(self.world, order):
                    requests.carry_out(order)

    def advance(self, time: int, level: int = logging.WARNING) -> None:
        time = min(time, self.confirmed + self.horizon)
        try:
            self.world.advance_to(max(time, self._kernel.now) / SECOND)
        except GasError as error:
            self._log_failure(error, level)

    # Listeners

    def _announce(
        self, backlog: Backlog, affected: Collection[Actor], cues: list[GameplayCue]
    ) -> None:
        replica, records = self._replica, list[Record]()
        forgotten = [replica.known[each] for each in backlog.forgotten & replica.known.keys()]
        forgotten = [each for each in forgotten if each.id not in self.inbox.views]
        left = {each for each in forgotten if each.id not in backlog.despawned and self.inbox.fog}
        for actor in affected:
            old, new = self._told.pop(actor, Summary()), summarise(actor)
            if new.alive:
                self._told[actor] = new
            if topics_of(actor) and old != new:
                by_sight = actor in left or new.alive and actor.id in backlog.appeared
                records += corrections(actor, old, new, by_sight)
        if self._secrecy.names:
            records = [each for each in records if self._secrecy.shows(each, self._level)]
        try:
            self.presenter.announce([*records, *cues], affected)
        finally:
            for actor in forgotten:
                replica.forget(actor)
                if self._make_body and actor in left:
                    actor.body = None
