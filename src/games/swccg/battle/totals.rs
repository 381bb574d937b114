//! Total power, total destiny and attrition.

use std::sync::Arc;

use crate::engine::{Gap, Seat};
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::table::{Battle, DestinyKind, Judged, Outcome, Totals};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::Figure;

/// A battle's figures: as they were fixed or, before then, as they would be if nothing changed.
/// Reading one notes the doubts that were kept with it.
pub struct Standing<'b, 'a, 'e> {
    board: &'b Board<'a, 'e>,
    pub battle: &'a Battle,
    pub outcome: Arc<Outcome>,
}

impl<'a, 'e: 'a> Standing<'_, 'a, 'e> {
    fn relied_on(&self, tally: &Tally) -> Tally {
        self.board.rely_despite(&tally.unread);
        tally.clone()
    }

    pub fn power(&self, seat: Seat) -> Tally {
        let given = self.battle.accounts[seat.index()].power;
        given.map_or_else(|| self.relied_on(&self.totals(seat).power), Tally::stated)
    }

    pub fn destiny(&self, seat: Seat) -> Option<Tally> {
        self.totals(seat)
            .destiny
            .as_ref()
            .map(|it| self.relied_on(it))
    }

    pub fn attrition(&self, seat: Seat) -> Option<Tally> {
        let given = self.battle.accounts[seat.index()].attrition;
        let own = || {
            self.totals(seat)
                .attrition
                .as_ref()
                .map(|it| self.relied_on(it))
        };
        given.map(Tally::stated).or_else(own)
    }

    fn totals(&self, seat: Seat) -> &Totals {
        &self.outcome.totals[seat.index()]
    }

    /// By how much a seat's power is the greater.
    pub fn margin(&self, seat: Seat) -> Result<Num, Gap> {
        Ok(self.power(seat).value()? - self.power(seat.other()).value()?)
    }

    pub fn winner(&self) -> Result<Option<Seat>, Gap> {
        let [first, second] = self.battle.seats();
        Ok(match self.margin(first)?.cmp(&Num::ZERO) {
            std::cmp::Ordering::Greater => Some(first),
            std::cmp::Ordering::Less => Some(second),
            std::cmp::Ordering::Equal => None,
        })
    }
}

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// `None` before the first battle, and after one that ended before its totals.
    pub fn standing_now(&self) -> Option<Standing<'_, 'a, 'e>> {
        let battle = self.table.battle.as_ref()?;
        let outcome = match &battle.outcome {
            Some(outcome) => outcome.clone(),
            None if battle.is_over() => return None,
            None => Arc::new(self.outcome(battle)),
        };
        Some(Standing {
            board: self,
            battle,
            outcome,
        })
    }

    /// Each figure keeps its own doubts, for whichever answer comes to rest on it.
    pub fn outcome(&self, battle: &Battle) -> Outcome {
        let has_drawn = |seat| {
            let (draws, _) = self
                .cx
                .doubts_of(|| self.completed(seat, DestinyKind::Battle));
            !draws.is_empty()
        };
        let totals = Seat::BOTH.map(|seat| Totals {
            power: self.kept(|| self.total_power(battle, seat, has_drawn(seat))),
            destiny: has_drawn(seat).then(|| self.kept(|| self.total_destiny(battle, seat))),
            attrition: has_drawn(seat.other()).then(|| self.kept(|| self.attrition(battle, seat))),
        });
        let (participants, _) = self
            .cx
            .doubts_of(|| Seat::BOTH.map(|it| self.participants(it)));
        let judged = participants.into_iter().flatten().map(|piece| {
            let (immunity, unread) = self.cx.doubts_of(|| self.immunity(piece));
            Judged {
                piece,
                immunity: immunity.as_ref().ok().copied(),
                doubt: immunity
                    .err()
                    .map(|gap| gap.why().into())
                    .unwrap_or_default(),
                unread,
            }
        });
        Outcome {
            totals,
            immunities: judged.collect(),
        }
    }

    /// The power of the cards present, with the modifiers to its total.
    pub fn power_before_destiny(&self, battle: &Battle, seat: Seat) -> Tally {
        let mut power = Tally::default();
        for id in self.participants(seat) {
            if self.is_present(id) {
                power.include(self.title(id), &self.figure(id, Figure::Power));
            } else {
                power.doubt(self.lacks(rule::ABOARD));
            }
        }
        let mut power = self.modify(
            power,
            Query::side(seat, battle.location),
            Figure::TotalPower,
        );
        power.doubt(self.lacks(rule::TOTAL_POWER));
        power
    }

    fn total_power(&self, battle: &Battle, seat: Seat, has_drawn: bool) -> Tally {
        let mut power = self.power_before_destiny(battle, seat);
        if (self.table.draws.iter()).any(|draw| draw.seat == seat && draw.doubles) {
            power.add("doubled by the card drawn for destiny", power.total());
        }
        let draws = self.completed(seat, DestinyKind::Power);
        if draws.is_empty() {
            // Unread text that adds a destiny puts the total in doubt until a judge has had it drawn.
            self.inquire_about(Figure::PowerDestinies, Query::side(seat, battle.location));
        }
        draws
            .into_iter()
            .for_each(|draw| power.include("destiny to power", draw));
        if has_drawn {
            power.include("battle destiny", &self.total_destiny(battle, seat));
        }
        power.at_least_zero()
    }

    pub fn total_destiny(&self, battle: &Battle, seat: Seat) -> Tally {
        let draws = self.completed(seat, DestinyKind::Battle);
        let mut total = match draws[..] {
            [only] => only.clone(),
            _ => Tally::default(),
        };
        for (n, draw) in draws.iter().enumerate().filter(|_| draws.len() > 1) {
            total.include(format!("draw {}", n + 1), draw);
        }
        let query = Query::side(seat, battle.location);
        self.modify(total, query, Figure::TotalBattleDestiny)
            .at_least_zero()
    }

    fn attrition(&self, battle: &Battle, against: Seat) -> Tally {
        let (by, mut attrition) = (against.other(), Tally::default());
        let destiny = self.total_destiny(battle, by);
        attrition.include(format!("{}'s battle destiny", self.name(by)), &destiny);
        for draw in self.completed(by, DestinyKind::Attrition) {
            attrition.include("destiny to attrition", draw);
        }
        let query = Query::side(against, battle.location);
        let mut attrition = self.modify(attrition, query, Figure::Attrition);
        attrition.doubt(self.lacks(rule::ATTRITION));
        attrition.at_least_zero()
    }
}
