//! The ways in which a card can get from one place to another, and what each costs.

use std::fmt::Display;

use itertools::Itertools;

use super::terrain::{is_airborne, is_bay, is_small_ship, misfit};
use crate::ability::Operation;
use crate::engine::{Gap, PieceId};
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Way;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Side};

/// One card's move.
#[derive(Clone, Copy)]
pub struct Leg {
    pub card: PieceId,
    /// The locations at its two ends.
    pub from: PieceId,
    pub there: PieceId,
    pub start: Place,
    pub end: Place,
}

/// Why a card cannot go in some way.
pub enum Bar {
    Rule(&'static str, String),
    /// The text of this card.
    Text(PieceId, String),
    Open(Gap),
    /// No text gives such a move.
    Unoffered,
}

type Passage = Result<(), Bar>;

impl From<Gap> for Bar {
    fn from(gap: Gap) -> Self {
        Self::Open(gap)
    }
}

impl Leg {
    pub fn query(&self, b: &Board, way: Way) -> Query {
        Query {
            way: way.into(),
            ..b.of(self.card).between(Some(self.from), Some(self.there))
        }
    }

    /// The craft that it leaves, and the one that it boards.
    pub fn craft(&self) -> [Option<PieceId>; 2] {
        [self.start, self.end].map(|place| match place {
            Place::On(craft, _) => Some(craft),
            _ => None,
        })
    }

    /// The shuttle vehicle that would carry it between a site and a starship.
    pub fn shuttle(&self, b: &Board) -> Option<PieceId> {
        let is_one = |&id: &PieceId| b.face(id).kind == Kind::Vehicle && b.has(id, "shuttle");
        self.craft().into_iter().flatten().find(is_one)
    }

    /// Its end at a site, and then its other end.
    fn ground_and_sky(&self, b: &Board) -> (PieceId, PieceId) {
        match b.has(self.from, "site") {
            true => (self.from, self.there),
            false => (self.there, self.from),
        }
    }

    fn needs(&self, b: &Board, id: &'static str, holds: bool, why: impl Display) -> Passage {
        match holds {
            true => Ok(()),
            false => Err(Bar::Rule(id, format!("{} {why}.", b.title(self.card)))),
        }
    }
}

/// The ways that the rules have between two such places, whether or not this card can take them.
fn ways(b: &Board, leg: &Leg) -> Vec<Way> {
    let (kind, Leg { from, there, .. }) = (b.face(leg.card).kind, *leg);
    let is_ship = kind == Kind::Starship;
    let both = |name| b.has(from, name) && b.has(there, name);
    let is_part = |site, place: Place| {
        let outside = b.craft_of(site).map(|craft| (craft, b.place(craft)));
        outside.is_some_and(|(craft, its_place)| match (place, its_place) {
            (Place::On(host, _), _) if host == craft => true,
            (Place::On(host, _), Place::On(carrier, _)) => host == carrier,
            (Place::At(at), Place::At(berth)) => at == berth && b.has(at, "site"),
            _ => false,
        })
    };
    let [left, boarded] = leg.craft();
    let mut ways = Vec::new();
    if !(b.face(leg.card).fights() || kind == Kind::Creature) {
        return vec![Way::Text];
    }
    if !is_ship && boarded.is_none() && is_part(there, leg.start) {
        ways.push(Way::Enter);
    }
    if !is_ship && left.is_none() && is_part(from, leg.end) {
        ways.push(Way::Exit);
    }
    match (left, boarded) {
        (Some(_), None) if from == there => ways.push(Way::Disembark),
        (Some(left), Some(boarded)) if from == there && !b.has(from, "site") => {
            ways.push(match b.place(left).parent() {
                carrier if carrier == Some(boarded) => Way::Disembark,
                _ if left == boarded || b.place(boarded).parent() == Some(left) => Way::Embark,
                _ => Way::Dock,
            });
        }
        _ if from == there => ways.push(Way::Embark),
        (None, None) => {
            let is_bay_to_bay = kind != Kind::Creature && both("docking bay");
            match (b.has(from, "site"), b.has(there, "site")) {
                (true, true) if is_ship => {}
                (true, true) if is_bay_to_bay && b.distance(from, there).is_none() => {
                    ways.push(Way::Transit);
                }
                (true, true) if is_bay_to_bay => ways.extend([Way::Landspeed, Way::Transit]),
                (true, true) => ways.push(Way::Landspeed),
                (true, false) => ways.push(Way::TakeOff),
                (false, true) => ways.push(Way::Land),
                _ if !both("system") => ways.push(Way::Sector),
                _ if b.is_mobile_system(from) || b.is_mobile_system(there) => {
                    ways.extend([Way::Hyperspeed, Way::Orbit]);
                }
                _ => ways.push(Way::Hyperspeed),
            }
            ways.push(Way::Text);
        }
        _ if !is_ship && ways.is_empty() && b.has(from, "site") != b.has(there, "site") => {
            ways.push(Way::Shuttle);
        }
        _ => {}
    }
    ways
}

/// The best of the open ways that `rank` lists at all: the lowest in rank, and then the cheapest.
/// Only the unread text that bears on that way is noted, or if none is open, on any.
pub fn choose(b: &Board, leg: &Leg, rank: impl Fn(Way) -> Option<u8>) -> Result<Way, Bar> {
    let (mut open, mut bars, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for (way, rank) in ways(b, leg)
        .into_iter()
        .filter_map(|it| Some((it, rank(it)?)))
    {
        match b.cx.doubts_of(|| passage(b, leg, way)) {
            (Ok(()), own) => open.push((way, rank, own)),
            (Err(bar), own) => {
                bars.push(bar);
                doubts.extend(own);
            }
        }
    }
    if open.len() > 1 {
        let price = |way| b.cx.doubts_of(|| cost(b, leg, way).total()).0;
        open.sort_by_cached_key(|(way, rank, own)| (*rank, price(*way), own.len()));
    }
    if let Some((way, _, own)) = open.first() {
        b.rely_despite(own);
        return Ok(*way);
    }
    b.rely_despite(&doubts);
    if bars.is_empty() {
        b.inquire_about(Deed::Move, leg.query(b, Way::Text));
    }
    let weightiest = bars.into_iter().min_by_key(|bar| match bar {
        Bar::Open(_) => 0,
        Bar::Text(..) => 1,
        Bar::Rule(..) => 2,
        Bar::Unoffered => 3,
    });
    Err(weightiest.unwrap_or(Bar::Unoffered))
}

/// No card's text keeps a card from making this move, or this part of one.
fn unhindered(b: &Board, card: PieceId, query: Query) -> Passage {
    b.forbidder(Deed::Move, query)?.map_or(Ok(()), |source| {
        let (title, mover) = (b.title(source), b.title(card));
        let why = format!("The text of {title} keeps {mover} from moving.");
        Err(Bar::Text(source, why))
    })
}

fn passage(b: &Board, leg: &Leg, way: Way) -> Passage {
    let (card, face) = (leg.card, b.face(leg.card));
    if way == Way::Text {
        let source = b.permitter(Deed::Move, leg.query(b, way))?;
        if !source.is_some_and(|it| it == card || face.fights()) {
            return Err(Bar::Unoffered);
        }
    }
    unhindered(b, card, leg.query(b, way))?;
    if let Place::At(at) = leg.end
        && let Some(home) = misfit(b, card, at)
    {
        leg.needs(
            b,
            rule::MOVEMENT,
            false,
            format_args!("can only be at {home}"),
        )?;
    }
    if face.is_craft() && way == Way::Disembark && !b.is_crewed(card) {
        let why = "The rulebook lets no unpiloted craft move, but one is commonly let out of a cargo bay.";
        return Err(b.cx.ruling(rule::UNPILOTED)?.leaves_open(why).into());
    }
    if face.is_craft() && way != Way::Dock {
        leg.needs(
            b,
            rule::UNPILOTED,
            b.is_crewed(card),
            "has nobody at its controls",
        )?;
    }
    local_rules(b, leg, way)?;
    match way {
        Way::Landspeed => landspeed(b, leg),
        Way::Hyperspeed => hyperspeed(b, leg),
        Way::Orbit => orbit(b, leg),
        Way::Sector => sector(b, leg),
        Way::Land | Way::TakeOff => landing(b, leg),
        Way::Shuttle => shuttling(b, leg),
        Way::Dock => docking(b, leg),
        Way::Embark | Way::Disembark => boarding(b, leg),
        Way::Enter | Way::Exit => {
            b.cx.ruling(rule::CRAFT_SITES)?;
            Ok(())
        }
        Way::Transit | Way::Text => Ok(()),
    }
}

/// What the Hoth Energy Shield, Dagobah and the insides of the Death Stars do to a move.
fn local_rules(b: &Board, leg: &Leg, way: Way) -> Passage {
    let ends = [leg.from, leg.there];
    let is_by_air = matches!(way, Way::Transit | Way::Shuttle | Way::Land | Way::TakeOff);
    if is_by_air && Side::of(b.owner(leg.card)) == Side::Dark {
        let is_clear = !ends.iter().any(|&it| b.is_shielded(it));
        leg.needs(
            b,
            rule::ENERGY_SHIELD,
            is_clear,
            "cannot cross the Hoth Energy Shield",
        )?;
    }
    let is_inside = |at| b.is_trench(at) || b.has(at, "sector") && b.has(at, "mobile");
    let is_remote = |at| b.face(at).has("secluded");
    let open = if leg.from == leg.there {
        None
    } else if ends.into_iter().any(is_inside) && b.is_related(leg.from, leg.there) {
        Some("gavel does not play flying into or out of a Death Star.")
    } else if way == Way::Text
        && ends.into_iter().any(is_remote)
        && !b.is_related(leg.from, leg.there)
    {
        Some("gavel cannot tell whether that text reaches Dagobah or Ahch-To.")
    } else {
        None
    };
    open.map_or(Ok(()), |why| {
        Err(b.cx.ruling(rule::MOVEMENT)?.leaves_open(why).into())
    })
}

fn within(b: &Board, leg: &Leg, figure: Figure, speed: Num, distance: Num) -> Passage {
    let why = format_args!("has {figure} {speed}, and the distance is {distance}");
    leg.needs(b, rule::MOVEMENT, distance <= speed, why)
}

fn landspeed(b: &Board, leg: &Leg) -> Passage {
    let (card, query) = (leg.card, leg.query(b, Way::Landspeed));
    let Some(path) = b.path(leg.from, leg.there) else {
        return leg.needs(
            b,
            rule::MOVEMENT,
            false,
            "can only use its landspeed between related sites",
        );
    };
    let speed = b.figure_for(card, query, Figure::Landspeed);
    within(
        b,
        leg,
        Figure::Landspeed,
        speed.value()?,
        (path.len() - 1).into(),
    )?;
    for (&here, &next) in path.iter().tuple_windows().filter(|_| path.len() > 2) {
        let is_passable = misfit(b, card, next).is_none();
        leg.needs(
            b,
            rule::MOVEMENT,
            is_passable,
            format_args!("cannot pass through {}", b.title(next)),
        )?;
        unhindered(b, card, query.between(Some(here), Some(next)))?;
    }
    Ok(())
}

fn hyperspeed(b: &Board, leg: &Leg) -> Passage {
    let card = leg.card;
    let needs = |holds, why: &str| leg.needs(b, rule::MOVEMENT, holds, why);
    needs(b.has_figure(card, Figure::Hyperspeed), "has no hyperdrive")?;
    let navigates = b.has(card, "nav computer")
        || b.has(card, "astromech")
        || b.load(card).any(|id| b.has(id, "astromech"));
    needs(navigates, "needs a nav computer or an astromech")?;
    let speed = b.figure_for(card, leg.query(b, Way::Hyperspeed), Figure::Hyperspeed);
    needs(speed.value()? > Num::ZERO, "has hyperspeed 0")?;
    let distance = (b.parsec(leg.from)? - b.parsec(leg.there)?).abs();
    within(b, leg, Figure::Hyperspeed, speed.total(), distance)
}

fn orbit(b: &Board, leg: &Leg) -> Passage {
    let orbits = b.orbited(leg.there) == Some(leg.from)
        || b.orbits(leg.from, leg.there)?
        || b.orbits(leg.there, leg.from)?;
    leg.needs(
        b,
        rule::MOBILE_SYSTEMS,
        orbits,
        "needs hyperspeed unless one of those systems orbits the other",
    )
}

fn sector(b: &Board, leg: &Leg) -> Passage {
    let between = |icon| {
        let line = b.system_card(leg.from).into_iter();
        let line = line.chain(b.sectors(leg.from, icon)).collect_vec();
        let at = |end| line.iter().position(|&id| id == end);
        Some(at(leg.from)?.abs_diff(at(leg.there)?))
    };
    let is_related = b.is_related(leg.from, leg.there);
    let distance = between("planet").or_else(|| between("space"));
    let among_sectors = b.has(leg.from, "sector") && b.has(leg.there, "sector");
    let reach = 1 + usize::from(among_sectors && is_small_ship(b, leg.card));
    let why = "moves only between a system and its nearest sector, or to a sector within its reach";
    leg.needs(
        b,
        rule::SECTORS,
        is_related && distance.is_some_and(|it| it <= reach),
        why,
    )
}

fn landing(b: &Board, leg: &Leg) -> Passage {
    let (card, (site, sky)) = (leg.card, leg.ground_and_sky(b));
    let needs = |holds, why: &str| leg.needs(b, rule::MOVEMENT, holds, why);
    needs(
        is_small_ship(b, card) || is_airborne(b, card),
        "can neither land nor take off",
    )?;
    let is_stranded = b.face(card).has("tie") && site == leg.there && !is_bay(b, site);
    needs(!is_stranded, "lands only at a docking bay")?;
    if b.is_craft_site(site) {
        let craft = b.craft_of(site);
        if craft.is_none() && b.needs_a_craft(site) {
            return Err(Bar::Open(Gap::fact(
                format_args!("Nobody has said which craft {} is part of.", b.title(site)),
                format_args!("set {} part-of=CRAFT", b.table.pieces.notation(site)),
            )));
        }
        let is_there = craft.is_some_and(|it| b.place(it) == Place::At(sky));
        return needs(
            is_bay(b, site) && is_there,
            "uses the docking bay only of a starship that is there",
        );
    }
    let why = "lands and takes off only between an exterior site and its system";
    needs(b.is_related(site, sky) && b.has(site, "exterior"), why)?;
    let lowest = match b.is_asteroid_cave(site) {
        true => b.asteroid_of(site),
        false => b.sectors(site, "planet").pop(),
    };
    match lowest {
        Some(sector) => {
            let why = format_args!("must fly through {}", b.title(sector));
            leg.needs(b, rule::SECTORS, sky == sector, why)
        }
        None => needs(b.has(sky, "system"), why),
    }
}

fn shuttling(b: &Board, leg: &Leg) -> Passage {
    let (site, system) = leg.ground_and_sky(b);
    let [mut below, mut above] = leg.craft();
    if site == leg.there {
        std::mem::swap(&mut below, &mut above);
    }
    let needs = |holds, why: &str| leg.needs(b, rule::SHUTTLING, holds, why);
    let ship = above.filter(|&it| b.place(it) == Place::At(system));
    let is_in_reach = b.has(system, "system")
        && b.has(site, "exterior")
        && b.is_related(site, system)
        && !b.is_asteroid_cave(site);
    let why = "shuttles only between an exterior site and a capital starship at its system";
    needs(is_in_reach && ship.is_some(), why)?;
    let Some(vehicle) = below else {
        return needs(ship.is_some_and(|it| b.has(it, "capital")), why);
    };
    let is_ridden = b.face(leg.card).kind == Kind::Character && b.place(vehicle) == Place::At(site);
    needs(
        is_ridden && leg.shuttle(b) == Some(vehicle),
        "cannot shuttle while it is aboard that craft",
    )?;
    needs(
        b.is_crewed(vehicle) && !b.is(vehicle, Mark::Moved),
        "needs a shuttle that is piloted and has not moved",
    )?;
    let query = b.of(vehicle).between(Some(leg.from), Some(leg.there));
    unhindered(
        b,
        vehicle,
        Query {
            way: Way::Shuttle.into(),
            ..query
        },
    )
}

fn docking(b: &Board, leg: &Leg) -> Passage {
    let ships = leg.craft().into_iter().flatten().collect_vec();
    let is_present =
        |&id: &PieceId| b.face(id).kind == Kind::Starship && b.place(id) == Place::At(leg.from);
    let can_dock = |&id: &PieceId| b.has(id, "capital") || b.has(id, "ship-docking capability");
    let needs = |holds, why: &str| leg.needs(b, rule::DOCKING, holds, why);
    needs(
        ships.iter().all(is_present),
        "crosses only between starships that are present",
    )?;
    needs(
        ships.iter().any(|&id| b.is_crewed(id)),
        "needs one of the starships to be piloted",
    )?;
    needs(
        ships.iter().any(can_dock),
        "needs one of the starships to be able to dock",
    )?;
    for &ship in &ships {
        let query = b.of(ship).between(Some(leg.from), Some(leg.from));
        unhindered(
            b,
            ship,
            Query {
                way: Way::Dock.into(),
                ..query
            },
        )?;
    }
    Ok(())
}

fn boarding(b: &Board, leg: &Leg) -> Passage {
    let is_outside = |id| b.place(id) == Place::At(leg.from);
    let is_in_reach = match leg.craft() {
        [Some(left), Some(boarded)] if left == boarded => true,
        [Some(left), Some(boarded)] => {
            let is_in = |inner, outer| b.place(inner).parent() == Some(outer);
            b.face(leg.card).kind == Kind::Character
                && (is_in(left, boarded) || is_in(boarded, left))
                || is_outside(left) && is_outside(boarded)
        }
        craft => craft.into_iter().flatten().all(is_outside),
    };
    leg.needs(
        b,
        rule::MOVEMENT,
        is_in_reach,
        "goes aboard, or comes off, one craft at a time",
    )
}

/// What is free by the rules stays free, whatever text adds.
pub fn cost(b: &Board, leg: &Leg, way: Way) -> Tally {
    let (query, (site, _)) = (leg.query(b, way), leg.ground_and_sky(b));
    let free = |why: &str| {
        let mut cost = Tally::default();
        cost.reset(why, Num::ZERO);
        cost
    };
    let is_own = |site| b.craft_of(site).is_some_and(|it| b.owner(it) == query.seat);
    let base = match way {
        Way::Embark | Way::Disembark => return free("boarding is free"),
        Way::Enter if is_own(leg.there) => return free("its own craft's site"),
        Way::Exit if is_own(leg.from) => return free("its own craft's site"),
        Way::Enter | Way::Exit => Tally::default(),
        Way::Land | Way::TakeOff if is_bay(b, site) => return free("a docking bay"),
        Way::Shuttle if leg.shuttle(b).is_some() => return free("a shuttle vehicle"),
        Way::Shuttle => {
            let mut cost = b.usual("move-cost");
            for cloud in b.sectors(site, "planet") {
                cost.add(b.title(cloud), Num::ONE);
            }
            cost
        }
        Way::Transit => {
            let bay = Query {
                it: Some(leg.from),
                ..query
            };
            let listed = b.modify(Tally::default(), bay, Figure::TransitCost);
            match listed.lines.iter().any(|line| line.resets) {
                false => listed,
                // Only text that resets the cost of the move itself overrides a free transit.
                true if (b.changes(query, Figure::MoveCost).lowest(Operation::Reset)).is_some() => {
                    Tally::default()
                }
                true => return listed,
            }
        }
        _ => b.usual("move-cost"),
    };
    b.modify(base, query, Figure::MoveCost).at_least_zero()
}
