//! What Solr knows of an async request and of a backup's restore points.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// The answer to REQUESTSTATUS.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(tag = "state", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Record {
    NotFound,
    Submitted,
    Running,
    /// Only an incremental backup's record names its collection and start.
    Completed {
        collection: Option<String>,
        began: Option<Timestamp>,
    },
    /// A failed record has no date that can be trusted.
    Failed {
        cause: String,
    },
}

impl Record {
    /// Solr's own word for it.
    pub fn state(&self) -> &'static str {
        self.into()
    }

    /// For a person, to whom `notfound` reads as a missing backup.
    pub fn in_words(state: &str) -> &str {
        if state == Record::NotFound.state() { "no request" } else { state }
    }

    pub fn in_flight(&self) -> bool {
        matches!(self, Record::Submitted | Record::Running)
    }

    /// How many there are, if any is in flight.
    pub fn polls(records: &BTreeMap<String, Record>) -> usize {
        if records.values().any(Record::in_flight) { records.len() } else { 0 }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self, Record::Completed { .. } | Record::Failed { .. })
    }

    pub fn began(&self) -> Option<Timestamp> {
        if let Record::Completed { began, .. } = self { *began } else { None }
    }

    pub fn cause(&self) -> Option<&str> {
        if let Record::Failed { cause } = self { Some(cause) } else { None }
    }
}

/// A complete backup in the repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub id: i64,
    pub start_time: Timestamp,
    pub end_time: Option<Timestamp>,
    /// Of its whole index, though files may be shared with other points.
    pub size_bytes: Option<u64>,
    pub index_files: Option<u64>,
    pub shards: Option<u64>,
    /// The alias that it was made through, which the operator never does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
}

/// The answer to LISTBACKUP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Listing {
    /// Oldest first.
    Points(Vec<Point>),
    NoSuchLocation(String),
    NoSuchRepository(String),
    Unreadable(String),
}

impl Listing {
    /// The points, or Solr's reason for not listing them.
    pub fn points(&self) -> Result<&[Point], &str> {
        match self {
            Listing::Points(points) => Ok(points),
            Listing::NoSuchLocation(why) | Listing::NoSuchRepository(why) | Listing::Unreadable(why) => Err(why),
        }
    }
}
