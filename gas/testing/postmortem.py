"""What a failed Python test was looking at: its fights' traces, and the values that it read."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Iterator, Mapping
from pathlib import Path
from traceback import walk_tb
from types import FrameType, TracebackType

from gas.api import AbilitySystemComponent
from gas.engine.tooling import kernel_of
from gas.testing.fight import Fight
from gas.testing.report import explanations, trace_section


def postmortem(
    traceback: TracebackType | None, file: Path, fixtures: Mapping[str, object], trace: int | None
) -> str:
    """Explanations and traces for a failure in the test file `file`, or nothing."""
    frames = [each for each in walk_tb(traceback) if each[0].f_code.co_filename == str(file)]
    values = dict(fixtures)
    for frame, _ in frames:
        values |= frame.f_locals
    values |= {
        f"self.{name}": each for name, each in getattr(values.get("self"), "__dict__", {}).items()
    }
    actors = {name: a for name, a in values.items() if isinstance(a, AbilitySystemComponent)}
    fights = dict.fromkeys(each for each in values.values() if isinstance(each, Fight))
    parts: list[str] = []
    for node in _around(*frames[-1]) if frames and actors else ():
        try:
            if parts := explanations(_subjects(node, actors)):
                break
        except Exception as error:  # In a report hook, this would stop the whole session.
            parts = [f"No explanation: {error}"]
            break
    for fight in fights:
        cast = {name: each for name, each in actors.items() if kernel_of(each) is kernel_of(fight)}
        parts += trace_section(fight, cast, trace)
    return "\n".join(parts)


def _around(frame: FrameType, line: int) -> list[ast.stmt]:
    """The statement at this line, then each one that holds it."""
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    statements = (each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.stmt))
    return [each for each in statements if each.lineno <= line <= (each.end_lineno or 0)][::-1]


def _subjects(
    statement: ast.stmt, actors: Mapping[str, AbilitySystemComponent]
) -> Iterator[tuple[AbilitySystemComponent, str]]:
    """Each attribute or tag that is read as `a["X"]`, `a.base("X")` or `"X" in a.tags`."""
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(who, ast.Constant(str() as name))
                | ast.Call(ast.Attribute(who, "base" | "value"), [ast.Constant(str() as name), *_])
                | ast.Compare(ast.Constant(str() as name), _, [ast.Attribute(who, "tags")])
            ):
                actor = actors.get(ast.unparse(who))
                if actor and (name in actor.attributes or name in kernel_of(actor).rules.tags):
                    yield actor, name
