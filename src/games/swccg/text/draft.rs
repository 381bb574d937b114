//! An ability in the making. Its effects have no subject yet, and its conditions are still text.

use serde_json::{Value, json};

use super::code::ME;
use crate::ability::{Trigger, Whose};
use crate::games::swccg::number::Num;
use crate::games::swccg::vocabulary::{Capacity, Deed, Figure, Happening, Phase};

/// A number, or a formula that gives one.
#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    Fixed(Num),
    Computed(String),
}

/// What a clause says of its subject.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Set(Figure, Amount),
    Add(Figure, Amount),
    Reset(Figure, Amount),
    Most(Figure, Amount),
    Least(Figure, Amount),
    Forbid(Deed),
    Permit(Deed),
    CancelText,
    Immune,
    ImmuneBelow(Amount),
    ImmuneAt(Amount),
    ImmuneOtherwise(Amount),
    ImmuneTo(String),
    Capacity(Capacity),
    BuiltInAbility(Num),
    /// The card deploys on its subject, for this much Force.
    DeploysFor(Amount),
    /// Further room aboard the craft, for this many cards that fit, in this role.
    Room(u8, String, Option<&'static str>),
    /// The opponent's text on the locations that are its subject is canceled.
    CancelHalf,
    /// An effect that happens once, as a script writes it, and in words.
    Once(Value, String),
}

/// When an action may be taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Window {
    #[default]
    Weapons,
    Any,
    Phase(Phase),
    After(Happening),
}

/// A stretch of time, for a limit or for how long something lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Span {
    #[default]
    Battle,
    Turn,
    /// To the end of the owner's next turn.
    NextTurn,
    Game,
}

/// A draw that an action must pass.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub draws: u8,
    pub add: Option<Amount>,
    pub against: Option<Amount>,
    pub exactly: bool,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub on: Trigger,
    pub when: Vec<String>,
    /// The cards affected: by default the target, or else this card. For what is a player's, the
    /// locations: by default this card's. In these two `$` is the card considered.
    pub to: Option<String>,
    pub target: Option<String>,
    /// For what is a player's.
    pub side: Whose,
    pub effects: Vec<Effect>,
    pub window: Window,
    pub once: Option<Span>,
    /// How often in that time, if more than once.
    pub uses: Option<u8>,
    pub turns: Option<Whose>,
    /// Its target is a card that is on the table, or the one that is being played.
    pub is_cancellation: bool,
    /// The titles of the cards that cannot affect this one action.
    pub safe_from: Vec<String>,
    /// The Force that the action uses, and what else it costs.
    pub cost: Option<Amount>,
    pub price: Option<Effect>,
    /// Effects on the target, for the rest of the turn, that do not wait for the draw.
    pub at_once: Vec<Effect>,
    pub destiny: Option<Test>,
    pub until: Span,
    /// The weapon can fire into a battle from an adjacent site.
    pub long_range: bool,
    /// The weapon can fire again at once, for this much Force.
    pub repeat: Option<Amount>,
    /// Played in this way, an Interrupt goes to the Used Pile.
    pub used: bool,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            on: Trigger::Always,
            when: Vec::new(),
            to: None,
            target: None,
            side: Whose::Yours,
            effects: Vec::new(),
            window: Window::default(),
            once: None,
            uses: None,
            turns: None,
            is_cancellation: false,
            safe_from: Vec::new(),
            cost: None,
            price: None,
            at_once: Vec::new(),
            destiny: None,
            until: Span::default(),
            long_range: false,
            repeat: None,
            used: false,
        }
    }
}

impl Draft {
    pub fn new(effect: Effect, to: Option<&str>) -> Self {
        Self {
            to: to.filter(|&it| it != ME).map(str::to_owned),
            effects: vec![effect],
            ..Self::default()
        }
    }

    pub fn only_if(mut self, condition: impl Into<String>) -> Self {
        self.when.push(condition.into());
        self
    }

    pub fn is_immunity_to_a_card(&self) -> bool {
        matches!(
            self.effects[..],
            [Effect::ImmuneTo(_) | Effect::Forbid(Deed::BeAffected)]
        )
    }

    pub fn is_for_side(&self) -> bool {
        self.effects.iter().any(Effect::is_for_side)
    }
}

impl Amount {
    pub const ZERO: Self = Self::Fixed(Num::ZERO);

    pub fn written(&self) -> Value {
        match self {
            Self::Fixed(number) => json!(number),
            Self::Computed(code) => json!(code),
        }
    }
}

impl Effect {
    pub const LOSE_IMMUNITY: Self = Self::Reset(Figure::Immunity, Amount::ZERO);

    pub fn hit(card: &str) -> Self {
        Self::Once(json!({ "hit": card }), format!("{card} is hit"))
    }

    pub fn lose(card: &str) -> Self {
        Self::Once(json!({ "discard": card }), format!("{card} is lost"))
    }

    pub fn self_to_used() -> Self {
        let written = json!({ "send": { "cards": "self", "to": "used" } });
        Self::Once(written, "this card goes to the Used Pile".to_owned())
    }

    pub fn lose_top_force() -> Self {
        let written = json!({ "lose-force": { "count": 1, "from-force-pile": true } });
        Self::Once(written, "the Force Pile's top card is lost".to_owned())
    }

    pub fn lose_force(player: &str, count: Num) -> Self {
        let written = json!({ "lose-force": { "count": count, "player": player } });
        Self::Once(written, format!("{player} must lose {count} Force"))
    }

    pub fn cancel_card() -> Self {
        Self::Once(
            json!({ "cancel-card": "target" }),
            "it is canceled".to_owned(),
        )
    }

    pub fn retrieve(count: Num) -> Self {
        let written = json!({ "retrieve-force": { "count": count } });
        Self::Once(written, format!("{count} lost Force comes back"))
    }

    pub fn cancel_destiny(redraw: bool) -> Self {
        match redraw {
            true => Self::Once(json!("redraw"), "the draw is made again".to_owned()),
            false => Self::Once(json!("cancel"), "the draw is canceled".to_owned()),
        }
    }

    fn amount_mut(&mut self) -> Option<&mut Amount> {
        match self {
            Self::Set(_, it) | Self::Add(_, it) | Self::Reset(_, it) => Some(it),
            Self::Most(_, it) | Self::Least(_, it) | Self::DeploysFor(it) => Some(it),
            Self::ImmuneBelow(it) | Self::ImmuneAt(it) | Self::ImmuneOtherwise(it) => Some(it),
            _ => None,
        }
    }

    pub fn amount(&self) -> Option<Amount> {
        self.clone().amount_mut().cloned()
    }

    /// The same effect with another amount.
    pub fn with(&self, amount: Amount) -> Self {
        let mut other = self.clone();
        if let Some(own) = other.amount_mut() {
            *own = amount;
        }
        other
    }

    pub fn figure(&self) -> Option<Figure> {
        match self {
            Self::Set(it, _) | Self::Add(it, _) | Self::Reset(it, _) => Some(*it),
            Self::Most(it, _) | Self::Least(it, _) => Some(*it),
            _ => None,
        }
    }

    /// Whether it changes something of a player's at a location, and not of a card's.
    pub fn is_for_side(&self) -> bool {
        matches!(self, Self::Forbid(Deed::Battle | Deed::Drain))
            || self.figure().is_some_and(Figure::is_a_players)
    }

    pub fn is_instant(&self) -> bool {
        matches!(self, Self::Once(..))
    }
}

/// What the grammar made of one sentence.
#[derive(Default)]
pub struct Parsed<'t> {
    pub drafts: Vec<Draft>,
    /// The part that it could not read.
    pub left: &'t str,
    /// How it is read, where it does nothing by itself.
    pub gloss: &'static str,
}
