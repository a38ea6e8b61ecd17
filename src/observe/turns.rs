//! Bounds how many clouds are being asked at once, and with that the connections.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore};

use crate::solr::MAX_CONNECTIONS;

pub type Turn = OnceCell<Option<OwnedSemaphorePermit>>;

pub struct Turns {
    free: Arc<Semaphore>,
    by_cloud: RefCell<BTreeMap<String, Weak<Turn>>>,
}

impl Default for Turns {
    fn default() -> Turns {
        Turns { free: Arc::new(Semaphore::new(MAX_CONNECTIONS / 2)), by_cloud: RefCell::default() }
    }
}

impl Turns {
    /// All who ask one cloud share its turn, so a cloud that hangs is waited for once. It ends when the last lets go.
    pub async fn take(&self, cloud: &str) -> Rc<Turn> {
        let turn: Rc<Turn> = self.by_cloud.borrow().get(cloud).and_then(Weak::upgrade).unwrap_or_default();
        self.by_cloud.borrow_mut().insert(cloud.to_owned(), Rc::downgrade(&turn));
        turn.get_or_init(async || self.free.clone().acquire_owned().await.ok()).await;
        turn
    }
}
