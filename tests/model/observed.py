"""The runtime while a game observes it. Each way may run other code than `RealWorld` does."""

import collections

import gas
from tests.model.real import RealWorld
from tests.observers import Observers


class WorldWithCues(RealWorld):
    def adopt(self, world):
        super().adopt(world)
        cues = self.cues = collections.Counter()

        class Glow(gas.LastingCue):
            def start(self, cue):
                cues[cue.target.id] += 1

            def stop(self, cue):
                cues[cue.target.id] -= 1

        world.on_lasting_cue("Glow", Glow)  # Nothing handles `Hum`.
        world.on_cue("Spark", lambda cue: self.sparks.append((cue.target.id, cue.magnitude)))

    def play(self, step):
        self.sparks = []
        return super().play(step)

    def heard(self):
        glows = {actor.id: self.cues[actor.id] for actor in self.world}
        return super().heard() | {"glows": glows, "sparks": sorted(self.sparks)}


class WorldWithHud(RealWorld):
    """Its HUD learns only from listeners."""

    def adopt(self, world):
        super().adopt(world)
        self.subscribe()
        self.redraw()

    def subscribe(self):
        for name in self.shown():
            self.world.on_attribute(name, self._update)

    def shown(self):
        return ["Health", "MaxHealth", "Mana"]

    def restore(self, mark):
        super().restore(mark)
        self.redraw()

    def redraw(self):
        self.hud = {actor.id: self._polled(actor) for actor in self.world}

    def _polled(self, actor):
        values = {**actor.attributes, **{tag: actor.tags.count(tag) for tag in self.pack["tags"]}}
        return {name: values[name] for name in self.shown() if name in values}

    def _update(self, change):
        name = change.tag if isinstance(change, gas.TagChange) else change.attribute
        if name in (hud := self.hud.get(change.actor.id, {})):
            assert hud[name] == change.old, f"the HUD has {hud[name]} before {change}"
            hud[name] = change.new

    def play(self, step):
        self.redraw()  # The values that an actor spawns with are not changes.
        return super().play(step)

    def heard(self):
        for actor in self.world:
            hud, polled = self.hud.get(actor.id, {}), self._polled(actor)
            stale = {name for name in hud.keys() & polled.keys() if hud[name] != polled[name]}
            assert not stale, f"the HUD of {actor} was not told of {stale}"
        return super().heard()


class TracedWorld(WorldWithCues, WorldWithHud):
    """Everything is heard."""

    def subscribe(self):
        self.trace = self.world.trace()
        self.world.on_record(self._hear)

    def shown(self):
        return [*self.pack["tags"], *self.pack["attribute_sets"]["Stats"]]

    def _hear(self, record):
        match record:
            case gas.AttributeChange() | gas.TagChange():
                self._update(record)
            case (
                gas.EffectChange(kind="ended", effect=name)
                | gas.AbilityChange(kind="ended", ability=name)
            ):
                self.ended.append((record.actor.id, name, record.reason))

    def play(self, step):
        self.ended = []
        return super().play(step)

    def heard(self):
        return super().heard() | {"ended": sorted(self.ended)}


class SometimesObservedWorld(RealWorld):
    def adopt(self, world):
        super().adopt(world)
        self.observers = Observers(f"{self.pack} {world.now}")

    def play(self, step):
        self.observers.change(self.world)
        return super().play(step)


WORLDS = (TracedWorld, RealWorld, WorldWithCues, WorldWithHud, SometimesObservedWorld)
