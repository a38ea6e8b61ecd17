//! When a job looks again: at once after a write, ever less often while it waits, and never so often that it burdens Solr.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

const FIRST_POLL: Duration = Duration::from_millis(100);
const SLOWEST_POLL: Duration = Duration::from_secs(5);
/// That makes 250 a second.
const TIME_PER_POLL: Duration = Duration::from_millis(4);
/// So much of that allowance can be saved up.
const BURST: Duration = Duration::from_secs(1);

/// Pauses that grow up to a bound.
pub struct Backoff {
    last: Duration,
    factor: f32,
}

impl Backoff {
    pub const OF_ONE_OBJECT: Backoff = Backoff { last: FIRST_POLL, factor: 1.25 };
    /// For work whose end someone waits for, and whose polls are cheap. It sees the end at most a twentieth late.
    pub const OF_RESTORES: Backoff = Backoff { last: FIRST_POLL, factor: 1.05 };
    /// 1 s, and then 5 s, as each look lists whole namespaces. Most suspicions are gone within one of the operator's
    /// 5 s polls.
    pub const OF_SURVEY: Backoff = Backoff { last: Duration::from_millis(125), factor: 8.0 };

    pub fn next_pause(&mut self) -> Duration {
        self.last = self.last.mul_f32(self.factor).min(SLOWEST_POLL);
        self.last
    }

    /// After the same step has been taken this many times before.
    pub fn after_step(repeats: u32) -> Duration {
        (FIRST_POLL * ((1 << repeats.min(8)) - 1)).min(SLOWEST_POLL)
    }

    /// A watch takes a new connection, which only a longer pause is worth.
    pub fn is_worth_a_watch(pause: Duration) -> bool {
        pause >= FIRST_POLL * 3
    }
}

/// The ceiling on questions about the requests that a Solr is working on. All jobs of a cloud share it.
#[derive(Default)]
pub struct Allowance(RefCell<BTreeMap<String, Instant>>);

impl Allowance {
    /// Gives the time from which this many more may be asked.
    pub fn spend(&self, cloud: String, polls: usize) -> Instant {
        let now = Instant::now();
        if polls == 0 {
            return now;
        }
        let mut by_cloud = self.0.borrow_mut();
        let spent_until = by_cloud.entry(cloud).or_insert(now);
        *spent_until = now.max(*spent_until) + TIME_PER_POLL * u32::try_from(polls).unwrap_or(u32::MAX);
        spent_until.checked_sub(BURST).unwrap_or(now)
    }
}
