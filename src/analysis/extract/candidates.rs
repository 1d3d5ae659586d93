//! Goes through a reply sentence by sentence, and collects its candidates and its second thoughts.

use super::{
    Reading,
    choice::{Candidate, Event, Rank, Solution},
    context::{Context, Lead},
    parts::Part,
    runs::{Run, Step, agree, runs},
    sentences::{sentences, simplified},
    statements::{claim, convention, objection},
    words::{Kind::*, Word, has, says},
};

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

/// What a run does to the open list.
enum Join {
    Restates,
    /// With the list's event.
    Extends(usize),
    Starts,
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
    let sentences = sentences(words);
    // A remark on the notation holds for the moves before it too, unless it has moves of its own.
    let is_general = |it: &&&[Word<'_>]| {
        it.last().is_some_and(|it| it.kind != Mark(b':'))
            && !it.iter().any(|word| word.kind.is_move())
    };
    let mut general = sentences.iter().filter(is_general);
    let stated = general.find_map(|it| convention(it));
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

impl Collector<'_> {
    /// The event of the list that later items may add to.
    fn open(&self) -> Option<usize> {
        self.list.as_ref().map(|list| list.event)
    }

    fn spoil(&mut self, event: Option<usize>) {
        if let Some(candidate) = event.and_then(|event| self.events[event].candidate()) {
            candidate.is_firm = false;
        }
    }

    fn object(&mut self, words: &[Word<'_>]) {
        if let Some(objection) = objection(words) {
            self.is_broken = true;
            self.events.push(objection);
        }
    }

    fn begin_item(&mut self, number: u16) {
        if number > 1 && (self.open() != self.numbered || self.number != Some(number - 1)) {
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
        let words = &simplified(sentence);
        if let Ordinal(number) = words[0].kind {
            self.begin_item(number);
        }
        let stated = convention(sentence);
        self.reading.tiles_move = stated.unwrap_or(self.reading.tiles_move);
        self.has_a_vague_notation |= stated.is_none()
            && says(sentence, "mean means denote denotes represent represents")
            && has(sentence, &[Piece])
            && has(sentence, &[Verb, Moves])
            && !has(sentence, &[Blank]);
        let inherited = std::mem::take(&mut self.lead);
        let expects_numbers = inherited.names_tiles || self.reading.is_enclosed;
        let fewest = self.reading.fewest_numbers(expects_numbers);
        let runs = runs(words, self.reading.tiles_move, fewest);
        let claim = claim(sentence);
        for (index, run) in runs.iter().enumerate() {
            let context = Context::new(words, &runs, index, inherited);
            if index == 0 {
                self.object(context.objecting_words());
            }
            if claim.is_none() || context.is_labelled() || run.steps.len() != 1 {
                self.add_run(&context);
            }
        }
        match claim {
            Some(Ok(solution)) => self.add_claim(solution, words, inherited),
            Some(Err(())) => self.events.push(Event::Solvable),
            None if runs.is_empty() => self.object(words),
            None => {}
        }
        let is_item = matches!(words[0].kind, Ordinal(_));
        let has_moves = words.iter().any(|it| it.kind.is_move()) || has(words, &[Verb, Swap]);
        if is_item && self.awaits_a_move && has_moves && !has(words, &[Choice]) {
            self.spoil(self.numbered);
        }
        if runs.is_empty() {
            self.lead = inherited.after(words);
        }
    }

    fn add_claim(&mut self, solution: Solution, words: &[Word<'_>], mut lead: Lead) {
        let label = words
            .iter()
            .position(|it| matches!(it.kind, Mark(b':') | Link));
        let label = label.filter(|&at| at < 4 && !has(&words[..at], &[Not]));
        lead.read(&words[..label.map_or(0, |at| at + 1)]);
        if has(words, &[Doubt]) {
            self.events.push(Event::Doubt);
        }
        let rank_and_rule = match solution {
            _ if lead.rank >= Rank::Label => (lead.rank, "label"),
            Solution::Path(_) => (Rank::Prose, "statement"),
            _ => (Rank::Apart, "statement"),
        };
        // A bare "no solution" after giving up only says that none was found.
        let statement_words = "is has exists there there's it it's this puzzle board";
        let is_bare = lead.rank < Rank::Label && !says(words, statement_words);
        let is_firm = !(lead.is_hedged || lead.lists_choices || is_bare && self.is_broken);
        let candidate = Candidate::new(solution, rank_and_rule, is_firm);
        self.events.push(Event::Candidate(candidate));
    }

    fn add_run(&mut self, context: &Context<'_>) {
        let Context { run, tail, .. } = *context;
        let is_rejected = context.is_rejected();
        let is_vague = self.has_a_vague_notation && run.moves_tiles.is_none();
        let is_firm = context.is_firm() && !is_vague;
        if context.lead.lists_choices {
            return;
        } else if let Enclosed(index) = context.first.kind {
            let found = self.reading.enclosed(&self.parts[index as usize], is_firm);
            self.events
                .extend(found.into_iter().map(|event| match event {
                    Event::Candidate(it) if is_rejected => Event::Rejection(it),
                    other => other,
                }));
            self.events.extend(objection(tail).filter(|_| !is_rejected));
            self.list = None;
            return;
        }

        // 1. Whether these are moves at all, and are put forward.
        let is_item = self.awaits_a_move && context.may_be_an_item(self.numbered.is_some());
        let is_unmarked = !context.is_labelled() && !is_item;
        let is_stray = context.is_stray() && !is_item;
        if is_stray && context.follows_a_run {
            self.spoil(self.open());
        }
        if is_stray || context.is_a_legend(is_unmarked) {
            return self.object(tail);
        }
        let is_firm = is_firm && !(is_unmarked && context.is_only_mentioned());

        // 2. Whether they extend the open list, say its last item again, or start a candidate.
        let is_new = is_rejected || context.is_labelled() && !is_item;
        let mut event = self.events.len();
        match self.join(context, is_item, is_new) {
            Join::Restates => return self.object(tail),
            Join::Extends(open) => {
                event = open;
                self.extend_list(run, is_firm);
            }
            Join::Starts => self.start_list(context, is_item, is_firm),
        }
        self.list = Some(List {
            event,
            item: run.steps.clone(),
            line: self.line,
            restatements: 0,
            moves_tiles: run.moves_tiles == Some(true),
            has_bullets: context.has_bullet(),
        });
        self.awaits_a_move = false;
        if !is_rejected {
            self.object(tail);
        }
    }

    /// Moves that may belong to the open list, but do not extend it, cast doubt on it.
    fn join(&mut self, context: &Context<'_>, is_item: bool, is_new: bool) -> Join {
        let Context {
            run, follows_a_run, ..
        } = *context;
        let Some(list) = self.list.as_mut().filter(|_| !is_new) else {
            return Join::Starts;
        };
        let held = self.events[list.event].candidate();
        let rank = held.as_ref().map_or(Rank::Prose, |it| it.rank);
        let (is_single, has_bullet) = (run.steps.len() == 1, context.has_bullet());
        let (is_same_line, is_in_numbers) =
            (list.line == self.line, Some(list.event) == self.numbered);
        let is_next_line = context.opens() && context.ends() && list.line + 1 == self.line;
        let is_near = is_same_line || is_in_numbers || list.has_bullets && !has_bullet;
        let extends = match () {
            _ if is_item => is_in_numbers,
            _ if run.continues => {
                is_same_line || !is_in_numbers && (rank < Rank::Label || list.item.len() == 1)
            }
            _ if is_near
                && (follows_a_run || is_in_numbers || list.has_bullets)
                && (!run.is_plain() || has(context.gap, &[Mark(b'|')]))
                && list.restatements < 2
                && agree(&list.item, &run.steps) =>
            {
                list.restatements += 1;
                return Join::Restates;
            }
            _ if follows_a_run || is_in_numbers || !context.opens() => false,
            _ => {
                has_bullet && list.has_bullets
                    || is_single && list.item.len() == 1
                    || run.has_verb && rank == Rank::Prose
                    || is_next_line && self.reading.is_enclosed
            }
        };
        if extends {
            return Join::Extends(list.event);
        }
        let may_belong = follows_a_run && (rank < Rank::Label || run.is_plain()) || is_next_line;
        if let Some(held) = held.filter(|_| may_belong) {
            held.is_firm &= !is_single && agree(held.steps(), &run.steps);
        }
        Join::Starts
    }

    fn extend_list(&mut self, run: &Run, is_firm: bool) {
        if let Some(list) = &self.list
            && let Some(held) = self.events[list.event].candidate()
            && let Solution::Path(steps) = &mut held.solution
        {
            // After "slide 5 up", a bare "left" may be that tile's or the blank's.
            let is_mixed =
                list.moves_tiles && run.moves_tiles.is_none() && run.steps[0].0.is_none();
            steps.extend(&run.steps);
            held.is_firm &= is_firm && !is_mixed && !self.is_broken;
            if held.rule == "line" {
                held.rule = "list";
            }
        }
    }

    fn start_list(&mut self, context: &Context<'_>, is_item: bool, is_firm: bool) {
        let (run, is_labelled) = (context.run, context.is_labelled());
        let is_apart = is_item || context.stands_apart() && !context.follows_a_run;
        let is_plainly_a_move =
            context.ends() || run.steps.len() != 1 || is_item || context.has_bullet();
        let rank_and_rule = match () {
            _ if is_labelled && is_plainly_a_move => (context.lead.rank, "label"),
            _ if is_apart && self.is_in_a_fence => (Rank::Label, "fence"),
            _ if is_apart => (Rank::Apart, "line"),
            _ => (Rank::Prose, "prose"),
        };
        let is_a_fragment = match is_item {
            true => self.is_broken,
            false => run.continues && !is_labelled,
        };
        let path = Solution::Path(run.steps.clone());
        let candidate = Candidate::new(path, rank_and_rule, is_firm && !is_a_fragment);
        if is_item {
            self.numbered = Some(self.events.len());
        }
        self.is_broken = context.is_rejected();
        if !self.is_broken {
            return self.events.push(Event::Candidate(candidate));
        } else if is_item || run.continues {
            self.spoil(self.open());
        }
        self.events.push(Event::Rejection(candidate));
    }
}
