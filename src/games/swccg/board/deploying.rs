//! The ways in which a card's own text lets it deploy.

use super::Board;
use crate::ability::{Formulas, Trigger, Whose};
use crate::engine::{Gap, PieceId};
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::Bindings;
use crate::games::swccg::vocabulary::{Deed, Script, Selection};

/// A `deploy` ability, what its names stand for, and the Force that it uses.
pub type WayToDeploy<'e> = (&'e Script, Bindings, Num);

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// Those that allow the place where a card has been set down, the cheapest first.
    pub fn fitting_ways(&self, card: PieceId) -> Result<Vec<WayToDeploy<'e>>, Gap> {
        let (mut ways, mut elsewhere, target) = (Vec::new(), Vec::new(), self.host(card));
        for script in self.face(card).on(Trigger::Deploy) {
            let answered = self
                .just()
                .filter(|(what, _)| what.kinds().any(|it| script.just.contains(&it)));
            let bound = Bindings {
                target,
                action: answered.map(|(_, about)| about),
                ..Bindings::new(self.owner(card))
            };
            let scope = self.scope(card, &bound);
            let list = match (&script.target, target) {
                (Some(selection), Some(host)) if self.takes(card, &bound, selection, host)? => {
                    &mut ways
                }
                (Some(_), Some(_)) => &mut elsewhere,
                (None, None) => &mut ways,
                _ => continue,
            };
            if scope.holds(script.when.as_ref())? {
                let price = self.force_cost(card, script, &bound)?;
                list.push((script, bound, price));
            }
        }
        // A card that is only let carry it has none of the terms of those that it is meant for.
        if let Some(host) = target.filter(|_| ways.is_empty() && !elsewhere.is_empty())
            && (self.permitter(Deed::Carry, self.of(host).with(card))?).is_some()
        {
            ways.extend(elsewhere.into_iter().max_by_key(|way| way.2));
        }
        ways.sort_by_key(|way| way.2);
        Ok(ways)
    }

    pub fn way_to_deploy(&self, card: PieceId) -> Result<Option<WayToDeploy<'e>>, Gap> {
        Ok(self.fitting_ways(card)?.into_iter().next())
    }

    /// Whether a card goes on this host. A weapon or device goes on an opponent's card only where
    /// its text says so.
    pub fn takes(
        &self,
        card: PieceId,
        bound: &Bindings,
        selection: &Selection,
        host: PieceId,
    ) -> Result<bool, Gap> {
        let is_equipment = matches!(self.face(card).kind, Kind::Weapon | Kind::Device);
        let says_so = || {
            let condition = selection.condition.as_ref().map(ToString::to_string);
            matches!(selection.whose, Some(Whose::Opponents | Whose::Any))
                || condition.is_some_and(|it| it.contains("!it.yours"))
        };
        let is_foreign = self.owner(host) != self.owner(card) && self.face(host).fights();
        Ok((!is_equipment || !is_foreign || says_so())
            && self.can_be_aimed_at(self.scope(card, bound), selection, host)?)
    }
}
