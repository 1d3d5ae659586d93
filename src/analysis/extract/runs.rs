//! Finds the *runs* of a text: moves that follow one another, with nothing but fillers between.

use super::words::{Word, words};
use crate::board::{Move, Notation, Shape};

/// What a direction is said of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mover {
    #[default]
    Unnamed,
    Blank,
    Tile(Option<u32>),
}

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Direction(Move, Mover),
    Arrow(Move),
    Letters(&'a str),
    /// A tile or a cell, with no direction.
    Number(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Run<'a> {
    steps: Vec<Step<'a>>,
    /// Where its last move ends in the text.
    pub end: usize,
    /// Whether it breaks off at what was meant as a move, or at an `or` before another.
    pub is_spoilt: bool,
}

pub struct Runs<'a> {
    pub runs: Vec<Run<'a>>,
    /// Whether the text has any other words.
    pub has_prose: bool,
}

impl<'a> Run<'a> {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn moves(&self) -> usize {
        let moves = |step: &Step<'_>| match step {
            Step::Letters(letters) => letters.len(),
            _ => 1,
        };
        self.steps.iter().map(moves).sum()
    }

    /// Whether it says what moves, as `slide 4 left` does and `at the left` does not.
    pub fn names_its_mover(&self) -> bool {
        matches!(self.steps.first(), Some(Step::Direction(_, mover)) if *mover != Mover::Unnamed)
    }

    /// Whether it is one word that English has too.
    pub fn is_a_word(&self) -> bool {
        matches!(
            self.steps[..],
            [Step::Letters("dull" | "lull" | "dud" | "url" | "URL")]
        )
    }

    pub fn ending_at(self, end: usize) -> Self {
        Self { end, ..self }
    }

    pub fn append(&mut self, other: Self) {
        self.steps.extend(other.steps);
        self.end = other.end;
        self.is_spoilt |= other.is_spoilt;
    }

    /// The moves as text, and its notation. That is the `given` one unless the words say otherwise.
    pub fn spelt(&self, given: Notation) -> (String, Notation) {
        let numbered = |step: &Step<'_>| match *step {
            Step::Number(number) => Some(number.to_string()),
            Step::Direction(step, Mover::Tile(Some(tile))) => Some(format!(
                "{tile}{}",
                char::from(step.letter().to_ascii_uppercase())
            )),
            _ => None,
        };
        if let Some(numbers) = self.steps.iter().map(numbered).collect::<Option<Vec<_>>>() {
            let are_cells =
                given == Notation::Cells && matches!(self.steps[..], [Step::Number(_), ..]);
            let notation = if are_cells {
                Notation::Cells
            } else {
                Notation::Numbers
            };
            return (numbers.join(" "), notation);
        }
        let are_of_tiles = matches!(given, Notation::Tile | Notation::Compact);
        let mut text = String::new();
        for step in &self.steps {
            let mut push = |step: Move, mover| {
                let is_opposite = match mover {
                    Mover::Unnamed => false,
                    Mover::Blank => are_of_tiles,
                    Mover::Tile(_) => !are_of_tiles,
                };
                text.push(
                    (if is_opposite { step.opposite() } else { step })
                        .letter()
                        .into(),
                );
            };
            match *step {
                Step::Direction(step, mover) => push(step, mover),
                Step::Arrow(step) => push(step, Mover::Unnamed),
                Step::Letters(letters) => text.push_str(letters),
                Step::Number(_) => {}
            }
        }
        match are_of_tiles {
            true => (text.to_ascii_uppercase(), Notation::Tile),
            false => (text.to_ascii_lowercase(), Notation::Blank),
        }
    }
}

/// Whether a direction after this word is no move: `give up`, `bottom right`.
fn is_idiom(before: Word<'_>) -> bool {
    const STARTS: [&str; 11] = [
        "give", "gave", "giving", "mixed", "messed", "sum", "set", "ends", "top", "bottom",
        "that's",
    ];
    matches!(before, Word::Other(word) if STARTS.iter().any(|start| word.eq_ignore_ascii_case(start)))
}

/// Reads a text a word at a time.
struct Scanner<'a> {
    found: Runs<'a>,
    run: Run<'a>,
    /// Whether bare numbers are moves.
    takes_numbers: bool,
    /// What the next direction will be said of.
    mover: Mover,
    /// A number that is a move by itself, unless a direction follows it, and where it ends.
    number: Option<(u32, usize)>,
    open_parentheses: usize,
    follows_an_or: bool,
    line_has_prose: bool,
}

impl<'a> Runs<'a> {
    pub fn of(text: &'a str, notation: Notation) -> Self {
        let mut scanner = Scanner {
            found: Self {
                runs: Vec::new(),
                has_prose: false,
            },
            run: Run::default(),
            takes_numbers: matches!(notation, Notation::Numbers | Notation::Cells),
            mover: Mover::Unnamed,
            number: None,
            open_parentheses: 0,
            follows_an_or: false,
            line_has_prose: false,
        };
        let mut before = Word::LineEnd;
        for (word, end) in words(text) {
            match word {
                // Among numbers, `8. ` ends a sentence unless it starts its line.
                Word::Ordinal if scanner.takes_numbers && before != Word::LineEnd => {
                    let digits = text[..end]
                        .rsplit(|other: char| !other.is_ascii_digit())
                        .next();
                    let number = digits.and_then(|digits| digits.parse().ok());
                    let is_a_step = text[end..].starts_with(':');
                    let word = number.filter(|_| !is_a_step).map_or(word, Word::Number);
                    scanner.take(word, end);
                }
                Word::Direction(_) if is_idiom(before) => {}
                Word::LineEnd if before == Word::LineEnd => scanner.end_run(),
                _ => scanner.take(word, end),
            }
            before = word;
        }
        scanner.end_run();
        scanner.found
    }

    /// All of them as one.
    pub fn joined(self) -> Option<Run<'a>> {
        self.runs.into_iter().reduce(|mut all, run| {
            all.append(run);
            all
        })
    }
}

impl<'a> Scanner<'a> {
    fn take(&mut self, word: Word<'a>, end: usize) {
        // In `and so does left.` the last word does not begin the answer that follows it.
        let is_chance =
            self.line_has_prose && self.run.steps.len() == 1 && !self.run.names_its_mover();
        if matches!(word, Word::LineEnd | Word::Letters(_)) && is_chance {
            self.end_run();
        }
        self.line_has_prose &= word != Word::LineEnd;
        // A remark in parentheses, after a move, is no part of the run.
        match word {
            Word::LineEnd => self.open_parentheses = 0,
            Word::Close => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            Word::Open if !self.run.is_empty() || self.number.is_some() => {
                self.open_parentheses += 1
            }
            _ => {}
        }
        if self.open_parentheses > 0 && !matches!(word, Word::Times(_)) {
            return;
        }
        match word {
            Word::Direction(step) => self.push(Step::Direction(step, self.mover), end),
            Word::Letters(letters) => self.push(Step::Letters(letters), end),
            Word::Arrow(step) if self.number.is_none() => self.push(Step::Arrow(step), end),
            Word::Number(number) => {
                self.settle_number();
                if self.mover != Mover::Blank {
                    self.mover = if number == 0 {
                        Mover::Blank
                    } else {
                        Mover::Tile(Some(number))
                    };
                }
                self.number = Some((number, end));
            }
            Word::Times(count) => {
                let last = self.run.steps.last().copied();
                let more = (count as usize).clamp(1, Shape::MAX_SIDE) - 1;
                self.run.steps.extend(last.into_iter().cycle().take(more));
            }
            Word::Blank => self.mover = Mover::Blank,
            Word::Tile if self.mover == Mover::Unnamed => self.mover = Mover::Tile(None),
            Word::Tile | Word::Filler | Word::Open | Word::Close => {}
            Word::Pause | Word::LineEnd | Word::Ordinal | Word::Arrow(_) => self.settle_number(),
            Word::Or => {
                self.settle_number();
                self.follows_an_or = !self.run.is_empty();
            }
            Word::Other(other) => {
                self.found.has_prose = true;
                self.line_has_prose = true;
                let letters = other
                    .bytes()
                    .filter(|&byte| Move::from_letter(byte).is_some());
                let is_garbled = other.bytes().all(|byte| byte.is_ascii_uppercase())
                    && letters.count() + 1 == other.len()
                    && !matches!(other, "I" | "A");
                self.run.is_spoilt |= is_garbled && !self.run.is_empty();
                self.end_run();
            }
        }
    }

    fn push(&mut self, step: Step<'a>, end: usize) {
        self.run.is_spoilt |= self.follows_an_or;
        self.run.steps.push(step);
        self.run.end = end;
        self.mover = Mover::Unnamed;
        self.number = None;
    }

    /// No direction has followed the last number.
    fn settle_number(&mut self) {
        if let Some((number, end)) = self.number.take().filter(|_| self.takes_numbers) {
            self.push(Step::Number(number), end);
        }
        self.mover = Mover::Unnamed;
    }

    fn end_run(&mut self) {
        self.settle_number();
        self.follows_an_or = false;
        let mut run = std::mem::take(&mut self.run);
        let is_arrow = |step: &Step<'_>| matches!(step, Step::Arrow(Move::Right));
        if run.steps.iter().any(|step| !matches!(step, Step::Arrow(_))) {
            run.steps.retain(|step| !is_arrow(step));
        }
        self.found.runs.extend((!run.is_empty()).then_some(run));
    }
}
