//! Looks at the Solr that a restore goes into: its request first, then the collections, then what they hold.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::{join_all, try_join_all};

use super::{Observer, RECENT};
use crate::backup::{self, SolrBackup};
use crate::facts::{Scratch, SolrCloud};
use crate::k8s::Query;
use crate::plan::Failure;
use crate::restore::{Aim, Count, Ground, Look};
use crate::solr::Solr;

impl Observer {
    /// The first look. A restore's collection need not be one that the SolrBackup covers today.
    pub async fn look_for_restore(&self, mut source: backup::Look, aim: Aim<'_>) -> Result<Look, Failure> {
        let unlisted = aim.copy_and_original().map(|(_, name)| name).filter(|name| source.listing(name).is_none());
        if let (Some(request), Some(cloud), Ok(side)) =
            (unlisted.and_then(|name| source.request(name)), &source.cloud, &mut source.solr)
        {
            let listing = self.solr(cloud).await?.solr.listing(&request).await?;
            side.listings.insert(request.collection, listing);
        }
        self.follow_restore(&Rc::new(source), aim, None).await
    }

    pub async fn follow_restore(
        &self,
        source: &Rc<backup::Look>,
        aim: Aim<'_>,
        earlier: Option<&Look>,
    ) -> Result<Look, Failure> {
        let (began, object) = (self.clock.now(), source.backup.to_ref());
        let solr = async {
            let cloud = source.cloud.as_deref().ok_or_else(Failure::cloud_is_gone)?;
            source.solr.as_ref().map_err(Failure::clone)?;
            let (ground, solr) = (self.ground(cloud, aim).await?, &self.solr(cloud).await?.solr);
            let count = count(solr, &ground, aim).await;
            Ok((ground, count))
        };
        // Kubernetes comes last, as a run that opens matters to the very next write.
        let (ground, count) = solr.await.map_or_else(|failure| (Err(failure), None), |(it, count)| (Ok(it), count));
        let query = Query { namespace: Some(&object.namespace), ..Query::default() };
        let (backups, sightings) =
            futures::join!(self.kube.list::<SolrBackup>(object.resource, query), self.sightings(RECENT));
        let backups = backups?.items;
        let basis = backups.iter().find(|it| it.metadata.uid == object.uid).map(SolrBackup::to_ref);
        let basis = basis.ok_or_else(|| Failure::deleted_meanwhile(&object))?;
        let operator = self.operator(&sightings, &object.namespace, source.cloud.as_deref()).await;
        let sweepers = backups.into_iter().filter(|it| it.sweeps_beside(&source.backup, operator.version)).collect();
        let look = Look { began, source: source.clone(), basis, sweepers, operator, ground, count, steady: None };
        Ok(look.following(earlier, self.clock.now()))
    }

    pub async fn grounds(&self, backups: &[backup::Look]) -> BTreeMap<String, Result<Ground, Failure>> {
        let clouds = backups.iter().filter(|look| look.solr.is_ok()).filter_map(|look| look.cloud.as_deref());
        let clouds: BTreeMap<String, &SolrCloud> = clouds.map(|cloud| (cloud.title(), cloud)).collect();
        let one = async |(title, cloud): (String, &SolrCloud)| (title, self.ground(cloud, Aim::Trial(None)).await);
        join_all(clouds.into_iter().map(one)).await.into_iter().collect()
    }

    /// The record comes first, so that a finished one is never seen beside collections from before it.
    async fn ground(&self, cloud: &SolrCloud, aim: Aim<'_>) -> Result<Ground, Failure> {
        let _turn = self.cache.turns.0.acquire().await;
        let (solr, scratch) = (&self.solr(cloud).await?.solr, Scratch::of(cloud));
        let async_id = aim.async_id(&scratch);
        let record = solr.record(&async_id).await?;
        let configsets = async { if matches!(aim, Aim::Trial(_)) { solr.configsets().await } else { Ok(None) } };
        let (names, aliases, mut configsets) = futures::try_join!(solr.collections(), solr.aliases(), configsets)?;
        configsets.iter_mut().for_each(|all| all.retain(|name| scratch.owns_configset(name)));
        let is_aimed_at = |name: &String| match aim {
            Aim::Trial(_) => scratch.resembles(name),
            Aim::Restore { into, .. } => name == into,
        };
        let describe = async |name: String| Ok::<_, Failure>(solr.collection(&name).await?.map(|it| (name, it)));
        let collections = try_join_all(names.into_iter().filter(is_aimed_at).map(describe)).await?;
        Ok(Ground { async_id, record, aliases, collections: collections.into_iter().flatten().collect(), configsets })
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
