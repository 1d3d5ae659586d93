//! Which table serves a pattern. Patterns that are mirror images need only one between them:
//!
//! ```text
//! . . . a a      . . . . .
//! . . . a a      . . . . .
//! . . . a a      . . . . .      the table of a serves b, if it is read with the board turned
//! . . . . .      b b b . .
//! . . . . .      b b b . .
//! ```

use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock},
};

use super::{Cache, Pattern, cache::is_worth_caching};
use crate::{board::Symmetry, system::lock};

/// By a pattern's canonical form, the pattern whose table is used.
type ByForm = HashMap<Pattern, Pattern>;

#[derive(Default)]
pub(super) struct StandIns {
    /// The cache is listed only once, so that no board's search depends on what another has built.
    cached: OnceLock<ByForm>,
    chosen: Mutex<ByForm>,
}

impl StandIns {
    fn cached(&self, cache: &Cache) -> &ByForm {
        self.cached.get_or_init(|| {
            let tables = cache.list().unwrap_or_default().into_iter().rev();
            let patterns = tables.filter_map(|table| Pattern::named(&table.name));
            patterns.map(|it| (it.canonical(), it)).collect()
        })
    }

    /// Whether a table for `pattern` was in the cache before this process built any.
    pub fn was_cached(&self, pattern: Pattern, cache: &Cache) -> bool {
        self.cached(cache).contains_key(&pattern.canonical())
    }

    /// A cached pattern if one serves, and else the first that was asked for.
    pub fn get(&self, pattern: Pattern, cache: &Cache) -> (Pattern, Symmetry) {
        let form = pattern.canonical();
        let cached = is_worth_caching(pattern).then(|| self.cached(cache).get(&form));
        let first_choice = cached.flatten().copied().unwrap_or(pattern);
        let stand_in = *lock(&self.chosen).entry(form).or_insert(first_choice);
        let turn = pattern.turn_into(stand_in).expect("they have one form");
        (stand_in, turn)
    }
}
