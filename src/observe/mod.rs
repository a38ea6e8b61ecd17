//! All reads: what Kubernetes and Solr say now, and the second look that turns a suspicion into a finding.

mod backups;
mod operator;
mod reach;

pub use backups::BackupSurvey;
pub use reach::{Access, Reached};

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::{Instant, sleep_until};

use crate::facts::{Meta, Object, Pod, SolrCloud, Version, resources};
use crate::k8s::{Kube, Listed, Query};
use crate::plan::{Failure, Progress, Resource, words};
use crate::seams::{Clock, Console};
use crate::solr::Dialer;

/// Where to look.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// `None` for all of them.
    pub namespace: Option<String>,
    pub selector: Option<String>,
}

pub struct Observer {
    pub kube: Kube,
    pub clock: Rc<dyn Clock>,
    pub console: Rc<dyn Console>,
    pub dialer: Rc<dyn Dialer>,
    pub scope: Scope,
    pub access: Access,
    /// As the user gave it.
    pub operator_version: Option<Version>,
    pub cache: Cache,
}

/// What need not be asked again within one invocation, or not at once.
#[derive(Default)]
pub struct Cache {
    solr: RefCell<BTreeMap<(String, String), Rc<Reached>>>,
    surroundings: Mutex<Option<(Instant, Rc<backups::Surroundings>)>>,
    installed: OnceCell<operator::Installed>,
}

impl Observer {
    /// Connects once, and keeps the connections for the whole run.
    pub async fn solr(&self, cloud: &SolrCloud) -> Result<Rc<Reached>, Failure> {
        let key = (cloud.metadata.namespace.clone(), cloud.metadata.name.clone());
        if let Some(known) = self.cache.solr.borrow().get(&key) {
            return Ok(known.clone());
        }
        let reached = Rc::new(self.reach(cloud).await?);
        Ok(self.cache.solr.borrow_mut().entry(key).or_insert(reached).clone())
    }

    async fn solr_pods(&self, cloud: &SolrCloud) -> Result<Vec<Pod>, Failure> {
        let selector = cloud.pod_selector();
        let query = Query { namespace: Some(&cloud.metadata.namespace), labels: Some(&selector), fields: None };
        self.kube.list(resources::PODS, query).await?.whole()
    }

    /// Lists one of the operator's kinds, from the former API group if the current one has none.
    async fn list_solr<T: DeserializeOwned>(
        &self,
        kind: fn(&'static str) -> Resource,
        labels: Option<&str>,
    ) -> Result<Listed<T>, Failure> {
        let query = Query { namespace: self.scope.namespace.as_deref(), labels, fields: None };
        let [current, former] = resources::SOLR_API_VERSIONS.map(kind);
        let listed = self.kube.list(current, query).await;
        if listed.as_ref().map_or_else(|failure| failure.passing, |listed| !listed.items.is_empty()) {
            return listed;
        }
        match self.kube.list(former, query).await {
            Ok(old) if listed.is_err() || !old.items.is_empty() => Ok(old),
            _ => listed,
        }
    }

    /// The objects that the names, or else the selector, choose. No names and no selector choose all.
    async fn choose<'a, T>(
        &self,
        kind: fn(&'static str) -> Resource,
        all: &'a [T],
        meta: fn(&T) -> &Meta,
        names: &[String],
    ) -> Result<Vec<&'a T>, Failure> {
        let resource = kind(resources::SOLR_API_VERSIONS[0]);
        let namespace = self.scope.namespace.as_deref();
        let missing = names.iter().find(|name| all.iter().all(|object| meta(object).name != **name));
        // An empty answer is also what a misspelt namespace gives.
        if let (true, Some(namespace)) = (all.is_empty(), namespace)
            && let Ok(None) = self.kube.get::<Object>(resources::NAMESPACES, None, namespace).await
        {
            let known =
                self.kube.list::<Object>(resources::NAMESPACES, Query::default()).await.map(|listed| listed.items);
            let known = known.unwrap_or_default();
            let hint = words::did_you_mean(namespace, known.iter().map(|object| object.metadata.name.as_str()));
            let message = format!("context {} has no namespace {namespace}", self.kube.context);
            return Err(Failure::error(message, hint.unwrap_or("choose another with -n".to_owned())));
        }
        if let Some(name) = missing {
            let hint = words::did_you_mean(name, all.iter().map(|object| meta(object).name.as_str()));
            let place = namespace.map_or("any namespace".to_owned(), |namespace| format!("namespace {namespace}"));
            let message = format!("there is no {} {name} in {place} of context {}", resource.kind, self.kube.context);
            return Err(Failure::error(
                message,
                hint.unwrap_or("there are none there at all: check -n and --context".to_owned()),
            ));
        }
        let selected: Option<std::collections::BTreeSet<String>> = match &self.scope.selector {
            Some(selector) => Some(
                self.list_solr::<Object>(kind, Some(selector))
                    .await?
                    .items
                    .into_iter()
                    .map(|it| it.metadata.uid)
                    .collect(),
            ),
            None => None,
        };
        let is_chosen = |meta: &Meta| {
            (names.is_empty() || names.contains(&meta.name))
                && selected.as_ref().is_none_or(|uids| uids.contains(&meta.uid))
        };
        Ok(all.iter().filter(|object| is_chosen(meta(object))).collect())
    }

    /// One URL or one password cannot be right for several clouds.
    fn check_single_cloud<'a>(&self, clouds: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<(), Failure> {
        let clouds: std::collections::BTreeSet<String> =
            clouds.into_iter().map(|(namespace, name)| format!("{namespace}/{name}")).collect();
        let given = match (&self.access.url, &self.access.credentials) {
            _ if clouds.len() < 2 => return Ok(()),
            (None, None) => return Ok(()),
            (Some(_), _) => "--solr-url is one Solr",
            (None, Some(_)) => "the credentials given are for one Solr",
        };
        Err(Failure::refused(
            format!("{given}, but this covers several clouds: {}", words::list(clouds)),
            "name the objects of one cloud",
        ))
    }

    /// Looks again at everything suspect until each suspicion is confirmed or gone, or `deadline` has come.
    /// `again` gives the new looks in order, with `None` for an object that no longer exists.
    async fn confirm<Look>(
        &self,
        mut looks: Vec<Look>,
        deadline: Option<Instant>,
        suspicion: impl Fn(&Look) -> Option<(String, Timestamp)>,
        again: impl AsyncFn(&[&Look]) -> Result<Vec<Option<Look>>, Failure>,
    ) -> Result<Vec<Look>, Failure> {
        const SUBJECT: &str = "second look";
        let started = Instant::now();
        // Most suspicions are gone within one of the operator's 5 s polls, so the whole pause is rarely needed.
        let mut step = Duration::from_secs(1);
        loop {
            let suspicions: Vec<Option<(String, Timestamp)>> = looks.iter().map(&suspicion).collect();
            let due = suspicions.iter().flatten().map(|(_, due)| *due).max();
            let Some(due) = due.filter(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)) else {
                self.console.progress(SUBJECT, None);
                return Ok(looks);
            };
            let left = Duration::try_from(due.duration_since(self.clock.now())).unwrap_or_default();
            let waiting_for =
                format!("proof that {} stays as it is", words::list(suspicions.iter().flatten().map(|(name, _)| name)));
            let seconds = |duration: Duration| duration.as_secs_f32().round() as usize;
            let (done, total) = (seconds(started.elapsed()), seconds(started.elapsed() + left));
            self.console.progress(SUBJECT, Some(&Progress { done, total, unit: "s", waiting_for }));
            let wake = Instant::now() + left.min(step);
            sleep_until(deadline.map_or(wake, |deadline| wake.min(deadline))).await;
            step = Duration::from_secs(5);

            let suspects: Vec<&Look> =
                looks.iter().zip(&suspicions).filter(|(_, it)| it.is_some()).map(|(look, _)| look).collect();
            let mut fresh = again(&suspects).await?.into_iter();
            let renew = |(look, suspicion): (Look, Option<_>)| {
                if suspicion.is_some() { fresh.next().flatten() } else { Some(look) }
            };
            looks = looks.into_iter().zip(suspicions).filter_map(renew).collect();
        }
    }
}
