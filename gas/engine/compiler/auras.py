"""Compiling an effect's `aura`."""

from __future__ import annotations

import ast
from contextlib import suppress

from gas.definitions.effects import Aura
from gas.engine.compiler.lasting import Frame
from gas.engine.compiler.writer import actor
from gas.engine.core.fields import Value
from gas.engine.core.rules import Formula
from gas.engine.effects.rules import AuraRule
from gas.engine.formula.scope import LIST, FormulaError
from gas.engine.formula.syntax import parse_expression
from gas.engine.formula.translate import Translator
from gas.errors import Path


def compile_aura(frame: Frame, written: Aura) -> AuraRule | None:
    build, path = frame.build, (*frame.path, "aura")
    name = build.named("effect", (*path, "apply"), written.apply)
    if name is None:
        return None
    effect = build.rules.effects[name]
    effect.from_aura = True
    if effect.instant:
        build.conflict((*path, "apply"), f"{name!r} is instant, and an aura needs a lasting effect")
    elif build.pack.effects[name].stacking:
        message = f"each aura keeps its own {name!r}; give that `strongest` in place of `stacking`"
        build.conflict((*path, "apply"), message)

    w = frame.writer(path, "target", frame.scope.plus(target=actor("target")).watching("this"))
    if written.if_ is not None:
        w.line(f"if not {w.condition((*path, 'if'), written.if_, about='target')}: return None")
    source = w.keep(w.actor((*path, "source"), written.source, "source"))
    level = w.keep(w.number((*path, "level"), written.level))
    level_stat = None if "level" in w.used else build.rules.stats.find(("effects", name), "level")
    given = w.arguments((*path, "params"), effect.signature, written.params)
    rule = AuraRule(effect, w.finish(f"{source}, {level}, {given}"), level_stat)
    if written.to is not None:
        _candidates(frame, (*path, "to"), rule, written.to)
    return rule


def _candidates(frame: Frame, path: Path, rule: AuraRule, written: str) -> None:
    live = frame.writer(path, scope=frame.scope.watching("this"))
    with live.translating(path, written) as translator:
        node = parse_expression(written)
        calls = [
            (each.func.id, each)
            for each in ast.walk(node)
            if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
            if each.func.id in frame.build.pack.host
        ]
        if not calls:
            rule.candidates = live.finish(translator.code(node, LIST))
            return
        rule.host, call = calls[0]
        if call is not node or len(calls) > 1:
            raise FormulaError("with a host function, `to` is just that call; put any test in `if`")
        codes = [translator.storable(translator.term(each), single=True) for each in call.args]
        rule.arguments = live.finish(f"({''.join(code + ', ' for code in codes)})")
        asking = frame.writer(path)
        rule.candidates = asking.finish(asking.formula(path, written, LIST).code)
        rule.fallback = _fallback(frame, path, rule.host, call)


def _fallback(
    frame: Frame, path: Path, host: str, call: ast.Call
) -> Formula[tuple[Value, ...]] | None:
    """In a world without the host function, its `default` is followed live, if it can be."""
    definition = frame.build.pack.host[host]
    w = frame.writer(path, scope=frame.scope.watching("this"))
    translator = Translator(frame.build.catalog, w.unit, w.scope)
    if definition.default is not None:
        with suppress(FormulaError):
            arguments = dict(zip(definition.params, map(translator.term, call.args), strict=False))
            with w.scope.rebound(arguments):
                return w.finish(translator.want(translator.value(definition.default), LIST).code)
    return None
