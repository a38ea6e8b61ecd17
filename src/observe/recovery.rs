//! The looks of a recovery: at the namespace, at the storage, and once it answers, at Solr.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use futures::{StreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Examiner, Observer, Offline};
use crate::cloud::{Object, SolrBackup, SolrCloud, or_default, resources};
use crate::plan::{Failure, Resource, Result, Rules, words};
use crate::repository::layout::{Layout, References};
use crate::repository::{BackupLocation, FileChoice, Inventory};
use crate::restore::Source;
use crate::restore::permanent::{Haste, Restore, Restores};
use crate::restore::recovery::{Inside, Recovery, Surroundings};
use crate::user::Gauge;

/// A Secret, without its values.
#[derive(Deserialize)]
struct Keys {
    #[serde(default, deserialize_with = "or_default")]
    data: BTreeMap<String, IgnoredAny>,
}

impl Observer {
    pub async fn clouds_and_backups(&self, max_age: Duration) -> Result<(Vec<Rc<SolrCloud>>, Vec<Rc<SolrBackup>>)> {
        let (clouds, backups) = futures::try_join!(self.clouds(max_age), self.backups(max_age))?;
        // One that cannot be read must not pass for one that is missing.
        match clouds.unreadable.iter().chain(&backups.unreadable).next() {
            Some(failure) => Err(failure.clone()),
            None => Ok((clouds.items.clone(), backups.items.clone())),
        }
    }

    pub async fn surroundings_of_recovery(
        &self,
        cloud_name: &str,
        backup: &str,
        layout: Option<&Layout>,
    ) -> Result<Surroundings> {
        let (clouds, backups) = self.clouds_and_backups(Duration::ZERO).await?;
        let mut around = Surroundings {
            cloud_name: cloud_name.to_owned(),
            cloud: clouds.into_iter().find(|it| it.metadata.name == cloud_name),
            solr_backup: backups.into_iter().find(|it| it.metadata.name == backup),
            ..Surroundings::default()
        };
        if let Some(original) = layout.filter(|it| !self.scope.includes(&it.namespace)) {
            let kind = resources::clouds(resources::SOLR_API_VERSIONS[0]);
            let found = self.kube.get::<Object>(kind, Some(&original.namespace), &original.cloud).await;
            around.may_original_exist = !matches!(found, Ok(None));
        }
        match (&around.cloud, layout) {
            (Some(cloud), _) => around.ready_pods = self.ready_pods(cloud, Duration::ZERO).await?,
            (None, Some(layout)) => self.look_for(References::of(&layout.solr_cloud), &mut around).await?,
            (None, None) => return Err(Failure::cloud_is_gone()),
        }
        Ok(around)
    }

    pub async fn ready_pods(&self, cloud: &SolrCloud, max_age: Duration) -> Result<usize> {
        let pods = self.solr_pods(max_age).await?;
        Ok(pods
            .iter()
            .filter(|pod| cloud.has_pod(pod) && pod.is_ready() && pod.metadata.deletion_timestamp.is_none())
            .count())
    }

    async fn look_for(&self, named: References, around: &mut Surroundings) -> Result<()> {
        self.check_namespace().await?;
        let namespace = self.scope.namespace.as_deref();
        let exists = async |kind: Resource, name: &str| {
            Ok::<_, Failure>(self.kube.get::<Object>(kind, namespace, name).await?.is_some())
        };
        for name in named.config_maps.into_keys() {
            around.config_maps.extend(exists(resources::CONFIG_MAPS, &name).await?.then_some(name));
        }
        for (name, keys) in &named.secrets {
            let secret: Option<Keys> = self.kube.get(resources::SECRETS, namespace, name).await?;
            let lacking =
                words::list_any(keys.iter().filter(|key| secret.as_ref().is_none_or(|it| !it.data.contains_key(*key))));
            if secret.is_none() || lacking.is_some() {
                around.lacking.push(format!("Secret {name}{}", words::optional(" with ", lacking)));
            }
        }
        for name in &named.claims {
            around
                .lacking
                .extend((!exists(resources::CLAIMS, name).await?).then(|| format!("PersistentVolumeClaim {name}")));
        }
        Ok(())
    }

    /// `None` without `--storage`.
    pub fn offline(&self, rules: &Rules) -> Result<Option<Offline>> {
        let namespace = self.scope.namespace.as_deref().unwrap_or_default().to_owned();
        let open = |url| Offline::open(url, self.kube.timeout, self.console.clone(), rules.clone(), namespace);
        self.access.storage.clone().map(open).transpose()
    }

    /// All that the repository holds of it, as this cloud sees it. What `earlier` has proven is not read again.
    pub async fn whole_backup(
        &self,
        cloud: &Rc<SolrCloud>,
        at: BackupLocation,
        earlier: Option<&Source>,
        rules: &Rules,
    ) -> Result<Source> {
        let mut source = self.source_at(cloud, at, rules).await?;
        source.inventories = earlier.map(|it| it.inventories.clone()).unwrap_or_default();
        self.add_stored_collections(&mut source).await?;
        let collections = source.collections.clone();
        self.list_points(&mut source, &collections).await?;
        self.examine(std::slice::from_mut(&mut source), None, rules).await;
        Ok(source)
    }

    /// Compares the checksums of the point with this number, in each of these collections.
    pub async fn prove(&self, source: &mut Source, collections: &[String], point: i64, rules: &Rules) -> Result<()> {
        let storage = self.place_of(source).await?.storage;
        let inventories = collections.iter().map(|name| Ok(Inventory::clone(source.inventory(name)?)));
        let mut inventories: Vec<Inventory> = inventories.collect::<Result<_>>()?;
        let examiner = Examiner { storage: &*storage, rules, checks_configsets: true };
        let gauge = Gauge::new(&*self.console, format!("point {point} of {}", words::list(collections)));
        examiner.compare(&mut inventories, &FileChoice::of_point(point), &gauge).await?;
        collections.iter().zip(inventories).for_each(|(name, it)| source.set_inventory(name, Ok(Rc::new(it))));
        Ok(())
    }

    /// The first look at Solr, for a recovery whose source is seen through its cloud.
    pub async fn inside(&self, job: &Recovery<'_>) -> Result<Inside> {
        let cloud = job.source.reachable_cloud()?;
        let solr = self.solr(&cloud).await?;
        let first_look = async |(name, point): (&String, i64)| {
            let options = job.options(name, point);
            let observed = self.observe_restore(job.source.clone(), &options.first_intent(&job.source)).await;
            match observed.target.as_ref().err().filter(|failure| failure.passing) {
                Some(failure) => Err(failure.clone()),
                None => Ok((name.clone(), job.restore(observed, options))),
            }
        };
        let chosen = job.selection.points.iter().map(|(name, point)| (name, point.id));
        let mut looks = stream::iter(chosen).map(first_look).buffered(Restores::FIRST_LOOKS_AT_A_TIME);
        let mut restores: Vec<Restore> = Vec::new();
        let mut there: BTreeSet<String> = BTreeSet::new();
        while let Some(look) = looks.next().await {
            match look? {
                (_, Some(restore)) => restores.push(restore),
                (name, None) => _ = there.insert(name),
            }
        }
        let count = async |name: String| {
            let partly = || Failure::error("not all its shards answer", "");
            let counted =
                solr.documents(&name).await.and_then(|it| it.is_whole.then_some(it.documents).ok_or_else(partly));
            (name, counted)
        };
        Ok(Inside {
            present: stream::iter(there).map(count).buffered(Restores::FIRST_LOOKS_AT_A_TIME).collect().await,
            restores: Restores::new(restores, Haste::Outage),
            catalog: solr.catalog().await?,
            disks: self.disks(&cloud).await,
        })
    }
}
