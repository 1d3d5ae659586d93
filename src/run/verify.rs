//! What a worker of `verify` does with its records.

use super::job::{Explain, RecordJob, note_trouble};
use crate::{
    analysis::{Claim, Grade, GradeTally, Grader, GraderState},
    board::{Goal, Shape},
    error::Error,
    read::ParsedRecord,
    solver::Problem,
    write::{Carried, RowWriter, VerifyColumn, VerifyRow},
};

pub struct VerifyJob {
    pub grader: Grader,
    pub goal: Goal,
    pub answers: AnswerColumns,
    pub writer: RowWriter<VerifyColumn>,
    pub explain: Explain,
}

/// The names of the input's columns that make up a [`Claim`].
#[derive(Default)]
pub struct AnswerColumns {
    pub moves: Option<String>,
    pub length: Option<String>,
    pub status: Option<String>,
}

pub struct VerifyWorker {
    state: GraderState,
    answers: Carried,
    pub tally: GradeTally,
}

impl RecordJob for VerifyJob {
    type Worker = VerifyWorker;

    fn worker(&self) -> VerifyWorker {
        let AnswerColumns {
            moves,
            length,
            status,
        } = &self.answers;
        let names = [moves, length, status].map(|name| name.clone().unwrap_or_default());
        VerifyWorker {
            state: GraderState::default(),
            answers: Carried::named(names.into()),
            tally: GradeTally::default(),
        }
    }

    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn is_quick(&self, shape: Shape) -> bool {
        Grader::is_quick(shape)
    }

    fn solve(&self, worker: &mut VerifyWorker, problems: &[Problem<'_>]) {
        self.grader.solve(problems, &mut worker.state);
    }

    fn write(
        &self,
        worker: &mut VerifyWorker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: Result<usize, &Error>,
        out: &mut Vec<u8>,
    ) -> bool {
        let fields = worker.answers.fields(parsed);
        let text = |place: usize| Some(parsed.item.field(fields[place]?).0.trim_ascii());
        let claim = Claim {
            moves: text(0),
            length: text(1),
            status: text(2),
        };
        let grade = index
            .map_err(Error::clone)
            .and_then(|index| self.grader.grade(problem, index, claim, &mut worker.state))
            .unwrap_or_else(|fault| Grade::invalid((self.explain)(&fault)));
        let row = VerifyRow {
            parsed,
            grade: &grade,
        };
        self.writer.write(&row, parsed, &[], out);
        worker.tally.add(&grade);
        if !grade.verdict.passes() {
            note_trouble(&mut worker.tally.first_trouble, parsed, &grade.why);
        }
        grade.verdict.passes()
    }
}
