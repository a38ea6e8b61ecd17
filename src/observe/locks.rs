//! Looks at clouds' locks: the StatefulSet and pods first, then the Solr requests behind them.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use futures::future::try_join_all;
use jiff::Timestamp;
use tokio::time::Instant;

use super::choose::cloud_named;
use super::operator::Sightings;
use super::{Observer, RECENT, Survey};
use crate::facts::{Pod, SolrCloud, StatefulSet, resources};
use crate::k8s::Query;
use crate::lock::{self, Attempts, Look, Memory, Options, SolrSide, Stored};
use crate::plan::{Exit, Failure};

struct Fleet {
    began: Timestamp,
    clouds: Vec<Rc<SolrCloud>>,
    sets: BTreeMap<(String, String), StatefulSet>,
    pods: Rc<Vec<Pod>>,
    sightings: Rc<Sightings>,
    unreadable: Vec<Failure>,
}

impl Observer {
    /// The named clouds, or all in scope, each looked at as often as it takes to be sure.
    pub async fn survey_locks(
        &self,
        names: &[String],
        options: &Options,
        deadline: Option<Instant>,
    ) -> Result<Survey<Look>, Failure> {
        let fleet = self.fleet().await?;
        let names: Vec<String> = names.iter().map(|name| cloud_named(name, &fleet.clouds)).collect();
        let chosen =
            self.choose(resources::clouds, &fleet.clouds, |cloud| &cloud.metadata, &names, &fleet.unreadable).await?;
        self.cover(chosen.iter().map(|it| (it.metadata.namespace.as_str(), it.metadata.name.as_str())))?;
        let looks = try_join_all(chosen.into_iter().map(|cloud| self.look_in(&fleet, cloud, None))).await?;
        let unreadable = if names.is_empty() { fleet.unreadable.clone() } else { Vec::new() };
        drop(fleet);

        let suspicion = |look: &Look| {
            Some((look.cloud.metadata.name.clone(), lock::decide(look, &Attempts::default(), options).0.second_look?))
        };
        let again = async |suspects: &[&Look]| {
            let fleet = self.fleet().await?;
            let one = async |earlier: &&Look| match fleet
                .clouds
                .iter()
                .find(|it| it.metadata.uid == earlier.cloud.metadata.uid)
            {
                Some(cloud) => self.look_in(&fleet, cloud, Some(earlier)).await.map(Some),
                None => Ok(None),
            };
            try_join_all(suspects.iter().map(one)).await
        };
        self.confirm("locks", Survey { looks, earlier: Vec::new(), unreadable }, deadline, suspicion, again).await
    }

    pub async fn follow_lock(&self, earlier: &Look) -> Result<Look, Failure> {
        let (began, old, selector) = (self.clock.now(), &earlier.cloud, earlier.cloud.pod_selector());
        let (namespace, set_name) = (Some(old.metadata.namespace.as_str()), old.statefulset_name());
        let (cloud, set, pods, sightings) = futures::join!(
            self.kube.get::<SolrCloud>(resources::clouds(old.api_version()), namespace, &old.metadata.name),
            self.kube.get::<StatefulSet>(resources::STATEFULSETS, namespace, &set_name),
            self.kube.list::<Pod>(resources::PODS, Query { namespace, labels: Some(&selector), fields: None }),
            self.sightings(RECENT),
        );
        let gone = || Failure::deleted_meanwhile(&old.title());
        let (cloud, set) = (Rc::new(cloud?.ok_or_else(gone)?), set?.unwrap_or_default());
        self.look_at_lock(began, cloud, set, &pods?.whole()?, &sightings, Some(earlier)).await
    }

    async fn fleet(&self) -> Result<Fleet, Failure> {
        let (asked, everything) =
            (Instant::now(), Query { namespace: self.scope.namespace.as_deref(), ..Query::default() });
        let (clouds, sets, pods, sightings) = futures::join!(
            self.clouds(Duration::ZERO),
            self.kube.list::<StatefulSet>(resources::STATEFULSETS, everything),
            self.solr_pods(Duration::ZERO),
            self.sightings(Duration::ZERO),
        );
        let (clouds, sets) = (clouds?, sets?);
        let keyed = |set: StatefulSet| ((set.metadata.namespace.clone(), set.metadata.name.clone()), set);
        Ok(Fleet {
            began: self.time_of(asked),
            clouds: clouds.items.clone(),
            sets: sets.items.into_iter().map(keyed).collect(),
            pods: pods?,
            sightings,
            unreadable: [clouds.unreadable.clone(), sets.unreadable].concat(),
        })
    }

    async fn look_in(&self, fleet: &Fleet, cloud: &Rc<SolrCloud>, earlier: Option<&Look>) -> Result<Look, Failure> {
        let set =
            fleet.sets.get(&(cloud.metadata.namespace.clone(), cloud.statefulset_name())).cloned().unwrap_or_default();
        self.look_at_lock(fleet.began, cloud.clone(), set, &fleet.pods, &fleet.sightings, earlier).await
    }

    async fn look_at_lock(
        &self,
        began: Timestamp,
        cloud: Rc<SolrCloud>,
        set: StatefulSet,
        pods: &[Pod],
        sightings: &Sightings,
        earlier: Option<&Look>,
    ) -> Result<Look, Failure> {
        let _turn = self.cache.turns.0.acquire().await;
        let is_own = |pod: &&Pod| {
            cloud.has_pod(pod) && pod.metadata.owner_references.iter().all(|owner| owner.uid == set.metadata.uid)
        };
        let pods: Vec<Pod> = pods.iter().filter(is_own).cloned().collect();
        let operator = self.operator(sightings, &cloud.metadata.namespace, Some(&cloud)).await;
        let (solr, events, memory) = (Ok(SolrSide::default()), Ok(Vec::new()), Memory::default());
        let mut look = Look { began, ended: began, cloud, set, pods, operator, solr, events, memory };

        let solr = async {
            let reached = self.solr(&look.cloud).await?;
            let read = async |id: String| reached.solr.record(&id).await.map(|record| (id, record));
            let records = try_join_all(look.all_ids().into_iter().map(read)).await?.into_iter().collect();
            Ok(SolrSide { records, foreign: reached.foreign.clone() })
        };
        let events = async {
            match look.stored() == Stored::default() {
                true => Ok(Vec::new()),
                false => self.warnings(&look.cloud.metadata).await,
            }
        };
        (look.solr, look.events) = futures::join!(solr, events);
        if let Err(refusal @ Failure { exit: Exit::Refused, .. }) = look.solr {
            return Err(refusal);
        }
        look.ended = self.clock.now();
        Ok(look.following(earlier))
    }
}
