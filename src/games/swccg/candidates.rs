//! The moves that might be legal, weighted so that simulated players fight.

use super::board::Board;
use super::number::Num;
use super::pile::Zone;
use super::printed::Kind;
use super::rules;
use super::table::{Action, Ask, DestinyKind, Mark, Stage, Step};
use super::vocabulary::{Deed, Phase, Standing};
use crate::ability::{Changes, Trigger};
use crate::engine::{Candidate, PieceId, Seat};

struct List<'b, 'a, 'e> {
    b: &'b Board<'a, 'e>,
    seat: Seat,
    found: Vec<Candidate>,
}

pub fn candidates(b: &Board) -> Vec<Candidate> {
    if b.table.drained_of_life().is_some() {
        return Vec::new();
    }
    let mut list = List {
        b,
        seat: b.table.priority().seat,
        found: Vec::new(),
    };
    match b.table.step() {
        Some((seat, Step::Draws { .. })) => return destinies(b, seat),
        Some((seat, Step::Retrieve)) => {
            let lost = b.table.pile(seat, Zone::Lost).slots.iter().flatten();
            let line = |&id| format!("chance draw {}", b.table.pieces.notation(id));
            return lost.map(|id| Candidate::new(line(id), 1)).collect();
        }
        Some((_, Step::Loss(left))) => list.losses(left),
        Some((_, Step::Flee(id))) => list.journeys(id, b.locations(), 20),
        Some((_, Step::Choose(action))) => {
            b.cards().for_each(|id| {
                list.action(Action {
                    target: Some(id),
                    ..action
                })
            });
        }
        Some((_, Step::Script)) if b.table.asked() == Some(&Ask::Move) => {}
        Some((_, Step::Script)) => return answers(b),
        Some((_, Step::Shuffle(_))) => {
            return vec![Candidate::new(
                format!("chance shuffle seed={}", b.table.steps),
                1,
            )];
        }
        Some(_) => {}
        None => list.segment(),
    }
    if let Some(at) = b.react_location(list.seat) {
        list.reacts(at);
    }
    let own = rules::ready_actions(b)
        .into_iter()
        .filter(|it| it.seat == b.table.priority().seat);
    own.for_each(|action| list.action(action));
    let own_phase =
        list.seat == b.table.active && b.table.stack.is_empty() && b.table.fight().is_none();
    list.add(format_args!("pass"), if own_phase { 0 } else { 4 });
    list.found
}

/// The ways to answer a script that waits. Of several cards, only the first few are offered.
fn answers(b: &Board) -> Vec<Candidate> {
    let (by, replies) = match (b.table.asked(), rules::selectable(b)) {
        (Some(Ask::Word { by, words }), _) => (Some(*by), words.clone()),
        (Some(Ask::Cards { by }), Some(left)) => {
            let runs = left.among.windows(left.count.min(left.among.len()).max(1));
            let named = |run: &[PieceId]| {
                itertools::join(run.iter().map(|&id| b.table.pieces.notation(id)), " ")
            };
            (*by, runs.map(named).chain(["none".to_owned()]).collect())
        }
        _ => return Vec::new(),
    };
    let by = by.map_or("chance".into(), |seat| {
        crate::record::quote(b.name(seat)).to_string()
    });
    (replies
        .iter()
        .map(|reply| Candidate::new(format!("{by} choose {reply}"), 1)))
    .collect()
}

fn destinies(b: &Board, seat: Seat) -> Vec<Candidate> {
    let top = b.table.pile(seat, Zone::Reserve).top();
    let known = top
        .map(|id| b.face(id).facts.destiny.clone())
        .filter(|it| !it.is_empty());
    let numbers = known.unwrap_or_else(|| (0..=7).map(Num::whole).collect());
    (numbers
        .iter()
        .map(|number| Candidate::new(format!("chance destiny {number}"), 1)))
    .collect()
}

impl<'a, 'e: 'a> List<'_, 'a, 'e> {
    fn add(&mut self, words: std::fmt::Arguments, weight: u32) {
        let seat = crate::record::quote(self.b.name(self.seat));
        self.found
            .push(Candidate::new(format!("{seat} {words}"), weight));
    }

    fn named(&self, id: PieceId) -> String {
        self.b.table.pieces.notation(id)
    }

    fn size(&self, zone: Zone) -> usize {
        self.b
            .table
            .pile(self.seat, zone)
            .count()
            .unwrap_or(usize::MAX)
    }

    fn hand(&self) -> Vec<PieceId> {
        let hand = self
            .b
            .table
            .pile(self.seat, Zone::Hand)
            .slots
            .iter()
            .flatten()
            .copied();
        itertools::Itertools::unique_by(hand, |&id| self.b.title(id)).collect()
    }

    fn forces(&self) -> Vec<PieceId> {
        let b = self.b;
        b.cards()
            .filter(|&id| b.owner(id) == self.seat && b.face(id).fights())
            .collect()
    }

    fn segment(&mut self) {
        let b = self.b;
        match b.table.fight().map(|battle| battle.stage) {
            Some(Stage::Destiny(DestinyKind::Battle, _)) => self.add(format_args!("destiny"), 40),
            Some(Stage::Destiny(DestinyKind::Power, _)) => {
                self.add(format_args!("destiny for=power"), 40)
            }
            Some(Stage::Destiny(..)) => self.add(format_args!("destiny for=attrition"), 40),
            Some(Stage::Damage) => self.payments(),
            Some(_) => {}
            None if self.seat == b.table.active => {
                self.phase();
                self.add(format_args!("next"), 6);
            }
            None => {}
        }
    }

    fn phase(&mut self) {
        let (b, seat) = (self.b, self.seat);
        let occupied = |seat, at| b.occupies(seat, at) != Ok(false);
        match b.table.phase {
            Phase::Activate => {
                let done = b.table.players[seat.index()].activated;
                let left = rules::generation(b, seat)
                    .total()
                    .cards()
                    .saturating_sub(done);
                let most = left.min(self.size(Zone::Reserve));
                for count in 1..=most {
                    self.add(
                        format_args!("activate {count}"),
                        if count == most { 200 } else { 0 },
                    );
                }
            }
            Phase::Control => {
                for at in b
                    .locations()
                    .filter(|&at| !b.is(at, Mark::Drained) && occupied(seat, at))
                {
                    self.add(format_args!("drain {}", self.named(at)), 40);
                }
            }
            Phase::Deploy => self.deployments(None),
            Phase::Battle => {
                for at in b
                    .locations()
                    .filter(|&at| occupied(seat, at) && occupied(seat.other(), at))
                {
                    let at = self.named(at);
                    self.add(format_args!("battle {at}"), 60);
                    if b.effects().has(Changes::Forbidden(Deed::Battle)) {
                        self.add(format_args!("battle {at} predict={}", b.name(seat)), 10);
                    }
                }
            }
            Phase::Move => {
                let craft: Vec<_> = self
                    .forces()
                    .into_iter()
                    .filter(|&id| b.face(id).is_craft())
                    .collect();
                for id in self.forces() {
                    self.journeys(id, b.locations(), u32::from(!b.is(id, Mark::Moved)));
                    self.journeys(id, craft.iter().copied(), 0);
                }
            }
            Phase::Draw => {
                let most = b.table.pile(seat, Zone::Force).count().unwrap_or(1);
                for count in 1..=most {
                    self.add(
                        format_args!("draw {count}"),
                        if count == most { 12 } else { 1 },
                    );
                }
            }
        }
    }

    fn journeys(&mut self, id: PieceId, places: impl Iterator<Item = PieceId>, weight: u32) {
        let (mover, from) = (self.named(id), self.b.place(id).parent());
        for to in places.filter(|&to| to != id && Some(to) != from) {
            self.add(format_args!("move {mover} to={}", self.named(to)), weight);
        }
    }

    /// Cards that plainly cost too much are still offered, but not tried by simulated players.
    fn deployments(&mut self, only_at: Option<PieceId>) {
        let (b, hand, forces) = (self.b, self.hand(), self.forces());
        let places: Vec<_> = b
            .locations()
            .filter(|&at| only_at.is_none_or(|it| it == at))
            .collect();
        for &id in &hand {
            let (face, card) = (b.face(id), self.named(id));
            let affordable =
                face.facts.deploy.unwrap_or_default().cards() <= self.size(Zone::Force);
            let weight = u32::from(affordable) * if only_at.is_some() { 1 } else { 8 };
            if !face.fights() {
                self.add(
                    format_args!("deploy {card}"),
                    weight * u32::from(face.kind == Kind::Location),
                );
            }
            if matches!(face.kind, Kind::Location | Kind::Interrupt) {
                continue;
            }
            for &at in &places {
                let place = self.named(at);
                let suits = face.fights() && b.has(at, "system") == (face.kind == Kind::Starship);
                self.add(
                    format_args!("deploy {card} at={place}"),
                    weight * u32::from(suits),
                );
                if face.kind == Kind::Starship && !face.has("pilot") && b.has(at, "system") {
                    for &pilot in hand
                        .iter()
                        .filter(|&&it| !b.face(it).is_craft() && b.has(it, "pilot"))
                    {
                        self.add(
                            format_args!("deploy {card} at={place} with={}", self.named(pilot)),
                            weight,
                        );
                    }
                }
            }
            for &host in forces
                .iter()
                .filter(|&&it| !face.fights() || b.face(it).is_craft())
            {
                self.add(
                    format_args!("deploy {card} on={}", self.named(host)),
                    weight / 2,
                );
            }
        }
    }

    fn reacts(&mut self, at: PieceId) {
        let b = self.b;
        let anyone = |deed| {
            let permits =
                |it: &Standing| matches!(it, Standing::Permit(it) if it.to.contains(&deed));
            b.effects().has(Changes::Permitted(deed))
                || self
                    .hand()
                    .into_iter()
                    .any(|id| b.face(id).always().any(permits))
        };
        let (moves, deploys) = (anyone(Deed::ReactByMoving), anyone(Deed::ReactByDeploying));
        for id in self.forces().into_iter().filter(|_| moves) {
            self.journeys(id, [at].into_iter(), 1);
        }
        if deploys {
            self.deployments(Some(at));
        }
    }

    fn payments(&mut self) {
        let (b, seat) = (self.b, self.seat);
        let Some(standing) = b.standing_now().filter(|it| b.may_pay(it, seat)) else {
            return;
        };
        for id in b.participants(seat) {
            self.add(format_args!("forfeit {}", self.named(id)), 6);
            if b.effects().has(Changes::Permitted(Deed::StandIn)) {
                for hit in b.hit_cards(seat) {
                    self.add(
                        format_args!("forfeit {} for={}", self.named(id), self.named(hit)),
                        6,
                    );
                }
            }
        }
        self.losses(b.damage_left(&standing, seat).map_or(1, Num::cards));
    }

    fn losses(&mut self, owed: usize) {
        for zone in Zone::LIFE_FORCE.into_iter().chain([Zone::Hand]) {
            let (most, from) = (owed.min(self.size(zone)), zone.word());
            let weight = if zone == Zone::Reserve { 12 } else { 1 };
            for count in itertools::Itertools::dedup([1, most].into_iter()).filter(|_| most > 0) {
                self.add(
                    format_args!("lose {count} from={from}"),
                    weight * u32::from(count == most),
                );
            }
        }
        for id in self.hand().into_iter().filter(|_| owed > 0) {
            self.add(format_args!("lose {}", self.named(id)), 0);
        }
    }

    fn action(&mut self, action: Action) {
        let b = self.b;
        let Some(ability) = b.script(action) else {
            return;
        };
        let verb = if ability.on == Trigger::Fire {
            "fire"
        } else if ability.on == Trigger::Play {
            "play"
        } else {
            "use"
        };
        if ability.on == Trigger::Fire
            && !action
                .target
                .is_some_and(|id| b.is_battling(id) && b.owner(id) != self.seat)
        {
            return;
        }
        let target = action
            .target
            .map(|id| format!(" target={}", self.named(id)));
        let line = format!(
            "{verb} {}{}",
            self.named(action.card),
            target.unwrap_or_default()
        );
        if ability.to.is_none() {
            return self.add(format_args!("{line}"), 10);
        }
        for to in b.locations() {
            self.add(format_args!("{line} to={}", self.named(to)), 1);
        }
    }
}
