//! Where cards might move.

use itertools::Itertools;

use super::list::List;
use crate::engine::PieceId;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Role};

impl<'a, 'e: 'a> List<'_, 'a, 'e> {
    /// Every move of the seat's cards that pass a test.
    pub fn movements(&mut self, is_mover: impl Fn(PieceId) -> bool) {
        let b = self.b;
        let moves =
            |id| b.face(id).fights() || b.face(id).kind == Kind::Creature || b.is_mobile_system(id);
        for id in b
            .cards()
            .filter(|&id| b.owner(id) == self.seat && moves(id) && is_mover(id))
            .collect_vec()
        {
            self.journeys(id, u32::from(!b.is(id, Mark::Moved)));
        }
    }

    /// Simulated players try only the nearer places, and seldom go aboard.
    pub fn journeys(&mut self, id: PieceId, weight: u32) {
        let b = self.b;
        let (face, here) = (b.face(id), b.location(id));
        for to in b.locations() {
            let is_space = !b.face(to).has("site");
            let is_near = match here {
                _ if face.kind == Kind::Starship || face.kind == Kind::Location => is_space,
                Some(here) if b.face(here).has("docking bay") && b.face(to).has("docking bay") => {
                    true
                }
                here => !is_space && here.is_some_and(|it| b.is_related(it, to)),
            };
            if face.kind != Kind::Location || is_space {
                self.journey(id, to, weight * u32::from(is_near));
            }
        }
        for craft in self
            .forces()
            .into_iter()
            .filter(|&it| face.fights() && b.face(it).is_craft())
        {
            let is_near = face.kind == Kind::Character && b.location(craft) == here;
            self.journey(id, craft, weight * u32::from(is_near));
        }
        if let Some((craft, now)) = b.place(id).parent().zip(b.place(id).role()) {
            for role in [Role::Pilot, Role::Driver, Role::Passenger]
                .into_iter()
                .filter(|&it| it != now)
            {
                self.add(
                    format_args!("move {} to={} as={role}", self.named(id), self.named(craft)),
                    0,
                );
            }
        }
    }

    pub fn journey(&mut self, id: PieceId, to: PieceId, weight: u32) {
        if to != id && Some(to) != self.b.place(id).parent() {
            self.add(
                format_args!("move {} to={}", self.named(id), self.named(to)),
                weight,
            );
        }
    }
}
