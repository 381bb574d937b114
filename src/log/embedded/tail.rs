//! What lies in the journal beyond the head: whole writes, and perhaps one that was torn.
//!
//! The head may be behind, so nothing here is known to be unacknowledged. Only what a crash could
//! have left of the last write is ever taken out, and that is kept and reported.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::head::Head;
use super::journal::{AfterFrame, Found, Journal};
use crate::log::batch::Run;
use crate::log::bytes::Hash;
use crate::log::disk::{self, Disk};
use crate::log::error::{Context, Finding, Result};
use crate::log::frame::{self, Label, PROBE};

/// The writes beyond a head that reached the disk whole.
pub struct Tail {
    /// The head after them, with the old checkpoint but for its time.
    pub head: Head,
    pub leaves: Vec<Hash>,
}

impl Tail {
    /// Reads the journal from `head` to `end`. Fails on damage that is not a torn last write.
    pub fn read(journal: &Journal, head: &Head, end: u64) -> Result<Self> {
        let (mut whole, mut next) = (head.clone(), head.checkpoint.size);
        let (mut leaves, mut unfinished) = (Vec::new(), Vec::new());
        journal.walk(head.length..end, |found| {
            let run = match Run::decode(found.bytes) {
                Ok(run) if run.first().index == next => run,
                Ok(run) => {
                    let seq = run.first().header.seq;
                    let finding = Finding::of(run.stream(), seq, "it is repeated or out of order");
                    return Err(finding.at(found.place).into());
                }
                Err(finding) => {
                    return check_torn(journal, &found, finding, end).map(|()| AfterFrame::Stop);
                }
            };
            let last = run.last();
            next = last.index + 1;
            unfinished.extend(run.entries.iter().map(|entry| entry.hash));
            if run.ends_write {
                leaves.append(&mut unfinished);
                whole.length = found.position + found.bytes.len() as u64;
                whole.checkpoint.time = last.header.time;
                whole.last_frame = found.position;
                (whole.last_stream, whole.last_seq) = (run.stream().to_owned(), last.header.seq);
            }
            Ok(AfterFrame::Next)
        })?;
        Ok(Self {
            head: whole,
            leaves,
        })
    }
}

/// Fails unless a bad frame is where writing stopped: it is cut short or ends in zeros, and no
/// sound entry follows the damage.
fn check_torn(journal: &Journal, found: &Found<'_>, mut finding: Finding, end: u64) -> Result<()> {
    let damage = found.position + finding.offset.unwrap_or(0);
    let is_full = Label::parse(found.bytes).is_some_and(|label| label.length == found.bytes.len());
    if frame::holds_sound_entry(&journal.bytes(damage..end)?) {
        finding.cause += ", and sound events follow it";
    } else if !is_full || found.bytes.ends_with(&[0]) {
        return Ok(());
    }
    Err(finding.at(found.place).into())
}

fn torn_folder(store: &Path) -> PathBuf {
    store.join("torn")
}

/// Says how much was taken out of the journal, and what it began with.
fn describe(len: u64, start: &[u8]) -> String {
    let first = match frame::label(start) {
        Ok(label) => Some((label.stream.to_owned(), label.seq)),
        Err(finding) => finding.stream.zip(finding.seq),
    };
    let first = first.map(|(stream, seq)| format!(", from event {seq} of {stream}"));
    let first = first.unwrap_or_default();
    format!("an unfinished write at the end of the log ({len} bytes{first})")
}

/// Moves the end of the journal to `torn/`. Gives a warning if it could not be kept there.
pub fn set_aside(
    store: &Path,
    journal: &Journal,
    positions: Range<u64>,
    disk: &dyn Disk,
) -> Result<Option<String>> {
    let (from, torn) = (positions.start, journal.bytes(positions)?);
    let folder = torn_folder(store);
    let path = folder.join(format!("{from:016}-{:.8}", Hash::of(&torn)));
    let kept = disk::create_folder(disk, &folder).and_then(|()| disk::replace(disk, &path, &torn));
    // A full disk must not keep the store shut.
    journal.cut(disk, from)?;
    let what = describe(torn.len() as u64, &torn);
    Ok((kept.err()).map(|error| format!("{what} was dropped: {error}")))
}

/// A warning for each write in an embedded store's `torn/`. The store need not be open.
pub fn warnings(store: &Path) -> Result<Vec<String>> {
    let folder = torn_folder(store);
    let warning = |name: String| {
        let (path, mut start) = (folder.join(name), Vec::new());
        let read = |file: File| {
            (&file).take(PROBE as u64).read_to_end(&mut start)?;
            Ok(file.metadata()?.len())
        };
        let len = File::open(&path).and_then(read).during("read", &path)?;
        Ok(format!(
            "{} was set aside in {}; enter it again if it is needed, then delete that file",
            describe(len, &start),
            path.display()
        ))
    };
    let is_write = |name: &str| name.starts_with(char::is_numeric) && !name.contains('.');
    let names = disk::list(&folder, |name| is_write(name).then(|| name.to_owned()))?;
    names.into_iter().map(warning).collect()
}
