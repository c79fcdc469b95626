"""The runtime, driven through its public API by the same steps as the naive model."""

import functools
import json

import gas
from tests.model.naive import answers
from tests.model.packs import edited


@functools.lru_cache(maxsize=1)
def loaded(text):
    """The worlds of a match share their content."""
    return gas.load(json.loads(text))


class RealWorld:
    """Nothing observes it, unless the match has a listener that calls back in."""

    def __init__(self, pack, listener):
        self.pack, self.listener = pack, listener
        self.adopt(gas.World(loaded(json.dumps(pack))))

    def adopt(self, world):
        self.world, self.actors = world, {}
        self._meet_new_actors()

    def _meet_new_actors(self):
        for actor in self.world:
            if self.listener and actor.id == self.listener[0] and actor.id not in self.actors:
                self._listen(actor, self.listener[1])
            self.actors[actor.id] = actor

    def _listen(self, actor, watched):
        if watched in actor.attributes:
            actor.on_attribute(watched, lambda change: self._answer())
        else:
            actor.on_effect(lambda c: (c.kind, c.effect) == ("ended", watched) and self._answer())
            actor.on_ability(lambda c: (c.kind, c.ability) == ("ended", watched) and self._answer())

    def _answer(self):
        if self.listener and self.answers:
            self.answers -= 1
            self._call(*self.listener[2])

    def mark(self):
        return self.world.snapshot(), self.world.checksum(), dict(self.actors)

    def restore(self, mark):
        snapshot, checksum, actors = mark
        self.answers = 0
        self.world.restore(snapshot)
        self.actors = dict(actors)
        assert self.world.checksum() == checksum

    def save_and_load(self, path):
        checksum = self.world.checksum()
        self.world.save(path)
        self.adopt(gas.World.load(path, self.world.content))
        assert self.world.checksum() == checksum

    def play(self, step):
        self.answers = answers(step)
        result = self._attempt(step)
        self._meet_new_actors()
        return result

    def heard(self):
        """What listeners were told of the last step, by the names that the model has for it."""
        return {}

    def _attempt(self, step):
        try:
            return self._call(*step)
        except gas.GasError as error:
            if "division by zero" not in str(error):
                raise
            return "error"

    def _call(self, name, *arguments):
        world, actors = self.world, self.actors
        actor = actors.get(arguments[0]) if arguments and type(arguments[0]) is int else None
        match name, *arguments:
            case "apply", _, effect, source, level, *stacks:
                return set(actor.apply_effect(effect, actors[source], level, None, *stacks).reasons)
            case "activate", _, ability, target:
                asked = actor.can_activate(ability, actors[target]).reasons
                reasons = actor.activate(ability, actors[target]).reasons
                # Asking runs no tasks, so it cannot foresee a retriggered run despawning its owner.
                assert reasons == asked or (not asked and reasons == ("despawned",))
                return set(reasons)
            case "remove", _, wanted, stacks, *by:
                return actor.remove_effect(wanted, stacks, *map(actors.get, by))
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
            case "equip", _, slot, entries:
                entries = [{"effect": effect, "level": level} for effect, level in entries]
                return set(actor.equip(slot, entries).reasons)
            case "unequip", _, slot:
                actor.unequip(slot)
            case "add_set", _, attribute_set:
                return actor.add_attribute_set(attribute_set)
            case "remove_set", _, attribute_set:
                return actor.remove_attribute_set(attribute_set)
            case "grant", _, ability, level:
                actor.grant_ability(ability, level)
            case "revoke", _, ability:
                actor.revoke_ability(ability)
            case "handle", _, effect, method, argument:
                for handle in actor.find_effects(effect)[:1]:
                    self._use(actor, handle, method, argument)
            case "batch", calls, catching:
                with world.batch():
                    return [self._attempt(c) if catching else self._call(*c) for c in calls]
            case "preview", steps:
                checksum = world.checksum()
                with world.preview():
                    shown = [self._attempt(each) for each in steps], self.observe()
                assert world.checksum() == checksum
                return shown
            case "turn", _, amount:
                actor.advance_clock("turn", amount)
            case "tick", seconds:
                world.tick(seconds)
            case "despawn", _:
                world.despawn(actor)
            case ("spawn",):
                world.spawn("unit")
            case "reload", effect, changes:
                pack = edited(self.pack, effect, changes)
                world.reload(loaded(json.dumps(pack)))
                self.pack = pack
            case _:
                raise ValueError(name)

    def _use(self, actor, handle, method, argument):
        match method:
            case "remove":
                actor.remove_effect(handle)
            case "enter" | "leave":
                getattr(handle, method)(self.actors[argument])
            case "level":
                handle.set_level(argument)
            case "remaining":
                handle.retime(argument)
            case _:
                handle.set_var(method, argument)

    def observe(self):
        return {"now": self.world.now} | {actor.id: self._seen(actor) for actor in self.world}

    def _seen(self, actor):
        return {
            "values": dict(actor.attributes),
            "bases": {name: actor.base(name) for name in actor.attributes},
            "tags": {tag: actor.tags.count(tag) for tag in self.pack["tags"]},
            "effects": [self._effect(each) for each in actor.effects],
            "running": [
                (run.name, run.target.id, run.level, run.paid.get("Mana", 0))
                for run in actor.running
            ],
            "granted": actor.abilities,
            "abilities": {name: self._ability(actor, name) for name in self.pack["abilities"]},
            "rate": actor.clock_rate,
        }

    def _effect(self, handle):
        same = "name slot level stacks remaining elapsed period next_tick ticks rate".split()
        seen = {"source": handle.source.id, "active": not handle.inhibited, "vars": handle.vars}
        return seen | {name: getattr(handle, name) for name in same}

    def _ability(self, actor, name):
        status, cooldown = actor.ability(name), actor.cooldown(name)
        same = "level base_level cost cooldown vars suppressed".split()
        seen = {field: getattr(status, field) for field in same} | {"ready": cooldown.ready}
        if len(self.pack["abilities"][name].get("cooldown", [])) == 1:
            seen |= {
                "charges": (cooldown.charges, cooldown.max_charges),
                "next": cooldown.remaining,
            }
        return seen
