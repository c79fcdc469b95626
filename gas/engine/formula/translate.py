"""Checking a formula and turning it into Python source. Syntax not handled here is refused."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Container, Sequence

from gas import limits
from gas.engine.formula import maths
from gas.engine.formula.calls import call
from gas.engine.formula.changes import watched_part
from gas.engine.formula.code import Unit
from gas.engine.formula.fields import VALUE_KINDS, can_be_kept, described, read_field
from gas.engine.formula.functions import holds_tag
from gas.engine.formula.scope import (
    ACTOR,
    ANY,
    BOOLEAN,
    EVENT,
    LIST,
    NUMBER,
    STANDARD_NAMES,
    TAG,
    TAGS,
    FormulaError,
    Scope,
    Term,
    Vocabulary,
)
from gas.engine.formula.syntax import parse_expression
from gas.engine.formula.usage import Whose

_ARITHMETIC: dict[type, tuple[str, Callable[[float, float], float]]] = {
    ast.Add: ("({} + {})", operator.add),
    ast.Sub: ("({} - {})", operator.sub),
    ast.Mult: ("({} * {})", operator.mul),
    ast.Div: ("({} / {})", operator.truediv),
    ast.Mod: ("({} % {})", operator.mod),
    ast.FloorDiv: ("floor({} / {})", lambda a, b: maths.floor(a / b)),
    ast.Pow: ("power({}, {})", math.pow),
}
_NEUTRAL = {ast.Add: 0.0, ast.Sub: 0.0, ast.Mult: 1.0, ast.Div: 1.0}
_PARTIES: tuple[Whose, ...] = ("owner", "source", "target")
_LEADING_NAME = re.compile(r"[^\W\d]\w*")
_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_EQUALITIES = {ast.Eq: "==", ast.NotEq: "!="}


def constant(value: float | bool) -> Term:
    if isinstance(value, bool):
        return Term(repr(value), BOOLEAN, value, stored=True)
    if not abs(value) < 1e308:
        raise FormulaError("a number is too large")
    return Term(repr(value := float(value)), NUMBER, value, True)


def needs_actor(attribute: str, names: Container[str]) -> str:
    own = "owner" if "owner" in names else "source"
    return f"{attribute!r} needs an actor: write {own}.{attribute} or target.{attribute}"


class Translator:
    """Translates one formula. Afterwards `used` and `impurities` say what it depends on."""

    def __init__(self, vocabulary: Vocabulary, unit: Unit, scope: Scope) -> None:
        self.vocabulary = vocabulary
        self.unit = unit
        self.scope = self._outermost = scope
        self.used: set[str] = set()
        self.impurities: list[str] = []
        self.reads_bystanders = False  # actors other than the owner, the source and the target
        self.nodes = 0
        self._depth = 0
        self.calling: list[str] = []

    def value(self, written: float | bool | str) -> Term:
        """A whole formula. A tag by itself needs no quotes, unless it could be a formula."""
        if not isinstance(written, str):
            return constant(written)
        if tag := self.vocabulary.tags.find(written):
            root = _LEADING_NAME.match(written)
            # Tags match in any case, and a mistyped local must not become one in silence.
            plainly = "." in written or (tag == written and tag not in self.vocabulary.attributes)
            if (
                plainly
                and root
                and not self.scope.defines(root[0])
                and tag not in ("true", "false")
            ):
                return Term(repr(self.vocabulary.tag(tag)), TAG, tag, stored=True)
        return self.term(parse_expression(written))

    def term(self, node: ast.expr) -> Term:
        self._depth += 1
        if self._depth > limits.FORMULA_DEPTH:
            raise FormulaError(f"a formula may nest at most {limits.FORMULA_DEPTH} deep")
        term = self._translate(node)
        self._depth -= 1
        self.nodes += 1
        if self.nodes > limits.FORMULA_NODES or len(term.code) > limits.FORMULA_NODES * 50:
            raise FormulaError(f"a formula may have at most {limits.FORMULA_NODES:,} parts")
        return term

    def want(self, term: Term, kind: str) -> Term:
        """`term` as a value of `kind`: checked now if its own kind is known, or else when run."""
        if kind in (ANY, term.kind):
            return term
        if kind == BOOLEAN and term.kind not in (TAG, TAGS):
            return Term(f"bool({term.code})", BOOLEAN)
        if term.kind == ANY:
            if term.claim:
                kinds, name = term.claim
                kinds[name] = kind if kinds.get(name, kind) == kind else ANY
            if kind == NUMBER and term.is_float:
                return Term(term.code, NUMBER, stored=True)
            # Multiplying turns a boolean into a number and fails for anything else.
            checked = f"({term.code} * 1.0)" if kind == NUMBER else f"as_{kind}({term.code})"
            if kind in VALUE_KINDS:
                checked = f"as_kind({term.code}, {kind!r})"
            return Term(checked, kind, stored=term.stored)
        if (term.kind, kind) == (BOOLEAN, NUMBER):
            return Term(f"({term.code} * 1.0)", NUMBER, stored=True)
        raise FormulaError(f"expected {described(kind)}, but this is {described(term.kind)}")

    def operands(self, left: Term, right: Term) -> tuple[Term, Term]:
        """Two numbers to add, compare and the like. One float checks and converts the other."""
        first, second = self.want(left, NUMBER), self.want(right, NUMBER)
        if left.kind == ANY and not left.is_float:
            return Term(left.code, NUMBER), second
        return first, Term(right.code, NUMBER) if right.kind == ANY else second

    def code(self, node: ast.expr, kind: str) -> str:
        return self.want(self.term(node), kind).code

    def truth(self, term: Term) -> str:
        """Code to test."""
        self.want(term, BOOLEAN)
        return term.code

    def storable(self, term: Term, single: bool = False) -> str:
        """Code for a value that may go into the state, or with `single` into a list."""
        if not can_be_kept(term.kind) or (single and term.kind == LIST):
            raise FormulaError(f"{described(term.kind)} cannot be kept here")
        if term.kind == ANY and (single or not term.stored):
            return f"as_{'item' if single else 'value'}({term.code})"
        return f"finite({term.code})" if term.kind == NUMBER and not term.stored else term.code

    def note(self, kind: str, name: str, whose: Whose | None = None) -> None:
        """Record something that the formula reads."""
        self.vocabulary.reads.append((kind, name, whose))

    def whose(self, actor: Term) -> Whose:
        names = self.scope.names
        for party in _PARTIES:
            if party in names and names[party].code == actor.code:
                return party
        return "other"

    def impure(self, impurity: str) -> None:
        if self.scope.live:
            raise FormulaError(f"this is live, so it cannot use {impurity}; put that in a var")
        self.impurities.append(impurity)

    def reads_others(self) -> None:
        self.reads_bystanders = True
        if self.scope.reads is not None and self.scope.live:
            raise FormulaError("an attribute follows only its own actor; use a lasting modifier")

    def watched(self, actor: Term, key: str, feeding: bool = True) -> str:
        """Code for an actor whose hook `key` is about to be read."""
        scope, code = self.scope, self.want(actor, ACTOR).code
        self.note(*watched_part(key), whose := self.whose(actor))
        self.reads_bystanders |= whose == "other"
        if scope.reads is not None:
            if actor.kind == ANY:
                self.reads_others()
            scope.reads.append(key)
        if scope.watcher is None:
            return code
        feeds = scope.feeds if feeding else None
        if key == feeds and code == scope.names["owner"].code:
            raise FormulaError(
                f"cycle: {key} -> {key}; use `percent`, base(owner, {key!r}) or a var"
            )
        return f"watch({scope.watcher}, {code}, {key!r}, {feeds!r})"

    def _translate(self, node: ast.expr) -> Term:
        match node:
            case ast.Name():
                return self.name(node.id)
            case ast.Constant(value=float() | int() as number):
                return constant(number)
            case ast.Constant(value=str() as text):
                word = self.vocabulary.word(text)
                return Term(repr(word), TAG, word, stored=True)
            case ast.Attribute(value=subject, attr=name):
                self._refuse_bare_tag(node)
                return read_field(self, self.term(subject), name)
            case ast.BinOp(left=left, op=op, right=right):
                return self.arithmetic(self.term(left), op, self.term(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Term(f"(not {self.truth(self.term(operand))})", BOOLEAN)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self.arithmetic(constant(0), ast.Sub(), self.term(operand))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.want(self.term(operand), NUMBER)
            case ast.BoolOp(op=op, values=values):
                terms = [self.term(value) for value in values]
                joiner = " and " if isinstance(op, ast.And) else " or "
                return Term(f"({joiner.join(map(self.truth, terms))})", _common_kind(terms))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                yes, no = self.term(body), self.term(orelse)
                code = f"({yes.code} if {self.truth(self.term(test))} else {no.code})"
                same = yes.stored and no.stored and yes.kind == no.kind == NUMBER
                return Term(code, _common_kind([yes, no]), stored=same)
            case ast.Compare(left=left, ops=ops, comparators=rest):
                return self._compare(left, ops, rest)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self.call(name, arguments)
            case ast.List(elts=items):
                codes = "".join(self.storable(self.term(item), True) + ", " for item in items)
                return Term(f"({codes})", LIST)
            case ast.ListComp():
                items_code = self.loop(node, lambda item, _: self.storable(item, True))
                return Term(f"tuple({items_code})", LIST)
            case ast.Subscript(value=items_node, slice=index):
                code = f"{self.code(items_node, LIST)}[int(floor({self.code(index, NUMBER)}))]"
                return Term(code, ANY, stored=True)
        raise FormulaError(f"{ast.unparse(node)[:60]!r} is not part of the formula language")

    call = call

    def _refuse_bare_tag(self, node: ast.expr) -> None:
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        undefined = isinstance(root, ast.Name) and root.id not in self.scope.names
        if undefined and (dotted := ast.unparse(node)) in self.vocabulary.tags:
            raise FormulaError(f"a tag in a formula takes quotes; write {dotted!r}")

    def name(self, name: str) -> Term:
        names, vocabulary = self.scope.names, self.vocabulary
        if name not in names:
            if name in ("true", "false"):
                return constant(name == "true")
            if name in vocabulary.attributes:
                raise FormulaError(needs_actor(name, names))
            message = vocabulary.unknown("name", name, names)
            if name in vocabulary.rules.pack.effects or name in vocabulary.rules.pack.abilities:
                message += f"; to give the name of that definition, quote it: '{name}'"
            raise FormulaError(message)
        term = names[name]
        self.used.add(name)
        if term.code.startswith("values[") and name in vocabulary.attributes:
            self.note("attribute", name, "owner")
        elif (
            term.kind != EVENT
            and name not in _PARTIES
            and (self.scope is self._outermost or name in STANDARD_NAMES)
        ):
            self.note("variable", name)
        if term.impurity:
            self.impure(term.impurity)
        return term

    def arithmetic(self, left: Term, op: ast.operator, right: Term) -> Term:
        if type(op) not in _ARITHMETIC:
            hint = "; write ** for a power" if isinstance(op, ast.BitXor) else ""
            raise FormulaError(f"the operators are + - * / // % and **{hint}")
        if isinstance(op, ast.Add) and LIST in (left.kind, right.kind):
            first, second = self.want(left, LIST), self.want(right, LIST)
            return Term(f"joined(kernel, {first.code}, {second.code})", LIST, stored=True)
        unchecked = left, right
        left, right = self.want(left, NUMBER), self.want(right, NUMBER)
        template, function = _ARITHMETIC[type(op)]
        if isinstance(left.constant, float) and isinstance(right.constant, float):
            try:
                return constant(function(left.constant, right.constant))
            except ZeroDivisionError:
                raise FormulaError("division by zero") from None
            except (ArithmeticError, ValueError):
                raise FormulaError("the arithmetic has no finite answer") from None
        if right.constant == _NEUTRAL.get(type(op), math.nan):
            return Term(left.code, NUMBER, stored=left.stored)
        if not isinstance(op, ast.Mod):  # Text has a `%` of its own.
            left, right = self.operands(*unchecked)
        return Term(template.format(left.code, right.code), NUMBER)

    def _compare(self, first: ast.expr, ops: Sequence[ast.cmpop], rest: Sequence[ast.expr]) -> Term:
        left = self.term(first)
        if len(ops) == 1 and isinstance(ops[0], ast.In | ast.NotIn):
            test = self._membership(left, rest[0])
            return Term(f"({'not ' * isinstance(ops[0], ast.NotIn)}{test})", BOOLEAN)
        terms, signs = [left, *map(self.term, rest)], _ORDERINGS | _EQUALITIES
        if any(type(op) not in signs for op in ops):
            raise FormulaError("compare with < <= > >= == or !=")
        kinds = {NUMBER if term.kind == BOOLEAN else term.kind for term in terms} - {ANY}
        if any(type(op) in _ORDERINGS for op in ops):
            numbers = (self.want(term, NUMBER) for term in terms)
            terms = [*(self.operands(*terms) if len(terms) == 2 else numbers)]
        elif len(kinds) > 1:
            raise FormulaError(f"{' and '.join(map(described, sorted(kinds)))} are never equal")
        pairs = zip(ops, terms[1:], strict=True)
        chain = "".join(f" {signs[type(op)]} {term.code}" for op, term in pairs)
        return Term(f"({terms[0].code}{chain})", BOOLEAN)

    def _membership(self, item: Term, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute) and node.attr == "tags":
            holder = self.term(node.value)
            holder = read_field(self, holder, "tags") if holder.kind == EVENT else holder
            return holds_tag(self, holder, item, False).code
        return f"({item.code} in charged(kernel, {self.code(node, LIST)}))"

    def loop(self, node: ast.expr, element: Callable[[Term, str], str]) -> str:
        """A Python list made from `x for name in items if ...`, or from a plain list."""
        variable = self.unit.fresh("item")
        item = Term(variable, ANY, stored=True)
        if not isinstance(node, ast.ListComp | ast.GeneratorExp):
            items = self.code(node, LIST)
            return f"[{element(item, variable)} for {variable} in charged(kernel, {items})]"
        clause = node.generators[0]
        if len(node.generators) > 1 or clause.is_async or not isinstance(clause.target, ast.Name):
            raise FormulaError("a comprehension has one `for`, over one name")
        items = self.code(clause.iter, LIST)
        with self.scope.rebound({clause.target.id: item}):
            tests = "".join(f" if {self.truth(self.term(test))}" for test in clause.ifs)
            value = element(self.term(node.elt), variable)
        return f"[{value} for {variable} in charged(kernel, {items}){tests}]"


def _common_kind(terms: Sequence[Term]) -> str:
    kinds = {term.kind for term in terms}
    return kinds.pop() if len(kinds) == 1 else ANY
