//! What a worker of `verify` does with its records.

use std::{str::FromStr, sync::Arc};

use regex_lite::Regex;

use super::{
    columns::{VerifyColumn, VerifyRow},
    groups::Groups,
};
use crate::{
    analysis::{Claim, Extracted, Grade, GradeTally, Grader, GraderState, final_answer},
    board::{Notation, Shape},
    error::Error,
    input::{Projection, advice},
    ops::{
        job::{RecordJob, Solved, note_trouble, text_or_empty},
        parse,
    },
    output::{RowWriter, Rows},
    solver::Problem,
    system::Budget,
};

pub struct VerifyJob {
    pub grader: Grader,
    pub answers: Answers,
    pub writer: RowWriter<VerifyColumn>,
    /// Set if a row is not written, but names the group that its answer counts in.
    pub budget_for_groups: Option<Arc<Budget>>,
}

/// Where the parts of a [`Claim`] are.
#[derive(Default)]
pub struct Answers {
    /// Names of the input's columns.
    pub moves: Option<String>,
    pub length: Option<String>,
    pub status: Option<String>,
    pub known: Option<String>,
    /// The moves for every board, in place of a column.
    pub given: Option<String>,
    pub notation: Notation,
    pub extract: Option<Extract>,
}

/// How an answer is found in the text round it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Extract {
    /// By the cues that the manual lists.
    Auto,
    /// The last match, or its first group.
    Pattern(Regex),
}

pub struct VerifyWorker {
    state: GraderState,
    answers: Projection,
    projection: Projection,
    pub tally: GradeTally,
    pub groups: Option<Groups>,
}

/// Reads `auto`, or else a regular expression.
impl FromStr for Extract {
    type Err = regex_lite::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            _ => parse::pattern(text).map(Self::Pattern),
        }
    }
}

impl Extract {
    fn answer_in(&self, reply: &[u8], notation: Notation) -> Option<Extracted> {
        let reply = String::from_utf8_lossy(reply);
        let Self::Pattern(pattern) = self else {
            return final_answer(&reply, notation);
        };
        let last = pattern.captures_iter(&reply).last()?;
        let found = last.iter().skip(1).flatten().next().or(last.get(0))?;
        Some(Extracted {
            text: found.as_str().trim().into(),
            notation,
        })
    }
}

impl RecordJob for VerifyJob {
    type Worker = VerifyWorker;

    fn worker(&self) -> VerifyWorker {
        let Answers {
            moves,
            length,
            status,
            known,
            ..
        } = &self.answers;
        let names = [moves, length, status, known].map(|name| name.clone().unwrap_or_default());
        VerifyWorker {
            state: GraderState::default(),
            answers: Projection::new(names.into()),
            projection: self.writer.projection(),
            tally: GradeTally::default(),
            groups: self.budget_for_groups.as_ref().map(Groups::new),
        }
    }

    fn is_quick(&self, shape: Shape) -> bool {
        Grader::is_quick(shape)
    }

    fn begin(&self, worker: &mut VerifyWorker, problems: &[Problem<'_>], _: u64) {
        // With known lengths, only a board whose own is missing is solved, when its turn comes.
        if self.answers.known.is_none() {
            self.grader.solve(problems, &mut worker.state);
        }
    }

    fn write(&self, worker: &mut VerifyWorker, solved: Solved<'_>, rows: &mut Rows) -> bool {
        let (parsed, problem) = (solved.parsed, solved.problem);
        let answers = worker.answers.of(parsed);
        // A cell that is null counts as an empty one, while a column that is absent claims nothing.
        let cells: [_; 4] = std::array::from_fn(|index| answers.get(index).map(text_or_empty));
        let text = |index: usize| cells[index].as_deref().map(<[u8]>::trim_ascii);
        let mut claim = Claim {
            moves: self.answers.given.as_deref().map(str::as_bytes).or(text(0)),
            notation: self.answers.notation,
            is_missing: false,
            length: text(1),
            status: text(2),
            known: text(3),
        };
        let mut extracted = None;
        if let Some((extract, reply)) = self.answers.extract.as_ref().zip(claim.moves) {
            extracted = extract.answer_in(reply, claim.notation);
            claim.is_missing = extracted.is_none();
        }
        if let Some(found) = &extracted {
            claim.moves = Some(found.text.as_bytes());
            claim.notation = found.notation;
        }
        let solved_at = |index| Some(index).filter(|_| self.answers.known.is_none());
        let grade = (solved.index)
            .map_err(Error::clone)
            .and_then(|index| {
                self.grader
                    .grade(problem, solved_at(index), claim, &mut worker.state)
            })
            .unwrap_or_else(|fault| Grade::invalid(advice(&fault)));
        let row = VerifyRow {
            parsed,
            goal: problem.goal,
            grade: &grade,
            extracted: extracted.as_ref().map(|found| &*found.text),
        };

        let input = Some(self.writer.project(parsed, &mut worker.projection, rows));
        match &mut worker.groups {
            None => self.writer.write(&row, input, rows),
            Some(groups) => {
                if let Err(why) = groups.add(&self.writer.row(&row, input), &grade) {
                    rows.fail(why);
                }
            }
        }
        worker.tally.add(&grade, parsed.item.goal.is_some());
        worker.tally.missing += u64::from(claim.is_missing);
        worker.tally.unusable_known += u64::from(claim.has_unusable_known(grade.cost));
        if !grade.verdict.passes() {
            note_trouble(&mut worker.tally.first_trouble, parsed, &grade.why);
        }
        grade.verdict.passes()
    }
}
