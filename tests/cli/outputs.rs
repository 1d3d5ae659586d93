//! No command harms a run, or an earlier result that it has nothing to replace with.

use std::{
    fs,
    io::Write,
    os::unix::fs::{PermissionsExt, symlink},
};

use crate::{Folder, HARDEST, Running, WRITERS, files, wait_until};

/// A run that has written a row for `file` through `name`, and waits for more boards. `link` leads
/// to the same file.
fn live_run(folder: &Folder, [file, link]: &[String; 2], name: &str) -> Running {
    symlink(file, folder.path(link)).unwrap();
    let solver = folder.spawn(&format!("solve --format csv -o {name}"));
    writeln!(solver.0.stdin.as_ref().unwrap(), "123456708").unwrap();
    wait_until(|| folder.read(&format!("{file}.part")).contains("optimal"));
    solver
}

/// The rows so far, and the record.
fn work_on(folder: &Folder, file: &str) -> [String; 2] {
    ["part", "run"].map(|suffix| folder.read(&format!("{file}.{suffix}")))
}

#[test]
fn not_even_force_touches_a_live_run() {
    for (command, extension) in WRITERS {
        let folder = Folder::with_answers();
        let names = ["run", "link"].map(|stem| format!("{stem}.{extension}"));
        let file = &names[0];
        let _solver = live_run(&folder, &names, file);
        let before = work_on(&folder, file);
        for name in &names {
            folder.refuses(&format!("{command} {name} --force"), "another run");
        }
        for suffix in ["part", "run"] {
            let command = format!("generate -o {file}.{suffix} --force");
            folder.refuses(&command, "belongs to the run on");
        }
        // Another name of the same rows is replaced, and not written through.
        let twin = format!("twin.{extension}");
        fs::hard_link(folder.path(&format!("{file}.part")), folder.path(&twin)).unwrap();
        folder.run(&format!("{command} {twin} --force"), 0);
        assert_eq!(work_on(&folder, file), before, "{command}");
        assert!(!folder.path(file).exists(), "{command}");
    }
}

#[test]
fn only_force_overwrites_an_unfinished_run_under_any_name() {
    for begun_as in 0..2 {
        for (command, extension) in WRITERS {
            let folder = Folder::with_answers();
            let names = ["run", "link"].map(|stem| format!("{stem}.{extension}"));
            let [file, link] = &names;
            drop(live_run(&folder, &names, &names[begun_as]));
            let before = work_on(&folder, file);
            for name in &names {
                folder.refuses(&format!("{command} {name}"), "unfinished run; give --");
            }
            assert_eq!(work_on(&folder, file), before, "{command}");
            folder.run(&format!("{command} {link} --force"), 0);
            assert!(
                ![before[0].as_str(), ""].contains(&&*folder.read(file)),
                "{command}"
            );
            for suffix in ["part", "run"] {
                assert!(
                    !folder.path(&format!("{file}.{suffix}")).exists(),
                    "{command}"
                );
            }
            assert!(folder.path(link).is_symlink(), "{command}");
        }
    }
}

#[test]
fn rows_that_only_the_record_holds_are_work_too() {
    let folder = Folder::new();
    let solver = folder.spawn(&format!(
        "solve --board '{HARDEST}' --board 123456708 -a idastar --heuristic zero -j2 -o out.jsonl"
    ));
    wait_until(|| folder.read("out.jsonl.run").contains("held"));
    drop(solver);
    assert_eq!(folder.read("out.jsonl.part"), "");
    folder.refuses("generate -o out.jsonl", "unfinished");
}

#[test]
fn a_comparison_that_fails_or_is_stopped_keeps_the_old_files() {
    let folder = Folder::with_answers();
    let old = ["table.md", "page.html", "plot.svg", "rows.csv"];
    for name in old {
        folder.write(name, "old");
    }
    let before = files(&folder.path(""));
    let outputs = "--report page.html --plot plot.svg --rows rows.csv";
    let failing = format!("compare answers.csv {outputs} -o nowhere/table.md");
    folder.refuses(&failing, "cannot write nowhere/table.md");
    assert_eq!(files(&folder.path("")), before);

    let mut comparison = folder.spawn(&format!(
        "compare --board '{HARDEST}' -a idastar --heuristics 'pdb(1 2 3 4 5)' {outputs} -o table.md"
    ));
    wait_until(|| !folder.run("tables list", 0).out.is_empty());
    let (status, said) = comparison.stop("INT");
    assert_eq!(status, Some(130));
    assert!(
        said.contains("the rows so far are in rows.csv.part"),
        "{said}"
    );
    fs::remove_file(folder.path("rows.csv.part")).unwrap();
    assert_eq!(old.map(|name| folder.read(name)), ["old"; 4]);
    assert_eq!(files(&folder.path("")), before);
}

#[test]
fn two_outputs_may_not_be_one_file() {
    let folder = Folder::with_answers();
    symlink("new.csv", folder.path("link.csv")).unwrap();
    for other in ["./new.csv", "shards/../new.csv", "link.csv"] {
        let command = format!("compare answers.csv --rows new.csv -o {other}");
        folder.refuses(&command, "two outputs");
    }
    assert!(!folder.path("new.csv").exists());
    let redirected = folder.shell("tilesolve compare answers.csv --rows new.csv > new.csv");
    assert_eq!(redirected.status.code(), Some(2));
    folder.run("compare answers.csv --rows /dev/null -o /dev/null", 0);
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_gets_the_usual() {
    let folder = Folder::with_answers();
    let script = "umask 022; echo old > kept.md; chmod 640 kept.md
                  tilesolve compare answers.csv -o kept.md --report new.html";
    assert!(folder.shell(script).status.success());
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(["kept.md", "new.html"].map(mode), [0o640, 0o644]);
    assert!(folder.read("kept.md").contains("manhattan"));
}

#[test]
fn a_log_that_the_shell_appends_to_is_not_emptied() {
    let folder = Folder::new();
    folder.shell("echo earlier > log; tilesolve generate --seed 1 -o /dev/stderr 2>> log");
    let generated = folder.run("generate --seed 1", 0).out;
    assert_eq!(folder.read("log"), format!("earlier\n{generated}"));
}
