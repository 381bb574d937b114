//! Where cards might be deployed.

use itertools::Itertools;

use super::list::List;
use crate::ability::{Changes, Trigger};
use crate::engine::PieceId;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::rules;
use crate::games::swccg::vocabulary::{Deed, Script, Standing};

impl<'a, 'e: 'a> List<'_, 'a, 'e> {
    /// Cards that plainly cost too much are still offered, but not tried by simulated players.
    pub fn deployments_from_hand(&mut self, only_at: Option<PieceId>, weight: u32) {
        let hand = self.titles_in(Zone::Hand);
        for &id in &hand {
            let cost = self.b.face(id).facts.deploy.unwrap_or_default();
            let is_affordable = cost.cards() <= self.size(Zone::Force);
            self.deployments(id, &hand, only_at, weight * u32::from(is_affordable));
        }
    }

    /// The cards in hand whose own text lets them deploy now.
    pub fn deployments_out_of_phase(&mut self) {
        let (b, seat) = (self.b, self.seat);
        let is_due = |it: &Script| {
            (it.timing.is_some() || !it.just.is_empty()) && rules::is_open(b, seat, it)
        };
        for id in self.titles_in(Zone::Hand) {
            if b.face(id).on(Trigger::Deploy).any(is_due) {
                self.deployments(id, &[], None, 4);
            }
        }
    }

    pub fn deployments(
        &mut self,
        id: PieceId,
        pilots: &[PieceId],
        only_at: Option<PieceId>,
        weight: u32,
    ) {
        let b = self.b;
        match b.face(id).kind {
            Kind::Interrupt | Kind::Objective => {}
            Kind::Location if only_at.is_some() => {}
            Kind::Location => self.location(id, weight * 4),
            _ if b.face(id).fights() => self.force(id, pilots, only_at, weight),
            _ => self.other_card(id, weight),
        }
    }

    fn deploy_to(&mut self, card: &str, to: PieceId, weight: u32) {
        let key = if self.b.face(to).kind == Kind::Location {
            "at"
        } else {
            "on"
        };
        self.add(
            format_args!("deploy {card} {key}={}", self.named(to)),
            weight,
        );
    }

    /// A generic location, or the site of a craft, says which it belongs to.
    fn location(&mut self, id: PieceId, weight: u32) {
        let (b, card) = (self.b, self.held(id));
        let homes = match (b.needs_a_craft(id), &b.face(id).facts.system) {
            (true, _) => self
                .forces()
                .into_iter()
                .filter(|&it| b.could_be_part_of(id, it))
                .collect(),
            (false, None) => b.locations().filter(|&it| b.has(it, "system")).collect(),
            (false, Some(_)) => Vec::new(),
        };
        if homes.len() < 2 {
            return self.add(format_args!("deploy {card}"), weight);
        }
        homes
            .into_iter()
            .for_each(|home| self.deploy_to(&card, home, weight));
    }

    fn force(&mut self, id: PieceId, pilots: &[PieceId], only_at: Option<PieceId>, weight: u32) {
        let (b, card) = (self.b, self.held(id));
        let face = b.face(id);
        let is_pilot =
            |&&it: &&PieceId| b.face(it).kind == Kind::Character && b.face(it).has("pilot");
        let pilots = pilots
            .iter()
            .filter(is_pilot)
            .filter(|_| face.is_craft())
            .collect_vec();
        let goes_undercover = face.has("spy") && self.is_permitted(Deed::DeployUndercover, &[id]);
        for at in b
            .locations()
            .filter(|&at| only_at.is_none_or(|it| it == at))
        {
            let (place, is_site) = (self.named(at), b.face(at).has("site"));
            let suits = is_site != (face.kind == Kind::Starship);
            self.add(
                format_args!("deploy {card} at={place}"),
                if suits { weight } else { weight.min(1) },
            );
            if goes_undercover && is_site {
                self.add(
                    format_args!("deploy {card} at={place} undercover=yes"),
                    weight,
                );
            }
            for &&pilot in pilots.iter().filter(|_| suits) {
                let weight = if face.has("pilot") {
                    weight.min(1)
                } else {
                    weight
                };
                self.add(
                    format_args!("deploy {card} at={place} with={}", self.held(pilot)),
                    weight,
                );
            }
        }
        let is_replaced = |it: PieceId| {
            face.kind == Kind::Character
                && (b.face(it).facts.personas.iter()).any(|own| face.facts.personas.contains(own))
        };
        let is_host = |&it: &PieceId| {
            let is_own_craft = b.owner(it) == self.seat && b.face(it).is_craft();
            (is_own_craft || is_replaced(it)) && only_at.is_none_or(|at| b.location(it) == Some(at))
        };
        for host in b.cards().filter(is_host).collect_vec() {
            self.deploy_to(&card, host, weight.div_ceil(2));
        }
    }

    /// A card that deploys where its text says. Other text may let any card carry a weapon or device.
    fn other_card(&mut self, id: PieceId, weight: u32) {
        let (b, card) = (self.b, self.held(id));
        let ways = b.face(id).on(Trigger::Deploy);
        let ways = ways.flat_map(|it| rules::with_targets(b, rules::action_of(b, id, it), it));
        let targets = ways.map(|it| it.target).unique().collect_vec();
        for &target in &targets {
            match target {
                Some(to) => self.deploy_to(&card, to, weight),
                None => self.add(format_args!("deploy {card}"), weight * 2),
            }
        }
        let is_unknown = b.face(id).on(Trigger::Deploy).next().is_none();
        let is_carried = matches!(b.face(id).kind, Kind::Weapon | Kind::Device);
        let mut others = Vec::new();
        if is_unknown {
            self.add(format_args!("deploy {card}"), weight.min(1));
        }
        if is_unknown || b.face(id).kind == Kind::Creature {
            others.extend(b.locations());
        }
        if is_unknown || is_carried && self.is_permitted(Deed::Carry, &[]) {
            others.extend(self.forces());
        }
        for to in others
            .into_iter()
            .filter(|&it| !targets.contains(&Some(it)))
        {
            self.deploy_to(&card, to, u32::from(!is_unknown).min(weight));
        }
    }

    pub fn transfers(&mut self) {
        let (b, forces) = (self.b, self.forces());
        let is_carried = |id| matches!(b.face(id).kind, Kind::Weapon | Kind::Device);
        for id in b
            .cards()
            .filter(|&id| b.owner(id) == self.seat && is_carried(id))
            .collect_vec()
        {
            let card = b.table.pieces.notation(id);
            let is_near = |&&to: &&PieceId| {
                b.location(to) == b.location(id) && b.host(id).is_some_and(|it| it != to)
            };
            forces
                .iter()
                .filter(is_near)
                .for_each(|&to| self.deploy_to(&card, to, 1));
        }
    }

    /// Whether any text on the table, or on one of these cards, permits this to anyone.
    pub fn is_permitted(&self, deed: Deed, cards: &[PieceId]) -> bool {
        let permits = |it: &Standing| matches!(it, Standing::Permit(it) if it.to.contains(&deed));
        self.b.effects().has(Changes::Permitted(deed))
            || cards
                .iter()
                .any(|&id| self.b.face(id).always().any(permits))
    }
}
