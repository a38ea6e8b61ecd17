//! Where solrctl meets the world: the two wires, the clock and the person. Everything above runs unchanged on a model.

use std::cell::OnceCell;
use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use http::{Method, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes};
use jiff::{SignedDuration, Timestamp};

use crate::plan::{Failure, Finding, Plan, Progress};

#[derive(Clone, Debug)]
pub struct KubeRequest {
    pub method: Method,
    /// With its query.
    pub path: String,
    /// The content type and the JSON.
    pub body: Option<(&'static str, Vec<u8>)>,
}

/// Sends a request once. It never retries and has no timeout: its callers decide both.
#[async_trait(?Send)]
pub trait KubeWire {
    async fn send(&self, request: &KubeRequest) -> Result<Reply, NoReply>;
}

/// As [`KubeWire`], for one route to one Solr.
#[async_trait(?Send)]
pub trait SolrWire {
    /// `path` is below `/solr`, with its query. `authorization` is the header's value.
    async fn get(&self, path: &str, authorization: Option<&http::HeaderValue>) -> Result<Reply, NoReply>;
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Bytes,
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Debug)]
pub struct NoReply {
    pub cause: String,
    /// The next step, when asking again cannot help.
    pub lasting: Option<String>,
}

impl NoReply {
    pub fn passing(cause: impl Into<String>) -> NoReply {
        NoReply { cause: cause.into(), lasting: None }
    }

    pub fn lasting(cause: impl Into<String>, hint: impl Into<String>) -> NoReply {
        NoReply { cause: cause.into(), lasting: Some(hint.into()) }
    }

    pub fn timed_out(after: Duration) -> NoReply {
        NoReply::passing(format!("no answer within {:.0?}", after))
    }

    pub fn into_failure(self, doing: &str, usual_hint: &str) -> Failure {
        let passing = self.lasting.is_none();
        Failure::error(format!("{doing}: {}", self.cause), self.lasting.unwrap_or(usual_hint.to_owned()))
            .passing(passing)
    }
}

/// The outer layers of an I/O error say only that it passed through them.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error).to_string()
}

impl Reply {
    const LIMIT_MIB: usize = 64;

    pub async fn read<B>(response: Response<B>) -> Result<Reply, NoReply>
    where
        B: Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        let (head, body) = response.into_parts();
        let body = Limited::new(body, Reply::LIMIT_MIB << 20).collect().await.map_err(|error| {
            if error.is::<LengthLimitError>() {
                let cause = format!("the reply is larger than {} MiB", Reply::LIMIT_MIB);
                NoReply::lasting(cause, "check that this is the server you mean")
            } else {
                NoReply::passing(root_cause(&*error))
            }
        })?;
        let seconds =
            head.headers.get(http::header::RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        let retry_after = seconds.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(Reply { status: head.status.as_u16(), body: body.to_bytes(), retry_after })
    }

    /// The server, or a proxy before it, asks to be tried later.
    pub fn is_busy(&self) -> bool {
        matches!(self.status, 429 | 502..=504)
    }
}

/// Pauses go through `tokio::time`, which a test can make virtual.
pub trait Clock {
    fn now(&self) -> Timestamp;
}

/// This machine's clock, set by the API server's when the two differ: a laptop's can be far off.
#[derive(Default)]
pub struct ClusterClock {
    correction: OnceCell<SignedDuration>,
}

impl ClusterClock {
    /// Only the first call counts, so that time does not jump in mid-run. An HTTP date is in whole seconds.
    pub fn set_by(&self, server_date: Timestamp) {
        let behind = server_date.duration_since(Timestamp::now());
        self.correction.get_or_init(|| if behind.abs().as_secs() >= 3 { behind } else { SignedDuration::ZERO });
    }
}

impl Clock for ClusterClock {
    fn now(&self) -> Timestamp {
        let now = Timestamp::now();
        now.checked_add(self.correction.get().copied().unwrap_or_default()).unwrap_or(now)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Shown even with `-q`.
    Warning,
    Normal,
    /// `-v`: routes and identities.
    Detail,
    /// `-vv`: every request.
    Wire,
}

/// The person at the terminal. Results do not go through here.
#[async_trait(?Send)]
pub trait Console {
    fn say(&self, level: Level, text: &str);
    /// What `subject` is waiting for; `None` once it no longer waits.
    fn progress(&self, subject: &str, progress: Option<&Progress>);
    /// Shows what is about to be done, and why. `asking` overrides `-q`.
    fn propose(&self, subject: &str, findings: &[Finding], plan: &Plan, asking: bool);
    /// `None` when there is nobody to ask.
    async fn confirm(&self, question: &str) -> Option<bool>;
}
