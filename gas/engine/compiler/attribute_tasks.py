"""The tasks that add and remove attribute sets."""

from __future__ import annotations

from gas.definitions import tasks
from gas.engine.actors import attribute_sets  # noqa: F401  (its helper is called by name)
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.errors import Path


@writes(tasks.AddAttributeSet)
@writes(tasks.RemoveAttributeSet)
def _change_sets(
    w: TaskWriter, path: Path, task: tasks.AddAttributeSet | tasks.RemoveAttributeSet
) -> None:
    key, adding = task.task_key(), isinstance(task, tasks.AddAttributeSet)
    name = w.build.named("attribute set", (*path, key), getattr(task, key))
    w.nested(path, f"change_sets({w.subject(path, task)}, {name!r}, {adding})")
    w.settle()
