"""In random games, the page's account of every moment is the world's own."""

import math
import random

import pytest

from gas.engine import tooling
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND
from gas.view.capture import Capture
from gas.view.feed import Feed
from gas.view.page import page
from tests.browser import chromium
from tests.differential.conftest import small_and_quiet  # noqa: F401
from tests.differential.packs import content_for, seeds
from tests.differential.player import Player

STEPS = 60
STATES = """
const [{steps}, moments, done] = [JSON.parse(arguments[0]), arguments[1], arguments[2]];
Promise.all([import("fight"), import("moments")]).then(([{Fight, entryAt}, {timeLeft}]) => {
  const fight = new Fight();
  steps.forEach((step) => fight.add(step));
  const lanes = [...fight.actors.values()].flatMap((actor) => actor.lanes);
  return moments.map(([number, time]) =>
    lanes.map((lane) => entryAt(lane, number)).filter(Boolean).map((entry) => {
      const {value, stacks, off, slot, clock} = entry.detail;
      const left = clock ? timeLeft(fight, entry, {number, time}) : null;
      const {actor, kind, name} = entry;
      return [actor.id, kind, name, value ?? stacks ?? 0, !!off, slot ?? "", left];
    })
  );
}).then(done, (error) => done(error.stack));
"""
COMPARED = ("actor", "value", "effect", "ability", "cooldown", "press", "tag")


@pytest.fixture
def script(tmp_path_factory):
    """Runs a script where the page's modules can be imported."""
    driver = chromium()
    if not driver.current_url.endswith("modules.html"):
        file = tmp_path_factory.mktemp("view") / "modules.html"
        file.write_text(page(), "utf-8")
        driver.get(file.as_uri())
    return driver.execute_async_script


def facts_of(actor):
    def fact(kind, name, amount=0, off=False, slot=None, left=math.inf):
        return [actor.id, kind, name, amount, off, slot or "", None if left == math.inf else left]

    yield fact("actor", actor.kind)
    for name, value in tooling.values_of(actor).items():
        if not tooling.kind_of(actor).layout.attributes[name].meta:
            yield fact("value", name, value)
    for name in {each.name for each in actor.effects}:
        for each in actor.explain(f"effects.{name}").instances:
            yield fact("effect", name, each.stacks, bool(each.off), each.slot, each.remaining)
    for run in actor.running:
        yield fact("ability", run.name)
    for each in tooling.cooldowns_of(actor).values():
        yield fact("cooldown", each.rule.tag or each.rule.ability, left=each.remaining())
    for each in buffer.presses if (buffer := tooling.buffer_of(actor)) else ():
        left = max(each.ends - reading(actor, each.rule.clock), 0) / SECOND
        yield fact("press", each.rule.tag, left=left)
    for tag in actor.world.content.tags:
        grants = actor.explain(f"tags.{tag}").grants if tag in actor.tags else ()
        if count := sum(each.count for each in grants if each.tag == tag and not each.off):
            yield fact("tag", tag, count)


def ordered(facts):
    return sorted(facts, key=lambda each: (*each[:-1], each[-1] or 0))


@seeds
def test_the_page_has_the_state_of_each_moment_and_the_game_is_unchanged(seed, script):
    content, dice = content_for(seed), random.Random(seed)
    watched, alone = Player.start(content, seed), Player.start(content, seed)
    world = watched.world
    capture = Capture(world, limit=dice.choice([math.inf, 150]))
    moments, mark = [], None
    for _ in range(STEPS):
        roll, step = dice.random(), dice.random()
        if roll < 0.05:
            mark = watched.mark(), alone.mark(), [*moments]
        elif roll < 0.1 and mark:
            watched.return_to(mark[0]), alone.return_to(mark[1])
            moments = [*mark[2]]
        assert watched.step(step) == alone.step(step)
        assert world.checksum() == alone.world.checksum()
        facts = [each for actor in world for each in facts_of(actor)]
        moments.append(([capture.newest, world.now], facts))

    feed, kept = Feed(capture, "random"), {each.number for each in capture.log.steps()}
    assert "cannot be explained" not in feed.whole()
    moments = [
        (at, facts) for at, facts in moments if at[0] > capture.log.forgotten and at[0] in kept
    ]
    states = script(STATES, feed.update(0), [at for at, _ in moments])
    assert len(states) == len(moments) > 0, states
    for (at, facts), state in zip(moments, states, strict=True):
        shown, facts = ordered(each for each in state if each[1] in COMPARED), ordered(facts)
        assert [each[:-1] for each in shown] == [each[:-1] for each in facts], at
        for one, other in zip(shown, facts, strict=True):
            assert one[-1] == pytest.approx(other[-1], abs=1e-6), (at, other)
