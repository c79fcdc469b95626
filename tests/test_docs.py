"""Every page of the manual runs, top to bottom, in an empty folder.

| Fence                | What happens                                                            |
|----------------------|-------------------------------------------------------------------------|
| any with `file=PATH` | Written to that path, or appended if the page wrote it before           |
| `python`             | Executed, in one namespace for the page                                 |
| `console`            | Each `$ gas`, `$ pytest` or `$ python` line runs and must exit 0        |
| `console fails`      | The same, but each must exit non-zero                                   |
| `toml`               | Must parse                                                              |

The lines under a command must appear in its output, in order. `...` skips anything, and runs of
white space count as one space.
"""

import os
import re
import shlex
import subprocess
import sys
import textwrap
import tomllib
import types
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from gas.cli import main
from gas.engine.compiler.task_list import EMITTERS
from gas.engine.formula.functions import FUNCTIONS
from gas.loading.formats import READERS

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2 *$", re.M | re.S)
SHELL_OPERATORS = {"|", ">", ">>", "<", "&&", "||", "2>&1"}


class Fence(NamedTuple):
    line: int
    words: list[str]
    text: str


def fences(markdown):
    for match in FENCE.finditer(markdown):
        line = markdown.count("\n", 0, match.start()) + 1
        yield Fence(line, match[3].split() or ["text"], textwrap.dedent(match[4]))


def run_command(command):
    """The exit code and output. `gas` runs in this process, which saves starting Python."""
    words = shlex.split(command, comments=True)
    if words[0] == "gas" and not SHELL_OPERATORS.intersection(words):
        result = CliRunner().invoke(main, words[1:], prog_name="gas", catch_exceptions=False)
        return result.exit_code, result.output
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command,
        shell=True,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )
    return done.returncode, done.stdout


def first_missing(shown, output):
    """The first piece of the shown lines that the output lacks, or None."""
    rest = " ".join(output.split())
    for line in shown.splitlines():
        for piece in (" ".join(each.split()) for each in line.split("...")):
            if piece not in rest:
                return piece
            rest = rest[rest.index(piece) + len(piece) :]
    return None


def run_console(fence, place):
    for step in re.split(r"^\$ ", fence.text.replace("\\\n", " "), flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        if command.split()[0] not in ("gas", "pytest", "python"):
            continue
        code, output = run_command(command)
        story = f"{place}: `{command}` exited with {code} and printed:\n{output}"
        assert (code != 0) == ("fails" in fence.words), story
        missing = first_missing(shown, output)
        assert missing is None, f"{missing!r} is not in the output. {story}"


def run_page(page, namespace):
    written = set()
    for fence in fences(page.read_text(encoding="utf-8")):
        files = [word.removeprefix("file=") for word in fence.words if word.startswith("file=")]
        placed = "\n" * fence.line + fence.text  # so that errors give the page's line
        if files:
            path = Path(files[0])
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a" if path in written else "w", encoding="utf-8") as file:
                file.write(fence.text)
            written.add(path)
        elif fence.words[0] == "python":
            exec(compile(placed, str(page), "exec", dont_inherit=True), namespace)
        elif fence.words[0] == "console":
            run_console(fence, f"{page.name}:{fence.line}")
        elif fence.words[0] == "toml":
            tomllib.loads(placed)


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    """A module to run in, inside an empty folder that it can import from."""
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "100")
    with patch.dict(EMITTERS), patch.dict(FUNCTIONS), patch.dict(READERS):  # CONTRIBUTING adds some
        yield vars(module)
    for name, imported in list(sys.modules.items()):
        if str(getattr(imported, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


every_page = pytest.mark.parametrize(
    "page", PAGES, ids=[page.relative_to(ROOT).as_posix() for page in PAGES]
)


@every_page
def test_the_examples_run(page, namespace):
    run_page(page, namespace)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.mark.parametrize(
    "markdown",
    [
        "```python\nassert 1 == 2\n```",
        "- In a list:\n\n  ```python\n  assert 1 == 2\n  ```",
        "```toml\nkey = \n```",
        "```console\n$ gas nonsense\n```",
        "```console fails\n$ gas --version\n```",
        "```console\n$ gas --version\nnot what it prints\n```",
        "```console\n$ gas --version\nversion ... gas\n```",
    ],
)
def test_a_wrong_page_fails(markdown, namespace):
    page = Path("page.md")
    page.write_text(markdown)
    with pytest.raises((AssertionError, tomllib.TOMLDecodeError)):
        run_page(page, namespace)
