//! The calls that a restore needs: the reads around it, RESTORE itself, and the removal of a trial's scratch.

use std::collections::BTreeMap;

use serde_json::Value;

use super::reply::{self, ErrorKind, Refusal};
use super::{Solr, Unanswered, collections_api, in_path, place, query};
use crate::consent::Consent;
use crate::facts::{Collection, Contents, Origin, Scratch};
use crate::plan::{Answer, Failure, RestoreRequest};

impl Solr {
    /// With the collections that each points at, separated by commas.
    pub async fn aliases(&self) -> Result<BTreeMap<String, String>, Failure> {
        Ok(self.ask("LISTALIASES", &[], reply::aliases).await?)
    }

    pub async fn collection(&self, name: &str) -> Result<Option<Collection>, Failure> {
        match self.ask("CLUSTERSTATUS", &[("collection", name)], |json| reply::collection(json, name)).await {
            Err(Unanswered { kind: ErrorKind::NoSuchCollection, .. }) => Ok(None),
            result => Ok(Some(result?)),
        }
    }

    /// `None` if this user may not list them, as the operator's may not.
    pub async fn configsets(&self) -> Result<Option<Vec<String>>, Failure> {
        match reply::body(&self.read(&query("/admin/configs", &[("action", "LIST")])).await?) {
            Ok(json) => Ok(reply::configsets(&json)),
            Err(Refusal::Unauthenticated | Refusal::Forbidden) => Ok(None),
            Err(refusal) => Err(self.explain("the list of configsets", refusal)),
        }
    }

    pub async fn documents(&self, collection: &str) -> Result<u64, Failure> {
        let select = format!("/{}/select", in_path(collection));
        let path = query(&select, &[("q", "*:*"), ("defType", "lucene"), ("rows", "0")]);
        Ok(self.ask_at(&path, &format!("a query of {collection}"), reply::documents).await?)
    }

    /// `None` while a shard is not active yet.
    pub async fn contents(&self, name: &str) -> Result<Option<Contents>, Failure> {
        let params = [("collection", name), ("segments", "true")];
        let Some(shards) = self.ask("COLSTATUS", &params, |json| reply::shards(json, name)).await? else {
            return Ok(None);
        };
        Ok(Some(Contents { documents: self.documents(name).await?, shards }))
    }

    /// RESTORE overwrites a collection without a word and has no precondition, so the name is checked just before it.
    pub async fn restore(&self, request: &RestoreRequest, consent: &Consent) -> Answer {
        let RestoreRequest { from, point, into, async_id, is_trial } = request;
        let names = futures::try_join!(self.collections(), self.aliases());
        if !names.is_ok_and(|(collections, aliases)| !collections.contains(into) && !aliases.contains_key(into)) {
            return Answer::Outdated;
        }
        let (id, configset) = (point.to_string(), Scratch::configset(into));
        let origin = Origin { backup: from.name.clone(), point: *point }.value();
        let mut params = place(from);
        params.extend([("collection", &**into), ("backupId", &id), ("async", async_id), (Origin::PROPERTY, &origin)]);
        if *is_trial {
            params.push(("collection.configName", &configset));
            params.extend([
                ("replicationFactor", "1"),
                ("nrtReplicas", "1"),
                ("tlogReplicas", "0"),
                ("pullReplicas", "0"),
            ]);
        }
        self.start("RESTORE", &params, consent).await
    }

    /// DELETE has no precondition either, so the proof that the collection is solrctl's is read just before it.
    pub async fn delete_scratch(&self, name: &str, scratch: &Scratch, consent: &Consent) -> Answer {
        if !self.collection(name).await.is_ok_and(|now| now.is_some_and(|now| scratch.owns(name, &now))) {
            return Answer::Outdated;
        }
        self.delete(&collections_api("DELETE", &[("name", name)]), name, consent).await
    }

    /// Solr itself refuses while a collection uses it.
    pub async fn delete_configset(&self, name: &str, consent: &Consent) -> Answer {
        self.delete(&query("/admin/configs", &[("action", "DELETE"), ("name", name)]), name, consent).await
    }

    async fn delete(&self, path: &str, name: &str, consent: &Consent) -> Answer {
        let _slot = self.slots.acquire().await;
        let answer = |outcome: Result<Value, Refusal>| match outcome {
            Ok(_) => Answer::Applied,
            Err(refusal) if refusal.kind() == ErrorKind::NoSuchCollection => Answer::Outdated,
            Err(refusal) => self.unapplied(&format!("the deletion of {name}"), refusal),
        };
        self.write(path, consent, answer).await
    }
}
