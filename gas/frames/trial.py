"""Playing one move in a world of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from gas.api import AbilitySystemComponent
from gas.engine.actions.records import MontageChange
from gas.engine.actions.routes import HELD
from gas.engine.listeners.records import AbilityChange
from gas.errors import GasError
from gas.frames.data import Span
from gas.frames.graph import Entry
from gas.loading import Content
from gas.testing import Fight

LONGEST = 10  # seconds: a move or a stun that lasts longer counts as endless
_IN_FLIGHT = 2  # seconds that a missile has to land after its move has ended
_NOT_A_STUN = ("cost", "cooldown", "target_requires", "target_blocked_by")


@frozen(kw_only=True)
class Bout:
    """What all the trials of one moveset share."""

    content: Content
    probes: dict[Entry, str]
    attacker: str
    defender: str
    fps: float
    hold: int


def stand_in_params(content: Content, ability: str) -> dict[str, float]:
    """No press is there to give an ability its params."""
    return {name: 1 for name in content.abilities[ability].params if name != HELD}


class Trial:
    """The attacker starts a move at the defender. Call `whiff` or `advantage`, once."""

    def __init__(self, bout: Bout, entry: Entry, in_reach: bool) -> None:
        self.windows: list[Span] = []
        self.notifies: list[tuple[str, float]] = []
        self.total: float | None = None
        self.cut_short: str | None = None
        self._bout, self._entry, self._ability = bout, entry, bout.probes[entry]
        self._world = world = Fight(bout.content)
        world.force_dice(chance=0.5)  # the likelier outcome of each
        self._foes: list[AbilitySystemComponent] = []
        self._answer_host_functions(in_reach)
        self._attacker = world.spawn(bout.attacker)
        self._defender = world.spawn(bout.defender)
        self._foes.append(self._defender)

    def _answer_host_functions(self, in_reach: bool) -> None:
        answers = {
            "actors": lambda *_: self._foes if in_reach else [],
            "actor": lambda *_: next(iter(self._foes), None),
            "boolean": in_reach,
            "number": 1,
        }
        for name, function in self._bout.content.pack.host.items():
            misses = function.returns == "actors" and not in_reach
            if (misses or function.default is None) and function.returns in answers:
                self._world.stub(**{name: answers[function.returns]})

    def _play(self) -> Iterator[tuple[int, bool]]:
        """Each frame, and whether the move is still running."""
        bout, attacker, ability = self._bout, self._attacker, self._ability
        written, params = bout.content.abilities[ability], stand_in_params(bout.content, ability)
        if HELD in (*written.params, *written.vars):
            params[HELD] = bout.hold / bout.fps
        attacker.grant_ability(ability, attacker.abilities.get(self._entry.ability, 1))
        if not (run := attacker.activate(ability, self._defender, params)):
            raise GasError(f"it was refused ({'; '.join(map(str, run.reasons))})")
        for frame in range(bout.hold + round(LONGEST * bout.fps) + 1):
            self._world.advance_to(frame / bout.fps)
            if frame == bout.hold:
                attacker.release(ability)
            yield frame, attacker.is_running(ability)

    def whiff(self) -> None:
        """Note the move's windows and its length."""
        with self._attacker.on_montage(self._montage), self._attacker.on_ability(self._ended):
            all(running for _, running in self._play())
        self.windows = [each for each in self.windows if each.open != each.close]

    def _frame(self) -> float:
        """On the attacker's own clock, so that hit-stop does not count."""
        return round(self._attacker.time() * self._bout.fps, 2)

    def _ended(self, change: AbilityChange) -> None:
        if change.ability == self._ability and change.kind == "ended":
            self.total = self._frame()
            self.cut_short = None if change.reason == "finished" else change.reason

    def _montage(self, change: MontageChange) -> None:
        if change.ability != self._ability:
            return
        if change.kind == "notify":
            self.notifies.append((change.name, self._frame()))
        elif change.kind == "opened":
            written = self._bout.content.pack.montages[change.montage].windows
            active = any(
                (each.on_hit or each.name.startswith("hit")) if each.active is None else each.active
                for each in written
                if each.name == change.name
            )
            self.windows.append(Span(change.name, self._frame(), None, active))
        elif change.kind == "closed":
            index = [(each.name, each.close) for each in self.windows].index((change.name, None))
            self.windows[index] = evolve(self.windows[index], close=self._frame())

    def advantage(self, replies: Sequence[str], guard: str | None = None) -> int | None:
        """The defender is held while something new stands in the way of one of `replies`."""
        if guard:
            self._raise_guard(guard)
        for each in replies:
            self._defender.grant_ability(each)
        before = {each: self._obstacles(each) for each in replies}
        attacker_free = defender_free = None
        held = False
        news: list[object] = []
        self._defender.on_record(news.append)
        for frame, running in self._play():
            if news:  # Asking on every frame would make a large moveset slow.
                held = any(self._obstacles(each) - before[each] for each in replies)
                news.clear()
            if held:
                defender_free = frame + 1
            if attacker_free is None and not running:
                attacker_free = frame
            if attacker_free is not None and not held:
                if defender_free is not None:
                    return defender_free - attacker_free
                if frame > attacker_free + _IN_FLIGHT * self._bout.fps:
                    break
        return None

    def _obstacles(self, ability: str) -> set[str]:
        content, defender = self._bout.content, self._defender
        params = dict.fromkeys(content.abilities[ability].params, 1)
        reasons = defender.can_activate(ability, self._attacker, params).reasons
        return {str(each) for each in reasons if each not in _NOT_A_STUN}

    def _raise_guard(self, name: str) -> None:
        content, defender = self._bout.content, self._defender
        if name in content.abilities:
            defender.grant_ability(name)
            result: object = defender.activate(name)
        elif name in content.effects:
            result = defender.apply_effect(name)
        else:
            return defender.tags.add(name)
        if not result:
            raise GasError(str(result))
