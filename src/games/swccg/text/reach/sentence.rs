//! Recognises the sentences of one text in turn, since some go on with the one before.

use super::clauses;
use super::describe::Speaker;
use super::record::Reach;
use super::tables::{GRAMMAR, WORDS, re};
use super::words::has_known_words;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::{Deed, Figure, Happening, Question, Topic};

/// A longer sentence is no card's, and is not recognised.
const LONGEST: usize = 700;

/// `None` is a sentence that is not recognised. `earlier` holds those before it.
pub fn recognise(
    speaker: Speaker,
    earlier: &[Option<Vec<Reach>>],
    sentence: &str,
) -> Option<Vec<Reach>> {
    if speaker.0 == Kind::Interrupt {
        return Some(of_an_interrupt(sentence));
    }
    if sentence.len() > LONGEST {
        return None;
    }
    let text = plain(speaker, sentence);
    let is_set_up =
        |it: &Option<Vec<Reach>>| it.iter().flatten().any(|it| it.during == Some("entering"));
    let sets_up = re!("^(?:Deploy|May (?:also )?deploy|Reveal) ").is_match(&text)
        && (earlier.is_empty() || !text.contains("Reserve Deck"));
    if speaker.0 == Kind::Objective && sets_up && earlier.iter().all(is_set_up) {
        return set_up(speaker, &text);
    }
    if re!("^[XYZ] (?:=|is equal to) ").is_match(&text)
        && has_known_words(&text.replace("retrieved", ""))
    {
        return definition(earlier, &text);
    }
    let own = own_reach(speaker, &text);
    let action = earlier
        .last()
        .and_then(Option::as_ref)
        .filter(|it| it.iter().any(is_action));
    match action.filter(|_| GRAMMAR.sequel.is_match(sentence) || GRAMMAR.sequel.is_match(&text)) {
        Some(action) => Some(sequel(action, own, &text)),
        None => own,
    }
}

/// An Objective's first cards. Only a prohibition on one of them outlasts the start of the game.
fn set_up(speaker: Speaker, text: &str) -> Option<Vec<Reach>> {
    let mut reaches = vec![Reach {
        during: Some("entering"),
        ..Reach::itself(&[Deed::Deploy.into()])
    }];
    for lasting in re!(r"\w+ (?:may not|must) [^)]*").find_iter(text) {
        reaches.extend(clauses::recognise(speaker, lasting.as_str())?);
    }
    Some(reaches)
}

/// An Interrupt does nothing until it is played, or drawn for destiny.
fn of_an_interrupt(sentence: &str) -> Vec<Reach> {
    let drawn = [Happening::Drawn.into(), Figure::Destiny.into()];
    let drawn = Reach {
        during: Some("any-zone"),
        ..Reach::itself(&drawn)
    };
    let drawn = re!("drawn (?:for|as)").is_match(sentence).then_some(drawn);
    [Reach::itself(&[Deed::Play.into()])]
        .into_iter()
        .chain(drawn)
        .collect()
}

/// In one spelling, and without its full stop, its brackets or its heading.
fn plain(speaker: Speaker, sentence: &str) -> String {
    let spellings = WORDS.spellings.iter();
    let text = spellings.fold(sentence.to_owned(), |text, (from, to)| {
        text.replace(from, to)
    });
    let text = re!(r"^(?:\* ?|OR )|\.+$").replace_all(&text, "");
    let text = re!(r"^\(([^()]*?)\.?\)$").replace(&text, "$1");
    // The figure in a description only narrows it, and would pass for a figure that is set.
    let text = re!(r"( of ability) ?[<=>] ?\d+").replace_all(&text, "$1");
    let heading = re!(r"^[A-Z0-9][^ :]*(?: [A-Z0-9&][^ :]*)*: ([A-Z])");
    let is_lead = re!("^(?:If|While|When|At|Once|During|Unless) [^ ]+(?: [^ ]+)?:").is_match(&text);
    match matches!(speaker.0, Kind::Objective | Kind::Other) && !is_lead {
        true => heading.replace(&text, "$1").into_owned(),
        false => text.into_owned(),
    }
}

fn own_reach(speaker: Speaker, text: &str) -> Option<Vec<Reach>> {
    match re!(r"^(.*[.!)]) \(([A-Z][^()]*?)\.?\)$").captures(text) {
        Some(two) => Some(
            [
                clauses::recognise(speaker, &two[1])?,
                clauses::recognise(speaker, &two[2])?,
            ]
            .concat(),
        ),
        None => clauses::recognise(speaker, text),
    }
}

/// What X stands for bears on all that an earlier sentence does.
fn definition(earlier: &[Option<Vec<Reach>>], text: &str) -> Option<Vec<Reach>> {
    if text.contains("= parsec") {
        return Some(vec![Reach::itself(&[Topic::Geography.into()])]);
    }
    let reaches: Vec<_> = earlier.iter().cloned().collect::<Option<_>>()?;
    let reaches = reaches
        .into_iter()
        .flatten()
        .map(|it| Reach { sway: None, ..it });
    // With only a deployment before it, it is a later sentence that it serves.
    Some(reaches.collect::<Vec<_>>()).filter(|it| it.iter().any(|it| it.during != Some("entering")))
}

fn is_action(reach: &Reach) -> bool {
    let is_moment =
        |it: &Question| matches!(it, Question::After(_) | Question::Topic(Topic::Ending(_)));
    reach.cards == Some("itself")
        && (reach.names(Deed::Use) || reach.names(Deed::Fire))
        && reach.when.is_none()
        || reach.questions.iter().any(is_moment)
            && !reach.names(crate::games::swccg::vocabulary::Figure::ForceLoss)
        || reach.names(Deed::Retrieve)
        || reach.names(Deed::BeTargeted)
            && reach.sway.is_none()
            && reach.names(Deed::Use)
            && !reach.names(Deed::Deploy)
}

/// More of an action: it bears on taking it, whether or not that would be legal without it.
fn sequel(action: &[Reach], own: Option<Vec<Reach>>, text: &str) -> Vec<Reach> {
    let taken = action.iter().map(|it| Reach {
        sway: it.sway.filter(|_| !it.names(Deed::Use)),
        ..it.clone()
    });
    let is_step = re!("^(?:If|Unless|When|Add|Subtract|Draw)|remainder of|until").is_match(text)
        || action.iter().any(|it| it.names(Deed::Fire));
    taken
        .chain(own.filter(|_| !is_step).into_iter().flatten())
        .collect()
}
