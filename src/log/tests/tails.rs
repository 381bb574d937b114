//! A head that is behind the journal, and damage beyond it.

use super::*;

/// A closed store whose head knows nothing of what [`play`] wrote, and where that begins.
fn behind() -> (Site, usize) {
    let site = Site::folder();
    site.open().append("first", 0, drafts(&["."])).unwrap();
    let head = fs::read(site.path("head")).unwrap();
    let known = fs::read(site.journal()).unwrap().len();
    play(&site.open());
    fs::write(site.path("head"), head).unwrap();
    (site, known)
}

#[test]
fn no_changed_byte_beyond_the_head_cuts_off_a_sound_event() {
    let (site, known) = behind();
    let journal = fs::read(site.journal()).unwrap();
    for at in known..journal.len() {
        edit(&site.journal(), |bytes| bytes[at] ^= 1);
        let before = contents(site.data.path());
        let named = blamed(site.try_open());
        assert!(named.is_some() && named == site.first_bad(), "byte {at}");
        assert!(contents(site.data.path()) == before, "byte {at}");
        fs::write(site.journal(), &journal).unwrap();
    }
    assert_eq!(site.open().checkpoint().unwrap().size, 9);
}

#[test]
fn a_hole_or_a_lost_frame_before_sound_events_is_damage() {
    let (site, known) = behind();
    let journal = fs::read(site.journal()).unwrap();
    edit(&site.journal(), |bytes| bytes[known..][..700].fill(0));
    assert!(matches!(site.try_open(), Err(Error::Damaged(_))));

    let second = known + frame::label(&journal[known..]).unwrap().length;
    fs::write(
        site.journal(),
        [&journal[..known], &journal[second..]].concat(),
    )
    .unwrap();
    assert_eq!(blamed(site.try_open()), event("b", 1));
}

#[test]
fn cutting_the_file_at_the_damage_gives_up_the_rest_and_is_reported_until_deleted() {
    let (site, _) = behind();
    edit(&site.journal(), |bytes| {
        let at = bytes.windows(6).position(|it| it == b"secret").unwrap();
        bytes[at] ^= 1;
    });
    let offset = verify_offline(&site.location).unwrap()[0].offset.unwrap();
    edit(&site.journal(), |bytes| bytes.truncate(offset as usize));
    for _ in 0..2 {
        let store = site.open();
        assert_eq!((store.len("a").unwrap(), store.len("b").unwrap()), (2, 1));
        assert!(
            matches!(&store.warnings().set_aside[..], [one] if one.contains("from event 3 of a"))
        );
    }
    fs::remove_file(&files(&site.path("torn"))[0]).unwrap();
    assert!(site.open().warnings().set_aside.is_empty());
}

#[test]
fn a_long_append_that_lacks_its_last_frame_is_set_aside_whole() {
    let site = Site::folder();
    let store = site.open();
    store.append("first", 0, drafts(&["."])).unwrap();
    let head = fs::read(site.path("head")).unwrap();
    store.append("g", 0, drafts(&["."; 300])).unwrap();
    drop(store);
    fs::write(site.path("head"), head).unwrap();
    edit(&site.journal(), |bytes| {
        let last = (0..bytes.len()).rfind(|&at| frame::Label::parse(&bytes[at..]).is_some());
        bytes.truncate(last.unwrap());
    });
    let store = site.open();
    assert_eq!(
        (store.len("g").unwrap(), store.warnings().set_aside.len()),
        (0, 1)
    );
}
