"""Random steps for a match."""

from tests.model.build_packs import SLOTS, BuildMaker
from tests.model.packs import ABILITIES, KINDS


def random_call(maker, actor, other):
    """A call that is allowed even once its actors have been despawned."""
    pick = maker.pick
    return pick(
        [
            *[("apply", actor, pick(maker.effects), other, pick([1, 1, 2]))] * 5,
            *[("activate", actor, pick(ABILITIES), other)] * 4,
            ("emit", actor, "Hit", other, {"amount": pick([6, 30])}),
            ("emit", actor, "Ping", other, {}),
            ("remove", actor, pick([*maker.effects, *KINDS]), pick([None, 1])),
            pick([("cancel", actor, pick(KINDS)), ("release", actor, pick(ABILITIES))]),
        ]
    )


def random_step(maker, naive, known, marks=()):
    """`known` has the ids of the actors that the game still holds, despawned or not."""
    rng, pick = maker.rng, maker.pick
    living = [each.id for each in naive.living()]
    if len(living) < 2:
        return ("spawn",)
    actor, other = pick([living[0], *living]), pick(list(known))
    tag = pick(maker.tags)
    base = pick([("Fuse", 0), ("Fuse", 0), ("Fuse", 1), ("Vigor", 2), ("Power", 12), ("Mana", 60)])
    weighted = [
        (40, random_call(maker, actor, other)),
        (14, ("tick", pick([0.25, 0.5, 0.5, 1, 3]))),
        (3, ("turn", actor, pick([1, 2]))),
        (18, ("remove_tag" if tag in naive.actor(actor).loose else "add_tag", actor, tag)),
        (6, ("set_base", actor, *base)),
        (2, ("set_rate", actor, pick([0, 0.5, 1, 1, 2]))),
        (1, ("despawn", actor)),
        (0.5, ("spawn",)),
        (3, ("snapshot",)),
        (3 * bool(marks), ("restore", rng.randrange(len(marks) or 1))),
        (2, ("save",)),
        (1, ("reload", *maker.edit())),
    ]
    if isinstance(maker, BuildMaker):
        weighted += build_steps(maker, naive, actor, other)
    weights, steps = zip(*weighted, strict=True)
    return rng.choices(steps, weights)[0]


def build_steps(maker, naive, actor, other):
    """More steps, with their weights."""
    pick = maker.pick
    calls = [maker.call(actor, other), *(random_call(maker, actor, other) for _ in range(2))]
    calls = maker.rng.sample(calls, pick([2, 3]))
    areas = [
        ("handle", holder.id, effect.name, pick(["enter", "enter", "leave"]), actor)
        for holder in naive.living()
        for effect in holder.effects
        if "to" not in naive.pack["effects"][effect.name].get("aura", ["to"])
    ]
    return [
        (20, maker.call(actor, other)),
        (3, ("turn", other if other in [each.id for each in naive.living()] else actor, 1)),
        (6, ("batch", calls, pick([True, False]))),
        (3, ("preview", [*calls[:2], ("tick", pick([0.5, 2]))])),
        (10 * bool(areas), pick(areas or [None])),
        *swap_during_a_run(maker, naive, actor, other),
    ]


def swap_during_a_run(maker, naive, actor, other):
    """Chance alone seldom swaps an item while the ability that it grants is running."""
    weapons = [name for name in maker.lasting if "abilities" in naive.pack["effects"][name]]
    if weapons:
        slot, old = maker.pick(SLOTS), maker.pick(weapons)
        new = [(maker.pick([*weapons, *maker.lasting]), 2), (maker.pick(weapons), 2)]
        calls = [
            ("equip", actor, slot, [(old, 1)]),
            ("activate", actor, ABILITIES[0], other),
            ("equip", actor, slot, new[: maker.pick([1, 2])]),
        ]
        yield 4, ("batch", calls, True)
