use std::fs;

use crate::{Folder, UNTIMED, files, wait_until};

fn command(options: &str) -> String {
    format!(
        "solve --board '1 6 4 8/9 2 3 12/13 5 0 15/7 11 10 14' --heuristic 'pdb(1 2 3 4 5)' {UNTIMED} {options}"
    )
}

#[test]
fn a_damaged_table_is_noticed_and_rebuilt_byte_for_byte() {
    let folder = Folder::new();
    let right = folder.run(&command(""), 0).out;
    let tables: Vec<_> = files(&folder.path("cache"))
        .into_iter()
        .filter(|file| file.extension().unwrap() == "table")
        .collect();
    assert_eq!(tables.len(), 2);
    for table in tables {
        let whole = fs::read(&table).unwrap();
        let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
        for damaged in [
            Vec::new(),
            whole[..whole.len() / 2].to_vec(),
            flipped(9),
            flipped(17),
            flipped(whole.len() / 2),
        ] {
            fs::write(&table, damaged).unwrap();
            assert!(folder.run("tables check", 1).out.contains("damaged"));
            let run = folder.run(&command(""), 0);
            assert!(
                run.out == right
                    && run.err.contains("rebuilding")
                    && fs::read(&table).unwrap() == whole
            );
        }
    }
    assert!(!folder.run(&command(""), 0).err.contains("built"));
}

#[test]
fn processes_that_start_together_build_once() {
    let folder = Folder::new();
    let mut builders = [(); 3].map(|()| folder.spawn("tables build --heuristic pdb-6-6-3"));
    let (statuses, said): (Vec<_>, String) = builders.iter_mut().map(|one| one.end()).unzip();
    assert_eq!(statuses, [Some(0); 3], "{said}");
    let tables = folder.run("tables list", 0).out.lines().count();
    assert!(
        tables > 0 && said.matches("built ").count() == tables,
        "{said}"
    );
    folder.run("tables check", 0);
    folder.run("tables remove 4x4", 0);
    assert_eq!(folder.run("tables list", 0).out, "");
}

/// Kills a builder while it is at its `nth` table, and returns the folder that it leaves.
fn killed_during_table(nth: usize) -> Folder {
    for _attempt in 0..50 {
        let folder = Folder::new();
        let count = |extension: &str| {
            let mut found = files(&folder.path("cache"));
            found.retain(|file| file.extension().is_some_and(|own| own == extension));
            found.len()
        };
        let mut builder = folder.spawn("tables build --heuristic 'pdb(1 2 3 4 5)' -j1");
        // A table's lock is made before its build begins, and its file once that is over.
        wait_until(|| count("lock") >= nth);
        builder.0.kill().unwrap();
        builder.end();
        if count("table") == nth - 1 {
            return folder;
        }
    }
    panic!("no kill came during the build of table {nth}");
}

#[test]
fn a_killed_builder_leaves_nothing_that_misleads() {
    let right = Folder::new().run(&command(""), 0).out;
    for nth in [1, 2] {
        let folder = killed_during_table(nth);
        // What a kill during the short write at the end would have left as well.
        for lock in files(&folder.path("cache")) {
            if !lock.with_extension("table").exists() {
                fs::write(lock.with_extension("partial"), "the start of a table").unwrap();
            }
        }
        assert_eq!(folder.run("tables check", 0).out.lines().count(), nth - 1);
        let run = folder.run(&command(""), 0);
        assert_eq!(run.out, right);
        assert_eq!(run.err.matches("built ").count(), 3 - nth, "{}", run.err);
        assert_eq!(folder.run("tables check", 0).out.lines().count(), 2);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let folder = Folder::new();
    let run = folder
        .write("file", "")
        .run(&command("--cache-dir file/cache"), 0);
    assert!(
        run.out == folder.run(&command(""), 0).out && run.err.contains("cannot keep the table")
    );
    folder.refuses(
        "tables build --heuristic pdb-5-5-5 --cache-dir file/cache",
        "could not be kept",
    );
}

#[test]
fn format_1_serves_after_a_killed_migration_and_from_a_cache_that_cannot_be_written() {
    let right = Folder::new().run(&command(""), 0).out;
    for is_writable in [true, false] {
        let folder = Folder::new();
        folder.copy("tests/stored/tables-v1", "cache");
        for old in files(&folder.path("cache")) {
            let name = old.to_str().unwrap();
            fs::write(
                name.replace("v1.table", "v2.partial"),
                "the start of a table",
            )
            .unwrap();
            // Permissions would not stop root, but nobody can lock a link to nowhere.
            #[cfg(unix)]
            if !is_writable {
                std::os::unix::fs::symlink("no/where", name.replace("v1.table", "v2.lock"))
                    .unwrap();
            }
        }
        let run = folder.run(&command(""), 0);
        assert!(
            run.out == right && !run.err.contains("built"),
            "{}",
            run.err
        );
        assert_eq!(run.err.contains("cannot keep"), cfg!(unix) && !is_writable);
        folder.run("tables check", 0);
    }
}

#[test]
fn no_table_is_built_for_a_shallow_board() {
    let folder = Folder::new();
    folder.run(
        "solve --board '1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12' --board 867254301",
        0,
    );
    assert!(!folder.path("cache").exists());
}

#[test]
fn tables_that_do_not_fit_are_refused_or_replaced() {
    let folder = Folder::new();
    folder.refuses("tables build --heuristic pdb-7-8 --memory 100M", "--memory");
    let run = folder.pipe(
        &folder.run("generate --size 4x4 --seed 1", 0).out,
        "solve --memory 100M",
        0,
    );
    assert!(
        run.column("heuristic") == ["pdb-6-6-3"] && run.err.contains("using the slower pdb-6-6-3")
    );
}

#[test]
fn a_cached_table_serves_its_mirror_image() {
    let folder = Folder::new();
    folder.run("tables build --heuristic 'pdb(1 2 3 4 5)'", 0);
    let mirrored = command("").replace("pdb(1 2 3 4 5)", "pdb(1 2 3 4 8)");
    let run = folder.run(&mirrored, 0);
    assert!(!run.err.contains("built"), "{}", run.err);
    assert_eq!(run.out, Folder::new().run(&mirrored, 0).out);
}
