//! Reads the Solr that restores go into: their requests first, then the collections, then what those hold.

use std::collections::BTreeMap;

use futures::future::{join_all, try_join_all};
use itertools::Itertools;

use super::Observer;
use crate::backup;
use crate::cloud::{Alias, Collection, Disks, Record, Scratch, SolrCloud};
use crate::plan::{Failure, Result};
use crate::repository::Listing;
use crate::restore::{Count, Intent, RestoreTarget, Source};
use crate::solr::{Solr, reply};

/// What Solr has said of one restore in one look.
pub(super) struct InSolr {
    pub target: RestoreTarget,
    pub count: Option<Count>,
    /// Of the collection on trial.
    pub listing: Option<(String, Listing)>,
}

/// One restore, and Solr's record of it.
struct Request<'a> {
    intent: &'a Intent,
    async_id: String,
    record: Record,
}

/// What one look has read for all its restores.
struct Common {
    scratch: Scratch,
    hides_origin: bool,
    aliases: BTreeMap<String, Alias>,
    collections: BTreeMap<String, Collection>,
}

impl Observer {
    pub async fn restore_targets(&self, backups: &[backup::Observation]) -> BTreeMap<String, Result<RestoreTarget>> {
        let clouds =
            backups.iter().filter(|observed| observed.solr.is_ok()).filter_map(|observed| observed.cloud.as_deref());
        let clouds: BTreeMap<String, &SolrCloud> = clouds.map(|cloud| (cloud.title(), cloud)).collect();
        let one = async |(title, cloud): (String, &SolrCloud)| {
            let targets = self.targets(cloud, &[&Intent::BEFORE_ANY_TRIAL], None).await;
            (title, targets.and_then(|mut targets| targets.pop().ok_or_else(Failure::interrupted)))
        };
        join_all(clouds.into_iter().map(one)).await.into_iter().collect()
    }

    /// One for each intent, and the disks if a restore may be submitted next. `listed` are the cloud's collections, if
    /// they have just been listed.
    pub(super) async fn restores_in_solr(
        &self,
        source: &Source,
        intents: &[&Intent],
        listed: Option<&[String]>,
    ) -> Result<(Vec<InSolr>, Disks)> {
        let cloud = source.reachable_cloud()?;
        let targets = self.targets(&cloud, intents, listed).await?;
        let solr = self.solr(&cloud).await?;
        let one = async |(intent, target): (&&Intent, RestoreTarget)| {
            let count = count(&solr, &target, intent).await;
            let listing = match intent.on_trial().and_then(|collection| source.request(collection)) {
                Some(of) if !target.record.in_flight() => Some((of.collection.clone(), solr.listing(&of).await?)),
                _ => None,
            };
            Ok::<_, Failure>(InSolr { target, count, listing })
        };
        let each = try_join_all(intents.iter().zip(targets).map(one)).await?;
        let may_submit = |(intent, it): (&&Intent, &InSolr)| {
            it.target.record == Record::NotFound && it.count.is_none() && !intent.is_judged_restore()
        };
        let disks = if intents.iter().zip(&each).any(may_submit) { self.disks(&cloud).await } else { Disks::new() };
        Ok((each, disks))
    }

    /// The records come first, so that a finished one is never seen beside collections from before it.
    async fn targets(
        &self,
        cloud: &SolrCloud,
        intents: &[&Intent],
        listed: Option<&[String]>,
    ) -> Result<Vec<RestoreTarget>> {
        let _turn = self.cache.turns.take(&cloud.metadata.path()).await;
        let solr = self.solr(cloud).await?;
        let scratch = Scratch::of(cloud);
        let hides_origin = intents.iter().any(|it| matches!(it, Intent::Restore { .. })) && solr.hides_origin().await?;
        let read = async |intent| {
            let async_id = Intent::async_id(intent, &scratch, hides_origin);
            Ok::<_, Failure>(Request { intent, record: solr.record(&async_id).await?, async_id })
        };
        let requests: Vec<Request> = try_join_all(intents.iter().copied().map(read)).await?;

        let aliases = solr.aliases().await?;
        let searches = requests.iter().any(Request::searches);
        let listed_now = if searches && listed.is_none() { Some(solr.collections().await?) } else { None };
        let listed = listed.or(listed_now.as_deref());
        let found = listed.into_iter().flatten().map(String::as_str).filter(|name| searches && scratch.resembles(name));
        let names: Vec<&str> = intents.iter().flat_map(|intent| intent.collections()).chain(found).unique().collect();
        let collections = solr.describe(&names, &aliases, listed).await?;
        let common = Common { scratch, hides_origin, aliases, collections };
        try_join_all(requests.into_iter().map(|request| request.target(&common, &solr))).await
    }
}

impl Request<'_> {
    /// Whether it looks for whatever a trial has left.
    fn searches(&self) -> bool {
        matches!(self.intent, Intent::BeforeTrial { was_clean, .. } if !was_clean || self.record != Record::NotFound)
    }

    async fn target(self, common: &Common, solr: &Solr) -> Result<RestoreTarget> {
        let (searches, scratch) = (self.searches(), &common.scratch);
        let Request { intent, async_id, record } = self;
        let named = intent.collections();
        let collections =
            those_of(&common.collections, |name, _| named.contains(&name) || (searches && scratch.resembles(name)));
        // A trial's configset matters only once its collection is gone, and a cloud can have thousands.
        let has_scratch = collections.iter().any(|(name, collection)| scratch.owns(name, collection));
        let may_have_remains = searches || matches!(intent, Intent::Trial { .. } | Intent::AfterTrial { .. });
        let needs_configsets = may_have_remains && !has_scratch && !record.in_flight();
        let mut configsets = if needs_configsets { solr.configsets().await? } else { None };
        configsets.iter_mut().for_each(|all| all.retain(|name| scratch.owns_configset(name)));
        Ok(RestoreTarget {
            lack: record.cause().and_then(reply::lack),
            blames_point: record.cause().is_some_and(reply::blames_point),
            next_trial: if let Intent::BeforeTrial { next, .. } = intent { next.clone() } else { None },
            async_id,
            record,
            collections,
            aliases: those_of(&common.aliases, |name, alias| intent.concerns_alias(name, alias)),
            configsets,
            hides_origin: common.hides_origin,
        })
    }
}

fn those_of<T: Clone>(all: &BTreeMap<String, T>, is_wanted: impl Fn(&str, &T) -> bool) -> BTreeMap<String, T> {
    all.iter().filter(|(name, it)| is_wanted(name, it)).map(|(name, it)| (name.clone(), it.clone())).collect()
}

async fn count(solr: &Solr, target: &RestoreTarget, intent: &Intent) -> Option<Count> {
    let (name, original) = intent.copy_and_original()?;
    let is_restored =
        target.collections.get(name)?.origin.is_some() || target.hides_origin || name.starts_with(Scratch::PREFIX);
    if target.record.in_flight() || !is_restored {
        return None;
    }
    // A restore under the original's own name has nothing to be set beside.
    let original = Some(original).filter(|original| *original != name);
    let (copy, counted) = futures::join!(solr.contents(name), async { solr.documents(original?).await.ok() });
    // None in the shards that answer says nothing of the others.
    let documents = counted.filter(|it| it.is_whole || it.documents > 0).map(|it| it.documents);
    let mut count = Count { copy, original: documents, is_original_silent: false };
    if let (Some(original), None, Some(0)) = (original, documents, count.answer().map(|it| it.documents)) {
        count.is_original_silent = !solr.collections().await.is_ok_and(|all| all.iter().all(|it| it != original));
    }
    Some(count)
}
