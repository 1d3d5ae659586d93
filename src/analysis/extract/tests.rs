//! Replies in the manner of language models. A model wrote them, and their right readings.

use super::*;

/// Each means that the blank goes right, down and right.
const RIGHT_DOWN_RIGHT: [&str; 50] = [
    "### Final Answer\n\nThe optimal sequence is:\n\n1. **Right**\n2. **Down**\n3. **Right**",
    "Final answer:\n\nThe optimal sequence is:\n\nR, D, R",
    "Right, down, right solves it. (Down, right, right would not work.)",
    "Using U, D, L, R for the blank:\n\nR D R\n\nwhere the letters mean up, down, left, right.",
    "Possible moves: up, down, right.\nThe best is right. Then down. Then right. Done.",
    "I checked RDR. Note that DRR doesn't reach the goal.",
    "Going up leads nowhere, and so does left.\nR D R",
    "It is no use to go left. RDR",
    "RDR",
    "rdr.",
    "R, D, R",
    "**Right, Down, Right**",
    "[\"right\", \"down\", \"right\"]",
    "→↓→",
    "➡️ ⬇️ ➡️",
    "R → D → R",
    "right -> down -> right",
    "```\nRDR\n```",
    "Here you go:\n```text\nright\ndown\nright\n```\nThat leaves the blank at the bottom right.",
    "```json\n{\"moves\": [\"R\", \"D\", \"R\"], \"count\": 3}\n```",
    "{\n  \"reasoning\": \"up, then left fails\",\n  \"answer\": [\n    \"right\",\n    \"down\",\n    \"right\"\n  ]\n}",
    "Answer: RDR\n\nCheck:\n```\n1 2 3\n4 5 6\n7 8 0\n```",
    "The answer is RDR.\n```python\nfor m in 'UDLR':\n    print(m)\n```",
    "Going up leads nowhere, and so does left.\nFinal answer: right, down, right.",
    "**Final Answer:** R D R",
    "### Final Answer\n\nRight, Down, Right\n\nLet me know if you'd like to go up a size!",
    "Answer: RDR, which leaves the blank at the bottom right.",
    "Answer: R, D, R (3 moves)",
    "First I tried \\boxed{UU}, which is illegal. So: \\boxed{RDR}",
    "$$\\boxed{\\text{Right, Down, Right}}$$",
    "\\[ \\boxed{R \\rightarrow D \\rightarrow R} \\]",
    "$\\boxed{\\rightarrow \\downarrow \\rightarrow}$",
    "The moves are R, D, R.\n\nSo the least number of moves is \\boxed{3}.",
    "<think>down? up?</think><answer>R D R</answer>",
    "<think>Answer: UU. No, that fails.</think>\n\nright, down, right",
    "I will put it in <answer></answer> tags.\n<answer>\nRIGHT\nDOWN\nRIGHT\n</answer>",
    "<answer>right (swap with 4), down (swap with 5), right (swap with 8)</answer>",
    "Answer: RD\n\nWait, that leaves 8 out of place. It should be R, D, R.",
    "Final answer: DRR\n\nOops. Final answer: RDR",
    "I said DDR, but the correct sequence is RDR. Actually, that is right.",
    "1. Right\n2. Down\n3. Right",
    "Plan:\n1. Find the blank.\n2. Going up is useless.\n\nMoves:\n1. **Right**\n2. **Down**\n3. **Right**\n4. Done!",
    "Step 1: Move the blank right\n1 2 3\n4 0 6\n7 5 8\n\nStep 2: Move the blank down\n1 2 3\n4 5 6\n7 0 8\n\nStep 3: Move the blank right\n1 2 3\n4 5 6\n7 8 0",
    "- right (4 slides left)\n- down (5 slides up)\n- right\n\nThe blank never goes up or left.",
    "| Step | Move |\n|---|---|\n| 1 | Right |\n| 2 | Down |\n| 3 | Right |",
    "1. R 2. D 3. R",
    "Let me check whether it is unsolvable. It has 2 inversions, so no. I'd go right, then down, and finally right.",
    "Move the empty space right, which frees the 4. Next, move the blank down to fix the 5. Last of all move the blank right.",
    "Solution: `RDR`. If two tiles were swapped it would be unsolvable.",
    "Slide the tile left, then the tile up, then the tile left.",
];

fn read(reply: &str, notation: Notation) -> Option<String> {
    final_answer(reply, notation).map(|found| format!("{} {}", found.notation, found.text))
}

#[test]
fn the_final_answer_is_found_however_it_is_put() {
    let wrong: Vec<_> = (RIGHT_DOWN_RIGHT.iter())
        .map(|reply| (reply, read(reply, Notation::Blank)))
        .filter(|(_, found)| found.as_deref() != Some("blank rdr"))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn other_answers_are_taken_as_they_are_given() {
    let cases = [
        (
            "move 4 left, move 5 up, move 8 left",
            Some("numbers 4L 5U 8L"),
        ),
        (
            "1. Slide tile 4 to the left.\n2. Slide tile 5 up.",
            Some("numbers 4L 5U"),
        ),
        ("Answer: right twice, then down x2", Some("blank rrdd")),
        ("\\boxed{RDR} No: \\boxed{DDR}", Some("blank ddr")),
        ("<answer>RD</answer> Or maybe RDR?", Some("blank rd")),
        ("Answer: RDR or DDR", Some("blank rdrddr?")),
        ("Answer: R D X R", Some("blank rd?")),
        (
            "Perhaps \\boxed{RDR}.\nFinal answer: I give up",
            Some("blank I give up"),
        ),
        ("Answer: u", Some("blank u")),
        ("This puzzle has no solution.", Some("blank unsolvable")),
        (
            "I tried R, D, L. The parity is odd, so it cannot be solved.",
            Some("blank unsolvable"),
        ),
        ("<answer>UNSOLVABLE</answer>", Some("blank unsolvable")),
        ("\\boxed{-1}", Some("blank unsolvable")),
        ("The board is already solved.", Some("blank ")),
        ("I would rather not.", None),
        (
            "I'm sorry, but I can't help with that. That's right, it is dull.",
            None,
        ),
        ("<think>First R, D, then maybe", None),
        ("", None),
    ];
    let wrong: Vec<_> = (cases.iter())
        .map(|&(reply, wanted)| (reply, wanted, read(reply, Notation::Blank)))
        .filter(|(_, wanted, found)| found.as_deref() != *wanted)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_notation_decides_only_what_the_words_leave_open() {
    for (reply, notation, wanted) in [
        ("Answer: left, up", Notation::Tile, "tile LU"),
        ("Answer: move the blank right", Notation::Tile, "tile L"),
        (
            "It takes 3 moves. Answer: 4, 5, 8. Done.",
            Notation::Numbers,
            "numbers 4 5 8",
        ),
        (
            "1. Move tile 4\n2. Move tile 5",
            Notation::Numbers,
            "numbers 4 5",
        ),
        (
            "Swap the blank with 4, then swap it with 5, and finally swap it with 8.",
            Notation::Numbers,
            "numbers 4 5 8",
        ),
        ("\\boxed{4 → 7 → 8}", Notation::Cells, "cells 4 7 8"),
        (
            "<answer>\nStep 1: 1 2/0 3\nStep 2: 1 2/3 0\n</answer>",
            Notation::Boards,
            "boards 1 2/0 3 1 2/3 0",
        ),
    ] {
        assert_eq!(read(reply, notation).as_deref(), Some(wanted), "{reply}");
    }
}

/// A search from each marker to the end of the text would take minutes here.
#[test]
fn a_reply_of_megabytes_is_read_in_linear_time() {
    for piece in [
        "\\boxed{",
        "<answer>1",
        "answer ",
        "moves: a ",
        "```",
        "1. up\n",
        "( r ",
        "if no solution ",
    ] {
        let reply = piece.repeat(100_000) + "\n\n<answer>RDR</answer>";
        assert_eq!(
            read(&reply, Notation::Blank).as_deref(),
            Some("blank rdr"),
            "{piece}"
        );
        final_answer(&piece.repeat(30_000), Notation::Blank);
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn no_reply_causes_a_panic(
        pieces in proptest::collection::vec(
            "answer|final |: |\n|1\\. |\\\\boxed\\{|\\}|```|<answer>|→|é|'|\\\\|up |R|4 |times|\\(|\\||- |impossible|step ",
            0..12,
        ),
        notation in 0..Notation::ALL.len(),
    ) {
        let reply = pieces.concat();
        let found = final_answer(&reply, Notation::ALL[notation]);
        proptest::prop_assert!(found.is_none_or(|found| found.text.len() <= 50 * reply.len()));
    }
}
