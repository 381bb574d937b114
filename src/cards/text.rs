//! Text as people really save it.

use std::borrow::Cow;
use std::fmt::Display;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Tells the detector to expect Western European text where the bytes leave it in doubt.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// The text of a file, read as a browser would read it, with its line ends made `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow);
    let (text, ..) = encoding.decode(bytes);
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        text
    }
}

/// The text with a word processor's quotes, dashes and spaces made plain, trimmed, and with one
/// space between words.
pub fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !out.is_empty() {
            out.push(' ');
        }
        if word.is_ascii() {
            out.push_str(word);
            continue;
        }
        for c in word.chars() {
            match c {
                '‘' | '’' | '‚' | '‛' | '′' | '´' | 'ʼ' => out.push('\''),
                '“' | '”' | '„' | '‟' | '″' => out.push('"'),
                '‐'..='―' | '−' => out.push('-'),
                '…' => out.push_str("..."),
                '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}' => {}
                _ => out.push(c),
            }
        }
    }
    out
}

/// "1 card", "2 cards", "2 copies".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    match noun.strip_suffix('y') {
        _ if count == "1" || count == "-1" => format!("{count} {noun}"),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Café “Noir”\nsecond line\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            let text = format!("\u{feff}{TEXT}");
            text.encode_utf16().flat_map(order).collect()
        };
        let files = [
            TEXT.into(),
            format!("\u{feff}{TEXT}").into(),
            TEXT.replace('\n', "\r\n").into(),
            TEXT.replace('\n', "\r").into(),
            b"Caf\xe9 \x93Noir\x94\r\nsecond line\r\n".to_vec(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(decode(&file), TEXT, "{file:?}");
        }
    }

    #[test]
    fn a_lone_character_of_windows_1252_is_read_as_that() {
        for text in [
            "",
            "1x •Luke",
            "2 Padmé",
            "It’s",
            "a – b",
            "1\u{a0}Data",
            "Jörg",
            "½",
        ] {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(text).0), text);
        }
    }

    /// One table holds an apostrophe that was garbled before it was published, into letters that
    /// Windows-1252 lacks in part and that the detector takes for Arabic.
    #[test]
    fn the_real_tables_read_alike_when_saved_as_windows_1252() {
        for folder in ["data/trek1e", "data/trek1e-2025", "data/trek2e"] {
            let Some(folder) = crate::testing::shared(folder) else {
                return;
            };
            for path in crate::testing::files_in(&folder, &["txt", "csv"]) {
                let text = decode(&std::fs::read(&path).unwrap()).replace("ΓÇÖ", "’");
                let saved = encoding_rs::WINDOWS_1252.encode(&text).0;
                let meant = encoding_rs::WINDOWS_1252.decode(&saved).0;
                assert!(decode(&saved) == meant, "{}", path.display());
            }
        }
    }

    #[test]
    fn a_noun_agrees_with_its_number() {
        let all = [
            (0, "card"),
            (1, "copy"),
            (2, "copy"),
            (2, "day"),
            (-1, "point"),
        ];
        let all = all.map(|(count, noun)| counted(count, noun)).join(", ");
        assert_eq!(all, "0 cards, 1 copy, 2 copies, 2 days, -1 point");
    }

    #[test]
    fn typography_is_made_plain() {
        assert_eq!(plain(" “It’s”\u{a0} a – b… "), "\"It's\" a - b...");
    }
}
