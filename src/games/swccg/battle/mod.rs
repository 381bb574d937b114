//! A battle's sums and debts.

mod debts;
mod destiny;
mod immunity;
mod many_ways;
mod payments;
mod sheet;
mod totals;
mod ways;

pub use payments::ways_to_pay;
pub use sheet::battle_sheets;
pub use totals::Standing;
