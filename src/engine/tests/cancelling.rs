use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::ToyGame;
use crate::engine::{self, Failure, Reader};
use crate::record;

#[test]
fn long_work_stops_once_it_is_cancelled_and_later_work_does_not() {
    let text = "A play Plain\nresolve";
    let (played, record) = (ToyGame::new(text), record::parse(text).unwrap());
    let (game, editions) = (&played.game, &played.table.catalogue);
    let stored = game.encode(2);
    let bodies = Vec::from_iter(stored.iter().map(|entry| &entry.body[..]));
    let fresh = || engine::start(played.table.rules, &record, None, editions).unwrap();
    let outcomes = || {
        [
            game.options(&played.here()).map(drop),
            game.secret_bodies(Reader::Spectator).map(drop),
            fresh().absorb(&bodies, editions),
            fresh().recheck(&bodies, editions).map(drop),
            engine::play_lines(fresh().as_mut(), &record, editions),
        ]
    };
    let cancelled = engine::cancellable(&Arc::new(AtomicBool::new(true)), outcomes);
    for (stopped, later) in cancelled.into_iter().zip(outcomes()) {
        assert!(matches!(stopped, Err(Failure::Cancelled)), "{stopped:?}");
        later.unwrap();
    }
}
