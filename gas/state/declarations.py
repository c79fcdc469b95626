"""Reading the declarations of a stateful class: which keys it has in a save, and their kinds.

Nothing here runs until the first save or checksum, so importing `gas` does not pay for it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from gas.engine.abilities.branches import Branch
from gas.engine.abilities.grants import Standby
from gas.engine.abilities.rules import AbilityRule, CooldownRule, WaitRule
from gas.engine.actions.playback import Playback
from gas.engine.actions.rules import CommandRule, SectionRule, WindowRule
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import CLASSES, REQUIRED, Between, NameIn, Value, Viewer, declarations
from gas.engine.core.instance import Instance
from gas.engine.core.results import Reason
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.listeners.records import GameplayEvent
from gas.engine.time.clocks import Clock
from gas.state import kinds, schema, shapes
from gas.state.kinds import Converted, Kind
from gas.state.shapes import Plain, Shape, flag, maybe, named, real, row, text, whole

T = TypeVar("T")

_UNLIMITED: Final = 2**31


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """Work a function out once for each class."""
    return cache(function)


class Key(NamedTuple):
    """One key of an encoded object."""

    name: str
    kind: Kind
    value: str  # an expression for what is written
    field: str | None  # the field that it is read into, unless the decoder has code for that
    default: object = REQUIRED
    visible_to: Viewer = "everyone"


class Record(NamedTuple):
    """How the objects of one class are saved."""

    cls: type
    keys: tuple[Key, ...]
    assigned: dict[str, str]  # fields that no key is read into, each with an expression for it
    initial: dict[str, object]  # derived fields, each with its value after a load
    kind: str | None


_TEXT, _MAYBE_TEXT, _COUNT = Kind(text), Kind(maybe(text)), Kind(schema.COUNT)
_RATE = whole(0, 2**40), whole(1, 2**40)
_SIMPLE: Final[dict[object, Kind]] = {
    bool: Kind(flag, "bool"),
    int: Kind(schema.TIME),
    float: Kind(real, "float"),
    str: _TEXT,
    int | str: Kind(schema.seed),
    Actor: Converted(whole(0, 2**62), "e.ref({})", "d.actor({})"),
    EffectRule: kinds.Name("effects", is_rule=True),
    AbilityRule: kinds.Name("abilities", is_rule=True),
    GameplayEvent: kinds.FormulaValue(schema.event),
    Clock: Converted(row(schema.TIME, schema.TIME, *_RATE, *_RATE), "e.clock({})", "d.clock({})"),
    Reason: Converted(row(text, text, schema.VALUES, optional=1), "e.reason({})", "d.reason({})"),
}
_MARKED: Final[dict[object, Kind]] = {
    "value": kinds.FormulaValue(schema.value),
    "attribute": kinds.Name("attributes"),
    "reading": kinds.ClockReading(schema.TIME, "rule"),
    "own reading": kinds.ClockReading(schema.TIME, "own"),
    "world reading": kinds.ClockReading(schema.TIME, "world"),
}

# Rules that have no name of their own. Each is saved as these attributes of it, the first under
# the field's key if that is None, and is found again by the decoder's method of this name.
_PLACED: Final[dict[object, tuple[str, dict[str, tuple[str | None, Kind]]]]] = {
    WaitRule: ("wait_rule", {"place": (None, _TEXT)}),
    WindowRule: ("window_rule", {"index": (None, _COUNT)}),
    SectionRule: ("section_rule", {"name": (None, _MAYBE_TEXT)}),
    CommandRule: ("command_rule", {"tag": (None, _TEXT)}),
    CooldownRule: (
        "cooldown_rule",
        {"ability": ("ability", _TEXT), "index": ("index", _COUNT), "tag": ("tag", _MAYBE_TEXT)},
    ),
}

# Keys that hold more, or less, than one field does. Each replaces the declared key of its name.
_BY_HAND: Final[dict[type, tuple[Key, ...]]] = {
    Actor: (
        Key("id", Kind(whole(0, 2**62)), "e.number(this)", None),
        Key("kind", _TEXT, "this._kind.name", None),
        Key("alive", _SIMPLE[bool], "this._alive", None),
        Key("bases", Kind(shapes.numbers_by_name), "e.bases(this)", None),
        Key("values", Kind(shapes.numbers_by_name), "e.current_values(this)", None),
        Key("tags", Kind(named(schema.ID)), "e.tag_counts(this)", None, {}),
    ),
    Instance: (Key("age", Kind(schema.ID), "e.age(this)", "age"),),
    # These two fields stand still while an effect's ticks have nothing to do.
    PeriodicEffect: (
        Key("next_tick", _MARKED["reading"], "e.next_tick(this)", "next_tick"),
        Key("ticks", _COUNT, "e.tick_count(this)", "ticks", 0),
    ),
    Standby: (Key("retries", _SIMPLE[bool], "e.retries(this)", None, False, "owner"),),
    # A patch may move the montage's frames, and one that is playing keeps those that it had.
    Playback: (
        Key(
            "frames",
            kinds.Several(kinds.Maybe(_SIMPLE[float]), _UNLIMITED),
            "this.montage.frames if this.frames is None else this.frames",
            "frames",
        ),
    ),
}


@per_class
def record_of(cls: type) -> Record:
    """The record of a stateful class, or of the nearest that it inherits from."""
    if cls not in CLASSES:
        return record_of(next(each for each in cls.__mro__ if each in CLASSES))
    by_hand = {key.name: key for base in cls.__mro__ for key in _BY_HAND.get(base, ())}
    keys: list[Key] = []
    assigned: dict[str, str] = {}
    initial: dict[str, object] = {}
    for field, declared in declarations(cls).items():
        key = declared.key or field.lstrip("_")
        if declared.role == "parent":
            is_actor = _annotation(cls, field) is Actor
            assigned = {field: "owner" if is_actor else "parent"} | assigned
        elif declared.role == "derived":
            initial |= {} if declared.default is REQUIRED else {field: declared.default}
        elif key in by_hand:
            continue
        elif (hint := _annotation(cls, field)) in _PLACED:
            method, parts = _PLACED[hint]
            assigned[field] = f"d.{method}(this, plain, parent)"
            for part, (name, kind) in parts.items():
                value = f"this.{field}.{part}"
                keys.append(Key(name or key, kind, value, None, REQUIRED, declared.visible_to))
        else:
            kind, value = _kind(hint, declared.most or _UNLIMITED), f"this.{field}"
            keys.append(Key(key, kind, value, field, declared.default, declared.visible_to))
    keys += [*by_hand.values(), *_clock_key(cls, keys)]
    return Record(cls, tuple(keys), assigned, initial, _kind_name(cls))


def _clock_key(cls: type, keys: list[Key]) -> Iterator[Key]:
    """A patch may move a timer to another clock, so the save says which one it was on."""

    def on_rule_clock(kind: Kind) -> bool:
        return isinstance(kind, kinds.ClockReading) and kind.clock == "rule"

    if "rule" in declarations(cls) and any(key.kind.contains(on_rule_clock) for key in keys):
        yield Key("clock", _MAYBE_TEXT, "getattr(this.rule, 'clock', None)", None, None)


def _kind_name(cls: type) -> str | None:
    return next(filter(None, map(CLASSES.get, cls.__mro__)), None)


@lru_cache(maxsize=1000)
def class_of(base: type, kind: str | None) -> type | None:
    """The class that a `kind` stands for, in a field of the type `base`."""
    if kind == _kind_name(base):
        return base
    named_so = (cls for cls, name in CLASSES.items() if kind and name == kind)
    return next((cls for cls in named_so if issubclass(cls, base)), None)


def class_in(base: type, plain: Plain) -> type:
    """The class of an encoded object that has been checked."""
    return class_of(base, plain.get("kind")) or base


def table_shape(record: Record, **further: Shape) -> Shape:
    optional = [key.name for key in record.keys if key.default is not REQUIRED]
    return shapes.table(optional, **{key.name: key.kind.shape for key in record.keys}, **further)


@per_class
def shape_of(cls: type) -> Shape:
    """Generated code passes sound data quickly. The table's own check then words any fault."""
    record = record_of(cls)
    source = kinds.Source()
    thorough = table_shape(record, **({"kind": text} if record.kind else {}))
    required = [key for key in record.keys if key.default is REQUIRED]
    lines = [f"unseen = len(plain) - {len(required)}" + " - ('kind' in plain)" * bool(record.kind)]
    for key in sorted(record.keys, key=lambda key: key not in required):
        test, slow = shapes.QUICK_TESTS.get(key.kind.shape), source.constant(key.kind.shape)
        check = [f"x = plain[{key.name!r}]", f"({test}) or {slow}(x)" if test else f"{slow}(x)"]
        if key in required:
            lines += check
        else:
            lines += [f"if unseen and {key.name!r} in plain:", *(f"    {each}" for each in check)]
            lines += ["    unseen -= 1"]
    passes = source.function(f"check_{cls.__name__}", "plain", [*lines, "return not unseen"])

    def shape(plain: object) -> None:
        try:
            if type(plain) is dict and passes(plain):
                return
        except (KeyError, shapes.Misshapen):
            pass
        thorough(plain)

    return shape


def _owned_shape(base: type) -> Shape:
    found: dict[str | None, Shape] = {}

    def shape(plain: object) -> None:
        kind = plain.get("kind") if isinstance(plain, dict) else None
        if not (kind is None or type(kind) is str) or kind not in found:
            cls = class_of(base, kind) if kind is None or type(kind) is str else None
            if cls is None:
                raise shapes.expected("a known `kind`", kind)
            found[kind] = shape_of(cls)
        found[kind](plain)

    return shape


@per_class
def defaults_of(cls: type) -> Plain:
    """The plain form of each key that may be left out. Its lists and dicts are shared."""
    optional = [key for key in record_of(cls).keys if key.default is not REQUIRED]
    return {key.name: _plain_default(key.default, key.kind) for key in optional}


def _plain_default(default: object, kind: Kind) -> object:
    if isinstance(kind, kinds.Several):
        return []
    return list(default) if isinstance(default, tuple) else default


# From annotations to kinds


@cache
def _engine_names() -> dict[str, object]:
    """For annotations that name a class which their module imports only for type checkers."""
    modules = [each for name, each in [*sys.modules.items()] if name.startswith("gas.engine.")]
    defined = (item for module in modules for item in vars(module).items())
    classes = ((name, each) for name, each in defined if isinstance(each, type))
    found = {name: each for name, each in classes if each.__module__.startswith("gas.engine.")}
    return found | {cls.__name__: cls for cls in CLASSES}


def _annotation(cls: type, field: str) -> Any:
    declarer = next(each for each in cls.__mro__ if field in vars(each).get("__annotations__", ()))
    written = declarer.__annotations__[field]
    written = getattr(written, "__forward_arg__", written)
    if not isinstance(written, str):
        return written
    return eval(written, _engine_names() | vars(sys.modules[declarer.__module__]))


def _kind(hint: Any, most: int = _UNLIMITED) -> Kind:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _marked(arguments[0], arguments[1])
    if hint in _SIMPLE:
        return _SIMPLE[hint]
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        return kinds.Maybe(_kind(next(each for each in arguments if each is not NoneType), most))
    if origin is Literal:
        return Kind(shapes.one_of(*arguments))
    if origin is Sequence or (origin is tuple and arguments[-1] is Ellipsis):
        return kinds.Several(_kind(arguments[0]), most)
    if origin is tuple:
        return kinds.Row([_kind(each) for each in arguments])
    if origin is dict and arguments == (str, Value):
        return kinds.FormulaValues(schema.VALUES)
    if origin is dict:
        key, item = map(_kind, arguments)
        is_text = key is _TEXT or (isinstance(key, kinds.Name) and not key.is_rule)
        return (kinds.Table if is_text else kinds.Pairs)(key, item, most)
    if hint in CLASSES:
        return kinds.Owned(_owned_shape(hint), hint)
    if hasattr(hint, "_field_defaults"):
        parts = [_kind(_annotation(hint, name)) for name in hint._fields]
        return kinds.Row(parts, hint, len(hint._field_defaults))
    raise TypeError(f"a field of type {hint} cannot be saved; see gas.engine.core.fields")


def _marked(hint: type, mark: object) -> Kind:
    if isinstance(mark, NameIn):
        return kinds.Name(mark.table, is_rule=hint is not str)
    if isinstance(mark, Between):
        if isinstance(mark.most, float) or (hint is float and mark.most < 2**62):
            return Kind(shapes.between(*mark), "float")
        return Kind(whole(int(mark.least), int(mark.most)))
    if mark == "reference":
        if hint is Branch:
            return kinds.EarlierBranch(schema.COUNT)
        return kinds.Reference(row(schema.COUNT, schema.ID), hint)
    return _MARKED[mark]
