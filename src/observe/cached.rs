//! A read that many callers share.

use std::rc::Rc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

pub struct Cached<T>(Mutex<Option<(Instant, Rc<T>)>>);

impl<T> Default for Cached<T> {
    fn default() -> Cached<T> {
        Cached(Mutex::new(None))
    }
}

impl<T> Cached<T> {
    pub fn holds(&self, test: impl Fn(&T) -> bool) -> bool {
        self.0.try_lock().is_ok_and(|slot| slot.as_ref().is_some_and(|(_, value)| test(value)))
    }

    /// A value that was ready at most `max_age` before this call, or became ready while it waited.
    pub async fn get<E>(&self, max_age: Duration, read: impl Future<Output = Result<T, E>>) -> Result<Rc<T>, E> {
        let called = Instant::now();
        let mut slot = self.0.lock().await;
        let is_fresh = |ready: Instant| ready.checked_add(max_age).is_none_or(|until| until > called);
        if let Some((_, value)) = slot.as_ref().filter(|(ready, _)| is_fresh(*ready)) {
            return Ok(value.clone());
        }
        *slot = None;
        let value = Rc::new(read.await?);
        *slot = Some((Instant::now(), value.clone()));
        Ok(value)
    }
}
