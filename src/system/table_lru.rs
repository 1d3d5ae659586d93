//! Keeps tables in memory between the boards that use them, until their room is needed.
//!
//! The least recently used table goes first. Nothing else keeps an unused table alive, so evicting
//! one gives its memory back.

use std::{
    any::Any,
    fmt,
    sync::{Arc, Mutex},
};

use super::lock;

type Item = Arc<dyn Any + Send + Sync>;

/// The item that was used last is at the end.
#[derive(Default)]
pub(crate) struct TableLru(Mutex<Vec<Item>>);

impl TableLru {
    /// A file with a new goal on every row must not fill the machine just because it may.
    const MOST_ITEMS: usize = 256;

    /// Adds an item, or notes that it is used again.
    pub fn keep(&self, item: &Arc<impl Any + Send + Sync>) {
        let item: Item = Arc::clone(item) as _;
        let mut items = lock(&self.0);
        if let Some(place) = items.iter().rposition(|kept| Arc::ptr_eq(kept, &item)) {
            return items[place..].rotate_left(1);
        }
        items.push(item);
        let is_full = items.len() > Self::MOST_ITEMS;
        drop(items);
        if is_full {
            self.evict_one();
        }
    }

    /// The most recently used item of this type that passes the test.
    pub fn find<T: Any + Send + Sync>(&self, test: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let items = lock(&self.0);
        let found = (items.iter()).rfind(|item| item.downcast_ref().is_some_and(&test))?;
        Arc::clone(found).downcast().ok()
    }

    /// Forgets the items of this type that pass the test, even those in use.
    pub fn remove_if<T: Any>(&self, test: impl Fn(&T) -> bool) {
        lock(&self.0).retain(|item| !item.downcast_ref().is_some_and(&test));
    }

    /// Drops the item that has been unused for longest. Returns false if all are in use.
    pub(super) fn evict_one(&self) -> bool {
        let mut items = lock(&self.0);
        let unused = items.iter().position(|item| Arc::strong_count(item) == 1);
        unused.map(|place| items.remove(place)).is_some()
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl fmt::Debug for TableLru {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableLru").finish_non_exhaustive()
    }
}
