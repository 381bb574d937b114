//! Events in words.

use super::event::{Cause, Event, Flow};
use super::number::Num;
use super::pile::Zone;
use super::table::Readiness;
use super::table::{Arrangement, Given, Mark, Place, Purpose, Stage, Step, Table};
use super::vocabulary::Happening;
use crate::engine::{Description, PieceId, Seat, Seats, yes_no};

pub fn describe(seats: &Seats, table: &Table, event: &Event) -> Description {
    let describer = Describer { seats, table };
    let hidden = |owner, zone: Zone| format!("A card of {}'s {zone} is stated.", seats.name(owner));
    Description {
        text: describer.text(event),
        veiled: match *event {
            Event::CardPut {
                owner,
                place: Place::In(zone),
                ..
            }
            | Event::CardNamed { owner, zone, .. } => Some(hidden(owner, zone)),
            Event::CardMoved {
                piece,
                to: Place::In(zone),
                cause: Cause::Placed | Cause::PlacedUnder,
            } => {
                let owner = seats.name(table.pieces[piece].owner);
                Some(format!("A card is placed in {owner}'s {zone}."))
            }
            Event::PileShuffled { .. } => Some(describer.text(event)),
            Event::ScriptWaits { .. } | Event::TextUsed { .. } => {
                Some("A card's text is under way.".to_owned())
            }
            _ => None,
        },
        learned: describer.learned(event),
        depth: usize::from(table.fight().is_some()) + table.stack.len(),
    }
}

/// A step, as a sentence without its subject.
pub fn step(table: &Table, step: Step) -> String {
    let title = |id| table.pieces.title(id);
    match step {
        Step::Just(Happening::Draining, Some(at)) => format!("drains at {}", title(at)),
        Step::Just(happening, _) => format!("awaits responses just after {happening}"),
        Step::Script => "carries out a card's text".to_owned(),
        Step::TurnEnding => "ends the turn".to_owned(),
        Step::PhaseEnding => "ends the phase".to_owned(),
        Step::Spent { card, .. } => format!("plays {}", title(card)),
        Step::Due(happening) => format!("waits until {happening}"),
        Step::Shuffle(zone) => format!("shuffles the {zone}"),
        Step::Loss(count) => format!("must lose {count} Force"),
        Step::Draws { purpose, left, .. } => {
            format!("has {left} to draw: {}", reason(table, purpose))
        }
        Step::Seizure(card) => format!("must choose what becomes of {}", title(card)),
        Step::Release { card, .. } => format!("must choose what {} does", title(card)),
        Step::Attack(it) => match it.prey {
            Some(prey) => format!("has {} attack {}", title(it.creature), title(prey)),
            None => format!("attacks {}", title(it.creature)),
        },
        Step::Flee(id) => format!("may move {} away", title(id)),
        Step::Choose(action) => format!("must choose a target for {}", title(action.card)),
        Step::Retrieve => "retrieves a random card".to_owned(),
    }
}

fn reason(table: &Table, purpose: Purpose) -> String {
    match purpose {
        Purpose::Battle(kind) => kind.to_string(),
        Purpose::Test(action) if table.pieces[action.card].place.is_in_play() => {
            format!("destiny for {}", table.pieces.title(action.card))
        }
        _ => "destiny".to_owned(),
    }
}

struct Describer<'t> {
    seats: &'t Seats,
    table: &'t Table,
}

impl Describer<'_> {
    fn name(&self, seat: Seat) -> &str {
        self.seats.name(seat)
    }

    fn title(&self, id: PieceId) -> &str {
        self.table.pieces.title(id)
    }

    fn place(&self, owner: Seat, place: Place) -> String {
        match place {
            Place::In(zone) => format!("in {}'s {zone}", self.name(owner)),
            Place::Table => "on the table".to_owned(),
            Place::At(at) => format!("at {}", self.title(at)),
            Place::On(host, None) => format!("on {}", self.title(host)),
            Place::On(host, Some(role)) => format!("aboard {} as {role}", self.title(host)),
            Place::Stacked(on, _) => format!("stacked on {}", self.title(on)),
            Place::Playing => "under way".to_owned(),
            Place::Outside => format!("outside {}'s deck", self.name(owner)),
            Place::Out | Place::Hidden => "out of play".to_owned(),
        }
    }

    fn learned(&self, event: &Event) -> Option<String> {
        match *event {
            Event::PileSeen { .. } => Some(self.text(event)),
            Event::ForceMoved {
                seat,
                flow: flow @ (Flow::Draw | Flow::DrawByText),
                count,
            } => Some(format!(
                "{} has seen {count} drawn from the {}.",
                self.name(seat),
                flow.ends().0
            )),
            Event::ForceMoved {
                seat,
                flow: flow @ (Flow::Destiny | Flow::Lose(_)),
                count,
            } => {
                let (name, zone) = (self.name(seat), flow.ends().0);
                Some(format!(
                    "Both players have seen {count} from {name}'s {zone}."
                ))
            }
            Event::CardMoved {
                piece,
                cause: Cause::Deployed | Cause::Played,
                ..
            } => {
                let other = self.table.pieces[piece].owner.other();
                Some(format!(
                    "{} has seen {}.",
                    self.name(other),
                    self.title(piece)
                ))
            }
            _ => None,
        }
    }

    fn text(&self, event: &Event) -> String {
        match *event {
            Event::ClockSet { turn: 0, .. } => "The game is being set up.".to_owned(),
            Event::ClockSet {
                turn,
                active,
                phase,
                ..
            } => {
                format!(
                    "It is turn {turn}, in {}'s {phase} phase.",
                    self.name(active)
                )
            }
            Event::CardPut {
                ref name,
                owner,
                place,
            } => {
                format!("{} is {}.", name.title(), self.place(owner, place))
            }
            Event::CardNamed {
                ref name,
                owner,
                zone,
            } => {
                format!(
                    "{} is {}.",
                    name.title(),
                    self.place(owner, Place::In(zone))
                )
            }
            Event::DrawNamed => "A card just drawn is named.".to_owned(),
            Event::PileCounted { seat, zone, count } => {
                format!("{}'s {zone} holds {count}.", self.name(seat))
            }
            Event::Marked {
                piece,
                mark: Mark::Hit,
                on: true,
            } => format!("{} is hit.", self.title(piece)),
            Event::Marked { piece, mark, on } => {
                format!("{}: {mark}={}.", self.title(piece), yes_no(on))
            }
            Event::LaidOut { ref change } => self.arrangement(change),
            Event::Replaced { old, new } => format!(
                "{} takes the place of {}.",
                self.title(new),
                self.title(old)
            ),
            Event::FigureGiven { piece, given } => match given {
                Given::Figure(figure, value) => {
                    format!("{} has {figure} {value}.", self.title(piece))
                }
                Given::Immunity(value) => format!("{} has immunity {value}.", self.title(piece)),
            },
            Event::ActivationGiven { seat, activated } => {
                format!("{} has activated {activated}.", self.name(seat))
            }
            Event::GenerationCounted { seat, count } => {
                format!("{} generates {count} Force.", self.name(seat))
            }
            Event::Acted { seat } => format!("{} takes an action.", self.name(seat)),
            Event::Passed { seat } => format!("{} passes.", self.name(seat)),
            Event::PhaseBegan { phase } => format!("The {phase} phase begins."),
            Event::Recirculated { seat } => format!(
                "{}'s Used Pile goes under the Reserve Deck.",
                self.name(seat)
            ),
            Event::Started { seat, role, .. } => format!("{} reveals the {role}.", self.name(seat)),
            Event::Readied {
                seat,
                readiness: Readiness::Ready,
            } => format!("{} is ready.", self.name(seat)),
            Event::Readied { seat, .. } => {
                format!("{} has no more starting cards.", self.name(seat))
            }
            Event::GameBegan { first } => format!("{} goes first.", self.name(first)),
            Event::TurnBegan => format!("{}'s turn begins.", self.name(self.table.active.other())),
            Event::ForceMoved { seat, flow, count } => self.flow(seat, flow, count),
            Event::CardMoved { piece, to, cause } => {
                let verb = match cause {
                    Cause::Stated => "is",
                    Cause::Deployed => "deploys",
                    Cause::Played => "is played, and is",
                    Cause::Moved => "moves, and is",
                    Cause::Forfeited => "is forfeited, and is",
                    Cause::Lost => "is lost, and is",
                    Cause::Retrieved => "is retrieved, and is",
                    Cause::Placed => "is placed, and is",
                    Cause::PlacedUnder => "is placed underneath, and is",
                    Cause::Shown => "is shown, and is",
                    Cause::Canceled => "is canceled, and is",
                    Cause::Converted => "is converted, and is",
                };
                format!(
                    "{} {verb} {}.",
                    self.title(piece),
                    self.place(self.table.pieces[piece].owner, to)
                )
            }
            Event::StepOpened { seat, step: it } => {
                format!("{} {}.", self.name(seat), step(self.table, it))
            }
            Event::ResponsesOpened { to, .. } => format!("Responses may follow: {to}."),
            Event::ScriptWaits { ref invocation, .. } => match invocation.step {
                0 => format!(
                    "The text of {} is to be carried out.",
                    self.title(invocation.card)
                ),
                _ => format!("The text of {} is under way.", self.title(invocation.card)),
            },
            Event::MayHaveActed { ref unread } => {
                let cards = itertools::Itertools::unique(unread.iter().map(|it| &it.card));
                format!("Unread text may now act: {}.", itertools::join(cards, ", "))
            }
            Event::Settled => "Whatever unread text did has been dealt with.".to_owned(),
            Event::StepClosed => "That is done.".to_owned(),
            Event::TextUsed { action, by } => {
                let verb = if by.is_some() { "fires" } else { "uses" };
                let target = action
                    .target
                    .map(|id| format!(", targeting {}", self.title(id)));
                format!(
                    "{} {verb} {}{}.",
                    self.name(action.seat),
                    self.title(action.card),
                    target.unwrap_or_default()
                )
            }
            Event::UnreadTextUsed { seat, card } => {
                format!(
                    "{} uses {}; a judge states what it does.",
                    self.name(seat),
                    self.title(card)
                )
            }
            Event::EffectBegan { ref lasting } => {
                format!("{} takes effect.", self.title(lasting.source))
            }
            Event::Restored { piece } => format!("{} is no longer hit.", self.title(piece)),
            Event::BattleBegan { seat, location, .. } => {
                format!(
                    "{} initiates a battle at {}.",
                    self.name(seat),
                    self.title(location)
                )
            }
            Event::StageBegan {
                stage: Stage::Destiny(kind, seat),
            } => {
                format!("It is time for {}'s {kind}.", self.name(seat))
            }
            Event::StageBegan { stage } => format!("The {} begins.", stage.segment()),
            Event::DestinyDrawn { ref draw } => {
                let value = draw
                    .value
                    .as_ref()
                    .map_or("the draw fails".to_owned(), ToString::to_string);
                format!(
                    "{}'s {}: {value}.",
                    self.name(draw.seat),
                    reason(self.table, draw.purpose)
                )
            }
            Event::DestinyCanceled { redraw: true } => {
                "The destiny is canceled, to be redrawn.".to_owned()
            }
            Event::DestinyCanceled { redraw: false } => "The destiny is canceled.".to_owned(),
            Event::BattleTotalled { ref outcome } => {
                let [dark, light] = Seat::BOTH.map(|seat| {
                    let power = &outcome.totals[seat.index()].power;
                    let power = power.value().ok().filter(|_| power.unread.is_empty());
                    format!(
                        "{} {}",
                        self.name(seat),
                        power.map_or("unknown".to_owned(), |it| it.to_string())
                    )
                });
                format!("Total power: {dark}, {light}.")
            }
            Event::TotalsGiven { seat, .. } => {
                format!("The judge states {}'s totals.", self.name(seat))
            }
            Event::Paid {
                seat,
                forfeit,
                force,
            } => format!("{} pays {}.", self.name(seat), forfeit + Num::from(force)),
            Event::BattleEnded { .. } => "The battle ends.".to_owned(),
            Event::StepBegan {
                step: it,
                ref about,
            } => format!("{} {}.", self.name(about.seat), step(self.table, it)),
            _ => super::describe_actions::text(self.seats, self.table, event).unwrap_or_default(),
        }
    }

    fn arrangement(&self, change: &Arrangement) -> String {
        match *change {
            Arrangement::Order(_) => "The locations are laid out.".to_owned(),
            Arrangement::Belongs { location, to } => {
                format!("{} belongs to {}.", self.title(location), self.title(to))
            }
            Arrangement::Position { system, position } => {
                let parsec = position.parsec.map(|it| format!(", at parsec {it}"));
                let orbit = position
                    .orbits
                    .map(|it| format!("orbits {}", self.title(it)));
                let orbit = orbit.unwrap_or("is in deep space".to_owned());
                format!(
                    "{} {orbit}{}.",
                    self.title(system),
                    parsec.unwrap_or_default()
                )
            }
        }
    }

    fn flow(&self, seat: Seat, flow: Flow, count: usize) -> String {
        let name = self.name(seat);
        match flow {
            Flow::Activate | Flow::ActivateByText => format!("{name} activates {count} Force."),
            Flow::Use => format!("{name} uses {count} Force."),
            Flow::Draw => format!("{name} draws {count} into hand."),
            Flow::StartingHand => format!("{name} draws a starting hand of {count}."),
            Flow::DrawByText => format!("{name} draws {count} from the Reserve Deck."),
            Flow::Destiny => {
                let top = self.table.pile(seat, Zone::Reserve).top();
                format!(
                    "{name} turns up {} for destiny.",
                    top.map_or("a card", |id| self.title(id))
                )
            }
            Flow::Retrieve => format!("{name} retrieves {count} Force."),
            Flow::Lose(zone) => format!("{name} loses {count} Force from the {zone}."),
        }
    }
}
