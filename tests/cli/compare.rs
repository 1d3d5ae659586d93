use crate::Folder;

fn numbers(cells: Vec<String>) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

#[test]
fn the_report_sums_up_the_rows_of_solve() {
    let folder = Folder::new();
    let boards = folder.run("generate -n 101 --seed 1", 0).out;
    let report = folder.pipe(
        &boards,
        "compare --heuristics 'pdb,max(manhattan,gaschnig)' -a idastar,bidirectional --format csv --rows rows.csv",
        0,
    );
    assert_eq!(
        report.column("heuristic"),
        ["pdb", "max(manhattan,gaschnig)", ""]
    );
    assert_eq!(folder.read("rows.csv").lines().count(), 1 + 3 * 101);
    for line in &report.rows()[..2] {
        let mut nodes = numbers(
            folder
                .pipe(
                    &boards,
                    &format!("solve -a idastar --heuristic '{}'", line["heuristic"]),
                    0,
                )
                .column("nodes_expanded"),
        );
        nodes.sort_by(f64::total_cmp);
        let [average, median, most] = ["mean_expanded", "median_expanded", "max_expanded"]
            .map(|name| line[name].parse::<f64>().unwrap());
        assert!(
            (average - mean(&nodes)).abs() < 1e-4 && (median, most) == (nodes[50], nodes[100]),
            "{line:?}"
        );
    }
}

#[test]
fn a_method_that_gives_up_is_not_flattered() {
    let folder = Folder::new();
    let command = "compare --board 123456078 --board 867254301 --board 213456780 --heuristics misplaced,pdb --max-nodes 2000";
    let report = folder.run(&format!("{command} --format csv"), 1);
    assert_eq!(
        (report.column("solved"), report.column("mean_length")),
        (vec!["1".into(), "2".into()], vec!["2".to_owned(); 2])
    );
    for format in ["table", "markdown", "latex"] {
        let out = folder.run(&format!("{command} --format {format}"), 1).out;
        assert!(
            out.contains("only the 1 of 2 boards that every method solved")
                && out.contains("1 unsolvable board"),
            "{out}"
        );
    }
}

#[test]
fn depth_is_the_shortest_length_even_if_no_method_finds_it() {
    let report = Folder::new()
        .run("compare --board 867254301 --board 123456708 -a greedy --heuristics manhattan --by-depth --format csv", 0);
    assert_eq!(report.column("depth"), ["1", "31"]);
    assert!(numbers(report.column("length_ratio"))[1] > 1.0);
}

#[test]
fn estimates_are_scored_against_true_distances() {
    let input = "board,guess\n123456708,1\n123456078,5\n123405786,1.5\n";
    let line = Folder::new()
        .pipe(input, "compare --estimates guess --format csv", 0)
        .rows()
        .pop()
        .unwrap();
    let cells = [
        "heuristic",
        "mean_error",
        "overestimates",
        "worst_error",
        "worst_row",
    ]
    .map(|name| &*line[name]);
    assert_eq!(cells, ["guess", "1.166667", "1", "3", "2"]);
}

#[test]
fn a_columns_name_stays_text_in_markdown() {
    let input = "board,&lt;~~a~~$b$\n123456708,1\n";
    let run = Folder::new().pipe(input, "compare --estimates 2 --format markdown", 0);
    assert!(run.out.contains(r"\&lt;\~\~a\~\~\$b\$"), "{}", run.out);
}
