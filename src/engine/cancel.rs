//! Stops long work once nobody waits for it.
//!
//! Like the budget, the flag belongs to the thread, so that nothing has to pass it on.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Failure;

thread_local! {
    static CANCELLED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Puts the enclosing work's flag back, even after a panic.
struct Enclosing(Option<Arc<AtomicBool>>);

impl Drop for Enclosing {
    fn drop(&mut self) {
        CANCELLED.set(self.0.take());
    }
}

/// Does work on this thread in which the engine's loops over lines, steps and options end with
/// [`Failure::Cancelled`] once `cancelled` is set. One decision is never cut short.
pub fn cancellable<T>(cancelled: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    let _enclosing = Enclosing(CANCELLED.replace(Some(cancelled.clone())));
    work()
}

/// Fails once the work on this thread has been cancelled.
pub fn check_wanted() -> Result<(), Failure> {
    let is_set = |flag: &Arc<AtomicBool>| flag.load(Ordering::Relaxed);
    match CANCELLED.with_borrow(|flag| flag.as_ref().is_some_and(is_set)) {
        true => Err(Failure::Cancelled),
        false => Ok(()),
    }
}
