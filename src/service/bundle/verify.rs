//! Checking a bundle: a pure function of its text and a key.

use super::format::{Digest, FORMAT, Held, Line, Opening, shows};
use super::grounds::Grounds;
use crate::api::{self, verification::Outcome};
use crate::engine::{Body, Editions, Failure, Outline};
use crate::games;
use crate::log::{self, Audience, Finding, Hash, Inclusion, PublicKey, Signature, Tip};
use crate::service::live::stream_of;
use crate::service::{Error, Result, present};

const SOUND: &str = "the hashes and signatures hold";

/// What came of checking a bundle.
pub struct Examined {
    pub verification: api::Verification,
    /// How many bodies it withholds. Verdicts are decided again only in an official's bundle.
    pub withheld: u64,
    /// The checkpoint that it was made under, if its hashes hold.
    pub checkpoint: Option<api::Checkpoint>,
}

/// Why a bundle does not hold, and the first bad event if there is one.
struct Flaw(Option<u64>, String);

impl Flaw {
    fn new(cause: impl Into<String>) -> Self {
        Self(None, cause.into())
    }

    fn at(seq: u64, cause: impl std::fmt::Display) -> Self {
        Self(Some(seq), format!("event {seq}: {cause}"))
    }
}

impl From<Finding> for Flaw {
    fn from(finding: Finding) -> Self {
        match finding.seq {
            Some(seq) => Self::at(seq, finding.cause),
            None => Self::new(finding.cause),
        }
    }
}

struct Event {
    hash: Hash,
    body: Option<String>,
    /// Whether only its hash is given.
    anonymous: bool,
    inclusion: Option<Inclusion>,
}

/// The lines of a bundle, each checked against its own hashes.
struct Contents<'a> {
    opening: &'a Opening,
    events: Vec<Event>,
    tip: Tip,
    grounds: Grounds,
    digest: Digest,
    seal: Option<Signature>,
}

impl Contents<'_> {
    fn next_seq(&self) -> u64 {
        self.events.len() as u64 + 1
    }

    fn add_line(&mut self, number: usize, text: &str) -> Result<(), Flaw> {
        if self.seal.is_some() {
            return Err(Flaw::new(format!("line {number} comes after the seal")));
        }
        let seq = self.next_seq();
        match (serde_json::from_str(text), seq <= self.opening.events) {
            (Ok(Line::Entry(held)), true) => self.add_entry(held)?,
            (Ok(Line::Anonymous(hash)), true) => self.add_anonymous(hash)?,
            (Ok(_), true) => return Err(Flaw::at(seq, "it is missing")),
            (Err(_), true) => return Err(Flaw::at(seq, format!("line {number} cannot be read"))),
            (Ok(Line::Entry(_) | Line::Anonymous(_)), false) => {
                return Err(Flaw::at(seq, "it has been added"));
            }
            (Ok(Line::Blob(blob)), false) => self.grounds.add_blob(blob).map_err(Flaw::new)?,
            (Ok(Line::Excerpt(part)), false) => {
                self.grounds.add_excerpt(part).map_err(Flaw::new)?
            }
            (Ok(Line::Seal(seal)), false) => {
                self.seal = Some(seal);
                return Ok(());
            }
            _ => return Err(Flaw::new(format!("line {number} cannot be read"))),
        }
        self.digest.add(text);
        Ok(())
    }

    fn add_entry(&mut self, held: Held) -> Result<(), Flaw> {
        let seq = self.next_seq();
        let bytes = hex::decode(&held.header).unwrap_or_default();
        let opened = held.salt.as_ref().zip(held.body.as_ref());
        let checked = log::check_entry(&bytes, opened.map(|(salt, body)| (salt, body.as_bytes())));
        let (header, hash) = checked.map_err(|finding| Flaw::at(seq, finding.cause))?;
        if header.stream != stream_of(&self.opening.game) {
            return Err(Flaw::at(seq, "it is not of this game"));
        }
        (self.tip).advance(&header.stream, header.seq, header.prev, hash)?;
        if opened.is_none() && shows(&self.opening.reader, &header.audience) {
            return Err(Flaw::at(seq, "its body has been taken out"));
        }
        self.events.push(Event {
            hash,
            body: held.salt.and(held.body),
            anonymous: false,
            inclusion: held.inclusion,
        });
        Ok(())
    }

    fn add_anonymous(&mut self, hash: Hash) -> Result<(), Flaw> {
        if self.opening.reader == Audience::Officials || self.events.is_empty() {
            return Err(Flaw::at(self.next_seq(), "its header has been taken out"));
        }
        let len = self.next_seq();
        self.tip = Tip { len, hash };
        self.events.push(Event {
            hash,
            body: None,
            anonymous: true,
            inclusion: None,
        });
        Ok(())
    }

    /// Each header vouches for the event before it. The events that none vouches for need proofs.
    fn check_proofs(&self) -> Result<(), Flaw> {
        let checkpoint = &self.opening.checkpoint;
        for (index, event) in self.events.iter().enumerate() {
            let proof = match self.events.get(index + 1) {
                None => Some(&self.opening.inclusion),
                Some(next) if next.anonymous && !event.anonymous => event.inclusion.as_ref(),
                Some(_) => continue,
            };
            let holds = |proof: &Inclusion| {
                proof.size == checkpoint.size && proof.verify(&event.hash, &checkpoint.root)
            };
            if !proof.is_some_and(holds) {
                let cause =
                    "it is not in the signed tree: it, or an event before it, was rewritten";
                return Err(Flaw::at(index as u64 + 1, cause));
            }
        }
        Ok(())
    }

    /// Reads the lines after the first, and follows the hashes up to the signatures.
    fn check<'t>(
        &mut self,
        mut lines: impl Iterator<Item = (usize, &'t str)>,
        key: &PublicKey,
    ) -> Result<(), Flaw> {
        lines.try_for_each(|(number, text)| self.add_line(number, text))?;
        if self.next_seq() <= self.opening.events.max(1) {
            return Err(Flaw::at(self.next_seq(), "it is missing"));
        }
        if self.opening.key != *key {
            let own = self.opening.key;
            return Err(Flaw::new(format!("it is signed with another key, {own}")));
        }
        if !self.opening.checkpoint.verify(key) {
            return Err(Flaw::new(
                "its checkpoint does not bear the key's signature",
            ));
        }
        self.check_proofs()?;
        match self.seal {
            Some(seal) if key.has_sealed(&self.digest.hash(), &seal) => Ok(()),
            Some(_) => Err(Flaw::new("it has been altered since it was sealed")),
            None => Err(Flaw::new("it is cut short: it has no seal")),
        }
    }

    /// Decides every line again.
    fn recheck(mut self) -> Result<api::Verification, Failure> {
        let bodies = self.events.iter().filter_map(|own| own.body.as_ref());
        let bodies: Vec<_> = bodies.map(String::as_bytes).collect();
        let no_game = || Failure::Stored("it does not begin as a game".to_owned());
        let (first, later) = bodies.split_first().ok_or_else(no_game)?;
        let Body::Created(created) = serde_json::from_slice::<Outline>(first)? else {
            return Err(no_game());
        };
        let rules = games::named(&created.ruleset)?;
        self.grounds.ruleset = rules.info().name.to_owned();
        let mut game = rules.new_game(created.tags, self.grounds.stored(&created.edition)?)?;
        let rechecked = game.recheck(later, &self.grounds)?;
        let (id, events, today) = (
            self.opening.game.clone(),
            self.opening.events,
            rules.info().revision,
        );
        let mut found = present::rechecked(id, events, SOUND, today, rechecked);
        if found.outcome() == Outcome::Verified && !self.grounds.suffice_for(game.as_ref())? {
            let lacking = "today's engine reads a card that the bundle leaves out";
            // Another revision put in the cards that it read itself, and could know of no others.
            if found.other_revisions.is_empty() {
                found.set_outcome(Outcome::Disagrees);
                (found.events, found.detail) = (0, lacking.to_owned());
            } else {
                found.detail += &format!("; {lacking}");
            }
        }
        Ok(found)
    }
}

fn opening(line: &str) -> Result<Opening> {
    let value: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    let format = value["bundle"]["format"].as_u64();
    match (format, serde_json::from_value(value)) {
        (Some(format), _) if format > FORMAT.into() => Err(Error::invalid(format!(
            "bundle format {format} needs a newer gavel"
        ))),
        (_, Ok(Line::Bundle(opening))) if opening.format == FORMAT => Ok(opening),
        _ => Err(Error::invalid("its first line is not that of a bundle")
            .hint("`gavel export GAME --bundle` writes one")),
    }
}

/// Checks a bundle's hashes and signatures and, unless `hashes_only`, its verdicts. Text that is
/// no bundle at all is an error; anything else is a finding.
pub fn verify_bundle(text: &str, key: &str, hashes_only: bool) -> Result<Examined> {
    let key: PublicKey = key.trim().parse()?;
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.by_ref().filter(|(_, line)| !line.is_empty());
    let (_, first) = lines.next().unwrap_or_default();
    let opening = opening(first)?;
    let mut contents = Contents {
        opening: &opening,
        events: Vec::new(),
        tip: Tip::EMPTY,
        grounds: Grounds::default(),
        digest: Digest::default(),
        seal: None,
    };
    contents.digest.add(first);
    let checked = contents.check(lines, &key);
    let checkpoint = checked
        .is_ok()
        .then(|| present::checkpoint(&opening.checkpoint));
    let withheld = contents.events.iter().filter(|own| own.body.is_none());
    let withheld = withheld.count() as u64;
    let aside = match contents.events.iter().filter(|own| own.anonymous).count() {
        0 => String::new(),
        count => format!(" (with no header for {count} of the events)"),
    };
    let flawed = |Flaw(seq, detail)| api::Verification {
        game: opening.game.clone(),
        outcome: Outcome::Tampered.into(),
        events: seq.map_or(0, |seq| seq.saturating_sub(1)),
        seq,
        detail,
        ..Default::default()
    };
    let sound = |more| api::Verification {
        game: opening.game.clone(),
        outcome: Outcome::Verified.into(),
        events: opening.events,
        detail: format!("{SOUND}{aside}{more}"),
        ..Default::default()
    };
    let verification = match checked {
        Err(flaw) => flawed(flaw),
        Ok(()) if hashes_only => sound(""),
        Ok(()) if opening.reader != Audience::Officials => {
            sound(", but no verdict was decided again: that takes an official's bundle")
        }
        Ok(()) => {
            (contents.recheck()).unwrap_or_else(|failure| flawed(Flaw::new(failure.to_string())))
        }
    };
    Ok(Examined {
        verification,
        withheld,
        checkpoint,
    })
}
