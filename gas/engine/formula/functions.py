"""The built-in functions of formulas. Each is written as what it translates to."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from gas import limits
from gas.engine.formula.changes import (
    ANY_CHANGE,
    LAYOUT_CHANGE,
    LIFE_CHANGE,
    tag_key,
)
from gas.engine.formula.lookups import Table
from gas.engine.formula.scope import (
    ACTOR,
    ANY,
    BOOLEAN,
    LIST,
    NUMBER,
    RANDOM,
    TAG,
    TAGS,
    TIME,
    FormulaError,
    Term,
)
from gas.engine.formula.usage import COMPUTED
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.formula.translate import Translator

Nodes = Sequence[ast.expr]
Translation = Callable[["Translator", str, Nodes], Term]


@frozen
class Function:
    name: str
    params: str  # as the reference shows them: `[x]` is optional and `...` any number more
    translation: Translation

    def translate(self, translator: Translator, nodes: Nodes) -> Term:
        params = self.params.split(", ")
        least = sum(param[0] not in "[." for param in params)
        if len(nodes) < least or (len(nodes) > len(params) and params[-1] != "..."):
            raise FormulaError(f"{self.name}({self.params}) was given {len(nodes)} arguments")
        return self.translation(translator, self.name, nodes)


FUNCTIONS: dict[str, Function] = {}


def function(**signatures: str) -> Callable[[Translation], Translation]:
    def register(translation: Translation) -> Translation:
        for name, params in signatures.items():
            FUNCTIONS[name] = Function(name, params, translation)
        return translation

    return register


def quoted_text(node: ast.expr, what: str) -> str:
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        raise FormulaError(f"{what} must be written in quotes")
    return node.value


def numbers(t: Translator, nodes: Nodes) -> str:
    return ", ".join(t.code(node, NUMBER) for node in nodes)


def _tag(t: Translator, node: ast.expr) -> Term:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        tag = t.vocabulary.tag(node.value)
        return Term(repr(tag), TAG, tag)
    return t.want(t.term(node), TAG)


@function(abs="x", floor="x", ceil="x", round="x, [digits]", sqrt="x", log="x", exp="x")
@function(clamp="x, low, high", lerp="start, end, share")
def _arithmetic(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"{name}({numbers(t, nodes)})", NUMBER)


_COSTLY = re.compile(r"[\w)\]]\(| (?:if|for) ")  # a call, a choice or a loop


@function(min="a, ...", max="a, ...")
def _extreme(t: Translator, name: str, nodes: Nodes) -> Term:
    if len(nodes) == 1:
        items = t.loop(nodes[0], lambda item, _: t.want(item, NUMBER).code)
        return Term(f"{name}({items}, default=0.0)", NUMBER)
    terms = [t.want(t.term(node), NUMBER) for node in nodes]
    codes = [term.code for term in terms]
    stored = all(term.stored for term in terms)
    if len(terms) == 2 and all(len(code) < 80 and not _COSTLY.search(code) for code in codes):
        a, b = codes  # Working a little arithmetic out twice costs less than the call.
        test = f"{a} {'>' if name == 'min' else '<'} {b}"
        return Term(f"({b} if {test} else {a})", NUMBER, stored=stored)
    called = {"min": "lesser", "max": "greater"}[name] if len(terms) == 2 else name
    return Term(f"{called}({', '.join(codes)})", NUMBER, stored=stored)


@function(sum="list", product="list")
def _total(t: Translator, name: str, nodes: Nodes) -> Term:
    items = t.loop(nodes[0], lambda item, _: t.want(item, NUMBER).code)
    return Term(f"sum({items}, 0.0)" if name == "sum" else f"prod({items}, start=1.0)", NUMBER)


@function(any="list", all="list")
def _quantifier(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"{name}({t.loop(nodes[0], lambda item, _: t.truth(item))})", BOOLEAN)


@function(len="list")
def _len(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"float(len({t.code(nodes[0], LIST)}))", NUMBER, stored=True)


@function(ranked="score for item in list")
def _ranked(t: Translator, name: str, nodes: Nodes) -> Term:
    pairs = t.loop(nodes[0], lambda score, item: f"({t.want(score, NUMBER).code}, {item})")
    return Term(f"ranked({pairs})", LIST)


@function(first="list, [count]")
def _first(t: Translator, name: str, nodes: Nodes) -> Term:
    count = f"stack_count({numbers(t, nodes[1:])})" if nodes[1:] else "1"
    return Term(f"{t.code(nodes[0], LIST)}[:{count}]", LIST)


def _count(t: Translator, actor: Term, tag: Term) -> str:
    if isinstance(tag.constant, str):
        declared = t.vocabulary.tag(tag.constant)
        return f"{t.watched(actor, tag_key(declared))}._counts[{declared!r}]"
    return f"{t.watched(actor, ANY_CHANGE)}._counts[{t.want(tag, TAG).code}]"


def holds_tag(t: Translator, holder: Term, tag: Term, exact: bool) -> Term:
    """Whether an actor, a set of tags, or a tag itself has `tag`."""
    if holder.kind == ACTOR and not exact:
        return Term(f"({_count(t, holder, tag)} > 0)", BOOLEAN)
    if holder.kind not in (ACTOR, TAGS, TAG, ANY):
        raise FormulaError("only an actor, a set of tags or a tag can have a tag")
    code = holder.code
    if isinstance(tag.constant, str):
        declared = t.vocabulary.tag(tag.constant)
        if holder.kind == TAGS:
            return Term(f"({declared!r} in {code}.{'explicit' if exact else 'implied'})", BOOLEAN)
    if holder.kind in (ACTOR, ANY):
        key = tag_key(tag.constant) if isinstance(tag.constant, str) else ANY_CHANGE
        code = t.watched(Term(code, ACTOR), key)
    return Term(f"holds({code}, {t.want(tag, TAG).code}, {exact})", BOOLEAN)


@function(has="holder, tag", has_exact="holder, tag")
def _has(t: Translator, name: str, nodes: Nodes) -> Term:
    return holds_tag(t, t.term(nodes[0]), _tag(t, nodes[1]), name == "has_exact")


@function(tag_count="actor, tag")
def _tag_count(t: Translator, name: str, nodes: Nodes) -> Term:
    return Term(f"float({_count(t, t.term(nodes[0]), _tag(t, nodes[1]))})", NUMBER, stored=True)


@function(tags="holder, parent")
def _tags(t: Translator, name: str, nodes: Nodes) -> Term:
    holder, parent = t.term(nodes[0]), _tag(t, nodes[1])
    key = tag_key(parent.constant) if isinstance(parent.constant, str) else ANY_CHANGE
    code = holder.code if holder.kind == TAGS else f"{t.watched(holder, key)}.tags"
    return Term(f"tags_under({code}, {parent.code})", LIST)


@function(alive="actor")
def _alive(t: Translator, name: str, nodes: Nodes) -> Term:
    actor = t.term(nodes[0])
    actor = Term(actor.code, ACTOR) if actor.kind == ANY else actor  # It may be no one.
    return Term(f"is_alive({t.watched(actor, LIFE_CHANGE)})", BOOLEAN)


@function(actors="[tag]")
def _actors(t: Translator, name: str, nodes: Nodes) -> Term:
    t.reads_others()
    everyone = f"roster(kernel, {t.scope.watcher})"
    if not nodes:
        return Term(everyone, LIST)
    item, tag = t.unit.fresh("item"), _tag(t, nodes[0])
    wanted = tag if tag.constant else Term(t.unit.fresh("tag"), TAG)
    once = "" if tag.constant else f" for {wanted.code} in ({tag.code},)"
    test = holds_tag(t, Term(item, ACTOR), wanted, False).code
    return Term(f"tuple([{item}{once} for {item} in {everyone} if {test}])", LIST)


@function(base="actor, 'attribute'")
def _base(t: Translator, name: str, nodes: Nodes) -> Term:
    attribute = t.vocabulary.attribute(quoted_text(nodes[1], "the attribute"))
    actor = t.watched(t.term(nodes[0]), attribute, feeding=False)
    return Term(f"base_of({actor}, {attribute!r})", NUMBER, stored=True)


@function(has_attribute="actor, 'attribute'")
def _has_attribute(t: Translator, name: str, nodes: Nodes) -> Term:
    attribute = t.vocabulary.attribute(quoted_text(nodes[1], "the attribute"))
    actor = t.watched(t.term(nodes[0]), LAYOUT_CHANGE)
    return Term(f"({attribute!r} in {actor}._values)", BOOLEAN)


@function(value="actor, 'attribute', tags, [base]")
def _value(t: Translator, name: str, nodes: Nodes) -> Term:
    attribute = t.vocabulary.attribute(quoted_text(nodes[1], "the attribute"))
    actor, tags = t.watched(t.term(nodes[0]), attribute), t.term(nodes[2])
    code = tags.code if tags.kind == TAGS else f"as_tags(kernel, {t.storable(tags)})"
    return Term(
        f"value_for({actor}, {attribute!r}, {code}, {numbers(t, nodes[3:]) or None})", NUMBER
    )


def quoted_answers(node: ast.expr) -> Iterator[str]:
    """The names that a formula plainly may give."""
    match node:
        case ast.Constant(value=str() as name):
            yield name
        case ast.IfExp(body=yes, orelse=no):
            yield from (*quoted_answers(yes), *quoted_answers(no))
        case ast.Subscript(value=ast.List(elts=items)):
            for item in items:
                yield from quoted_answers(item)


def is_quoted_choice(node: ast.expr) -> bool:
    """Whether `quoted_answers` has every answer that a formula can give."""
    match node:
        case ast.IfExp(body=yes, orelse=no):
            return is_quoted_choice(yes) and is_quoted_choice(no)
        case ast.Subscript(value=ast.List(elts=items)):
            return all(map(is_quoted_choice, items))
    return isinstance(node, ast.Constant)


def picker_code(t: Translator, kind: str, node: ast.expr) -> str:
    """Code for what picks the effects or abilities whose name or tag a formula gives."""
    pickers = [t.vocabulary.picker(kind, name) for name in quoted_answers(node)]
    if pickers and isinstance(node, ast.Constant):
        return t.unit.ref(pickers[0], "picker")
    t.note(kind, COMPUTED)
    return f"kernel.rules.picker({kind!r}, {t.code(node, TAG)})"


def actor_and_picker(t: Translator, kind: str, nodes: Nodes, key: str) -> str:
    return f"{t.watched(t.term(nodes[0]), key)}, {picker_code(t, kind, nodes[1])}"


@function(time="actor, ['clock']")
def _time(t: Translator, name: str, nodes: Nodes) -> Term:
    t.impure(TIME)
    clock = t.vocabulary.clock(quoted_text(nodes[1], "the clock")) if nodes[1:] else None
    actor = t.watched(t.term(nodes[0]), LIFE_CHANGE)
    return Term(f"(reading({actor}, {clock!r}) / SECOND)", NUMBER, stored=True)


@function(curve="'name', x")
def _curve(t: Translator, name: str, nodes: Nodes) -> Term:
    curve = t.vocabulary.curve(quoted_text(nodes[0], "the curve's name"))
    return Term(f"{t.unit.ref(curve, 'curve')}({numbers(t, nodes[1:])})", NUMBER)


@function(table="'name', key, ...")
def _table(t: Translator, name: str, nodes: Nodes) -> Term:
    table = t.vocabulary.table(quoted_text(nodes[0], "the table's name"))
    keys = [t.term(node) for node in nodes[1:]]
    try:
        if all(key.constant is not None for key in keys):
            table(*(key.constant for key in keys))
        elif keys[0].constant is not None and not isinstance(table.row(keys[0].constant), Table):
            raise FormulaError(f"table {table.name!r} has no level for the second key")
    except GasError as error:
        raise FormulaError(str(error)) from None
    codes = ", ".join(key.code for key in keys)
    return Term(f"{t.unit.ref(table, 'table')}({codes})", ANY, stored=True)


@function(chance="probability", rand_int="low, high", rand="low, high")
def _draw(t: Translator, name: str, nodes: Nodes) -> Term:
    t.impure(RANDOM)
    given = nodes[0].value if isinstance(nodes[0], ast.Constant) else None
    if name == "chance" and isinstance(given, int | float) and 1 < given <= 100:
        raise FormulaError(f"a chance is from 0 to 1; write {given / 100:g}")
    code = f"kernel.dice.{name}({t.scope.roller}, {numbers(t, nodes)})"
    return Term(code, BOOLEAN if name == "chance" else NUMBER)


@function(secret="formula")
def _secret(t: Translator, name: str, nodes: Nodes) -> Term:
    term = t.term(nodes[0])
    return evolve(term, code=re.sub(r"kernel\.dice\.(secret\.)?", "kernel.dice.secret.", term.code))


_DICE_PART = r"(?:(\d{0,6})d([1-9]\d{0,8})|(\d{1,9}))"


@function(roll="'2d6+3'")
def _roll(t: Translator, name: str, nodes: Nodes) -> Term:
    t.impure(RANDOM)
    text = re.sub(r"\s*([+-])\s*", r"\1", quoted_text(nodes[0], "the dice").strip().lower())
    if not re.fullmatch(rf"{_DICE_PART}(?:[+-]{_DICE_PART})*", text):
        raise FormulaError(f"{text!r} is not dice; write them like '2d6+3'")
    parts = re.findall(rf"([+-]?){_DICE_PART}", text)
    dice = tuple(
        (int(sign + (count or "1")), int(sides)) for sign, count, sides, _ in parts if sides
    )
    if sum(abs(count) for count, _ in dice) > limits.DICE:
        raise FormulaError(f"one roll may throw at most {limits.DICE:,} dice")
    bonus = float(sum(int(sign + flat) for sign, _, _, flat in parts if flat))
    return Term(f"kernel.dice.roll({t.scope.roller}, {dice!r}, {bonus!r})", NUMBER)
