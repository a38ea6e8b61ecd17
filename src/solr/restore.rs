//! The calls that a restore needs: the reads around it, RESTORE itself, and the removal of a trial's scratch.

use super::reply::{self, Refusal};
use super::{Solr, collections_api, in_path, place, query};
use crate::apply::Consent;
use crate::facts::{Collection, Contents, Origin, Scratch};
use crate::plan::{Answer, Failure, RestoreRequest};

impl Solr {
    pub async fn aliases(&self) -> Result<Vec<String>, Failure> {
        self.ask("LISTALIASES", &[], reply::aliases).await
    }

    pub async fn collection(&self, name: &str) -> Result<Option<Collection>, Failure> {
        match self.ask("CLUSTERSTATUS", &[("collection", name)], |json| reply::collection(json, name)).await {
            Err(failure) if reply::is_no_such_collection(&failure.message) => Ok(None),
            result => result.map(Some),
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
        self.ask_at(&path, &format!("a query of {collection}"), reply::documents).await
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
    pub async fn restore(&self, request: &RestoreRequest, _: &Consent) -> Answer {
        let RestoreRequest { from, point, into, async_id, is_trial } = request;
        let names = futures::try_join!(self.collections(), self.aliases());
        if !names.is_ok_and(|(collections, aliases)| !collections.contains(into) && !aliases.contains(into)) {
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
        self.start("RESTORE", &params).await
    }

    /// DELETE has no precondition either, so the proof that the collection is solrctl's is read just before it.
    pub async fn delete_scratch(&self, name: &str, scratch: &Scratch, _: &Consent) -> Answer {
        if !self.collection(name).await.is_ok_and(|now| now.is_some_and(|now| scratch.owns(name, &now))) {
            return Answer::Outdated;
        }
        self.delete(&collections_api("DELETE", &[("name", name)]), name).await
    }

    /// Solr itself refuses while a collection uses it.
    pub async fn delete_configset(&self, name: &str, _: &Consent) -> Answer {
        self.delete(&query("/admin/configs", &[("action", "DELETE"), ("name", name)]), name).await
    }

    async fn delete(&self, path: &str, name: &str) -> Answer {
        let _slot = self.slots.acquire().await;
        match self.write(path).await {
            Ok(Ok(_)) => Answer::Applied,
            Ok(Err(Refusal::Error { message, .. })) if reply::is_no_such_collection(&message) => Answer::Outdated,
            Ok(Err(refusal)) => self.unapplied(&format!("the deletion of {name}"), refusal),
            Err(silence) => Answer::Unknown(silence.cause),
        }
    }
}
