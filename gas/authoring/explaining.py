"""Running a scenario, and explaining what happened in it."""

from __future__ import annotations

from attrs import frozen

from gas.errors import GasError, printable, shown
from gas.explain import Explanation, explain, timeline
from gas.explain.subjects import split_subject
from gas.loading import Content
from gas.testing import Result, scenario_cases


@frozen
class ScenarioStory:
    """One case of a scenario. It prints as its timeline, its explanations and its verdict."""

    result: Result
    explanations: tuple[Explanation, ...]

    def __str__(self) -> str:
        return self.text()

    def text(self, fps: float | None = None) -> str:
        """As `str` or, given `fps`, with moments as frames."""
        result = self.result
        names = {actor.id: name for name, actor in result.actors.items()}
        parts = [
            printable(f"{result.title} (seed {result.world.seed})"),
            timeline(result.trace, names, fps),
            *(each.text(names, fps) for each in self.explanations),
            "passed" if result else f"FAILED {result.report(trace=0)}",
        ]
        return "\n\n".join(filter(None, parts))


def explain_scenario(
    content: Content, scenario: str, *subjects: str, case: int | None = None
) -> list[ScenarioStory]:
    """Run each row of a scenario, or only row `case`. A subject is written as `"ogre.Armor"`."""
    cases = scenario_cases(content, scenario)
    if case is not None:
        if case not in range(1, len(cases) + 1):
            raise GasError(f"expected a case from 1 to {len(cases)}, got {shown(case)}")
        cases = cases[case - 1 : case]
    results = [each.run() for each in cases]
    return [
        ScenarioStory(result, tuple(_explained(result, each) for each in subjects))
        for result in results
    ]


def _explained(result: Result, subject: str) -> Explanation:
    actor, name = split_subject(subject, result.actors)
    return explain(result.actors[actor], name)
