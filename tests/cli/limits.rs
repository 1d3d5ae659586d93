//! Every limit holds, and what lies past one is refused.

use crate::Folder;

#[test]
fn absurd_values_are_refused_with_their_limit() {
    let folder = Folder::new();
    for (command, reason) in [
        ("solve -j 100000", "the most is 4,096"),
        ("solve -j 0", "the least is 1"),
        ("solve --beam-width 1e12", "must be at most 10000000"),
        ("generate -n 1e30", "the most is 1,000,000,000,000"),
        (
            "generate --walk 99999999999999",
            "the most is 1,000,000,000",
        ),
        ("generate --size 129x2", "128"),
        ("generate --size 3x3 --depth 1000", "the most is 31"),
        ("generate --size 5x5 --depth 1000", "the most is 205"),
        ("generate --size 6x6 --depth 1000", "the most is 432"),
        ("generate --size 99x99 --depth 99999", "the most is 1000"),
    ] {
        folder.refuses(command, reason);
    }
    folder.run("solve --board 123456708 -j 4096", 0);
}

#[test]
fn a_slip_in_a_unit_is_refused_with_the_unit_that_was_meant() {
    let folder = Folder::new();
    folder.refuses("solve --timeout 30M", "for minutes, write 30m");
    folder.refuses("solve --timeout 1h30M", "for minutes, write 1h30m");
    folder.refuses("solve --memory 4000", "did you mean 4000M?");
    folder.refuses("solve --memory 8", "did you mean 8G?");
    folder.refuses("show --board 1230 --delay 300", "write 300ms");
    folder.run("solve --board 123456708 --timeout 2months", 0);
}

#[test]
fn the_first_try_at_a_proof_counts_towards_the_nodes_and_their_limit() {
    let folder = Folder::new();
    let board = folder.run("generate --size 5x5 --seed 1", 0).out;
    let nodes = |options: &str| {
        let run = folder.pipe(&board, &format!("solve --beam-width 10 {options}"), 0);
        run.column("nodes_expanded")[0].parse::<u64>().unwrap()
    };
    let beam = nodes("-a beam");
    assert_eq!(nodes(""), beam + 50_000);
    assert_eq!(nodes("--max-nodes 40000"), beam + 20_000);
    assert!((500..=1000).contains(&nodes("--max-nodes 1000")));
}
