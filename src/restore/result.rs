//! Judges what a restore made. Solr says `completed` even when it could not restore a single shard.

use itertools::Itertools;
use jiff::SignedDuration;

use super::{Count, Observation, RestoreTarget};
use crate::facts::{Contents, Lack, Point, Record};
use crate::plan::{Rules, words};

/// What a listed size may hold beyond the segments: rounding and a commit's file for each shard, which grows with each
/// segment. The smallest segment is larger.
const SLACK_PER_SHARD: u64 = 1024;
const SLACK_PER_SEGMENT: u64 = 256;
const EVICTED: &str = "the point is no longer listed";

#[apply(report)]
pub struct Restored {
    pub point: i64,
    pub ending: Ending,
    /// `None`: it made no collection that answers.
    pub documents: Option<u64>,
    /// Of the collection that was backed up. `None`: that is gone, or does not answer.
    pub live_documents: Option<u64>,
    pub cause: Option<String>,
    /// Solr has decoded all of the copy, for `--read-data`.
    pub data_read: bool,
    #[serde(skip)]
    pub flaw: Flaw,
}

/// What kind of remedy a restore that did not pass needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Flaw {
    /// The cause says it all.
    #[default]
    Other,
    /// Files of the point are missing or corrupt.
    Damage,
    /// The point is sound, and holds none of the documents that are live.
    Empty,
    Lack(Lack),
}

#[apply(term)]
pub enum Ending {
    Restored,
    Failed,
    /// It is not known whether the point restores.
    Unchecked,
}

impl Restored {
    pub fn without_count(point: i64, ending: Ending, cause: &str) -> Restored {
        let cause = Some(cause.to_owned());
        Restored { point, ending, documents: None, live_documents: None, cause, data_read: false, flaw: Flaw::Other }
    }

    /// `None` until a second look agrees that it is over. `made` says that the restore's own collection is there,
    /// `is_fresh` that no earlier run has judged it, and `patience` how long that may take to answer.
    pub fn judge(
        observed: &Observation,
        (collection, id): (&str, i64),
        made: bool,
        is_fresh: bool,
        patience: SignedDuration,
        rules: &Rules,
    ) -> Option<Restored> {
        let RestoreTarget { record, lack, .. } = observed.target.as_ref().ok()?;
        let is_short = observed.count.as_ref().and_then(Count::answer).is_some_and(Contents::is_short);
        if record.in_flight() || observed.unconfirmed_until(rules.pause(is_short)).is_some() {
            return None;
        }
        let point = observed.source.point(collection, id);
        let without_count = |ending: Ending, cause: &str| Some(Restored::without_count(id, ending, cause));
        let unchecked = |cause: &str| without_count(Ending::Unchecked, cause);
        if let Record::Failed { cause } = record {
            return match (lack, point) {
                (Some(lack), _) => unchecked(&format!("it could not be tried: {cause}"))
                    .map(|untried| Restored { flaw: Flaw::Lack(lack.clone()), ..untried }),
                (None, None) => unchecked(&format!("{EVICTED}, and Solr failed it: {cause}")),
                (None, Some(_)) => without_count(Ending::Failed, &format!("Solr failed it: {cause}")),
            };
        }
        let Some(count @ Count { copy, original, damage, .. }) = observed.count.as_ref().filter(|_| made) else {
            return unchecked("something else has deleted or replaced the restored collection");
        };
        match (count.answer(), copy) {
            (Some(contents), _) => {
                let damaged = |cause: String| (Ending::Failed, Flaw::Damage, Some(cause));
                let in_doubt = |cause: &str| (Ending::Unchecked, Flaw::Other, Some(cause.to_owned()));
                let (ending, flaw, cause) = match (flaw(contents, point, is_fresh), damage, original) {
                    (Some((Ending::Failed, cause)), ..) => damaged(cause),
                    (_, Some(Ok(Some(error))), _) => damaged(format!("Solr cannot read the copy: {error}")),
                    (_, _, Some(live @ 1..)) if contents.documents == 0 => {
                        let cause = format!("it holds no document, and the live collection has {live}");
                        (Ending::Failed, Flaw::Empty, Some(cause))
                    }
                    (Some((ending, cause)), ..) => (ending, Flaw::Other, Some(cause)),
                    (_, Some(Err(failure)), _) => in_doubt(&failure.message),
                    _ if count.is_original_silent => {
                        in_doubt("it holds no document, and the live collection did not answer")
                    }
                    _ => (Ending::Restored, Flaw::Other, None),
                };
                let (documents, data_read) = (Some(contents.documents), *damage == Some(Ok(None)));
                Some(Restored { point: id, ending, documents, live_documents: *original, cause, data_read, flaw })
            }
            (None, Err(failure)) if !failure.passing => unchecked(&failure.message),
            (None, _) if observed.unconfirmed_until(patience).is_some() => None,
            (None, Err(failure)) => unchecked(&failure.message),
            (None, Ok(_)) => unchecked("the restored collection has not answered a query with its documents"),
        }
    }

    /// Without the cause, which its finding has.
    pub fn verdict(&self) -> String {
        let documents =
            self.documents.map(|count| words::count(usize::try_from(count).unwrap_or(usize::MAX), "document"));
        let live = words::optional("; the original has ", self.live_documents);
        match (self.ending, documents) {
            (Ending::Restored, Some(documents)) => format!("restored {documents}{live}"),
            (Ending::Failed, Some(documents)) => format!("failed: {documents}{live}"),
            (Ending::Failed, None) => "failed".to_owned(),
            _ => "not checked".to_owned(),
        }
    }
}

/// A shard that Solr could not restore stays blank, but so does one that never had a document. Only the second is on a
/// restore's directory, until another replica comes to lead it. Later there is only the listed size to go by, and a
/// busy Solr counts some shards twice in that.
fn flaw(contents: &Contents, point: Option<&Point>, is_fresh: bool) -> Option<(Ending, String)> {
    let shards = contents.shards.len() as u64;
    if let Some(listed) = point.and_then(|it| it.shards).filter(|listed| *listed > shards) {
        return Some((Ending::Failed, format!("only {shards} of its {listed} shards came back")));
    }
    let (bytes, segments) = (contents.total(|shard| shard.bytes), contents.total(|shard| shard.segments));
    let (files, size) = (point.and_then(|it| it.index_files), point.and_then(|it| it.size_bytes));
    let unproven = contents.shards.iter().filter(|shard| shard.is_restored != Some(true)).collect_vec();
    // An empty shard has one file, its commit.
    if let Some(size) = size.filter(|_| !unproven.is_empty() && segments == 0 && files > Some(2 * shards)) {
        return Some((
            Ending::Failed,
            format!("it came back empty, and the point holds {} of index", words::size(size)),
        ));
    }
    let blank = unproven.iter().filter(|shard| shard.is_blank);
    let names = words::list_any(blank.clone().map(|shard| &shard.name))?;
    let slack = (shards * SLACK_PER_SHARD).saturating_add(segments.saturating_mul(SLACK_PER_SEGMENT));
    let (ending, evidence) = match size {
        _ if point.is_none() => (Ending::Unchecked, EVICTED),
        _ if is_fresh && blank.clone().any(|shard| shard.is_restored.is_some()) => {
            (Ending::Failed, "Solr did not restore it")
        }
        Some(size) if size <= bytes.saturating_add(slack) => return None,
        Some(size) if size / 2 > bytes.saturating_add(slack) => (Ending::Failed, "most of the point is missing"),
        _ => (Ending::Unchecked, "may hold data in the point"),
    };
    Some((ending, format!("{names} came back empty, and {evidence}")))
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::{Ending::*, *};
    use crate::facts::ShardIndex;

    /// A shard's bytes, and whether it is on a restore's directory.
    type Shard = (u64, Option<bool>);
    const FULL: Shard = (2900, Some(true));
    const EMPTY: Shard = (0, Some(true));
    const LOST: Shard = (0, Some(false));

    /// Just after the restore, and when it is run again.
    fn endings(files: u64, size: Option<u64>, copy: &[Shard]) -> [Ending; 2] {
        let point =
            json!({"id": 0, "startTime": "2026-01-01T00:00:00Z", "indexFiles": files, "sizeBytes": size, "shards": 2});
        let shard = |&(bytes, is_restored): &Shard| {
            let segments = u64::from(bytes > 0);
            ShardIndex { name: "s".into(), is_blank: bytes == 0, is_restored, documents: segments, segments, bytes }
        };
        let (point, contents) =
            (from_value(point).unwrap(), Contents { documents: 1, shards: copy.iter().map(shard).collect() });
        [true, false].map(|is_fresh| flaw(&contents, Some(&point), is_fresh).map_or(Restored, |(ending, _)| ending))
    }

    #[test]
    fn a_shard_that_was_not_restored_fails_and_later_only_by_size() {
        assert_eq!(endings(26, Some(6291), &[FULL, FULL]), [Restored; 2]);
        assert_eq!(endings(26, Some(6291), &[FULL]), [Failed; 2]);
        assert_eq!(endings(26, Some(20_000), &[FULL, LOST]), [Failed; 2]);
        assert_eq!(endings(5, Some(1049), &[LOST, LOST]), [Failed; 2]);
        assert_eq!(endings(27, Some(6291), &[FULL, LOST]), [Failed, Unchecked]);
        assert_eq!(endings(0, None, &[FULL, LOST]), [Failed, Unchecked]);
        assert_eq!(endings(14, Some(3146), &[FULL, LOST]), [Failed, Restored]);
        assert_eq!(endings(4, Some(0), &[LOST, LOST]), [Failed, Restored]);
    }

    /// Solr 9.10.1 listed all these figures for the same two collections, under load. Solr 8 lists none.
    #[test]
    fn an_empty_shard_passes_though_solr_counts_a_shard_twice() {
        for (files, size) in [(14, Some(3146)), (15, Some(3146)), (27, Some(6291)), (0, None)] {
            assert_eq!(endings(files, size, &[FULL, EMPTY]), [Restored; 2]);
        }
        for files in [2, 3, 4] {
            assert_eq!(endings(files, Some(0), &[EMPTY, EMPTY]), [Restored; 2]);
        }
    }

    #[test]
    fn a_directory_that_is_not_named_proves_no_damage() {
        assert_eq!(endings(14, Some(3146), &[(2900, None), (0, None)]), [Restored; 2]);
        assert_eq!(endings(27, Some(6291), &[(2900, None), (0, None)]), [Unchecked; 2]);
    }
}
