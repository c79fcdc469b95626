"""Writing Python source, and knowing which content each line came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cache
from types import CodeType, FunctionType
from typing import Final, cast

from gas.engine.core.error_locations import ORIGIN
from gas.engine.core.rules import Code
from gas.engine.formula.deferred import Deferred
from gas.errors import Path, dotted

Origin = tuple[Path, str]
"""A place in the content, and the formula there if there is one."""

MACHINERY: Final[Origin] = (("machinery",), "")
"""The origin of a line that no content wrote. An error there is blamed on the caller."""

_CONSTANT = re.compile(r"def \w+\(this\):\n    return (-?\d+\.\d+)")
# Python refuses about 20 nested loops or 200 nested brackets. Code within these is far from both.
_SAFE_INDENT: Final = 4 * 10
_SAFE_BRACKETS: Final = 40
_DESCEND: Final = "kernel.depth += 1; kernel.steps += 1"
_CHECK_DEPTH: Final = "if kernel.steps > ROUTINE: kernel.check_nesting()"
_ASCEND: Final = "finally: kernel.depth -= 1"


@cache
def _use_of(name: str) -> re.Pattern[str]:
    """Finds a variable in code. The name comes first, which makes the search much faster."""
    return re.compile(rf"{name}(?<![\w.']{name})\b")


def giving(value: object) -> Code:
    """What stands for a formula that is a constant."""
    return lambda this, *more: value


def field_call(field: str, *arguments: str) -> str:
    """Code to call a function that a rule holds. Python would first look for a method."""
    return f"(call := {field})({', '.join(arguments)})"


class Function:
    """One function being written. Each of `bindings` is assigned at the top only if it is used."""

    __slots__ = (
        *("name", "params", "origin", "is_deep", "_start", "_bindings", "_lines", "_origins"),
        "_indent",
    )

    def __init__(self, name: str, params: str, bindings: Mapping[str, str], path: Path) -> None:
        self.name = name
        self.params = params
        self.origin: Origin = (path, "")
        self._start = self.origin
        self._bindings = bindings
        self._lines: list[str] = []
        self._origins: list[Origin] = []  # of each line
        self._indent = "    "
        self.is_deep = False  # whether Python might refuse to compile it

    def line(self, text: str) -> None:
        self._lines.append(self._indent + text)
        self._origins.append(self.origin)
        if len(text) > 4 * _SAFE_BRACKETS:
            self.is_deep |= text.count("(") + text.count("[") > _SAFE_BRACKETS

    @property
    def length(self) -> int:
        return len(self._lines)

    def ends_with(self, text: str) -> bool:
        """Whether this is the line that always runs just before the next one."""
        return self._lines[-1:] == [self._indent + text]

    def block(self, header: str) -> Function:
        """Use this in a `with`, inside which lines are indented under `header`."""
        self.line(header + ":")
        return self

    def __enter__(self) -> None:
        self._indent += "    "
        self.is_deep |= len(self._indent) > _SAFE_INDENT

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if not self._lines[-1].startswith(self._indent):
            self.line("pass")
        self._indent = self._indent[:-4]

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Lines that may run other content. This is `with kernel.nested`, without its two calls."""
        self.line(_DESCEND)
        with self.block("try"):
            self.line(_CHECK_DEPTH)
            yield
        self.line(_ASCEND)

    def nested_line(self, text: str) -> None:
        """As `nested`, for one statement. Most tasks are one, so this is quicker to write."""
        indent = self._indent
        self._lines += indent + _DESCEND, indent + "try:", f"{indent}    {_CHECK_DEPTH}"
        self._origins += (self.origin,) * 3
        self.line("    " + text)
        self.line(_ASCEND)
        self.is_deep |= len(indent) >= _SAFE_INDENT

    def take_lines(self, other: Function, start: int, end: int) -> None:
        """Write here some lines of another function, which are in no block."""
        self._lines += other._lines[start:end]
        self._origins += other._origins[start:end]
        self.is_deep |= other.is_deep

    def parts_used(self, name: str) -> set[str] | None:
        """Each `x` of a `name.x` in its code, or None if it also uses that variable whole."""
        parts = set(re.findall(rf"{_use_of(name).pattern}(?:\.(\w+))?", "\n".join(self._lines)))
        return None if "" in parts else parts

    def copy(self) -> Function:
        twin = copy(self)
        twin._lines, twin._origins = self._lines.copy(), self._origins.copy()
        return twin

    def inline(self, body: Function, before_return: Callable[[], None] | None = None) -> None:
        """Write the lines of `body` here. `before_return` writes what must follow them."""
        origin, indent = self.origin, self._indent
        for line, line_origin in zip(body._lines, body._origins, strict=True):
            text = line.lstrip()
            self._indent = indent + line[4 : -len(text)]
            if before_return and text == "return":
                self.origin = origin
                before_return()
            self.origin = line_origin
            self.line(text)
        self.origin, self._indent = origin, indent

    def begin_with(self, text: str) -> None:
        """Put a line before all that has been written."""
        self._lines.insert(0, "    " + text)
        self._origins.insert(0, self._start)

    def always_end_with(self, text: str) -> None:
        """Have a line run after all that has been written, however that ends."""
        body, own = ["    " + line for line in self._lines], self._start
        self._lines = ["    try:", *body, "    finally:", "        " + text]
        self._origins = [own, *self._origins, own, own]

    def render(self) -> tuple[str, list[Origin]]:
        """Its source, and the origin of each line."""
        body = "\n".join(self._lines) or "    pass"
        header, origin = f"def {self.name}({self.params}):", self._start
        lines = 1
        for name, value in reversed([*self._bindings.items()]):
            if name in body and _use_of(name).search(body):
                body, lines = f"    {name} = {value}\n{body}", lines + 1
        return f"{header}\n{body}", [origin] * lines + (self._origins or [self.origin])


class Unit:
    """The generated functions of one definition, with the objects that they refer to."""

    __slots__ = (
        *("path", "namespace", "_place", "_functions", "_cache", "_origins", "_references"),
        *("_counts", "_located"),
    )

    def __init__(
        self,
        path: Path,
        helpers: dict[str, object],
        cache: dict[str, CodeType],
        place: Callable[[Path], str],
    ) -> None:
        """`place` gives the file and line of a path."""
        self.path, self._place = path, place
        # With `helpers` as its builtins, the code can reach nothing else.
        self.namespace: dict[str, object] = {"__builtins__": helpers, "__name__": "gas.content"}
        self.namespace[ORIGIN] = self.origin
        self._functions: dict[str, Function | Callable[[str], Function]] = {}
        self._cache = cache
        self._origins: dict[str, list[Origin]] = {}
        self._references: dict[int, str] = {}
        self._counts: dict[str, int] = {}
        self._located: dict[Path, tuple[str, str]] = {}  # A timer may fail again on every tick.

    def fresh(self, stem: str) -> str:
        """A name not yet used in this unit."""
        count = self._counts[stem] = self._counts.get(stem, 0) + 1
        return f"{stem}_{count}"

    def ref(self, value: object, stem: str) -> str:
        """The name by which generated code reaches `value`."""
        name = self._references.get(id(value))
        if name is None:
            name = self._references[id(value)] = f"{stem.upper()}_{len(self._references) + 1}"
            self.namespace[name] = value
        return name

    def defer(self, name: str, function: Function | Callable[[str], Function]) -> Code:
        """A stand-in that compiles a function in `compile_all`, or when it is first called.

        `function` may instead be what writes it then, given its name. That must find no mistakes.
        """
        self._functions[name] = function
        deferred = self.namespace[name] = Deferred(self, name)
        return deferred

    def written(self, name: str) -> Function:
        function = self._functions[name]
        if not isinstance(function, Function):
            function = self._functions[name] = function(name)
        return function

    def compile_all(self) -> None:
        """Compile each function that still has a stand-in."""
        with Deferred.lock:
            for name in [*self._functions]:
                if isinstance(waiting := self.namespace[name], Deferred):
                    waiting.compile()

    def sources(self) -> list[str]:
        with Deferred.lock:
            return [self.written(name).render()[0] for name in list(self._functions)]

    def define(self, function: Function) -> Code:
        """Compile a function now."""
        source, origins = function.render()
        filename = f"<content {function.name}>"
        self._functions[function.name], self._origins[filename] = function, origins
        if constant := _CONSTANT.fullmatch(source):  # Compiling is half of the time of loading.
            self.namespace[function.name] = giving(float(constant[1]))
        else:
            code = self._cache.get(source)
            if code is None:
                code = self._cache[source] = compile(source, filename, "exec", dont_inherit=True)
            exec(code, self.namespace)
            # Python tunes code to the objects that it meets, so definitions must not share it.
            defined = cast(FunctionType, self.namespace[function.name])
            defined.__code__ = defined.__code__.replace()
        return cast(Code, self.namespace[function.name])

    def origin(self, filename: str, line: int) -> tuple[str, str, str] | None:
        """The definition, the place and the formula that a line of its code came from."""
        where, formula = found = self._origins[filename][line - 1]
        if found == MACHINERY:
            return None
        if where not in self._located:
            located = f"{self._place(where)}: {dotted(where)}" if where else "a formula"
            self._located[where] = dotted(where[:2]), located
        return *self._located[where], formula
