use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::{Folder, oracle};

fn boards(folder: &Folder, options: &str) -> Vec<oracle::Tiles> {
    let run = folder.run(&format!("generate --seed 1 {options}"), 0);
    run.out.lines().map(oracle::tiles).collect()
}

pub fn mirror_image(board: &[u16]) -> oracle::Tiles {
    let across = [0, 3, 6, 1, 4, 7, 2, 5, 8];
    let renamed = |tile: u16| {
        tile.checked_sub(1)
            .map_or(0, |home| across[usize::from(home)] + 1)
    };
    across
        .iter()
        .map(|&cell| renamed(board[usize::from(cell)]))
        .collect()
}

#[test]
fn each_state_is_a_board_of_the_path_with_its_own_labels() {
    let folder = Folder::new();
    let distances = oracle::distances(&oracle::ordered(9), 3);
    let columns =
        "row,step,board,path_length,moves,lower_bound,best_moves,nodes_expanded,fold,start_fold,id";
    let input = "id,board\na,867254301\nb,213456780\nc,123456780\n";
    let rows = folder
        .pipe(input, &format!("solve --each-state --columns {columns}"), 0)
        .rows();
    assert_eq!(rows.len(), 32 + 1 + 1);
    for (step, row) in rows[..32].iter().enumerate() {
        let board = oracle::tiles(&row["board"]);
        let left = (31 - step).to_string();
        assert_eq!(distances[&board], 31 - step);
        assert_eq!(
            [&row["step"], &row["path_length"], &row["lower_bound"]],
            [&step.to_string(), &left, &left]
        );
        assert_eq!(
            oracle::replay(&board, 3, &row["moves"]),
            Some(oracle::ordered(9))
        );
        let nearer = oracle::children(&board, 3).filter(|(_, child)| distances[child] < 31 - step);
        let nearer: HashSet<char> = nearer.flat_map(|(step, _)| step.chars()).collect();
        assert_eq!(HashSet::from_iter(row["best_moves"].chars()), nearer);
        assert_eq!(row["nodes_expanded"].is_empty(), step > 0);
        assert_eq!((&*row["id"], &row["start_fold"]), ("a", &rows[0]["fold"]));
    }
    assert_eq!([&rows[32]["step"], &rows[33]["step"]], ["", "0"]);
    assert_eq!(rows[31]["fold"], rows[33]["fold"]);
}

#[test]
fn folds_are_even_and_equal_for_mirror_images() {
    let folder = Folder::new();
    folder.run("generate --all -o all.txt", 0);
    let rows = folder
        .run("solve all.txt -a lookup --columns board,fold", 0)
        .rows();
    let fold = |row: &HashMap<String, String>| {
        (oracle::tiles(&row["board"]), row["fold"].parse().unwrap())
    };
    let folds: HashMap<oracle::Tiles, usize> = rows.iter().map(fold).collect();
    let mut sizes = [0; 100];
    for (board, &fold) in &folds {
        assert_eq!(folds[&mirror_image(board)], fold);
        sizes[fold] += 1;
    }
    assert!(
        sizes.iter().all(|size| (1550..2100).contains(size)),
        "{sizes:?}"
    );
}

#[test]
fn tiles_are_a_list_or_a_column_each() {
    let folder = Folder::new();
    let input = "1 2/0 3\nnonsense\n123456708\n";
    let run = folder.pipe(input, "solve --size 2x2 --columns tiles,row", 1);
    assert_eq!(
        run.out,
        "tile_0,tile_1,tile_2,tile_3,row\n1,2,0,3,1\n,,,,2\n,,,,3\n"
    );
    let run = folder.pipe(
        "name,board\n=a,1 2/0 3\n",
        "solve --columns name,tiles --format json",
        0,
    );
    let array: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(array, json!([{"name": "=a", "tiles": [1, 2, 0, 3]}]));
    assert_eq!(folder.pipe("", "solve --format json", 0).out, "[\n]\n");
}

#[test]
fn a_plus_adds_columns_to_the_default_ones() {
    let header = |columns| {
        Folder::new()
            .pipe("id,board\n1,123456708\n", columns, 0)
            .out
    };
    let with_fold = header("solve --columns +fold,ID");
    assert_eq!(
        with_fold.lines().next().unwrap(),
        header("solve").lines().next().unwrap().to_owned() + ",fold"
    );
}

#[test]
fn steps_merge_and_resume_in_every_format() {
    let formats = ["csv", "jsonl", "json", "parquet"];
    for format in &formats[..3 + usize::from(cfg!(feature = "parquet"))] {
        let folder = Folder::new();
        folder.write("in.csv", "note,board\n\"a,\n\tb\",123406758\n7,213456780\n,867254301\n1.5,123456780\nx,123456078\n");
        let solve = format!(
            "solve in.csv --each-state --columns note,tiles,step,board,moves --format {format}"
        );
        std::fs::create_dir(folder.path("shards")).unwrap();
        for shard in 0..2 {
            let part = format!("{solve} --shard {shard}/2 --resume -o shards/{shard}");
            folder.run(&part, 0);
            assert!(folder.run(&part, 0).err.contains("already finished"));
        }
        folder.run("merge shards -o merged", 0);
        folder.run(&format!("{solve} -o whole"), 0);
        let steps = |file| {
            folder
                .run(&format!("solve {file} --columns note,step,board"), 0)
                .rows()
        };
        assert_eq!(steps("whole").len(), 3 + 1 + 32 + 1 + 3, "{format}");
        assert_eq!(folder.read("merged"), folder.read("whole"), "{format}");
        assert_eq!(steps("merged")[0]["note"], "a,\n\tb");
    }
}

#[test]
fn an_extension_picks_the_format_and_one_that_cannot_be_written_is_refused() {
    let folder = Folder::new();
    folder.write("in.csv", "board,moves\n123456708,r\n");
    for (command, reason) in [
        ("solve in.csv -o out.xlsx", "choose another name"),
        ("verify in.csv -o out.pkl", "choose another name"),
        ("generate -o out.XLSX", "choose another name"),
        ("solve in.csv -o out.npy", "cannot be written as npy"),
        ("solve in.csv -o out.svg", "cannot be written as svg"),
        (
            "compare in.csv --rows out.parquet",
            "cannot be written as parquet",
        ),
        ("compare in.csv --plot out.csv", "cannot be written as csv"),
        ("show in.csv -o out.csv", "must end in .svg"),
    ] {
        folder.refuses(command, reason);
    }
    assert_eq!(crate::files(&folder.path("")), [folder.path("in.csv")]);
    for (command, file, start) in [
        ("solve in.csv", "out.json", "[\n{\"row\":1,"),
        ("solve in.csv", "out.jsonl", "{\"row\":1,"),
        ("solve in.csv --format csv", "out.parquet", "row,board,"),
        ("generate", "out.csv", "board"),
        ("compare in.csv", "out.json", "[\n{\"algorithm\":"),
        ("compare in.csv", "out.tsv", "algorithm\t"),
        ("verify in.csv --by moves", "out.jsonl", "{\"moves\":\"r\","),
    ] {
        folder.run(&format!("{command} -o {file}"), 0);
        let written = folder.read(file);
        assert!(written.starts_with(start), "{command}: {written}");
    }
}

#[test]
fn each_depth_gives_its_count_or_all_that_it_has() {
    let folder = Folder::new();
    let distances = oracle::distances(&oracle::ordered(9), 3);
    let first = boards(&folder, "--depth 0-32 --count 30 --unique");
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), first.len());
    assert!(first.is_sorted_by_key(|board| distances[board]));
    for depth in 0..=32 {
        let there_are = distances.values().filter(|&&it| it == depth).count();
        assert_eq!(
            first
                .iter()
                .filter(|board| distances[*board] == depth)
                .count(),
            there_are.min(30)
        );
    }
    let said = folder.run("generate --depth 31 --count 3 --unique", 0).err;
    assert!(said.contains("only 2 boards at depth 31"), "{said}");
    folder.refuses("generate --depth 30-32", "the most is 31");

    folder.run(
        "generate --seed 1 --depth 0-32 --count 30 --unique -o seen.txt",
        0,
    );
    let others = boards(
        &folder,
        "--depth 8 --count 1000 --unique --mirrors --exclude seen.txt",
    );
    let mut classes = HashSet::new();
    for board in first.iter().filter(|board| distances[*board] == 8) {
        classes.insert(mirror_image(board).min(board.clone()));
    }
    assert!(
        others
            .iter()
            .all(|board| classes.insert(mirror_image(board).min(board.clone())))
    );
    assert_eq!(classes.len(), 116 / 2);
    assert_eq!(boards(&folder, "--size 2x2 --count 20 --unique").len(), 12);
}

#[test]
fn deep_boards_have_their_depths_for_any_number_of_threads() {
    let folder = Folder::new();
    let options = "--size 4x4 --depth 18,23-26 --count 6 --unique";
    let made = boards(&folder, &format!("{options} -j1"));
    assert_eq!(made, boards(&folder, &format!("{options} -j3")));
    let depths: Vec<usize> = made
        .iter()
        .map(|board| oracle::pathfinding_idastar::<16>(board))
        .collect();
    assert_eq!(
        depths,
        [[18; 6], [23; 6], [24; 6], [25; 6], [26; 6]].concat()
    );
}

#[test]
fn a_depth_that_uniform_boards_seldom_have_is_climbed_to() {
    let folder = Folder::new();
    folder.run(
        "generate --size 3x4 --depth 48-48 --count 2 --seed 1 --format csv -o deep.csv",
        0,
    );
    let run = folder.run("solve deep.csv", 0);
    assert_eq!(
        [run.column("depth"), run.column("path_length")],
        [["48"; 2]; 2]
    );
}

#[test]
#[cfg(all(unix, feature = "parquet"))]
#[ignore = "needs python3 with numpy and pyarrow on the PATH"]
fn numpy_and_pyarrow_read_what_is_written() {
    let folder = Folder::new();
    folder.write(
        "in.csv",
        "name,n,share,board\n=a,1,0.5,123456708\n007,,2,213456780\n",
    );
    folder.run(
        "solve in.csv --columns name,n,share,tiles,path_length,error -o rows.parquet",
        0,
    );
    folder.run("generate --size 2x3 --count 5 --seed 1 -o small.npy", 0);
    folder.run("generate --size 17x17 --seed 1 -o large.npy", 0);
    let script = "import json, numpy, pyarrow.parquet as pq
table = pq.read_table('rows.parquet')
arrays = [numpy.load(name) for name in ('small.npy', 'large.npy')]
print(json.dumps([table.to_pylist(), [str(it) for it in table.schema.types],
    [it.shape for it in arrays], [it.reshape(len(it), -1).tolist() for it in arrays]]))";
    let output = folder
        .program("python3")
        .args(["-c", script])
        .output()
        .unwrap();
    let read: Value =
        serde_json::from_slice(&output.stdout).expect("python3 has numpy and pyarrow");
    let wanted = json!([
        [
            {"name": "=a", "n": 1, "share": 0.5, "tiles": [1, 2, 3, 4, 5, 6, 7, 0, 8], "path_length": 1, "error": null},
            {"name": "007", "n": null, "share": 2.0, "tiles": [2, 1, 3, 4, 5, 6, 7, 8, 0], "path_length": null, "error": null},
        ],
        ["string", "int64", "double", "list<element: int32 not null>", "int64", "string"],
        [[5, 2, 3], [1, 17, 17]],
        [boards(&folder, "--size 2x3 --count 5"), boards(&folder, "--size 17x17")],
    ]);
    assert_eq!(read, wanted);
}

#[test]
fn a_table_of_boards_keeps_its_goal() {
    let folder = Folder::new();
    let generate = "generate --goal first --depth 5-6 --seed 2 --format csv -o boards.csv";
    folder.run(generate, 0);
    let lengths = folder.run("solve boards.csv", 0).column("path_length");
    assert_eq!(lengths, ["5", "6"]);
}

#[test]
fn a_sieve_that_cannot_work_is_mentioned() {
    let folder = Folder::new();
    folder.write("other.txt", "1 2 3/4 0 5\n");
    let run = folder.run("generate --seed 1 --exclude other.txt", 0);
    assert!(run.err.contains("excludes nothing"), "{}", run.err);
    folder.run("generate --depth 40 --unique -o other.txt", 2);
    assert_eq!(folder.read("other.txt"), "1 2 3/4 0 5\n");
}
