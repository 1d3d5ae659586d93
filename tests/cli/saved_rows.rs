//! A comparison that is stopped and resumed, or made again from its rows.

use crate::{Folder, HARDEST, sorted, wait_until};

/// Every kind of record, with columns whose names a comparison's rows use too.
const INPUT: &str = "board,method,guess,optimal_length\n\
    213456780,a,3,\n123456708,=b,1,1\n867254301,a,28.5,31\n12345670,a,1,\n\
    123405786,\"c,\nd\",x,2\n123456780,=b,0,0\n413726580,a,9,8\n";

fn with_input() -> Folder {
    let folder = Folder::new();
    folder.write("in.csv", INPUT);
    folder
}

#[test]
fn saved_rows_give_the_same_table_and_plots_in_every_format() {
    let methods = [
        "-a astar,greedy,bfs --heuristics 'manhattan,max(pdb,gaschnig)' --weight 1,2.5",
        "-a beam,construct,greedy --beam-width 2,20",
        "--no-search",
    ];
    let views = [
        "--format csv --estimates guess --columns +mean_bias,compared,scored",
        "--by method --by-depth --known optimal_length --format markdown",
    ];
    let rows = [
        "a.csv",
        "a.tsv",
        "a.jsonl",
        "b.csv --resume",
        "b.jsonl --resume",
    ];
    for (method, rows) in methods
        .iter()
        .flat_map(|method| rows.map(|rows| (method, rows)))
    {
        for view in views {
            let folder = with_input();
            let file = rows.trim_end_matches(" --resume");
            let search = format!("compare in.csv {method} --rows {rows} {view} --plot first.svg");
            let first = folder.run(&search, 1).out;
            let again = folder.run(&format!("compare --from {file} {view} --plot again.svg"), 1);
            assert_eq!(again.out, first, "{search}");
            assert!(
                folder.read("again.svg") == folder.read("first.svg"),
                "{search}"
            );
        }
    }
}

#[test]
fn rows_always_have_what_a_redrawing_needs() {
    let folder = Folder::new();
    let header = |command: &str| {
        folder.run(&format!("{command} --board 123456708"), 0);
        let header = folder.read("rows.csv").lines().next().unwrap().to_owned();
        std::fs::remove_file(folder.path("rows.csv")).unwrap();
        header
    };
    let solved = header("solve -o rows.csv");
    let compare = |options| header(&format!("compare --rows rows.csv {options}"));
    let needed = "method,initial_h,optimal_length";
    assert_eq!(compare(""), format!("{solved},{needed}"));
    assert_eq!(
        compare("--weight 2"),
        format!("{solved},weight,beam_width,{needed}")
    );
    assert_eq!(compare("--resume"), format!("{solved},{needed}"));
}

#[test]
fn a_comparison_that_is_cut_anywhere_resumes_to_the_same_table() {
    let folder = with_input();
    let command = "compare in.csv -a bfs,greedy --rows rows.csv --resume --format csv \
                   --columns boards,mean_length,length_ratio,mean_error,median_expanded";
    let whole = folder.run(command, 1).out;
    let (rows, record) = (folder.read("rows.csv"), folder.read("rows.csv.run"));
    let finished = folder.run(command, 1);
    assert!(finished.out == whole && finished.err.contains("kept 7 boards"));
    for cut in (0..rows.len()).step_by(97) {
        folder
            .write("rows.csv", &rows[..cut])
            .write("rows.csv.run", &record);
        assert_eq!(folder.run(command, 1).out, whole, "cut at {cut}");
        assert_eq!(
            folder.read("rows.csv").lines().count(),
            rows.lines().count()
        );
    }
    folder.refuses(
        &command.replace("greedy", "astar"),
        "with --algorithm bfs,greedy",
    );
    folder.refuses(&format!("{command} --max-nodes 9"), "without --max-nodes");
    folder.refuses("solve in.csv -o rows.csv --resume", "cannot resume");
    folder.refuses("merge rows.csv", "the rows of a comparison");
}

#[test]
fn boards_that_waited_behind_a_slow_one_are_kept_with_all_their_rows() {
    let folder = Folder::new();
    let easy = "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15";
    folder.write(
        "in.csv",
        format!("board,d\n{HARDEST},80\n{easy},1\n{easy},1\n"),
    );
    let command = "compare in.csv -a idastar --heuristics zero,misplaced --timeout 1s --known d \
                   -j2 --rows rows.csv --resume --format csv";
    let mut first = folder.spawn(command);
    wait_until(|| folder.read("rows.csv.run").matches("\"held\"").count() == 2);
    assert!(first.stop("TERM").1.contains("--resume"));
    let resumed = folder.run(command, 1);
    assert_eq!(
        [resumed.column("boards"), resumed.column("solved")],
        [["3"; 2], ["2"; 2]]
    );
    assert!(resumed.err.contains("kept 2 boards"), "{}", resumed.err);
    let rows = folder.read("rows.csv");
    let numbers: Vec<&str> = sorted(&rows).iter().map(|row| &row[..1]).collect();
    assert_eq!(numbers.concat(), "112233r");
}

#[test]
fn damaged_rows_are_named_and_a_torn_end_is_left_out() {
    let folder = Folder::new();
    folder.run(
        "compare --board 123456708 --board 123456078 --board 123405786 --rows rows.csv",
        0,
    );
    let rows = folder.read("rows.csv");
    let torn = folder.write("torn.csv", &rows[..rows.len() - 2]);
    let run = torn.run("compare --from torn.csv --format csv", 0);
    assert!(run.column("boards") == ["2"; 5] && run.err.contains("unfinished"));

    let mut lines: Vec<&str> = rows.split_inclusive('\n').collect();
    lines.remove(7);
    for (text, reason) in [
        (
            lines.concat(),
            "line 7: this board has 4 rows, but the first has 5",
        ),
        (
            rows.replacen(",optimal,1,", ",optimal,x,", 1),
            "line 2: 'x' is not a count",
        ),
        (
            rows.replacen(",optimal,1,", ",optimal,", 1),
            "line 2: it does not have a cell",
        ),
        ("row,board\n1,123456708\n".into(), "it has no column goal"),
        (
            "123456708\n".into(),
            "does not hold the rows of a comparison",
        ),
    ] {
        folder
            .write("bad.csv", text)
            .refuses("compare --from bad.csv", reason);
    }
    folder.refuses(
        "compare --from rows.csv -o rows.csv",
        "would overwrite the input",
    );
    folder.refuses("compare --from rows.csv -a bfs", "cannot be used with");
}

#[test]
fn stored_comparisons_still_open_and_resume() {
    let folder = Folder::new();
    folder.copy("tests/stored/comparisons", ".");
    let figures = "--format csv --columns algorithm,heuristic,boards,mean_error,mean_expanded";
    let methods = "boards.txt -a bfs,idastar --heuristics manhattan";
    let fresh = folder.run(&format!("compare {methods} {figures}"), 0).out;
    let released = folder.run(&format!("compare --from released.csv {figures}"), 0);
    assert_eq!(released.out, fresh);
    let resumed = folder.run(
        &format!("compare {methods} --rows torn.csv --resume {figures}"),
        0,
    );
    assert!(
        resumed.out == fresh && resumed.err.contains("kept 2 boards"),
        "{}",
        resumed.err
    );
}

#[test]
fn a_stored_comparison_with_a_record_of_format_3_resumes() {
    let folder = Folder::new();
    let kept = folder
        .copy("tests/stored/comparisons", ".")
        .read("stopped.csv.part");
    let resumed = folder.run(
        "compare slow.txt -a idastar --heuristics misplaced --timeout 1s --rows stopped.csv --resume \
         --format csv --columns boards,solved,limits",
        1,
    );
    assert_eq!(resumed.out.lines().last(), Some("idastar,misplaced,3,2,1"));
    assert!(folder.read("stopped.csv").starts_with(&kept));
}
