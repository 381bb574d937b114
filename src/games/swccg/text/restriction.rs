//! What a clause says of deploying and moving.

use super::code::{ME, bind, not};
use super::draft::{Amount, Draft, Effect};
use super::parser::Parser;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::{Deed, Figure};

const FLAGS: [(&str, Effect); 12] = [
    (
        "may move as a react only to a battle or Force drain ( if within range )",
        Effect::Permit(Deed::ReactByMoving),
    ),
    (
        "may move to_an_adjacent_site? as a react",
        Effect::Permit(Deed::ReactByMoving),
    ),
    (
        "may deploy as a react",
        Effect::Permit(Deed::ReactByDeploying),
    ),
    ("cannot|may_not move", Effect::Forbid(Deed::Move)),
    ("may drive transport vehicles", Effect::Permit(Deed::Drive)),
    (
        "may move without presence aboard",
        Effect::Permit(Deed::MoveUnpiloted),
    ),
    (
        "deploys and moves like a starfighter",
        Effect::Permit(Deed::MoveLikeStarfighter),
    ),
    (
        "may use any number of weapons and devices",
        Effect::Permit(Deed::UseAnyWeapons),
    ),
    (
        "cannot|may_not be targeted by weapons",
        Effect::Forbid(Deed::BeTargeted),
    ),
    ("cannot utilize its game text", Effect::CancelText),
    (
        "may initiate battle|battles and be battled",
        Effect::Permit(Deed::BattleWithoutPresence),
    ),
    (
        "may not be used to satisfy attrition",
        Effect::Forbid(Deed::SatisfyAttrition),
    ),
];

fn free(figure: Figure) -> Effect {
    Effect::Reset(figure, Amount::Fixed(Num::ZERO))
}

impl Parser<'_> {
    pub fn restriction(&mut self, to: &str) -> Option<Vec<Draft>> {
        let draft = |effect| Draft::new(effect, Some(to));
        let barred = |flag, condition: &str| vec![draft(flag).only_if(bind(condition, "it"))];
        if let Some(flag) = self.attempt(|p| {
            p.choose(&FLAGS)
                .filter(|_| !p.sees("to|from|here|or|only_to|for_free|(_for_free"))
        }) {
            return Some(vec![draft(flag)]);
        }
        if let Some(drafts) = self.attempt(|p| p.react(to)) {
            return Some(drafts);
        }
        if self.skip("may fly ( landspeed =") {
            let speed = Amount::Fixed(self.number().filter(|_| self.skip(")"))?);
            return Some(vec![draft(Effect::Set(Figure::Landspeed, speed))]);
        }
        if self.skip("may? deploys|deploy for? free") {
            return Some(vec![draft(free(Figure::DeployCost))]);
        }
        if self.skip("may? moves|move for? free") {
            return (!self.sees("to|from|here")).then(|| vec![draft(free(Figure::MoveCost))]);
        }
        if self.skip("deploys|deploy and move|moves only") {
            return Some(barred(Effect::Forbid(Deed::BeThere), &not(&self.place()?)));
        }
        if self.skip("deploys_only|deploy_only|must_deploy") {
            let place = self.states()?;
            self.say(",? but may move elsewhere");
            return Some(barred(Effect::Forbid(Deed::Deploy), &not(&place)));
        }
        if self.skip("may not deploy|be_deployed") {
            return Some(barred(Effect::Forbid(Deed::Deploy), &self.place()?));
        }
        if self.skip("may relocate only") {
            return Some(barred(Effect::Forbid(Deed::BeThere), &not(&self.place()?)));
        }
        if self.skip("cannot move") {
            return Some(barred(Effect::Forbid(Deed::BeThere), &self.place()?));
        }
        if self.skip("cannot_board|may_not_be_aboard|too_large_to_go_aboard") {
            return Some(barred(
                Effect::Forbid(Deed::BeThere),
                &self.company("$.aboard(#)")?,
            ));
        }
        self.say("deploy here for")?;
        let cost = self.number()?;
        self.say("Force from you only")?;
        Some(vec![
            draft(Effect::Reset(Figure::DeployCost, Amount::Fixed(cost))).only_if("it.at(self)"),
        ])
    }

    /// "may move as a react (for free) to a forest", and a ban on the opponent's reacts.
    fn react(&mut self, to: &str) -> Option<Vec<Draft>> {
        if to == ME && self.skip("opponent may not react to or from") {
            let site = self.choose(&[
                ("same site", "self.location.is('site')"),
                ("same_location|here", "true"),
            ])?;
            let there = "!$.yours && ($.at(self) || origin.at(self) || other.at(self))";
            return Some(vec![
                Draft::new(Effect::Forbid(Deed::React), Some(there)).only_if(site),
            ]);
        }
        self.say("may move as a react")?;
        let is_free = self.skip("(_for_free_)|for_free");
        let place = match self.skip("only? to") {
            true => bind(&self.location().filter(|it| !it.contains("self"))?, "other"),
            false => is_free.then(|| "true".to_owned())?,
        };
        let permit = Draft::new(Effect::Permit(Deed::ReactByMoving), Some(to)).only_if(&place);
        let price = Draft::new(free(Figure::MoveCost), Some(to))
            .only_if("reacting")
            .only_if(&place);
        Some(
            [permit]
                .into_iter()
                .chain(is_free.then_some(price))
                .collect(),
        )
    }

    /// Whole sentences on deploying.
    pub fn deployment(&mut self) -> Option<Vec<Draft>> {
        if self.is(Kind::Location) {
            self.say("you may deploy here without presence")?;
            return Some(vec![Draft::new(
                Effect::Permit(Deed::DeployWithoutPresence),
                Some("$.yours && $.at(self)"),
            )]);
        }
        if self.card.fights() {
            self.say("to deploy , requires")?;
            let cost = Amount::Fixed(self.number()?);
            self.say("Force from each players'|player's Force Pile")?;
            let effects = [
                Effect::Set(Figure::DeployCost, cost),
                Effect::Set(
                    Figure::OpponentsDeployCost,
                    Amount::Computed("it.cost".to_owned()),
                ),
            ];
            return Some(effects.map(|it| Draft::new(it, Some(ME))).into());
        }
        let early = self.attempt(|p| p.condition().filter(|_| p.skip(",")));
        let mut drafts = self.attachment()?;
        for condition in early.into_iter().chain(self.condition()) {
            if condition.contains('$') || condition.contains("self") || condition.contains("battl")
            {
                return None;
            }
            drafts
                .iter_mut()
                .for_each(|it| it.when.push(condition.clone()));
        }
        Some(drafts)
    }

    /// "Use 1 Force to deploy on Someone, or 3 on your warrior."
    fn attachment(&mut self) -> Option<Vec<Draft>> {
        let priced = |cost, to: &str| {
            let mut draft = Draft::new(Effect::DeploysFor(cost), None);
            draft.to = Some(to.to_owned());
            draft
        };
        if self.skip("use X Force to deploy on") {
            let bearer = self.bearer()?;
            self.say(",? where X = (")?;
            let from = self.number()?;
            self.say("- warrior's ability )")?;
            self.variable = Some(format!(
                "{from} - in_play.filter(c, c.carries(self)).map(c, c.ability).sum()"
            ));
            return Some(vec![priced(
                Amount::Computed(self.variable.clone()?),
                &bearer,
            )]);
        }
        let paid = self.attempt(|p| {
            p.say("use")
                .and_then(|()| p.number())
                .filter(|_| p.skip("Force to"))
        });
        let cost = Amount::Fixed(paid.unwrap_or_default());
        self.say("deploy|deploys|plays on")?;
        if self.skip("your_side_of|opponent's_side_of? the? table") {
            return Some(vec![priced(cost, ME)]);
        }
        let mut drafts = vec![priced(cost, &self.bearer()?)];
        while let Some(other) = self.attempt(|p| {
            p.say("(|,? or? use?")?;
            let cost = p
                .number()
                .or_else(|| p.say("for? free").map(|()| Num::ZERO))?;
            p.say("Force? to_deploy? on")?;
            let bearer = p.bearer()?;
            p.say(")?");
            Some(priced(Amount::Fixed(cost), &bearer))
        }) {
            drafts.push(other);
        }
        Some(drafts)
    }

    /// Weapons and devices go only on their owner's cards, or on locations.
    fn bearer(&mut self) -> Option<String> {
        let noun = self.noun().filter(|it| !it.conjoined)?;
        let (code, stated) = (
            noun.code(),
            noun.kinds.iter().all(|it| it.contains("$.yours")),
        );
        let any_owner = self.is(Kind::Effect) || stated || self.is(Kind::Device);
        Some(match any_owner {
            true => format!("$ != self && {code}"),
            false => format!("($.yours || $.is('location')) && {code}"),
        })
    }
}
