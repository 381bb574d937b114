//! A cursor over one sentence, with what its pronouns refer to.

use super::lexicon::Lexicon;
use super::subject::Subject;
use crate::cards::Scanner;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;

/// How deeply phrases may nest.
const DEEPEST: u8 = 24;

#[derive(Clone)]
pub struct Parser<'t> {
    pub lexicon: &'t Lexicon,
    pub card: &'t Subject<'t>,
    /// The card deploys on another, which its text calls "character" or "starship".
    pub hosted: bool,
    pub s: Scanner<'t>,
    /// The craft that "it" and "that starship" mean.
    pub craft: Option<String>,
    /// The card last named in a condition, which "he" and "she" mean.
    pub person: Option<String>,
    /// How the last condition tied a card to its subject, for a later "if NAME".
    pub link: Option<String>,
    /// The alternatives of the last condition, for a later "if both".
    pub either: Vec<String>,
    /// An action has chosen a target.
    pub targeted: bool,
    /// A condition leads the sentence; and it is "where present", which confines the rest.
    pub conditioned: bool,
    pub present_only: bool,
    /// A leading condition confines the sentence to battles.
    pub in_battle: bool,
    /// The noun being read follows "a", "your" or the like, so it is not this card by name.
    pub determined: bool,
    /// The noun being read follows "at" or "to", where a planet's name takes in its sites.
    pub placing: bool,
    /// The last subject was one card of its owner's choice, as in "your scout".
    pub singular: bool,

    /// What an earlier sentence defined X to be.
    pub variable: Option<String>,
    depth: u8,
}

impl<'t> Parser<'t> {
    pub fn new(lexicon: &'t Lexicon, card: &'t Subject<'t>, hosted: bool) -> Self {
        Self {
            lexicon,
            card,
            hosted,
            s: Scanner::new(""),
            craft: None,
            person: None,
            link: None,
            either: Vec::new(),
            targeted: false,
            conditioned: false,
            present_only: false,
            in_battle: false,
            determined: false,
            placing: false,
            singular: false,

            variable: None,
            depth: 0,
        }
    }

    pub fn over(&self, sentence: &'t str) -> Self {
        let bare = sentence
            .trim_start_matches(['*', ' '])
            .trim_end_matches(['.', ' ']);
        Self {
            s: Scanner::new(bare),
            ..self.clone()
        }
    }

    /// Runs `read`, and goes back if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = Some(self.clone()).filter(|it| it.depth < DEEPEST)?;
        ahead.depth += 1;
        let found = read(&mut ahead)?;
        *self = Self {
            depth: self.depth,
            ..ahead
        };
        Some(found)
    }

    /// What `read` makes of all that is left.
    pub fn whole<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.attempt(|p| read(p).filter(|_| p.s.at_end()))
    }

    /// Reads a run of words, by a pattern of [`Scanner::take_like`].
    pub fn say(&mut self, pattern: &str) -> Option<()> {
        self.s.take_like(pattern)
    }

    pub fn skip(&mut self, pattern: &str) -> bool {
        self.say(pattern).is_some()
    }

    pub fn sees(&self, pattern: &str) -> bool {
        let mut ahead = self.s;
        ahead.take_like(pattern).is_some()
    }

    /// Reads the first pattern of the table that comes next, and gives its meaning.
    pub fn choose<T: Clone>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.s.choose_like(table)
    }

    pub fn number(&mut self) -> Option<Num> {
        if let Some(fraction) = self.choose(&[("½|1/2", "½"), ("¼|1/4", "¼"), ("¾|3/4", "¾")])
        {
            return fraction.parse().ok();
        }
        self.attempt(|p| {
            let number = Num::whole(p.s.count()?.into());
            (!p.s.rest().starts_with(['/', '½', '¼', '.'])).then_some(number)
        })
    }

    pub fn signed(&mut self) -> Option<Num> {
        self.attempt(|p| match p.choose(&[("+", true), ("-", false)])? {
            true => p.number(),
            false => p.number().map(|it| -it),
        })
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.card.kind == kind
    }

    /// Whether the card has a location of its own, so that "here" means something.
    pub fn is_located(&self) -> bool {
        self.card.fights() || self.hosted || self.is(Kind::Location)
    }
}
