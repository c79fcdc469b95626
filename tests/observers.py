"""Every way to observe a world. The engine may run other code for each, with the same results."""

import random
from contextlib import ExitStack

import gas
from gas import replay


def ignore(record):
    pass


def ways_to_listen(world, dice):
    """Functions that each make a subscription."""
    who, causes = dice.choice([world, *world]), dice.random() < 0.3
    tag = dice.choice([each for each in sorted(world.content.tags) if "Gas" not in each] or [None])
    topics = [who.on_effect, who.on_ability, who.on_cooldown, who.on_refusal, who.on_record]
    ways = [lambda on=on: on(ignore, causes=causes) for on in topics]
    if tag:
        ways += [lambda on=on: on(tag, ignore) for on in (who.on_tag, who.on_event, world.on_cue)]
        ways.append(lambda: world.on_lasting_cue(tag, gas.LastingCue))
    for attributes in world.content.pack.attribute_sets.values():
        stored = [n for n, each in attributes.attributes.items() if not getattr(each, "meta", None)]
        for name in dice.sample(stored, min(len(stored), 2)):
            ways.append(lambda name=name: who.on_attribute(name, ignore, causes=causes))
    return ways


class Observers:
    """Listeners, cue handlers, traces and recordings that come and go at random."""

    def __init__(self, seed):
        self.dice, self.present, self.recording = random.Random(seed), ExitStack(), None

    def change(self, world):
        roll = self.dice.random()
        if roll < 0.25:
            self.leave()
        elif roll < 0.4:
            self.present.enter_context(self.dice.choice(ways_to_listen(world, self.dice))())
        elif roll < 0.43:
            self.present.callback(world.trace().stop)
        elif roll < 0.46 and self.recording is None:
            self.recording = self.present.enter_context(replay.record(world))

    def leave(self):
        self.present.close()
        self.recording = None
