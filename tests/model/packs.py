"""Random packs, as plain data, whose rules get in one another's way as much as they can."""

import collections

TAGS = ["Wet", "Wet.Soaked", "Hot", "Glad", "Sad"]
KINDS = ["Kind.Buff", "Kind.Curse"]
EFFECTS = [f"e{n}" for n in range(7)]
ABILITIES = [f"a{n}" for n in range(4)]
TIMES = [0.5, 1, 1.5, 2, 3]
BUILT_IN = [
    ("before", "Gas.Effect.Applied"),
    *(("after", f"Gas.Effect.{each}") for each in ("Applied", "Ended")),
    *(("after", f"Gas.Ability.{each}") for each in ("Started", "Ended")),
]

# An attribute's lasting modifiers read only attributes above it, so there is never a cycle.
ATTRIBUTES = {
    "Vigor": {"initial": 5},
    "Power": {"initial": 8, "min": -50, "max": 50},
    "MaxHealth": {"derived": "50 + 10 * Vigor"},
    "Health": {"initial": "MaxHealth", "min": 0, "max": "MaxHealth"},
    "Mana": {"initial": 40, "min": 0, "max": 60},
    "Armor": {"initial": 0, "min": -20, "max": 20},
    "Speed": {"initial": 64, "channels": {"slow": "max"}, "combine": "(base + add) * (1 - slow)"},
    "Fuse": {"initial": 1},  # at 0, dividing by it fails
    "Tally": {"initial": 0},  # a hash of what ran, in order
    "Damage": {"meta": "Hit"},
}


class PackMaker:
    def __init__(self, rng, despawning=0):
        self.rng = rng
        self.despawning = despawning  # the chance that a task takes an actor out
        self.pick = rng.choice
        # Rules meet more often in a pack that has few names, and much of a few features.
        self.tags = rng.sample(TAGS, rng.choice([2, 2, 3, 5]))
        self.effects = EFFECTS[: rng.choice([3, 4, 7])]
        self.lasting = [name for name in self.effects if rng.random() < 0.8] or self.effects
        self.assigning = rng.choice([0.2, 0.4, 0.8])
        self.emphasis = collections.defaultdict(lambda: rng.choice([0, 0.5, 1, 1, 3]))

    def some(self, **keys):
        """Each key is `(chance, value)`."""
        chosen = [key for key in keys if self.rng.random() < keys[key][0] * self.emphasis[key]]
        return {key.rstrip("_"): keys[key][1] for key in chosen}

    def several(self, make, most=2):
        return [make() for _ in range(self.rng.randint(1, most))]

    def pack(self):
        granted = ABILITIES[1:] + ["aura"] * (self.rng.random() < 0.4)
        spark = [{"cue": "Spark", "magnitude": "event.amount"}] * self.pick([0, 1])
        return {
            "tags": dict.fromkeys([*TAGS, *KINDS, "Ping", "Shared", "Glow", "Hum", "Spark"], ""),
            "attribute_sets": {"Stats": ATTRIBUTES},
            "clocks": {"turn": {}},
            "events": {
                "Hit": {
                    "params": ["amount"],
                    "do": ["target.Health -= event.amount - target.Armor", *spark],
                }
            },
            "effects": {name: self.effect(name) for name in self.effects},
            "abilities": {name: self.ability() for name in ABILITIES} | {"aura": self.passive()},
            "actors": {"unit": {"attribute_sets": ["Stats"], "abilities": granted}},
        }

    def condition(self):
        tag, other = self.rng.sample(self.tags, 2)
        formulas = ["owner.Health < 70", "source.Power > 9", f"has(source, '{tag}')"]
        formulas.append(self.pick(["owner.Health + owner.Armor <= 60", "owner.Mana > owner.Power"]))
        return self.pick([[tag], [tag], [tag, other], {"none": [tag]}, self.pick(formulas)])

    def lasting_modifier(self):
        tag = [self.pick(self.tags)]
        attribute, channel, amount, test = self.pick(
            [
                ("Vigor", "add", self.pick([-2, 3, "level"]), tag),
                ("Power", self.pick(["add", "add_final"]), self.pick([-3, 4, "heat"]), tag),
                ("Power", "percent", self.pick([-25, 50]), tag),
                ("Power", "multiply", self.pick([0.5, 2]), tag),
                ("Power", "override", self.pick([1, 12]), tag),
                ("MaxHealth", "add", self.pick([-20, 30]), tag),
                ("Mana", "add", self.pick([-15, 15]), tag),
                ("Armor", "add", self.pick([2, "source.Power / 4"]), "target.Health < 80"),
                ("Armor", "add", "target.Power / 2", tag),
                ("Speed", "slow", self.pick([0.25, 0.5]), "source.Armor > 0"),
            ]
        )
        priority = (0.5 * (channel == "override"), 1)
        return {"attribute": attribute, channel: amount} | self.some(
            if_=(0.35, test), priority=priority, per_stack=(0.1, False)
        )

    def base_modifier(self):
        attribute, channel, amount = self.pick(
            [
                ("Health", "add", self.pick([-20, 15, "-source.Power", "heat"])),
                ("Health", "override", self.pick([60, 500])),
                ("Damage", "add", self.pick([10, "4 * level"])),
                ("Mana", "add", 10),
                ("Power", "add", self.pick([-2, 2])),
                ("Vigor", "override", self.pick([3, 7])),
            ]
        )
        return {"attribute": attribute, channel: amount} | self.some(if_=(0.1, self.condition()))

    def refill(self):
        attribute, amount = self.pick(
            [
                ("Health", self.pick([10, "source.Power", "heat", "level"])),
                ("Health", -40),
                ("Mana", 10),
                ("Tally", self.pick(["source.Armor", "max(target.Power - 8, 0)"])),
            ]
        )
        return {"attribute": attribute, "add": amount} | self.some(if_=(0.3, self.condition()))

    def tally(self):
        read = self.pick(["level", "source.Armor", "target.Health", "has(owner, 'Wet')", "now"])
        return f"owner.Tally = (3 * owner.Tally + owner.Power + owner.Armor + {read}) % 1009"

    def task(self, *extra):
        if self.rng.random() < self.assigning:
            return self.pick(
                [self.tally()] * 3 + ["target.Health -= 9", "owner.Tally += 1 / owner.Fuse"]
            )
        if self.despawning and self.rng.random() < self.despawning:
            return {"despawn": self.pick(["target", "source"])}
        if self.rng.random() < 0.02 * self.emphasis["spawn"]:
            return {"spawn": "unit", "attributes": {"Vigor": self.pick([2, 7])}}
        if self.rng.random() < 0.1 * self.emphasis["grant"]:
            ability = self.pick(ABILITIES[:2])
            return self.pick(
                [{"grant": ability}, {"grant": ability, "level": 3}, {"revoke": ability}]
            )
        if self.rng.random() < 0.08 * self.emphasis["clock"]:
            return {"advance": "turn", "by": self.pick([0.5, 1, 2])}
        task = self.pick(
            [
                {"apply": self.pick(self.effects)},
                {"apply": self.pick(self.effects), "level": 2},
                {"remove": self.pick([*self.effects, *KINDS])} | self.some(stacks=(0.3, 1)),
                {"emit": "Hit", "params": {"amount": self.pick([5, "source.Power"])}},
                {"emit": "Ping"},
                {"activate": self.pick(ABILITIES)},
                {"cancel": self.pick([*ABILITIES, *KINDS])},
                {"retime": self.pick(self.effects), "by": self.pick([-1, 0.5])},
            ]
        ) | self.some(on=(0.3, "source"), if_=(0.2, self.condition()))
        return self.pick([task, task, *extra])

    def bound(self):
        return {"apply": self.pick(self.lasting), "bound": True}

    def trigger(self, *extra):
        timing, event = self.pick(["before", "after"]), self.pick(["Hit", "Hit", "Ping"])
        if self.rng.random() < 0.3 * self.emphasis["built-in events"]:
            timing, event = self.pick(BUILT_IN)
        if (timing, event) == ("before", "Gas.Effect.Applied"):
            extra += ("event.duration *= 2", "event.duration -= 1", {"cancel": "event"})
        if (timing, event) == ("before", "Hit"):
            extra += ("event.amount -= 2", "event.amount *= 2", {"cancel": "event"})
        return {timing: event, "do": self.several(lambda: self.task(*extra))} | self.some(
            as_=(0.3, self.pick(["source", "world"])),
            order=(0.3, self.pick([-1, 1])),
            if_=(0.2, self.condition()),
        )

    def effect(self, name):
        effect = {"vars": {"heat": "source.Power / 2"}} | self.some(
            tags=(0.6, [self.pick(KINDS)]),
            requires=(0.05, self.condition()),
            blocked_by=(0.1, self.condition()),
            removes=(0.1, self.pick([*self.effects, *KINDS])),
            cancels=(0.1, self.pick(KINDS)),
            on_apply=(0.2, self.several(self.task)),
        )
        if name not in self.lasting:
            effect |= self.some(cues=(0.5, [{"cue": "Spark", "magnitude": "target.Health"}]))
            return effect | {"modifiers": self.several(self.base_modifier)}
        timed, periodic = self.rng.random() < 0.75, self.rng.random() < 0.35
        own = ({"remove": "this"}, "heat += 1", self.bound())
        stacking = self.some(
            limit=(0.8, self.pick([2, 3])),
            by=(0.3, "source"),
            overflow=(0.3, self.pick(["refuse", "clear"])),
            refresh=(0.3 * timed, self.pick(["remaining", "min(remaining + duration, 4)"])),
            expire=(0.3 * timed, "one"),
            reset_period=(0.3 * periodic, True),
        )
        effect["duration"] = self.pick([*TIMES, "level"]) if timed else "infinite"
        if periodic and "reset_period" not in stacking and self.rng.random() < 0.25:
            # It pays part-way through a reaction, so its ticks only write.
            paid = {"attribute": self.pick(["Tally", "Mana", "Health"]), "add": self.pick([-8, 4])}
            effect |= {"period": self.pick([1, 2]), "partial_tick": "always"}
            effect["tick_modifiers"] = [paid]
        elif periodic and self.rng.random() < 0.35:
            # Its ticks often change nothing, so that it may sleep.
            effect |= {"period": self.pick([0.25, 0.5, 1]), "tick_modifiers": [self.refill()]}
            effect |= self.some(partial_tick=(0.3 * timed, True))
        elif periodic:
            effect |= {"period": self.pick([0.5, 1, 2]), "on_tick": [self.task(*own)]}
            effect |= self.some(
                tick_modifiers=(0.7, self.several(self.base_modifier)),
                tick_on_apply=(0.3, True),
                partial_tick=(0.3 * timed, True),
            )
        return effect | self.some(
            modifiers=(0.7, self.several(self.lasting_modifier, 3)),
            grants=(0.5, [self.pick(self.tags)]),
            stacking=(0.45, stacking),
            strongest=(0.1, {"by": "level", "count": self.pick([1, 2])}),
            active_while=(0.25, self.condition()),
            ends_when=(0.25, self.condition()),
            immune_to=(0.07, self.pick(KINDS)),
            abilities=(0.15, ABILITIES[:1]),
            blocks=(0.07, self.pick(KINDS)),
            clock=(0.2, self.pick(["world", "turn"])),
            clock_rate=(0.1, self.pick([0, 0.5, 2])),
            cues=(0.5, self.pick([["Glow"], ["Glow"], ["Hum"], ["Hum", "Glow"]])),
            triggers=(0.35, self.several(lambda: self.trigger(*own))),
            on_end=(0.3, self.several(self.task)),
        )

    def step(self, depth=0):
        roll = self.rng.random()
        if roll < 0.55:
            return self.task(self.bound())
        if roll < 0.85 or depth:
            until = self.condition()
            wait = self.some(
                time=(0.8, self.pick(TIMES)), event=(0.25, "Ping"), until=(0.35, until)
            )
            return {"wait": wait or {"release": True}}
        branches = [self.several(lambda: self.step(1), 3) for _ in range(2)]
        loop = {"repeat": 2, "do": branches[0]}
        return self.pick([{"race": branches}, {"parallel": branches}, loop])

    def ability(self):
        own = {"time": self.pick(TIMES)} | self.some(
            charges=(0.4, 2), recovery=(0.2, "1 + has(owner, 'Hot')"), clock=(0.1, "turn")
        )
        shared = {"time": 1, "tag": "Shared"}
        tasks = self.several(self.step, 4)
        if self.rng.random() < 0.15:
            tasks.insert(self.rng.randint(0, len(tasks)), {"commit": "all"})
        return {"tasks": tasks} | self.some(
            tags=(0.6, [self.pick(KINDS)]),
            cost=(0.4, {"Mana": self.pick([5, 20])}),
            cooldown=(0.5, self.pick([[own], [own], [shared], [own, shared]])),
            blocked_by=(0.1, self.condition()),
            interrupted_by=(0.25, self.condition()),
            grants=(0.3, [self.pick(self.tags)]),
            blocks=(0.1, self.pick(KINDS)),
            cancels=(0.15, self.pick(KINDS)),
            instancing=(0.4, self.pick(["retrigger", "parallel"])),
            triggers=(0.15, [self.trigger()]),
            on_end=(0.3, self.several(self.task)),
        )

    def passive(self):
        tasks = [self.pick([self.bound(), self.tally()])]
        return {"passive": True, "tasks": tasks} | self.some(
            tags=(0.5, [self.pick(KINDS)]),
            requires=(0.6, self.condition()),
            grants=(0.2, [self.pick(self.tags)]),
            triggers=(0.3, [self.trigger()]),
            on_end=(0.3, [self.task()]),
        )

    def edit(self):
        """A change that a designer might save: one effect modifies and grants other things."""
        changes = {"modifiers": self.several(self.lasting_modifier)}
        return self.pick(self.lasting), changes | {"grants": [self.pick(self.tags)]}


def edited(pack, effect, changes):
    return pack | {"effects": pack["effects"] | {effect: pack["effects"][effect] | changes}}
