//! What a clause says of a card: its figures and its immunity.

use super::code::{BEARER, IMMUNE, ME, all, bind, how_many};
use super::draft::{Amount, Draft, Effect};
use super::parser::Parser;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::Figure;

/// What an action's text calls its target.
pub const TARGET: &str = "$ == target";

const FIGURES: [(&str, Figure); 11] = [
    (
        "each of that character's weapon destiny draws",
        Figure::EachWeaponDestiny,
    ),
    ("power", Figure::Power),
    ("forfeit value?", Figure::Forfeit),
    ("armor", Figure::Armor),
    ("maneuver", Figure::Maneuver),
    ("defense value", Figure::Defense),
    ("immunity to_attrition?", Figure::Immunity),
    ("deploy cost?", Figure::DeployCost),
    ("deploys", Figure::DeployCost),
    ("hyperspeed", Figure::Hyperspeed),
    ("landspeed", Figure::Landspeed),
];

pub fn each(figures: &[Figure], to: &str, effect: impl Fn(Figure) -> Effect) -> Vec<Draft> {
    figures
        .iter()
        .map(|&it| Draft::new(effect(it), Some(to)))
        .collect()
}

impl Parser<'_> {
    /// What a clause with no subject is about.
    pub fn own(&self) -> Option<String> {
        match (self.card.fights(), self.hosted) {
            (true, _) => Some(ME.to_owned()),
            (false, true) => Some(BEARER.to_owned()),
            (false, false) => None,
        }
    }

    /// The cards that a clause is about, and whether it only speaks of those with immunity.
    pub fn subject(&mut self) -> Option<(String, bool)> {
        if let Some(code) = self.attempt(Self::pronoun) {
            return Some((code, false));
        }
        let (start, mut head) = (self.s, self.clone());
        let (many, noun) = (self.sees("each|all"), self.noun()?);
        head.bare_noun();
        let words = head
            .s
            .since(start)
            .split(" of ability")
            .next()
            .unwrap_or_default();
        let named =
            noun.kinds.len() == 1 && (noun.code() == ME || noun.code().starts_with("$.person("));
        self.singular = !many && !named && !words.ends_with('s');
        // A bare "pilot" or "starship" points back at a card that the grammar has not followed.
        let pointing = self.singular
            && !head.determined
            && !noun.placed
            && !["$.named(", "$.person("]
                .iter()
                .any(|it| noun.code().contains(it));
        if pointing && !self.sees("are|have") {
            return None;
        }
        let confined = self.present_only || self.is(Kind::Location) && !self.conditioned;
        let local = confined && !noun.placed && noun.code() != ME;
        Some((
            all([noun.code().as_str(), if local { "$.at(self)" } else { "" }]),
            noun.immune_only,
        ))
    }

    fn pronoun(&mut self) -> Option<String> {
        const CRAFT: &str = "starship|starfighter|vehicle|battleship|TIE|Star_Destroyer";
        let ends = |p: &Self| p.sees("is|has|loses|gains|may|cannot|'s|draws") || p.s.at_end();
        if self.skip("anything he|she|it pilots") {
            self.craft = Some("self.pilots($)".to_owned());
            return self.craft.clone();
        }
        if self.hosted && !self.targeted && self.is(Kind::Effect) && self.skip("target") {
            return self.own();
        }
        if self.targeted && self.skip("the? target") {
            return Some(TARGET.to_owned());
        }
        if self.is(Kind::Vehicle) && self.skip("this? vehicle and") {
            let crew = if self.skip("pilot") {
                "$.pilots(self)".to_owned()
            } else {
                self.noun()?.code()
            };
            return Some(format!("({ME} || {crew})"));
        }
        if matches!(self.card.kind, Kind::Starship | Kind::Vehicle) && self.sees("pilot's") {
            return self.say("pilot").map(|()| "$.pilots(self)".to_owned());
        }
        if self.skip("all of those starships") {
            return self.person.clone();
        }
        if let Some(female) = self.choose(&[("he|his", false), ("she|her", true)]) {
            return match self.is(Kind::Character) {
                true => self.own().filter(|_| female == self.card.has("female")),
                false => self.person.clone().or(self.own().filter(|_| self.hosted)),
            };
        }
        if self.skip("it|its") || self.skip(&format!("that {CRAFT}")) {
            let chosen = self.targeted.then(|| TARGET.to_owned());
            let own = self.own().filter(|_| !self.is(Kind::Character));
            return chosen
                .or(self.craft.clone())
                .or(own)
                .or(self.person.clone());
        }
        if self.hosted || matches!(self.card.kind, Kind::Starship | Kind::Vehicle) {
            let word = format!("that|this? character|trooper|droid|warrior|{CRAFT}");
            return self
                .say(&word)
                .filter(|()| ends(self))
                .and_then(|()| self.own());
        }
        None
    }

    pub fn figures(&mut self) -> Option<Vec<Figure>> {
        let mut figures = vec![self.choose(&FIGURES)?];
        while let Some(next) =
            self.attempt(|p| p.say(",_and|and|,").and_then(|()| p.choose(&FIGURES)))
        {
            figures.push(next);
        }
        Some(figures)
    }

    /// What is said of a subject that has been read.
    pub fn predicate(&mut self, to: &str) -> Option<Vec<Draft>> {
        self.attempt(|p| {
            p.say("also? each? is|are|has|have|gains|battles_at? each|also?");
            (p.attempt(|p| p.immunity(to))).or_else(|| p.attempt(|p| p.modifier(to)))
        })
        .or_else(|| {
            self.say("loses|lose|lost all|any|his|her|its? immunity to attrition")?;
            self.say("(_if_any_)?");
            Some(vec![Draft::new(Effect::LOSE_IMMUNITY, Some(to))])
        })
    }

    /// "power and forfeit +1 for each ...", "landspeed = 3".
    fn modifier(&mut self, to: &str) -> Option<Vec<Draft>> {
        let figures = self.figures()?;
        self.say("is|are? each?");
        if figures == [Figure::Immunity] {
            if self.skip("canceled") {
                return Some(vec![Draft::new(Effect::LOSE_IMMUNITY, Some(to))]);
            }
            if self.skip("limited to <") {
                let limit = Effect::Most(Figure::Immunity, Amount::Fixed(self.number()?));
                return Some(vec![Draft::new(limit, Some(to))]);
            }
        }
        if self.skip("=") {
            let amount = self.amount()?;
            let unprinted = |figure| match figure {
                Figure::Landspeed | Figure::Armor => true,
                Figure::Power => to == ME && self.card.facts.power.is_none(),
                Figure::Maneuver => to == ME && self.card.facts.maneuver.is_none(),
                Figure::Forfeit => to == ME && self.card.facts.forfeit.is_none(),
                _ => false,
            };
            return Some(each(&figures, to, |figure| match unprinted(figure) {
                true => Effect::Set(figure, amount.clone()),
                false => Effect::Reset(figure, amount.clone()),
            }));
        }
        let by = self.signed()?;
        let amount = self.times(by)?;
        Some(each(&figures, to, |figure| {
            Effect::Add(figure, amount.clone())
        }))
    }

    /// A number, multiplied by any "for each" that follows.
    pub fn times(&mut self, by: Num) -> Option<Amount> {
        match self.skip("for each") {
            true => Some(Amount::Computed(format!("{by} * {}", self.tally()?))),
            false => Some(Amount::Fixed(by)),
        }
    }

    /// How many cards or icons there are of a kind.
    pub fn tally(&mut self) -> Option<String> {
        let icons = [
            ("[Dark_Side_Force]|[Dark_Side]|Dark_Side", "self.dark_icons"),
            (
                "[Light_Side_Force]|[Light_Side]|Light_Side",
                "self.light_icons",
            ),
        ];
        if let Some(icons) = self.choose(&icons) {
            self.say("icon|icons?");
            let place = bind(
                &self
                    .place()
                    .filter(|it| it.contains("$.at(self)") && !it.contains("||"))?,
                "self",
            );
            return Some(format!("({place} ? {icons} : 0)"));
        }
        self.say("of?");
        let noun = self.noun().filter(|it| it.placed)?;
        Some(how_many(&noun.code()))
    }

    pub fn amount(&mut self) -> Option<Amount> {
        if let Some(number) = self.number() {
            return Some(Amount::Fixed(number));
        }
        self.say("X ,? where X =");
        let twice = if self.skip("twice") { "2 * " } else { "" };
        if self.skip("the? number of") {
            return Some(Amount::Computed(format!("{twice}{}", self.tally()?)));
        }
        let whose = match self.bare_noun()?.code() {
            named if named == ME || named.starts_with("$.person(") => named,
            pilot
                if pilot.starts_with("$.is('pilot')")
                    && self.card.fights()
                    && !self.is(Kind::Character) =>
            {
                "$.pilots(self)".to_owned()
            }
            _ => return None,
        };
        self.say("'s")?;
        let figure = self.choose(&[("power", "power"), ("ability", "ability")])?;
        Some(Amount::Computed(format!(
            "{twice}in_play.filter(c, {}).map(c, c.{figure}).sum()",
            bind(&whose, "c")
        )))
    }

    /// "adds 2 to power and 1 to maneuver of ...", "subtracts 1 from forfeit of ...".
    pub fn addition(&mut self, default: Option<&str>) -> Option<Vec<Draft>> {
        let sign = self.choose(&[
            ("also|each? adds|add", true),
            ("also? subtracts|subtract", false),
        ])?;
        let mut changes = vec![self.change(sign)?];
        while let Some(next) = self.attempt(|p| p.say(",_and|and|,").and_then(|()| p.change(sign)))
        {
            changes.push(next);
        }
        let (to, immune_only) = match self.skip("of") {
            true => self.subject()?,
            false => (self.craft.clone().or(default.map(str::to_owned))?, false),
        };
        let drafts = changes
            .iter()
            .flat_map(|(by, figures)| each(figures, &to, |it| Effect::Add(it, Amount::Fixed(*by))));
        Some(
            drafts
                .map(|it| if immune_only { it.only_if(IMMUNE) } else { it })
                .collect(),
        )
    }

    pub fn change(&mut self, adds: bool) -> Option<(Num, Vec<Figure>)> {
        let by = self.number()?;
        self.say("to|from the|his|her|its|starship's|vehicle's?")?;
        Some((if adds { by } else { -by }, self.figures()?))
    }

    /// Clauses that name what they do before whom they do it to.
    pub fn inverted(&mut self) -> Option<Vec<Draft>> {
        if let Some(amount) = self.attempt(|p| {
            p.say("adds immunity to attrition <")
                .and_then(|()| p.amount())
        }) {
            self.say("to")?;
            return Some(vec![Draft::new(
                Effect::ImmuneBelow(amount),
                Some(&self.subject()?.0),
            )]);
        }
        if self.skip("makes|make") {
            let (to, _) = self.subject()?;
            let mut drafts = self.predicate(&to)?;
            drafts.extend(
                self.attempt(|p| p.say("and").and_then(|()| p.predicate(&to)))
                    .into_iter()
                    .flatten(),
            );
            return Some(drafts);
        }
        if self.skip("cancels|cancel the? game text of") {
            let (to, _) = self.subject()?;
            return Some(vec![Draft::new(Effect::CancelText, Some(&to))]);
        }
        if let Some(locations) = self.attempt(|p| {
            let named = p.say("opponent's").and_then(|()| p.head())?;
            let is_location = named.strip_prefix("$.named('").is_some_and(|it| {
                p.lexicon
                    .is_location(&it.trim_end_matches("')").replace('\\', ""))
            });
            (is_location && p.skip("game text is canceled")).then_some(named)
        }) {
            return Some(vec![Draft::new(Effect::CancelHalf, Some(&locations))]);
        }
        if let Some(to) = self.attempt(|p| {
            let named = p.say("cancels").and_then(|()| p.bare_noun())?.code();
            p.say("'s|' game text here").filter(|()| p.card.fights())?;
            named
                .starts_with("$.person(")
                .then(|| all([named.as_str(), "$.at(self)"]))
        }) {
            return Some(vec![Draft::new(Effect::CancelText, Some(&to))]);
        }
        if self.skip("reduces") {
            let (to, _) = self.subject()?;
            let figures = self.say("'s").and_then(|()| self.figures())?;
            let by = self.say("by").and_then(|()| self.number())?;
            return Some(each(&figures, &to, |it| {
                Effect::Add(it, Amount::Fixed(-by))
            }));
        }
        let cancels = self.skip("cancels|cancel");
        let (to, silenced) = self.immunity_of()?;
        if cancels || self.skip("is canceled") {
            let text = silenced.map(|it| Draft::new(Effect::CancelText, Some(&all([&it, &to]))));
            return Some(
                [Draft::new(Effect::LOSE_IMMUNITY, Some(&to))]
                    .into_iter()
                    .chain(text)
                    .collect(),
            );
        }
        let effect = match self.skip("is limited to <") {
            true => Effect::Most(Figure::Immunity, Amount::Fixed(self.number()?)),
            false => Effect::Add(
                Figure::Immunity,
                Amount::Fixed(self.say("is").and_then(|()| self.signed())?),
            ),
        };
        Some(vec![Draft::new(effect, Some(&to))])
    }

    /// "all immunity to attrition here", "opponent's immunity to attrition", "... of X"; and a
    /// card whose text is named with it.
    fn immunity_of(&mut self) -> Option<(String, Option<String>)> {
        let everyone = self.skip("all");
        let owner = self.choose(&[("your", "$.yours"), ("opponent's", "!$.yours")]);
        let named = self.attempt(|p| p.subject().filter(|_| p.skip("'s")));
        self.say("the? immunity to attrition")?;
        let silenced = self.attempt(|p| {
            p.say("( and")
                .and_then(|()| p.bare_noun())
                .filter(|_| p.skip("'s game text )"))
        });
        let to = match (named, self.skip("of")) {
            (Some((code, _)), false) => Some(all([&code, owner.unwrap_or_default()])),
            (None, true) => Some(self.subject()?.0),
            (None, false) if everyone || owner.is_some() => {
                let implied = if self.is(Kind::Interrupt) || self.present_only {
                    self.here()?
                } else {
                    ""
                };
                Some(all([
                    owner.unwrap_or_default(),
                    &self.place().unwrap_or(implied.to_owned()),
                ]))
            }
            _ => None,
        };
        Some((to?, silenced.map(|it| it.code())))
    }
}
