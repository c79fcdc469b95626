"""Turning a fight's records into each fighter's figures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from gas.engine.events.observations import BaseWrite, EventEdit
from gas.engine.listeners import records
from gas.engine.listeners.records import AbilityChange, EffectChange, Record, Refused, TagChange
from gas.engine.tooling import Actor, Observer
from gas.sim.fight_stats import Account

_ROUNDING: Final = 1e-9
_WRITE: Final = "Gas.Attribute.Changed"


class Counter(Observer):
    """`health` is the attribute whose losses are damage, and whose gains are healing."""

    topics = (
        (records.TAGS | records.UPTIMES | records.ABILITIES | records.REFUSALS)
        | (records.WRITES | records.EDITS)
        | records.CAUSES
    )
    follows_operations = False

    def __init__(self, accounts: Mapping[Actor, Account], health: str) -> None:
        self.accounts, self.health = accounts, health

    def records_posted(self, records: Sequence[Record]) -> None:
        accounts = self.accounts
        for record in records:
            if type(record) is BaseWrite:
                if record.actor is not None and record.actor in accounts:
                    self._write(accounts[record.actor], record)
            elif type(record) is EventEdit:
                self._edit(record)
            elif record.actor is None or (account := accounts.get(record.actor)) is None:
                continue
            elif type(record) is EffectChange:
                account.note_effect(record)
            elif type(record) is TagChange:
                account.note_tag(record)
            elif type(record) is AbilityChange:
                account.note_ability(record)
            elif type(record) is Refused and (tried := accounts.get(record.source)):
                tried.note_refusal(record)

    def _write(self, account: Account, write: BaseWrite) -> None:
        pool, cut = account.pools[write.attribute], write.allowed - write.new
        if cut > _ROUNDING:
            pool.wasted += cut
        elif cut < -_ROUNDING:
            pool.overdrawn -= cut
        if abs(amount := write.new - write.old) > _ROUNDING:
            pool.book(amount)
            dealer = write.source and self.accounts.get(write.source)
            if dealer and write.attribute == self.health:
                dealer.credit(account, amount, write.cause)

    def _edit(self, edit: EventEdit) -> None:
        """Damage is absorbed when a trigger makes an event cost less health than it would have."""
        event, guard = edit.event, edit.cause and edit.cause.source
        if event.tag.startswith(_WRITE):
            after = 0.0 if edit.cancelled else self._asked_loss(edit.after)
            saved = self._asked_loss(edit.before) - after
        else:
            saved = self._loss(edit.would_write, event.target) - self._loss(
                edit.will_write, event.target
            )
        weakens_own_blow = guard is event.source is not event.target
        if guard and saved > _ROUNDING and not weakens_own_blow and guard in self.accounts:
            self.accounts[guard].add("absorbed", saved, edit.cause)

    def _loss(self, writes: Iterable[BaseWrite], target: object) -> float:
        loss = 0.0
        for write in writes:
            if write.attribute == self.health and write.actor is target:
                loss += max(write.old - write.allowed, 0.0)
        return loss

    def _asked_loss(self, fields: Mapping[str, object]) -> float:
        """The loss in a write that is about to be made. A trigger may edit `new` or `delta`."""
        old, new, delta = fields["old"], fields["new"], fields["delta"]
        assert isinstance(old, float) and isinstance(new, float) and isinstance(delta, float)
        return max(min(old - new, -delta), 0.0) if fields["attribute"] == self.health else 0.0
