"""The HUD, and the panels for boons, items and the camp."""

import textwrap

from pygame import BLEND_RGB_MULT, Color, Rect, Surface, draw

from ..arena_game.paint import GOLD, GREEN, GREY, NIGHT, PANEL, RED, VIOLET, WHITE, bar, write
from .field import BOUNDS, Actor
from .night import BOONS_OFFERED, Night
from .sprites import SKILL_COLOURS
from .words import Change, Words

BOON_CARDS = [Rect(20 + 310 * index, 220, 300, 220) for index in range(BOONS_OFFERED)]
MIDDLE = BOUNDS.centerx


def hud(screen: Surface, hero: Actor, words: Words) -> None:
    screen.fill(NIGHT, (0, 0, BOUNDS.width, 44))
    screen.fill(VIOLET, (0, 41, BOUNDS.width * hero["LevelShare"], 3))
    health = Rect(16, 11, 220, 20)
    bar(screen, health, 1, PANEL)
    bar(screen, health, hero["Health"] / hero["MaxHealth"], RED)
    write(screen, f"{hero['Health']:.0f} / {hero['MaxHealth']:.0f}", center=health.center)
    for x, attribute in ((MIDDLE, "Wave"), (740, "Level"), (870, "Kills")):
        write(screen, f"{words.name(attribute)} {hero[attribute]:g}", size=26, center=(x, 22))
    skills = words.skills()
    for index, skill in enumerate(skills):
        rect = Rect(MIDDLE - 65 * len(skills) + 130 * index + 4, 596, 122, 34)
        status, gauge = hero.cooldown(skill), Rect(rect.x + 8, rect.bottom - 9, rect.w - 16, 4)
        charges = f" ×{status.charges}" if status.max_charges > 1 else ""
        bar(screen, rect, 1, PANEL)
        write(screen, words.name(skill) + charges, midtop=(rect.centerx, rect.y + 6))
        share = 1 if status.ready else 1 - status.remaining / status.duration
        bar(screen, gauge, share, SKILL_COLOURS[skill])


def banner(screen: Surface, title: str, line: str = "", y: int = 270) -> None:
    """Dims the field, for whatever is drawn next."""
    screen.fill((95, 95, 110), special_flags=BLEND_RGB_MULT)
    write(screen, title, GOLD, 56, center=(MIDDLE, y))
    write(screen, line, WHITE, 26, center=(MIDDLE, y + 46))


def _card(screen: Surface, rect: Rect, title: str, lines: list[str], colour: Color) -> None:
    draw.rect(screen, PANEL, rect, border_radius=8)
    draw.rect(screen, colour, rect, 2, border_radius=8)
    write(screen, title, colour, 28, topleft=(rect.x + 16, rect.y + 14))
    wrapped = (part for line in lines for part in textwrap.wrap(line, (rect.w - 32) // 8))
    for row, part in enumerate(wrapped):
        write(screen, part, WHITE, 21, topleft=(rect.x + 16, rect.y + 48 + 22 * row))


def _changes(screen: Surface, card: Rect, changes: list[Change]) -> None:
    for row, change in enumerate(changes):
        y, colour = card.y + 48 + 22 * row, GREEN if change.better else RED
        write(screen, change.label, GREY, 21, topleft=(card.x + 16, y))
        write(screen, f"{change.old:g}  »", GREY, 21, topright=(card.right - 56, y))
        write(screen, f"{change.new:g}", colour, 21, topright=(card.right - 16, y))


def boons(screen: Surface, night: Night, words: Words) -> None:
    banner(screen, words["choose"], "1, 2, 3", 140)
    for number, (rect, boon) in enumerate(zip(BOON_CARDS, night.offer, strict=True), 1):
        _card(screen, rect, f"{number}  {words.name(boon)}", [words.tooltip(boon)], VIOLET)
        _changes(screen, rect.move(0, 56), words.compare("boons", night.boons_with(boon)))


def item(screen: Surface, night: Night, words: Words) -> None:
    slot, entries = night.item()
    name = words.name(entries[0]["effect"])
    banner(screen, name, words["decide"], 100)
    found = [words.tooltip(each) for each in entries]
    worn = [words.tooltip(each) for each in night.hero.equipped.get(slot, [])]
    _card(screen, Rect(80, 190, 390, 150), words["found"], found, GOLD)
    _card(screen, Rect(80, 360, 390, 150), words["worn"], worn or [words["nothing"]], GREY)
    rect = Rect(490, 190, 390, 320)
    _card(screen, rect, words["changes"], [], WHITE)
    _changes(screen, rect, words.compare(slot, entries))


def camp(screen: Surface, night: Night, words: Words) -> None:
    rested = night.hero["Wave"] > 0
    title = words.name("next_wave" if rested else "interface")
    banner(screen, title, words.tooltip("next_wave"), 100)
    for index, skill in enumerate(words.skills()):
        rect = Rect(80 + 410 * (index % 2), 190 + 150 * (index // 2), 390, 130)
        _card(screen, rect, words.name(skill), [words.tooltip(skill)], SKILL_COLOURS[skill])
    write(screen, words["saved"] * rested, GREEN, 22, center=(MIDDLE, 510))
    write(screen, words["help"], GREY, 22, center=(MIDDLE, 545))
