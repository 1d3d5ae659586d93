//! What happens only on a terminal.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::{fd::FromRawFd, unix::process::CommandExt},
    ptr,
};

use crate::{Folder, HARDEST, Running, UNTIMED, wait_until};

/// Runs a script as a terminal's only program. Returns it, and the user's end of the terminal.
fn on_a_terminal(folder: &Folder, script: &str) -> (Running, File) {
    let (mut user, mut program) = (0, 0);
    // SAFETY: the call only writes the two descriptors, which then belong to the files alone.
    let [user, program] = unsafe {
        let opened = libc::openpty(
            &mut user,
            &mut program,
            ptr::null_mut(),
            ptr::null(),
            ptr::null(),
        );
        assert_eq!(opened, 0);
        // The clones, unlike these, are not passed on to other tests' processes.
        [user, program].map(|end| File::from_raw_fd(end).try_clone().unwrap())
    };
    let mut bash = folder.script("bash", script);
    bash.env("TERM", "xterm");
    bash.stdin(program.try_clone().unwrap());
    bash.stdout(program.try_clone().unwrap());
    bash.stderr(program);
    // SAFETY: both calls are async-signal-safe.
    unsafe {
        bash.pre_exec(|| {
            if libc::setsid() == -1 || libc::ioctl(0, libc::TIOCSCTTY, 0) == -1 {
                return Err(io::Error::last_os_error());
            }
            Ok(())
        });
    }
    (Running(bash.spawn().unwrap()), user)
}

/// Reads until `text` has been shown, and returns all that has.
fn shown_up_to(terminal: &mut File, text: &str) -> String {
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains(text) {
        let mut block = [0; 4096];
        let count = terminal
            .read(&mut block)
            .expect("it is shown before the end");
        shown.extend_from_slice(&block[..count]);
    }
    String::from_utf8_lossy(&shown).into()
}

#[test]
fn ctrl_c_saves_the_rows_and_ends_a_shell_loop() {
    let folder = Folder::new();
    let script = format!(
        "for turn in 1 2; do tilesolve solve --board 123456708 --board '{HARDEST}' -a idastar \
         --heuristic zero -o $turn.csv; done"
    );
    let (mut bash, mut terminal) = on_a_terminal(&folder, &script);
    wait_until(|| folder.read("1.csv.part").contains("optimal"));
    terminal.write_all(b"\x03").unwrap();
    shown_up_to(&mut terminal, "--resume");
    wait_until(|| bash.0.try_wait().unwrap().is_some() || folder.path("2.csv.part").exists());
    assert!(!folder.path("2.csv.part").exists());
}

#[test]
fn control_characters_are_spelt_out_whatever_the_terminal_is_called() {
    for name in [
        "-",
        "/dev/stdout",
        "/dev/stderr",
        "/dev/fd/2",
        "/dev/tty",
        "link",
    ] {
        let folder = Folder::new();
        folder.write("in.csv", "board,note\n123456708,a\u{1b}[2Jz\n");
        let script = format!("ln -s /dev/stderr link; tilesolve solve -q in.csv -o {name}; read");
        let (_bash, mut terminal) = on_a_terminal(&folder, &script);
        let shown = shown_up_to(&mut terminal, "2Jz");
        assert!(shown.contains("a\\u{1b}[2Jz"), "{name}: {shown:?}");
    }
}

#[test]
fn generate_shows_its_progress() {
    let folder = Folder::new();
    let script = "exec tilesolve generate --walk 1e6 -n 1e6 -o boards.txt";
    let (_generator, mut terminal) = on_a_terminal(&folder, script);
    assert!(shown_up_to(&mut terminal, "left").contains("/1,000,000 boards"));
}

#[test]
fn a_hard_board_shows_its_progress_and_resumes_to_the_unbroken_row() {
    let folder = Folder::new();
    // Instance 60 of Korf (1985), with weak tables.
    let command = format!(
        "solve --board '11 14 13 1/2 3 12 4/15 7 9 5/10 6 8 0' --goal first \
         --heuristic 'pdb(1 2 3 4/5 6 7 8/9 10 11 12/13 14 15)' {UNTIMED}"
    );
    let script = format!("tilesolve {command} -j1 -o out.csv; read");
    let (_bash, mut terminal) = on_a_terminal(&folder, &script);
    assert!(shown_up_to(&mut terminal, " in all").contains("% of bound 6"));
    terminal.write_all(b"\x03").unwrap();
    shown_up_to(&mut terminal, "--resume");
    assert!(folder.read("out.csv.run").contains("\"search\""));

    wait_until(|| {
        folder
            .command(&format!("{command} -o out.csv --resume"))
            .status()
            .unwrap()
            .success()
    });
    assert_eq!(folder.read("out.csv"), folder.run(&command, 0).out);
}
