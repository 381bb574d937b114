//! Cards' own actions, responses, and the answers to a script that waits.

use itertools::Itertools;

use super::list::List;
use crate::ability::{Op, Trigger};
use crate::engine::{Candidate, PieceId, Seat};
use crate::games::swccg::board::Board;
use crate::games::swccg::deck;
use crate::games::swccg::event::Event;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::rules;
use crate::games::swccg::table::{Action, Ask, Invocation, Place, Step};
use crate::games::swccg::vocabulary::{Act, OwnAct, Script, Timing};
use crate::record::quote;

/// The ways to answer a script that waits for a word or for cards. Of several cards, only runs of
/// neighbours are offered.
pub fn answers(b: &Board) -> Vec<Candidate> {
    let (by, replies) = match (b.table.asked(), rules::selectable(b)) {
        (Some(Ask::Word { by, words }), _) => (
            Some(*by),
            words.iter().map(|it| (quote(it).to_string(), 1)).collect(),
        ),
        (Some(Ask::Cards { by }), Some(left)) => {
            let list = List::new(b, by.unwrap_or(b.table.active));
            let name = |&id: &PieceId| match b.pile_in_question() {
                Some(_) => quote(b.title(id)).to_string(),
                None => list.named(id),
            };
            let most = left.count.min(left.among.len());
            let runs = [most, 1]
                .into_iter()
                .dedup()
                .filter(|_| most > 0)
                .flat_map(|it| left.among.windows(it));
            let runs = runs.map(|run| (run.iter().map(name).join(" "), 4)).unique();
            (*by, runs.chain([("none".to_owned(), 1)]).collect())
        }
        (Some(Ask::Cards { by }), None) => (*by, vec![("none".to_owned(), 1)]),
        _ => return Vec::new(),
    };
    let by = by.map_or("chance".to_owned(), |seat| quote(b.name(seat)).to_string());
    let line = |(reply, weight)| Candidate::new(format!("{by} choose {reply}"), weight);
    replies.into_iter().map(line).collect()
}

/// Either seat's responses to what has happened without a window, which cards in hand can still make.
pub fn late_responses(b: &Board) -> Vec<Candidate> {
    let mut found = Vec::new();
    for ((at, missed), seat) in b
        .table
        .missed
        .iter()
        .enumerate()
        .cartesian_product(Seat::BOTH)
    {
        let Step::Just(happening, card) = missed.window.step else {
            continue;
        };
        let hand = b
            .table
            .pile(seat, Zone::Hand)
            .slots
            .iter()
            .flatten()
            .copied();
        let gone = card.filter(|&id| {
            b.owner(id) == seat && b.place(id) != Place::Hidden && !b.place(id).is_in_play()
        });
        let is_one = |it: &Script| {
            matches!(it.on, Trigger::Play | Trigger::Deploy | Trigger::Use)
                && rules::answers(it, happening)
        };
        if !hand
            .chain(gone)
            .any(|id| b.face(id).text.scripts.iter().any(is_one))
        {
            continue;
        }
        let table =
            b.cx.preview(b.table, |play| play.emit(Event::Reopened { at, seat }));
        let then = Board::new(b.cx, &table);
        let mut list = List::new(&then, seat);
        list.actions();
        found.append(&mut list.found);
    }
    found
}

impl<'a, 'e: 'a> List<'_, 'a, 'e> {
    /// The actions whose moment has come, and the Interrupts that gavel does not read in full.
    pub fn actions(&mut self) {
        let (b, seat) = (self.b, self.seat);
        for action in rules::ready_actions(b)
            .into_iter()
            .filter(|it| it.seat == seat)
        {
            self.action(action);
        }
        self.deployments_out_of_phase();
        for id in self.titles_in(Zone::Hand) {
            let face = b.face(id);
            if face.kind == Kind::Interrupt
                && face.on(Trigger::Play).next().is_none()
                && !face.text.unread.is_empty()
            {
                self.add(format_args!("play {}", self.held(id)), 0);
            }
        }
    }

    /// Simulated players leave an action of a later phase until then.
    pub fn action(&mut self, action: Action) {
        let b = self.b;
        let Some(script) = b.script(action) else {
            return;
        };
        let is_in_range = |id| b.location(id) == b.location(action.card) || b.is_battling(id);
        if script.on == Trigger::Fire
            && !action
                .target
                .is_some_and(|id| b.owner(id) != self.seat && is_in_range(id))
        {
            return;
        }
        let mut line = match script.on {
            Trigger::Fire => format!("fire {}", self.named(action.card)),
            Trigger::Play => format!("play {}", self.held(action.card)),
            _ => format!("use {}", self.named(action.card)),
        };
        line.extend(
            action
                .target
                .map(|id| format!(" target={}", self.named(id))),
        );
        line.extend(self.which(action.card, script));
        let is_early = matches!(script.timing, Some(Timing::Phase(it)) if it != b.table.phase)
            && b.table.stack.is_empty();
        let weight = match script.on {
            _ if is_early => 0,
            _ if script.on == Trigger::Fire || !b.table.stack.is_empty() => 10,
            _ => 2,
        };
        let Some(selection) = &script.to else {
            return self.add(format_args!("{line}"), weight);
        };
        let invocation = Invocation::new(action, None);
        let scope = b.scope_of(&invocation);
        for to in b.pool(scope, selection).unwrap_or_default() {
            if b.admits(scope, selection, to) != Ok(false) {
                self.add(format_args!("{line} to={}", self.named(to)), weight.min(1));
            }
        }
    }

    /// The key that picks an action, where its card has or may have others of the kind.
    fn which(&self, card: PieceId, script: &Script) -> Option<String> {
        let (b, face) = (self.b, self.b.face(card));
        let kind = |it: &Script| {
            if it.on == Trigger::During {
                Trigger::Use
            } else {
                it.on
            }
        };
        let own = (face.text.scripts.iter()).filter(|it| {
            kind(it) == kind(script) && (b.player(card, it) == self.seat || it.anyone)
        });
        let is_alone =
            own.clone().count() == 1 && (face.text.unread.is_empty() || script.on == Trigger::Fire);
        let is_numbered = script.on == Trigger::Play || b.place(card).is_in_play();
        match &script.mode {
            _ if is_alone || script.on == Trigger::Whenever => None,
            Some(mode) if own.clone().filter(|it| it.mode == script.mode).count() == 1 => {
                Some(format!(" mode={}", quote(mode)))
            }
            _ => (own
                .clone()
                .position(|it| it.id == script.id)
                .filter(|_| is_numbered))
            .map(|at| format!(" ability={}", at + 1)),
        }
    }

    /// The moves that a waiting script offers.
    pub fn offered(&mut self) {
        let b = self.b;
        let Some((of, offer)) = b.offer_in_question() else {
            return;
        };
        let Some(Op::Act(Act::Own(act))) = b.script(of.action()).and_then(|it| it.ops.get(of.step))
        else {
            return;
        };
        let (scope, selection) = (b.scope_of(of), &offer.selection);
        let mut pool = b.pool(scope, selection).unwrap_or_default();
        let hand = self.titles_in(Zone::Hand);
        if matches!(act, OwnAct::Deploy(_) | OwnAct::Play(_)) {
            pool.retain(|&id| !b.place(id).is_in_play());
            pool.extend(&hand);
            pool.retain(|&id| {
                b.place(id) != Place::In(Zone::Hand)
                    || rules::offered_places(offer).contains(&b.place(id))
            });
            pool = pool.into_iter().unique_by(|&id| b.title(id)).collect();
        }
        let fitting = pool
            .iter()
            .copied()
            .filter(|&id| b.admits(scope, selection, id) != Ok(false));
        for id in fitting.collect_vec() {
            match act {
                OwnAct::Deploy(_) if offer.terms.with.is_some() => self.with_a_partner(id, &pool),
                OwnAct::Deploy(_) => self.deployments(id, &hand, None, 8),
                OwnAct::Move(_) => self.journeys(id, 4),
                OwnAct::Fire(_) => self.uses_of(b, id, Trigger::Fire),
                _ if b.face(id).has("defensive shield") => {
                    self.add(format_args!("play {}", self.held(id)), 8)
                }
                _ => {
                    let table = b.cx.preview(b.table, |play| play.emit(Event::StepClosed));
                    self.uses_of(&Board::new(b.cx, &table), id, Trigger::Play);
                }
            }
        }
        // A player whose list names no shields may have any.
        if matches!(act, OwnAct::Play(_))
            && pool.is_empty()
            && rules::offered_places(offer).contains(&Place::Outside)
        {
            for title in deck::shield_titles(b.cx, self.seat) {
                self.add(format_args!("play {}", quote(title)), 8);
            }
        }
    }

    /// A card that must deploy together with a pilot or a craft.
    fn with_a_partner(&mut self, id: PieceId, others: &[PieceId]) {
        let b = self.b;
        match b.face(id).is_craft() {
            true => self.deployments(id, others, None, 8),
            false => (others.iter().filter(|&&it| b.face(it).is_craft()))
                .for_each(|&craft| self.deployments(craft, &[id], None, 2)),
        }
    }

    /// A card's actions of one kind, as they would be taken on this board.
    fn uses_of(&mut self, b: &Board<'_, 'e>, card: PieceId, on: Trigger) {
        let mut list = List::new(b, self.seat);
        for script in b.face(card).on(on) {
            let action = Action {
                seat: self.seat,
                ..rules::action_of(b, card, script)
            };
            (rules::with_targets(b, action, script).into_iter()).for_each(|it| list.action(it));
        }
        self.found.append(&mut list.found);
    }
}
