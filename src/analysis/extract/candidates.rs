//! Goes through a reply sentence by sentence, and collects its candidates and its second thoughts.

use super::{
    Reading,
    choice::{Candidate, Event, Rank, Solution},
    parts::Part,
    runs::{Run, Step, agree, runs},
    statements::{claim, convention, is_boundary, objection},
    words::{Kind::*, Word, has, is_among, says},
};

/// What the words before some moves say of them.
#[derive(Clone, Copy, Default)]
struct Lead {
    rank: Rank,
    is_hedged: bool,
    is_negated: bool,
    lists_choices: bool,
    names_tiles: bool,
}

/// The last candidate, to which later items may add moves.
struct List {
    event: usize,
    /// The moves of its last item, their line, and how often they have been said again.
    item: Vec<Step>,
    line: usize,
    restatements: usize,
    moves_tiles: bool,
    has_bullets: bool,
}

#[derive(Default)]
struct Collector<'a> {
    reading: Reading,
    parts: &'a [Part],
    events: Vec<Event>,
    line: usize,
    is_in_a_fence: bool,
    /// Whether the reply explains its directions by tiles, in a way that is not understood.
    has_a_vague_notation: bool,
    /// From a heading, or a line that ends in a colon.
    lead: Lead,
    list: Option<List>,
    /// The last item's number, and the event of the last numbered list.
    number: Option<u16>,
    numbered: Option<usize>,
    awaits_a_move: bool,
    /// Whether the list has a gap or a second thought, so that more items would not make it whole.
    is_broken: bool,
}

pub fn events(words: &[Word<'_>], parts: &[Part], mut reading: Reading) -> Vec<Event> {
    let mut depth = 0_usize;
    let goes_on = |word: &Word<'_>, next: &Word<'_>| {
        depth = match word.kind {
            Mark(b'(') => depth + 1,
            Mark(b')') => depth.saturating_sub(1),
            Mark(b'\n') => 0,
            _ => depth,
        };
        let stands_alone = |word: &Word<'_>| matches!(word.kind, Mark(b'\n' | b'`'));
        let is_end = matches!(word.kind, Mark(b'.' | b'?')) || matches!(next.kind, Ordinal(_));
        !(stands_alone(word) || stands_alone(next) || is_end && depth == 0)
    };
    let sentences = Vec::from_iter(words.chunk_by(goes_on));
    // A remark on the notation holds for the moves before it too, unless it has moves of its own.
    let is_general = |it: &&&[Word<'_>]| {
        it.last().is_some_and(|it| it.kind != Mark(b':'))
            && !it.iter().any(|word| word.kind.is_move())
    };
    let stated = sentences
        .iter()
        .filter(is_general)
        .find_map(|it| convention(it));
    reading.tiles_move = stated.unwrap_or(reading.tiles_move);
    let mut collector = Collector {
        reading,
        parts,
        ..Collector::default()
    };
    for sentence in sentences {
        match sentence[0].kind {
            Mark(b'\n') => collector.line += 1,
            Mark(b'`') => collector.is_in_a_fence ^= true,
            _ => collector.add_sentence(sentence),
        }
    }
    collector.events
}

/// A sentence without its notes in brackets, and with the arrows that part moves as colons.
fn simplified<'a>(sentence: &[Word<'a>]) -> Vec<Word<'a>> {
    let has_only_arrows = !sentence.iter().any(|it| {
        matches!(
            it.kind,
            Direction(_) | Letters | Number(_) | Board | Other | Enclosed(_)
        )
    });
    let (mut kept, mut note) = (Vec::<Word<'a>>::new(), None);
    for (at, mut word) in sentence.iter().copied().enumerate() {
        let is_arrow = |at: usize| {
            sentence
                .get(at)
                .is_some_and(|it| matches!(it.kind, Arrow(_)))
        };
        let is_beside =
            |near, far| is_arrow(near) || is_arrow(far) && sentence[near].kind == Mark(b',');
        let is_separator = word.kind == Arrow(crate::board::Move::Right)
            && !has_only_arrows
            && !is_beside(at + 1, at + 2)
            && !is_beside(at.wrapping_sub(1), at.wrapping_sub(2));
        if is_separator {
            word.kind = Mark(b':');
        }
        let may_have_a_note = kept.last().is_some_and(|it| match it.kind {
            Verb => !sentence.get(at + 1).is_some_and(|next| next.kind.is_move()),
            kind => !matches!(kind, Mark(_) | Link | Ordinal(_)),
        });
        kept.push(word);
        if word.kind == Mark(b'(') && may_have_a_note {
            note = note.or(Some(kept.len() - 1));
        } else if word.kind == Mark(b')')
            && let Some(start) = note.take()
        {
            let note = kept.split_off(start);
            let counts = |it: &Word<'_>| {
                it.kind == Fails
                    || matches!(it.kind, Times(_)) && note.len() == 3 && it.text != "steps"
            };
            kept.extend(note.iter().copied().filter(counts));
            if note[1].kind == Or || note.iter().any(|it| matches!(it.kind, Enclosed(_))) {
                kept.extend(note);
            }
        }
    }
    kept
}

impl Lead {
    /// Adds the words before some moves. Returns where their last clause starts.
    fn read(&mut self, words: &[Word<'_>]) -> usize {
        let is_glue =
            |it: &Word<'_>| matches!(it.kind, Mark(_) | Filler | Verb | Blank | Piece | Swap);
        let end = words
            .iter()
            .rposition(|it| !is_glue(it))
            .map_or(0, |at| at + 1);
        let start = words[..end]
            .iter()
            .rposition(|it| is_boundary(it) && it.text != "that")
            .map_or(0, |at| at + 1);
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
}

/// Whether a run names the four directions, or two opposite ones, as only a legend would.
fn is_a_legend(steps: &[Step]) -> bool {
    let is_a_pair =
        |pair: &[Step]| pair[0].0.is_none() && pair[0].1 == pair[1].1.map(|it| it.opposite());
    let is_vertical = |at: usize| steps[at].1.is_some_and(|it| it.is_vertical());
    matches!(steps.len(), 2 | 4)
        && steps.chunks(2).all(is_a_pair)
        && (steps.len() == 2 || is_vertical(0) != is_vertical(2))
}

impl Collector<'_> {
    fn candidate(&mut self, event: Option<usize>) -> Option<&mut Candidate> {
        match &mut self.events[event?] {
            Event::Candidate(candidate) => Some(candidate),
            _ => None,
        }
    }

    fn spoil(&mut self, event: Option<usize>) {
        self.candidate(event)
            .into_iter()
            .for_each(|it| it.is_firm = false);
    }

    fn object(&mut self, words: &[Word<'_>]) {
        if let Some(objection) = objection(words) {
            self.is_broken = true;
            self.events.push(objection);
        }
    }

    fn begin_item(&mut self, number: u16) {
        let is_open = self.list.as_ref().map(|it| it.event) == self.numbered;
        if number > 1 && !(is_open && self.number == Some(number - 1)) {
            self.spoil(self.numbered);
            self.is_broken = true;
        } else if number > 1 {
            self.is_broken |= self.awaits_a_move;
        } else {
            (self.list, self.numbered, self.is_broken) = (None, None, false);
        }
        (self.number, self.awaits_a_move) = (Some(number), number > 0);
    }

    fn add_sentence(&mut self, sentence: &[Word<'_>]) {
        let words = simplified(sentence);
        if let Ordinal(number) = words[0].kind {
            self.begin_item(number);
        }
        self.reading.tiles_move = convention(sentence).unwrap_or(self.reading.tiles_move);
        self.has_a_vague_notation |=
            says(sentence, "mean means denote denotes represent represents")
                && has(sentence, &[Piece])
                && has(sentence, &[Verb, Moves])
                && !has(sentence, &[Blank])
                && convention(sentence).is_none();
        let fewest = self
            .reading
            .fewest_numbers(self.lead.names_tiles || self.reading.is_enclosed);
        let runs = runs(&words, self.reading.tiles_move, fewest);
        let claim = claim(sentence);
        let inherited = std::mem::take(&mut self.lead);
        let mut from = 0;
        for (index, run) in runs.iter().enumerate() {
            let gap = &words[from..run.span.start];
            let mut lead = Lead::default();
            let clause = lead.read(gap);
            let is_opening = |it: &Word<'_>| !matches!(it.kind, Other | Link);
            if index == 0 && gap.iter().all(is_opening) {
                lead = inherited;
                lead.read(gap);
            }
            if index == 0 {
                self.object(if has(&gap[clause..], &[Doubt]) && !lead.is_negated {
                    gap
                } else {
                    &gap[..clause]
                });
            }
            // The tail ends where the next run's own clause starts.
            let mut tail =
                &words[run.span.end..runs.get(index + 1).map_or(words.len(), |it| it.span.start)];
            if index + 1 < runs.len()
                && !has(tail, &[Or])
                && let start @ 1.. = Lead::default().read(tail)
            {
                tail = &tail[..start];
            }
            if claim.is_none() || lead.rank > Rank::Prose || run.steps.len() != 1 {
                self.add_run(run, lead, (gap, words[run.span.start], tail), index > 0);
            }
            from = run.span.end;
        }
        match claim {
            Some(Ok(solution)) => {
                let mut lead = inherited;
                let label = words
                    .iter()
                    .position(|it| matches!(it.kind, Mark(b':') | Link));
                lead.read(
                    &words[..label
                        .filter(|&at| at < 4 && !has(&words[..at], &[Not]))
                        .map_or(0, |at| at + 1)],
                );
                self.events
                    .extend(has(&words, &[Doubt]).then_some(Event::Doubt));
                let is_path = matches!(solution, Solution::Path(_));
                let rank = lead
                    .rank
                    .max(if is_path { Rank::Prose } else { Rank::Apart });
                let rule = if rank > Rank::Apart {
                    "label"
                } else {
                    "statement"
                };
                // A bare "no solution" after giving up only says that none was found.
                let is_bare = rank < Rank::Label
                    && !says(
                        &words,
                        "is has exists there there's it it's this puzzle board",
                    );
                let is_firm = !(lead.is_hedged || lead.lists_choices || is_bare && self.is_broken);
                self.events.push(Event::Candidate(Candidate {
                    solution,
                    rank,
                    rule,
                    is_firm,
                }));
            }
            Some(Err(())) => self.events.push(Event::Solvable),
            None if runs.is_empty() => self.object(&words),
            None => {}
        }
        let is_item = matches!(words[0].kind, Ordinal(_));
        let has_moves = words
            .iter()
            .any(|it| it.kind.is_move() || matches!(it.kind, Verb | Swap));
        if is_item && self.awaits_a_move && has_moves && !has(&words, &[Choice]) {
            self.spoil(self.numbered);
        }
        let is_heading = words.len() < 5
            && !has(&words, &[Mark(b'.'), Board])
            && has(&words, &[Answer, Label, Moves]);
        if runs.is_empty() && (is_heading || words.last().is_some_and(|it| it.kind == Mark(b':'))) {
            self.lead = Lead {
                rank: inherited.rank,
                ..Lead::default()
            };
            self.lead
                .read(&[&words[..], &[Word::of(Mark(b':'))]].concat());
        } else if runs.is_empty() && matches!(words[0].kind, Mark(b'|') | Ordinal(_)) {
            self.lead = inherited;
        }
    }

    /// `words` are those before the run, its first, and those after it.
    fn add_run(
        &mut self,
        run: &Run,
        lead: Lead,
        words: (&[Word<'_>], Word<'_>, &[Word<'_>]),
        follows_a_run: bool,
    ) {
        let (gap, first, tail) = words;
        let objection = objection(tail);
        let is_rejected =
            lead.is_negated || matches!(objection, Some(Event::Retraction | Event::Failure));
        let is_firm = !run.is_doubtful
            && !lead.is_hedged
            && !has(&tail[..tail.len().min(2)], &[Or])
            && !has(tail, &[More]);
        let is_vague = self.has_a_vague_notation && run.moves_tiles.is_none();
        let event = if is_rejected {
            Event::Rejection
        } else {
            Event::Candidate
        };
        if lead.lists_choices {
            return;
        } else if let Enclosed(index) = first.kind {
            let found = self
                .reading
                .enclosed(&self.parts[index as usize], is_firm && !is_vague);
            let marked = |it| {
                if let Event::Candidate(it) = it {
                    event(it)
                } else {
                    it
                }
            };
            self.events.extend(
                found
                    .into_iter()
                    .map(marked)
                    .chain(objection.filter(|_| !is_rejected)),
            );
            self.list = None;
            return;
        }

        // 1. Whether these are moves at all, and how they stand in their sentence.
        let is_prose = |words: &[Word<'_>]| {
            has(
                words,
                &[Other, Link, Hedge, Not, Turn, Label, Compare, Final],
            )
        };
        let opens = !is_prose(gap)
            || gap
                .iter()
                .rfind(|it| it.kind != Filler)
                .is_some_and(|it| it.kind == Mark(b':'));
        let ends = !is_prose(tail) || has(&tail[..1], &[Mark(b':'), Mark(b'|')]);
        let has_bullet = gap.first().is_some_and(|it| it.kind == Mark(b'-'));
        let is_numbered = gap.first().is_some_and(|it| matches!(it.kind, Ordinal(_)));
        let is_single = run.steps.len() == 1;
        let is_labelled = lead.rank > Rank::Prose;
        let is_item = self.awaits_a_move
            && (opens || !run.is_plain())
            && (is_numbered || is_single)
            && (!is_labelled || self.numbered.is_none() || is_single);
        let is_a_word = is_single && run.is_plain() && !run.continues
            || is_among(first.text, "dull lull url dud") && run.span.len() == 1;
        let is_stray = is_a_word
            && !(opens && (ends || has_bullet)
                || is_item
                || is_labelled && !has(&tail[..tail.len().min(1)], &[Other]));
        let is_unmarked = !is_labelled && !is_item;
        let next = tail.first().copied().unwrap_or(Word::of(Mark(b'\n')));
        let stands_alone = ends && gap.is_empty();
        let is_a_choice = is_single && (has(gap, &[Or]) || next.kind == Or);
        let is_legend = next.text == "="
            || is_unmarked && (is_a_choice || !stands_alone && is_a_legend(&run.steps));
        let is_supposed = is_unmarked
            && (has(tail, &[Mark(b'?')])
                || says(tail, "would")
                || has(tail, &[Not]) && !has(tail, &[Compare]));
        // Inside a sentence, moves count only after a word that is known to put them forward.
        let before = gap.iter().rfind(|it| it.kind != Filler);
        let is_put_forward = before.is_none_or(|it| {
            it.kind != Other
                || is_among(
                    it.text,
                    "get gives do play use using it's takes checked found",
                )
        });
        let is_judged =
            next.kind == Link && !has(tail, &[Label, Answer, Compare]) || says(tail, "but");
        let is_mentioned = is_unmarked && (!is_put_forward || is_judged);
        let is_firm = is_firm && !is_supposed && !is_mentioned && !is_vague;
        let open = self.list.as_ref().map(|it| it.event);
        if is_legend || is_stray {
            if follows_a_run && is_stray {
                self.spoil(open);
            }
            return self.object(tail);
        }

        // 2. Whether they extend the open list, say its last item again, or cast doubt on it.
        let (line, is_in_numbers) = (self.line, open.is_some() && open == self.numbered);
        let held = self.candidate(open).map_or(Rank::Prose, |it| it.rank);
        let is_new = is_rejected || is_labelled && !is_item;
        let mut appends = false;
        if let Some(list) = self.list.as_mut().filter(|_| !is_new) {
            let is_near = list.line == line || is_in_numbers || list.has_bullets && !has_bullet;
            let is_next_line = opens && ends && list.line + 1 == line;
            appends = match () {
                _ if is_item => is_in_numbers,
                _ if run.continues => {
                    list.line == line
                        || !is_in_numbers && (held < Rank::Label || list.item.len() == 1)
                }
                _ if is_near
                    && (follows_a_run || is_in_numbers || list.has_bullets)
                    && (!run.is_plain() || has(gap, &[Mark(b'|')]))
                    && list.restatements < 2
                    && agree(&list.item, &run.steps) =>
                {
                    list.restatements += 1;
                    return self.object(tail);
                }
                _ if follows_a_run || is_in_numbers || !opens => false,
                _ => {
                    has_bullet && list.has_bullets
                        || is_single && list.item.len() == 1
                        || run.has_verb && held == Rank::Prose
                        || is_next_line && self.reading.is_enclosed
                }
            };
            let may_belong =
                follows_a_run && (held < Rank::Label || run.is_plain()) || is_next_line;
            if !appends
                && may_belong
                && !self
                    .candidate(open)
                    .is_some_and(|it| !is_single && agree(it.steps(), &run.steps))
            {
                self.spoil(open);
            }
        }

        // 3. They join that list, or start a candidate.
        if appends {
            // After "slide 5 up", a bare "left" may be that tile's or the blank's.
            let is_mixed = run.moves_tiles.is_none()
                && run.steps[0].0.is_none()
                && self.list.as_ref().is_some_and(|it| it.moves_tiles);
            let is_firm = is_firm && !is_mixed && !self.is_broken;
            if let Some(Candidate {
                solution: Solution::Path(steps),
                is_firm: was_firm,
                rule,
                ..
            }) = self.candidate(open)
            {
                steps.extend(&run.steps);
                *was_firm &= is_firm;
                *rule = if *rule == "line" { "list" } else { rule };
            }
        } else {
            let is_apart = is_item || opens && (ends || has_bullet) && !follows_a_run;
            let (rank, rule) = match () {
                _ if is_labelled && (ends || !is_single || is_item || has_bullet) => {
                    (lead.rank, "label")
                }
                _ if is_apart && self.is_in_a_fence => (Rank::Label, "fence"),
                _ if is_apart => (Rank::Apart, "line"),
                _ => (Rank::Prose, "prose"),
            };
            let is_a_fragment = if is_item {
                self.is_broken
            } else {
                run.continues && !is_labelled
            };
            let solution = Solution::Path(run.steps.clone());
            self.is_broken = is_rejected;
            self.numbered = if is_item {
                Some(self.events.len())
            } else {
                self.numbered
            };
            if is_rejected && (is_item || run.continues) {
                self.spoil(open);
            }
            self.events.push(event(Candidate {
                solution,
                rank,
                rule,
                is_firm: is_firm && !is_a_fragment,
            }));
        }
        self.list = Some(List {
            event: open.filter(|_| appends).unwrap_or(self.events.len() - 1),
            item: run.steps.clone(),
            line,
            restatements: 0,
            moves_tiles: run.moves_tiles == Some(true),
            has_bullets: has_bullet,
        });
        self.awaits_a_move = false;
        if !is_rejected {
            self.object(tail);
        }
    }
}
