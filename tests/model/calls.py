"""The calls that a game makes on the naive model. They name actors by id."""

import math

from tests.model.packs import edited
from tests.model.state import Actor, OutOfScope, Remains, checkpoint

MOST_ACTORS = 12


def reasons(result):
    return result if isinstance(result, set) else set()


class Calls:
    def actor(self, actor_id):
        return self.state.actors[actor_id - 1]

    def call(self, name, *arguments):
        result = getattr(self, f"call_{name}")(*arguments)
        self.react()
        return result

    def call_batch(self, calls, catching):
        """If it is `catching`, the game catches each call's error inside the block."""
        results = []
        for call in calls:
            undo, queued = checkpoint(self.state), self.queued
            try:
                results.append(self.call(*call))
            except ZeroDivisionError:
                if not catching:
                    raise
                undo()
                self.queued = queued
                self.saw("an error is caught inside a batch")
                results.append("error")
        self.saw("a batch")
        return results

    def call_spawn(self):
        self.spawn({})

    def spawn(self, given):
        if given and len(self.living()) >= MOST_ACTORS:
            raise OutOfScope("too many actors")
        actor, written = Actor(len(self.state.actors) + 1), self.pack["actors"]["unit"]
        self.state.actors.append(actor)
        for name in written["abilities"]:
            self.grant(actor, name, 1)
        for name, attribute in self.pack["attribute_sets"]["Stats"].items():
            if "initial" in attribute:
                actor.bases[name] = given.get(name) or self.own(actor, attribute["initial"])
        actor.full = actor.bases["Health"]
        if "aura" in actor.known:
            self.react()
        for name in written.get("effects", []):
            self.apply(self.new_effect(name, actor, actor, 1))
            self.react()
        actor.bases["Health"], actor.full = self.base(actor, "Health"), None

    def call_despawn(self, actor_id):
        self.despawn(self.actor(actor_id))

    def despawn(self, actor):
        if not actor.remains:
            actor.remains = Remains(
                self.values(actor), self.tags(actor), self.stat_modifiers(actor)
            )
            for holder in actor.runs + actor.effects:
                self.end(holder, "despawned")

    def call_apply(self, owner, name, source, level, stacks=1):
        new = self.new_effect(name, self.actor(owner), self.actor(source), level)
        new.stacks = stacks
        return reasons(self.apply(new))

    def call_activate(self, owner, name, target):
        return reasons(self.activate(name, self.actor(owner), self.actor(target)))

    def call_remove(self, owner, wanted, stacks, by=None):
        effects = self.picked(wanted, self.actor(owner).effects)
        return self.dispel(effects, stacks or math.inf, by and self.actor(by))

    def call_cancel(self, owner, wanted):
        self.cancel(self.actor(owner), wanted)

    def call_release(self, owner, name):
        for run in self.picked(name, self.actor(owner).runs):
            run.released = True
            waiting = [each for each in run.branches if (each.waits_for or {}).get("release")]
            for branch in waiting:
                if branch in run.branches:
                    self.resume(branch)

    def call_emit(self, target, tag, source, fields):
        self.emit(tag, self.actor(target), self.actor(source), fields)

    def call_add_tag(self, owner, tag):
        self.actor(owner).loose.append(tag)

    def call_remove_tag(self, owner, tag):
        if tag in self.actor(owner).loose:
            self.actor(owner).loose.remove(tag)

    def call_set_base(self, owner, name, value):
        self.write(self.actor(owner), name, value, False)

    def call_set_rate(self, owner, rate):
        self.actor(owner).rate = rate

    def call_equip(self, owner, slot, entries):
        return self.equip(self.actor(owner), slot, entries)

    def call_unequip(self, owner, slot):
        self.equip(self.actor(owner), slot, [])

    def call_add_set(self, owner, name):
        return self.add_set(self.actor(owner), name)

    def call_remove_set(self, owner, name):
        return self.remove_set(self.actor(owner), name)

    def call_grant(self, owner, name, level):
        self.grant(self.actor(owner), name, level)

    def call_revoke(self, owner, name):
        self.revoke(self.actor(owner), name)

    def call_handle(self, owner, name, method, argument):
        """Use the handle of the actor's oldest effect of this name."""
        for effect in self.picked(name, self.actor(owner).effects)[:1]:
            if method == "remove":
                self.end(effect, "removed")
            elif method in ("enter", "leave"):
                others = [each for each in effect.entered if each.id != argument]
                effect.entered = others + [self.actor(argument)] * (method == "enter")
            else:
                self.set_field(effect, method, argument)

    def call_reload(self, effect, changes):
        self.pack = edited(self.pack, effect, changes)
        for remains in filter(None, (actor.remains for actor in self.state.actors)):
            # An edit replaces all of an effect's modifiers, and never with those of stats.
            remains.stat_modifiers = [
                each for each in remains.stat_modifiers if each[0]["from"] != effect
            ]
        listed = [each.get("modifiers", []) for each in self.pack["effects"].values()]
        movable = [each["of"] for each in sum(listed, []) if each.get("stat") == "stack_limit"]
        for each in [each for actor in self.living() for each in actor.effects]:
            if not each.slot and not any(self.picked(of, [each]) for of in movable):
                self.drop_stacks(each, max(each.stacks - self.stacking(each).get("limit", 1), 0))
