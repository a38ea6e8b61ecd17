//! Judges what a restore made. Solr says `completed` even when it could not restore a single shard.

use jiff::SignedDuration;

use super::{Count, Observation, RestoreTarget};
use crate::facts::{Contents, Lack, Point, Record, ShardIndex};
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

    /// `None` until a second look agrees that it is over. `made` says that the restore's own collection is there, and
    /// `patience` how long that may take to answer.
    pub fn judge(
        observed: &Observation,
        (collection, id): (&str, i64),
        made: bool,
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
                let (ending, flaw, cause) =
                    match (flaw(contents, point, count.original_shards.as_deref()), damage, original) {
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

/// A shard that Solr could not restore stays blank, but so does one that never had a document. Sizes tell them apart.
/// Solr 8 lists none, so there the live shard is the only witness.
fn flaw(contents: &Contents, point: Option<&Point>, live: Option<&[ShardIndex]>) -> Option<(Ending, String)> {
    let shards = contents.shards.len() as u64;
    let blank = words::list(contents.shards.iter().filter(|shard| shard.is_blank).map(|shard| &shard.name));
    let Some(point) = point else {
        return (!blank.is_empty()).then(|| (Ending::Unchecked, format!("{EVICTED}, and {blank} came back empty")));
    };
    if let Some(listed) = point.shards.filter(|listed| *listed > shards) {
        return Some((Ending::Failed, format!("only {shards} of its {listed} shards came back")));
    }
    let (bytes, segments) = (contents.total(|shard| shard.bytes), contents.total(|shard| shard.segments));
    let slack = (shards * SLACK_PER_SHARD).saturating_add(segments.saturating_mul(SLACK_PER_SEGMENT));
    match (point.index_files, point.size_bytes) {
        // An empty shard has one file, its commit.
        (Some(files), Some(size)) if segments == 0 && files > shards => {
            Some((Ending::Failed, format!("it came back empty, and the point holds {} of index", words::size(size))))
        }
        (_, Some(size)) if !blank.is_empty() && size > bytes.saturating_add(slack) => {
            Some((Ending::Failed, format!("{blank} came back empty, and {} is missing", words::size(size - bytes))))
        }
        (_, None) if !blank.is_empty() => {
            let is_blank_live = |name: &String| Some(live?.iter().find(|it| it.name == *name)?.is_blank);
            let witnesses: Vec<Option<bool>> =
                contents.shards.iter().filter(|it| it.is_blank).map(|it| is_blank_live(&it.name)).collect();
            if witnesses.contains(&Some(false)) {
                Some((Ending::Failed, format!("{blank} came back empty, and holds data in the live collection")))
            } else {
                // A live collection that is all blank may be one that was made anew after the loss.
                (witnesses.contains(&None) || witnesses.len() == contents.shards.len()).then(|| {
                    (Ending::Unchecked, format!("{blank} came back empty, and the point's size is not listed"))
                })
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::{Ending::*, *};

    fn ending(files: u64, size: Option<u64>, restored_bytes: &[u64]) -> Ending {
        let point =
            json!({"id": 0, "startTime": "2026-01-01T00:00:00Z", "indexFiles": files, "sizeBytes": size, "shards": 2});
        let shard = |bytes: &u64| {
            let segments = u64::from(*bytes > 0);
            ShardIndex { name: "s".into(), is_blank: *bytes == 0, documents: segments, segments, bytes: *bytes }
        };
        let contents = Contents { documents: 1, shards: restored_bytes.iter().map(shard).collect() };
        flaw(&contents, Some(&from_value(point).unwrap()), None).map_or(Restored, |(ending, _)| ending)
    }

    #[test]
    fn a_blank_shard_fails_only_when_the_point_had_more() {
        assert_eq!(ending(26, Some(8389), &[4058, 3900]), Restored);
        assert_eq!(ending(26, Some(8389), &[4058, 0]), Failed);
        assert_eq!(ending(26, Some(8389), &[0, 0]), Failed);
        assert_eq!(ending(26, Some(8389), &[8000]), Failed);
        assert_eq!(ending(14, Some(5243), &[4500, 0]), Restored);
        assert_eq!(ending(2, Some(0), &[0, 0]), Restored);
        assert_eq!(ending(26, None, &[4058, 0]), Unchecked);
    }
}
