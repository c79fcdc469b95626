"""Random packs that also have gear, talents, auras, and timers that rules can steer."""

from tests.model.packs import ABILITIES, KINDS, TIMES, PackMaker

SLOTS = ["ring", "1", "Hot"]  # A formula can give the last two.
GIVEN_BY_AURAS = {"halo": "infinite", "trail": 1}

# Its maximum is only ever doubled or halved, so that a share of it is exact.
MOUNT = {
    "MaxStamina": {"initial": 16},
    "Stamina": {"initial": 12, "min": 0, "max": "MaxStamina", "keeps_share": True},
}


class BuildMaker(PackMaker):
    def __init__(self, rng, despawning=0):
        super().__init__(rng, despawning)
        self.stackable = self.pick(self.lasting)  # It takes several stacks at once.

    def rarely(self, chance, feature):
        return self.rng.random() < chance * self.emphasis[feature]

    def pack(self):
        pack = super().pack()
        pack["attribute_sets"]["Mount"] = MOUNT
        for name, kind in zip(ABILITIES[2:], KINDS, strict=True):
            pack["abilities"][name]["tags"] = [kind]  # Activating a tag needs one that has it.
        if self.rng.random() < 0.5:  # Effects grant this one, and may go while it runs.
            pack["abilities"][ABILITIES[0]]["tasks"].append({"wait": {"time": 1}})
        for name, duration in GIVEN_BY_AURAS.items():
            pack["effects"][name] = self.given_by_auras(duration)
        for name, effect in pack["effects"].items():
            if name not in GIVEN_BY_AURAS and "duration" in effect:
                effect.setdefault("modifiers", []).extend(self.stat_modifiers(pack))
                effect |= self.effect_rates(pack)
        pack["actors"]["unit"] |= self.some(effects=(0.25, [self.pick(self.lasting)]))
        return pack

    # Modifiers

    def stat_modifiers(self, pack):
        """Each is of something that has its stat, or the pack would not load."""
        effects, abilities = pack["effects"], pack["abilities"]
        options = []
        for name, each in [*effects.items(), *abilities.items()]:
            cooldowns = each.get("cooldown", [])
            has = {
                "level": True,
                **dict.fromkeys(each.get("vars", {}), True),
                "cost.Mana": "cost" in each,
                "cooldown": any("tag" not in cooldown for cooldown in cooldowns),
                "charges": any("tag" not in cooldown for cooldown in cooldowns),
                "duration": each.get("duration", "infinite") != "infinite",
                "period": "period" in each,
                "stack_limit": "stacking" in each,
            }
            of = self.pick([name, *each.get("tags", [])])
            options += [(stat, of) for stat in has if has[stat]]
            if any("tag" in cooldown for cooldown in cooldowns):
                options += [("cooldown", "Shared"), ("charges", "Shared")]
        stats = sorted({stat for stat, _ in options})
        for stat in self.rng.sample(stats, min(self.pick([0, 0, 1, 2, 3]), len(stats))):
            of = self.pick([of for each, of in options if each == stat])
            test = self.pick([[self.pick(self.tags)], "owner.Health < 80"])
            of = "*" if of != "Shared" and self.rarely(0.15, "*") else of
            modifier = {"of": of, "stat": stat, **self.stat_amount(stat)}
            if stat == "level" and self.rarely(0.3, "only"):
                one, other = self.rng.sample(ABILITIES, 2)
                only = f"'{one}' if has(owner, '{self.pick(self.tags)}') else '{other}'"
                modifier |= {"of": list(ABILITIES), "only": only}
            yield modifier | self.some(if_=(0.25, test))

    def effect_rates(self, pack):
        timed = [
            self.pick([name, *each.get("tags", [])])
            for name, each in pack["effects"].items()
            if "period" in each or each.get("duration", "infinite") != "infinite"
        ]
        return self.some(effect_rates=(0.12, [{"of": self.pick(timed), "rate": self.rate()}]))

    def rate(self):
        tag = self.pick(self.tags)
        return self.pick([f"1 - has(owner, '{tag}')", f"1 + has(source, '{tag}')", 0.5])

    def stat_amount(self, stat):
        if stat == "period":
            return {"multiply": self.pick([0.5, 2]), "per_stack": False}
        if stat in ("charges", "stack_limit", "level"):
            return self.pick([{"add": 1}, {"add": 1}, {"add": -1}, {"add": 0.5}, {"override": 3}])
        others = [{"percent": -50}, {"multiply": 2}, {"add": "level"}, {"override": 2}]
        return self.pick([{"add": 1}, {"add_final": -1}, *others])

    def lasting_modifier(self):
        if not self.rarely(0.15, "Mount"):
            return super().lasting_modifier()
        doubled = {"attribute": "MaxStamina", "multiply": self.pick([0.5, 2])}
        return self.pick([doubled, doubled, {"attribute": "Stamina", "add": 3}])

    # Formulas

    def instance(self):
        actor, wanted = self.pick(["owner", "source"]), self.pick([*self.lasting, *KINDS])
        return f"instance({actor}, '{wanted}')"

    def condition(self):
        if not self.rarely(0.15, "new conditions"):
            return super().condition()
        return self.pick(
            [
                f"{self.instance()}.{self.pick(['level', 'stacks'])} > 1",
                f"equipped(owner, '{self.pick([*self.lasting, *KINDS])}') > 0",
                f"base_level(owner, '{self.pick(ABILITIES[:2])}') == 1",
                f"stat(owner, '{self.pick(ABILITIES)}', 'level') > 1",
                "has_attribute(owner, 'Stamina')",
            ]
        )

    def hashed(self, formula, party="owner"):
        return f"{party}.Tally = (3 * {party}.Tally + {formula}) % 1009"

    def tally(self):
        if not self.rarely(0.3, "new readings"):
            return super().tally()
        field = self.pick("level stacks active vars.heat elapsed period next_tick ticks".split())
        readings = [f"{self.instance()}.{field}"] * 3 + [
            f"min({self.instance()}.remaining, 9)",
            f"stat(source, '{self.pick(ABILITIES)}', 'might')",
            f"stat(source, '{self.pick(self.effects)}', 'heat')",
        ]
        return self.hashed(self.pick(readings))

    # Tasks

    def entries(self):
        return self.several(lambda: (self.pick(self.lasting), self.pick([1, 1, 2])))

    def task(self, *extra):
        if self.rng.random() > 0.3:
            return super().task(*extra)
        kinds = [self.slot_task, self.ability_task, self.value_task, self.set_task]
        weights = [0.1 + self.emphasis[each.__name__] for each in kinds]
        return self.rng.choices(kinds, weights)[0]()

    def slot_task(self):
        entries = [{"effect": name, "level": level} for name, level in self.entries()]
        wanted = self.pick([*self.lasting, *KINDS, *GIVEN_BY_AURAS, self.instance()])
        giver, taker = self.rng.sample(["source", "target"], 2)
        transfer = {self.pick(["copy", "move"]): wanted, "to": taker, "on": giver}
        test = f"has(owner, '{self.pick(self.tags)}')"
        slot = self.pick([*SLOTS, f"1 + {test}", "(level > 1) + 1", f"'Hot' if {test} else 'e0'"])
        equip = {"equip": slot, "effects": entries} | self.some(keep=(0.3, True))
        return self.pick([equip, {"unequip": slot}, *[transfer] * 3])

    def ability_task(self):
        change = self.pick([{"by": -1}, {"by": 1}, {"to": 0}, {"to": 2}])
        retime = {"retime": {"cooldown": self.pick(ABILITIES)}} | change
        learn = {"learn": self.pick(ABILITIES[:2])} | change
        free = {"activate": self.pick(ABILITIES), "free": True} | self.some(level=(0.4, 3))
        task = self.pick([retime, retime, learn, free, {"activate": self.pick(KINDS)}])
        return task | self.some(on=(0.4, "source"))

    def value_task(self):
        changes = ["level += 1", "level = 1", "vars.heat += 2", "remaining = 1", "next_tick = 0.25"]
        assignment = f"{self.instance()}.{self.pick(changes)}"
        picked = self.pick([self.instance(), self.instance().replace("instance", "instances")])
        others = [{"remove": picked}, {"retime": picked, "to": 0.5}]
        return self.pick([*[assignment] * 3, *others, {"apply": self.stackable, "stacks": 2}])

    def set_task(self):
        spend = "target.Stamina -= 4 if has_attribute(target, 'Stamina')"
        return self.pick([{"add_attribute_set": "Mount"}, {"remove_attribute_set": "Mount"}, spend])

    def trigger(self, *extra):
        trigger = super().trigger(*extra) | self.some(cooldown=(0.35, self.pick(TIMES)))
        if trigger.get("after", "").startswith("Gas.Ability"):
            trigger["do"].append(self.hashed("event.paid.Mana + event.free"))
        if trigger.get("after") == "Gas.Effect.Ended":
            trigger["do"].append(self.hashed("event.by.Power"))
        return trigger

    # Definitions

    def effect(self, name):
        effect = super().effect(name)
        if name not in self.lasting:
            return effect
        is_timed = effect["duration"] != "infinite"
        has_timers = is_timed or "period" in effect
        if "stacking" in effect or name == self.stackable:
            effect["stacking"] = self.stacking(effect)
        if self.rarely(0.25, "by"):
            effect.setdefault("on_end", []).append(self.hashed("(reason == 'removed') + 1", "by"))
        grant = {"ability": self.pick(ABILITIES[:2])} | self.some(
            level=(0.5, self.pick([2, "level + 1"])),
            on_revoke=(0.6, self.pick(["keep", "keep", "finish"])),
        )
        return effect | self.some(
            abilities=(0.2, [grant]),
            rate=(0.2 * has_timers, self.rate()),
            clock=(0.12 * has_timers, "source.turn"),
            aura=(0.2, self.aura()),
            suppresses=(0.12, self.pick([*KINDS, *self.lasting])),
        )

    def stacking(self, effect):
        stacking = effect.get("stacking", {"limit": 3})
        if effect["duration"] != "infinite" and self.rarely(0.3, "each"):
            stacking = {key: stacking[key] for key in stacking.keys() - {"refresh"}}
            stacking = dict(sorted(stacking.items())) | {"expire": "each", "limit": 3}
        merges = [
            {"level": "max(level, this.level)"},
            {"source": "this.source"},
            {"heat": "heat + this.vars.heat"},
        ]
        can_tick = "period" in effect and effect.get("partial_tick") != "always"
        return stacking | self.some(
            by=(0.25, self.pick(["level", "heat", ["source", "level"]])),
            if_=(0.25, self.pick(["level >= this.level", "level > this.level or heat > 4"])),
            merge=(0.35, self.pick(merges)),
            tick=(0.5 * can_tick, self.pick([True, True, False])),
        )

    def aura(self):
        tag = self.pick(self.tags)
        return {"apply": self.pick(list(GIVEN_BY_AURAS))} | self.some(
            to=(0.75, self.pick([f"actors('{tag}')", "actors()", "[owner, source]"])),
            if_=(0.35, self.pick(["target.Health > 60", {"none": [self.pick(self.tags)]}])),
            level=(0.2, f"1 + has(target, '{tag}')"),
            params=(0.2, {"heat": "owner.Vigor"}),
            source=(0.2, "owner"),
        )

    def given_by_auras(self, duration):
        effect = super().effect(self.pick(self.lasting)) | {"duration": duration}
        effect.pop("stacking", None)
        if duration == "infinite" and effect.get("partial_tick") is True:
            del effect["partial_tick"]
        return effect

    def ability(self):
        ability = super().ability() | {"vars": {"might": "2 * level + owner.Vigor"}}
        if self.rarely(0.3, "paid"):
            ability["cost"] = {"Mana": self.pick([10, "might"])}
            ability.setdefault("on_end", []).append(self.hashed("paid.Mana + might"))
        if self.rarely(0.35, "charges"):
            charges = self.pick([3, "level + 1", f"1 + 2 * has(owner, '{self.pick(self.tags)}')"])
            own = {"time": self.pick([2, 3, 6]), "charges": charges}
            ability["cooldown"] = [own | self.some(parallel=(0.5, 2))]
            ability["instancing"] = "parallel"
        return ability

    # Calls

    def call(self, actor, other):
        """A call on a living actor."""
        pick, lasting = self.pick, self.pick(self.lasting)
        change = pick([("level", 2), ("level", 1), ("heat", 7), ("remove", None)])
        return pick(
            [
                *[("equip", actor, pick(SLOTS), self.entries())] * 3,
                ("unequip", actor, pick(SLOTS)),
                *[("activate", actor, pick(KINDS), other)] * 2,
                ("apply", actor, self.stackable, other, 1, 2),
                ("remove", actor, lasting, None, other),
                (pick(["add_set", "add_set", "remove_set"]), actor, "Mount"),
                pick([("grant", actor, ABILITIES[0], 2), ("revoke", actor, pick(ABILITIES[:2]))]),
                ("handle", actor, lasting, *change),
            ]
        )
