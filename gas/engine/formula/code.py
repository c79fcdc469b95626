"""Writing Python source, and knowing which content each line came from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import CodeType
from typing import cast

from gas.engine.core.rules import Code
from gas.errors import Path

Origin = tuple[Path, str]
"""A place in the content, and the formula there if there is one."""

_WORD = re.compile(r"(?<![\w.'])\w+")


class Function:
    """One function being written. Each of `bindings` is assigned at the top only if it is used."""

    def __init__(self, name: str, params: str, bindings: Mapping[str, str], path: Path) -> None:
        self.name = name
        self.params = params
        self.origin: Origin = (path, "")
        self._header = (f"def {name}({params}):", self.origin)
        self._bindings = bindings
        self._lines: list[tuple[str, Origin]] = []
        self._indent = "    "

    def line(self, text: str) -> None:
        self._lines.append((self._indent + text, self.origin))

    @property
    def length(self) -> int:
        return len(self._lines)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(header + ":")
        self._indent += "    "
        before = len(self._lines)
        yield
        if len(self._lines) == before:
            self.line("pass")
        self._indent = self._indent[:-4]

    def begin_with(self, text: str) -> None:
        """Put a line before all that has been written."""
        self._lines.insert(0, ("    " + text, self._header[1]))

    def always_end_with(self, text: str) -> None:
        """Have a line run after all that has been written, however that ends."""
        body = [("    " + line, origin) for line, origin in self._lines]
        origin = self._header[1]
        ending = [("    finally:", origin), ("        " + text, origin)]
        self._lines = [("    try:", origin), *body, *ending]

    def render(self) -> list[tuple[str, Origin]]:
        used = set(_WORD.findall("\n".join(text for text, _ in self._lines)))
        prologue = []
        for name, value in reversed(list(self._bindings.items())):
            if name in used:
                used.update(_WORD.findall(value))
                prologue.append((f"    {name} = {value}", self._header[1]))
        body = self._lines or [("    pass", self.origin)]
        return [self._header, *reversed(prologue), *body]


class Unit:
    """The generated functions of one definition, with the objects that they refer to."""

    def __init__(self, path: Path, helpers: dict[str, object], cache: dict[str, CodeType]) -> None:
        self.path = path
        # With `helpers` as its builtins, the code can reach nothing else.
        self.namespace: dict[str, object] = {"__builtins__": helpers}
        self.sources: list[str] = []
        self._cache = cache
        self._origins: dict[str, list[Origin]] = {}
        self._references: dict[int, str] = {}
        self._counts: dict[str, int] = {}

    def fresh(self, stem: str) -> str:
        """A name not yet used in this unit."""
        count = self._counts[stem] = self._counts.get(stem, 0) + 1
        return f"{stem}_{count}"

    def ref(self, value: object, stem: str) -> str:
        """The name by which generated code reaches `value`."""
        name = self._references.get(id(value))
        if name is None:
            name = self._references[id(value)] = self.fresh(stem.upper())
            self.namespace[name] = value
        return name

    def define(self, function: Function) -> Code:
        lines = function.render()
        source = "\n".join(text for text, _ in lines)
        filename = f"<content {function.name}>"
        code = self._cache.get(source)
        if code is None:
            code = self._cache[source] = compile(source, filename, "exec", dont_inherit=True)
        exec(code, self.namespace)
        self.sources.append(source)
        self._origins[filename] = [origin for _, origin in lines]
        return cast(Code, self.namespace[function.name])

    def origin(self, filename: str, line: int) -> Origin:
        return self._origins[filename][line - 1]
