//! Solr's Collections API: typed reads with retries and failover, and single-shot writes, over the wire seam.

mod catalog;
mod cores;
mod count;
mod credentials;
mod failover;
mod http;
mod in_place;
mod introduction;
pub mod log;
mod metrics;
mod one_node;
mod overseer;
mod replicas;
pub mod reply;
mod restore;
mod route;
mod tls;
mod topology;
mod zookeeper;

pub use cores::CoreList;
pub use credentials::Credentials;
pub use http::{HttpDialer, MAX_CONNECTIONS};
pub use introduction::Introduction;
pub use metrics::Metrics;
pub use one_node::SHORT_PATIENCE;
pub use overseer::OverseerStatus;
pub use route::{Dialer, Route, SolrUrl, Way};
pub use tls::{Tls, TlsMaterial};
pub use topology::{parse_stored_shards, parse_topology};
pub use zookeeper::parse_ensemble;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use futures::future::try_join_all;
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use serde_json::Value;
use tokio::sync::{Mutex, OnceCell, Semaphore};
use tokio::time::{Instant, sleep};

use crate::cloud::Record;
use crate::plan::{Answer, BackupRequest, Failure, Result};
use crate::repository::Listing;
use crate::user::Console;
use crate::user::consent::Consent;
use crate::wire::{Reply, SolrWire, with_query};
use failover::Outage;
use reply::{ErrorKind, Refusal};

const QUEUE_PAUSE: Duration = Duration::from_millis(500);
const RELISTING_PAUSE: Duration = Duration::from_millis(200);
/// A bucket's errors may never be the same twice, as they name the request.
const RELISTINGS: usize = 3;
const SYSTEM_INFO: &str = "/admin/info/system?wt=json";

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For one request with all its retries and failovers.
    pub timeout: Duration,
    pub in_flight: usize,
}

type Params<'a> = [(&'a str, &'a str)];
/// The JSON of a reply, or why Solr refused.
type ReplyBody = Result<Value, Refusal>;
type Answered<T> = Result<T, Unanswered>;

/// Why a read has no answer.
struct Unanswered {
    kind: ErrorKind,
    failure: Failure,
}

impl From<Unanswered> for Failure {
    fn from(unanswered: Unanswered) -> Failure {
        unanswered.failure
    }
}

/// One cloud's Solr.
pub struct Solr {
    /// Such as `SolrCloud prod/main`, for messages.
    cloud: String,
    routes: Vec<(Route, Rc<dyn SolrWire>)>,
    /// The index of the route that the next request takes.
    current: Cell<usize>,
    pub credentials: Option<Credentials>,
    /// Why the Solr at `--solr-url` does not look like this cloud.
    pub foreign: Option<String>,
    limits: Limits,
    slots: Semaphore,
    version: OnceCell<Option<(u32, u32)>>,
    /// How many collections Solr last listed.
    collection_count: Cell<usize>,
    /// The last time that every route failed.
    outage: RefCell<Option<Outage>>,
    link_check: Mutex<Option<zookeeper::LinkCheck>>,
    console: Rc<dyn Console>,
}

impl Solr {
    pub fn new(
        cloud: String,
        routes: Vec<Route>,
        dialer: &dyn Dialer,
        limits: Limits,
        console: Rc<dyn Console>,
    ) -> Solr {
        let routes = routes.into_iter().map(|route| (route.clone(), dialer.dial(&route))).collect();
        Solr {
            cloud,
            routes,
            current: Cell::new(0),
            credentials: None,
            foreign: None,
            limits,
            slots: Semaphore::new(limits.in_flight),
            version: OnceCell::new(),
            collection_count: Cell::new(0),
            outage: RefCell::new(None),
            link_check: Mutex::new(None),
            console,
        }
    }

    pub async fn collections(&self) -> Result<Vec<String>> {
        let names = self.ask("LIST", &[], reply::collections).await?;
        self.collection_count.set(names.len());
        Ok(names)
    }

    pub async fn live_nodes(&self) -> Result<Vec<String>> {
        // From Solr 9.8 these parameters leave the collections out of the reply. Older versions ignore them.
        Ok(self.ask("CLUSTERSTATUS", &[("includeAll", "false"), ("liveNodes", "true")], reply::live_nodes).await?)
    }

    async fn read_if_allowed(&self, path: &str, action: &str) -> Result<Option<Value>> {
        match reply::body(&self.read(path).await?) {
            Ok(json) => Ok(Some(json)),
            Err(Refusal::Unauthenticated | Refusal::Forbidden) => Ok(None),
            Err(refusal) => Err(self.explain(action, refusal)),
        }
    }

    pub async fn records(&self, ids: impl IntoIterator<Item = String>) -> Result<BTreeMap<String, Record>> {
        let read = async |id: String| self.record(&id).await.map(|record| (id, record));
        Ok(try_join_all(ids.into_iter().map(read)).await?.into_iter().collect())
    }

    pub async fn record(&self, async_id: &str) -> Result<Record> {
        let deadline = Instant::now() + self.limits.timeout;
        loop {
            match self.ask("REQUESTSTATUS", &[("requestid", async_id)], reply::record).await {
                Err(Unanswered { kind: ErrorKind::ImpossibleId, .. }) => return Ok(Record::NotFound),
                Err(Unanswered { kind: ErrorKind::QueueInUse, .. }) if Instant::now() + QUEUE_PAUSE < deadline => {
                    sleep(QUEUE_PAUSE).await;
                }
                result => return Ok(result?),
            }
        }
    }

    /// Solr lists a directory and then opens each point's file, and fails if a run is just writing or evicting one. So a
    /// failure counts only once it has come twice.
    pub async fn listing(&self, backup: &BackupRequest) -> Result<Listing> {
        let deadline = Instant::now() + self.limits.timeout;
        let mut listing = self.list_once(backup).await?;
        for _ in 0..RELISTINGS {
            if !matches!(listing, Listing::Unreadable(_)) || Instant::now() >= deadline {
                break;
            }
            sleep(RELISTING_PAUSE).await;
            let earlier = std::mem::replace(&mut listing, self.list_once(backup).await?);
            if listing == earlier {
                break;
            }
        }
        Ok(listing)
    }

    async fn list_once(&self, backup: &BackupRequest) -> Result<Listing> {
        let reply = self.read(&collections_api("LISTBACKUP", &backup_params(backup))).await?;
        match reply::body(&reply) {
            Ok(json) => Ok(reply::listing(&json, &backup.collection)
                .unwrap_or_else(|| Listing::Unreadable("the list of backups is not in a known form".to_owned()))),
            Err(Refusal::Error { message, .. }) => Ok(reply::listing_error(message)),
            Err(refusal) => Err(self.explain("LISTBACKUP", refusal)),
        }
    }

    pub async fn submit(&self, backup: &BackupRequest, consent: &Consent) -> Answer {
        let max_points = backup.max_points.map(|max| max.to_string());
        let mut params = backup_params(backup);
        params.extend([("collection", backup.collection.as_str()), ("async", &backup.async_id)]);
        params.extend(max_points.as_deref().map(|max| ("maxNumBackupPoints", max)));
        self.start("BACKUP", &params, consent).await
    }

    async fn start(&self, action: &str, params: &[(&str, &str)], consent: &Consent) -> Answer {
        let _slot = self.slots.acquire().await;
        let answer = |body: ReplyBody| match body {
            Ok(_) => Answer::Applied,
            Err(refusal) if refusal.kind() == ErrorKind::DuplicateId => Answer::Duplicate,
            Err(Refusal::Error { status: 400, message }) => Answer::Rejected(message),
            Err(refusal) => self.unapplied(action, refusal),
        };
        self.write(&collections_api(action, params), consent, answer).await
    }

    /// DELETESTATUS has no precondition, so the record is read just before it, and must be the same finished one.
    pub async fn purge(&self, async_id: &str, began: Option<Timestamp>, consent: &Consent) -> Answer {
        let params = [("requestid", async_id)];
        let _slot = self.slots.acquire().await;
        let reread = self.send(&collections_api("REQUESTSTATUS", &params)).await;
        let record = reread.ok().and_then(|reply| reply::record(&reply::body(&reply).ok()?));
        if !record.is_some_and(|record| record.is_finished() && record.began() == began) {
            return Answer::Outdated;
        }
        let answer = |body: ReplyBody| match body {
            Ok(json) if reply::was_removed(&json) => Answer::Applied,
            Ok(_) => Answer::Outdated,
            Err(refusal) => self.unapplied("DELETESTATUS", refusal),
        };
        self.write(&collections_api("DELETESTATUS", &params), consent, answer).await
    }

    async fn write(&self, path: &str, consent: &Consent, answer: impl FnOnce(ReplyBody) -> Answer) -> Answer {
        self.write_by(self.current.get(), path, consent, answer).await
    }

    async fn write_by(
        &self,
        route: usize,
        path: &str,
        consent: &Consent,
        answer: impl FnOnce(ReplyBody) -> Answer,
    ) -> Answer {
        if consent.has_lapsed() {
            return Answer::Outdated;
        }
        match self.send_by(route, path, tokio::time::Instant::now() + self.limits.timeout).await {
            Ok(reply) => answer(reply::body(&reply)),
            Err(silence) => Answer::Unknown(silence.cause),
        }
    }

    fn unapplied(&self, action: &str, refusal: Refusal) -> Answer {
        let is_throttled = matches!(refusal, Refusal::Error { status: 429, .. } | Refusal::Foreign { status: 429, .. });
        match self.explain(action, refusal) {
            failure if is_throttled => Answer::Throttled(failure),
            failure if failure.passing => Answer::Unknown(failure.message),
            failure => Answer::Failed(failure),
        }
    }

    async fn ask<T>(&self, action: &str, params: &Params<'_>, parse: impl Fn(&Value) -> Option<T>) -> Answered<T> {
        self.ask_at(&collections_api(action, params), action, |reply| Ok(parse(&reply::body(reply)?))).await
    }

    /// `parse` gives `None` for a success that lacks what was asked for.
    async fn ask_at<T>(
        &self,
        path: &str,
        action: &str,
        parse: impl Fn(&Reply) -> Result<Option<T>, Refusal>,
    ) -> Answered<T> {
        let mut untried = self.routes.len();
        loop {
            let reply = self.read(path).await.map_err(|failure| Unanswered { kind: ErrorKind::Other, failure })?;
            untried = untried.saturating_sub(1);
            let lacking =
                || Refusal::Foreign { status: reply.status, gist: "JSON without the expected fields".to_owned() };
            let (kind, failure) = match parse(&reply).and_then(|parsed| parsed.ok_or_else(lacking)) {
                Ok(parsed) => return Ok(parsed),
                Err(refusal) => (refusal.kind(), self.explain(action, refusal)),
            };
            // A pod that is starting, stopping or cut off from ZooKeeper answers, but another may serve.
            if !failure.passing || untried == 0 || reply.is_busy() || kind != ErrorKind::Other {
                return Err(Unanswered { kind, failure });
            }
            self.leave_route(self.current.get(), &format!("HTTP {}", reply.status));
        }
    }

    fn explain(&self, action: &str, refusal: Refusal) -> Failure {
        let solr = format!("Solr of {}", self.cloud);
        let own = "give others with --solr-user and --solr-password-file";
        let is_read_only = refusal.kind() == ErrorKind::ReadOnly;
        match (refusal, &self.credentials) {
            (Refusal::Unauthenticated | Refusal::Forbidden, None) => Failure::error(
                format!("{solr} wants credentials for {action}, and the SolrCloud has no spec.solrSecurity"),
                "give them with --solr-user and --solr-password-file",
            ),
            (Refusal::Unauthenticated, Some(who)) => Failure::error(
                format!("{solr} rejected the password of {who} for {action} (HTTP 401)"),
                format!("make those credentials match Solr's security.json, or {own}"),
            ),
            (Refusal::Forbidden, Some(who)) => Failure::error(
                format!("{solr} forbids {action} to {who} (HTTP 403)"),
                format!("allow that user /admin/collections in security.json, or {own}"),
            ),
            (Refusal::Error { status, message }, _) => {
                Failure::error(format!("{solr} failed {action} (HTTP {status}): {message}"), "look in Solr's log")
                    .passing((status >= 500 || status == 429) && !is_read_only)
            }
            (Refusal::Foreign { status, gist }, _) => Failure::error(
                format!("{solr} answered {action} with {gist} (HTTP {status})"),
                format!("check that {} leads to Solr itself, and that Solr has finished starting", self.route_name()),
            )
            // Jetty answers 404 while Solr starts and stops.
            .passing(status >= 500 || matches!(status, 404 | 429)),
        }
    }
}

/// The parameters that say which backup is meant, and where it is stored.
fn backup_params(backup: &BackupRequest) -> Vec<(&str, &str)> {
    let mut params = vec![("name", backup.name.as_str()), ("location", &backup.location)];
    params.extend(backup.repository.as_deref().map(|repository| ("repository", repository)));
    params
}

/// The name of a collection or a core, as one segment of a path.
fn in_path(name: &str) -> PercentEncode<'_> {
    const NOT_IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(name, NOT_IN_A_NAME)
}

fn collections_api(action: &str, params: &[(&str, &str)]) -> String {
    // Cross-DC would repeat these at the other site, where nothing has been checked. A backup is sent as the operator does.
    const LOCAL: [&str; 8] = [
        "RESTORE",
        "DELETE",
        "MODIFYCOLLECTION",
        "COLLECTIONPROP",
        "CREATEALIAS",
        "ALIASPROP",
        "ADDREPLICA",
        "DELETEREPLICA",
    ];
    let is_local = LOCAL.contains(&action);
    let params = [&[("action", action)], params, is_local.then_some(("shouldMirror", "false")).as_slice()].concat();
    query("/admin/collections", &params)
}

fn query(path: &str, params: &Params<'_>) -> String {
    with_query(path, params.iter().copied().chain([("wt", "json")]))
}
