//! A look at a restore or a trial: first at its Solr, and then at the objects around it.

use std::rc::Rc;

use super::{Observer, RECENT};
use crate::cloud::{Disks, Operator, Pod, StatefulSet, Turnover};
use crate::plan::{Failure, ObjectRef, Result};
use crate::restore::{Intent, Neighbour, Observation, Proof, RestoreTarget, Source};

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
            let (mut each, disks) = self.restores_in_solr(&source, &[intent], Some(&source.existing)).await?;
            let in_solr = each.pop().ok_or_else(Failure::interrupted)?;
            observed.take_neighbours(self.first_neighbours(&source.namespace).await?);
            observed.turnover = self.turnover(&source).await?;
            observed.count = in_solr.count;
            observed.disks = disks;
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

    /// Puts a new look in the place of each, or leaves all as they are on failure. They are of one source, so what they
    /// have in common is read once.
    pub async fn follow_restores(&self, all: Vec<(&mut Observation, Intent)>) -> Result<()> {
        let Some((first, _)) = all.first() else { return Ok(()) };
        let (began, source) = (self.clock.now(), &first.source);
        let intents: Vec<&Intent> = all.iter().map(|(_, intent)| intent).collect();
        let (each, disks) = self.restores_in_solr(source, &intents, None).await?;
        // Kubernetes comes last, as a run that opens matters to the very next write.
        let lists = intents.iter().zip(&each).any(|(intent, in_solr)| needs_all_neighbours(intent, &in_solr.target));
        let (around, turnover) = futures::try_join!(self.objects_around(first, lists), self.turnover(source))?;
        let operator = self.operator_of(source).await;
        for ((observed, intent), in_solr) in all.into_iter().zip(each) {
            observed.began = began;
            observed.operator = operator.clone();
            observed.basis = around.basis.clone();
            observed.take_neighbours(around.neighbours.clone());
            observed.has_listed_neighbours = lists;
            observed.turnover = turnover.clone();
            observed.disks = disks.clone();
            observed.target = Ok(in_solr.target);
            if !intent.is_judged_restore() {
                observed.count = in_solr.count;
            }
            if let Some((collection, listing)) = in_solr.listing {
                Rc::make_mut(&mut observed.source).set_listing(&collection, listing);
            }
            observed.note_changes(self.clock.now());
        }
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
