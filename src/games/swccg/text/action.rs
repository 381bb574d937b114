//! Actions that a player may choose: "may ..." on a card in play, and Interrupts.

use super::clause::TARGET;
use super::code::{ME, all, bind, some};
use super::draft::{Amount, Draft, Effect, Span, Window};
use super::parser::Parser;
use crate::ability::Trigger;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::{Figure, Happening, Phase};

const ONCE: [(&str, (Span, Window)); 5] = [
    (
        "once per|during|each battle ,?",
        (Span::Battle, Window::Weapons),
    ),
    (
        "once during your|each_of_your control phases|phase ,?",
        (Span::Turn, Window::Phase(Phase::Control)),
    ),
    ("once per|each turn ,?", (Span::Turn, Window::Any)),
    ("once per game ,?", (Span::Game, Window::Any)),
    ("during battle ,?", (Span::Battle, Window::Weapons)),
];

const UNTIL: [(&str, Span); 3] = [
    (
        "for|until the? remainder|rest|end of this|the? turn",
        Span::Turn,
    ),
    ("for the? remainder|rest of this|the? battle", Span::Battle),
    ("until the? end of your next turn", Span::NextTurn),
];

impl Parser<'_> {
    /// "Once per battle, may use 1 Force to ...".
    pub fn option(&mut self) -> Option<Vec<Draft>> {
        let limit = self.choose(&ONCE);
        let condition = self.attempt(|p| p.condition().filter(|_| p.card.fights() && p.skip(",")));
        self.say("you? may")?;
        let mut action = Draft {
            on: Trigger::Use,
            ..Draft::default()
        };
        action.when.extend(condition.map(|it| bind(&it, "self")));
        action.cost = self.price();
        let mut sacrifice = self.attempt(Self::sacrifice);
        let (once, window) = limit.unwrap_or((Span::Battle, Window::Weapons));
        (action.once, action.window) = (Some(once), window);
        if limit.is_some() && sacrifice.is_none() && self.skip("retrieve") {
            action.effects.push(Effect::retrieve(self.number()?));
            return self.say("Force").map(|()| vec![action]);
        }
        if sacrifice.is_none() && self.attempt(|p| p.response(&mut action)).is_some() {
            return Some(vec![action]);
        }
        if !self.is_located() {
            return None;
        }
        self.result_of(&mut action)?;
        let in_battle = action.is_for_side() || action.until == Span::Battle;
        if in_battle && matches!(window, Window::Phase(_)) {
            return None;
        } else if in_battle || self.in_battle || limit.is_some() && window == Window::Weapons {
            action.window = Window::Weapons;
            action.when.push("self.battling".to_owned());
        } else if limit.is_none() {
            (action.window, action.once) = (Window::Any, None);
        }
        let hurt = self.skip("; this A-wing|starfighter|starship is hit");
        action.price = sacrifice.take_if(|it| *it == Effect::lose_top_force());
        action.effects.extend(
            sacrifice
                .into_iter()
                .chain(hurt.then_some(Effect::hit("self"))),
        );
        Some(vec![action])
    }

    pub fn until(&mut self) -> Option<Span> {
        self.choose(&UNTIL)
    }

    /// A cost that is not Force from the Force Pile.
    fn sacrifice(&mut self) -> Option<Effect> {
        if self.skip("lose top card of Force Pile to") {
            return Some(Effect::lose_top_force());
        }
        let placed = self.say("place").and_then(|()| self.bare_noun())?;
        (placed.code() == ME && self.skip("in Used Pile to")).then_some(Effect::self_to_used())
    }

    pub fn price(&mut self) -> Option<Amount> {
        self.attempt(|p| {
            let cost = p.say("use").and_then(|()| p.number())?;
            p.say("Force to").map(|()| Amount::Fixed(cost))
        })
    }

    fn response(&mut self, action: &mut Draft) -> Option<()> {
        if self.is_located() && self.skip("add") {
            let by = Amount::Fixed(self.number()?);
            self.say("to Force drain where present")?;
            action.effects = vec![Effect::Add(Figure::DrainSize, by)];
            (action.window, action.until) = (Window::After(Happening::Draining), Span::Turn);
            action.once = Some(Span::Turn);
            action.when.push(
                "action.player == you && self.present && self.location == action.card".to_owned(),
            );
            return Some(());
        }
        self.say("cancel")?;
        let redraw = self.skip("and re-draw|redraw");
        self.say("one|a?");
        let whose = self.choose(&[
            ("your", "action.player == you"),
            ("opponent's", "action.player != you"),
        ])?;
        let early = self.skip("just drawn");
        let kind = self.choose(&[
            ("weapon or battle", "(weapon_destiny || battle_destiny)"),
            ("battle", "battle_destiny"),
            ("weapon", "weapon_destiny"),
        ]);
        self.say("destiny")?;
        let here = (early || self.skip("just drawn")).then(|| self.skip("here"))?;
        if !self.card.fights() || !(here || action.once == Some(Span::Battle)) {
            return None;
        }
        action.effects = vec![Effect::cancel_destiny(redraw)];
        action.window = Window::After(Happening::Drawn);
        action
            .when
            .push(all(["self.battling", whose, kind.unwrap_or_default()]));
        Some(())
    }

    /// The one card that an action chooses, if it says "a" or "one" or gives a name.
    fn chosen_card(&mut self, action: &mut Draft) -> Option<()> {
        self.say("one?");
        let noun = self.noun().filter(|it| !it.conjoined)?;
        let in_battle = action.window == Window::Weapons && !noun.placed;
        action.target = Some(all([
            noun.code().as_str(),
            if in_battle { "$.battling" } else { "" },
        ]));
        self.targeted = true;
        Some(())
    }

    /// What the action does, and for how long.
    fn result_of(&mut self, action: &mut Draft) -> Option<()> {
        let mut early = self.attempt(|p| p.choose(&UNTIL).filter(|_| p.skip(",")));
        let drafts = if self.skip("target|select") {
            self.chosen_card(action)?;
            if self.skip("to") {
                self.predicate(TARGET)?
            } else {
                self.say(";|.")?;
                early = early.or_else(|| self.attempt(|p| p.until().filter(|_| p.skip(","))));
                self.clauses()?
            }
        } else if self
            .attempt(|p| {
                p.say("cancel the? immunity to attrition of")
                    .filter(|()| p.sees("a|an|one|any"))
            })
            .is_some()
        {
            self.chosen_card(action)?;
            vec![Draft::new(Effect::LOSE_IMMUNITY, Some(TARGET))]
        } else if self
            .attempt(|p| p.say("make").filter(|()| p.sees("a|an|one|your")))
            .is_some()
        {
            self.chosen_card(action)?;
            let mut drafts = self.predicate(TARGET)?;
            drafts.extend(
                self.attempt(|p| p.say("and").and_then(|()| p.predicate(TARGET)))
                    .into_iter()
                    .flatten(),
            );
            drafts
        } else {
            self.singular = false;
            let mut drafts = self.clauses()?;
            if self.singular {
                action.target = Some(
                    itertools::Itertools::all_equal_value(
                        &mut drafts.iter().map(|it| it.to.clone()),
                    )
                    .ok()??,
                );
                drafts
                    .iter_mut()
                    .for_each(|it| it.to = Some(TARGET.to_owned()));
            }
            drafts
        };
        let until = early.or_else(|| self.choose(&UNTIL));
        let in_battle = action.window == Window::Weapons || drafts.iter().all(Draft::is_for_side);
        action.until = until.or(in_battle.then_some(Span::Battle))?;
        merge(action, drafts)
    }

    /// One function of an Interrupt, all of whose sentences are given.
    pub fn interrupt(&mut self, sentences: &[&'_ str]) -> Option<Draft> {
        let joined = itertools::join(sentences.iter().map(|it| it.trim_end_matches('.')), "; ");
        let mut p = Parser::new(self.lexicon, self.card, false).over(&joined);
        let mut action = Draft {
            on: Trigger::Play,
            window: Window::Any,
            ..Draft::default()
        };
        p.say("OR?");
        let pile = p.choose(&[("USED :", true), ("LOST :", false)]);
        action.used = pile.unwrap_or(p.card.has("used"));
        if p.card.has("used or lost") && pile.is_none() || !p.is(Kind::Interrupt) {
            return None;
        }
        p.attempt(|p| p.occasion(&mut action));
        p.say("you_may?");
        action.cost = p.price();
        let mut errand = action.clone();
        if p.whole(|p| p.errand(&mut errand)).is_some() {
            return Some(errand);
        }
        p.whole(|p| p.result_of(&mut action))?;
        let mentions_battle =
            |code: &Option<String>| code.as_ref().is_some_and(|it| it.contains("battling"));
        if action.window == Window::Any {
            // With no battle named, nothing says where "present" is.
            if mentions_battle(&action.to)
                || mentions_battle(&action.target)
                || action.is_for_side()
            {
                return None;
            }
        }
        Some(action)
    }

    /// "If a battle was just initiated at a site,".
    fn occasion(&mut self, action: &mut Draft) -> Option<()> {
        let mut when = Vec::new();
        let window = if let Some(by) = self.choose(&[
            ("if a? battle was|has_been? just initiated", ""),
            ("if you just initiated a? battle", "you_initiated"),
            (
                "if opponent has? just initiated a? battle",
                "!you_initiated",
            ),
        ]) {
            when.push(by.to_owned());
            Window::After(Happening::BattleInitiated)
        } else if self.skip("during a? battle") {
            Window::Weapons
        } else {
            let condition = self.condition().filter(|it| !it.contains('$'))?;
            when.push(bind(&condition, "self"));
            if condition.contains("battling") || condition.contains("defending") {
                Window::Weapons
            } else {
                Window::Any
            }
        };
        when.extend(
            self.place()
                .map(|place| some(&place, "#.battling && #.is('location')")),
        );
        if self.skip("where you have") {
            when.push(some(&self.bare_noun()?.code(), "#.battling && #.yours"));
        }
        self.say(",")?;
        (action.window, action.when) = (window, when);
        Some(())
    }
}

/// Makes one action of effects that all fall on the same cards.
fn merge(action: &mut Draft, drafts: Vec<Draft>) -> Option<()> {
    let first = drafts.first()?.clone();
    let plain =
        |it: &Draft| it.when.iter().all(|when| when == "self.battling") && it.on == Trigger::Always;
    if !drafts
        .iter()
        .all(|it| plain(it) && it.to == first.to && it.side == first.side)
    {
        return None;
    }
    let to_target = first.to.as_deref() == Some(TARGET);
    if first.is_for_side() && first.to.is_some()
        || action.target.is_some() && !to_target && !first.is_for_side()
    {
        return None;
    }
    (action.to, action.side) = (first.to.filter(|_| !to_target), first.side);
    action.effects = drafts.into_iter().flat_map(|it| it.effects).collect();
    Some(())
}
