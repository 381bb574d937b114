//! The minimal ways to pay what a side owes.

use std::collections::{BTreeMap, HashSet};

use crate::games::swccg::number::Num;

/// The most cards, and the most partial payments, that the full search takes on.
const MOST_CARDS: usize = 10;
const MOST_STATES: usize = 20_000;

/// A set of debtors, by their indexes.
pub type Set = u128;

pub fn members(set: Set) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(set), |it| Some(it & it.wrapping_sub(1)));
    rest.take_while(|&it| it != 0)
        .map(|it| it.trailing_zeros() as usize)
}

/// A card that can be forfeited.
#[derive(Clone, Copy, Debug)]
pub struct Debtor {
    pub hit: bool,
    /// Immune to this battle's attrition.
    pub spared: bool,
    /// Its forfeit counts against attrition as well as damage.
    pub pays_attrition: bool,
    /// The cards that are lost with it.
    pub aboard: Set,
    /// An earlier card that differs from it in nothing, and so goes first.
    pub twin: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Debt {
    pub cards: Vec<Debtor>,
    pub damage: Num,
    pub attrition: Num,
}

/// Forfeits in a legal order, then Force.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    pub forfeits: Vec<(usize, Num)>,
    pub force: usize,
}

#[derive(Clone, Default)]
pub struct Partial {
    pub forfeits: Vec<(usize, Num)>,
    pub forfeited: Set,
    pub gone: Set,
    pub paid: Num,
    pub against_attrition: Num,
}

impl Debt {
    fn left(&self, gone: Set) -> impl Iterator<Item = (usize, &Debtor)> {
        (self.cards.iter().enumerate()).filter(move |(index, _)| gone & 1 << index == 0)
    }

    /// Whether only damage is left, which Force can pay.
    pub fn may_stop(&self, so_far: &Partial) -> bool {
        let attrition_paid = so_far.against_attrition >= self.attrition;
        (self.left(so_far.gone)).all(|(_, card)| !card.hit && (card.spared || attrition_paid))
    }

    pub fn is_owing(&self, so_far: &Partial) -> bool {
        so_far.paid < self.damage || so_far.against_attrition < self.attrition
    }

    /// The Force that pays the rest of the damage.
    pub fn force(&self, so_far: &Partial) -> usize {
        (self.damage - so_far.paid).cards()
    }

    pub fn forfeit(&self, so_far: &Partial, index: usize, worth: Num) -> Partial {
        let (mut next, card) = (so_far.clone(), &self.cards[index]);
        next.forfeits.push((index, worth));
        next.forfeited |= 1 << index;
        next.gone |= 1 << index | card.aboard;
        next.paid = next.paid + worth;
        if card.pays_attrition {
            next.against_attrition = next.against_attrition + worth;
        }
        next
    }

    /// Every way to pay from which no forfeit can be dropped without more Force being lost, the
    /// fewest forfeits first. `value` gives a card's forfeit once some cards are gone. `None` if
    /// there are too many to search.
    pub fn minimal_ways(&self, mut value: impl FnMut(usize, Set) -> Num) -> Option<Vec<Way>> {
        if self.cards.len() > MOST_CARDS {
            return None;
        }
        let mut best: BTreeMap<(u32, Set), Way> = BTreeMap::new();
        let (mut seen, mut open) = (HashSet::new(), vec![Partial::default()]);
        while let Some(so_far) = open.pop() {
            if self.may_stop(&so_far) {
                let force = self.force(&so_far);
                let key = (so_far.forfeited.count_ones(), so_far.forfeited);
                if best.get(&key).is_none_or(|way| force < way.force) {
                    let forfeits = so_far.forfeits.clone();
                    best.insert(key, Way { forfeits, force });
                }
            }
            let owing = self.is_owing(&so_far);
            for (index, card) in self.left(so_far.gone) {
                let in_turn = card.twin.is_none_or(|twin| so_far.gone & 1 << twin != 0);
                if !(in_turn && (owing || card.hit)) {
                    continue;
                }
                let next = self.forfeit(&so_far, index, value(index, so_far.gone));
                if seen.insert((next.forfeited, next.paid)) {
                    open.push(next);
                }
            }
            if seen.len() > MOST_STATES {
                return None;
            }
        }
        let mut minimal: Vec<(Set, Way)> = Vec::new();
        for ((_, set), way) in best {
            let beats = |(less, other): &(Set, Way)| less & !set == 0 && other.force <= way.force;
            if !minimal.iter().any(beats) {
                minimal.push((set, way));
            }
        }
        Some(minimal.into_iter().map(|(_, way)| way).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A card: its forfeit, whether it is hit and immune, what carries it, and a card whose
    /// company is worth 2 more to it.
    type Spec = (i64, bool, bool, Option<usize>, Option<usize>);

    /// The damage segment played out one action at a time, as the rules word it.
    #[derive(Clone)]
    struct Segment<'a> {
        cards: &'a [Spec],
        left: BTreeSet<usize>,
        damage: i64,
        attrition: i64,
        forfeited: BTreeSet<usize>,
        force: usize,
    }

    impl Segment<'_> {
        fn may_pass(&self) -> bool {
            let mut left = self.left.iter().map(|&card| self.cards[card]);
            self.damage <= 0
                && !left.any(|(_, hit, immune, ..)| hit || !immune && self.attrition > 0)
        }

        fn forfeit(&self, card: usize) -> Option<Self> {
            let (printed, hit, _, _, friend) = *self.cards.get(card)?;
            if !self.left.contains(&card) || !(hit || self.damage > 0 || self.attrition > 0) {
                return None;
            }
            let worth = printed + 2 * i64::from(friend.is_some_and(|it| self.left.contains(&it)));
            let mut next = self.clone();
            next.left
                .retain(|&other| other != card && !rides(self.cards, other, card));
            next.forfeited.insert(card);
            (next.damage, next.attrition) = (self.damage - worth, self.attrition - worth);
            Some(next)
        }

        fn lose(&self) -> Option<Self> {
            (self.damage > 0).then(|| Self {
                damage: self.damage - 1,
                force: self.force + 1,
                ..self.clone()
            })
        }

        fn endings(&self, found: &mut BTreeSet<(BTreeSet<usize>, usize)>) {
            if self.may_pass() {
                found.insert((self.forfeited.clone(), self.force));
            }
            let forfeits = self.left.iter().filter_map(|&card| self.forfeit(card));
            forfeits
                .chain(self.lose())
                .for_each(|next| next.endings(found));
        }
    }

    fn rides(cards: &[Spec], card: usize, on: usize) -> bool {
        cards[card]
            .3
            .is_some_and(|host| host == on || rides(cards, host, on))
    }

    fn specs() -> impl Strategy<Value = Vec<Spec>> {
        let other = || proptest::option::weighted(0.4, 0..5_usize);
        let card = (
            0..6_i64,
            prop::bool::weighted(0.25),
            any::<bool>(),
            other(),
            other(),
        );
        prop::collection::vec(card, 0..=5).prop_map(|mut cards| {
            let count = cards.len();
            for (index, card) in cards.iter_mut().enumerate() {
                card.3 = card.3.filter(|&host| host < index);
                card.4 = card.4.filter(|&friend| friend < count && friend != index);
            }
            cards
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(8),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_ways_are_those_of_a_brute_force_search(
            cards in specs(), damage in 0..7_i64, attrition in 0..9_i64,
        ) {
            let start = Segment {
                cards: &cards,
                left: (0..cards.len()).collect(),
                damage,
                attrition,
                forfeited: BTreeSet::new(),
                force: 0,
            };
            let mut all = BTreeSet::new();
            start.endings(&mut all);
            let minimal: BTreeSet<_> = (all.iter())
                .filter(|a| !all.iter().any(|b| b != *a && b.0.is_subset(&a.0) && b.1 <= a.1))
                .cloned()
                .collect();

            let debtor = |(index, card): (usize, &Spec)| Debtor {
                hit: card.1,
                spared: card.2,
                pays_attrition: true,
                aboard: (0..cards.len()).filter(|&it| rides(&cards, it, index)).map(|it| 1 << it).sum(),
                twin: None,
            };
            let debt = Debt {
                cards: cards.iter().enumerate().map(debtor).collect(),
                damage: Num::whole(damage),
                attrition: Num::whole(attrition),
            };
            let value = |index: usize, gone: Set| {
                let (printed, .., friend) = cards[index];
                Num::whole(printed + 2 * i64::from(friend.is_some_and(|it| gone & 1 << it == 0)))
            };
            let mut listed = BTreeSet::new();
            for way in debt.minimal_ways(value).unwrap() {
                let mut forfeits = way.forfeits.iter();
                let paid = forfeits.try_fold(start.clone(), |now, (card, _)| now.forfeit(*card));
                let paid = paid.and_then(|paid| (0..way.force).try_fold(paid, |now, _| now.lose()));
                let paid = paid.filter(Segment::may_pass);
                prop_assert!(paid.is_some(), "{way:?} cannot be played in its order");
                listed.extend(paid.map(|paid| (paid.forfeited, paid.force)));
            }
            prop_assert_eq!(listed, minimal);
        }
    }

    #[test]
    fn copies_of_a_card_make_one_way() {
        let trooper = |twin| Debtor {
            hit: false,
            spared: false,
            pays_attrition: true,
            aboard: 0,
            twin,
        };
        let debt = Debt {
            cards: vec![trooper(None), trooper(Some(0)), trooper(Some(1))],
            damage: Num::ZERO,
            attrition: Num::whole(3),
        };
        let two = Num::whole(2);
        let way = Way {
            forfeits: vec![(0, two), (1, two)],
            force: 0,
        };
        assert_eq!(debt.minimal_ways(|_, _| two), Some(vec![way]));
    }
}
