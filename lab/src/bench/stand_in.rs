//! A Solr that only keeps backups' records and points, for sizes and paces that no real one reaches on two cores.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use http::{Request, Response};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::model::node::POD;
use crate::model::solr::{Params, Solr, success};
use crate::model::split_query;

#[derive(Clone)]
pub struct StandIn {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    pub collections: Vec<String>,
    /// Backups end one after another, this far apart.
    pub pace: Duration,
    /// Before each answer.
    pub delay: Duration,
    /// By action.
    pub requests: BTreeMap<String, usize>,
    pub most_in_flight: usize,
    in_flight: usize,
    /// By async id, which is the backup's name too.
    backups: HashMap<String, Backup>,
    busy_until: Timestamp,
    /// It answers instead, where more than backups is needed.
    model: Option<Answering>,
}

/// From a request's path and query to the status and body of its answer.
type Answering = Box<dyn FnMut(&str) -> (u16, Bytes) + Send>;

fn ask(model: &mut Solr, uri: &str) -> (u16, String) {
    let (path, params) = split_query(uri);
    let (status, body) = model.handle(path, &params, Timestamp::now());
    (status, body.to_string())
}

struct Backup {
    collection: String,
    start: Timestamp,
    end: Timestamp,
    has_record: bool,
}

impl State {
    pub fn submit(&mut self, id: &str, collection: &str) {
        let start = Timestamp::now();
        self.busy_until = self.busy_until.max(start) + self.pace;
        let backup = Backup { collection: collection.to_owned(), start, end: self.busy_until, has_record: true };
        self.backups.insert(id.to_owned(), backup);
    }

    pub fn purge(&mut self, id: &str) {
        self.backups.get_mut(id).into_iter().for_each(|backup| backup.has_record = false);
    }

    fn answer(&mut self, params: &Params) -> Value {
        let (param, now) = (|name: &str| params.get(name).map_or("", String::as_str), Timestamp::now());
        *self.requests.entry(param("action").to_owned()).or_default() += 1;
        match param("action") {
            "LIST" => json!({"collections": self.collections}),
            "CLUSTERSTATUS" => json!({"cluster": {"collections": {}, "live_nodes": []}}),
            "REQUESTSTATUS" => match self.backups.get(param("requestid")).filter(|it| it.has_record) {
                None => json!({"status": {"state": "notfound"}}),
                Some(backup) if backup.end > now => json!({"status": {"state": "running"}}),
                Some(Backup { collection, start, .. }) => {
                    json!({"status": {"state": "completed"}, "response": {"collection": collection, "startTime": start}})
                }
            },
            "LISTBACKUP" => match self.backups.get(param("name")).filter(|it| it.end <= now) {
                None => json!({"backups": []}),
                Some(Backup { collection, start, end, .. }) => {
                    json!({"collection": collection, "backups": [{"backupId": 0, "startTime": start, "endTime": end}]})
                }
            },
            "BACKUP" => {
                self.submit(param("async"), param("collection"));
                json!({})
            }
            "DELETESTATUS" => {
                self.purge(param("requestid"));
                json!({"status": format!("successfully removed stored response for [{}]", param("requestid"))})
            }
            _ => json!({"aliases": {}, "configSets": []}),
        }
    }
}

impl StandIn {
    pub async fn start(collections: Vec<String>) -> Result<StandIn> {
        StandIn::listen(State { collections, ..State::default() }).await
    }

    pub async fn of_model(mut model: Solr) -> Result<StandIn> {
        let answer = move |uri: &str| {
            let (status, body) = ask(&mut model, uri);
            (status, body.into())
        };
        StandIn::listen(State { model: Some(Box::new(answer)), ..State::default() }).await
    }

    /// It keeps each answer, as the model goes through all replicas to make one.
    pub async fn of_unchanging_pod(model: Arc<Mutex<Solr>>, namespace: &str, ordinal: u32) -> Result<StandIn> {
        let mut answers: HashMap<String, (u16, Bytes)> = HashMap::new();
        let domain = format!("-headless.{namespace}");
        let answer = move |uri: &str| {
            let make = || {
                let mut model = model.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
                let (status, body) = ask(&mut model, &format!("{uri}&{POD}={ordinal}"));
                // The model's nodes are always in the namespace `search`.
                (status, body.replace("-headless.search", &domain).into())
            };
            answers.entry(uri.to_owned()).or_insert_with(make).clone()
        };
        StandIn::listen(State { model: Some(Box::new(answer)), ..State::default() }).await
    }

    async fn listen(state: State) -> Result<StandIn> {
        let socket = TcpListener::bind("127.0.0.1:0").await?;
        let state = Arc::new(Mutex::new(state));
        let stand_in = StandIn { port: socket.local_addr()?.port(), state };
        let serving = stand_in.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = socket.accept().await {
                let (stand_in, _) = (serving.clone(), stream.set_nodelay(true));
                let service = service_fn(move |request| stand_in.clone().serve(request));
                tokio::spawn(
                    hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service),
                );
            }
        });
        Ok(stand_in)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    async fn serve(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
        let delay = {
            let mut state = self.state();
            state.in_flight += 1;
            state.most_in_flight = state.most_in_flight.max(state.in_flight);
            state.delay
        };
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        let mut state = self.state();
        state.in_flight -= 1;
        let uri = request.uri().to_string();
        let uri = uri.trim_start_matches("/solr");
        let (status, body) = match &mut state.model {
            Some(answer) => answer(uri),
            None => {
                let (status, body) = success(state.answer(&split_query(uri).1));
                (status, body.to_string().into())
            }
        };
        let mut response = Response::new(Full::new(body));
        *response.status_mut() = status.try_into().unwrap_or_default();
        Ok(response)
    }
}
