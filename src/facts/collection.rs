//! What Solr knows of a collection that a restore has made.

use serde::{Deserialize, Serialize};

/// The answer to CLUSTERSTATUS.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collection {
    pub configset: String,
    /// What solrctl restored it from, as its replicas say, or before Solr 9.5 it itself.
    pub origin: Option<Origin>,
    /// Solr 8's `withCollection`: whatever is restored from it adds replicas to that other collection.
    #[serde(default)]
    pub tied_to: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alias {
    /// Separated by commas.
    pub collections: String,
    pub is_routed: bool,
}

/// What a restore needed, and a backup does not hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lack {
    Property(String),
    TrustedConfigset,
    RoomOnNodes,
    OtherCollection,
}

/// A restore point. Solr's record of a restore names none, so the restore writes it on each replica.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub backup: String,
    pub point: i64,
}

impl Origin {
    pub const PROPERTY: &str = "property.solrctl.origin";

    pub fn parse(value: &str) -> Option<Origin> {
        let (backup, point) = value.rsplit_once('/')?;
        Some(Origin { backup: backup.to_owned(), point: point.parse().ok()? })
    }

    pub fn value(&self) -> String {
        format!("{}/{}", self.backup, self.point)
    }
}

/// What a collection that answers queries holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    pub documents: u64,
    pub shards: Vec<ShardIndex>,
}

/// The index of a shard's leader, as COLSTATUS describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardIndex {
    pub name: String,
    /// It still has the empty commit that a new core starts with.
    pub is_blank: bool,
    pub documents: u64,
    pub segments: u64,
    /// Of its segments, without the commit's own file.
    pub bytes: u64,
}

impl Contents {
    /// The query found less than the shards hold, as it can just after a restore, or with a handler that filters.
    pub fn is_short(&self) -> bool {
        self.documents < self.total(|shard| shard.documents)
    }

    pub fn total(&self, part: fn(&ShardIndex) -> u64) -> u64 {
        self.shards.iter().map(part).fold(0, u64::saturating_add)
    }
}
