//! What a sentence says in words: that there is no path, what its directions mean, or that an
//! earlier answer does not stand.

use super::{
    choice::{Event, Solution},
    words::{Kind::*, Word, has, is_among, says},
};

/// All the words of a claim. Any other may narrow it, as "shorter" or "a puzzle with" would.
const PLAIN_WORDS: &str = "the this it it's there there's is has have does be can a of to for from \
    in as given puzzle board configuration state position arrangement instance goal initial starting \
    solution solutions sequence path moves legal valid possible exist exists solve solved reach \
    reached solvable reachable unsolvable insoluble unreachable impossible already needed required \
    are actually indeed definitely mathematically unfortunately fact and particular your that reaches \
    solves conclusion verdict result wait no";
const ASSERTIONS: &str = "conclude believe means shows implies proves confirms follows";

/// That the board has no path or needs none; or else, as `Err`, that it has one.
pub fn claim(sentence: &[Word<'_>]) -> Option<Result<Solution, ()>> {
    let limits = "maybe perhaps find found within budget limit depth least sure otherwise when";
    if has(sentence, &[If, Mark(b'?')]) || says(sentence, limits) {
        return None;
    } else if says(sentence, "-1")
        && (sentence.len() == 1 || sentence.len() < 6 && has(sentence, &[Answer]))
    {
        return Some(Ok(Solution::Unsolvable));
    }
    let is_denied = sentence
        .iter()
        .rfind(|it| it.kind != Mark(b'.'))
        .is_some_and(|it| is_among(it.text, "no false"));
    let is_plain = |word: &Word<'_>| {
        matches!(
            word.kind,
            Not | Board | Number(_) | Mark(_) | Turn | Answer | Final
        ) || is_among(word.text, PLAIN_WORDS)
    };
    // What stands before a claim must give its reason or label it, and not quote or suppose it.
    let (mut is_led_up_to, mut clauses) = (true, Vec::new());
    for clause in sentence.split_inclusive(Word::ends_a_clause) {
        let asserts = |it: &[Word<'_>]| {
            is_among(it[0].text, "i we this that") && is_among(it[1].text, ASSERTIONS)
        };
        let verb = clause.windows(2).position(asserts).map(|at| at + 2);
        let verb = verb.or(is_among(clause[0].text, ASSERTIONS).then_some(1));
        let own = &clause[verb.unwrap_or(0)..];
        if own.iter().all(is_plain) && (is_led_up_to || verb.is_some()) {
            clauses.push(own);
        }
        let is_a_reason =
            sentence[0].kind == Turn || clause.iter().any(|it| matches!(it.kind, Turn | Number(_)));
        is_led_up_to = is_a_reason || is_led_up_to && clause.iter().all(is_plain);
    }
    let of_clause = |clause: &[Word<'_>]| {
        let says = |list| says(clause, list);
        let is_negated = has(clause, &[Not]) != is_denied;
        let has_no_path = if says("unsolvable insoluble unreachable")
            || says("impossible")
                && (says("solve reach puzzle board")
                    || sentence.len() < 4 && clause[0].text == "impossible")
        {
            (!says("possible")).then_some(!is_negated)?
        } else if says("solvable reachable") {
            is_negated
        } else if says("already") && says("solved goal") && !is_negated
            || says("no") && says("moves") && says("needed required")
        {
            return Some(Ok(Solution::Path(Vec::new())));
        } else {
            let is_none = says("no") && says("solution solutions sequence path")
                || says("cannot can't never") && says("solved reached")
                || says("does doesn't there") && says("solution");
            (is_negated && is_none).then_some(true)?
        };
        Some(has_no_path.then_some(Solution::Unsolvable).ok_or(()))
    };
    clauses.into_iter().filter_map(of_clause).next_back()
}

/// What these words do to the answer before them.
pub fn objection(words: &[Word<'_>]) -> Option<Event> {
    let success = "work works reach reaches solve solves solved right correct goal valid legal possible quite match help";
    let is_negated = has(words, &[Not]) && !has(words, &[Compare]);
    if has(words, &[If]) {
        None
    } else if has(words, &[Fails]) && !has(words, &[Compare])
        || is_negated && says(words, "find found determine provide finish continue")
    {
        Some(Event::Retraction)
    } else if is_negated && says(words, success)
        || !has(words, &[Not]) && says(words, "unsolvable impossible")
    {
        Some(Event::Failure)
    } else {
        (has(words, &[Doubt]) || is_negated && says(words, "sure certain")).then_some(Event::Doubt)
    }
}

/// Whether a sentence says that directions are those of the tiles, or else of the blank.
pub fn convention(sentence: &[Word<'_>]) -> Option<bool> {
    let of_clause = |clause: &[Word<'_>]| {
        let clause = clause.split(|word| word.kind == Not).next()?;
        let is_a_note =
            clause.len() < sentence.len() && matches!(clause, [_, Word { kind: Moves, .. }]);
        let cue = clause.iter().position(|word| word.kind == Convention);
        let cue = cue.or(is_a_note.then_some(0))?;
        let movers = (0..clause.len()).filter(|&at| matches!(clause[at].kind, Blank | Piece));
        // In "the direction that a tile slides", the subject follows the cue.
        let mover = movers.min_by_key(|&at| (at + 1 < cue, at.abs_diff(cue)))?;
        let is_of_one_tile = clause.iter().any(|word| matches!(word.kind, Number(1..)));
        (!is_of_one_tile && !says(clause, "opposite four any")).then(|| clause[mover].kind == Piece)
    };
    let mut clauses =
        sentence.split(|word| matches!(word.kind, Mark(b',' | b'|' | b'(' | b')' | b':')));
    // A note may complete its cue, as in "direction (tile)".
    clauses.find_map(of_clause).or_else(|| {
        let is_a_note = |it: &&[Word<'_>]| {
            matches!(it[0].kind, Convention | Moves | Label)
                && it[1].kind == Mark(b'(')
                && matches!(it[2].kind, Blank | Piece)
                && it[3].kind == Mark(b')')
        };
        Some(sentence.windows(4).find(is_a_note)?[2].kind == Piece)
    })
}
