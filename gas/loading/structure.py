"""Strict conversion of plain data to definition classes, with every mismatch and its place."""

from __future__ import annotations

import re
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, EnumType
from functools import cache
from itertools import islice
from typing import Any, Literal, TypeVar, Union, cast, get_args

import attrs
from cattrs import Converter
from cattrs.errors import (
    AttributeValidationNote,
    BaseValidationError,
    ForbiddenExtraKeysError,
    IterableValidationError,
    IterableValidationNote,
)
from cattrs.gen import make_dict_structure_fn, override

from gas import limits
from gas._classes import frozen
from gas.definitions import AbilityTask
from gas.definitions.keys import Annotation, Unchecked, file_key, origin_of
from gas.definitions.tasks import BUILT_IN_TASKS
from gas.errors import GasError, Path, closest, shown, unknown

T = TypeVar("T")
Hook = Callable[[object, Annotation], object]

_UNQUOTED = re.compile(r"true|false|-?[\d.]+", re.IGNORECASE)
_NOTHING: object = types.NoneType
_LISTS, _TABLES = (Sequence, list, tuple, set, frozenset), (Mapping, dict)
_WORDS: dict[object, str] = {
    bool: "true or false",
    float: "a number",
    int: "a whole number",
    str: "text",
    **dict.fromkeys(_LISTS, "a list"),
}


@frozen
class Mismatch:
    path: Path
    message: str
    meant: str | None = None  # the key that a misspelt one probably is


class _MismatchError(Exception):
    pass


def _choices(kind: Annotation) -> tuple[object, ...]:
    """The values that a `Literal` or an `Enum` allows."""
    if isinstance(kind, EnumType):
        return tuple(member.value for member in cast(type[Enum], kind))
    return get_args(kind) if origin_of(kind) is Literal else ()


def _fits(value: object, kind: Annotation) -> bool:
    """Whether a value has the shape of a type. Nothing is coerced, but 3 is a number."""
    origin = origin_of(kind)
    if choices := _choices(kind):
        return type(value) in map(type, choices)
    if origin in _LISTS:
        return isinstance(value, list)
    if origin in _TABLES or attrs.has(kind):
        return isinstance(value, dict)
    if isinstance(value, bool):
        return kind is bool
    return isinstance(value, int | float) if kind is float else isinstance(value, kind)


def _wrong(value: object, kinds: Sequence[Annotation]) -> _MismatchError:
    words = [
        " or ".join(map(repr, _choices(kind))) or _WORDS.get(origin_of(kind), "a table")
        for kind in kinds
        if kind is not _NOTHING
    ]
    hint = ""
    if isinstance(value, str | dict) and "a list" in words:
        hint = f'; write ["{value[:60]}"]' if isinstance(value, str) else "; put it in [ ]"
    elif isinstance(value, str) and {bool, float, int} & {*kinds} and _UNQUOTED.fullmatch(value):
        hint = "; leave out the quotes"
    elif isinstance(value, list) and {bool, float, str} <= {*kinds}:
        hint = "; a list is a formula, so put it in quotes"
    elif type(value) in (int, float) and str in kinds:
        hint = "; put it in quotes"
    elif tables := [kind for kind in kinds if attrs.has(kind) and kind is not AbilityTask]:
        hint = "" if str in kinds else _keys_hint(tables[0])
    elif "a table" in words and AbilityTask not in kinds:
        hint = "; write { name = value }"
    expected = " or ".join(dict.fromkeys(words))
    return _MismatchError(Mismatch((), f"expected {expected}, got {shown(value)}{hint}"))


def _keys_hint(kind: Annotation) -> str:
    """The keys that a table needs, or else those that it takes if they are few."""
    fields = [each for each in attrs.fields(kind) if not each.metadata.get("rest")]
    if needed := [file_key(each) for each in fields if each.default is attrs.NOTHING]:
        return f"; write {{ {', '.join(f'{key} = ...' for key in needed)} }}"
    return f"; its keys are {', '.join(map(file_key, fields))}" if 2 < len(fields) < 14 else ""


def _scalar(value: Unchecked, kind: Annotation) -> object:
    if type(value) is kind and kind in (str, bool):
        return value
    if kind is float and type(value) in (int, float) and abs(value) < 1e308:
        return float(value)
    if not (type(value) is kind or _fits(value, kind)):
        raise _wrong(value, [kind])
    if kind in (int, float) and not abs(value) < 1e308:
        hint = '; a duration can be "infinite"' if value == float("inf") else ""
        raise _MismatchError(Mismatch((), f"expected a finite number, got {shown(value)}{hint}"))
    if kind is not float and (choices := _choices(kind)) and value not in choices:
        raise _MismatchError(Mismatch((), unknown("value", value, map(str, choices))))
    return kind(value) if isinstance(kind, type) else value


class Structurer:
    """A cattrs converter that knows the built-in tasks and a game's own."""

    def __init__(self, own_tasks: tuple[type[AbilityTask], ...]) -> None:
        self._tasks = tasks_by_key(own_tasks)
        converter = self._converter = Converter()
        # cattrs' own hooks coerce: "false" is true, 1.9 is 1, and "fire" is a list of four letters.
        for kind in (bool, int, float, str, Enum):
            converter.register_structure_hook(kind, _scalar)
        by_origin: dict[object, Callable[[Annotation], Hook]] = {
            Literal: lambda _: _scalar,
            Union: self._union,
            types.UnionType: self._union,
            **dict.fromkeys((*_LISTS, *_TABLES), self._collection),
        }
        converter.register_structure_hook_factory(attrs.has, self._class)
        converter.register_structure_hook_factory(
            lambda kind: origin_of(kind) in by_origin,
            lambda kind: by_origin[origin_of(kind)](kind),
        )

    def structure(self, value: object, kind: type[T]) -> tuple[T | None, list[Mismatch]]:
        """The value as `kind`, or None and why not."""
        try:
            return self._converter.structure(value, kind), []
        except (BaseValidationError, _MismatchError) as error:
            return None, list(islice(_mismatches(error, ()), limits.PROBLEMS))

    def _union(self, union: Annotation) -> Hook:
        kinds, structure = get_args(union), self._converter.structure
        chosen: dict[type, Annotation] = {}

        def hook(value: object, _: object) -> object:
            if type(value) is str and chosen.get(str) is str:
                return value
            if type(value) not in chosen:
                chosen[type(value)] = next((kind for kind in kinds if _fits(value, kind)), None)
            kind = chosen[type(value)]
            if kind is None:
                raise _wrong(value, kinds)
            if kind is float:
                return _scalar(value, kind)
            return None if value is None else structure(value, kind)

        return hook

    def _collection(self, kind: Annotation) -> Hook:
        origin, structure = origin_of(kind), self._converter.structure
        kinds = [each for each in get_args(kind) if each is not ...] or [Any]
        is_list, is_fixed = origin in _LISTS, origin is tuple and get_args(kind) == tuple(kinds)
        make = {Sequence: tuple, Mapping: types.MappingProxyType}.get(origin, origin)

        def hook(value: Unchecked, _: object) -> object:
            if not isinstance(value, list if is_list else dict):
                raise _wrong(value, [kind])
            if is_fixed and len(value) != len(kinds):
                message = f"expected a list of {len(kinds)} items, got {shown(value)}"
                raise _MismatchError(Mismatch((), message))
            items, errors, count = {}, [], 0
            for key, item in enumerate(value) if is_list else value.items():
                item_kind = kinds[key if is_fixed else -1]
                try:
                    items[key] = structure(item, item_kind)
                except (BaseValidationError, _MismatchError) as error:
                    error.__notes__ = [IterableValidationNote("", key, item_kind)]
                    errors.append(error)
                    if (count := count + _count(error)) >= limits.PROBLEMS:
                        break
            if errors:
                raise IterableValidationError("", errors, kind)
            return make(items.values() if is_list else items)

        return hook

    def _class(self, kind: Annotation) -> Hook:
        if kind is AbilityTask:
            return self._task
        fields = attrs.fields(attrs.resolve_types(kind))
        rest = next((field.name for field in fields if field.metadata.get("rest")), None)
        choices = {file_key(field): _choices(field.type) for field in fields if field.name != rest}

        def is_own(key: str, item: object) -> bool:
            """A key that lists its values, and has none of them, names an attribute instead."""
            return key in choices and (not choices[key] or item in choices[key])

        renames: dict[str, Any] = {
            field.name: override(rename=file_key(field))
            for field in fields
            if file_key(field) != field.name
        }
        build = make_dict_structure_fn(
            kind, self._converter, _cattrs_forbid_extra_keys=True, **renames
        )

        def hook(value: object, _: object) -> object:
            if not isinstance(value, dict):
                raise _wrong(value, [kind])
            if rest:
                others = {key: item for key, item in value.items() if not is_own(key, item)}
                value = {key: value[key] for key in value.keys() - others} | {rest: others}
            return build(value, kind)

        return hook

    def _task(self, value: object, _: object) -> object:
        """A table is the task whose key it has. Another task's key may be one of its options."""
        if not isinstance(value, dict):
            raise _wrong(value, [AbilityTask])
        named = [self._tasks[key] for key in value if key in self._tasks]
        keys = [task.task_key() for task in named]
        for task in named:
            if len(named) == 1 or set(keys) <= set(map(file_key, attrs.fields(task))):
                return self._converter.structure(value, task)
        if named:
            message = f"one table is one task, but this has {' and '.join(keys)}; split it"
            raise _MismatchError(Mismatch((), message))
        if "then" in value:
            raise _MismatchError(Mismatch(("then",), "unknown key 'then'; write `do`", "do"))
        common = set(map(file_key, attrs.fields(AbilityTask)))
        own = [key for key in value if key not in common][:20] or [""]
        key = next((key for key in own if closest(key, self._tasks)), own[0])
        message = unknown("task", key, self._tasks)
        raise _MismatchError(Mismatch((key,) if key else (), message, closest(key, self._tasks)))


def tasks_by_key(own_tasks: Iterable[type[AbilityTask]]) -> dict[str, type[AbilityTask]]:
    """A game's own task hides a built-in one, so that a new built-in task breaks no game."""
    own: dict[str, type[AbilityTask]] = {}
    for task in own_tasks:
        if own.setdefault(task.task_key(), task) is not task:
            raise GasError(f"{task.__name__} has the key {task.task_key()!r} of another task")
    # `task_key` would complete every class, though a pack uses few.
    return {next(iter(task.__annotations__)): task for task in BUILT_IN_TASKS} | own


def checked_tasks(tasks: object) -> tuple[type[AbilityTask], ...]:
    if isinstance(tasks, str) or not isinstance(tasks, Iterable):
        raise GasError(f"`tasks` must be a list of gas.AbilityTask classes, not {shown(tasks)}")
    return tuple(map(_checked_task, tasks))


def _checked_task(task: object) -> type[AbilityTask]:
    if not (isinstance(task, type) and issubclass(task, AbilityTask)):
        raise GasError(f"a task must be a subclass of gas.AbilityTask, not {shown(task)}")
    if len(attrs.fields(task)) == len(attrs.fields(AbilityTask)) or task.run is AbilityTask.run:
        raise GasError(f"{task.__name__} needs @attrs.frozen, a field that is its key, and `run`")
    return task


@cache
def structurer(own_tasks: tuple[type[AbilityTask], ...] = ()) -> Structurer:
    return Structurer(checked_tasks(own_tasks))


def _count(error: BaseException) -> int:
    return sum(map(_count, error.exceptions)) if isinstance(error, BaseValidationError) else 1


def _mismatches(error: BaseException, path: Path) -> Iterator[Mismatch]:
    """Walk cattrs' tree of errors. Its own wording would drop the values."""
    if isinstance(error, _MismatchError):
        yield attrs.evolve(error.args[0], path=path + error.args[0].path)
    elif isinstance(error, ForbiddenExtraKeysError):
        known = [file_key(field) for field in attrs.fields(error.cl)]
        for key in sorted(error.extra_fields):
            advice = "put a dotted name in quotes" if key[:1].isupper() and not path else ""
            if key == "target" and "on" in known:
                advice = "`on` names the actor that a task acts on"
            if key in ("name", "icon", "text", "tooltip") and "display" in known:
                advice = f"write `display.{'text' if key == 'tooltip' else key}`"
            if key in ("tag", "tags", "condition") and "until" in known:
                yield Mismatch((*path, key), f"unknown key {key!r}; write `until`", "until")
                continue
            yield Mismatch((*path, key), unknown("key", key, known, advice), closest(key, known))
    elif isinstance(error, BaseValidationError):
        for inner in error.exceptions:
            note = getattr(inner, "__notes__", [None])[-1]
            step: Path = ()
            if isinstance(note, IterableValidationNote):
                step = (note.index,)
            elif isinstance(note, AttributeValidationNote):
                field = attrs.fields_dict(error.cl)[note.name]
                step = () if field.metadata.get("rest") else (file_key(field),)
            if isinstance(inner, KeyError) and step:  # cattrs reads a required key unguarded
                yield Mismatch(path, f"the key {step[0]!r} is missing")
            else:
                yield from _mismatches(inner, path + step)
    else:
        yield Mismatch(path, str(error))
