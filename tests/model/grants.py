"""The naive model's grants of abilities, and the levels at which they are learned."""

from tests.model.state import Grant


class Grants:
    def abilities(self, actor):
        return dict(sorted((grant.ability, grant.level) for grant in actor.grants))

    def learned(self, actor, name):
        return [grant for grant in actor.grants if grant.ability == name and grant.learned]

    def base_level(self, actor, name):
        return max((grant.level for grant in self.learned(actor, name)), default=0)

    def offered(self, effect):
        listed = self.written(effect).get("abilities", [])
        return [{"ability": each} if isinstance(each, str) else each for each in listed]

    def is_suppressed(self, actor, name):
        offers = [each["ability"] for effect in actor.effects for each in self.offered(effect)]
        return name in offers and name not in self.abilities(actor)

    def grant(self, actor, name, level, learned=True):
        grant = Grant(name, level, learned)
        if not actor.remains:
            actor.grants.append(grant)
            actor.known += [name] * (name not in actor.known)
        return grant

    def take_back(self, actor, grant, ends_runs=True):
        if not actor.remains and grant in actor.grants:
            actor.grants.remove(grant)
            if grant.ability not in self.abilities(actor):
                actor.known.remove(grant.ability)
                for run in self.picked(grant.ability, actor.runs) if ends_runs else []:
                    run.revoked = True
                    if not self.equipping:
                        self.end(run, "revoked")

    def revoke(self, actor, name):
        for grant in [each for each in self.learned(actor, name) if not each.held_by][-1:]:
            self.take_back(actor, grant)

    def learn(self, actor, name, level):
        self.saw("a rank is learned" if level > 0 else "an ability is forgotten")
        own = [grant for grant in self.learned(actor, name) if not grant.held_by]
        for grant in own:
            if level > 0:
                grant.level = level
            else:
                self.take_back(actor, grant)
        if level > 0 and not own:
            self.grant(actor, name, level)

    def lend_abilities(self, effect):
        """Bring an effect's grants into line with its level, and with whether it is active."""
        owner = effect.owner
        for offer in self.offered(effect):
            name, on_revoke = offer["ability"], offer.get("on_revoke", "cancel")
            level = self.read(offer.get("level", "level"), effect)
            old = [each for each in owner.grants if (each.held_by, each.ability) == (effect, name)]
            if effect.active and old and effect.lent.get(name) == level:
                continue
            for grant in old:
                grant.held_by = None
            if effect.active:
                self.saw("a grant's level is a formula", isinstance(offer.get("level"), str))
                effect.lent[name] = level
                self._grant_to_hold(owner, name, level, on_revoke == "keep").held_by = effect
            for grant in old if effect.active or on_revoke != "keep" else []:
                self.take_back(owner, grant, on_revoke == "cancel")

    def _grant_to_hold(self, actor, name, level, is_kept):
        for grant in self.learned(actor, name) if is_kept else []:
            if grant.level == level and not grant.held_by:
                self.saw("a kept grant is taken up again")
                return grant
        return self.grant(actor, name, level, is_kept)
