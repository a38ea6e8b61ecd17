//! Looks at the Solr that a restore goes into: its request first, then the collections, then what they hold.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::join_all;

use super::{Observer, RECENT};
use crate::backup;
use crate::cloud::{Disks, Operator, Pod, Record, Scratch, SolrCloud, StatefulSet, Turnover};
use crate::plan::{Failure, ObjectRef, Result};
use crate::repository::Listing;
use crate::restore::{Count, Intent, Neighbour, Observation, Proof, RestoreTarget, Source};
use crate::solr::{Solr, reply};

/// What Solr has said in one look.
struct InSolr {
    target: RestoreTarget,
    count: Option<Count>,
    disks: Disks,
    /// Of the collection on trial.
    listing: Option<(String, Listing)>,
}

/// What Kubernetes has said in one look.
struct Around {
    /// The source's object as it is now.
    basis: ObjectRef,
    neighbours: Vec<Rc<Neighbour>>,
}

impl Observer {
    /// No write rests on a first look, so it takes what the command has already read. What could not be read is in the
    /// look, so that one backup's trouble does not stop another's trial.
    pub async fn observe_restore(&self, source: Rc<Source>, intent: &Intent) -> Observation {
        let mut observed = Observation {
            began: self.clock.now(),
            basis: source.object(),
            neighbours: Vec::new(),
            has_listed_neighbours: true,
            namesake: None,
            operator: self.operator_of(&source).await,
            turnover: Turnover::default(),
            disks: Disks::new(),
            target: Err(Failure::cloud_is_gone()),
            replicas: self.replicas_it_had(&source, intent).await,
            count: None,
            proof: Proof::Pending,
            unchanged: None,
            source: source.clone(),
        };
        let look = async {
            let in_solr = self.restore_in_solr(&source, intent, Some(&source.existing)).await?;
            observed.take_neighbours(self.first_neighbours(&source.namespace).await?);
            observed.turnover = self.turnover(&source).await?;
            observed.count = in_solr.count;
            observed.disks = in_solr.disks;
            Ok(in_solr.target)
        };
        observed.target = look.await;
        observed.note_changes(self.clock.now());
        observed
    }

    /// Whether Solr is at work on the request, just as in the last look. Nothing else then needs to be read.
    pub async fn is_still_in_flight(&self, observed: &Observation) -> Result<bool> {
        let Some(target) = observed.target.as_ref().ok().filter(|it| it.record.in_flight()) else { return Ok(false) };
        let cloud = observed.source.reachable_cloud()?;
        Ok(self.solr(&cloud).await?.record(&target.async_id).await? == target.record)
    }

    /// Puts a new look in the place of `observed`, which stays as it is on failure.
    pub async fn follow_restore(&self, observed: &mut Observation, intent: &Intent) -> Result<()> {
        let began = self.clock.now();
        let source = &observed.source;
        let in_solr = self.restore_in_solr(source, intent, None).await?;
        // Kubernetes comes last, as a run that opens matters to the very next write.
        let lists = needs_all_neighbours(intent, &in_solr.target);
        let (around, turnover) = futures::try_join!(self.objects_around(observed, lists), self.turnover(source))?;
        observed.operator = self.operator_of(source).await;
        observed.began = began;
        observed.basis = around.basis;
        observed.take_neighbours(around.neighbours);
        observed.has_listed_neighbours = lists;
        observed.turnover = turnover;
        observed.target = Ok(in_solr.target);
        observed.count = in_solr.count;
        observed.disks = in_solr.disks;
        if let Some((collection, listing)) = in_solr.listing {
            Rc::make_mut(&mut observed.source).set_listing(&collection, listing);
        }
        observed.note_changes(self.clock.now());
        Ok(())
    }

    async fn operator_of(&self, source: &Source) -> Operator {
        self.operator(&*self.sightings(RECENT).await, &source.namespace, source.cloud.as_deref()).await
    }

    async fn turnover(&self, source: &Source) -> Result<Turnover> {
        let cloud = source.reachable_cloud()?;
        let (sets, pods) = futures::try_join!(self.statefulsets(RECENT), self.solr_pods(RECENT))?;
        let is_own = |set: &&StatefulSet| {
            set.metadata.namespace == cloud.metadata.namespace && set.metadata.name == cloud.statefulset_name()
        };
        let pods: Vec<&Pod> = pods.iter().filter(|pod| cloud.has_pod(pod)).collect();
        Ok(Turnover::of(&cloud, sets.items.iter().find(is_own), &pods))
    }

    /// `listed` are the cloud's collections, if they have just been listed.
    async fn restore_in_solr(&self, source: &Source, intent: &Intent, listed: Option<&[String]>) -> Result<InSolr> {
        let cloud = source.reachable_cloud()?;
        let target = self.target(&cloud, intent, listed).await?;
        let solr = self.solr(&cloud).await?;
        let count = count(&solr, &target, intent).await;
        let mut listing = None;
        if let Some(request) = intent.on_trial().and_then(|collection| source.request(collection))
            && !target.record.in_flight()
        {
            listing = Some((request.collection.clone(), solr.listing(&request).await?));
        }
        let may_submit = target.record == Record::NotFound && count.is_none();
        let disks = if may_submit { self.disks(&cloud).await } else { Disks::new() };
        Ok(InSolr { target, count, disks, listing })
    }

    /// Unless it `lists` them, the other SolrBackups stay as `earlier` has them.
    async fn objects_around(&self, earlier: &Observation, lists: bool) -> Result<Around> {
        let source = &earlier.source;
        let object = source.object();
        let neighbours = match (lists, &source.backup) {
            (true, _) => self.neighbours(&object).await?,
            (false, Some(_)) => self.with_one_read_again(&earlier.neighbours, &object).await?,
            (false, None) => earlier.neighbours.clone(),
        };
        let now = match &source.backup {
            Some(_) => neighbours.iter().find(|it| it.metadata.name == object.name).map(|it| it.to_ref()),
            None => self.kube.current(&object).await?,
        };
        let basis = now.filter(|now| now.uid == object.uid).ok_or_else(|| Failure::deleted_meanwhile(&object))?;
        Ok(Around { basis, neighbours })
    }

    pub async fn restore_targets(&self, backups: &[backup::Observation]) -> BTreeMap<String, Result<RestoreTarget>> {
        let clouds =
            backups.iter().filter(|observed| observed.solr.is_ok()).filter_map(|observed| observed.cloud.as_deref());
        let clouds: BTreeMap<String, &SolrCloud> = clouds.map(|cloud| (cloud.title(), cloud)).collect();
        let one = async |(title, cloud): (String, &SolrCloud)| {
            (title, self.target(cloud, &Intent::BEFORE_ANY_TRIAL, None).await)
        };
        join_all(clouds.into_iter().map(one)).await.into_iter().collect()
    }

    /// The record comes first, so that a finished one is never seen beside collections from before it.
    async fn target(&self, cloud: &SolrCloud, intent: &Intent, listed: Option<&[String]>) -> Result<RestoreTarget> {
        let _turn = self.cache.turns.take(&cloud.metadata.path()).await;
        let solr = self.solr(cloud).await?;
        let scratch = Scratch::of(cloud);
        let hides_origin = matches!(intent, Intent::Restore { .. }) && solr.hides_origin().await?;
        let async_id = intent.async_id(&scratch, hides_origin);
        let record = solr.record(&async_id).await?;
        let mut aliases = solr.aliases().await?;
        aliases.retain(|name, alias| intent.concerns_alias(name, alias));
        let searches = match intent {
            Intent::BeforeTrial { was_clean, .. } => !was_clean || record != Record::NotFound,
            _ => false,
        };
        let listed_now = if searches && listed.is_none() { Some(solr.collections().await?) } else { None };
        let listed = listed.or(listed_now.as_deref());
        let mut names = intent.collections();
        if searches {
            names.extend(listed.into_iter().flatten().map(String::as_str).filter(|name| scratch.resembles(name)));
        }
        let collections = solr.describe(&names, &aliases, listed).await?;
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
            aliases,
            configsets,
            hides_origin,
        })
    }
}

/// A trial heeds the other SolrBackups when it makes a collection, when it deletes one, and at its end. If each look
/// listed them, trials of them all would cost the square of their number.
fn needs_all_neighbours(intent: &Intent, target: &RestoreTarget) -> bool {
    match intent {
        Intent::BeforeTrial { awaits_checksums: true, .. } => {
            target.collections.keys().any(|name| name.starts_with(&target.async_id))
        }
        Intent::BeforeTrial { .. } | Intent::Restore { .. } => true,
        Intent::Trial { .. } => false,
        Intent::AfterTrial { scratch } => target.collections.contains_key(scratch),
    }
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
