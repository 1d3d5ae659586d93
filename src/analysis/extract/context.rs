//! What the words round a run of moves say of it.

use super::{
    choice::{Event, Rank},
    runs::{Run, Step},
    statements::objection,
    words::{Kind::*, Word, has, is_among, kind_at, says},
};

/// What the words before some moves say of them.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub rank: Rank,
    pub is_hedged: bool,
    is_negated: bool,
    pub lists_choices: bool,
    pub names_tiles: bool,
}

/// A run in its sentence.
pub struct Context<'a> {
    pub run: &'a Run,
    pub lead: Lead,
    pub follows_a_run: bool,
    /// The words since the run before, and where their last clause starts.
    pub gap: &'a [Word<'a>],
    clause: usize,
    /// The run's first word.
    pub first: Word<'a>,
    /// The words after the run, up to the next run's own clause.
    pub tail: &'a [Word<'a>],
}

impl Lead {
    /// Adds the words before some moves. Returns where their last clause starts.
    pub fn read(&mut self, words: &[Word<'_>]) -> usize {
        let is_glue =
            |it: &Word<'_>| matches!(it.kind, Mark(_) | Filler | Verb | Blank | Piece | Swap);
        let end = words.iter().rposition(|it| !is_glue(it));
        let end = end.map_or(0, |at| at + 1);
        let start = words[..end].iter().rposition(Word::ends_a_clause);
        let start = start.map_or(0, |at| at + 1);
        let clause = &words[start..];
        // "Answer: the blank goes" has its label in an earlier clause.
        let colon = words.iter().position(|it| it.kind == Mark(b':'));
        let head = colon.filter(|&at| at < 4).map_or(clause, |_| words);
        let is_label =
            has(&words[end.saturating_sub(1)..], &[Mark(b':'), Link]) || says(clause, "follows");
        let rank = match () {
            _ if !is_label => Rank::Prose,
            _ if has(head, &[Final]) && (has(head, &[Answer, Label, Moves]) || end == 1) => {
                Rank::Final
            }
            _ if has(head, &[Answer]) => Rank::Answer,
            _ if has(clause, &[Label, Moves]) || says(clause, "should") && says(clause, "it") => {
                Rank::Label
            }
            _ => Rank::Prose,
        };
        self.rank = self.rank.max(rank);
        self.is_hedged |= has(clause, &[Hedge, Or]) || has(words, &[If]);
        self.is_negated |= has(clause, &[Not, Fails]) && !has(clause, &[Compare]);
        self.lists_choices |= has(words, &[Choice])
            && (rank < Rank::Answer || has(clause, &[Choice]) || says(words, "example e.g"));
        self.names_tiles |= has(words, &[Piece]) && has(words, &[Verb, Moves, Label]);
        start
    }

    /// The next sentence's lead, after a sentence with these `words`, this lead and no moves.
    pub fn after(self, words: &[Word<'_>]) -> Self {
        let is_heading = words.len() < 5
            && !has(words, &[Mark(b'.'), Board])
            && has(words, &[Answer, Label, Moves]);
        let mut next = Self::default();
        if is_heading || words.last().is_some_and(|it| it.kind == Mark(b':')) {
            next.rank = self.rank;
            next.read(&[words, &[Word::of(Mark(b':'))]].concat());
        } else if matches!(words[0].kind, Mark(b'|') | Ordinal(_)) {
            next = self;
        }
        next
    }
}

impl<'a> Context<'a> {
    /// Of the run at `index`. The first one may have a lead that is `inherited` from a heading.
    pub fn new(words: &'a [Word<'a>], runs: &'a [Run], index: usize, inherited: Lead) -> Self {
        let (run, next) = (&runs[index], runs.get(index + 1));
        let gap = &words[runs[..index].last().map_or(0, |it| it.span.end)..run.span.start];
        let inherits = index == 0 && !has(gap, &[Other, Link]);
        let mut lead = if inherits { inherited } else { Lead::default() };
        let mut tail = &words[run.span.end..next.map_or(words.len(), |it| it.span.start)];
        if next.is_some()
            && !has(tail, &[Or])
            && let start @ 1.. = Lead::default().read(tail)
        {
            tail = &tail[..start];
        }
        Self {
            run,
            clause: lead.read(gap),
            lead,
            follows_a_run: index > 0,
            gap,
            first: words[run.span.start],
            tail,
        }
    }

    /// The words before the run that may object to an earlier answer.
    pub fn objecting_words(&self) -> &'a [Word<'a>] {
        let (earlier, own) = self.gap.split_at(self.clause);
        let is_a_second_thought = has(own, &[Doubt]) && !self.lead.is_negated;
        if is_a_second_thought {
            self.gap
        } else {
            earlier
        }
    }

    pub fn is_labelled(&self) -> bool {
        self.lead.rank > Rank::Prose
    }

    pub fn is_rejected(&self) -> bool {
        self.lead.is_negated
            || matches!(
                objection(self.tail),
                Some(Event::Retraction | Event::Failure)
            )
    }

    pub fn is_firm(&self) -> bool {
        let is_open = has(&self.tail[..self.tail.len().min(2)], &[Or]) || has(self.tail, &[More]);
        !(self.run.is_doubtful || self.lead.is_hedged || is_open)
    }

    fn before(&self) -> Option<&Word<'a>> {
        self.gap.iter().rfind(|it| it.kind != Filler)
    }

    /// Whether no prose leads up to the run.
    pub fn opens(&self) -> bool {
        !is_prose(self.gap) || self.before().is_some_and(|it| it.kind == Mark(b':'))
    }

    /// Whether no prose goes on from it.
    pub fn ends(&self) -> bool {
        !is_prose(self.tail) || matches!(self.tail[0].kind, Mark(b':' | b'|'))
    }

    pub fn has_bullet(&self) -> bool {
        kind_at(self.gap, 0) == Mark(b'-')
    }

    pub fn stands_apart(&self) -> bool {
        self.opens() && (self.ends() || self.has_bullet())
    }

    /// Whether it can be the move of a numbered item, in a list that `has_begun` or not.
    pub fn may_be_an_item(&self, has_begun: bool) -> bool {
        let is_numbered = matches!(kind_at(self.gap, 0), Ordinal(_));
        (self.opens() || !self.run.is_plain())
            && (self.run.steps.len() == 1 || is_numbered && !(self.is_labelled() && has_begun))
    }

    /// Whether it is only a word of the prose, such as "right" or "dull".
    pub fn is_stray(&self) -> bool {
        let run = self.run;
        let is_a_word = run.steps.len() == 1 && run.is_plain() && !run.continues
            || is_among(self.first.text, "dull lull url dud") && run.span.len() == 1;
        let is_an_answer = self.is_labelled() && kind_at(self.tail, 0) != Other;
        is_a_word && !self.stands_apart() && !is_an_answer
    }

    /// Whether it explains a letter, or lists the moves that there are.
    pub fn is_a_legend(&self, is_unmarked: bool) -> bool {
        let steps = &self.run.steps;
        let stands_alone = self.ends() && self.gap.is_empty();
        let is_a_choice = steps.len() == 1 && (has(self.gap, &[Or]) || kind_at(self.tail, 0) == Or);
        self.tail.first().is_some_and(|it| it.text == "=")
            || is_unmarked && (is_a_choice || !stands_alone && are_opposites(steps))
    }

    /// Whether it is supposed, judged or spoken of, and not put forward.
    pub fn is_only_mentioned(&self) -> bool {
        let tail = self.tail;
        let is_supposed = has(tail, &[Mark(b'?')])
            || says(tail, "would")
            || has(tail, &[Not]) && !has(tail, &[Compare]);
        let is_judged =
            kind_at(tail, 0) == Link && !has(tail, &[Label, Answer, Compare]) || says(tail, "but");
        // Inside a sentence, moves count only after a word that is known to put them forward.
        let verbs = "get gives do play use using it's takes checked found";
        let puts_forward = |it: &Word<'_>| it.kind != Other || is_among(it.text, verbs);
        is_supposed || is_judged || !self.before().is_none_or(puts_forward)
    }
}

fn is_prose(words: &[Word<'_>]) -> bool {
    let kinds = [Other, Link, Hedge, Not, Turn, Label, Compare, Final];
    has(words, &kinds)
}

/// Whether a run names the four directions, or two opposite ones, as only a legend would.
fn are_opposites(steps: &[Step]) -> bool {
    let is_a_pair =
        |pair: &[Step]| pair[0].0.is_none() && pair[0].1 == pair[1].1.map(|it| it.opposite());
    let is_vertical = |at: usize| steps[at].1.is_some_and(|it| it.is_vertical());
    matches!(steps.len(), 2 | 4)
        && steps.chunks(2).all(is_a_pair)
        && (steps.len() == 2 || is_vertical(0) != is_vertical(2))
}
