"""The kinds of value that a field of state can hold.

Each kind says, in one place, how its values are written as plain data, checked, read back and
rewritten for other content. Writing and reading are given as Python expressions, from which
`generate` builds a function for each class. In those, `e` is the encoder, `d` the decoder, `this`
the object that has the field, and `owner` its actor.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Protocol

from gas.engine.core.journal import EMPTY
from gas.state import shapes
from gas.state.shapes import Item, Plain, Shape


class Gone(Exception):
    """What a value names is no longer defined, so the entry that holds it must go."""


class Rewriter(Protocol):
    """Says what each part of the plain data becomes. `name` and `owned` may raise `Gone`."""

    def name(self, table: str, name: str) -> str:
        ...

    def merge(self, table: str, entries: Plain) -> Plain:
        ...

    def value(self, plain: Item) -> Item:
        ...

    def reading(self, clock: str, reading: int) -> int:
        ...

    def owned(self, base: type, plain: Plain) -> Plain:
        ...


class Source:
    """The names that one generated function uses."""

    def __init__(self, filtered: bool = False) -> None:
        self.filtered = filtered  # whether it encodes for a client, who may not see every entry
        self.field = ""
        self.constants: dict[str, object] = {"EMPTY": EMPTY}
        self._numbers = count()

    def variable(self) -> str:
        return f"v{next(self._numbers)}"

    def constant(self, value: object) -> str:
        name = f"c{next(self._numbers)}"
        self.constants[name] = value
        return name

    def function(self, name: str, parameters: str, lines: list[str]) -> Any:
        text = "\n    ".join([f"def {name}({parameters}):", *lines])
        exec(compile(text, f"<gas.state {name}>", "exec"), self.constants)
        return self.constants[name]


class Kind:
    """A value that is plain already. `convert` is the function that makes sure of its type."""

    parts: Sequence[Kind] = ()
    read_last = False  # whether it can be read only once every instance exists

    def __init__(self, shape: Shape, convert: str = "") -> None:
        self.shape, self.convert = shape, convert

    def contains(self, test: Callable[[Kind], bool]) -> bool:
        return test(self) or any(part.contains(test) for part in self.parts)

    def encode(self, x: str, source: Source) -> str:
        return f"{self.convert}({x})" if self.convert else x

    def decode(self, x: str, source: Source) -> str:
        return f"float({x})" if self.convert == "float" else x

    def is_written(self, x: str, source: Source) -> str:
        """The condition for an entry that holds `x` to be written, or "" if it always is."""
        return ""

    def is_found(self, x: str) -> str:
        """The condition for an entry that holds the plain `x` to be read, or "" if it always is."""
        return ""

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return plain


class Converted(Kind):
    """A value with a plain form of its own. Each template has `{}` in place of the value."""

    def __init__(self, shape: Shape, encoding: str, decoding: str) -> None:
        self.shape, self._encoding, self._decoding = shape, encoding, decoding

    def encode(self, x: str, source: Source) -> str:
        return self._encoding.replace("{}", x)

    def decode(self, x: str, source: Source) -> str:
        return self._decoding.replace("{}", x)


class EarlierBranch(Converted):
    """Another branch of the same run, as its position."""

    read_last = True

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, "this.run.branches.index({})", "d.earlier_branch(this, {})")


class FormulaValue(Converted):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, "e.value({})", "d.value({})")

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return rewriter.value(plain)


class FormulaValues(Converted):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, "", "d.values({})")

    def encode(self, x: str, source: Source) -> str:
        return f"e.values({x}, this, {source.field!r})"

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return {name: rewriter.value(each) for name, each in plain.items()}


class ClockReading(Kind):
    """`clock` is "rule", "own" or "world"."""

    def __init__(self, shape: Shape, clock: str) -> None:
        super().__init__(shape)
        self.clock = clock

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return rewriter.reading(self.clock, plain)


class Name(Kind):
    """A name in one table of the rules or, if `is_rule`, the definition that has it."""

    def __init__(self, table: str, is_rule: bool = False) -> None:
        super().__init__(shapes.text)
        self.table, self.is_rule = table, is_rule

    def encode(self, x: str, source: Source) -> str:
        return f"{x}.name" if self.is_rule else x

    def decode(self, x: str, source: Source) -> str:
        if self.is_rule:
            return f"d.rules.{self.table}[{x}]"
        return f"d.name({self.table!r}, {x}, owner)"

    def is_written(self, x: str, source: Source) -> str:
        return f"e.shows_name({self.table!r}, {self.encode(x, source)})" * source.filtered

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return rewriter.name(self.table, plain)


class Reference(Converted):
    """An instance that another field owns, as `[its actor, its id]`."""

    read_last = True

    def __init__(self, shape: Shape, cls: type) -> None:
        super().__init__(shape, "[e.ref({}.owner), {}.id]", "")
        self._cls = cls

    def decode(self, x: str, source: Source) -> str:
        return f"d.referred({x}, {source.constant(self._cls)})"

    def is_written(self, x: str, source: Source) -> str:
        return _all(f"e.reaches({x})", f"e.shows({x})" * source.filtered)

    def is_found(self, x: str) -> str:
        return f"d.finds({x})"


class Owned(Kind):
    """An object of a stateful class, or of one of its subclasses."""

    def __init__(self, shape: Shape, base: type) -> None:
        super().__init__(shape)
        self.base = base

    def encode(self, x: str, source: Source) -> str:
        return f"e.writers[type({x})](e, {x})"

    def decode(self, x: str, source: Source) -> str:
        return f"d.owned({source.constant(self.base)}, {x}, owner, this)"

    def is_written(self, x: str, source: Source) -> str:
        return f"e.shows({x})" * (source.filtered and hasattr(self.base, "age"))

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return rewriter.owned(self.base, plain)


class Maybe(Kind):
    def __init__(self, inner: Kind) -> None:
        super().__init__(shapes.maybe(inner.shape))
        self.parts = (inner,)

    def encode(self, x: str, source: Source) -> str:
        (inner,) = self.parts
        present = _all(f"{x} is not None", inner.is_written(x, source))
        return f"({inner.encode(x, source)} if {present} else None)"

    def decode(self, x: str, source: Source) -> str:
        (inner,) = self.parts
        present = _all(f"{x} is not None", inner.is_found(x))
        return f"({inner.decode(x, source)} if {present} else None)"

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        try:
            return None if plain is None else self.parts[0].rewrite(plain, rewriter)
        except Gone:
            return None


class Row(Kind):
    """A tuple with a kind for each position. `make` is its class, if that has named fields.

    A saved row may lack the last `optional` positions, which then take their defaults.
    """

    def __init__(self, parts: Sequence[Kind], make: type | None = None, optional: int = 0) -> None:
        super().__init__(shapes.row(*(part.shape for part in parts), optional=optional))
        self.parts, self._make, self._required = parts, make, len(parts) - optional

    def _positions(self, x: str) -> list[tuple[Kind, str]]:
        return [(part, f"{x}[{index}]") for index, part in enumerate(self.parts)]

    def encode(self, x: str, source: Source) -> str:
        return f"[{', '.join(part.encode(at, source) for part, at in self._positions(x))}]"

    def decode(self, x: str, source: Source) -> str:
        items = [part.decode(at, source) for part, at in self._positions(x)]
        for index in range(self._required, len(items)):
            items[index] = f"*([{items[index]}] if len({x}) > {index} else ())"
        return f"{source.constant(self._make) if self._make else ''}({', '.join(items)},)"

    def is_written(self, x: str, source: Source) -> str:
        return _all(*(part.is_written(at, source) for part, at in self._positions(x)))

    def is_found(self, x: str) -> str:
        return _all(*(part.is_found(at) for part, at in self._positions(x)[: self._required]))

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        return [part.rewrite(each, rewriter) for part, each in zip(self.parts, plain, strict=False)]


class Several(Kind):
    """A tuple of any length."""

    def __init__(self, item: Kind, most: int) -> None:
        super().__init__(shapes.listed(item.shape, most=most))
        self.parts = (item,)

    def encode(self, x: str, source: Source) -> str:
        item, each = self.parts[0], source.variable()
        return _list(item.encode(each, source), each, x, item.is_written(each, source))

    def decode(self, x: str, source: Source) -> str:
        item, each = self.parts[0], source.variable()
        return f"tuple({_list(item.decode(each, source), each, x, item.is_found(each))})"

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        kept = []
        for each in plain:
            try:
                kept.append(self.parts[0].rewrite(each, rewriter))
            except Gone:
                continue
        return kept


class Pairs(Several):
    """A dict whose keys are not text, as a sorted list of `[key, value]`."""

    def __init__(self, key: Kind, item: Kind, most: int) -> None:
        super().__init__(Row((key, item)), most)

    def encode(self, x: str, source: Source) -> str:
        return f"sorted({super().encode(f'{x}.items()', source)})"

    def decode(self, x: str, source: Source) -> str:
        return f"(dict({super().decode(x, source)}) or EMPTY)"


class Table(Kind):
    """A dict whose keys are text. It is written in order of key, and instances are read by age."""

    def __init__(self, key: Kind, item: Kind, most: int) -> None:
        super().__init__(shapes.named(item.shape, most=most))
        self.parts = (key, item)

    def encode(self, x: str, source: Source) -> str:
        (key, item), name, each = self.parts, source.variable(), source.variable()
        test = _all(key.is_written(name, source), item.is_written(each, source))
        return _dict(name, item.encode(each, source), name, each, f"sorted({x}.items())", test)

    def decode(self, x: str, source: Source) -> str:
        (key, item), name, each = self.parts, source.variable(), source.variable()
        entries = f"{x}.items()"
        if isinstance(item, Owned) and hasattr(item.base, "age"):
            entries = f"sorted({entries}, key=lambda entry: entry[1]['age'])"
        entry = key.decode(name, source), item.decode(each, source)
        return f"({_dict(*entry, name, each, entries, item.is_found(each))} or EMPTY)"

    def rewrite(self, plain: Item, rewriter: Rewriter) -> Item:
        (key, item), kept = self.parts, {}
        for name, each in plain.items():
            try:
                kept[name] = item.rewrite(each, rewriter)
            except Gone:
                continue
        return rewriter.merge(key.table, kept) if isinstance(key, Name) else kept


def _all(*conditions: str) -> str:
    return " and ".join(filter(None, conditions))


def _list(item: str, each: str, items: str, test: str) -> str:
    if item == each and not test:
        return f"[*{items}]"
    return f"[{item} for {each} in {items}{test and ' if '}{test}]"


def _dict(key: str, item: str, name: str, each: str, entries: str, test: str) -> str:
    if (key, item, test) == (name, each, ""):
        return f"dict({entries})"
    return f"{{{key}: {item} for {name}, {each} in {entries}{test and ' if '}{test}}}"
