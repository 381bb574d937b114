//! What a clause says of a side at a location: destinies, total power, attrition and drains.

use super::code::{ME, all, not, some};
use super::draft::{Amount, Draft, Effect};
use super::parser::Parser;
use crate::ability::Whose;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::Figure;

const TOTALS: [(&str, (Figure, Whose)); 13] = [
    (
        "each of your battle destiny draws",
        (Figure::EachBattleDestiny, Whose::Yours),
    ),
    (
        "each of opponent's battle destiny draws",
        (Figure::EachBattleDestiny, Whose::Opponents),
    ),
    (
        "your battle destiny draws",
        (Figure::EachBattleDestiny, Whose::Yours),
    ),
    (
        "opponent's battle destiny draws",
        (Figure::EachBattleDestiny, Whose::Opponents),
    ),
    (
        "your? total battle destiny",
        (Figure::TotalBattleDestiny, Whose::Yours),
    ),
    (
        "opponent's total battle destiny",
        (Figure::TotalBattleDestiny, Whose::Opponents),
    ),
    ("your? total power", (Figure::TotalPower, Whose::Yours)),
    (
        "opponent's total power",
        (Figure::TotalPower, Whose::Opponents),
    ),
    (
        "your? total? attrition against opponent",
        (Figure::Attrition, Whose::Opponents),
    ),
    (
        "total? attrition against you",
        (Figure::Attrition, Whose::Yours),
    ),
    (
        "each_of? your? Force drains|drain",
        (Figure::DrainSize, Whose::Yours),
    ),
    (
        "opponent's Force drains|drain",
        (Figure::DrainSize, Whose::Opponents),
    ),
    (
        "your? total? Force generation",
        (Figure::TotalGeneration, Whose::Yours),
    ),
];

fn made(effect: Effect, side: Whose) -> Draft {
    let mut draft = Draft::new(effect, None);
    draft.side = side;
    draft
}

impl Parser<'_> {
    /// Something that a card does for its side in battle: "adds one battle destiny".
    pub fn contribution(&mut self, by: Option<&str>) -> Option<Vec<Draft>> {
        let mut draft = self.attempt(Self::destinies)?;
        let here = self.skip("here");
        match by {
            Some(ME) if here && draft.side != Whose::Yours => {}
            Some(ME) => draft.when.push("self.battling".to_owned()),
            Some(by) => draft.to = Some(some(by, "#.at($) && #.battling")),
            None if self.is(Kind::Location) || self.is(Kind::Interrupt) => {}
            None => return None,
        }
        Some(vec![draft])
    }

    fn destinies(&mut self) -> Option<Draft> {
        let count = |p: &mut Self| {
            p.number()
                .or_else(|| p.say("a").map(|()| Num::ONE))
                .map(Amount::Fixed)
        };
        self.say("also?");
        if self.skip("may? draws|draw") {
            let count = count(self)?;
            self.say("battle destiny if not_able|unable to otherwise")?;
            return Some(made(
                Effect::Least(Figure::BattleDestinies, count),
                Whose::Yours,
            ));
        }
        if self.skip("prevents opponent from drawing more than") {
            let most = count(self)?;
            self.say("battle destiny")?;
            return Some(made(
                Effect::Most(Figure::BattleDestinies, most),
                Whose::Opponents,
            ));
        }
        if let Some(whose) = self.choose(&[
            ("opponent may not", Whose::Opponents),
            ("players_may_not|neither_player_may", Whose::Any),
        ]) {
            let most = if self.skip("draw more than") {
                count(self)?
            } else {
                self.say("draw").map(|()| Amount::Fixed(Num::ZERO))?
            };
            self.say("battle destiny")?;
            return Some(made(Effect::Most(Figure::BattleDestinies, most), whose));
        }
        self.say("adds|add")?;
        let count = count(self)?;
        let figure = self.choose(&[
            ("battle destiny", Figure::BattleDestinies),
            (
                "destiny to your? total? power only?",
                Figure::PowerDestinies,
            ),
            ("destiny to attrition only?", Figure::AttritionDestinies),
        ])?;
        (!self.sees("or")).then(|| made(Effect::Add(figure, count), Whose::Yours))
    }

    /// "adds 1 to your total battle destiny here", "Force drain +1 here".
    pub fn total(&mut self) -> Option<Vec<Draft>> {
        if let Some(drafts) = self
            .attempt(Self::of_a_location)
            .or_else(|| self.attempt(Self::weapon_destiny))
        {
            return Some(drafts);
        }
        if !self.is_located() && self.skip("you may? initiate battles for free") {
            let free = Effect::Reset(Figure::BattleCost, Amount::ZERO);
            return Some(vec![Draft::new(free, Some("true"))]);
        }
        let each = self.attempt(|p| {
            p.say("for each")
                .and_then(|()| p.tally())
                .filter(|_| p.skip(","))
        });
        let (by, (figure, whose), mut place) =
            match self.choose(&[("also? adds|add", true), ("subtracts|subtract", false)]) {
                Some(adds) => {
                    let by = self.number().map(|it| if adds { it } else { -it })?;
                    self.say("to|from")?;
                    (by, self.choose(&TOTALS)?, None)
                }
                None => {
                    let (total, place) = (self.choose(&TOTALS)?, self.scene());
                    self.say("is|are? each?");
                    (self.signed()?, total, place)
                }
            };
        place = place.or_else(|| self.scene());
        let amount = match each {
            Some(each) => Amount::Computed(format!("{by} * {each}")),
            None => self.times(by)?,
        };
        let mut draft = made(Effect::Add(figure, amount), whose);
        let in_battle = figure != Figure::DrainSize && self.card.fights();
        match (figure, place) {
            (Figure::TotalGeneration, place) => return place.is_none().then(|| vec![draft]),
            (_, Some(place)) => draft.to = Some(place),
            (_, None) if in_battle => draft.when.push("self.battling".to_owned()),
            (_, None)
                if self.is(Kind::Location) && !self.conditioned || self.is(Kind::Interrupt) => {}
            (_, None) => return None,
        }
        Some(vec![draft])
    }

    /// The locations where a side's figure changes.
    fn scene(&mut self) -> Option<String> {
        self.attempt(|p| {
            if p.is_located() && p.skip("where present") {
                return Some("$.at(self) && self.present".to_owned());
            }
            if p.skip("where") {
                p.say("you_have?");
                let noun = p.bare_noun()?.code();
                return p
                    .say("is|are? present")
                    .map(|()| some(&noun, "#.at($) && #.present"));
            }
            p.say("in_battles|in_all_battles?");
            p.place()
        })
    }

    fn weapon_destiny(&mut self) -> Option<Vec<Draft>> {
        if self.card.fights()
            && self.craft.is_none()
            && self.skip("each of his|her|its weapon destiny draws is")
        {
            let effect = Effect::Add(Figure::EachWeaponDestiny, Amount::Fixed(self.signed()?));
            return Some(vec![Draft::new(effect, None)]);
        }
        let adds = self.choose(&[("adds|add", true), ("subtracts|subtract", false)])?;
        let by = self.number().map(|it| if adds { it } else { -it })?;
        self.say("to|from each of")?;
        let craft = self
            .craft
            .clone()
            .filter(|_| self.is(Kind::Character) && self.sees("its"));
        let own = self.card.fights() && self.skip("his|her|its");
        let owner = if own {
            craft.as_deref().unwrap_or(ME)
        } else {
            self.choose(&[("your", "$.yours"), ("opponent's", "!$.yours")])?
        };
        self.say("weapon destiny draws")?;
        let place = if own { String::new() } else { self.place()? };
        let effect = Effect::Add(Figure::EachWeaponDestiny, Amount::Fixed(by));
        Some(vec![Draft::new(effect, Some(&all([owner, &place])))])
    }

    /// What is free is reset, so that nothing can be added to it.
    fn transit(&mut self) -> Option<Vec<Draft>> {
        let price = |p: &mut Self| match p.skip("is? free") {
            true => Some(Effect::Reset(Figure::TransitCost, Amount::ZERO)),
            false => {
                let cost = p.say("requires?").and_then(|()| p.number())?;
                p.say("Force?")
                    .map(|()| Effect::Set(Figure::TransitCost, Amount::Fixed(cost)))
            }
        };
        let usual = made(price(self)?, Whose::Yours);
        let Some((other, condition)) = self.attempt(|p| {
            let other = p.say("(").and_then(|()| price(p))?;
            let condition = p
                .condition()
                .filter(|it| !it.contains('$') && p.skip(")"))?;
            Some((other, condition))
        }) else {
            return Some(vec![usual]);
        };
        Some(vec![
            usual.only_if(not(&condition)),
            made(other, Whose::Yours).only_if(condition),
        ])
    }

    fn of_a_location(&mut self) -> Option<Vec<Draft>> {
        if !self.is(Kind::Location) {
            return None;
        }
        if self.skip("your docking bay transit from here") {
            return self.transit();
        }
        if self.skip("your docking_bay? transit to here requires +") {
            let extra = Amount::Fixed(self.number().filter(|_| self.skip("Force"))?);
            let draft = Draft::new(Effect::Add(Figure::MoveCost, extra), Some("$.yours"));
            return Some(vec![draft.only_if("way == 'transit' && other == self")]);
        }
        let needed = self.say("total ability of").and_then(|()| self.number())?;
        self.say("or more required for you to draw battle destiny here")?;
        let effect = Effect::Least(Figure::AbilityRequired, Amount::Fixed(needed));
        Some(vec![made(effect, Whose::Yours)])
    }
}
