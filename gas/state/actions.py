"""Decoding the action buffer, its presses, and montages with their windows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gas.engine.actions.buffer import Buffer, Press
from gas.engine.actions.playback import Playback, Window
from gas.engine.actions.rules import MontageRule
from gas.engine.actors.actor import Actor
from gas.engine.core.results import Reason
from gas.engine.core.rules import Code
from gas.engine.time.clock_rates import ratio
from gas.state.encode import Plain, picked
from gas.state.shapes import require

if TYPE_CHECKING:
    from gas.state.running import RunningDecoder


def buffer(decoder: RunningDecoder, owner: Actor, plain: Plain) -> Buffer:
    require(owner._kind.moveset, f"{owner} has an action buffer but no moveset")
    values = {
        "presses": tuple([_press(decoder, owner, each) for each in plain["presses"]]),
        "recent": tuple(
            [(decoder.rules.tags.canonical(tag), time) for tag, time in plain["recent"]]
        ),
        "stirred": plain["stirred"],
    }
    return decoder.instance(Buffer, owner, plain, values)


def _press(decoder: RunningDecoder, owner: Actor, plain: Plain) -> Press:
    rule = owner._kind.moveset.commands.get(plain["command"])
    require(rule, f"{owner} has pressed what is not a command")
    values = {
        **picked(plain, "pressed", "let_go", "decide_at", "stored", "ends", "ttl"),
        "rule": rule,
        "buttons": decoder.tags(plain["buttons"]),
        "target": decoder.actor(plain["target"]),
        "params": decoder.values(plain["params"]),
        "outcome": None,
        "reasons": tuple([Reason(*each) for each in plain["reasons"]]),
    }
    return decoder.instance(Press, owner, plain, values)


def hook_of(montage: MontageRule, index: int, reason: str | None) -> Code | None:
    """The hook that a row of `owed` stands for."""
    if index >= len(montage.windows):
        return None
    return montage.windows[index].on_open if reason is None else montage.windows[index].on_close


def playback(decoder: RunningDecoder, owner: Actor, plain: Plain, values: Plain) -> Playback:
    """`values` holds the fields that every pause has."""
    montage: MontageRule = values["rule"].montage
    frames = tuple([None if each is None else float(each) for each in plain["frames"]])
    sections = [plain["section"], *(plain["queued"] or ())[:1]]
    opened = [each["index"] for each in plain["windows"]]
    to_open = [index for index, reason in plain["owed"] if reason is None]
    require(
        len(frames) == len(montage.frames)
        and all(name in montage.sections for name in sections)
        and all(index < len(montage.windows) for index in opened)
        and all(hook_of(montage, *each) for each in plain["owed"])
        and len(set(opened)) == len(opened)
        and len(set(to_open) & set(opened)) == len(to_open),
        f"what {owner} is playing does not fit the montage {montage.name}",
    )
    section = montage.sections[plain["section"]]
    ratio(plain["rate"] * section.rate)
    windows = [
        decoder.holder(Window, owner, each, montage.windows[index], {"source": owner, "stacks": 1})
        for index, each in zip(opened, plain["windows"], strict=True)
    ]
    values |= {
        **picked(plain, "origin", "anchor"),
        "frames": None if frames == montage.frames else frames,
        "section": section,
        "queued": plain["queued"] and tuple(plain["queued"]),
        "rate": float(plain["rate"]),
        "done": tuple(plain["done"]),
        "windows": tuple(windows),
        "owed": tuple(map(tuple, plain["owed"])),
    }
    return decoder.instance(Playback, owner, plain, values)
