//! Which of a reply's candidates still stand at its end.

use super::runs::{Step, agree};

#[derive(Clone, Debug)]
pub enum Solution {
    Path(Vec<Step>),
    Boards(String),
    Unsolvable,
}

/// How strongly a candidate is marked as the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    #[default]
    Prose,
    /// A list, or moves with nothing else on their line or after their colon.
    Apart,
    Label,
    Answer,
    /// A tag, a box, a JSON member, or a label with a word such as "final".
    Final,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub solution: Solution,
    pub rank: Rank,
    pub rule: &'static str,
    /// False if it is hedged, withdrawn or not wholly understood. It can then only be a rival.
    pub is_firm: bool,
}

pub enum Event {
    Candidate(Candidate),
    /// These moves are said not to be the answer.
    Rejection(Candidate),
    /// "Wait".
    Doubt,
    /// "That is wrong", "I give up".
    Retraction,
    /// "That does not reach the goal", which leaves a claim of no solution standing.
    Failure,
    Solvable,
}

impl Event {
    pub fn candidate(&mut self) -> Option<&mut Candidate> {
        match self {
            Self::Candidate(candidate) => Some(candidate),
            _ => None,
        }
    }
}

impl Candidate {
    pub fn new(solution: Solution, (rank, rule): (Rank, &'static str), is_firm: bool) -> Self {
        Self {
            solution,
            rank,
            rule,
            is_firm,
        }
    }

    pub fn steps(&self) -> &[Step] {
        match &self.solution {
            Solution::Path(steps) => steps,
            _ => &[],
        }
    }

    fn is_claim(&self) -> bool {
        matches!(self.solution, Solution::Unsolvable)
    }

    fn is_same(&self, other: &Self) -> bool {
        match (&self.solution, &other.solution) {
            // Prose that names one move twice may mean two moves.
            (Solution::Path(a), Solution::Path(b)) => {
                agree(a, b) && (a.len() != 1 || self.rank.max(other.rank) > Rank::Prose)
            }
            (Solution::Boards(a), Solution::Boards(b)) => a == b,
            _ => self.is_claim() && other.is_claim(),
        }
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        /// This keeps the time linear.
        const MOST_PLACES: usize = 256;
        let (part, whole) = (self.steps(), whole.steps());
        !part.is_empty()
            && whole
                .windows(part.len())
                .take(MOST_PLACES)
                .any(|it| agree(it, part))
    }

    /// The same path in the tiles' directions and in the blank's leaves open which is meant.
    fn mirrors(&self, other: &Self) -> bool {
        let (a, b) = (self.steps(), other.steps());
        let is_opposite =
            |(a, b): (&Step, &Step)| a.1.is_some() && a.1 == b.1.map(|it| it.opposite());
        !a.is_empty() && a.len() == b.len() && a.iter().zip(b).all(is_opposite)
    }
}

/// The leading candidate and its rivals. There is an answer if that is just one, and it is firm.
pub fn standing(events: Vec<Event>) -> Vec<Candidate> {
    const MOST_SHOWN: usize = 4;
    let mut all: Vec<Candidate> = Vec::new();
    let (mut is_doubted, mut is_withdrawn, mut top) = (false, false, Rank::Prose);
    for event in events {
        let Some(held) = all.first_mut() else {
            if let Event::Candidate(first) = event {
                top = first.rank;
                all.push(first);
            }
            continue;
        };
        let Event::Candidate(new) = event else {
            let withdraws = match &event {
                Event::Rejection(it) => {
                    it.rank >= Rank::Label
                        || it.is_same(held)
                        || it.steps().len() > 1 && it.is_part_of(held)
                }
                Event::Doubt | Event::Solvable => held.is_claim(),
                Event::Failure => !held.is_claim(),
                _ => true,
            };
            held.is_firm &= !withdraws;
            is_withdrawn |= withdraws;
            is_doubted |= withdraws || matches!(event, Event::Doubt);
            continue;
        };
        let (length, held_length) = (new.steps().len(), held.steps().len());
        let least_rank = match (is_withdrawn, is_doubted) {
            (true, _) => Rank::Apart,
            (_, true) => top.clamp(Rank::Apart, Rank::Label),
            _ => Rank::Final,
        };
        // A few moves after a second thought may mend just a part of the path.
        let is_whole = new.rank >= Rank::Answer || new.is_claim() || 2 * length > held_length;
        let outranks =
            new.rank > top && (new.rank >= Rank::Label || new.is_claim() || length >= held_length);
        let corrects = is_doubted && new.rank >= least_rank && is_whole;
        if new.is_same(held) {
            let settles = new.is_firm
                && (new.rank >= top.max(Rank::Label) || outranks || new.is_claim() && is_withdrawn);
            // A tile's number is right in any notation.
            let is_better = new.rank > held.rank
                || new.rank == held.rank && new.steps().iter().all(|it| it.0.is_some());
            if settles && !held.is_firm || new.is_firm && held.is_firm && is_better {
                *held = new;
            }
            if !settles {
                continue;
            }
            all.truncate(1);
        } else if new.is_firm && (corrects || outranks && !new.mirrors(held)) {
            all = vec![new];
        } else {
            let is_marked = held.is_firm
                && new.rank == Rank::Prose
                && (held.rank >= Rank::Label || held.is_claim() && !new.is_firm);
            let is_a_remark =
                new.rank < held.rank && new.rank < Rank::Label && new.is_part_of(held) || is_marked;
            if !is_a_remark
                || is_doubted && (length != 1 || new.rank > Rank::Prose || !new.is_part_of(held))
            {
                top = top.max(new.rank);
                all.truncate(MOST_SHOWN - 1);
                all.push(new);
            }
            continue;
        }
        (is_doubted, is_withdrawn, top) = (false, false, all[0].rank);
    }
    all
}
