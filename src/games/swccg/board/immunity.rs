//! A card's immunity to other cards.

use super::{Board, Query};
use crate::ability::{Changes, Formulas};
use crate::engine::{Gap, PieceId};
use crate::games::swccg::phrase::{holds_phrase, title_key};
use crate::games::swccg::table::Bindings;
use crate::games::swccg::vocabulary::{Deed, Script, Standing};

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// Whether the card `source` can neither target nor change a card, wherever that one is.
    pub fn is_immune_to(&self, id: PieceId, source: PieceId) -> bool {
        let forbidden = || self.forbidder(Deed::BeAffected, self.of(id).with(source));
        id != source
            && (self.has_own_immunity(id, source)
                || self.effects().has(Changes::Forbidden(Deed::BeAffected))
                    && self.or_broken(forbidden().map(|it| it.is_some())))
    }

    /// Whether a card's own `immune-to` names the other card, and is in force.
    pub(super) fn has_own_immunity(&self, id: PieceId, source: PieceId) -> bool {
        self.is_immune_by_own_text(id, |title| self.face(source).has_title(&title_key(title)))
    }

    /// Whether a card is now immune to any card with this title.
    pub(super) fn is_immune_to_title(&self, id: PieceId, title: &str) -> Result<bool, Gap> {
        title.clone_into(&mut self.supposed.borrow_mut());
        let query = Query {
            is_other_supposed: true,
            ..self.of(id)
        };
        Ok(self.is_immune_by_own_text(id, |it| title_key(it) == title)
            || self.forbidder(Deed::BeAffected, query)?.is_some()
            || self.is_always_immune(id, title)? && !self.is_canceled(id))
    }

    fn is_immune_by_own_text(&self, id: PieceId, is_named: impl Fn(&str) -> bool) -> bool {
        let mut lasting = self.table.lasting.iter().filter(|it| it.source == id);
        if lasting.any(|it| matches!(it.effect.standing(), Standing::ImmuneTo(it) if is_named(it)))
        {
            return true;
        }
        let mut scripts = self.face(id).immunities(&is_named).peekable();
        if scripts.peek().is_none() {
            return false;
        }
        // The other card cannot cancel the immunity, nor change what the immunity turns on.
        if self.is_testing_immunity.replace(true) {
            return true;
        }
        let holds = |script: &Script| {
            let bound = Bindings::new(self.player(id, script));
            self.or_broken(self.scope(id, &bound).holds(script.when.as_ref()))
        };
        let is_immune =
            scripts.any(holds) && !(self.place(id).is_in_play() && self.is_canceled(id));
        self.is_testing_immunity.set(false);
        is_immune
    }

    /// Whether its own text makes a card immune to this title under no condition.
    pub(super) fn is_always_immune(&self, id: PieceId, title: &str) -> Result<bool, Gap> {
        let face = self.face(id);
        if (face.immunities(|it| title_key(it) == title)).any(|it| it.when.is_none()) {
            return Ok(true);
        }
        let could_say_so = |text: &str| {
            let text = crate::cards::key(text);
            holds_phrase(&text, "immune") && holds_phrase(&text, title)
        };
        match face.text.unread.iter().any(|it| could_say_so(&it.text)) {
            true => Err(self.unread_in(id, "whether it is always immune")),
            false => Ok(false),
        }
    }
}
