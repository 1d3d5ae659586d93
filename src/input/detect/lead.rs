//! Numbers above the data, which announce its sides, its tiles or how many boards there are.

use crate::board::Shape;

/// They are checked once the boards have been counted.
#[derive(Clone, Debug)]
pub struct Lead {
    pub numbers: Vec<usize>,
    pub line: usize,
    /// The shape of the first board.
    pub shape: Option<Shape>,
    pub is_above_grids: bool,
}

impl Lead {
    /// Whether the numbers give the boards' size: as sides in either order, or as tiles.
    fn give_the_size(&self, numbers: &[usize]) -> bool {
        let Some(shape) = self.shape else {
            return numbers.is_empty();
        };
        let sides = (shape.rows(), shape.cols());
        match *numbers {
            [] => true,
            [one] => sides == (one, one) || one == shape.cells() || one + 1 == shape.cells(),
            [first, second] => sides == (first, second) || sides == (second, first),
            _ => false,
        }
    }

    /// Each number that would be the count, with the others giving the size.
    fn counts(&self) -> impl Iterator<Item = usize> {
        (0..self.numbers.len()).filter_map(|index| {
            let mut others = self.numbers.clone();
            let count = others.remove(index);
            self.give_the_size(&others).then_some(count)
        })
    }

    /// Whether the first board bears out all the numbers, but for a count.
    pub fn is_borne_out(&self) -> bool {
        self.counts().next().is_some() || self.give_the_size(&self.numbers)
    }

    /// Holds the numbers against the whole input. Returns a warning if they could mean two things.
    pub fn check(&self, boards: usize, is_paired: bool) -> Result<Option<String>, String> {
        let is_right = |count| count == boards || is_paired && 2 * count == boards;
        if self.counts().any(is_right) {
            return Ok(None);
        }
        let numbers: Vec<String> = self.numbers.iter().map(usize::to_string).collect();
        let announces = format!("line {} announces {}", self.line, numbers.join(" "));
        let is_one_problem = boards == 1 || is_paired && boards == 2;
        if self.give_the_size(&self.numbers) {
            match self.numbers[..] {
                _ if is_one_problem => return Ok(None),
                [_] if !self.is_above_grids => {}
                [count] if boards < count => {
                    return Ok(Some(format!(
                        "{announces}, which is read as the size; if it counts the boards, \
                         the input is cut short after {boards}"
                    )));
                }
                _ => return Ok(None),
            }
        }
        let noun = if boards == 1 { "board" } else { "boards" };
        let shape = self.shape.map(|shape| format!(" of {shape}"));
        Err(format!(
            "{announces}, but the input has {boards} {noun}{}",
            shape.unwrap_or_default()
        ))
    }
}
