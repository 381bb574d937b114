//! What a starship or vehicle says of the weapons that it carries, and of its landings.

use super::code::{all, any, bind};
use super::draft::{Amount, Draft, Effect};
use super::parser::Parser;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::{Deed, Figure};
use crate::script::literal;

impl Parser<'_> {
    pub fn armament(&mut self) -> Option<Vec<Draft>> {
        if !matches!(self.card.kind, Kind::Starship | Kind::Vehicle) {
            return None;
        }
        let free = |figure, to| Draft::new(Effect::Reset(figure, Amount::ZERO), to);
        if self.skip("takes off and lands for free") {
            return Some(vec![
                free(Figure::MoveCost, None).only_if("way in ['land', 'take-off'] && it == self"),
            ]);
        }
        if self.skip("may fire two or more weapons during battle") {
            return Some(vec![Draft::new(Effect::Permit(Deed::UseAnyWeapons), None)]);
        }
        let mut kinds = vec![self.weapon_kind()?];
        kinds.extend(self.attempt(|p| p.say("and|or").and_then(|()| p.weapon_kind())));
        let weapon = any(&kinds);
        let aboard = all([&weapon, "$.host == self"]);
        let fires_free = free(Figure::WeaponCost, None).only_if(bind(&weapon, "other"));
        let drafts = if self.skip("may deploy") {
            let carry =
                Draft::new(Effect::Permit(Deed::Carry), None).only_if(bind(&weapon, "other"));
            let more = self.skip("( and fire free )").then_some(fires_free);
            [carry].into_iter().chain(more).collect()
        } else {
            self.say("deploys|deploy")?;
            let more = self.skip("and fires|fire").then_some(fires_free);
            self.say("for? free")?;
            [free(Figure::DeployCost, Some(&aboard))]
                .into_iter()
                .chain(more)
                .collect()
        };
        self.say("aboard|here").map(|()| drafts)
    }

    /// A kind of weapon, or one weapon's title.
    fn weapon_kind(&mut self) -> Option<String> {
        let code = self.head()?;
        let (way, name) = code
            .strip_prefix("$.")?
            .strip_suffix("')")?
            .split_once("('")?;
        let is_weapon = match way {
            "is" => self.lexicon.is_kind(&[name, "weapon"]),
            _ => way == "named" && self.lexicon.is_weapon(name),
        };
        is_weapon.then(|| format!("$.is('weapon') && $.weapon_is({})", literal(name)))
    }
}
