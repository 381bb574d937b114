//! Whether the moment for a card's action has come.

use crate::ability::{Formulas, Limit, Trigger, Whose};
use crate::engine::{PieceId, Seat};
use crate::games::swccg::board::Board;
use crate::games::swccg::table::{Action, Invocation, Stage, Use};
use crate::games::swccg::vocabulary::{Script, Timing};

/// Whether it answers what has just happened.
pub fn responds(b: &Board, script: &Script) -> bool {
    b.just()
        .is_some_and(|(happening, _)| script.just.contains(&happening))
}

/// When it may be taken as an action of its own, if ever.
pub fn timing(script: &Script) -> Option<Timing> {
    match script.on {
        Trigger::Fire => Some(Timing::Weapons),
        _ => script.own_timing(Timing::Usual),
    }
}

/// Whether it is a turn in which the ability works.
pub fn is_its_turn(b: &Board, seat: Seat, script: &Script) -> bool {
    let is_tied = matches!(script.timing, Some(Timing::Phase(_)))
        || matches!(script.on, Trigger::StartOfTurn | Trigger::EndOfTurn);
    let usual = if is_tied { Whose::Yours } else { Whose::Any };
    script.turns.unwrap_or(usual).includes(seat, b.table.active)
}

/// Whether a seat could take the action now. Its own phases may still be to come.
pub fn is_open(b: &Board, seat: Seat, script: &Script) -> bool {
    let stage = b.table.fight().map(|battle| battle.stage);
    let is_timely = |timing| match timing {
        Timing::Weapons => stage == Some(Stage::Weapons),
        Timing::Damage => stage == Some(Stage::Damage),
        Timing::Usual => stage.is_none_or(|stage| stage == Stage::Weapons),
        Timing::Phase(phase) if seat == b.table.active => stage.is_none() && b.table.phase <= phase,
        Timing::Phase(phase) => stage.is_none() && b.table.phase == phase,
    };
    is_its_turn(b, seat, script)
        && (responds(b, script)
            || b.table.stack.is_empty() && timing(script).is_some_and(is_timely))
}

/// When the action is taken, in words.
pub fn described(script: &Script) -> String {
    let after = script.just.iter().map(|it| format!("just after {it}"));
    let moments = timing(script)
        .map(|it| it.to_string())
        .into_iter()
        .chain(after);
    let turn = match script.turns {
        Some(Whose::Opponents) => ", in the opponent's turn",
        Some(Whose::Yours) => ", in its owner's turn",
        None if matches!(script.timing, Some(Timing::Phase(_))) => ", in its owner's turn",
        _ => "",
    };
    itertools::join(moments, ", or ") + turn
}

/// Whether the action has been taken as often as its limit allows. The copies of a unique card
/// share the count.
pub fn is_spent(b: &Board, action: Action, script: &Script) -> bool {
    let (table, face) = (b.table, b.face(action.card));
    let is_same = |id: PieceId| {
        id == action.card
            || face.facts.copies == Some(1)
                && b.owner(id) == action.seat
                && b.face(id).key == face.key
    };
    script.limit.is_some_and(|limit| {
        let counts = |it: &&Use| match limit {
            Limit::PerBattle => (it.battle, it.turn) == (table.battles, table.turn),
            Limit::EachTurn | Limit::EveryTurn => it.turn == table.turn,
            Limit::PerTarget => it.target == action.target,
            Limit::PerGame => true,
        };
        let uses = table.uses.iter().filter(|it| it.ability == action.ability);
        uses.filter(counts).filter(|it| is_same(it.card)).count() >= script.uses
    })
}

/// The action as it would begin now.
pub fn invocation(b: &Board, action: Action, script: &Script) -> Invocation {
    let about = b.just().filter(|_| responds(b, script));
    Invocation::new(action, about.map(|(_, about)| about))
}

/// Whether its target and its condition are not known to fail.
pub fn may_fit(b: &Board, action: Action, script: &Script) -> bool {
    let invocation = invocation(b, action, script);
    let scope = b.scope_of(&invocation);
    let aim = script.target.as_ref().zip(action.target);
    aim.is_none_or(|(selection, id)| b.can_be_aimed_at(scope, selection, id) != Ok(false))
        && scope.holds(script.when.as_ref()) != Ok(false)
}

/// One of a card's abilities, with no target yet.
pub fn action_of(b: &Board, card: PieceId, script: &Script) -> Action {
    Action {
        seat: b.player(card, script),
        card,
        ability: script.id,
        target: None,
        to: None,
    }
}

/// The action with each target that may fit.
pub fn with_targets(b: &Board, action: Action, script: &Script) -> Vec<Action> {
    let invocation = invocation(b, action, script);
    let targets: Vec<_> = match &script.target {
        Some(selection) => {
            let pool = b
                .pool(b.scope_of(&invocation), selection)
                .unwrap_or_default();
            pool.into_iter().map(Some).collect()
        }
        None => vec![None],
    };
    let actions = targets
        .into_iter()
        .map(|target| Action { target, ..action });
    actions
        .filter(|&action| may_fit(b, action, script))
        .collect()
}

/// The actions of cards on the table whose moment has come, each with every target that fits.
/// Whether one is in doubt is for whoever takes it to find.
pub fn ready_actions(b: &Board) -> Vec<Action> {
    let mut ready = Vec::new();
    b.cx.doubts_of(|| {
        for card in b.cards() {
            for script in b
                .face(card)
                .on(Trigger::Use)
                .chain(b.face(card).on(Trigger::Fire))
            {
                let action = action_of(b, card, script);
                if is_open(b, action.seat, script) && !b.is_canceled(card) {
                    let each = with_targets(b, action, script).into_iter();
                    ready.extend(each.filter(|&it| !is_spent(b, it, script)));
                }
            }
        }
    });
    ready
}

/// Whether a card on the table has a response to what has just happened.
pub fn can_respond(b: &Board) -> bool {
    (ready_actions(b).into_iter()).any(|action| b.script(action).is_some_and(|it| responds(b, it)))
}
