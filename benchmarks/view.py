"""The viewer: what it costs a running game, and how long a ten-minute fight takes to open."""

from __future__ import annotations

import random
import tempfile
from pathlib import Path

import gas
from benchmarks._harness import FRAME, Bench, Staged, allocations, cpu_time, memory, require
from gas import limits, replay, view
from gas.bundled import bundled_pack
from gas.view.capture import Capture
from gas.view.feed import Feed
from gas.view.page import page
from gas.view.sources import play_replay, replay_feed

MOVES = {
    "warrior": ("rend", "slash"),
    "mage": ("fireball", "frostbolt"),
    "cleric": ("renew", "smite"),
    "ogre": ("club",),
}
TURN = 120  # frames between one fighter's abilities: two seconds
POLL = 6  # frames between two questions from an open page


class Brawl:
    """Arena fighters who attack at random, with enough health to last ten minutes."""

    def __init__(self, count: int = 40) -> None:
        self.world, self._dice = gas.World(gas.load(bundled_pack("arena"))), random.Random(0)
        kinds, self._frame = list(MOVES), 0
        self._fighters = [
            self.world.spawn(kinds[index % len(kinds)], {"MaxHealth": 12_000})
            for index in range(count)
        ]

    def play_frame(self) -> None:
        self._frame += 1
        for fighter in self._fighters[self._frame * 7 % TURN :: TURN]:
            foe = self._dice.choice(self._fighters)
            move = self._dice.choice(MOVES[fighter.kind])
            fighter.activate(move, fighter if move == "renew" else foe)
        self.world.tick(FRAME)

    def play(self, frames: int) -> None:
        for _ in range(frames):
            self.play_frame()


def run(bench: Bench) -> None:
    attached(bench)
    when_full(bench)
    with tempfile.TemporaryDirectory() as folder:
        long_fight(bench, Path(folder) / "brawl.replay")


def attached(bench: Bench) -> None:
    alone, watched, read = Brawl(), Brawl(), Brawl()
    feed = Feed(Capture(read.world, limit=limits.VIEW_RECORDS), "brawl", "live")

    def play_and_answer() -> None:
        for _ in range(TURN // POLL):
            known = feed.capture.newest
            read.play(POLL)
            feed.update(known)

    with view.attach(watched.world, browser=False):
        works = [Staged.repeating(each.play_frame, TURN) for each in (alone, watched)]
        bare, *times = bench.race(*works, Staged(tuple, play_and_answer, TURN), seconds=0.1)
    for label, time in zip(("a viewer", "a viewer and its page's questions"), times, strict=True):
        bench.row(f"Frame of 40 fighters with {label}", time, bare)


def when_full(bench: Bench) -> None:
    brawl, keep = Brawl(), bench.size(limits.VIEW_RECORDS, quick=500)
    with allocations() as in_use:
        capture = Capture(brawl.world, limit=keep)
        while not capture.log.forgotten:
            brawl.play(TURN)
        bench.row(f"Memory of {keep:,} records ({brawl.world.now:.0f} s)", in_use(), unit=memory)
    frames = [cpu_time(brawl.play_frame) for _ in range(bench.size(60 * 120, quick=10))]
    bench.row(f"Worst of the next {len(frames):,} frames: a garbage collection", max(frames))


def long_fight(bench: Bench, file: Path) -> None:
    brawl, seconds = Brawl(), bench.size(600, quick=5)
    with replay.record(brawl.world, file):
        brawl.play(seconds * 60)
    bare, played = cpu_time(replay.Replay(file).play), replay.Replay(file)
    feed = replay_feed(played, file.name)
    time = cpu_time(play_replay, played, feed)
    require(not feed.capture.notes, "the replay to match")
    bench.row(f"Playing {seconds} s of 40 fighters for the viewer", time, bare)
    pages: list[str] = []
    bench.row("Making that into one page", cpu_time(lambda: pages.append(page(feed))))
    bench.row("The size of that page", len(pages[0]), unit=memory)
