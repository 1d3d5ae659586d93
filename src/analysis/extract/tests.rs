//! Replies in the manner of language models. A model wrote them, and their right readings.

use super::*;

/// Each means that the blank goes right, down and right.
const RIGHT_DOWN_RIGHT: &[&str] = &[
    "### Final Answer\n\nThe optimal sequence is:\n\n1. **Right**\n2. **Down**\n3. **Right**",
    "Final answer:\n\nThe optimal sequence is:\n\nR, D, R",
    "Right, down, right solves it. (Down, right, right would not work.)",
    "Using U, D, L, R for the blank:\n\nR D R\n\nwhere the letters mean up, down, left, right.",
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
    "Solution: `RDR`. If two tiles were swapped it would be unsolvable.",
    "Slide the tile left, then the tile up, then the tile left.",
    "Left, Up, Left\n\nThe directions refer to the tile that slides.",
    "Blank moves: R D R\nTile moves: L U L",
    "Final answer: RDR\n\nCheck:\n1. 4 moves left\n2. 5 moves up\n3. 8 moves left",
    "1. **Right**: move the blank right, swapping with 4.\n2. **Down** - 5 slides up\n3. R (right)",
    "Move 1: Right\nMove 2: Down\nMove 3: Right\n\nTotal: 3 moves",
    "Answer: RDR. There is no solution shorter than 3 moves.",
    "Answer: DDR\n\nWait, that is illegal. Let me redo it.\n\nR D R\n\nThis reaches the goal.",
    "After checking the parity, the answer is \\boxed{RDR}.",
    "<solution>R D R</solution>",
    "{\"plan\": \"up, left\", \"moves\": [{\"step\": 1, \"move\": \"R\"}, {\"move\": \"D\"}, {\"move\": \"R\"}]}",
];

/// The answer, or else the verdict.
fn read(reply: &str, notation: Notation) -> String {
    final_answer(reply, notation, false)
        .map_or_else(|(verdict, _)| verdict.name().into(), |it| it.text)
}

fn assert_read_as(replies: &[&str], wanted: &[&str]) {
    let found = replies
        .iter()
        .map(|reply| (reply, read(reply, Notation::Blank)));
    let wrong = Vec::from_iter(
        found
            .filter(|(_, found)| !wanted.contains(&&**found))
            .map(|it| format!("{it:?}")),
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_final_answer_is_found_however_it_is_put() {
    assert_read_as(RIGHT_DOWN_RIGHT, &["rdr"]);
}

#[test]
fn tiles_counts_and_claims_are_read() {
    let tiles = [
        "move 4 left, move 5 up, move 8 left",
        "1. Slide tile 4 to the left.\n2. Slide tile 5 up.\n3. Slide tile 8 left into the blank.",
        "Tile 4 moves left, tile 5 moves up, and tile 8 moves left.",
        "Answer: 4L 5U 8L",
        "numbers: 4L 5U 8L",
    ];
    assert_read_as(&tiles, &["numbers: 4L 5U 8L"]);
    let numbers = [
        "Swap the blank with 4, then swap it with 5, and finally swap it with 8.",
        "Tiles to slide, in order:\n\n4, 5, 8",
        "\\boxed{4 \\to 5 \\to 8}",
        "| Step | Tile | Direction |\n|---|---|---|\n| 1 | 4 | Right |\n| 2 | 5 | Down |\n| 3 | 8 | Right |",
        "{\"moves\": [{\"tile\": 4, \"direction\": \"left\"}, {\"tile\": 5}, {\"tile\": 8}]}",
    ];
    assert_read_as(&numbers, &["numbers: 4 5 8"]);
    let counts = [
        "Answer: right twice, then down x2",
        "R2 D2",
        "Move the blank right two times, then down 2 steps.",
        "\\boxed{R^2 D^2}",
    ];
    assert_read_as(&counts, &["rrdd"]);
    let claims = [
        "This puzzle has no solution.",
        "I tried R, D, L. The parity is odd, so it cannot be solved.",
        "<answer>UNSOLVABLE</answer>",
        "\\boxed{-1}",
        "\\boxed{\\text{No solution}}",
        "Solvable: no",
        "Since the count is odd, the puzzle is unsolvable.",
        "It has one inversion, which means it cannot be solved.",
        "**Final answer:** the puzzle is unsolvable.",
        "It is impossible to reach the goal from this configuration.\n\nIf you swap 1 and 2, it becomes solvable.",
    ];
    assert_read_as(&claims, &["unsolvable"]);
    assert_read_as(
        &["The board is already solved.", "No moves are needed."],
        &[""],
    );
}

#[test]
fn answers_that_differ_are_unclear() {
    let replies = [
        "Down, right.\n\nRight, down.",
        "Down, right.\n\nDown.",
        "Answer: RDR or DDR",
        "\\boxed{RDR} or \\boxed{DRR}",
        "<answer>RDR</answer><answer>unsolvable</answer>",
        "Down, right. Or maybe right, down?",
        "Moves for the top row: R D\nMoves for the others: L U R",
        "Slide 4 left, then slide 5 up.\nAnswer: L, U",
        "Answer: RDRU. Wait, I can drop one and do R, D, R",
        "Solution: RDR\n\nThe puzzle is unsolvable.",
    ];
    assert_read_as(&replies, &["unclear"]);
}

#[test]
fn what_is_denied_hedged_cut_off_or_half_understood_is_left_unread() {
    let replies = [
        "",
        "I would rather not.",
        "<answer>RDR</answer> Or maybe DRR?",
        "Move the empty space right, which frees the 4. Next, move the blank down to fix the 5. Last of all move the blank right.",
        "Possible moves: up, down, right.\nThe best is right. Then down. Then right. Done.",
        "I'm sorry, but I can't help with that. That's right, it is dull.",
        "<think>First R, D, then maybe",
        "<think>I could say <answer>RDR</answer>",
        "Answer: R D X R",
        "Answer: R, D, ...",
        "Answer: R, D,",
        "Answer: (R D) x3",
        "Answer: 2 right, 1 down",
        "Answer: right, down, then nudge the last one home",
        "Perhaps \\boxed{RDR}.\nFinal answer: I give up",
        "Answer: RDR\n\nHmm, that does not reach the goal.",
        "Write your answer like this, for example: \\boxed{RDR}",
        "Right, down, right doesn't work.",
        "Start with right, down, and see where it leads.",
        "The blank can move up, down or right.",
        "1. Right\n2. Rotate the corner\n3. Right",
        "1. Right\n2. Down\n3.",
        "1. Right\n2. Left\nWait, no.\n2. Down\n3. Right",
        "Step 1: fix the 4\n- Right\n- Right\nStep 2: fix the 5\n- Down",
        "1. Move 1 to its corner.\n2. Move 2 beside it.",
        "Start: 1 2 3/4 5 6/7 0 8\nGoal: 1 2 3/4 5 6/7 8 0",
        "{\"moves\": [\"right\", \"down\",",
        "I cannot solve this.",
        "People often guess RDR, but that's a trap.",
        "I ruled out right, down, right.",
        "The answer is RD. Sorry, I mean RDR.",
        "Answer: RD\n\nOne more move is needed: R.",
        "Right and down, and the final move is right.",
        "Here L means the tile moves that way.\nAnswer: LUL",
        "I give up. No solution.",
        "My search timed out: no solution.",
        "Recall that an odd count means the puzzle is unsolvable.",
        "I don't think that it is unsolvable.",
        "I cannot conclude that the puzzle is solvable.",
        "It is possible the puzzle is unsolvable.",
        "The puzzle is not solved.",
        "No solution was found.",
        "There is no solution shorter than 2 moves.",
        "There is no solution (within my search depth).",
        "Is it unsolvable? Let me think.",
        "Half of all boards are unsolvable.",
        "It is impossible for me to say.",
        "It is unsolvable. Wait, I miscounted.",
        "{\"unsolvable\": false}",
    ];
    assert_read_as(&replies, &["invalid", "unclear"]);
}

#[test]
fn strict_takes_only_one_tag_or_box() {
    for (reply, wanted) in [
        ("Right, down? Hm.\n<answer>DR</answer>", Ok("dr")),
        (
            "\\boxed{DR}, that is, <answer>down, right</answer>",
            Ok("dr"),
        ),
        ("Final answer: DR", Err("invalid")),
        ("{\"answer\": \"DR\"}", Err("invalid")),
        ("<answer>DR", Err("invalid")),
        ("<answer>DR or RD</answer>", Err("unclear")),
        ("\\boxed{RD} No, wait: \\boxed{DR}", Err("unclear")),
    ] {
        let found = final_answer(reply, Notation::Blank, true);
        let found = found.as_ref().map(|it| &*it.text).map_err(|it| it.0.name());
        assert_eq!(found, wanted, "{reply}");
    }
}

#[test]
fn the_notation_decides_only_what_the_words_leave_open() {
    for (reply, notation, wanted) in [
        ("Answer: left, up", Notation::Tile, "LU"),
        ("Answer: move the blank right", Notation::Tile, "L"),
        (
            "It takes 3 moves. Answer: 4, 5, 8. Done.",
            Notation::Numbers,
            "4 5 8",
        ),
        ("1. Move tile 4\n2. Move tile 5", Notation::Numbers, "4 5"),
        (
            "Swap the blank with 4, then swap it with 5, and finally swap it with 8.",
            Notation::Numbers,
            "4 5 8",
        ),
        ("\\boxed{4 → 7 → 8}", Notation::Cells, "4 7 8"),
        (
            "<answer>\nStep 1: 1 2/0 3\nStep 2: 1 2/3 0\n</answer>",
            Notation::Boards,
            "1 2 0 3 / 1 2 3 0",
        ),
    ] {
        assert_eq!(read(reply, notation), wanted, "{reply}");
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
        "{\"a\": [",
        "| 1 ",
        "up or ",
        "*",
        "if no solution ",
    ] {
        let reply = piece.repeat(30_000);
        let began = std::time::Instant::now();
        read(&reply, Notation::Blank);
        assert!(began.elapsed().as_secs() < 20, "{piece}");
    }
    let reply = "Let me see, 4 is off by one. ".repeat(50_000) + "<answer>RDR</answer>";
    assert_eq!(read(&reply, Notation::Blank), "rdr");
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn no_reply_causes_a_panic(
        pieces in proptest::collection::vec(
            "answer|final |: |\n|1\\. |\\\\boxed\\{|\\}|```|<answer>|→|é|'|\\\\|up |R|4 |times|\\(|\\||- |impossible|step |\\)|\\{\"moves\":|x|0|</answer>|<|_|…|then |,|-1|tile ",
            0..12,
        ),
        notation in 0..Notation::ALL.len(),
    ) {
        let reply = pieces.concat();
        let found = final_answer(&reply, Notation::ALL[notation], false).ok();
        proptest::prop_assert!(found.is_none_or(|found| found.text.len() <= 50 * reply.len()));
    }
}
