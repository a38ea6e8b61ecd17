//! One look at the Solr that a restore goes into, and how long it has stayed as it is.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::backup::{self, SolrBackup};
use crate::facts::{Collection, Contents, Operator, Record, Scratch, Steady};
use crate::plan::{Failure, ObjectRef};

/// What to look at.
#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    /// With the scratch collection and the live one, while a point is on trial.
    Trial(Option<(&'a str, &'a str)>),
    Restore {
        collection: &'a str,
        into: &'a str,
    },
}

impl<'a> Aim<'a> {
    /// Named after the collection that it makes, so that Solr allows one restore into it at a time.
    pub fn async_id(self, scratch: &Scratch) -> String {
        match self {
            Aim::Trial(_) => scratch.async_id.clone(),
            Aim::Restore { into, .. } => format!("solrctl-restore-{into}"),
        }
    }

    /// The collection that the restore makes, and the one that was backed up.
    pub fn copy_and_original(self) -> Option<(&'a str, &'a str)> {
        match self {
            Aim::Trial(pair) => pair,
            Aim::Restore { collection, into } => Some((into, collection)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Look {
    pub began: Timestamp,
    /// The SolrBackup and its points, as the command first saw them.
    pub source: Rc<backup::Look>,
    /// The SolrBackup as it is now.
    pub basis: ObjectRef,
    /// The cloud's SolrBackups that take every collection that there is, and so a restored one too.
    pub sweepers: Vec<SolrBackup>,
    pub operator: Operator,
    pub ground: Result<Ground, Failure>,
    /// Only once the restore has made its collection and is no longer in flight.
    pub count: Option<Count>,
    pub steady: Option<Steady<Gist>>,
}

/// Snapshot files hold this as it serializes, so a field may be added, with a default, and never renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ground {
    pub async_id: String,
    pub record: Record,
    pub aliases: Vec<String>,
    /// Those that exist of the ones aimed at: the restore's target, or all that are named like scratch.
    pub collections: BTreeMap<String, Collection>,
    /// Those of trials. `None` if they may not be listed, or do not matter.
    pub configsets: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Count {
    /// `None` while a shard is not active.
    pub copy: Result<Option<Contents>, Failure>,
    /// `None` if the original is gone or does not answer.
    pub original: Option<u64>,
}

impl Count {
    /// Just after a restore, a query can find nothing in shards that hold documents.
    pub fn answer(&self) -> Option<&Contents> {
        let contents = self.copy.as_ref().ok()?.as_ref()?;
        (contents.documents > 0 || contents.shards.iter().all(|shard| shard.documents == 0)).then_some(contents)
    }
}

/// The record's state, the collections, and how many shards are blank once the copy answers.
type Gist = (&'static str, Vec<String>, Option<usize>);

impl Look {
    /// Makes this the look after `earlier`.
    pub fn following(mut self, earlier: Option<&Look>, ended: Timestamp) -> Look {
        let blank = |contents: &Contents| contents.shards.iter().filter(|shard| shard.is_blank).count();
        self.steady = self.ground.as_ref().ok().map(|ground| {
            let names = ground.collections.keys().cloned().collect();
            let gist = (ground.record.state(), names, self.count.as_ref().and_then(Count::answer).map(blank));
            Steady::after(earlier.and_then(|earlier| earlier.steady.as_ref()), gist, ended)
        });
        self
    }

    /// `None` once all of it has looked the same for `pause`.
    pub fn unconfirmed_until(&self, pause: SignedDuration) -> Option<Timestamp> {
        self.steady.as_ref().map_or(Some(self.began), |steady| steady.unconfirmed_until(self.began, pause))
    }

    /// Those whose run is open, or due within `margin`.
    pub fn busy_sweepers(&self, margin: SignedDuration) -> impl Iterator<Item = &SolrBackup> {
        self.sweepers
            .iter()
            .filter(move |backup| !backup.status.run.finished || backup.is_due_within(margin, self.began))
    }
}
