//! What a look at a restore is for, which says what it must read.

use crate::cloud::{Alias, Origin, Scratch};
use crate::plan::words;

#[derive(Clone, Debug)]
pub enum Intent {
    /// What any trial has left in the cloud, and the collection that is to be tried next.
    BeforeTrial {
        next: Option<String>,
        /// The last look showed nothing of any trial. One that has begun since then shows by its record.
        was_clean: bool,
        /// The next trial cannot begin yet, as its point is still being read.
        awaits_checksums: bool,
    },
    Trial {
        collection: String,
        scratch: String,
    },
    /// The scratch collection has been judged, and is being removed.
    AfterTrial {
        scratch: String,
    },
    Restore {
        collection: String,
        into: String,
        alias: Option<String>,
        /// `None` if there is no such point as the user has asked for.
        origin: Option<Origin>,
        /// The verdict on the copy never changes, so it is not counted again.
        is_judged: bool,
    },
}

impl Intent {
    pub const BEFORE_ANY_TRIAL: Intent = Intent::BeforeTrial { next: None, was_clean: false, awaits_checksums: false };

    /// Solr refuses an id that it holds, so it allows one trial in a cloud, and one restore into a name, at a time.
    /// Where the new collection cannot say what it is restored from, the id does.
    pub fn async_id(&self, scratch: &Scratch, hides_origin: bool) -> String {
        match self {
            Intent::Restore { into, origin: Some(origin), .. } if hides_origin => {
                let digest = words::digest(&serde_json::json!(origin.properties()).to_string(), 4);
                format!("solrctl-restore-{into}-{digest}")
            }
            Intent::Restore { into, .. } => Intent::usual_id(into),
            _ => scratch.async_id.clone(),
        }
    }

    /// That of a restore to keep, from Solr 9.5.
    pub fn usual_id(into: &str) -> String {
        format!("solrctl-restore-{into}")
    }

    /// The collections to describe, should they exist. Before a trial there are also all that look like scratch.
    pub fn collections(&self) -> Vec<&str> {
        match self {
            Intent::BeforeTrial { next, .. } => next.iter().map(String::as_str).collect(),
            Intent::Trial { scratch, .. } | Intent::AfterTrial { scratch } => vec![scratch],
            Intent::Restore { into, alias, .. } => [into].into_iter().chain(alias).map(String::as_str).collect(),
        }
    }

    /// Each of a thousand restores would otherwise keep all of a cloud's aliases.
    pub fn concerns_alias(&self, name: &str, details: &Alias) -> bool {
        let Intent::Restore { collection, into, alias, .. } = self else { return true };
        [collection, into].into_iter().chain(alias).any(|own| own == name || details.holds(own))
    }

    /// The collection whose points are listed anew: trials can take hours, and a run meanwhile evicts points.
    pub fn on_trial(&self) -> Option<&str> {
        match self {
            Intent::BeforeTrial { next, .. } => next.as_deref(),
            Intent::Trial { collection, .. } => Some(collection),
            Intent::AfterTrial { .. } | Intent::Restore { .. } => None,
        }
    }

    pub fn is_judged_restore(&self) -> bool {
        matches!(self, Intent::Restore { is_judged: true, .. })
    }

    /// Those to count: the collection that the restore makes, and the one that was backed up.
    pub fn copy_and_original(&self) -> Option<(&str, &str)> {
        match self {
            Intent::Restore { is_judged: true, .. } => None,
            Intent::Trial { collection, scratch: copy } | Intent::Restore { collection, into: copy, .. } => {
                Some((copy, collection))
            }
            Intent::BeforeTrial { .. } | Intent::AfterTrial { .. } => None,
        }
    }
}
