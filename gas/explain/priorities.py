"""Why an actor that follows a priority list does, or does not, take each line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from gas.engine.abilities import activation
from gas.engine.core.results import Reason
from gas.engine.core.values import living
from gas.engine.priorities.agent import Agent
from gas.engine.priorities.following import follow
from gas.engine.priorities.rules import PriorityRule
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import Actor, agent_of, kernel_of
from gas.explain.wording import Explanation, Wording, columns


@frozen
class LineStatus:
    """`obstacle` is why the line is passed over, if `reasons` has none from its ability."""

    name: str
    target: Actor | None
    obstacle: Literal["target", "if"] | None = None
    reasons: tuple[Reason, ...] = ()


@frozen(repr=False)
class PriorityListExplanation(Explanation):
    """A priority list, with what stands in the way of each line. No dice are rolled for it."""

    actor: Actor
    name: str
    acts_in: float | None  # what is left of its reaction time
    priorities: tuple[LineStatus, ...]
    followed: bool = True  # False if it says what would happen

    def lines(self, say: Wording) -> Iterator[str]:
        reacting = "" if self.acts_in is None else f", and acts in {say(self.acts_in)} s"
        who = f"{say(self.actor)} follows" if self.followed else f"if {say(self.actor)} followed"
        yield f"{who} {self.name}{reacting}"
        yield from columns([(each.name, _verdict(each, say)) for each in self.priorities], "  ")


def _verdict(line: LineStatus, say: Wording) -> str:
    if line.obstacle == "target":
        return "has no target"
    if line.obstacle == "if":
        return f"its `if` does not hold for {say(line.target)}"
    return say.reasons(line.reasons) or f"can be taken, on {say(line.target)}"


def explain_priorities(actor: Actor, name: str, enemy: Actor | None) -> PriorityListExplanation:
    """Call it inside `kernel.probe`, since reading the list makes its agent watch."""
    agent, rule = agent_of(actor), kernel_of(actor).rules.priority_lists.named(name)
    followed = agent is not None and agent.rule is rule
    if enemy is not None or not followed:
        enemies, allies = (agent.enemies, agent.allies) if agent else ((), ())
        follow(living(actor), rule, enemies if enemy is None else (enemy,), allies)
        agent = agent_of(actor)
    assert agent
    left = None if agent.acts_at is None else (agent.acts_at - kernel_of(actor).now) / SECOND
    lines = tuple(_status(agent, line) for line in agent.rule.lines)
    return PriorityListExplanation(actor, name, left, lines, followed)


def _status(agent: Agent, line: PriorityRule) -> LineStatus:
    target = agent.aim(line.target(agent))
    if target is None:
        return LineStatus(line.name, None, "target")
    if line.test and not line.chancy and not line.test(agent, target):
        return LineStatus(line.name, target, "if")
    ability = kernel_of(target).rules.abilities.get(line.name)
    params = dict(line.params(agent, target)) if line.params else {}
    reasons = activation.check(agent.owner, ability, target, params) if ability else ()
    return LineStatus(line.name, target, None, tuple(reasons))
