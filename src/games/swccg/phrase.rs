//! Looking for words in a title, in lore or in game text (Advanced Rulebook, chapter 1, "With X in
//! title/lore/game text").

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    (text.split(|c: char| !c.is_alphanumeric())).filter(|it| !it.is_empty())
}

fn is_plural(word: &str, of: &str) -> bool {
    let ends = |stem: Option<&str>, ending| stem.is_some() && word.strip_suffix(ending) == stem;
    ends(Some(of), "s")
        || of.ends_with(['s', 'x', 'h', 'o']) && ends(Some(of), "es")
        || ends(of.strip_suffix('y'), "ies")
        || ends(of.strip_suffix('f'), "ves")
}

/// Whether a text has the phrase's words, whole and in a row. The last may be plural or
/// possessive. Both are given as keys.
pub fn holds_phrase(text: &str, phrase: &str) -> bool {
    let wanted: Vec<_> = words(phrase).collect();
    let Some((last, first)) = wanted.split_last() else {
        return false;
    };
    let fits = |run: &[&str]| {
        let end = run[first.len()];
        run.starts_with(first) && (end == *last || is_plural(end, last))
    };
    text.contains(first.first().copied().unwrap_or_default())
        && (words(text).collect::<Vec<_>>().windows(wanted.len())).any(fits)
}

/// What the tables put in brackets to tell apart two cards of one title.
const SET_MARKS: [&str; 7] = [
    "premiere",
    "special edition",
    "endor",
    "death star ii",
    "tatooine",
    "coruscant",
    "readable",
];

/// The key of a title without the marks of a virtual card, a set or another picture.
pub fn title_key(title: &str) -> String {
    let mut key = picture_key(title);
    key.truncate(key.strip_suffix(" (v)").unwrap_or(&key).len());
    if let Some((bare, mark)) = key.strip_suffix(')').and_then(|it| it.rsplit_once(" ("))
        && SET_MARKS.contains(&mark)
    {
        key.truncate(bare.len());
    }
    key
}

/// The key that a card shares with its printings that have another picture.
pub fn picture_key(title: &str) -> String {
    let mut key = crate::cards::key(title);
    while let Some((bare, mark)) = key.strip_suffix(')').and_then(|it| it.rsplit_once(" ("))
        && words(mark).any(|it| it == "ai" || it == "alt")
    {
        key.truncate(bare.len());
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_count_whole_and_in_a_row() {
        for text in ["a rebel.", "the rebel's ship", "two rebels"] {
            assert!(holds_phrase(text, "rebel"), "{text}");
        }
        assert!(!holds_phrase("a rebellious youth", "rebel"));
        assert!(holds_phrase("spies and thieves", "spy"));
        assert!(holds_phrase("spies and thieves", "thief"));
        assert!(!holds_phrase("a black old sun", "black sun"));
    }

    #[test]
    fn marks_are_no_part_of_a_title() {
        assert_eq!(title_key("Orla Venn (V) (Holo AI 2)"), "orla venn");
        assert_eq!(title_key("Orla Venn (Death Star II) (V)"), "orla venn");
        assert_eq!(title_key("Q-7 (Kyoo-Seven)"), "q-7 (kyoo-seven)");
    }
}
