"""A JSON Schema for content files, generated from the definition classes."""

from __future__ import annotations

import inspect
import json
import types
from collections.abc import Mapping, Sequence
from typing import Literal, Union, get_args, get_type_hints

import attrs

from gas.definitions import AbilityTask, Pack, Value
from gas.definitions.keys import Annotation, Extendable, Unchecked, file_key, origin_of
from gas.loading.content import OwnTasks
from gas.loading.sources import NAME_LISTS
from gas.loading.structure import checked_tasks, tasks_by_key
from gas.testing.definitions import Scenario

Schema = dict[str, Unchecked]

_SCALARS = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    types.NoneType: "null",
}


def _ref(name: str) -> Schema:
    """Draft 7 ignores any rule beside a `$ref`, and Taplo hangs on a cycle through `allOf`."""
    return {"$ref": f"#/definitions/{name}"}


def _table_of(entry: Schema) -> Schema:
    return {"type": "object", "additionalProperties": entry}


def _is_rest(field: attrs.Attribute[object]) -> bool:
    return bool(field.metadata.get("rest"))


def _required(kind: Annotation) -> list[str]:
    return [file_key(each) for each in attrs.fields(kind) if each.default is attrs.NOTHING]


def _members(kind: Annotation) -> tuple[Annotation, ...]:
    return get_args(kind) if origin_of(kind) in (Union, types.UnionType) else (kind,)


class _Generator:
    def __init__(self, tasks: Sequence[type[AbilityTask]]) -> None:
        self._in_scenario = False
        self._names: dict[tuple[type, bool], str] = {}
        self.definitions: dict[str, Schema] = {
            "Column": {"type": "string", "pattern": r"^\$\S+$"},
            "Task": {},
        }
        self.definitions["Task"] = {"anyOf": [self.of(task) for task in tasks]}

    def of(self, kind: Annotation, whole: bool = True) -> Schema:
        """The schema of a type. A table that is not `whole` may inherit its required keys."""
        schema = self._exactly(kind, whole)
        # In a scenario, `$name` stands for a value of any kind from a row of `cases`.
        if self._in_scenario and schema and str not in _members(kind):
            return {"anyOf": [schema, _ref("Column")]}
        return schema

    def _exactly(self, kind: Annotation, whole: bool) -> Schema:
        origin, arguments = origin_of(kind), get_args(kind)
        if kind in _SCALARS:
            return {"type": _SCALARS[kind]}
        if kind is AbilityTask:
            return _ref("Task")
        if origin is Literal:
            return {"enum": list(arguments)}
        if origin is Sequence:
            return {"type": "array", "items": self.of(arguments[0])}
        if origin is Mapping:
            return _table_of(self.of(arguments[1]))
        if len(_members(kind)) > 1:
            scalars = [_SCALARS[each] for each in arguments if each in _SCALARS]
            choices = [{"type": scalars}] if scalars else []
            choices += [self._exactly(each, whole) for each in arguments if each not in _SCALARS]
            return {"anyOf": choices} if len(choices) > 1 else choices[0]
        if attrs.has(kind):
            return _ref(self._define(kind, whole))
        return {}

    def nested(self, name: str, kind: Annotation) -> Schema:
        """Tables within tables, to any depth, that end in values of one kind."""
        self.definitions[name] = _table_of({"anyOf": [self._exactly(kind, True), _ref(name)]})
        return _ref(name)

    def section(self, kind: Annotation) -> Schema:
        """Named definitions. One that `extends` another may leave any key to it."""
        self._in_scenario = kind is Scenario
        if not attrs.has(kind):
            return _table_of(self._exactly(kind, True))
        name = self._define(kind, whole=False)
        inner = {
            file_key(field): {"required": _required(member)}
            for field in attrs.fields(kind)
            for member in _members(field.type)
            if attrs.has(member) and _required(member)
        }
        if inner or _required(kind):
            self.definitions[name]["if"] = {"required": ["extends"]}
            self.definitions[name]["else"] = {"required": _required(kind), "properties": inner}
        return _table_of(_ref(name))

    def _define(self, kind: type, whole: bool) -> str:
        if (kind, whole) not in self._names:
            name = kind.__name__
            while name in self.definitions:
                name += "_"
            self._names[kind, whole], self.definitions[name] = name, {}
            self.definitions[name] = self._table(kind, whole)
        return self._names[kind, whole]

    def _table(self, kind: Annotation, whole: bool) -> Schema:
        fields = attrs.fields(attrs.resolve_types(kind))
        inherits = issubclass(kind, Extendable)  # Only its own tables are merged, not theirs.
        table: Schema = {
            "type": "object",
            "description": inspect.cleandoc(kind.__doc__ or ""),
            "properties": {
                file_key(each): _described(self.of(each.type, whole or not inherits), each)
                for each in fields
                if not _is_rest(each)
            },
            "additionalProperties": False,
        }
        for rest in filter(_is_rest, fields):
            table["additionalProperties"] = _described(self.of(get_args(rest.type)[1]), rest)
        if whole and _required(kind):
            table["required"] = _required(kind)
        return table


def _described(schema: Schema, field: attrs.Attribute[object]) -> Schema:
    notes = {"description": field.metadata["doc"]} if "doc" in field.metadata else {}
    if isinstance(field.default, bool | int | float | str) and field.default != "":
        notes["default"] = field.default
    return notes | schema


def json_schema(tasks: OwnTasks = ()) -> Schema:
    """The shape of a content file, in JSON Schema draft 7. `tasks` are the game's own."""
    from gas.sim import Simulation

    generator = _Generator([*tasks_by_key(checked_tasks(tasks)).values()])
    elsewhere = {"scenarios": Scenario, "simulations": Simulation}
    sections: dict[str, Schema] = {"$schema": {"type": "string"}}
    kinds = get_type_hints(Pack)
    for field in attrs.fields(Pack):
        kind = elsewhere.get(field.name) or get_args(kinds[field.name])[1]
        if field.name in NAME_LISTS:  # TOML nests an unquoted `State.Stunned`, which is one name.
            section = generator.nested(field.name, kind)
        elif field.name == "tables":
            section = _table_of(generator.nested("rows", Value | Sequence[Value]))
        else:
            section = generator.section(kind)
        sections[field.name] = _described(section, field)
    definitions = generator.definitions
    channels = definitions["Modifier"]["additionalProperties"]
    definitions["Modifier"]["properties"] |= {
        name: channels | {"description": text} for name, text in _CHANNELS.items()
    }
    definitions["Modifier"] |= {"if": {"required": ["of"]}, "else": {"required": ["attribute"]}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A file of a gas pack",
        "type": "object",
        "properties": sections,
        "additionalProperties": False,
        "definitions": definitions,
    }


def schema_text(tasks: OwnTasks = ()) -> str:
    """`json_schema` as a file's text."""
    return json.dumps(json_schema(tasks), indent=2) + "\n"


# Any key of a modifier may name a channel. These are listed so that editors offer them.
_CHANNELS = {
    "add": "Added to the base.",
    "percent": "Percentages, summed: 20 means a fifth more.",
    "multiply": "A factor: 2 doubles.",
    "add_final": "Added after the percentages and factors.",
    "override": "Replaces the result.",
}
