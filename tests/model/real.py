"""The runtime, driven through its public API by the same steps as the naive model."""

import collections

import gas
from tests.model.naive import answers


class RealWorld:
    def __init__(self, pack, listener):
        self.pack, self.listener = pack, listener
        self.actors = {}
        self.adopt(gas.World(gas.load(pack)))

    def adopt(self, world):
        """Attach a HUD that learns only from listeners, and the listener that calls back in."""
        self.world = world
        self.actors = {actor.id: actor for actor in world}
        cues = self.cues = collections.Counter()

        class Glow(gas.LastingCue):
            def start(self, cue):
                cues[cue.target.id] += 1

            def stop(self, cue):
                cues[cue.target.id] -= 1

        world.on_lasting_cue("Glow", Glow)
        world.on_record(self._hear)
        self.redraw()

    def redraw(self):
        self.hud = {actor.id: self._polled(actor) for actor in self.world}

    def _polled(self, actor):
        return {**actor.attributes, **{tag: actor.tags.count(tag) for tag in self.pack["tags"]}}

    def _hear(self, record):
        match record:
            case gas.AttributeChange(attribute=name) | gas.TagChange(tag=name):
                hud = self.hud.get(record.actor.id, {})
                if name in hud:
                    assert hud[name] == record.old, f"the HUD has {hud[name]} before {record}"
                    hud[name] = record.new
            case gas.EffectChange(kind="ended", effect=name):
                pass
            case gas.AbilityChange(kind="ended", ability=name):
                pass
            case _:
                return
        if (record.actor.id, name) == self.listener[:2] and self.answers:
            self.answers -= 1
            self._call(*self.listener[2])

    def play(self, step):
        self.answers = answers(step)
        try:
            return self._call(*step)
        except gas.GasError as error:
            if "division by zero" not in str(error):
                raise
            return "error"
        finally:
            for actor in self.world:
                if actor.id not in self.actors:
                    self.actors[actor.id], self.hud[actor.id] = actor, self._polled(actor)

    def _call(self, name, *arguments):
        world, actors = self.world, self.actors
        actor = actors.get(arguments[0]) if arguments and name != "reload" else None
        match name, *arguments:
            case "apply", _, effect, source, level:
                return set(actor.apply_effect(effect, actors[source], level).reasons)
            case "activate", _, ability, target:
                asked = actor.can_activate(ability, actors[target]).reasons
                reasons = actor.activate(ability, actors[target]).reasons
                # Asking runs no tasks, so it cannot foresee a retriggered run despawning its owner.
                assert reasons == asked or (not asked and reasons == ("despawned",))
                return set(reasons)
            case "remove", _, wanted, stacks:
                return actor.remove_effect(wanted, stacks)
            case "cancel", _, wanted:
                actor.cancel(wanted)
            case "release", _, ability:
                actor.release(ability)
            case "emit", _, tag, source, fields:
                actor.emit(tag, actors[source], fields)
            case "add_tag", _, tag:
                actor.tags.add(tag)
            case "remove_tag", _, tag:
                actor.tags.remove(tag)
            case "set_base", _, attribute, value:
                actor.set_base(attribute, value)
            case "set_rate", _, rate:
                actor.set_clock_rate(rate)
            case "turn", _, amount:
                actor.advance_clock("turn", amount)
            case "tick", seconds:
                world.tick(seconds)
            case "despawn", _:
                world.despawn(actor)
            case ("spawn",):
                world.spawn("unit")
            case "reload", pack:
                world.reload(gas.load(pack))
                self.pack = pack
            case _:
                raise ValueError(name)

    def observe(self):
        return {"now": self.world.now} | {actor.id: self._seen(actor) for actor in self.world}

    def _seen(self, actor):
        assert self.hud[actor.id] == self._polled(actor)
        return {
            "values": dict(actor.attributes),
            "bases": {name: actor.base(name) for name in actor.attributes},
            "tags": {tag: actor.tags.count(tag) for tag in self.pack["tags"]},
            "effects": [
                (e.name, e.source.id, e.level, e.stacks, e.remaining, not e.inhibited)
                for e in actor.effects
            ],
            "running": [(run.name, run.target.id, run.level) for run in actor.running],
            "abilities": actor.abilities,
            "cooling": {name: not actor.cooldown(name).ready for name in self.pack["abilities"]},
            "rate": actor.clock_rate,
            "cues": self.cues[actor.id],
        }
