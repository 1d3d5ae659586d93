//! `compare` under a cost or a tie-break.

use crate::{Folder, Run};

/// Under `heavy` their cheapest paths cost 15, 13 and 0, and under `mtm` 1, 2 and 0.
const EASY: &str = "board,guess,truth\n123456078,16,30\n123406758,13,\n123456780,0,0\n";

fn numbers(run: &Run, column: &str) -> Vec<f64> {
    let cells = run.column(column).into_iter();
    cells.map(|cell| cell.parse().unwrap()).collect()
}

fn with_random_boards() -> Folder {
    let folder = Folder::new();
    folder.run("generate --size 2x4 --count 12 --seed 1 -o in.txt", 0);
    folder
}

#[test]
fn the_figures_are_those_of_solve_under_every_cost() {
    let folder = with_random_boards();
    for cost in ["heavy", "inverse", "sqrt", "mtm"] {
        let solved = |flags: &str, column: &str| {
            let command = format!("solve in.txt --cost {cost} {flags} --columns {column}");
            numbers(&folder.run(&command, 0), column)
        };
        let greedy = "-a greedy --heuristic manhattan";
        let cheapest = solved("-a ucs", "path_cost");
        let mean = |figure: fn(f64, f64) -> f64, column: &str| {
            let each = solved(greedy, column).into_iter().zip(&cheapest);
            each.map(|(own, &least)| figure(own, least)).sum::<f64>() / 12.0
        };
        // Greedy search proves little, so the true distances are the referee's.
        let run = folder.run(
            &format!("compare in.txt --cost {cost} {greedy} --format csv"),
            0,
        );
        for (column, expected) in [
            ("mean_length", mean(|own, _| own, "path_length")),
            ("mean_cost", mean(|own, _| own, "path_cost")),
            ("cost_ratio", mean(|own, least| own / least, "path_cost")),
            ("h_share", mean(|own, least| own / least, "initial_h")),
            ("mean_error", mean(|own, least| least - own, "initial_h")),
            ("overestimates", 0.0),
        ] {
            let found = numbers(&run, column)[0];
            assert!(
                (found - expected).abs() < 1e-4,
                "{cost} {column}: {found}, not {expected}"
            );
        }
        assert!(numbers(&run, "cost_ratio")[0] > 1.0);
        assert_eq!(run.column("length_ratio"), [""]);
        assert_eq!(run.column("cost"), [cost]);
    }
}

#[test]
fn the_default_methods_follow_the_cost_and_its_columns_stand_beside_their_kin() {
    let folder = Folder::new();
    folder.write("in.csv", EASY);
    let run = folder.run("compare in.csv --cost mtm --format csv", 0);
    assert_eq!(
        run.column("heuristic"),
        ["misplaced", "manhattan", "linear-conflict", "pdb"]
    );
    assert_eq!(run.column("mean_cost"), ["1"; 4]);
    let plain = folder.run("compare in.csv --format csv", 0).out;
    let header = (plain.lines().next().unwrap())
        .replace("tie_break,", "tie_break,cost,")
        .replace("length_ratio,", "length_ratio,mean_cost,cost_ratio,");
    assert_eq!(run.out.lines().next(), Some(&*header));

    let wider = folder.run(
        "compare --board '1 2 3 4 5/6 7 0 8 9' --cost heavy --format csv",
        0,
    );
    assert_eq!(
        wider.column("algorithm"),
        ["fast-idastar", "beam", "construct"]
    );
    assert_eq!(wider.column("mean_cost")[0], "17");
}

#[test]
fn each_algorithm_gets_the_options_that_it_takes() {
    let run = with_random_boards().run(
        "compare in.txt -a mm,bae,ees,idastar --weight 2 --tie-break deep,fifo --format csv --columns method",
        0,
    );
    assert_eq!(
        run.column("method"),
        [
            "algorithm=mm; heuristic=linear-conflict; tie-break=deep",
            "algorithm=mm; heuristic=linear-conflict; tie-break=fifo",
            "algorithm=bae; heuristic=linear-conflict; tie-break=deep",
            "algorithm=bae; heuristic=linear-conflict; tie-break=fifo",
            "algorithm=ees; heuristic=pdb; weight=2",
            "algorithm=idastar; heuristic=pdb; weight=2",
        ]
    );
}

#[test]
fn estimates_and_known_distances_are_costs() {
    let folder = Folder::new();
    let score = |input: &str, flags: &str, status| {
        let command =
            format!("compare --no-search --heuristics zero --estimates guess --format csv {flags}");
        folder.pipe(input, &command, status)
    };
    let run = score(EASY, "--cost heavy", 0);
    assert_eq!(run.column("worst_error"), ["-15", "1"]);
    assert_eq!(run.column("overestimates"), ["0", "1"]);
    assert_eq!(run.column("cost"), ["heavy"; 2]);
    let trusting = score(EASY, "--cost heavy --known truth", 0);
    assert_eq!(trusting.column("worst_error"), ["-30", "-14"]);

    // The guess is 1/7 + 1/8, with more decimals than a row has.
    let fractions = "board,guess,truth\n123456078,0.267857143,0.25\n";
    assert_eq!(
        score(fractions, "--cost inverse", 0).column("overestimates"),
        ["0", "0"]
    );
    let trusting = score(fractions, "--cost inverse --known truth", 0);
    assert_eq!(trusting.column("worst_error"), ["-0.25", "0.017857"]);
    let refused = score(fractions, "--cost heavy --known truth", 1).err;
    assert!(
        refused.contains("the known cost '0.25' is not a whole number"),
        "{refused}"
    );
}

#[test]
fn plots_and_wide_tables_name_the_cost_and_the_tie_break() {
    let folder = with_random_boards();
    let run = folder.run(
        "compare in.txt --cost sqrt -a astar --tie-break deep,fifo --by-depth --wide --format csv \
         --plot nodes.svg --plot tradeoff.svg --plot-kind nodes,tradeoff --report page.html",
        0,
    );
    for label in [
        "astar, pdb, ties deep, cost sqrt",
        "astar, pdb, ties fifo, cost sqrt",
    ] {
        for text in [
            &run.out,
            &folder.read("nodes.svg"),
            &folder.read("tradeoff.svg"),
        ] {
            assert!(text.contains(label), "{label}: {text}");
        }
    }
    assert!(
        folder
            .read("nodes.svg")
            .contains("Cheapest path (sqrt cost)")
    );
    assert!(
        folder
            .read("tradeoff.svg")
            .contains("Path cost against time")
    );
    assert!(
        folder
            .read("page.html")
            .contains("the cheapest cost, rounded down")
    );
    assert!(!folder.read("page.html").contains("(moves)"));
}

#[test]
fn saved_rows_keep_their_cost() {
    let folder = with_random_boards();
    let methods = [
        "--cost sqrt -a greedy,mm",
        "--cost mtm -a greedy",
        "--cost inverse --no-search",
        "--cost unit -a greedy",
        "-a astar --tie-break deep,fifo",
    ];
    for (number, method) in methods.iter().enumerate() {
        for (format, resume) in [("csv", ""), ("jsonl", "--resume")] {
            let (file, view) = (format!("{number}.{format}"), "--by-depth --format csv");
            let first = folder.run(
                &format!("compare in.txt {method} --rows {file} {resume} {view}"),
                0,
            );
            let again = folder.run(&format!("compare --from {file} {view}"), 0);
            assert_eq!(again.out, first.out, "{method}");
        }
    }
    let resumed = "compare in.txt -a greedy --rows 1.jsonl --resume --format csv --cost";
    assert_eq!(
        folder.run(&format!("{resumed} mtm"), 0).column("cost"),
        ["mtm"]
    );
    folder.refuses(&format!("{resumed} heavy"), "--cost mtm");

    folder.write(
        "mixed.csv",
        folder.read("0.csv").replacen("cost=sqrt", "cost=heavy", 1),
    );
    folder.refuses("compare --from mixed.csv", "line 3: its cost is sqrt");
    folder.run("solve in.txt --cost heavy -o solved.csv", 0);
    folder.refuses("compare --from solved.csv", "a cost that it does not name");
}

#[test]
fn what_cannot_work_is_refused_by_name() {
    for (flags, reason) in [
        ("--cost heavy -a astar,bfs", "bfs counts only moves"),
        (
            "--cost mtm --no-search --heuristics gaschnig",
            "gaschnig cannot follow",
        ),
        ("-a idastar --tie-break fifo", "take a tie-break"),
        ("--no-search --tie-break fifo", "--tie-break"),
    ] {
        Folder::new().refuses(&format!("compare --board 123456078 {flags}"), reason);
    }
    Folder::new().refuses("compare --from rows.csv --cost heavy", "--cost");
}
