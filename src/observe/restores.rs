//! Looks at the Solr that a restore goes into: its request first, then the collections, then what they hold.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use futures::future::{join_all, try_join_all};

use super::{Observer, RECENT};
use crate::backup::{self, SolrBackup};
use crate::facts::{Scratch, SolrCloud};
use crate::k8s::Query;
use crate::plan::Failure;
use crate::restore::{Aim, Count, Ground, Look};
use crate::solr::Solr;

impl Observer {
    /// What could not be read is in the look, so that one SolrBackup's trouble does not stop another's trial.
    pub async fn look_for_restore(&self, mut source: Rc<backup::Look>, aim: Aim<'_>, earlier: Option<&Look>) -> Look {
        let began = self.clock.now();
        let seen = self.restore_in_solr(&mut source, aim).await;
        // Kubernetes comes last, as a run that opens matters to the very next write.
        let (neighbours, sightings) =
            futures::join!(self.neighbours(&source.backup, earlier.is_none()), self.sightings(RECENT));
        let (object, cloud) = (source.backup.to_ref(), source.cloud.as_deref());
        let operator = self.operator(&sightings, &object.namespace, cloud).await;
        let all = seen.and_then(|seen| {
            let neighbours = neighbours?;
            let now = neighbours.iter().find(|it| it.metadata.uid == object.uid);
            Ok((seen, now.ok_or_else(|| Failure::deleted_meanwhile(&object))?.to_ref(), neighbours))
        });
        let (ground, count, basis, neighbours) = match all {
            Ok(((ground, count), basis, neighbours)) => (Ok(ground), count, basis, neighbours),
            Err(failure) => (Err(failure), None, object, Vec::new()),
        };
        Look { began, source, basis, neighbours, operator, ground, count, steady: None }
            .following(earlier, self.clock.now())
    }

    async fn restore_in_solr(
        &self,
        source: &mut Rc<backup::Look>,
        aim: Aim<'_>,
    ) -> Result<(Ground, Option<Count>), Failure> {
        let cloud = source.cloud.clone().ok_or_else(Failure::cloud_is_gone)?;
        source.solr.as_ref().map_err(Failure::clone)?;
        let (ground, solr) = (self.ground(&cloud, aim).await?, &self.solr(&cloud).await?.solr);
        let count = count(solr, &ground, aim).await;
        let to_list = match aim {
            // Trials can take hours, and a run meanwhile evicts points.
            Aim::Trial { collection, .. } => collection.filter(|_| !ground.record.in_flight()),
            // It need not be one that the SolrBackup covers today.
            Aim::Restore { collection, .. } => source.listing(collection).is_none().then_some(collection),
        };
        if let Some(request) = to_list.and_then(|collection| source.request(collection)) {
            let listing = solr.listing(&request).await?;
            if let Ok(side) = &mut Rc::make_mut(source).solr {
                side.listings.insert(request.collection, listing);
            }
        }
        Ok((ground, count))
    }

    /// No write rests on a first look, so that takes the list that the command has just read.
    async fn neighbours(&self, backup: &SolrBackup, is_first: bool) -> Result<Vec<Rc<SolrBackup>>, Failure> {
        let query = Query { namespace: Some(&backup.metadata.namespace), ..Query::default() };
        let listed = match is_first {
            true => self.backups(Duration::MAX).await?,
            false => Rc::new(self.kube.list(backup.to_ref().resource, query).await?),
        };
        Ok(listed.items.iter().filter(|it| it.shares_cloud_with(backup)).cloned().collect())
    }

    pub async fn grounds(&self, backups: &[backup::Look]) -> BTreeMap<String, Result<Ground, Failure>> {
        let clouds = backups.iter().filter(|look| look.solr.is_ok()).filter_map(|look| look.cloud.as_deref());
        let clouds: BTreeMap<String, &SolrCloud> = clouds.map(|cloud| (cloud.title(), cloud)).collect();
        let one = async |(title, cloud): (String, &SolrCloud)| (title, self.ground(cloud, Aim::BEFORE_TRIAL).await);
        join_all(clouds.into_iter().map(one)).await.into_iter().collect()
    }

    /// The record comes first, so that a finished one is never seen beside collections from before it.
    async fn ground(&self, cloud: &SolrCloud, aim: Aim<'_>) -> Result<Ground, Failure> {
        let _turn = self.cache.turns.0.acquire().await;
        let (solr, scratch) = (&self.solr(cloud).await?.solr, Scratch::of(cloud));
        let async_id = aim.async_id(&scratch);
        let record = solr.record(&async_id).await?;
        let configsets = async { if matches!(aim, Aim::Trial { .. }) { solr.configsets().await } else { Ok(None) } };
        let (names, aliases, mut configsets) = futures::try_join!(solr.collections(), solr.aliases(), configsets)?;
        configsets.iter_mut().for_each(|all| all.retain(|name| scratch.owns_configset(name)));
        let is_aimed_at = |name: &String| match aim {
            Aim::Trial { .. } => scratch.resembles(name),
            Aim::Restore { into, .. } => name == into,
        };
        let describe = async |name: String| Ok::<_, Failure>(solr.collection(&name).await?.map(|it| (name, it)));
        let collections = try_join_all(names.into_iter().filter(is_aimed_at).map(describe)).await?;
        Ok(Ground {
            async_id,
            record,
            aliases: aliases.into_keys().collect(),
            collections: collections.into_iter().flatten().collect(),
            configsets,
        })
    }
}

async fn count(solr: &Solr, ground: &Ground, aim: Aim<'_>) -> Option<Count> {
    let (copy, original) = aim.copy_and_original()?;
    if ground.record.in_flight() || ground.collections.get(copy)?.origin.is_none() {
        return None;
    }
    // A restore under the original's own name has nothing to be set beside.
    let original = async { if copy == original { None } else { solr.documents(original).await.ok() } };
    let (copy, original) = futures::join!(solr.contents(copy), original);
    Some(Count { copy, original })
}
