"""The naive model's abilities."""

import math

from tests.model.state import ActiveRule, Branch


class Abilities:
    def cancel(self, actor, wanted, spared=None, reason="cancelled"):
        for run in self.picked(wanted, actor.runs) if wanted else []:
            if run is not spared:
                self.end(run, reason)

    def new_run(self, name, owner, target, free=False, level=None):
        run = ActiveRule("abilities", name, owner, owner, target, 1, free=free)
        run.level = level or self.modified(run, "level", self.abilities(owner).get(name, 1))
        self.work_out_vars(run)
        return run

    def obstacles(self, run):
        owner, blocked = run.owner, self.test(run, "blocked_by")
        lacking = "suppressed" if self.is_suppressed(owner, run.name) else "not_granted"
        unmet = {
            lacking: not run.free and run.name not in self.abilities(owner),
            "requires": not self.test(run, "requires"),
            "blocked_by": blocked,
            "interrupted_by": self.test(run, "interrupted_by") and not blocked,
            "blocked": self.forbids("blocks", owner, "abilities", run.name),
            "running": self.picked(run.name, owner.runs) and "instancing" not in self.written(run),
        }
        return self.unpaid(run) | {key for key in unmet if unmet[key]}

    def activate(self, name, owner, target, free=False, level=None):
        """The run, or the set of reasons against it. `name` may be a tag."""
        self.spend()
        if owner.remains:
            return {"despawned"}
        if name not in self.pack["abilities"]:
            return self._activate_tagged(name, owner, target)
        run = self.new_run(name, owner, target, free, level)
        written, cost = self.written(run), self.cost(run)
        if reasons := self.obstacles(run):
            return reasons
        if written.get("instancing") == "retrigger":
            self.cancel(owner, name, reason="retriggered")
            if owner.remains:
                return {"despawned"}
        self.saw("a run is free", free)
        run.age = self.next_age()
        owner.runs.append(run)
        if {"commit": "all"} not in written["tasks"]:
            self.pay(run, cost)
        self.cancel(owner, written.get("cancels"), run)
        if self.test(run, "interrupted_by"):
            self.end(run, "interrupted")
        self.built_in("after", "Gas.Ability.Started", run)
        self.react()
        if run.alive:
            run.branches.append(Branch(run, None, list(written["tasks"])))
            self.drive(run.branches[0])
        return run

    def _activate_tagged(self, tag, owner, target):
        tagged = [name for name in self.pack["abilities"] if self.picks(tag, "abilities", name)]
        refusals = []
        for name in [name for name in owner.known if name in tagged]:
            if not isinstance(result := self.activate(name, owner, target), set):
                self.saw("a tag starts its first ability" if not refusals else "a tag falls back")
                return result
            refusals.append(result)
        is_suppressed = any(self.is_suppressed(owner, name) for name in tagged)
        return refusals[0] if refusals else {"suppressed" if is_suppressed else "not_granted"}

    def drive(self, branch):
        run = branch.run
        while branch in run.branches and branch.todo:
            match task := branch.todo.pop(0):
                case {"wait": wanted}:
                    if not self.holds(wanted.get("until", False), run) and not (
                        wanted.get("release") and run.released
                    ):
                        branch.waits_for, branch.age = wanted, self.next_age()
                        branch.wait.left = wanted.get("time", math.inf)
                        return
                case {"repeat": times, "do": tasks}:
                    branch.todo[:0] = tasks * times
                case {"race": lists} | {"parallel": lists}:
                    children = [Branch(run, branch, list(tasks)) for tasks in lists]
                    run.branches += children
                    branch.waits_for = {"race": "race" in task, "starting": True}
                    for child in children:
                        self.drive(child)
                    branch.waits_for["starting"] = False
                    if any(child in run.branches for child in children):
                        return
                    branch.waits_for = None
                case _:
                    self.do(task, run)
        if branch in run.branches:
            self._finish(branch)

    def _finish(self, branch):
        run, parent = branch.run, branch.parent
        run.branches.remove(branch)
        if not parent:
            return None if self.written(run).get("passive") else self.end(run, "finished")
        if parent.waits_for["race"]:
            run.branches = [parent]
        if run.branches == [parent] and not parent.waits_for["starting"]:
            self.resume(parent)

    def resume(self, branch):
        branch.waits_for, branch.wait.left = None, math.inf
        self.react()
        self.drive(branch)
