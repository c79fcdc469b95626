"""What a page is told about one fight, as JSON: bit by bit from a server, or all in one file."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Mapping
from typing import Final, Literal

from attrs import Factory, define, field

from gas.engine.tooling import kernel_of
from gas.explain.wording import Wording
from gas.loading.bulk import in_bulk
from gas.view.capture import Capture
from gas.view.rulebook import Rule
from gas.view.steps import Step, position
from gas.view.why import Explainer

State = Literal["playing", "live", "over"]

_STEPS_AT_ONCE: Final = 5_000
_encode: Final[Callable[[object], str]] = json.JSONEncoder(
    separators=(",", ":"), check_circular=False
).encode


@define
class Feed:
    """`names` renames actors by id, and `fps` is for counting in frames."""

    capture: Capture
    title: str
    state: State = "over"
    fps: float = field(default=60.0, validator=lambda _feed, _field, fps: Wording(fps=fps))
    names: Mapping[int, str] = Factory(dict)
    length: float = 0.0  # of a fight that is still being played, if that is known
    _now: float = field(default=0.0, init=False)
    _pinned: list[Step] = field(factory=list, init=False)

    def _header(self) -> dict[str, object]:
        capture, kernel = self.capture, kernel_of(self.capture.world)
        if not kernel.previewing:
            self._now = kernel.seconds
        return {
            "title": self.title,
            "state": self.state,
            "fps": self.fps,
            "health": capture.health,
            "names": self.names,
            "start": capture.log.start or 0.0,
            "forgotten": capture.log.forgotten,
            "end": max(self._now, self.length),
            "notes": [each._asdict() for each in capture.notes.copy()],
        }

    def update(self, after: int) -> str:
        """For a page with the steps up to `after`: it keeps those up to `keep`, and adds more."""
        header = self._header()  # First, or a fight could be over with its last steps left out.
        keep, steps = self.capture.log.since(after, _STEPS_AT_ONCE)
        if not keep or any(each.restated == "all" for each in steps):  # The rules may be new.
            header["tags"] = self.capture.rulebook.tags
        start = _encode({"header": header, "keep": keep, "more": len(steps) >= _STEPS_AT_ONCE})
        # One call for all the steps would keep the game's thread waiting until it was done.
        return f'{start[:-1]},"steps":[{",".join(_encode(_plain(each)) for each in steps)}]}}'

    def pin(self) -> str:
        """Keep the present steps for a frozen page to ask about, while the game goes on."""
        self._pinned = self.capture.log.steps()
        return "null"

    def why(self, number: int, place: int | None) -> str:
        """The explanation of a step or of one of its rows, or null once that is forgotten."""
        for steps in (self._pinned, self.capture.log.steps()):
            at = position(steps, number) - 1
            if at < 0 or steps[at].number != number:
                continue
            step, explainer = steps[at], Explainer(steps, self.names, self.fps)
            if place is None:
                return _encode(explainer.of_step(step)._asdict())
            if 0 <= place < len(step.rows) and (row := step.rows[place]):
                return _encode(explainer.of_row(step, row)._asdict())
        return "null"

    @in_bulk()
    def whole(self) -> str:
        """Every step and explanation. `answers` has, for each step, places in the table `whys`."""
        steps = self.capture.log.steps()
        explainer = Explainer(steps, self.names, self.fps)
        whys: dict[Hashable, int] = {}
        rules: dict[int, tuple[int, Rule]] = {}
        answers: dict[int, list[int]] = {}
        for step in steps:
            found = [explainer.of_step(step)]
            found += [explainer.of_row(step, row) for row in step.rows if row]
            places = answers[step.number] = list[int]()
            for text, own, reads in found:
                listed = tuple(rules.setdefault(id(each), (len(rules), each))[0] for each in own)
                places.append(whys.setdefault((text, listed, tuple(reads)), len(whys)))
        tables = {
            "answers": answers,
            "whys": [*whys],
            "rules": [each for _, each in rules.values()],
        }
        header = self._header() | {"state": "over", "tags": self.capture.rulebook.tags}
        return _encode({"header": header, "steps": [*map(_plain, steps)], **tables})


def _plain(step: Step) -> object:
    rows = [row and row[:5] for row in step.rows]
    return step.number, step.time, rows, step.timer, step.restated
