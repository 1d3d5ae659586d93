//! The figures of `docs/performance.md`: whole processes on seeded boards, each beside a baseline
//! from the same run. `cargo bench -- eight large` runs only those groups.

mod harness;
#[path = "../../tests/support/oracle.rs"]
mod oracle;

use std::fs;

use harness::{Bench, compare, seconds};

const LEAN: &str = "-a lookup --columns board,path_length,moves";

type Group = (&'static str, fn(&Bench));

const GROUPS: [Group; 12] = [
    ("eight", eight),
    ("fifteen", fifteen),
    ("one-board", one_board),
    ("twenty-four", twenty_four),
    ("costs", costs),
    ("goals", goals),
    ("large", large),
    ("improve", improve),
    ("input", input),
    ("grading", grading),
    ("datasets", datasets),
    ("runs", runs),
];

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let bench = Bench::new();
    bench.run("generate --all -o all.txt");
    bench.run("generate --count 1e7 --seed 1 -o many.txt");
    for (name, group) in GROUPS
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|one| one == name))
    {
        println!("\n## {name}\n");
        group(&bench);
    }
}

fn eight(bench: &Bench) {
    let sample: Vec<_> = bench.boards("all.txt").into_iter().step_by(20).collect();
    let each = seconds(|| {
        sample
            .iter()
            .map(|board| oracle::pathfinding_astar::<9>(board))
            .sum::<usize>()
    }) / sample.len() as f64;
    let theirs = |boards: f64| ("pathfinding's A*, scaled from 9,072 boards", each * boards);
    let manhattan = bench.best("solve all.txt -j1 -a astar --heuristic manhattan");
    compare(
        "All 181,440, A* with Manhattan",
        manhattan,
        theirs(181_440.0),
    );
    compare(
        "All 181,440, the default search",
        bench.best("solve all.txt -j1"),
        theirs(181_440.0),
    );
    compare(
        "10 million by lookup, three columns",
        bench.best(&format!("solve many.txt -j1 {LEAN}")),
        theirs(1e7),
    );
    compare(
        "10 million by lookup, every default column",
        bench.best("solve many.txt -j1 -a lookup"),
        theirs(1e7),
    );
    compare(
        "One board, whole process",
        bench.best("solve --board 867254301"),
        ("`--version`", bench.best("--version")),
    );
    compare(
        "A* with Manhattan, two threads",
        bench.best("solve all.txt -j2 -a astar --heuristic manhattan"),
        ("one thread", manhattan),
    );
}

fn datasets(bench: &Bench) {
    bench.run("generate --size 4x4 --count 5100 --seed 1 -o random.txt");
    bench.run("solve random.txt");
    compare(
        "100 different 15-puzzles at each depth from 10 to 60",
        bench.best("generate --size 4x4 --depth 10-60 --count 100 --unique --seed 1 -j1"),
        (
            "solving as many random ones",
            bench.best("solve random.txt -j1"),
        ),
    );
    let strata = "--size 4x4 --depth 1-60 --count 1000 --seed 1 -j1";
    let labels = "board,tiles,path_length,moves,best_moves";
    let in_two_steps = bench.once(&format!(
        "generate {strata} --unique --mirrors -o strata.txt"
    )) + bench.once(&format!(
        "solve strata.txt -j1 --columns {labels} -o strata.parquet"
    ));
    compare(
        "`dataset` of 1,000 15-puzzles at each depth from 1 to 60",
        bench.once(&format!("dataset {strata} -o dataset")),
        ("`generate`, then `solve` for the labels", in_two_steps),
    );
    let into = |file: &str| bench.best(&format!("solve many.txt -j1 -a lookup -o {file}"));
    compare(
        "10 million rows to Parquet",
        into("many.parquet"),
        ("to CSV", into("many.csv")),
    );

    let graded = |reply: &str, count: usize| {
        let line = format!("{{\"board\": \"123046758\", \"moves\": \"{reply}\"}}\n");
        fs::write(bench.path("replies.jsonl"), line.repeat(count)).unwrap();
        bench.best("verify replies.jsonl -j1 --extract auto --by verdict")
    };
    let reply = "Going up leads nowhere, and so does left.\\nFinal answer: right, down, right. ";
    compare(
        "A million answers in prose",
        graded(reply, 1_000_000),
        ("a tenth of them", graded(reply, 100_000)),
    );
    let long = |count: usize| graded(&reply.repeat(count), 1);
    compare(
        "One answer of 3.8 MB",
        long(50_000),
        ("one a tenth as long", long(5_000)),
    );
}

/// Builds the tables on two threads, then on one.
fn tables(bench: &Bench, size: &str) {
    let [two, one] = [2, 1].map(|threads| {
        bench.run("tables remove --all");
        bench.once(&format!("tables build --size {size} -j{threads}"))
    });
    compare("Building the tables, two threads", two, ("one thread", one));
}

fn fifteen(bench: &Bench) {
    tables(bench, "4x4");
    let textbook = "-j1 -a idastar --heuristic manhattan";
    bench.run("generate --size 4x4 --walk 50 --count 40 --seed 1 -o walks.txt");
    let theirs = seconds(|| {
        bench
            .boards("walks.txt")
            .iter()
            .map(|board| oracle::pathfinding_idastar::<16>(board))
            .sum::<usize>()
    });
    compare(
        "40 walks of 50 moves, Manhattan IDA*",
        bench.best(&format!("solve walks.txt {textbook}")),
        ("pathfinding's IDA*", theirs),
    );

    bench.run("generate --size 4x4 --count 10 --seed 1 -o ten.txt");
    let [generated, nanoseconds] = bench.totals(&format!(
        "solve ten.txt {textbook} --columns nodes_generated,time_ns"
    ));
    println!(
        "Manhattan IDA* generates {:.0} million nodes a second",
        generated / nanoseconds * 1e3
    );
    compare(
        "10 random boards, loading included",
        bench.best("solve ten.txt -j1"),
        ("our Manhattan IDA*", nanoseconds / 1e9),
    );
    bench.run("generate --size 4x4 --count 2000 --seed 1 -o random.txt");
    let smaller = bench.once("solve random.txt -j1 --heuristic pdb-6-6-3");
    let plain = bench.best("solve random.txt -j1");
    compare("2,000 random boards", plain, ("`pdb-6-6-3`", smaller));
    instruction_sets(bench, "solve random.txt -j1");
    compare(
        "The same, two threads",
        bench.best("solve random.txt -j2"),
        ("one thread", plain),
    );
    for column in ["best_moves", "solution_count"] {
        let labelled = bench.best(&format!("solve random.txt -j1 --columns {column}"));
        compare(
            &format!("The same, with `{column}`"),
            labelled,
            ("no labels", plain),
        );
    }
}

/// A set that the processor lacks runs as the next below it.
fn instruction_sets(bench: &Bench, command: &str) {
    let time = |set: &str| bench.best(&format!("TILESOLVE_SIMD={set} {command}"));
    let portable = time("off");
    for set in ["avx2", "avx512"] {
        compare(
            &format!("The same under `{set}`"),
            time(set),
            ("`off`", portable),
        );
    }
}

fn one_board(bench: &Bench) {
    let [two, one] = [2, 1].map(|threads| {
        let command = format!(
            "solve --board 0,12,9,13,15,11,10,14,3,7,2,5,4,8,6,1 --columns time_ns -j{threads}"
        );
        (0..5)
            .map(|_| bench.totals::<1>(&command)[0] / 1e9)
            .fold(f64::MAX, f64::min)
    });
    compare(
        "An 80-move board, search only, two threads",
        two,
        ("one thread", one),
    );
}

fn twenty_four(bench: &Bench) {
    tables(bench, "5x5");
    bench.run("generate --size 5x5 --walk 110 --count 10 --seed 1 -o walks.txt");
    let [ours, classic] = ["pdb", "pdb-6-6-6-6"].map(|tables| {
        bench.once(&format!(
            "solve walks.txt -j1 --optimal --heuristic {tables}"
        ))
    });
    compare(
        "10 walks of 110 moves, proven shortest",
        ours,
        ("`pdb-6-6-6-6`", classic),
    );
    instruction_sets(bench, "solve walks.txt -j1 --optimal --heuristic pdb");

    bench.run("tables build --size 5x5 --all");
    bench.run("generate --size 5x5 --walk 180 --count 6 --seed 1 -o hard.txt");
    let hard = |options: &str| bench.once(&format!("solve hard.txt --optimal {options}"));
    let chosen = hard("-j1");
    compare(
        "6 walks of 180 moves, with every table cached",
        chosen,
        ("`pdb-6-6-6-6`", hard("-j1 --heuristic pdb-6-6-6-6")),
    );
    compare("The same, two threads", hard("-j2"), ("one thread", chosen));
}

fn costs(bench: &Bench) {
    bench.run("tables remove --all");
    let unit_tables = bench.once("tables build --size 4x4 -j1");
    bench.run("generate --size 4x4 --count 10 --seed 1 -o random.txt");
    let searching = |arguments: &str| {
        let [nanoseconds] = bench.totals(&format!("solve {arguments} -j1 --columns time_ns"));
        nanoseconds / 1e9
    };
    let unit_search = searching("random.txt");
    // Without tables, random boards would take hours.
    bench.run("generate --size 4x4 --walk 30 --count 20 --seed 1 -o walks.txt");
    for cost in ["mtm", "heavy"] {
        compare(
            &format!("Building the tables for `{cost}`"),
            bench.once(&format!("tables build --size 4x4 --cost {cost} -j1")),
            ("those for `unit`", unit_tables),
        );
        compare(
            &format!("10 random boards under `{cost}`, search only"),
            searching(&format!("random.txt --cost {cost}")),
            ("under `unit`", unit_search),
        );
        let [with_tables, without] = ["pdb", "linear-conflict"].map(|heuristic| {
            searching(&format!("walks.txt --cost {cost} --heuristic {heuristic}"))
        });
        compare(
            &format!("20 walks of 30 moves under `{cost}`, search only"),
            with_tables,
            ("`linear-conflict`", without),
        );
    }
}

/// Goals that many boards meet, and every shortest path.
fn goals(bench: &Bench) {
    bench.run("generate --size 4 --count 1000 --seed 1 -o thousand.txt");
    bench.run("generate --size 4 --count 100 --seed 1 -o hundred.txt");
    bench.run("tables build");
    for (work, file, goal) in [
        (
            "The first row of 1,000 boards",
            "thousand",
            "1,2,3,4,?,?,?,?,?,?,?,?,?,?,?,?",
        ),
        ("`fringe` on 100 boards", "hundred", "fringe"),
        ("`rows` on 100 boards", "hundred", "rows"),
    ] {
        let solve = format!("solve {file}.txt -j1");
        let building = bench.once(&format!("tables build -j1 --goal {goal}"));
        let whole = ("solving them whole", bench.best(&solve));
        compare(work, bench.best(&format!("{solve} --goal {goal}")), whole);
        compare("Building its table", building, whole);
    }
    let solve = "solve thousand.txt -j1";
    compare(
        "All shortest paths of 1,000 boards",
        bench.best(&format!("{solve} --solutions all")),
        (
            "counting them",
            bench.best(&format!("{solve} --columns +solution_count")),
        ),
    );
}

fn large(bench: &Bench) {
    for (side, count) in [(5, 10), (6, 5), (7, 3), (10, 2), (20, 1), (30, 1), (100, 1)] {
        bench.run(&format!(
            "generate --size {side} --count {count} --seed 1 -o boards.txt"
        ));
        let command = "solve boards.txt -j1 --columns path_length,lower_bound,time_ns";
        let [length, bound, time] = bench.totals(command).map(|total| total / f64::from(count));
        let [constructed, _, _] = bench
            .totals(&format!("{command} -a construct"))
            .map(|total| total / f64::from(count));
        println!(
            "{side}x{side}: {length:.0} moves in {:.2} s; lower bound {bound:.0}, construction alone {constructed:.0}",
            time / 1e9
        );
    }
}

/// What more time buys.
fn improve(bench: &Bench) {
    const BOARDS: f64 = 4.0;
    bench.run("generate --size 7 --count 4 --seed 1 -o sevens.txt");
    for effort in [
        "--beam-width 100",
        "--beam-width 1000",
        "--beam-width 10000",
        "-q",
        "--improve 15s",
    ] {
        let [length, time] = bench.totals(&format!(
            "solve sevens.txt -j1 {effort} --columns path_length,time_ns"
        ));
        println!(
            "7x7, {effort}: {:.1} moves in {:.2} s",
            length / BOARDS,
            time / BOARDS / 1e9
        );
    }
}

fn input(bench: &Bench) {
    let lines = fs::read_to_string(bench.path("many.txt")).unwrap();
    let rows = lines
        .lines()
        .enumerate()
        .map(|(id, board)| format!("{id},{board}\n"));
    fs::write(
        bench.path("many.csv"),
        ["id,board\n".to_owned()]
            .into_iter()
            .chain(rows)
            .collect::<String>(),
    )
    .unwrap();
    let [csv, plain] =
        ["csv", "txt"].map(|kind| bench.best(&format!("solve many.{kind} -j1 {LEAN}")));
    compare(
        "10 million boards in CSV with an id",
        csv,
        ("plain lines", plain),
    );
}

fn grading(bench: &Bench) {
    bench.run("generate --count 20000 --seed 1 -o some.txt");
    let heuristics = ["manhattan", "linear-conflict", "pdb"];
    let apart = heuristics
        .iter()
        .map(|name| bench.best(&format!("solve some.txt -j1 -a astar --heuristic {name}")))
        .sum();
    let together = bench.best(&format!(
        "compare some.txt -j1 --heuristics {}",
        heuristics.join(",")
    ));
    compare(
        "`compare`, three heuristics on 20,000 boards",
        together,
        ("three runs of `solve`", apart),
    );
    let solving = bench.best(&format!("solve many.txt -j1 {LEAN} -o answers.csv"));
    compare(
        "`verify`, 10 million answers",
        bench.best("verify answers.csv -j1"),
        ("writing them by lookup", solving),
    );
}

fn runs(bench: &Bench) {
    let solve = format!("solve many.txt -j1 {LEAN}");
    let (mut recorded, mut redirected) = (f64::MAX, f64::MAX);
    for _ in 0..7 {
        let _ = fs::remove_file(bench.path("out.csv"));
        redirected = redirected.min(bench.once_into(&solve, "out.csv"));
        fs::remove_file(bench.path("out.csv")).unwrap();
        recorded = recorded.min(bench.once(&format!("{solve} -o out.csv --resume")));
        fs::rename(bench.path("out.csv.run"), bench.path("record")).unwrap();
    }
    compare(
        "10 million rows with a run record",
        recorded,
        ("redirected to a file", redirected),
    );
    fs::rename(bench.path("out.csv"), bench.path("out.csv.part")).unwrap();
    let record = fs::read_to_string(bench.path("record")).unwrap();
    fs::write(
        bench.path("out.csv.run"),
        record.split_inclusive('\n').next().unwrap(),
    )
    .unwrap();
    compare(
        "Resuming past 10 million rows",
        bench.once(&format!("{solve} -o out.csv --resume")),
        ("solving them", recorded),
    );

    fs::create_dir(bench.path("shards")).unwrap();
    (0..1000).for_each(|index| {
        _ = bench.run(&format!(
            "solve all.txt -j1 --shard {index}/1000 -o shards/{index}.csv"
        ))
    });
    compare(
        "Merging all 8-puzzles from 1,000 shards",
        bench.best("merge shards"),
        ("solving them", bench.best("solve all.txt -j1")),
    );
}
