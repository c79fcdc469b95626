"""Importing a game's own Python by name: its tasks, and its policies."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable
from pathlib import Path

from gas.definitions import AbilityTask
from gas.errors import GasError, printable, shown


def imported(name: str) -> object:
    """A module, or with `module:name` something in it. The module may be given as its file."""
    module, _, inside = name.partition(":")
    module = ".".join(Path(module.removesuffix(".py")).parts)
    try:
        return pkgutil.resolve_name(f"{module}:{inside}")
    except Exception as error:
        problem = printable(f"{type(error).__name__}: {error}")
        raise GasError(f"cannot import {shown(name)}: {problem}") from None


def import_tasks(modules: Iterable[str]) -> tuple[type[AbilityTask], ...]:
    """A game's own task classes, from the modules with these names."""
    found: list[type[AbilityTask]] = []
    for name in modules:
        classes = [each for each in vars(imported(name)).values() if isinstance(each, type)]
        tasks = [c for c in classes if issubclass(c, AbilityTask) and c.run is not AbilityTask.run]
        if not tasks:
            raise GasError(f"{shown(name)} has no subclass of gas.AbilityTask")
        found += tasks
    return tuple(dict.fromkeys(found))
