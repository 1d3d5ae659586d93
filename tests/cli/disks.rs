//! Disks that are full, late with their errors, or have other locks than a local one.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use crate::{Folder, ROOT, UNTIMED, WRITERS, wait_until};

static FAULTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faults.so");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings", "-o"]);
    rustc.arg(&library);
    rustc.arg(Path::new(ROOT).join("tests/support/faults.rs"));
    assert!(rustc.status().unwrap().success());
    library
});

/// A folder on a disk of a kind that `tests/support/faults.rs` knows.
pub fn on_disk(kind: &str) -> Folder {
    let mut folder = Folder::with_answers();
    move_to_disk(&mut folder, kind);
    folder
}

pub fn move_to_disk(folder: &mut Folder, kind: &str) {
    folder.set("LD_PRELOAD", FAULTS.to_str().unwrap());
    folder.set("DISK", kind);
}

#[test]
fn a_late_write_error_fails_every_command() {
    for kind in ["fails-at-sync", "fails-at-close"] {
        let folder = on_disk(kind);
        for (index, (command, extension)) in WRITERS.iter().enumerate() {
            folder.refuses(&format!("{command} {index}.{extension}"), "quota");
            assert!(!folder.path(&format!("{index}.{extension}")).exists());
        }
    }
    let redirected = on_disk("fails-at-close").shell("tilesolve generate > out");
    assert_eq!(redirected.status.code(), Some(2));
}

#[test]
fn a_late_write_error_keeps_the_old_report_and_leaves_a_run_unfinished() {
    let mut folder = on_disk("fails-at-sync");
    folder.write("old.md", "old");
    folder.refuses("compare answers.csv -o old.md", "cannot write old.md");
    assert_eq!(folder.read("old.md"), "old");

    let command = "solve answers.csv -o out.csv --resume";
    folder.refuses(command, "cannot write out.csv");
    folder.set("DISK", "mended");
    assert!(folder.run(command, 0).err.contains("kept 1 row"));
}

#[test]
fn a_file_size_limit_is_an_error_with_a_name() {
    let output = Folder::new().shell("ulimit -f 8; tilesolve generate -n 10000 -o boards.txt");
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{said}");
    assert!(said.contains("cannot write boards.txt.part: File too large"));
}

#[test]
fn a_run_is_resumed_through_the_handle_that_has_its_lock() {
    let folder = on_disk("strict-locks");
    let command = format!("solve answers.csv {UNTIMED} -o out.csv --resume");
    folder.run(&command, 0);
    let whole = folder.read("out.csv");
    folder.write("out.csv", &whole[..whole.len() - 3]);
    folder.run(&command, 0);
    assert_eq!(folder.read("out.csv"), whole);
}

#[test]
fn without_locks_a_live_run_is_still_left_alone_and_a_dead_one_is_resumed() {
    let folder = on_disk("no-locks");
    let command = "solve --columns row,moves -o out.csv --resume";
    let solver = folder.spawn(command);
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read("out.csv.part").contains("1,r"));
    let boards = "123456708\n123456078\n";
    assert!(folder.pipe(boards, command, 2).err.contains("another run"));
    folder.refuses("generate --force -o out.csv", "another run");

    drop(solver);
    folder.pipe(boards, command, 0);
    assert_eq!(folder.read("out.csv"), "row,moves\n1,r\n2,rr\n");
    assert!(!folder.path(".out.csv.lock").exists());
}

#[test]
fn without_locks_a_run_that_has_lost_its_file_writes_no_more() {
    let folder = on_disk("no-locks");
    let mut solver = folder.spawn("solve --columns row,moves -o out.csv");
    let mut input = solver.0.stdin.take().unwrap();
    writeln!(input, "123456708").unwrap();
    wait_until(|| folder.read("out.csv.part").contains("1,r"));
    std::fs::remove_file(folder.path(".out.csv.lock")).unwrap();
    folder.run("generate --seed 1 --force -o out.csv", 0);
    writeln!(input, "123456078").unwrap();
    let (status, said) = solver.end();
    assert!(status == Some(2) && said.contains("has taken it"), "{said}");
    let generated = folder.run("generate --seed 1 --format csv", 0).out;
    assert_eq!(folder.read("out.csv"), generated);
}

#[test]
fn on_any_disk_processes_that_start_together_build_once_and_keep_the_tables() {
    for kind in ["no-locks", "strict-locks"] {
        let folder = on_disk(kind);
        let build = "tables build --heuristic pdb-5-5-5";
        let mut builders = [(); 3].map(|()| folder.spawn(build));
        let (statuses, said): (Vec<_>, String) = builders.iter_mut().map(|one| one.end()).unzip();
        assert_eq!(statuses, [Some(0); 3], "{kind}: {said}");
        let tables = folder.run("tables check", 0).out.lines().count();
        assert!(
            tables > 0 && said.matches("built ").count() == tables,
            "{kind}: {said}"
        );

        folder.run("tables remove --all", 0);
        assert!(!folder.run(build, 0).err.contains("waiting"));
    }
}

#[test]
fn a_table_whose_write_fails_late_is_not_kept() {
    for kind in ["fails-at-sync", "fails-at-close"] {
        let folder = on_disk(kind);
        folder.refuses("tables build --heuristic pdb-5-5-5", "quota");
        assert_eq!(folder.run("tables list", 0).out, "");
    }
}
