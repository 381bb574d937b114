//! Folders, journals and databases that are not as gavel left them.

use std::fs;
use std::process::Command;

use crate::database::Cluster;
use crate::harness::{Gavel, Ran};
use crate::rpc::{Rpc, eventually};
use crate::storing::SKIRMISH;

const JOURNAL: &str = "data/journal/0000000000000000.log";

#[test]
fn a_folder_of_other_files_and_an_address_never_become_stores() {
    let gavel = Gavel::new();
    gavel.write("mine/index/notes.txt", "x");
    gavel.write("mine/signing-key", "k");
    for command in ["games", "verify", "serve --listen 127.0.0.1:0"] {
        let refused = gavel.run(&format!("{command} --data mine"));
        refused.exits(2).says("mine is not a gavel store");
    }
    assert_eq!(fs::read(gavel.path("mine/index/notes.txt")).unwrap(), b"x");
    assert_eq!(fs::read(gavel.path("mine/signing-key")).unwrap(), b"k");
    for address in ["postgres://me:hunter2@db/gavel", "host=db password=hunter2"] {
        let refused = gavel.run(&format!("games --data '{address}'"));
        assert!(!refused.exits(2).says("--store").err.contains("hunter2"));
    }
    let count = |folder| gavel.path(folder).read_dir().unwrap().count();
    assert_eq!((count(""), count("mine")), (1, 2));
}

#[test]
fn damage_beyond_an_old_head_brings_back_no_revoked_token() {
    let gavel = Gavel::new();
    let game = gavel.import(SKIRMISH);
    gavel.token("organiser");
    let judge = gavel.token("judge");
    let head = fs::read(gavel.path("data/head")).unwrap();
    let known = fs::read(gavel.path(JOURNAL)).unwrap().len();
    gavel.ok(&format!("submit {game} 'red activate Ranger'"));
    gavel.ok("token revoke 2");
    gavel.ok(&format!("submit {game} 'red done'"));
    let mut journal = fs::read(gavel.path(JOURNAL)).unwrap();
    journal[known + 200] ^= 1;
    gavel.write("data/head", head);
    gavel.write(JOURNAL, &journal);
    gavel.run("verify").exits(1).says("sound events follow it");
    gavel
        .run(&format!("games --token {judge}"))
        .exits(4)
        .says("damaged");
    assert!(fs::read(gavel.path(JOURNAL)).unwrap() == journal);
}

#[test]
fn every_command_reports_a_write_that_was_set_aside() {
    let mut gavel = Gavel::new();
    let game = gavel.import(SKIRMISH);
    let head = fs::read(gavel.path("data/head")).unwrap();
    gavel.ok(&format!("submit {game} 'red activate Ranger'"));
    let journal = fs::read(gavel.path(JOURNAL)).unwrap();
    gavel.write("data/head", head);
    gavel.write(JOURNAL, &journal[..journal.len() - 1]);
    let warns = |gavel: &Gavel| {
        for command in [
            "games --json",
            "verify",
            &format!("show {game}"),
            "check imported.gavel",
            "show missing",
        ] {
            let warning = gavel.run(command).err;
            assert!(
                warning.starts_with("warning: ") && warning.contains(&game),
                "{command}: {warning}"
            );
            assert_eq!(warning.matches("set aside").count(), 1, "{warning}");
        }
    };
    warns(&gavel);
    gavel.ok("backup all").says("set aside");
    gavel.serve("");
    let log = fs::read_to_string(gavel.path("server.log")).unwrap();
    assert!(log.contains("set aside"));
    warns(&gavel);
    let spectator = gavel.token("spectator");
    assert_eq!(gavel.ok(&format!("games --token {spectator}")).err, "");
    fs::remove_dir_all(gavel.path("data/torn")).unwrap();
    assert_eq!(gavel.ok("games").err, "");
    gavel.kill();
    assert_eq!(gavel.ok("games").err, "");
}

#[test]
fn a_server_whose_database_is_reloaded_from_an_older_dump_serves_nothing() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    let mut gavel = Gavel::new();
    gavel.store = Some(cluster.url.clone());
    let game = gavel.import(SKIRMISH);
    let own = format!("--token {}", gavel.token("organiser"));
    let url = gavel.serve("").url();
    let (dump, show) = (gavel.path("dump.sql"), format!("show {game} {own}"));
    let before = gavel.ok(&show);
    Ran::of(
        Command::new("pg_dump")
            .args([&cluster.url, "-cf"])
            .arg(&dump),
    )
    .exits(0);

    gavel.ok(&format!("submit {game} 'red activate Ranger' {own}"));
    let late = format!("games --token {}", gavel.token(&format!("judge {own}")));
    gavel.ok(&late);
    Ran::of(Command::new("psql").args([&cluster.url, "-Xf"]).arg(&dump)).exits(0);
    for command in [&late, &show, &format!("submit {game} 'red done' {own}")] {
        gavel.run(command).exits(4).says("gone back");
    }
    let rpc = Rpc::new(&url, "");
    eventually(|| !rpc.is_serving());

    gavel.serve("");
    assert_eq!(gavel.ok(&show), before);
    gavel.run(&late).exits(2).says("not known");
}
