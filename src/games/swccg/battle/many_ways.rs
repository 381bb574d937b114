//! The best ways to pay in a battle that is too large to try every order of forfeits.
//!
//! Ways are sought by their number of forfeits, with the values that the cards have now. Those that
//! are listed are then played through in order, with the values that the cards would have.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ways::{Debt, Partial, Set, Way, members};
use crate::games::swccg::number::Num;

/// For each number of forfeits: the ways that are listed, and the steps spent looking for them.
const LISTED: usize = 3;
const STEPS: usize = 4_000;

pub struct Selection {
    pub ways: Vec<Way>,
    /// How many other ways were found, and whether the search found all that there are.
    pub others: usize,
    pub is_complete: bool,
}

struct Search<'d> {
    debt: &'d Debt,
    values: &'d [Num],
    /// The cards that are not hit, the most valuable first.
    order: Vec<usize>,
    steps: usize,
    found: Vec<Partial>,
}

impl Debt {
    /// `values` are the cards' forfeit values now, and `value` gives one once some cards are gone.
    pub fn best_ways(&self, values: &[Num], mut value: impl FnMut(usize, Set) -> Num) -> Selection {
        let (hit, order): (Vec<_>, Vec<_>) =
            (0..self.cards.len()).partition(|&at| self.cards[at].hit);
        let order = order.into_iter().sorted_by_key(|&at| Reverse(values[at]));
        let mut search = Search {
            debt: self,
            values,
            order: order.collect(),
            steps: 0,
            found: Vec::new(),
        };
        let start = search.forfeit_all(hit);
        let mut selection = Selection {
            ways: Vec::new(),
            others: 0,
            is_complete: true,
        };
        for size in 0..=search.order.len() {
            search.steps = STEPS;
            search.extend(&start, 0, size);
            selection.is_complete &= search.steps > 0;
            selection.others += search.found.len();
            let found = (search.found.drain(..)).sorted_by_key(|it| (self.force(it), it.paid));
            for set in found.take(LISTED) {
                if let Some(way) = self.play(set.forfeited, values, &mut value) {
                    selection.ways.push(way);
                    selection.others -= 1;
                }
            }
        }
        selection
    }

    /// Forfeits a set: what is aboard before its craft, and then first the cards that would be
    /// worth less without the others. It stops early if that pays all.
    fn play(
        &self,
        set: Set,
        values: &[Num],
        value: &mut impl FnMut(usize, Set) -> Num,
    ) -> Option<Way> {
        let depth = |at: usize| {
            self.cards
                .iter()
                .filter(|it| it.aboard & 1 << at != 0)
                .count()
        };
        let order = members(set).sorted_by_cached_key(|&at| {
            let company =
                members(set).filter(|&it| self.cards[it].aboard & 1 << at == 0 && it != at);
            let alone = value(at, company.map(|it| 1 << it).sum());
            (Reverse(depth(at)), alone - values[at], self.cards[at].hit)
        });
        let mut so_far = Partial::default();
        for at in order {
            if self.is_owing(&so_far) || self.cards[at].hit {
                so_far = self.forfeit(&so_far, at, value(at, so_far.gone));
            }
        }
        let force = self.force(&so_far);
        self.may_stop(&so_far).then_some(Way {
            forfeits: so_far.forfeits,
            force,
        })
    }
}

impl Search<'_> {
    fn forfeit_all(&self, cards: impl IntoIterator<Item = usize>) -> Partial {
        let forfeit = |so_far, at| self.debt.forfeit(&so_far, at, self.values[at]);
        cards.into_iter().fold(Partial::default(), forfeit)
    }

    /// Adds `more` cards from this place in the order on.
    fn extend(&mut self, so_far: &Partial, from: usize, more: usize) {
        let debt = self.debt;
        if more == 0 {
            if debt.may_stop(so_far) && self.is_minimal(so_far) {
                self.found.push(so_far.clone());
            }
            return;
        }
        if debt.may_stop(so_far) && debt.force(so_far) == 0 {
            return;
        }
        for place in from..(self.order.len() + 1).saturating_sub(more) {
            if self.steps == 0 || !self.could_stop(so_far, place, more) {
                return;
            }
            let at = self.order[place];
            let in_turn =
                (debt.cards[at].twin).is_none_or(|twin| so_far.forfeited & 1 << twin != 0);
            if in_turn && !self.overshoots(so_far, at, more) {
                self.steps -= 1;
                self.extend(
                    &debt.forfeit(so_far, at, self.values[at]),
                    place + 1,
                    more - 1,
                );
            }
        }
    }

    /// Whether `more` cards from this place on could pay the attrition, or leave nobody to pay it.
    fn could_stop(&self, so_far: &Partial, place: usize, more: usize) -> bool {
        let (cards, rest) = (&self.debt.cards, &self.order[place..]);
        let richest: Num = rest.iter().take(more).map(|&at| self.values[at]).sum();
        let liable = (0..cards.len())
            .filter(|&at| !cards[at].spared)
            .map(|at| 1 << at);
        let liable = liable.sum::<Set>() & !so_far.gone;
        let taken = rest.iter().map(|&at| (1 << at | cards[at].aboard) & liable);
        let most = taken.clone().map(Set::count_ones).k_largest(more);
        so_far.against_attrition + richest >= self.debt.attrition
            || taken.fold(0, |all, it| all | it) == liable
                && most.sum::<u32>() >= liable.count_ones()
    }

    /// Whether, with this card, even the poorest others would pay all before the last was needed.
    fn overshoots(&self, so_far: &Partial, at: usize, more: usize) -> bool {
        let poorest = self.order.iter().rev().take(more - 1).skip(1);
        let sum = self.values[at] + poorest.map(|&it| self.values[it]).sum();
        more > 1
            && self.debt.cards.iter().all(|it| it.pays_attrition)
            && so_far.paid + sum >= self.debt.damage.max(self.debt.attrition)
    }

    /// Whether no forfeit can be dropped without more Force being lost.
    fn is_minimal(&self, way: &Partial) -> bool {
        let mut chosen = members(way.forfeited).filter(|&at| !self.debt.cards[at].hit);
        chosen.all(|at| {
            let less = self.forfeit_all(members(way.forfeited & !(1 << at)));
            !self.debt.may_stop(&less) || self.debt.force(&less) > self.debt.force(way)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::ways::Debtor;
    use super::*;

    fn debt(cards: &[(i64, bool, bool)], damage: i64, attrition: i64) -> (Debt, Vec<Num>) {
        let debtor = |&(_, hit, spared)| Debtor {
            hit,
            spared,
            pays_attrition: true,
            aboard: 0,
            twin: None,
        };
        let debt = Debt {
            cards: cards.iter().map(debtor).collect(),
            damage: Num::whole(damage),
            attrition: Num::whole(attrition),
        };
        (debt, cards.iter().map(|it| Num::whole(it.0)).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 200,
            rng_seed: RngSeed::Fixed(8),
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_counts_the_ways_of_the_full_search(
            cards in prop::collection::vec((0..7_i64, prop::bool::weighted(0.2), any::<bool>()), 0..=7),
            damage in 0..14_i64,
            attrition in 0..14_i64,
        ) {
            let (debt, values) = debt(&cards, damage, attrition);
            let set = |way: &Way| (way.forfeits.iter().map(|it| 1 << it.0).sum::<Set>(), way.force);
            let all = debt.minimal_ways(|at, _| values[at]).unwrap();
            let best = debt.best_ways(&values, |at, _| values[at]);
            prop_assert!(best.is_complete);
            prop_assert_eq!(best.ways.len() + best.others, all.len());
            prop_assert!(best.ways.iter().all(|way| all.iter().any(|it| set(it) == set(way))));
        }
    }

    #[test]
    fn thirty_different_cards_get_ways_with_and_without_force() {
        let cards: Vec<_> = (0..30).map(|n| (2 + n % 7, false, false)).collect();
        let (debt, values) = debt(&cards, 40, 15);
        let best = debt.best_ways(&values, |at, _| values[at]);
        assert_eq!((best.ways[0].forfeits.len(), best.ways[0].force), (2, 24));
        assert!(best.ways.iter().any(|it| it.force == 0));
        assert!(best.others > 1_000);
    }
}
