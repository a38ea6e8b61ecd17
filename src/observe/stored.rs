//! Adds what their stored files say to the backups that `verify`, `find` and `restore` work on.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::join_all;
use futures::{StreamExt, stream};

use super::{Examiner, Observer, Place};
use crate::plan::{Failure, ObjectRef, Result, Rules};
use crate::repository::{FileChoice, Inventory, Listing};
use crate::restore::Source;
use crate::storage::Storage;
use crate::user::{Console, Gauge};

const STORAGES_AT_A_TIME: usize = 4;
/// How often Solr is asked for its points again, while runs keep evicting all that it has listed.
const RELISTINGS: usize = 5;

/// By the index of their source, the collections whose directory holds none of the points that Solr has listed.
type Unmatched = BTreeMap<usize, Vec<String>>;

/// One collection of one source.
struct Wanted {
    source: usize,
    collection: String,
    directory: String,
    is_solrs_own: bool,
    /// What an earlier look has proven is not read again.
    earlier: Option<Rc<Inventory>>,
}

/// All that is wanted of one storage, which is examined in one go.
struct Errand {
    storage: Rc<dyn Storage>,
    wanted: Vec<Wanted>,
}

impl Observer {
    /// Examines the collections that each source has a listing of.
    pub async fn examine(&self, sources: &mut [Source], data: Option<&FileChoice>, rules: &Rules) {
        let mut unmatched = self.examine_once(sources, data, rules).await;
        // Such a storage is the wrong one, unless runs have evicted the points since Solr listed them.
        for (index, source) in sources.iter_mut().enumerate() {
            let mut collections = unmatched.remove(&index).unwrap_or_default();
            for _ in 0..RELISTINGS {
                if collections.is_empty() || !self.relist(source, &collections).await {
                    break;
                }
                let again = self.examine_once(std::slice::from_mut(source), data, rules).await;
                collections = again.into_values().flatten().collect();
            }
        }
    }

    async fn examine_once(&self, sources: &mut [Source], data: Option<&FileChoice>, rules: &Rules) -> Unmatched {
        let places: Vec<Result<Place>> = join_all(sources.iter().map(|source| self.place_of(source))).await;
        examine(sources, places, data, rules, &*self.console).await
    }

    /// Says whether Solr now lists other points.
    async fn relist(&self, source: &mut Source, collections: &[String]) -> bool {
        let Ok(later) = self.with_new_listings(source, collections).await else { return false };
        let has_changed = later.listings.iter().any(|(name, listing)| source.listings.get(name) != Some(listing));
        source.listings.extend(later.listings);
        has_changed
    }

    async fn with_new_listings(&self, source: &Source, collections: &[String]) -> Result<Source> {
        let mut later = Source { listings: BTreeMap::new(), seen: self.clock.now(), ..source.clone() };
        self.list_points(&mut later, collections).await?;
        Ok(later)
    }

    /// Has Solr list its collections anew, examines them, and compares the checksums of `source.data_to_read`.
    pub async fn look_again_at(&self, source: &mut Source, rules: &Rules) -> Result<()> {
        let mut later = self.with_new_listings(source, &source.collections).await?;
        self.examine(std::slice::from_mut(&mut later), source.data_to_read.as_ref(), rules).await;
        later.collections.iter().try_for_each(|name| later.inventory(name).map(drop))?;
        *source = later;
        Ok(())
    }

    /// The object as it is now, for a write to rest on.
    pub async fn basis(&self, object: &ObjectRef) -> Result<ObjectRef> {
        let now = self.kube.current(object).await?.filter(|now| now.uid == object.uid);
        now.ok_or_else(|| Failure::deleted_meanwhile(object))
    }
}

/// With `data`, the chosen files are also compared with their checksums.
pub(super) async fn examine(
    sources: &mut [Source],
    places: Vec<Result<Place>>,
    data: Option<&FileChoice>,
    rules: &Rules,
    console: &dyn Console,
) -> Unmatched {
    let mut unmatched = Unmatched::new();
    let errands = errands(sources, places);
    let gauge = Gauge::new(console, "backups".to_owned());
    let run = async |errand: Errand| (errand.inventories(data, rules, &gauge).await, errand.wanted);
    let mut results = stream::iter(errands).map(run).buffer_unordered(STORAGES_AT_A_TIME);
    while let Some((inventories, wanted)) = results.next().await {
        for wanted in wanted {
            if let Some((source, inventory)) = sources.get_mut(wanted.source).zip(inventories.get(&wanted.directory))
                && !take_inventory(source, &wanted, inventory.clone())
            {
                unmatched.entry(wanted.source).or_default().push(wanted.collection);
            }
        }
    }
    unmatched
}

fn errands(sources: &mut [Source], places: Vec<Result<Place>>) -> Vec<Errand> {
    let mut errands: Vec<Errand> = Vec::new();
    for (index, (source, place)) in sources.iter_mut().zip(places).enumerate() {
        let place = match place {
            Ok(place) => place,
            Err(failure) => {
                source.set_unexamined(&failure);
                continue;
            }
        };
        let is_asked_for = |name: &&String| source.asked_for.is_empty() || source.asked_for.contains(name);
        let wanted = source.listings.keys().filter(is_asked_for).cloned().filter_map(|collection| {
            let directory = place.directory(&source.request(&collection)?);
            let earlier = source.inventory(&collection).ok().cloned();
            Some(Wanted { source: index, collection, directory, is_solrs_own: place.is_solrs_own, earlier })
        });
        match errands.iter_mut().find(|errand| Rc::ptr_eq(&errand.storage, &place.storage)) {
            Some(errand) => errand.wanted.extend(wanted),
            None => errands.push(Errand { storage: place.storage.clone(), wanted: wanted.collect() }),
        }
    }
    errands
}

impl Errand {
    /// By directory.
    async fn inventories(
        &self,
        data: Option<&FileChoice>,
        rules: &Rules,
        gauge: &Gauge<'_>,
    ) -> BTreeMap<String, Result<Rc<Inventory>>> {
        let examiner = Examiner { storage: &*self.storage, rules, checks_configsets: true };
        let mut directories: Vec<String> = self.wanted.iter().map(|wanted| wanted.directory.clone()).collect();
        directories.sort();
        directories.dedup();
        let mut results: BTreeMap<String, Result<Rc<Inventory>>> = BTreeMap::new();
        let mut inventories: Vec<Inventory> = Vec::new();
        for (directory, result) in examiner.inventories(&directories).await {
            match result {
                Ok(inventory) => inventories.push(inventory),
                Err(failure) => _ = results.insert(directory, Err(failure)),
            }
        }
        let earlier: BTreeMap<&String, &Rc<Inventory>> =
            self.wanted.iter().filter_map(|it| Some((&it.directory, it.earlier.as_ref()?))).collect();
        for inventory in &mut inventories {
            if let Some(earlier) = earlier.get(&inventory.directory) {
                inventory.keep_proofs_of(earlier);
            }
        }
        let compared = match data {
            Some(choice) => examiner.compare(&mut inventories, choice, gauge).await,
            None => Ok(()),
        };
        results
            .extend(inventories.into_iter().map(|it| (it.directory.clone(), compared.clone().map(|()| Rc::new(it)))));
        results
    }
}

/// False if it has none of the points that Solr lists. The source then gets a failure in its place.
fn take_inventory(source: &mut Source, wanted: &Wanted, inventory: Result<Rc<Inventory>>) -> bool {
    let Wanted { collection, directory, is_solrs_own, .. } = wanted;
    let mut is_matched = true;
    if let (Ok(inventory), Some(Listing::Points(points))) = (&inventory, source.listings.get_mut(collection)) {
        let is_later_look = *is_solrs_own && !inventory.points.is_empty();
        if is_later_look {
            // Since Solr listed them, a run may have added a point and evicted another.
            *points = inventory.describe_all();
        }
        is_matched = points.is_empty() || points.iter().any(|point| inventory.point(point).is_some());
    }
    source.set_inventory(collection, if is_matched { inventory } else { Err(holds_none(directory)) });
    is_matched
}

fn holds_none(directory: &str) -> Failure {
    let message = format!("{directory} holds none of the points that Solr lists");
    Failure::error(message, "give the backup's location, in which each name has its directory, with --storage")
}
