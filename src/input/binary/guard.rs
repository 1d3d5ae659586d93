//! Turns the panics of other people's parsers, which a damaged file can cause, into errors.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use anyhow::{Result, bail};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

pub fn without_panics<R>(read: impl FnOnce() -> Result<R>) -> Result<R> {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                usual(info);
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    result.unwrap_or_else(|_| bail!("it is damaged, or uses a feature that is not supported"))
}
