//! Killing the window while it saves, and starting it where it cannot open.

use std::fs;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;
use workbench::{DocumentId, Project, Status, segments};

use crate::driver::{CONTROL, ENTER, Window, program};
use crate::{CURRENT, row};

#[test]
fn every_confirmation_that_the_window_has_shown_survives_its_kill() {
    let kills = 3 * std::env::var("TARJUMAN_KILL_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let home = TempDir::new().unwrap();
    let [source, project] = ["lines.txt", "job.tarjuman"].map(|name| home.path().join(name));
    fs::write(
        &source,
        (1..=2 * kills + 1).map(|number| format!("Bus {number} is late.\n")).collect::<String>(),
    )
    .unwrap();
    let mut add = Command::new(program("tarjuman"));
    add.env("TARJUMAN_HOME", home.path()).args(["project", "add"]).args([&project, &source]);
    assert!(add.args(["--lines", "--from", "en", "--to", "de"]).output().unwrap().status.success());

    let mut confirmed = 0;
    for round in 0..kills {
        let window = Window::open(home.path(), &[project.to_str().unwrap()]);
        let confirm = |number: usize| {
            window.wait_for(&row(number, "[aria-current=true] .cm-focused"), "");
            window.keys(&[CONTROL, "a"]);
            window.write(&format!("Bus {number} kommt."));
            window.keys(&[CONTROL, ENTER]);
        };
        confirm(confirmed + 1);
        window.wait_for(&row(confirmed + 1, "[data-status=confirmed]"), "");
        window.wait_for(CURRENT, &format!("Bus {} is", confirmed + 2));
        window.kill_during(Duration::from_millis(round as u64 * 7 % 40), || confirm(confirmed + 2));

        let stored = segments::all(&Project::open(&project).unwrap(), DocumentId(1)).unwrap();
        let done: Vec<_> = stored.iter().take_while(|segment| segment.status == Status::Confirmed).collect();
        assert!(done.len() > confirmed, "round {round} lost a confirmation");
        assert!(done.iter().all(|segment| segment.target.text == format!("Bus {} kommt.", segment.number)));
        confirmed = done.len();
    }
}

#[test]
fn with_no_display_the_window_says_so_in_one_line() {
    let mut window = Command::new(program("tarjuman-desktop"));
    let ended = window.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let message = String::from_utf8(ended.stderr).unwrap();
    assert!(message.starts_with("There is no display") && message.lines().count() == 1, "{message}");
    assert_eq!(ended.status.code(), Some(3));
}
