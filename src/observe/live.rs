//! Reads the live collections of a SolrBackup, where it matters what a new backup of them would hold.

use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};

use crate::backup::{Live, MOST_BACKUPS_AHEAD, Observation, SolrSide};
use crate::cloud::SolrBackup;
use crate::repository::{LiveIndex, Point, Series};
use crate::solr::Solr;

/// A run is polled several times a second, and this asks every shard's leader.
const STAYS_FRESH: SignedDuration = SignedDuration::from_secs(15);

/// For a look that a write may rest on: also the collections that may soon lose a point.
pub async fn before_write(
    solr: &Solr,
    backup: &SolrBackup,
    side: &SolrSide,
    earlier: Option<&Live>,
    now: Timestamp,
) -> Live {
    let may_lose_a_point = |points: &[Point]| {
        !points.is_empty() && backup.max_points().is_some_and(|max| points.len() + MOST_BACKUPS_AHEAD > max as usize)
    };
    let names = collections_where(side, |points: &[Point]| lacks_sizes(points) || may_lose_a_point(points));
    let mut live = still_fresh(earlier, now);
    add_indexes(&mut live, solr, names).await;
    live
}

/// For any other look, before documents are known. It covers only the collections whose points Solr lists without
/// sizes, if there are any.
pub async fn for_sizes(solr: &Solr, side: &SolrSide, earlier: Option<&Live>, now: Timestamp) -> Option<Live> {
    let names = collections_where(side, lacks_sizes);
    if names.is_empty() && earlier.is_none() {
        return None;
    }
    let mut live = still_fresh(earlier, now);
    add_indexes(&mut live, solr, names).await;
    Some(live)
}

/// Once the points' documents are known. A collection whose newest point has shrunk may have been rolled back since.
pub async fn add_shrunken(solr: &Solr, observed: &mut Observation) {
    let Ok(side) = &mut observed.solr else { return };
    let has_shrunk = |points: &[Point]| {
        points.last().is_some_and(|newest| Series { points, live: None }.last_full_before(newest).is_some())
    };
    let names: Vec<String> = collections_where(side, has_shrunk).into_iter().cloned().collect();
    if !names.is_empty() {
        let live = side.live.get_or_insert_with(|| still_fresh(None, observed.began));
        add_indexes(live, solr, names.iter().collect()).await;
    }
}

/// A single point has no other to be compared with.
fn lacks_sizes(points: &[Point]) -> bool {
    points.len() > 1 && points.iter().any(|point| point.size_bytes.is_none())
}

/// The existing collections whose listed points pass the test.
fn collections_where(side: &SolrSide, test: impl Fn(&[Point]) -> bool) -> Vec<&String> {
    let passed = side.listings.iter().filter(|(_, listing)| listing.points().is_ok_and(&test));
    passed.map(|(name, _)| name).filter(|name| side.collections.binary_search(name).is_ok()).collect()
}

fn still_fresh(earlier: Option<&Live>, now: Timestamp) -> Live {
    match earlier {
        Some(live) if now.duration_since(live.seen) < STAYS_FRESH => live.clone(),
        _ => Live { seen: now, ..Live::default() },
    }
}

async fn add_indexes(live: &mut Live, solr: &Solr, names: Vec<&String>) {
    let index = async |name: &String| (name.clone(), solr.live_index(name).await);
    let unread = names.into_iter().filter(|name| !live.indexes.contains_key(*name));
    let read: Vec<(String, Option<LiveIndex>)> = join_all(unread.map(index)).await;
    live.indexes.extend(read);
}
