"""All that the player reads, in their language. The text and its numbers come from the pack.

After changing the pack's text, update the translations from this folder:

    gas pot pack --key words -o survivor.pot
    pybabel update -i survivor.pot -o locale/de.po -l de

Any other `.po` file in `locale` is offered as a language too.
"""

import gettext
import io
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from babel.messages import mofile, pofile

from .field import Actor

LOCALE = Path(__file__).with_name("locale")
LANGUAGES = ["en", *sorted(each.stem for each in LOCALE.glob("*.po"))]


class Change(NamedTuple):
    label: str
    old: float
    new: float
    better: bool


def translator(language: str) -> Callable[[str], str]:
    """Compiled here, so that a translator only has to save the file and start the game."""
    if language == "en":
        return str
    compiled = io.BytesIO()
    with (LOCALE / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled).gettext


class Words:
    def __init__(self, hero: Actor, language: str) -> None:
        self._hero, self._translate = hero, translator(language)
        self._display = hero.world.content.display
        self._interface = self._display("interface")

    def __getitem__(self, key: str) -> str:
        return self._translate(self._interface["words"][key])

    def name(self, definition: str) -> str:
        return self._translate(self._display(definition)["name"])

    def tooltip(self, subject: str | dict) -> str:
        return self._hero.tooltip(subject, translate=self._translate)

    def skills(self) -> list[str]:
        return [each for each in self._interface["skills"] if each in self._hero.abilities]

    def compare(self, slot: str, entries: list[dict] | list[str]) -> list[Change]:
        """What would change if the hero wore these. The rules work it out, in a preview."""
        before = self._sheet()
        with self._hero.world.preview():
            self._hero.equip(slot, entries)
            after = self._sheet()
        return [
            Change(label, old, new, (new > old) == more_is_better)
            for (label, more_is_better), old in before.items()
            if (new := after[label, more_is_better]) != old
        ]

    def _sheet(self) -> dict[tuple[str, bool], float]:
        """Each number by its label, and by whether more of it is better."""
        hero = self._hero
        sheet = {(self.name(each), True): round(hero[each]) for each in self._interface["sheet"]}
        for skill in self.skills():
            status, name = hero.ability(skill), self.name(skill)
            for var, value in status.vars.items():
                sheet[f"{name}: {self[var]}", True] = round(value, 1)
            sheet[f"{name}: {self['cooldown']}", False] = round(status.cooldown, 2)
        return sheet
