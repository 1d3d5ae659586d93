use std::fs;

use crate::{Folder, UNTIMED};

/// Three shards of 100 boards in `shards`.
fn sharded(options: &str, extension: &str) -> Folder {
    let folder = Folder::new();
    folder.run("generate -n 100 --seed 1 -o boards.txt", 0);
    fs::create_dir(folder.path("shards")).unwrap();
    for index in 0..3 {
        folder.run(&format!("solve boards.txt {UNTIMED} {options} --shard {index}/3 -o shards/{index}.{extension}"), 0);
    }
    folder
}

#[test]
fn shards_merge_into_the_file_of_one_process() {
    for format in ["csv", "tsv", "jsonl", "json"] {
        let folder = sharded("", format);
        assert_eq!(
            folder.run("merge shards", 0).out,
            folder
                .run(&format!("solve boards.txt {UNTIMED} --format {format}"), 0)
                .out
        );
    }
}

#[test]
fn json_arrays_merge_with_several_rows_to_a_board_and_with_none_in_a_shard() {
    let folder = Folder::new();
    let solve = "solve --board 123046758 --board 123456078 --each-state --columns board,step";
    for index in 0..3 {
        folder.run(&format!("{solve} --shard {index}/3 -o {index}.json"), 0);
    }
    let (merge, whole) = (
        "merge 0.json 1.json 2.json",
        format!("{solve} --format json"),
    );
    assert_eq!(folder.run(merge, 0).out, folder.run(&whole, 0).out);
    folder
        .write("1.json", folder.read("1.json").replace('8', "9"))
        .refuses(merge, "1.json has changed");
    let record = folder.read("1.json.run");
    let without_sums = record.lines().filter(|line| !line.contains("\"marks\""));
    let without_sums: String = without_sums.flat_map(|line| [line, "\n"]).collect();
    folder
        .write("1.json.run", without_sums)
        .refuses(merge, "1.json has changed");
}

#[test]
fn a_shard_that_is_wrong_is_refused_by_name() {
    let folder = sharded("", "csv");
    folder.refuses("merge shards/0.csv shards/2.csv", "missing: shard 1/3");
    folder.refuses("merge shards shards/1.csv", "shard 1/3 is given twice");
    folder.refuses("merge shards boards.txt", "boards.txt is not a shard");
    folder.refuses("merge shards -o shards/0.csv", "overwrite the input");

    let record = folder.read("shards/1.csv.run");
    folder
        .write(
            "shards/1.csv.run",
            record.split_inclusive('\n').next().unwrap(),
        )
        .refuses("merge shards", "unfinished: shards/1.csv");
    folder
        .write("shards/1.csv.run", record)
        .write("shards/1.csv", "row\n")
        .refuses("merge shards", "1.csv (shard 1/3) has changed");
    folder.run(
        &format!("solve boards.txt {UNTIMED} -a lookup --shard 1/3 -o shards/1.csv"),
        0,
    );
    folder.refuses("merge shards", "1.csv is from another run");
    folder.run("generate -n 100 --seed 2 -o boards.txt", 0);
    folder.run(
        &format!("solve boards.txt {UNTIMED} --shard 1/3 -o shards/1.csv"),
        0,
    );
    folder.refuses("merge shards", "other input");
}

#[cfg(unix)]
#[test]
fn there_may_be_more_shards_than_rows_or_than_open_files() {
    let folder = Folder::new();
    let script = format!(
        "tilesolve generate -n 50 --seed 1 -o boards.txt; mkdir shards; ulimit -n 32
         for index in $(seq 0 59); do tilesolve solve {UNTIMED} --shard $index/60 -o shards/$index.csv < boards.txt; done
         tilesolve merge shards/*.csv"
    );
    let merged = String::from_utf8(folder.shell(&script).stdout).unwrap();
    assert_eq!(
        merged,
        folder.run(&format!("solve boards.txt {UNTIMED}"), 0).out
    );
}

#[test]
fn a_shard_that_was_edited_is_refused_and_the_old_result_stays() {
    let folder = sharded("", "csv");
    let edited = folder.read("shards/2.csv").replace("ul", "lu");
    folder.write("shards/2.csv", edited).write("all.csv", "old");
    folder.refuses("merge shards -o all.csv", "2.csv has changed");
    assert_eq!(folder.read("all.csv"), "old");
}
