"""Write the generated pages of the manual from the descriptions in the source.

Run `python docs/reference/refresh.py` after changing a key, a public name, a command or a limit.
"""

import importlib
import inspect
import json
import pkgutil
import re
import types
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs
import click

import gas
from gas import limits
from gas.cli import main
from gas.definitions import keys, tasks
from gas.sim import Simulation
from gas.tags import TagRegistry
from gas.testing import Scenario

DOCS = Path(__file__).parents[1]
NOTICE = "<!-- Written by docs/reference/refresh.py from the source. Edit the source. -->"

INTERNAL_PACKAGES = {"api", "cli", "engine", "loading", "state", "tags"}
INTERNAL_MEMBERS = {"containers", "subject", "topic", "topics", "accepts", "function"}
MADE_BY_GAMES = (gas.World, gas.GameplayTagContainer)  # the core hands out its other classes
CHECKED_BY_TOOLS = {"scenarios": Scenario, "simulations": Simulation}

SHORTHANDS = {
    "condition": keys.Condition,
    "tag test": keys.TagTest,
    "tasks": tasks.Tasks,
    "value": keys.Value,
    "formula": keys.Number,
}
PLAIN_KINDS = {bool: "boolean", int: "whole number", float: "number", str: "text", Any: "anything"}


def summary(thing):
    """The first paragraph of a docstring, on one line."""
    return " ".join((thing.__doc__ or "").strip().split("\n\n")[0].split())


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    escaped = [[cell.replace("|", r"\|") for cell in row] for row in lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in escaped)


def page(title, *parts):
    return "\n\n".join(filter(None, [NOTICE, f"# {title}", *parts])) + "\n"


def alternatives(kind):
    return list(get_args(kind)) if get_origin(kind) in (Union, types.UnionType) else [kind]


class KeyTables:
    """Describes definition classes, and notes the further ones that their keys lead to."""

    def __init__(self):
        self.nested = [gas.TagQuery]

    def kind(self, kind):
        left = [each for each in alternatives(kind) if each is not type(None)]
        words = []
        for word, shorthand in SHORTHANDS.items():
            if all(each in left for each in alternatives(shorthand)):
                left = [each for each in left if each not in alternatives(shorthand)]
                words.append(word)
        return " or ".join([*words, *map(self._single, left)])

    def _single(self, kind):
        origin = get_origin(kind)
        if origin is Literal:
            return " or ".join(f"`{each}`" for each in get_args(kind))
        if origin in (Sequence, Mapping):
            item = self.kind(get_args(kind)[-1])
            item = f"({item})" if " or " in item else item
            return f"{'list' if origin is Sequence else 'table'} of {item}"
        if kind in PLAIN_KINDS:
            return PLAIN_KINDS[kind]
        if kind not in self.nested:
            self.nested.append(kind)
        return f"[{kind.__name__}](keys.md#{kind.__name__.lower()})"

    def keys(self, cls, without=None):
        """The table of a class's keys, leaving out those of its base class `without`."""
        hints, skipped = get_type_hints(cls), attrs.fields_dict(without) if without else {}
        rows = []
        for field in attrs.fields(cls):
            if field.name not in skipped:
                name, kind = f"`{keys.file_key(field)}`", hints[field.name]
                if field.metadata.get("rest"):
                    name, kind = "Any other", get_args(kind)[-1]
                rows.append([name, self.kind(kind), default_of(field), field.metadata["doc"]])
        return table(["Key", "Takes", "Default", "Meaning"], rows)


def default_of(field):
    if field.default is attrs.NOTHING:
        return "required"
    if field.default in (None, (), "") or isinstance(field.default, attrs.Factory):
        return ""
    return f"`{json.dumps(field.default)}`"


def tasks_page(tables):
    parts = [
        "[Tasks](../tasks.md) explains task lists, and [keys](keys.md) the kinds of value. Every "
        "task also takes these keys:",
        tables.keys(tasks.AbilityTask),
    ]
    for task in sorted(tasks.BUILT_IN_TASKS, key=lambda each: each.task_key()):
        where = " Only in an ability's `tasks`." if task.waits else ""
        parts += [f"## {task.task_key()}", summary(task) + where]
        parts.append(tables.keys(task, tasks.AbilityTask))
    return page("Tasks", *parts)


def keys_page(tables):
    meanings = [
        ["formula", "A number, or a [formula](../formulas.md) that gives one"],
        ["value", "A number, a boolean, or a formula that gives anything"],
        ["tag test", "A list of tags and queries, or a [TagQuery](#tagquery)"],
        ["condition", "A boolean, a formula, a tag or a [tag test](../tags.md#conditions)"],
        ["tasks", "A list of assignments and [tasks](tasks.md)"],
    ]
    hints, rows, sections = get_type_hints(gas.Pack), [], []
    for field in attrs.fields(gas.Pack):
        name = field.name
        cls = CHECKED_BY_TOOLS.get(name) or get_args(hints[name])[1]
        rows.append([f"[{name}](#{name})" if attrs.has(cls) else name, field.metadata["doc"]])
        if attrs.has(cls):
            sections += [f"## {name}", summary(cls), tables.keys(cls, keys.Definition)]
    sections.append("## Tables inside definitions")
    for cls in tables.nested:  # It grows on the way.
        sections += [f"### {cls.__name__}", summary(cls), tables.keys(cls)]
    return page(
        "Keys",
        "A [pack](../content.md) has these sections. Each holds definitions by name, as in "
        "`[effects.burn]`.",
        table(["Section", "Holds"], rows),
        "The tables below use these words for what a key takes:",
        table(["Word", "Meaning"], meanings),
        "Every definition in a linked section also takes:",
        tables.keys(keys.Definition),
        *sections,
    )


def public_modules():
    """Each module that has an `__all__`, outside the internal packages."""
    names = [each.name for each in pkgutil.walk_packages(gas.__path__, "gas.")]
    hidden = INTERNAL_PACKAGES | {"__main__", "pyinstaller", "runtime"}
    found = [importlib.import_module(name) for name in names if name.split(".")[1] not in hidden]
    return [gas, *(module for module in found if hasattr(module, "__all__"))]


def call_of(name, function):
    """A call as a user writes it: with defaults, without annotations."""
    params = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name not in ("self", "cls")
    ]
    call = re.sub(r"<\w+ \S+ at 0x\w+>", "...", str(inspect.Signature(params)))
    return f"{'async ' * inspect.iscoroutinefunction(function)}{name}{call}"


def members_of(cls):
    """The names of a class's public data, and its public methods and properties by name."""
    data, members = {}, {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("gas."):
            data |= dict.fromkeys(inspect.get_annotations(base))
            if "__init__" in vars(base) and not attrs.has(base):
                assigned = re.findall(r"self\.(\w+)(?::| =)", inspect.getsource(base.__init__))
                data |= dict.fromkeys(assigned)
            for name, member in vars(base).items():
                member = getattr(member, "__func__", member)
                if inspect.isfunction(member) or isinstance(member, property):
                    members[name] = member

    def public(name):
        return not (name.startswith("_") or name.isupper() or name in INTERNAL_MEMBERS)

    shown = {name: member for name, member in members.items() if public(name)}
    return [name for name in data if public(name) and name not in shown], shown


def bullet(code, text):
    return f"- `{code}`{': ' * bool(text)}{text}"


def class_entry(name, cls):
    data, members = members_of(cls)
    made = cls in MADE_BY_GAMES or cls.__module__.split(".")[1] not in INTERNAL_PACKAGES
    own_init = inspect.isfunction(cls.__init__) and not attrs.has(cls)
    lines = [bullet(call_of(name, cls.__init__), "")] if made and own_init else []
    if data:
        lines.append("- Fields: " + ", ".join(f"`{each}`" for each in data))
    for each, member in members.items():
        code = each if isinstance(member, property) else call_of(each, member)
        owner = name if inspect.ismethod(getattr(cls, each)) else ""
        lines.append(bullet(f"{owner}.{code}", summary(member)))
    return [f"### {name}", inspect.cleandoc(cls.__doc__ or ""), "\n".join(lines)]


def python_page():
    parts, seen = [], set()
    for module in public_modules():
        brief, classes = [], []
        for name in module.__all__:
            thing = getattr(module, name)
            if (name, id(thing)) in seen:
                continue
            seen.add((name, id(thing)))
            shorthand = next((word for word, each in SHORTHANDS.items() if each is thing), None)
            if inspect.isfunction(thing):
                brief.append(bullet(call_of(name, thing), summary(thing)))
            elif shorthand:
                brief.append(bullet(name, f"The type of a [{shorthand}](keys.md)."))
            elif not inspect.isclass(thing):
                brief.append(bullet(name, ""))
            elif thing.__module__.endswith(".definitions") or ".definitions." in thing.__module__:
                if thing is gas.AbilityTask:
                    classes += class_entry(name, thing)
                else:
                    brief.append(bullet(name, f"{summary(thing)} See [keys](keys.md)."))
            else:
                classes += class_entry(name, thing)
        if module is gas:
            classes += class_entry("content.tags", TagRegistry)
        parts += [f"## {module.__name__}", summary(module), "\n".join(brief), *classes]
    intro = "Every public name. The package is typed, so your editor shows the types."
    return page("Python", intro, *parts)


def commands_page():
    root = click.Context(main, info_name="gas", terminal_width=100, **main.context_settings)
    parts = []
    for name in main.list_commands(root):
        context = click.Context(main.get_command(root, name), root, name)
        parts += [f"## gas {name}", f"```text\n{context.get_help()}\n```"]
    return page("Commands", f"```text\n{root.get_help()}\n```", *parts)


def limits_page():
    parts = []
    for block in inspect.getsource(limits).split("\n\n"):
        found = re.findall(r"^([A-Z_]+) = [^#\n]*(?:# (.*))?", block, re.M)
        rows = [[f"`{name}`", f"{getattr(limits, name):,.15g}", text] for name, text in found]
        if heading := re.match(r"# (.*)", block):
            parts.append(f"## {heading[1]}")
        if rows:
            parts.append(table(["Name", "Most", "Of what"], rows))
    intro = (
        "Input past a limit is refused: content with a `ContentError`, and an "
        "[operation](order.md#operations) with a `GasError` that undoes it. The limits are the "
        "constants of `gas.limits`."
    )
    return page("Limits", intro, *parts)


def pages():
    """The text of each generated page, by its path."""
    tables = KeyTables()
    return {
        DOCS / "reference/tasks.md": tasks_page(tables),  # before keys.md, which lists its tables
        DOCS / "reference/keys.md": keys_page(tables),
        DOCS / "reference/python.md": python_page(),
        DOCS / "reference/commands.md": commands_page(),
        DOCS / "limits.md": limits_page(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
