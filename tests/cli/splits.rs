//! `dataset`.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::{Folder, datasets::mirror_image, files, oracle};

const SETS: [&str; 3] = ["train", "validation", "test"];

/// The rows of each set.
fn made(folder: &Folder, name: &str, options: &str) -> [Vec<Value>; 3] {
    folder.run(&format!("dataset --format jsonl -o {name} {options}"), 0);
    SETS.map(|set| {
        let text = folder.read(&format!("{name}/{set}.jsonl"));
        text.lines()
            .map(|it| serde_json::from_str(it).unwrap())
            .collect()
    })
}

fn board_of(row: &Value) -> oracle::Tiles {
    oracle::tiles(row["board"].as_str().unwrap())
}

/// The same for an 8-puzzle and its mirror image.
fn class_of(board: &oracle::Tiles) -> oracle::Tiles {
    mirror_image(board).min(board.clone())
}

fn contents(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let files = files(&folder.path(name));
    files.iter().map(|it| std::fs::read(it).unwrap()).collect()
}

#[test]
fn the_sets_share_nothing_and_keep_their_shares_at_each_depth() {
    let sets = made(&Folder::new(), "set", "--depth 0-14 --count 50 --seed 1");
    let mut classes = HashMap::<usize, HashSet<_>>::new();
    for (board, depth) in oracle::distances(&oracle::ordered(9), 3) {
        classes.entry(depth).or_default().insert(class_of(&board));
    }
    let mut seen = HashSet::new();
    assert!(
        sets.iter()
            .flatten()
            .all(|row| seen.insert(class_of(&board_of(row))))
    );
    for depth in 0..=14 {
        let at_depth =
            |set: &Vec<Value>| set.iter().filter(|it| it["path_length"] == depth).count();
        let (counts, all) = (sets.each_ref().map(at_depth), classes[&depth].len().min(50));
        assert_eq!(counts.iter().sum::<usize>(), all);
        for (count, share) in counts.into_iter().zip([0.8, 0.1, 0.1]) {
            assert!(
                (count as f64 - share * all as f64).abs() < 1.0,
                "{depth}: {counts:?}"
            );
        }
    }
}

#[test]
fn the_shares_hold_over_depths_too_small_to_divide() {
    let sets = made(
        &Folder::new(),
        "set",
        "--size 2x3 --depth 1-20 --count 1 --split .5,.25,.25",
    );
    assert_eq!(sets.map(|set| set.len()), [10, 5, 5]);
}

#[test]
fn the_labels_are_true_for_any_goal_and_read_back_with_it() {
    let (folder, goal) = (Folder::new(), oracle::tiles("3 0 1/5 2 4"));
    let distances = oracle::distances(&goal, 3);
    let sets = made(&folder, "set", "--goal '3 0 1/5 2 4' --count 100 --seed 2");
    assert_eq!(sets.iter().flatten().count(), 100);
    for row in sets.iter().flatten() {
        let (board, moves) = (board_of(row), row["moves"].as_str().unwrap());
        let depth = distances[&board];
        assert_eq!(
            (&row["tiles"], &row["path_length"]),
            (&json!(board), &json!(depth))
        );
        assert_eq!(
            (oracle::replay(&board, 3, moves), moves.len()),
            (Some(goal.clone()), depth)
        );
        let is_best =
            |step| oracle::replay(&board, 3, step).is_some_and(|it| distances[&it] < depth);
        assert_eq!(row["best_mask"], json!(["u", "d", "l", "r"].map(is_best)));
        let best = String::from_iter(["u", "l", "r", "d"].into_iter().filter(|it| is_best(it)));
        assert_eq!(row["best_moves"], best);
    }
    let graded = folder.run("verify set", 0);
    assert_eq!(graded.column("verdict"), ["optimal"; 100]);
    assert!(!graded.err.contains("hint"), "{}", graded.err);
}

#[test]
fn the_cards_command_makes_the_same_files_on_other_threads() {
    for format in ["npz", "csv"] {
        let folder = Folder::new();
        let options = "--size 4x4 --goal first --depth 2,3,4,19 --count 20 --split 70,12.5,17.5";
        folder.run(
            &format!("dataset {options} --format {format} -j1 -o first"),
            0,
        );
        let card = folder.read("first/README.md");
        let command = card.lines().find_map(|it| it.strip_prefix("tilesolve "));
        folder.run(&format!("{} -j3", command.unwrap()), 0);
        assert!(contents(&folder, "first") == contents(&folder, "DIR"));
        assert!(card.contains("| walks 20 |"), "{card}");
    }
}

#[test]
fn an_excluded_dataset_keeps_out_its_mirror_images_too() {
    let folder = Folder::new();
    let first = made(&folder, "first", "--depth 10 --count 100 --seed 1");
    let second = made(
        &folder,
        "second",
        "--depth 10 --count 100 --seed 1 --exclude first",
    );
    let classes = Vec::from_iter(
        first
            .iter()
            .chain(&second)
            .flatten()
            .map(|it| class_of(&board_of(it))),
    );
    let distances = oracle::distances(&oracle::ordered(9), 3);
    let all = distances.iter().filter(|(_, depth)| **depth == 10);
    let all = HashSet::<_>::from_iter(all.map(|(board, _)| class_of(board)));
    assert_eq!(classes.len(), all.len());
    assert_eq!(HashSet::from_iter(classes), all);
}

#[test]
fn what_would_lose_a_file_or_never_end_is_refused() {
    let folder = Folder::new();
    folder.write("mine/README.md", "my notes").write("file", "");
    made(&folder, "set", "--size 2x2 --seed 1");
    for (options, reason) in [
        ("-o mine", "--force"),
        ("-o file", "must name a folder"),
        ("-o -", "must name a folder"),
        (
            "-o set --format jsonl --exclude set",
            "would overwrite the input",
        ),
        ("-o new --size 2x2 --exclude set", "leaves no board"),
        ("-o new --size 5x5", "give --depth"),
        ("-o new --size 2x2 --depth 7", "the most is 6"),
        ("-o new --count 0", "the least is 1"),
        ("-o new --split 80,20", "add up to 100"),
        ("-o new --split 80,10,20", "add up to 100"),
        ("-o new --split 110,-10,0", "add up to 100"),
    ] {
        folder.refuses(&format!("dataset {options}"), reason);
    }
    assert_eq!(folder.read("mine/README.md"), "my notes");
    assert!(files(&folder.path("new")).is_empty());
    let said = folder.run("dataset --size 2x2 --format csv -o set", 0).err;
    assert!(said.contains("train.jsonl is from another run"), "{said}");
}

#[cfg(unix)]
#[test]
fn a_stop_leaves_the_earlier_dataset_whole() {
    let folder = Folder::new();
    made(&folder, "set", "--size 2x3 --count 50");
    let before = contents(&folder, "set");
    let mut running = folder.spawn("dataset --size 6x6 --depth 150 --format jsonl -o set");
    crate::wait_until(|| folder.path("set/README.md.part").exists());
    assert_eq!(running.stop("TERM").0, Some(143));
    assert!(contents(&folder, "set") == before);
}
