//! The moves, and how they are read from the notation.

use super::board::Board;
use super::naming::Held;
use super::number::Num;
use super::pile::{LARGEST_PILE, Zone};
use super::printed::Kind;
use super::table::{Ask, DestinyKind, Place, Role, Sequel, Step};
use crate::ability::Trigger;
use crate::engine::{By, PieceId, Seat, Words, choice, number, truth};
use crate::record::{InputError, Term};

pub enum Move {
    Seat(Seat, Verb),
    /// `chance destiny`, for the seat that is drawing.
    Destiny(Seat, Drawn),
    /// `chance draw`: which card was drawn into hand, or retrieved.
    Named(Seat, Held),
    /// `choose`, by a seat or by chance.
    Answer(Option<Seat>, Reply),
    /// `chance shuffle`.
    Shuffle(Order),
}

/// How a pile lies after a shuffle.
pub enum Order {
    Unknown,
    /// From the top.
    Given(Vec<PieceId>),
    Seeded(u64),
}

/// What is chosen for a script that waits.
pub enum Reply {
    Word(String),
    Cards(Vec<Held>),
}

pub enum Drawn {
    Number(Num),
    Card(Held),
}

#[derive(Clone)]
pub enum Verb {
    /// A starting card, as the game is set up.
    Start(Held),
    Activate(usize),
    Drain(PieceId),
    Deploy(Deployment),
    Battle(PieceId, Option<Seat>),
    Destiny(DestinyKind, Option<usize>),
    /// The card, and the hit card that it stands in for.
    Forfeit(PieceId, Option<PieceId>),
    Lose(usize, Zone),
    LoseCard(Held, Zone),
    Move(Journey),
    Draw(usize),
    Act(Attempt),
    /// A `deploy` or `play` that says where its card comes from.
    From(Place, Box<Verb>),
    /// The creature, and its prey unless it is the one that is attacked.
    Attack(PieceId, Option<PieceId>),
    BreakCover(PieceId),
    Custody(Custody),
    Next,
    Pass,
}

/// What becomes of a character who has just been captured or released.
#[derive(Clone, Copy, PartialEq)]
pub enum Custody {
    Escort(PieceId),
    Prison,
    Rally,
    Escape,
}

#[derive(Clone)]
pub struct Deployment {
    pub card: Held,
    /// A location, or a card that is to carry it.
    pub to: Option<PieceId>,
    pub role: Option<Role>,
    pub pilot: Option<Held>,
    pub manner: Entrance,
}

/// What else a player may say of a deployment.
#[derive(Clone, Copy, Default)]
pub struct Entrance {
    /// Unless it is said, only a spy that deploys in no other way goes under cover.
    pub undercover: Option<bool>,
    /// The location next to which a location goes.
    pub beside: Option<(Beside, PieceId)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Beside {
    Before,
    After,
}

/// The kinds of move.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Way {
    Landspeed,
    Hyperspeed,
    /// Between a mobile system and the system that it orbits.
    Orbit,
    Sector,
    Transit,
    Shuttle,
    Land,
    TakeOff,
    /// Also to change seats.
    Embark,
    Disembark,
    /// Into, and out of, a site of a starship or vehicle.
    Enter,
    Exit,
    /// Between docked starships.
    Dock,
    /// A move that a card's text gives.
    Text,
}

impl Way {
    /// Whether it is the card's one move for the turn.
    pub fn is_regular(self) -> bool {
        !matches!(self, Self::Embark | Self::Disembark | Self::Dock)
    }
}

/// What else a player may say of a move.
#[derive(Clone, Copy, Default)]
pub struct Course {
    pub way: Option<Way>,
    /// Where in deep space a mobile system goes.
    pub parsec: Option<Num>,
}

#[derive(Clone)]
pub struct Journey {
    pub movers: Vec<PieceId>,
    /// A location, or a craft to board. A mobile system that goes to deep space is its own.
    pub to: PieceId,
    pub role: Option<Role>,
    pub manner: Course,
}

/// A `fire`, `use` or `play`.
#[derive(Clone)]
pub struct Attempt {
    pub on: Trigger,
    pub card: Held,
    pub target: Option<PieceId>,
    pub to: Option<PieceId>,
    /// Which of the card's actions of this kind, from 1.
    pub nth: Option<usize>,
    pub mode: Option<String>,
}

pub fn read(b: &Board, by: By, verb: &str, words: &mut Words) -> Result<Move, InputError> {
    match by {
        By::Seat(seat)
            if verb == "choose"
                && matches!(
                    b.table.step(),
                    Some((_, Step::Seizure(_) | Step::Release { .. }))
                ) =>
        {
            Ok(Move::Seat(seat, Verb::Custody(custody(b, seat, words)?)))
        }
        By::Seat(seat) if verb == "choose" => Ok(Move::Answer(Some(seat), reply(b, words)?)),
        By::Seat(seat) => {
            let from = match verb {
                "deploy" | "play" => words.parsed("from", place_of_origin)?,
                _ => None,
            };
            let verb = of_seat(b, seat, verb, from, words)?;
            Ok(Move::Seat(
                seat,
                from.into_iter()
                    .fold(verb, |it, from| Verb::From(from, it.into())),
            ))
        }
        _ if verb == "shuffle" => order(b, words).map(Move::Shuffle),
        _ if verb == "destiny" => destiny(b, words),
        _ if verb == "choose" => Ok(Move::Answer(None, reply(b, words)?)),
        _ => named(b, words),
    }
}

fn place_of_origin(term: &Term) -> Result<Place, InputError> {
    match term.text.eq_ignore_ascii_case("outside") {
        true => Ok(Place::Outside),
        false => choice(term, "pile").map(Place::In),
    }
}

fn order(b: &Board, words: &mut Words) -> Result<Order, InputError> {
    if let Some(seed) = words.parsed("seed", number)? {
        return Ok(Order::Seeded(seed));
    }
    let pile = match b.table.step() {
        Some((seat, Step::Shuffle(zone))) => &b.table.pile(seat, zone).slots[..],
        _ => &[],
    };
    let mut cards = Vec::new();
    for term in words.rest().iter().filter(|_| !pile.is_empty()) {
        let is_left = |id| pile.contains(&Some(id)) && !cards.contains(&id);
        let id = b.table.pieces.pick(b.cx, term, is_left, |_, _| true)?;
        cards.push(id.ok_or_else(|| term.error(format!("the pile holds no further {term}")))?);
    }
    Ok(if cards.is_empty() {
        Order::Unknown
    } else {
        Order::Given(cards)
    })
}

fn of_seat(
    b: &Board,
    seat: Seat,
    verb: &str,
    from: Option<Place>,
    words: &mut Words,
) -> Result<Verb, InputError> {
    Ok(match verb {
        "start" => {
            let (term, printing) = (words.term("a card")?, words.option("id")?);
            Verb::Start(b.held(seat, Zone::Reserve, term, printing)?)
        }
        "activate" => Verb::Activate(words.optional_term().map_or(Ok(1), count)?),
        "draw" => Verb::Draw(words.optional_term().map_or(Ok(1), count)?),
        "drain" => Verb::Drain(location(b, words)?),
        "battle" => {
            let at = location(b, words)?;
            Verb::Battle(at, words.parsed("predict", |it| b.cx.seats().read(it))?)
        }
        "deploy" => {
            let (term, printing) = (words.term("a card")?, words.option("id")?);
            let (to, role) = berth(b, seat, words)?;
            Verb::Deploy(Deployment {
                card: b.brought(seat, from, term, printing)?,
                to,
                role,
                pilot: words.parsed("with", |it| b.brought(seat, None, it, None))?,

                manner: entrance(b, words)?,
            })
        }
        "destiny" => {
            let kind = words.parsed("for", |it| choice(it, "kind of destiny"))?;
            let draws = words.parsed("draws", count)?;
            Verb::Destiny(kind.unwrap_or(DestinyKind::Battle), draws)
        }
        "forfeit" => {
            let fits = |id| b.owner(id) == seat && b.is_battling(id);
            let card = b.piece(words.term("a card")?, fits)?;
            Verb::Forfeit(card, words.parsed("for", |it| b.piece(it, fits))?)
        }
        "lose" => loss(b, seat, words)?,
        "move" => {
            let terms = [words.term("a card")?].into_iter().chain(words.rest());
            let mut movers = Vec::new();
            for term in terms {
                let id = b.piece(term, |id| b.owner(id) == seat && !movers.contains(&id))?;
                if movers.contains(&id) {
                    return Err(term.error(format!("{term} is named twice")));
                }
                movers.push(id);
            }
            let manner = Course {
                way: words.parsed("way", |term| choice(term, "way"))?,
                parsec: words
                    .parsed("parsec", |term| Ok(Num::whole(number::<u8>(term)?.into())))?,
            };
            let fits = |id| b.owner(id) == seat || b.face(id).kind == Kind::Location;
            let to = match (words.either(&["to", "on"])?, manner.parsec, &movers[..]) {
                (None, Some(_), &[system]) if b.is_mobile_system(system) => system,
                (_, Some(_), _) => {
                    return Err(words
                        .error("parsec= sends one mobile system to deep space, in place of to="));
                }
                (Some(place), ..) => b.piece(place, fits)?,
                (None, ..) => b.piece(words.required("to")?, fits)?,
            };
            let role = words.parsed("as", |term| choice(term, "role"))?;
            Verb::Move(Journey {
                movers,
                to,
                role,
                manner,
            })
        }
        "fire" => Verb::Act(attempt(b, seat, Trigger::Fire, from, words)?),
        "use" => Verb::Act(attempt(b, seat, Trigger::Use, from, words)?),
        "play" => Verb::Act(attempt(b, seat, Trigger::Play, from, words)?),
        "attack" => {
            let creature = b.piece(words.term("a creature")?, |id| {
                b.face(id).kind == Kind::Creature
            })?;
            let is_there = |id| b.location(id) == b.location(creature);
            Verb::Attack(
                creature,
                words.parsed("target", |it| b.piece(it, is_there))?,
            )
        }
        "break-cover" => Verb::BreakCover(b.own_piece(seat, words.term("a spy")?)?),
        "next" => Verb::Next,
        _ => Verb::Pass,
    })
}

fn custody(b: &Board, seat: Seat, words: &mut Words) -> Result<Custody, InputError> {
    let term = words.term("an escort, `prison`, `rally` or `escape`")?;
    Ok(match term.text.to_ascii_lowercase().as_str() {
        "prison" => Custody::Prison,
        "rally" => Custody::Rally,
        "escape" => Custody::Escape,
        _ => Custody::Escort(b.own_piece(seat, term)?),
    })
}

fn entrance(b: &Board, words: &mut Words) -> Result<Entrance, InputError> {
    let before = words.parsed("before", |it| Ok((Beside::Before, b.named_location(it)?)))?;
    let after = words.parsed("after", |it| Ok((Beside::After, b.named_location(it)?)))?;
    if before.and(after).is_some() {
        return Err(words.error("give before= or after=, not both"));
    }
    Ok(Entrance {
        undercover: words.parsed("undercover", truth)?,
        beside: before.or(after),
    })
}

/// The location or card that `at=` and `on=` name, and the seat aboard that `as=` does.
pub fn berth(
    b: &Board,
    seat: Seat,
    words: &mut Words,
) -> Result<(Option<PieceId>, Option<Role>), InputError> {
    let at = words.parsed("at", |it| b.named_location(it))?;
    let on = words.parsed("on", |it| b.own_piece(seat, it))?;
    let role = words.parsed("as", |it| choice(it, "role"))?;
    if let (Some(at), Some(on)) = (at, on)
        && b.location(on) != Some(at)
    {
        return Err(words.error(format!("{} is not at {}", b.title(on), b.title(at))));
    }
    if role.is_some() && !on.is_some_and(|id| b.face(id).is_craft()) {
        return Err(words.error("as= needs on= with a starship or vehicle"));
    }
    Ok((on.or(at), role))
}

fn location(b: &Board, words: &mut Words) -> Result<PieceId, InputError> {
    match words.keyed_or_next(&["at"])? {
        Some(term) => b.named_location(term),
        None => b.named_location(words.term("a location")?),
    }
}

fn count(term: &Term) -> Result<usize, InputError> {
    Some(number(term)?)
        .filter(|count| (1..=LARGEST_PILE).contains(count))
        .ok_or_else(|| term.error(format!("the number must be from 1 to {LARGEST_PILE}")))
}

fn is_number(term: &Term) -> bool {
    term.label.is_none() && term.text.parse::<Num>().is_ok()
}

fn loss(b: &Board, seat: Seat, words: &mut Words) -> Result<Verb, InputError> {
    let from = words.parsed("from", |term| match choice(term, "pile")? {
        Zone::Lost => Err(term.error("Force is lost from reserve, force, used or hand")),
        zone => Ok(zone),
    })?;
    let term = words.optional_term();
    if let Some(term) = term.filter(|term| !is_number(term)) {
        let zone = from.unwrap_or(Zone::Hand);
        return Ok(Verb::LoseCard(
            b.held(seat, zone, term, words.option("id")?)?,
            zone,
        ));
    }
    let mut piles = Zone::LIFE_FORCE.into_iter();
    let from = from.or_else(|| piles.find(|&zone| !b.table.pile(seat, zone).is_empty()));
    Ok(Verb::Lose(
        term.map_or(Ok(1), count)?,
        from.unwrap_or(Zone::Reserve),
    ))
}

fn attempt(
    b: &Board,
    seat: Seat,
    on: Trigger,
    from: Option<Place>,
    words: &mut Words,
) -> Result<Attempt, InputError> {
    let term = words.term("a card")?;
    let in_reach = |id| b.table.fight().is_none() || b.is_battling(id);
    let card = match on {
        Trigger::Play => b.to_play(seat, from, term, words.option("id")?)?,
        _ => {
            let spent =
                |id| (b.table.uses.iter()).any(|it| it.card == id && it.battle == b.table.battles);
            let own = |id| b.owner(id) == seat && in_reach(id);
            let any_fresh = (b.table.pieces.matching(b.cx, term)?.into_iter())
                .any(|id| b.place(id).is_in_play() && own(id) && !spent(id));
            Held::Known(b.acting(seat, term, |id| own(id) && !(any_fresh && spent(id)))?)
        }
    };
    let target = match on {
        Trigger::Fire => Some(words.required("target")?),
        _ => words.option("target")?,
    };
    let aimed = |id| in_reach(id) && (on != Trigger::Fire || b.owner(id) != seat);
    Ok(Attempt {
        on,
        card,
        target: target.map(|it| b.aimed(seat, it, aimed)).transpose()?,
        to: words.parsed("to", |it| {
            b.aimed(seat, it, |id| b.face(id).kind == Kind::Location)
        })?,
        nth: words.parsed("ability", count)?,
        mode: words.option("mode")?.map(|term| term.text.clone()),
    })
}

fn reply(b: &Board, words: &mut Words) -> Result<Reply, InputError> {
    let first = words.term("a word, cards or `none`")?;
    if !matches!(b.table.asked(), Some(Ask::Cards { .. })) {
        words.rest();
        return Ok(Reply::Word(first.text.to_lowercase()));
    }
    let (mut cards, mut taken) = (Vec::new(), Vec::new());
    for term in [first]
        .into_iter()
        .chain(words.rest())
        .filter(|it| it.text != "none")
    {
        let is_free = |id| !taken.contains(&id);
        let held = match b.pile_in_question() {
            Some((seat, place)) => {
                let there = |id| b.owner(id) == seat && b.place(id) == place && is_free(id);
                match b.table.pieces.pick(b.cx, term, there, |_, _| true)? {
                    Some(id) => Held::Known(id),
                    None => Held::New(b.new_name(seat, term, None)?),
                }
            }
            None => {
                let pool = b
                    .selection_in_question()
                    .and_then(|(of, it)| b.pool(b.scope_of(of), it).ok());
                let is_there = |id| pool.as_ref().is_some_and(|it| it.contains(&id)) && is_free(id);
                let alike = |x, y| b.table.alike(x, y);
                match b.table.pieces.pick(b.cx, term, is_there, alike)? {
                    Some(id) => Held::Known(id),
                    None => Held::Known(b.piece(term, is_free)?),
                }
            }
        };
        match held {
            Held::Known(id) if !is_free(id) => {
                return Err(term.error(format!("{term} is named twice")));
            }
            Held::Known(id) => taken.push(id),
            Held::New(_) => {}
        }
        cards.push(held);
    }
    Ok(Reply::Cards(cards))
}

fn destiny(b: &Board, words: &mut Words) -> Result<Move, InputError> {
    let seat = match (b.table.step(), &b.table.sequel) {
        (Some((seat, _)), _) | (None, &Sequel::Unread(seat)) => seat,
        _ => b.table.active,
    };
    let term = words.term("a number or a card")?;
    let drawn = match term.text.parse().ok().filter(|_| is_number(term)) {
        Some(number) => Drawn::Number(number),
        None => {
            let top = b.table.pile(seat, Zone::Reserve).top();
            Drawn::Card(among(b, seat, top.as_slice(), term, words)?)
        }
    };
    Ok(Move::Destiny(seat, drawn))
}

fn named(b: &Board, words: &mut Words) -> Result<Move, InputError> {
    let (seat, known): (_, Vec<_>) = match (b.table.step(), &b.table.sequel) {
        (Some((seat, Step::Retrieve)), _) => {
            let lost = |&id: &PieceId| b.place(id) == Place::In(Zone::Lost);
            let slots = b.table.pile(seat, Zone::Lost).slots.iter();
            (seat, slots.flatten().copied().filter(lost).collect())
        }
        (_, Sequel::Naming(seat, slots)) => {
            (*seat, slots.iter().take(1).flatten().copied().collect())
        }
        _ => (b.table.active, Vec::new()),
    };
    let term = words.term("a card")?;
    Ok(Move::Named(seat, among(b, seat, &known, term, words)?))
}

/// One of these known cards, or else a card that has not been seen.
fn among(
    b: &Board,
    seat: Seat,
    known: &[PieceId],
    term: &Term,
    words: &mut Words,
) -> Result<Held, InputError> {
    let printing = words.option("id")?;
    match (b.table.pieces).pick(b.cx, term, |id| known.contains(&id), |_, _| true)? {
        Some(id) => Ok(Held::Known(id)),
        None => b.new_name(seat, term, printing).map(Held::New),
    }
}
