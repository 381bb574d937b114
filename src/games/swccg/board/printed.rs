//! What a card says of itself, for the cards that search or compare by that.

use super::Board;
use crate::ability::Trigger;
use crate::engine::{Gap, PieceId};
use crate::games::swccg::number::Num;
use crate::games::swccg::phrase::holds_phrase;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::Bindings;
use crate::games::swccg::vocabulary::Script;

impl<'a, 'e: 'a> Board<'a, 'e> {
    pub(super) fn unread_in(&self, id: PieceId, question: &str) -> Gap {
        let title = self.title(id);
        Gap::judge(format!(
            "Text of {title} that gavel does not read says {question}."
        ))
    }

    /// A card's ways to deploy, unless the sentence that gives them is unread.
    fn ways_to_deploy(&self, id: PieceId) -> Result<impl Iterator<Item = &'e Script>, Gap> {
        let face = self.face(id);
        let needs_one = matches!(face.kind, Kind::Effect | Kind::Weapon | Kind::Device);
        let mut unread = face.text.unread.iter().map(|it| it.text.to_lowercase());
        let is_unread = face.on(Trigger::Deploy).next().is_none()
            && needs_one
            && unread.any(|it| holds_phrase(&it, "deploy"));
        match is_unread {
            true => Err(self.unread_in(id, "how it deploys")),
            false => Ok(face.on(Trigger::Deploy)),
        }
    }

    /// Whether it has a way to deploy on another card, or else one to deploy on the table.
    pub(super) fn deploys_on_a_card(&self, id: PieceId, on_card: bool) -> Result<bool, Gap> {
        Ok((self.ways_to_deploy(id)?).any(|it| it.target.is_some() == on_card))
    }

    /// Whether it asks no Force, nor anything else, for some way to deploy.
    pub(super) fn has_no_price(&self, id: PieceId) -> Result<bool, Gap> {
        let mut ways = self.ways_to_deploy(id)?.peekable();
        Ok(ways.peek().is_none() || ways.any(|it| it.costs.is_empty()))
    }

    /// The number in its deploy box, or the least Force that its text asks.
    pub(super) fn printed_cost(&self, id: PieceId) -> Result<Num, Gap> {
        let (face, bound) = (self.face(id), Bindings::new(self.owner(id)));
        match face.facts.deploy {
            Some(cost) => Ok(cost),
            None if face.fights() => Board::trying(self.cx, self.table, id)
                .deploy_cost(id)
                .value(),
            None => {
                let costs = self
                    .ways_to_deploy(id)?
                    .map(|it| self.force_cost(id, it, &bound));
                let costs: Vec<_> = costs.collect::<Result<_, _>>()?;
                Ok(costs.into_iter().min().unwrap_or_default())
            }
        }
    }

    pub fn printed_destiny(&self, id: PieceId) -> Result<Num, Gap> {
        match self.face(id).facts.destiny[..] {
            [] => Ok(Num::ZERO),
            [number] => Ok(number),
            _ => Err(Gap::judge(format!(
                "The owner of {} chooses its destiny number.",
                self.title(id)
            ))),
        }
    }

    /// The number of a Hoth marker site, or 0.
    pub fn marker(&self, location: PieceId) -> usize {
        self.face(location).facts.marker.into()
    }
}
