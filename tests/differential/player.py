"""Every call that changes a world, made at random under any rules."""

import json
import random
from collections import Counter
from functools import partial

import gas
from gas.state.instances import active_rules_of


def host_for(content):
    """Answers that depend only on who is in the world."""

    def answer(kind, *arguments):
        asker = next(each for each in arguments if hasattr(each, "_kernel"))
        near = [each for _, each in sorted(asker._kernel.actors.items())][:3]
        return {"actors": near, "actor": [asker, *near][-1], "number": 1.5}.get(kind, True)

    return {name: partial(answer, kind) for name, kind in content._rules.host.items()}


class Glows:
    """Counts the lasting cues that have started and not stopped."""

    def __init__(self, world):
        self.world, self.playing = world, Counter()
        for root in {tag.partition(".")[0] for tag in world.content.tags}:
            world.on_lasting_cue(root, lambda: self)

    def start(self, cue):
        self.playing[cue.actor.id, cue.tag] += 1

    def stop(self, cue):
        self.playing[cue.actor.id, cue.tag] -= 1

    def check(self, shows=lambda cue: True):
        holders = [
            each for actor in self.world for each in active_rules_of(actor) if each.rule.cues
        ]
        cues = [cue for each in holders for cue in each.standing_cues() if shows(cue)]
        assert self.playing == Counter((cue.actor.id, cue.tag) for cue in cues)


def params_for(rule, dice, other):
    values = {"actor": other, "actors": [other], "boolean": True, "tag": None}
    needs = rule.signature
    return {name: values.get(needs.types.get(name), dice.randint(0, 3)) for name in needs.required}


class Player:
    """A game around a world. Its next call depends only on a seed and on the world's state.

    Unless it `listens`, it leaves the world unobserved, and makes no calls from listeners.
    """

    def __init__(self, world, ticks=True, listens=True):
        self.ticks, self.listens = ticks, listens
        self.adopt(world)

    @classmethod
    def start(cls, content, seed, **options):
        return cls(gas.World(content, f"a long seed, number {seed}", host_for(content)), **options)

    def adopt(self, world):
        self.world, self.specs = world, dict(world.specs)
        self.reply = self.on_hearing = None
        if self.listens:
            self.glows = Glows(world)
            world.on_record(self._hear)

    def _hear(self, record):
        """Some calls are answered by another, from a listener."""
        if self.on_hearing:
            job, self.on_hearing = self.on_hearing, None
            job()
        if self.reply and isinstance(record, gas.EffectChange | gas.AbilityChange):
            reply, self.reply = self.reply, None
            self._call(random.Random(reply))

    def mark(self):
        return self.world.snapshot(), dict(self.specs)

    def return_to(self, mark):
        self.world.restore(mark[0])
        self.specs = dict(mark[1])

    def step(self, seed):
        dice = random.Random(seed)
        self.reply = dice.random() < 0.2 and dice.random()
        outcome = self._call(dice)
        self.reply = None
        return outcome

    def _call(self, dice):
        world = self.world
        if len(world.actors) < 2:
            calls = [partial(self._spawn, dice)]
        else:
            # The source of a shot in flight may have despawned.
            others = [*world, *(spec.source for _, spec in sorted(self.specs.items()))]
            a, b = dice.choice(world.actors), dice.choice(others)
            groups = [self._on_world, self._on_actor, *[self._on_effects, self._on_abilities] * 2]
            groups += [self._on_builds, self._in_block]
            groups += [self._on_buffer] * 2 * bool(a._kind.moveset) + [self._tick] * 2 * self.ticks
            calls = dice.choice(groups)(dice, a, b) or [lambda: None]
        try:
            return bool(self._choose(dice, calls)())
        except gas.GasError as error:
            return str(error)

    def _choose(self, dice, calls):
        return dice.choice(calls)

    def _spawn(self, dice):
        return self.world.spawn(dice.choice(sorted(self.world.content.actors)))

    def _tick(self, dice, a, b):
        world, seconds = self.world, dice.choice([0, 1 / 44, 0.1, 0.123456789012, 0.5, 0.5, 2, 7])
        return [partial(world.tick, seconds), partial(world.advance_to, world.now + seconds)]

    def _on_world(self, dice, a, b):
        world, rules = self.world, self.world._kernel.rules
        calls = [partial(world.despawn, a)]
        if tags := sorted(world.content.pack.events) * 5 + sorted(rules.events)[-9:]:
            event, target = rules.event(dice.choice(tags)), dice.choice([a, a, b, world])
            calls += [partial(target.emit, event.tag, b, params_for(event, dice, b))] * 4
        for clock, scope in sorted(rules.clocks.items()):
            calls += [partial((world if scope == "world" else a).advance_clock, clock)] * 2
        if len(world.actors) < 5:
            calls.append(partial(self._spawn, dice))
            calls.append(lambda: world.import_actor(through_json(world.export_actor(a))))
            party, elapsed = {a: None, b if b.alive else a: None}, dice.choice([0, 1.5])
            calls.append(lambda: world.import_actors(world.export_actors(party), elapsed))
        return calls

    def _on_actor(self, dice, a, b):
        tags = sorted(tag for tag in self.world.content.tags if not tag.startswith("Gas"))
        calls = [partial(a.set_clock_rate, dice.choice([0, 0.5, 1, 1, 1.7]))]
        for name in dice.sample(sorted(a.attributes), min(len(a.attributes), 2)):
            calls.append(partial(a.set_base, name, dice.choice([0, 1, 1, 7.5, 60])))
        if tags:
            calls += [partial(a.tags.add, dice.choice(tags), dice.choice([1, 1, 2]))] * 2
            calls += [partial(a.tags.remove, dice.choice(sorted(a._loose) or tags))] * 2
        return calls

    def _on_effects(self, dice, a, b):
        effects = self.world._kernel.rules.effects
        if not effects:
            return []
        rule, slot = effects[dice.choice(sorted(effects))], dice.choice("xy")
        level, params = dice.choice([1, 2]), params_for(rule, dice, b)
        calls = [partial(a.apply_effect, rule.name, b, level, params)] * 8 + [
            partial(a.apply_effect, rule.name, b, level, params, stacks=2),
            partial(b.apply_effect, rule.name, a, level, params),
            partial(a.remove_effect, rule.name, dice.choice([None, 1]), dice.choice([None, b])),
            lambda: self.specs.update({slot: b.make_spec(rule.name, level, params)}),
            lambda: slot in self.specs and a.apply_effect(self.specs[slot]),
        ]
        if a.effects:
            handle = dice.choice(a.effects)
            calls += [
                partial(a.remove_effect, handle, dice.choice([None, 1])),
                partial(handle.set_level, 3),
                partial(handle.retime, dice.choice([0, 0.4, 5])),
                partial(handle.set_var, "heat", 2),
            ]
            if effects[handle.name].aura:
                calls += [partial(handle.enter, b), partial(handle.leave, b)] * 3
        return calls

    def _on_abilities(self, dice, a, b):
        abilities = self.world._kernel.rules.abilities
        if not abilities:
            return []
        name = dice.choice(sorted(abilities))
        own = dice.choice(sorted(a.abilities) or [name])
        params = params_for(abilities[own], dice, b)
        calls = [partial(a.activate, own, b, params)] * 10 + [
            partial(a.can_activate, own, b, params),
            partial(a.cooldown, own),
            partial(a.ability, own, b),
            partial(a.grant_ability, name, dice.choice([1, 2])),
            partial(a.revoke_ability, name),
            partial(a.set_ability_level, own, 2),
        ]
        if a.running:
            run = dice.choice(a.running)
            calls += [
                *map(partial, (run.cancel, run.end, run.release)),
                partial(run.give_target, b),
            ]
            calls += [partial(each, run.name) for each in (a.cancel, a.release)]
            calls.append(partial(a.give_target, run.name, a, b))
        return calls

    def _on_builds(self, dice, a, b):
        rules, slot = self.world._kernel.rules, dice.choice(["ring", "1"])
        lasting = sorted(name for name, rule in rules.effects.items() if not rule.instant)
        entries = [
            {"effect": name, "params": params_for(rules.effects[name], dice, a)}
            for name in dice.sample(lasting, min(len(lasting), dice.randint(1, 2)))
        ]
        calls = [partial(a.equip, slot, entries)] * 3 + [partial(a.unequip, slot)]
        calls.append(lambda: b.equip(slot, a.unequip(slot)))
        if "Mount" in rules.attribute_sets:
            calls += [partial(a.add_attribute_set, "Mount")] * 2
            calls.append(partial(a.remove_attribute_set, "Mount"))
        for name in sorted(rules.priority_lists)[:2]:
            calls += [partial(a.follow, name, enemies=[b]), a.stop_following]
        for name in sorted(rules.host)[:1]:
            calls.append(partial(dice.choice([a, self.world]).host_changed, name))
        return calls

    def _in_block(self, dice, a, b):
        """A few calls in a batch, in a batch that fails, or in a preview."""
        world, seeds = self.world, [dice.random() for _ in range(dice.randint(1, 3))]
        groups = [self._on_actor, self._on_effects, self._on_abilities, self._on_builds]
        groups += [self._on_world, self._in_block]

        def run(block, groups, fails=False):
            specs, is_kept = dict(self.specs), False
            try:
                with block():
                    for inner in map(random.Random, seeds):
                        inner.choice(inner.choice(groups)(inner, a, b) or [tuple])()
                    if fails:
                        raise gas.GasError("the game changed its mind")
                is_kept = block == world.batch
            finally:
                self.specs = self.specs if is_kept else specs

        return [
            *[partial(run, world.batch, groups)] * 2,
            partial(run, world.batch, groups, fails=True),
            *[partial(run, world.preview, groups + [self._tick] * 2 * self.ticks)] * 2,
        ]

    def _on_buffer(self, dice, a, b):
        buffer, commands = a.buffer, a._kind.moveset.commands
        rule = commands[dice.choice(sorted(commands))]
        calls = [partial(buffer.press, rule.tag, b, params_for(rule, dice, b))] * 8
        calls += [partial(buffer.release, rule.tag, dice.choice([None, b]))] * 4
        calls.append(partial(buffer.flush, *dice.choice([(), (rule.tag,)])))
        if buffer.playhead:
            parts = self.world._kernel.rules.montage_parts
            name = {kind: dice.choice(sorted(each) or [""]) for kind, each in parts.items()}
            calls += [
                partial(buffer.open_window, name["window"]),
                partial(buffer.close_window, name["window"]),
                partial(buffer.notify, name["notify"]),
                partial(buffer.jump, name["section"], dice.random() < 0.5),
                partial(buffer.set_play_rate, dice.choice([0, 0.7, 2])),
                buffer.end_montage,
            ]
        return calls


class Hoarder(Player):
    """Also makes calls that it chose long ago, on what may have ended or been undone since."""

    def adopt(self, world):
        super().adopt(world)
        self.put_off = []

    def _choose(self, dice, calls):
        self.put_off += [each for each in calls[-9:] if isinstance(each, partial)]
        late = self.put_off and dice.random() < 0.25
        return dice.choice(self.put_off if late else calls)


def through_json(data):
    return json.loads(json.dumps(data))
