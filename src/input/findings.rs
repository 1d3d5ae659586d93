//! What the user is told about the inputs.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::layout::Origin;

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
    /// For each input of packed boards, its name and a count that the workers keep.
    lost_zeros: Vec<(String, Arc<AtomicU64>)>,
}

impl Findings {
    /// Adds what there is to say of an input, with the notes and the hints that reading it gave.
    pub(super) fn add(&mut self, origin: &Origin, (notes, hints): (Vec<String>, Vec<String>)) {
        let Origin { name, layout, .. } = origin;
        let named = |text: &String| format!("{name}: {text}");
        let guess = |blank| format!("no board has a blank, so {blank} is read as the blank");
        let blank = layout.blank.remark().map(guess);
        self.notes.extend(notes.iter().chain(&blank).map(named));
        let earlier = layout.context.hints.iter().chain(&origin.hints);
        self.hints.extend(earlier.chain(&hints).map(named));
        let count = |_| (name.clone(), Arc::clone(&origin.lost_zeros));
        self.lost_zeros.extend(layout.packed_cells.map(count));
    }

    /// The inputs in which boards had lost a leading 0, and how many. Ask once all rows are written.
    pub fn lost_zeros(&self) -> impl Iterator<Item = (&str, u64)> {
        let counts = self.lost_zeros.iter();
        let counts = counts.map(|(name, count)| (&**name, count.load(Relaxed)));
        counts.filter(|(_, count)| *count > 0)
    }

    /// Returns whether the layout is new.
    pub(super) fn count_layout(&mut self, layout: &str, input: &str) -> bool {
        if let Some((.., count)) = self.layouts.iter_mut().find(|(known, ..)| known == layout) {
            *count += 1;
            return false;
        }
        self.layouts.push((layout.into(), input.into(), 1));
        true
    }
}
