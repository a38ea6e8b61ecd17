//! Runs a command on the model, with a say in what the servers answer.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use http::HeaderValue;
use serde_json::Value;
use solrctl::facts::Meta;
use solrctl::seams::{KubeRequest, KubeWire, NoReply, Reply, SolrWire};
use tokio::time::sleep;

use super::{Model, reply};
use crate::real::Finished;

/// Sees each request as `METHOD path` or as Solr's path, after Solr's delay, and may answer in the server's place.
pub struct Between<F>(pub Rc<Model>, pub Duration, pub F);

#[async_trait(?Send)]
impl<F: Fn(&str) -> Option<(u16, Value)>> KubeWire for Between<F> {
    async fn send(&self, request: &KubeRequest) -> Result<Reply, NoReply> {
        Ok(reply(self.2(&format!("{} {}", request.method, request.path)).unwrap_or_else(|| self.0.kube_call(request))))
    }

    async fn watch(&self, path: &str, version: &str) -> Result<(), NoReply> {
        self.2("WATCH").map_or(Ok(()), |(status, _)| Err(NoReply::lasting(format!("HTTP {status}"), "")))?;
        self.0.watch(path, version).await
    }

    async fn exec(&self, pod: &Meta, container: &str, command: &[&str]) -> Result<String, NoReply> {
        self.2("EXEC").map_or(Ok(()), |(status, _)| Err(NoReply::passing(format!("HTTP {status}"))))?;
        self.0.exec(pod, container, command).await
    }
}

#[async_trait(?Send)]
impl<F: Fn(&str) -> Option<(u16, Value)>> SolrWire for Between<F> {
    async fn get(&self, path: &str, _: Option<&HeaderValue>) -> Result<Reply, NoReply> {
        let answer = self.2(path).map_or_else(|| self.0.solr_call(path), Ok);
        sleep(self.1).await;
        answer.map(reply)
    }
}

pub async fn through(
    model: &Rc<Model>,
    millis: u64,
    words: &str,
    see: impl Fn(&str) -> Option<(u16, Value)> + 'static,
) -> Finished {
    let wires = Rc::new(Between(model.clone(), Duration::from_millis(millis), see));
    model.solrctl_through(wires, &words.split(' ').collect::<Vec<_>>(), Vec::new()).await
}

pub async fn run(model: &Rc<Model>, words: &str) -> Finished {
    through(model, 0, words, |_| None).await
}
