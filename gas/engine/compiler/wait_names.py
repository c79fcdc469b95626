"""The names of waits, by which `retime` finds them: written out, or given by a formula."""

from __future__ import annotations

from gas.definitions import tasks
from gas.engine.abilities.rules import WaitRule
from gas.engine.compiler.build import Build
from gas.engine.compiler.choices import is_formula, may_hold_name
from gas.engine.compiler.task_list import TaskWriter
from gas.engine.formula.functions import is_quoted_choice, quoted_answers
from gas.engine.formula.scope import ANY, TAG
from gas.engine.formula.syntax import parse_expression
from gas.engine.formula.usage import COMPUTED
from gas.errors import Path


def _spelling(build: Build, name: str) -> str:
    """A name that is a tag is spelt as formulas hold it."""
    return name if name in build.catalog.words else build.catalog.tags.find(name) or name


def _translate(w: TaskWriter, path: Path, written: str) -> tuple[str, list[str]]:
    """Code for the name, and the names that it may give, with COMPUTED for any others."""
    if not (may_hold_name(w, written) if written.isidentifier() else is_formula(w, written)):
        name = _spelling(w.build, written)
        return repr(name), [name]
    with w.translating(path, written) as translator:
        node = parse_expression(written)
        names = [_spelling(w.build, name) for name in quoted_answers(node)]
        names += [] if is_quoted_choice(node) else [COMPUTED]
        term = translator.term(node)
        if written.isidentifier() and term.kind == ANY:
            # In `{ time = "cast", name = "cast" }` the var is a number, so the name is as written.
            name = repr(_spelling(w.build, written))
            return f"name_or({term.code}, {name})", names
        return translator.want(term, TAG).code, names
    return "placeholder", [COMPUTED]


def name_wait(w: TaskWriter, path: Path, rule: WaitRule, written: str) -> None:
    code, names = _translate(w, (*path, "wait", "name"), written)
    w.build.wait_names.update(names)
    rule.name = _spelling(w.build, written)
    if code != repr(rule.name):
        rule.name_key = f"{w.place(path)} name"
        w.line(f"branch.assign({rule.name_key!r}, {code})")


def named_waits(w: TaskWriter, path: Path, task: tasks.Retime, written: str) -> str:
    """Code for the waits that a `retime` picks."""
    build, at = w.build, (*path, "retime", "wait")
    code, names = _translate(w, at, written)

    def check_names() -> None:
        known, catalog = build.wait_names, build.catalog
        for name in names:
            could_be_given = COMPUTED in known and (name in catalog.words or name in catalog.tags)
            if not (name in known or could_be_given or name == COMPUTED and known):
                shown, advice = written if name == COMPUTED else name, "give a wait that `name`"
                build.conflict(
                    at, catalog.unknown("wait", shown, sorted(known - {COMPUTED}), advice)
                )

    build.last.append(check_names)
    default = "owner" if w.setting.this == "ability" else "target"
    return f"select_waits({w.subject(path, task, default)}, {code})"
