//! The room aboard a starship or vehicle, and its permanent pilots.

use super::draft::{Draft, Effect};
use super::parser::Parser;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::Capacity;

type Field = fn(&mut Capacity) -> &mut u8;

const PLACES: [(&str, Field); 8] = [
    ("pilots|pilot or passengers|passenger", |it| &mut it.either),
    ("pilots|pilot", |it| &mut it.pilots),
    ("drivers|driver", |it| &mut it.drivers),
    (
        "riders_(_passengers_)|rider_(_passenger_)|passengers|passenger",
        |it| &mut it.passengers,
    ),
    ("astromechs|astromech", |it| &mut it.astromechs),
    ("vehicles|vehicle", |it| &mut it.vehicles),
    ("starfighters|starfighter", |it| &mut it.starfighters),
    ("TIEs|TIE", |it| &mut it.ties),
];

impl Parser<'_> {
    pub fn craft_sentence(&mut self) -> Option<Vec<Draft>> {
        if !matches!(self.card.kind, Kind::Starship | Kind::Vehicle) {
            return None;
        }
        let effects = (self.whole(Self::reserved_room))
            .or_else(|| self.attempt(Self::capacity).map(|it| vec![it]))
            .or_else(|| self.built_in_ability().map(|it| vec![it]))?;
        let more = self.attempt(|p| p.say(",_and|and|,").and_then(|()| p.clauses()));
        let more = more.unwrap_or_default();
        let own = effects.into_iter().map(|it| Draft::new(it, None));
        Some(own.chain(more).collect())
    }

    /// A list of places, some of which are only for certain cards: "1 alien pilot and 2 passengers".
    fn reserved_room(&mut self) -> Option<Vec<Effect>> {
        self.say("may add")?;
        let (mut open, mut reserved) = (Capacity::default(), Vec::new());
        loop {
            let count = self.s.count()?;
            let ends = |p: &Self| p.s.at_end() || p.sees(",|and");
            match self.attempt(|p| p.choose(&PLACES).filter(|_| ends(p))) {
                Some(field) => *field(&mut open) = count,
                None => reserved.push(self.reserved(count)?),
            }
            if !self.skip(",_and|and|,") {
                break;
            }
        }
        (!reserved.is_empty()).then(|| [vec![Effect::Capacity(open)], reserved].concat())
    }

    fn reserved(&mut self, count: u8) -> Option<Effect> {
        let roles = [
            ("pilots|pilot", "pilot"),
            ("drivers|driver", "driver"),
            ("passengers|passenger", "passenger"),
        ];
        if let Some(role) = self.choose(&roles) {
            let fits = self
                .say("( must be")
                .and_then(|()| self.noun_list(&["or"]))?;
            return self
                .say(")")
                .map(|()| Effect::Room(count, fits.code(), Some(role)));
        }
        let fits = self.head().filter(|it| !it.contains("'passenger'"))?;
        let is_pilot = fits.contains("'pilot'");
        let is_craft = ["starfighter'", "'corvette'", "'speeder bike'"]
            .iter()
            .any(|it| fits.contains(it));
        (is_pilot || is_craft).then(|| Effect::Room(count, fits, is_pilot.then_some("pilot")))
    }

    fn capacity(&mut self) -> Option<Effect> {
        self.say("may add|carry")?;
        if self.skip("unlimited") {
            return self.places(Some(u8::MAX)).map(Effect::Capacity);
        }
        let mut room = self.places(None)?;
        if let Some(other) = self.attempt(|p| p.say(",? or").and_then(|()| p.places(None))) {
            // "1 pilot and 1 passenger, or 2 passengers": the pilot's seat takes either.
            let passengers = room.pilots.checked_add(room.passengers)?;
            if other
                != (Capacity {
                    passengers,
                    ..Capacity::default()
                })
            {
                return None;
            }
            (room.either, room.pilots) = (room.pilots, 0);
        }
        Some(Effect::Capacity(room))
    }

    /// A list of places, each with its number unless `each` gives one for all.
    fn places(&mut self, each: Option<u8>) -> Option<Capacity> {
        let mut room = Capacity::default();
        let place = |p: &mut Self| each.or_else(|| p.s.count()).zip(p.choose(&PLACES));
        let mut next = Some(place(self)?);
        while let Some((count, field)) = next {
            *field(&mut room) = count;
            next = self.attempt(|p| p.say(",_and|and|,").and_then(|()| place(p)));
        }
        Some(room)
    }

    fn built_in_ability(&mut self) -> Option<Effect> {
        if self.skip("permanent pilots|pilot aboard? provides|provide total? ability of?") {
            return self.number().map(Effect::BuiltInAbility);
        }
        if let Some((_, rest)) = self
            .s
            .rest()
            .split_once(", who ")
            .filter(|_| self.sees("permanent pilot|pilots is|are"))
        {
            *self = self.over(rest);
            return self
                .say("provides|provide total? ability of")
                .and_then(|()| self.number())
                .map(Effect::BuiltInAbility);
        }
        if self.card.has("creature vehicle") {
            self.bare_noun();
            self.say("'s? ability =")?;
            return self.number().map(Effect::BuiltInAbility);
        }
        None
    }
}
