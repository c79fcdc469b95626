"""The naive model's formulas, which Python itself works out."""

import functools
import math
from types import SimpleNamespace

from tests.model.state import ActiveRule, Actor

compiled = functools.cache(lambda formula: compile(formula, formula, "eval"))


class ActorReader:
    """An actor, as a formula sees it."""

    def __init__(self, world, actor):
        self.world, self.inside = world, actor

    def __getattr__(self, attribute):
        return self.world.value(self.inside, attribute)


class EffectReader:
    """A running effect, or the lack of one, as a formula sees it."""

    def __init__(self, world, effect):
        self.world, self.inside = world, effect if effect and effect.alive else None

    def __bool__(self):
        return bool(self.inside)

    def __getattr__(self, field):
        if not self.inside:
            return SimpleNamespace(heat=0) if field == "vars" else 0
        self.world.saw("an effect's field is read")
        if field == "vars":
            return SimpleNamespace(**self.inside.vars)
        if field == "source":
            return ActorReader(self.world, self.inside.source)
        return self.world.numbers(self.inside)[field]


class Formulas:
    def read(self, formula, holder, **names):
        if not isinstance(formula, str):
            return formula
        code = compiled(formula)
        given = {"level": holder.level, "now": self.state.now, **holder.vars, **names}
        scope = {
            name: self.shown(given[name]) if name in given else self._built_in(name, holder)
            for name in code.co_names
        }
        return self._plain(eval(code, scope))

    def shown(self, value):
        if isinstance(value, list):
            return [self.shown(each) for each in value]
        if isinstance(value, Actor):
            return ActorReader(self, value)
        return EffectReader(self, value) if isinstance(value, ActiveRule) else value

    def _plain(self, value):
        if isinstance(value, list):
            return [self._plain(each) for each in value]
        return value.inside if isinstance(value, ActorReader | EffectReader) else value

    def _built_in(self, name, holder):
        if name in ("owner", "source", "target"):
            return ActorReader(self, getattr(holder, name))
        if name == "this":
            return EffectReader(self, holder)
        if name == "paid":
            self.saw("paid is read", holder.paid)
            return SimpleNamespace(Mana=holder.paid)
        if function := getattr(self, f"function_{name}", None):
            return lambda *arguments: self.shown(function(*map(self._plain, arguments)))
        return {"min": min, "max": max, "len": len}.get(name)

    def function_has(self, actor, tag):
        return self.count(actor, tag) > 0

    def function_has_attribute(self, actor, name):
        return name in self.attributes_of(actor)

    def function_actors(self, tag=None):
        return [actor for actor in self.living() if not tag or self.count(actor, tag)]

    def function_base_level(self, actor, name):
        return self.base_level(actor, name)

    def function_instances(self, actor, wanted):
        return self.picked(wanted, actor.effects)

    def function_instance(self, actor, wanted):
        return EffectReader(self, next(iter(self.picked(wanted, actor.effects)), None))

    def function_equipped(self, actor, wanted):
        return len({each.slot for each in self.picked(wanted, actor.effects)} - {None})

    def function_stat(self, actor, name, stat):
        return self.stat_now(actor, name, stat)

    def numbers(self, effect):
        return {
            "level": effect.level,
            "stacks": effect.stacks,
            "active": effect.active,
            "remaining": effect.left,
            "elapsed": -effect.lived.left,
            "period": effect.period,
            "next_tick": 0 if effect.beat.left == math.inf else effect.beat.left,
            "ticks": effect.ticks,
        }

    def holds(self, condition, holder, listed=all, about=None, **names):
        actor = about or holder.owner
        if isinstance(condition, dict):
            return not any(self.count(actor, tag) for tag in condition["none"])
        if isinstance(condition, list):
            return listed(self.count(actor, tag) for tag in condition)
        return bool(self.read(condition, holder, **names))

    def test(self, holder, key):
        """One of a definition's conditions. Without it, nothing stands in the way."""
        needed = key in ("requires", "active_while")
        return self.holds(self.written(holder).get(key, needed), holder, all if needed else any)
