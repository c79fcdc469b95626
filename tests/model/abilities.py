"""The naive model's abilities."""

import math

from tests.model.facts import ActiveRule, Branch, Cooldown


class Abilities:
    def cancel(self, actor, wanted, spared=None):
        for run in self.picked(wanted, actor.runs) if wanted else []:
            if run is not spared:
                self.end(run)

    def revoke(self, actor, name):
        places = [place for place, grant in enumerate(actor.grants) if grant[0] == name]
        if places and not actor.remains:
            del actor.grants[places[-1]]
            if name not in self.abilities(actor):
                self.cancel(actor, name)

    def cooldowns(self, name):
        listed = self.pack["abilities"][name].get("cooldown", [])
        return {written.get("tag", name): written for written in listed}

    def unpaid(self, run):
        owner, reasons = run.owner, set()
        for key, written in self.cooldowns(run.name).items():
            if key in owner.cooldowns and owner.cooldowns[key].spent >= written.get("charges", 1):
                reasons.add("cooldown")
        for name, amount in self.written(run).get("cost", {}).items():
            if amount > min(self.base(owner, name), self.value(owner, name)):
                reasons.add("cost")
        return reasons

    def pay(self, run):
        owner = run.owner
        for key, written in self.cooldowns(run.name).items():
            if key not in owner.cooldowns:
                owner.cooldowns[key] = Cooldown(written, owner, self.next_age(), written["time"])
            owner.cooldowns[key].spent += 1
        for name, amount in self.written(run).get("cost", {}).items():
            self.write(owner, name, self.base(owner, name) - amount, True)

    def obstacles(self, run):
        owner, blocked = run.owner, self.test(run, "blocked_by")
        lent = any(run.name in self.written(each).get("abilities", []) for each in owner.effects)
        unmet = {
            "suppressed" if lent else "not_granted": run.level is None,
            "requires": not self.test(run, "requires"),
            "blocked_by": blocked,
            "interrupted_by": self.test(run, "interrupted_by") and not blocked,
            "blocked": self.forbids("blocks", owner, "abilities", run.name),
            "running": self.picked(run.name, owner.runs) and "instancing" not in self.written(run),
        }
        return self.unpaid(run) | {key for key in unmet if unmet[key]}

    def activate(self, name, owner, target):
        """The run, or the set of reasons against it."""
        self.spend()
        if owner.remains:
            return {"despawned"}
        run = ActiveRule("abilities", name, owner, owner, target, self.abilities(owner).get(name))
        written = self.written(run)
        if reasons := self.obstacles(run):
            return reasons
        if written.get("instancing") == "retrigger":
            self.cancel(owner, name)
            if owner.remains:
                return {"despawned"}
        run.age = self.next_age()
        owner.runs.append(run)
        if {"commit": "all"} not in written["tasks"]:
            self.pay(run)
        self.cancel(owner, written.get("cancels"), run)
        if self.test(run, "interrupted_by"):
            self.end(run)
        self.built_in("after", "Gas.Ability.Started", run)
        self.react()
        if run.alive:
            run.branches.append(Branch(run, None, list(written["tasks"])))
            self.drive(run.branches[0])
        return run

    def drive(self, branch):
        run = branch.run
        while branch in run.branches and branch.todo:
            match task := branch.todo.pop(0):
                case {"wait": wanted}:
                    if not self.holds(wanted.get("until", False), run) and not (
                        wanted.get("release") and run.vars.get("released")
                    ):
                        branch.waits_for, branch.age = wanted, self.next_age()
                        branch.left = wanted.get("time", math.inf)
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
            return None if self.written(run).get("passive") else self.end(run)
        if parent.waits_for["race"]:
            run.branches = [parent]
        if run.branches == [parent] and not parent.waits_for["starting"]:
            self.resume(parent)

    def resume(self, branch):
        branch.waits_for, branch.left = None, math.inf
        self.react()
        self.drive(branch)
