//! A result file is complete or untouched, whatever ends its command, in every format.

use std::{
    fs,
    io::Write,
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    path::PathBuf,
};

use crate::{
    Folder, HARDEST, Running, UNTIMED,
    disks::{move_to_disk, on_disk},
    files, wait_until,
};

const ROWS: &str = "csv tsv jsonl json parquet";
const FIGURES: &str = "txt md tex csv tsv jsonl json parquet";
const SIGNALS: [(&str, Option<i32>); 3] = [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)];
const ANSWERS: usize = 400;

/// Every way to name an output, with the extension of each format that it writes. `IN` is the input.
const WRITERS: [(&str, &str); 11] = [
    ("solve IN -o", ROWS),
    ("solve IN --trace", ROWS),
    ("verify IN -o", ROWS),
    ("verify IN --by id -o", FIGURES),
    ("compare IN --heuristics pdb --by id -o", FIGURES),
    ("compare IN --heuristics pdb --rows", "csv tsv jsonl json"),
    ("compare IN --heuristics pdb --plot", "svg"),
    ("compare IN --heuristics pdb --report", "html"),
    ("generate -n 400 -o", "txt csv tsv jsonl json parquet npy"),
    ("show IN -o", "svg"),
    ("merge SHARDS -o", ROWS),
];

fn formats(extensions: &str) -> impl Iterator<Item = &str> {
    (extensions.split(' ')).filter(|&it| it != "parquet" || cfg!(feature = "parquet"))
}

/// Each command up to the name of its output, and the extension of that.
fn writers() -> impl Iterator<Item = (String, &'static str)> {
    WRITERS.into_iter().flat_map(|(command, extensions)| {
        formats(extensions).map(|it| (command.replace("SHARDS", &format!("shard.{it}")), it))
    })
}

/// A header, and so many right answers.
fn answers(count: usize) -> String {
    let answer = |id| format!("{id},{}\n", ["123456708,r", "123406758,dr"][id % 2]);
    "id,board,moves\n".to_owned() + &String::from_iter((0..count).map(answer))
}

/// Gives the folder `in.csv`, and a finished run on it in each format.
fn furnished(folder: Folder) -> Folder {
    folder.write("in.csv", answers(ANSWERS));
    for format in formats(ROWS) {
        folder.run(&format!("solve in.csv --shard 0/1 -o shard.{format}"), 0);
    }
    folder
}

impl Folder {
    fn write_private(&self, name: &str, content: &str) {
        self.write(name, content);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o600)).unwrap();
    }

    /// The file, and all that has been written beside it.
    fn kin(&self, name: &str) -> Vec<PathBuf> {
        let mut all = files(&self.path(""));
        all.retain(|file| file.file_name().unwrap().to_str().unwrap().contains(name));
        all
    }

    #[track_caller]
    fn assert_private(&self, name: &str) {
        for file in self.kin(name) {
            let mode = file.metadata().map_or(0o600, |it| it.permissions().mode());
            assert_eq!(mode & 0o777, 0o600, "{}", file.display());
        }
    }

    /// Starts a command, and gives it an input that does not end.
    fn spawn_with(&self, input: &str, command: &str) -> Running {
        let running = self.spawn(command);
        let mut pipe = running.0.stdin.as_ref().unwrap();
        pipe.write_all(input.as_bytes()).unwrap();
        running
    }

    /// Runs a command that may write no file of more than so many blocks.
    #[track_caller]
    fn fill_the_disk(&self, blocks: u32, command: &str) -> String {
        let output = self.shell(&format!("ulimit -f {blocks}; tilesolve {command}"));
        let said = String::from_utf8(output.stderr).unwrap();
        let has_failed = output.status.code() == Some(2) && said.contains("File too large");
        assert!(has_failed, "{command}: {said}");
        said
    }
}

#[test]
fn no_signal_harms_the_old_file_and_nothing_beside_a_private_one_is_more_open() {
    let mut folder = furnished(on_disk("mended"));
    for (index, (command, extension)) in writers().enumerate() {
        let endless = match command.split(' ').next().unwrap() {
            "generate" => "generate -n 1e9 --walk 1e4 -j1 -o".into(),
            "show" => format!("show --board '{HARDEST}' -a idastar --heuristic zero -j1 -o"),
            _ => command.replace("IN", "-"),
        };
        // A merge reads only files, so its disk has to hold it up.
        if command.starts_with("merge") {
            move_to_disk(&mut folder, "hangs-at-sync");
        }
        let names = SIGNALS.map(|(signal, _)| format!("{signal}-{index}.{extension}"));
        let mut runs = names.each_ref().map(|name| {
            folder.write_private(name, "old");
            let input = if endless.contains(" - ") {
                answers(20)
            } else {
                String::new()
            };
            folder.spawn_with(&input, &format!("{endless} {name}"))
        });
        for ((run, name), (signal, _)) in runs.iter_mut().zip(&names).zip(SIGNALS) {
            let part = folder.path(&format!("{name}.part"));
            let writes_as_it_goes = !["--by", "--plot", "--report", "show"]
                .iter()
                .any(|it| command.contains(it));
            wait_until(|| {
                assert!(
                    run.0.try_wait().unwrap().is_none(),
                    "{endless}: {:?}",
                    run.end()
                );
                part.metadata()
                    .is_ok_and(|it| it.len() > 0 || !writes_as_it_goes)
            });
            folder.assert_private(name);
            run.signal(signal);
        }
        move_to_disk(&mut folder, "mended");
        for ((run, name), (_, status)) in runs.iter_mut().zip(&names).zip(SIGNALS) {
            let (code, said) = run.end();
            assert_eq!(code, status, "{endless} {name}: {said}");
            assert!(status.is_some() || run.0.wait().unwrap().signal() == Some(9));
            assert_eq!(folder.read(name), "old", "{endless} {name}");
            folder.assert_private(name);
        }
        // A kill leaves the most behind.
        let name = &names[2];
        folder.run(
            &format!("{} {name} --force", command.replace("IN", "in.csv")),
            0,
        );
        assert_ne!(folder.read(name), "old", "{command} {name}");
        assert_eq!(folder.kin(name), [folder.path(name)], "{command}");
        folder.assert_private(name);
    }
}

#[test]
fn a_full_disk_does_not_harm_the_old_file() {
    let folder = furnished(Folder::new());
    for (index, (command, extension)) in writers().enumerate() {
        let name = format!("{index}.{extension}");
        folder.write(&name, "old");
        folder.fill_the_disk(1, &format!("{} {name}", command.replace("IN", "in.csv")));
        assert_eq!(folder.read(&name), "old", "{command} {name}");
    }
}

#[test]
fn every_format_is_written_where_no_open_file_may_be_renamed_or_replaced() {
    let folder = furnished(on_disk("smb"));
    for (index, (command, extension)) in writers().enumerate() {
        let name = format!("out-{index}.{extension}");
        folder.write(&name, "old");
        folder.run(&format!("{} {name}", command.replace("IN", "in.csv")), 0);
        assert!(folder.read(&name).len() > 500, "{command} {name}");
        assert_eq!(folder.kin(&name), [folder.path(&name)], "{command}");
    }
    for format in formats(ROWS) {
        let command = format!("solve in.csv -o resumed.{format} --resume");
        folder.fill_the_disk(16, &command);
        folder.run(&command, 0);
        assert!(folder.run(&command, 0).err.contains("already finished"));
    }
}

#[test]
fn a_stopped_solve_resumes_to_the_unbroken_result() {
    let folder = Folder::new();
    let input = answers(ANSWERS);
    folder.write("in.csv", &input);
    for format in formats(ROWS) {
        let solve = |input: &str, name: &str| format!("solve {input} {UNTIMED},id -o {name}");
        let bytes = |name: &str| fs::read(folder.path(name)).unwrap();
        let whole = format!("whole.{format}");
        folder.run(&solve("in.csv", &whole), 0);
        for (signal, status) in SIGNALS {
            let name = format!("{signal}.{format}");
            folder.write_private(&name, "old");
            let mut run = folder.spawn_with(&answers(20), &solve("-", &name));
            wait_until(|| folder.read(&format!("{name}.part")).contains("optimal"));
            assert_eq!(run.stop(signal).0, status);
            assert_eq!(folder.read(&name), "old");
            let said = folder
                .pipe(&input, &(solve("-", &name) + " --resume"), 0)
                .err;
            assert!(said.contains("kept "), "{name}: {said}");
            assert!(bytes(&name) == bytes(&whole), "{name}");
            folder.assert_private(&name);
        }
        let name = format!("full.{format}");
        folder.write(&name, "old");
        let said = folder.fill_the_disk(16, &solve("in.csv", &name));
        assert!(said.contains(&format!("{name}.part")), "{said}");
        assert_eq!(folder.read(&name), "old");
        folder.run(&(solve("in.csv", &name) + " --resume"), 0);
        assert!(bytes(&name) == bytes(&whole), "{name}");
    }
}

#[test]
fn a_stopped_comparison_resumes_to_the_unbroken_result() {
    let folder = Folder::new();
    let input = answers(ANSWERS);
    folder.write("in.csv", &input);
    let compare = |input: &str, name: &str| {
        format!(
            "compare {input} --heuristics manhattan,pdb --rows {name} --resume --format csv \
             --columns boards,mean_length,mean_expanded"
        )
    };
    let outcome = |source: &str, name: &str| {
        let table = folder.pipe(&input, &compare(source, name), 0).out;
        let rows = format!("solve {name} --columns id,board,input_method,input_nodes_expanded");
        (table, folder.run(&rows, 0).out)
    };
    for format in ["csv", "tsv", "jsonl", "json"] {
        let whole = outcome("-", &format!("whole.{format}"));
        for (signal, status) in SIGNALS {
            let name = format!("{signal}.{format}");
            let mut run = folder.spawn_with(&answers(20), &compare("-", &name));
            wait_until(|| folder.read(&format!("{name}.part")).contains("optimal"));
            assert_eq!(run.stop(signal).0, status);
            assert!(!folder.path(&name).exists());
            assert!(outcome("-", &name) == whole, "{name}");
        }
        let name = format!("full.{format}");
        folder.fill_the_disk(16, &compare("in.csv", &name));
        assert!(!folder.path(&name).exists());
        assert!(outcome("in.csv", &name) == whole, "{name}");
    }
}

#[test]
fn an_input_that_has_no_boards_or_cannot_be_read_replaces_no_file() {
    let folder = Folder::new();
    folder.write("in.csv", answers(2)).write("empty.txt", "");
    folder
        .write("header.csv", answers(0))
        .write("prose.txt", "no boards here\n");
    let readers = writers().filter(|(command, _)| command.contains("IN"));
    for (index, (command, extension)) in readers.enumerate() {
        let name = format!("{index}.{extension}");
        folder.write(&name, "old");
        for input in ["-", "empty.txt", "header.csv", "prose.txt in.csv"] {
            let command = format!("{} {name}", command.replace("IN", input));
            folder.run(&command, 2);
            assert_eq!(folder.read(&name), "old", "{command}");
        }
    }
}

#[test]
fn a_run_whose_middle_input_failed_gives_the_right_rows_once_that_is_mended() {
    for format in formats(ROWS) {
        for order in ["", "--unordered -j1"] {
            let folder = Folder::new();
            folder
                .write("a.txt", "123456708\n123456078\n")
                .write("c.txt", "123406758\n");
            let solve =
                format!("solve a.txt b.txt c.txt {UNTIMED},source {order} --format {format}");
            folder
                .write("b.txt", "no boards here\n")
                .write("out", "old");
            let said = folder.run(&format!("{solve} -o out"), 2).err;
            assert!(
                said.contains("b.txt") && said.contains("out.part"),
                "{said}"
            );
            assert_eq!(folder.read("out"), "old");

            // Trying again before it is mended changes nothing.
            folder.run(&format!("{solve} -o out --resume"), 2);
            assert_eq!(folder.read("out"), "old");

            folder.write("b.txt", "867254301\n123456780\n");
            folder.run(&format!("{solve} -o out --resume"), 0);
            folder.run(&format!("{solve} -o whole"), 0);
            assert_eq!(folder.read("out"), folder.read("whole"), "{solve}");
        }
    }
}

#[test]
fn an_input_that_was_cut_short_is_solved_again_from_its_start_and_those_before_it_are_kept() {
    let packed = |board: &str| zstd::encode_all(board.repeat(50_000).as_bytes(), 1).unwrap();
    for inputs in ["a.txt b.zst c.txt", "a.txt b.zst"] {
        let folder = Folder::new();
        folder
            .write("a.txt", "123456708\n123456078\n")
            .write("c.txt", "123406758\n");
        let solve = format!("solve {inputs} -a lookup --columns row,moves");
        let cut = packed("123456708\n");
        folder.write("b.zst", &cut[..cut.len() - 3]);
        folder.run(&format!("{solve} -o out.csv"), 2);
        assert!(folder.read("out.csv.part").lines().count() > 100);

        folder.write("b.zst", packed("123450786\n"));
        let said = folder.run(&format!("{solve} -o out.csv --resume"), 0).err;
        assert!(said.contains("kept 2 rows"), "{said}");
        assert!(folder.read("out.csv") == folder.run(&solve, 0).out);
    }
}
