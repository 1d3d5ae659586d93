//! What the user is told about the inputs.

/// Is told at once, on the reader's thread.
pub trait Listener: Send {
    /// An input has been opened, and is the first with this layout, which is more than plain lines.
    fn announce(&self, input: &str, layout: &str);

    /// An input cannot be read, or not to its end. That does not stop the others.
    fn fail(&self, error: &anyhow::Error);

    /// Whether the run has been stopped, so that looking ahead for columns is of no more use.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// What the summary says.
#[derive(Debug, Default)]
pub struct Findings {
    /// Each layout, with the first input that has it and the number that do.
    pub layouts: Vec<(String, String, usize)>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    /// What may have been meant in another way.
    pub hints: Vec<String>,
    /// Inputs that could not be read to their end, or that changed while they were read.
    pub failures: usize,
}

impl Findings {
    /// Returns whether the layout is new.
    pub(super) fn count_layout(&mut self, layout: &str, input: &str) -> bool {
        match self.layouts.iter_mut().find(|(known, ..)| known == layout) {
            Some((.., count)) => {
                *count += 1;
                false
            }
            None => {
                self.layouts.push((layout.into(), input.into(), 1));
                true
            }
        }
    }
}
