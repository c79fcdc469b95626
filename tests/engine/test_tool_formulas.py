"""Formulas that tools compile against loaded content, and what the compiler records of a pack."""

import pytest

import gas
from gas.engine.compiler.standalone import ExtraFunction
from gas.engine.formula.scope import ACTOR, BOOLEAN, NUMBER, FormulaError
from gas.engine.formula.usage import Ref
from gas.engine.tooling import kernel_of

CONTENT = gas.loads(
    """
    [tags]
    "State.Wet" = ""
    [attribute_sets.Stats]
    Health = 100
    Power = 10
    [formulas.doubled]
    params = ["who"]
    value = "2 * who.Power"
    [events."Event.Damage"]
    params = ["amount"]
    do = ["lost = event.amount", "target.Health -= lost"]
    [effects.shock]
    vars = { size = "doubled(source)" }
    requires = "State.Wet"
    on_apply = [{ emit = "Event.Damage", params = { amount = "size" } }]
    [actors.unit]
    attribute_sets = ["Stats"]
    """
)


@pytest.mark.parametrize(
    ("path", "reads", "writes"),
    [
        (("events", "Event.Damage", "do", 0), {("event field", "amount")}, {("variable", "lost")}),
        (
            ("events", "Event.Damage", "do", 1),
            {("variable", "lost")},
            {("attribute", "Health", "owner")},
        ),
        (
            ("effects", "shock", "vars", "size"),
            {("formula", "doubled"), ("attribute", "Power", "source")},
            {("variable", "size")},
        ),
        (("effects", "shock", "on_apply", 0, "emit"), {("tag", "Event.Damage")}, set()),
        (
            ("effects", "shock", "on_apply", 0, "params", "amount"),
            {("variable", "size")},
            {("param", "amount")},
        ),
    ],
)
def test_the_compiler_records_what_each_place_reads_and_writes(path, reads, writes):
    usage = CONTENT.usage[path]
    assert usage.reads == {Ref(*each) for each in reads}
    assert usage.writes == {Ref(*each) for each in writes}


def test_a_tools_formula_has_its_own_names_and_functions():
    world = gas.World(CONTENT)
    hero = world.spawn("unit")
    number = ExtraFunction((ACTOR,), NUMBER, lambda actor: float(actor.id))
    formula = CONTENT.formulas.compile(
        "doubled(hero) + number(hero) + now", {"hero": ACTOR}, functions={"number": number}
    )
    assert formula.evaluate(kernel_of(world), hero, {"hero": hero}) == 21
    assert (formula.kind, formula.timed, formula.random) == (NUMBER, True, False)
    assert Ref("attribute", "Power", "other") in formula.reads


def test_a_tools_condition_may_be_a_list_of_tags():
    world = gas.World(CONTENT)
    hero = world.spawn("unit")
    hero.tags.add("State.Wet")
    wet = CONTENT.formulas.compile(["State.Wet"], {"owner": ACTOR}, listed_as="all")
    assert wet.kind == BOOLEAN
    assert wet.evaluate(kernel_of(world), hero, {"owner": hero}) is True


def test_a_mistake_in_a_tools_formula_suggests_a_fix():
    with pytest.raises(FormulaError, match="Power"):
        CONTENT.formulas.compile("hero.Powr", {"hero": ACTOR})


def test_evaluating_changes_nothing_not_even_the_dice():
    world = gas.World(CONTENT)
    hero, foe = world.spawn("unit", {"Power": 4}), world.spawn("unit")
    before = world.checksum()
    assert world.evaluate("target.Health - doubled(source) - rand_int(1, 3)", hero, foe) == 90
    assert world.evaluate("len(actors())") == 2
    assert world.checksum() == before


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("source.Power", "pass `source` or `target`"),
        ("1 / (len(actors()) * 0)", r"a formula: division by zero in '1 / \(len"),
        ("x = 1", "compare with =="),
        (5, "must be text"),
    ],
)
def test_a_formula_that_cannot_be_evaluated_says_why(formula, message):
    with pytest.raises(gas.GasError, match=message):
        gas.World(CONTENT).evaluate(formula)


def test_a_running_effect_is_evaluated_to_its_handle():
    world = gas.World(gas.loads("[actors.unit]\n[effects.glow]\nduration = 4"))
    hero = world.spawn("unit")
    assert world.evaluate("instance(source, 'glow')", hero) is None
    hero.apply_effect("glow")
    assert world.evaluate("instance(source, 'glow')", hero).remaining == 4
