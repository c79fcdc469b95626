"""The reference has every key, function, task, event, reason, public name, command and limit."""

import re
import runpy
from pathlib import Path

import pytest

from gas import limits
from gas.engine.compiler.builtin_events import BUILT_IN_EVENTS
from gas.engine.core.results import END_REASONS, REFUSAL_KINDS
from gas.engine.formula.functions import FUNCTIONS

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture(scope="module")
def refresh():
    return runpy.run_path(str(DOCS / "reference/refresh.py"))


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def rows(text):
    """For each table row that starts with code, the pieces of code in each cell."""
    lines = [line for line in text.splitlines() if line.startswith("| `")]
    return [[re.findall(r"`(.*?)`", cell) for cell in line.split("|")[1:]] for line in lines]


def first_column(text):
    return {name for row in rows(text) for name in row[0]}


def section(heading):
    return read("reference/events.md").split(f"## {heading}\n")[1].split("\n## ")[0]


def test_the_generated_pages_are_current(refresh):
    pages = refresh["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert stale == [], "run `python docs/reference/refresh.py`"


def test_every_public_name_is_listed(refresh):
    listed = set(re.findall(r"^(?:### |- `(?:async )?)(\w+)", read("reference/python.md"), re.M))
    public = {name for module in refresh["public_modules"]() for name in module.__all__}
    assert public - listed == set()


def test_every_function_is_listed_with_its_arguments():
    calls = {f"{each.name}({each.params})" for each in FUNCTIONS.values()}
    assert first_column(read("reference/functions.md")) == calls


def test_every_built_in_event_is_listed_with_its_fields():
    listed = {row[0][0]: row[1] for row in rows(section("Events"))}
    assert listed == {name: list(fields) for name, fields in BUILT_IN_EVENTS.items()}


def test_every_reason_is_listed():
    assert first_column(section("Reasons for a refusal")) == set(REFUSAL_KINDS)
    assert first_column(section("Reasons for ending")) == set(END_REASONS)


def test_every_limit_is_listed_and_explained():
    explained = re.findall(r"^\| `(\w+)` \| [\d,.]+ \| \S.* \|$", read("limits.md"), re.M)
    assert explained == [name for name in vars(limits) if name.isupper()]


def test_the_contents_list_every_page():
    linked = set(re.findall(r"\]\(([^)#]+)", read("README.md")))
    pages = {page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md")}
    assert pages - linked == {"README.md"}


def test_all_that_the_manual_and_the_examples_import_is_listed(refresh):
    listed = {module.__name__: module.__all__ for module in refresh["public_modules"]()}
    files = [*DOCS.rglob("*.md"), *(DOCS.parent / "examples").rglob("*.py")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    imports = re.findall(r"^from (gas[\w.]*) import ([\w, ]+)$", text, re.M)
    used = {(module, name.split()[0]) for module, names in imports for name in names.split(",")}
    assert ("gas.net.websocket", "serve") in used
    unlisted = {(module, name) for module, name in used if name not in listed.get(module, ())}
    modules = {*listed, "gas.limits"}  # The limits have a page of their own.
    assert {f"{module}.{name}" for module, name in unlisted} <= modules
