//! What a scenario or a test does in a site's Solr.

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use super::{CLOUD, DOCUMENTS, LOCATION, REPOSITORY, Site, list, until};

impl Site {
    pub fn id(&self, collection: &str) -> String {
        format!("{}-{collection}", self.backup)
    }

    pub async fn solr_get(&self, path: &str, params: &[(&str, &str)]) -> Result<(u16, Value)> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(params).finish();
        let reply = self
            .solr
            .get(&format!("{path}?{query}"), None)
            .await
            .map_err(|silence| anyhow!("Solr: {}", silence.cause))?;
        Ok((reply.status, serde_json::from_slice(&reply.body).unwrap_or_default()))
    }

    pub async fn try_action(&self, action: &str, params: &[(&str, &str)]) -> Result<(u16, Value)> {
        let (status, reply) = self.solr_get("/admin/collections", &[&[("action", action)], params].concat()).await?;
        // Up to Solr 9.2 a duplicate id is refused with HTTP 200.
        Ok(match reply["error"].as_str() {
            Some(text) => (400, serde_json::json!({"error": {"msg": text}})),
            None => (status, reply),
        })
    }

    pub async fn action(&self, action: &str, params: &[(&str, &str)]) -> Result<Value> {
        let (status, json) = self.try_action(action, params).await?;
        ensure!(status == 200, "{action}: HTTP {status}: {}", json["error"]["msg"]);
        Ok(json)
    }

    pub async fn add_collection(&self, name: &str, documents: usize) -> Result<()> {
        self.action("CREATE", &[("name", name), ("numShards", "1"), ("collection.configName", "_default")]).await?;
        self.backstage.add_documents(name, documents).await
    }

    pub async fn node_name(&self, ordinal: u32) -> Result<String> {
        let cloud = self.get(&self.path("solrclouds", &format!("/{CLOUD}"))).await?;
        let port = cloud["spec"]["solrAddressability"]["podPort"].as_u64().unwrap_or(8983);
        Ok(format!("{}:{port}_solr", Site::host(&self.namespace, ordinal)))
    }

    /// One shard, with a replica of this type on each of these pods, all active. The first leads.
    pub async fn add_replicated(&self, name: &str, replicas: &[(u32, &str)]) -> Result<()> {
        let count = |wanted: &str| replicas.iter().filter(|(_, kind)| *kind == wanted).count().to_string();
        let (nrt, tlog, pull) = (count("NRT"), count("TLOG"), count("PULL"));
        let empty =
            [("name", name), ("numShards", "1"), ("collection.configName", "_default"), ("createNodeSet", "EMPTY")];
        self.action(
            "CREATE",
            &[&empty[..], &[("nrtReplicas", &nrt), ("tlogReplicas", &tlog), ("pullReplicas", &pull)]].concat(),
        )
        .await?;
        for (ordinal, kind) in replicas {
            let node = self.node_name(*ordinal).await?;
            self.action("ADDREPLICA", &[("collection", name), ("shard", "shard1"), ("node", &node), ("type", kind)])
                .await?;
            let are_active =
                async || Ok(self.layout(name).await?.iter().all(|it| it.ends_with(" active")).then_some(()));
            until("a new replica to be active", are_active).await?;
        }
        self.backstage.add_documents(name, DOCUMENTS).await
    }

    /// Its replicas in order, each such as `2 NRT active`, with the ordinal of its pod.
    pub async fn layout(&self, name: &str) -> Result<Vec<String>> {
        let status = self.action("CLUSTERSTATUS", &[("collection", name)]).await?;
        let replicas = status["cluster"]["collections"][name]["shards"]["shard1"]["replicas"].as_object();
        let line = |replica: &Value| {
            let pod = replica["node_name"].as_str()?.split('.').next()?.rsplit('-').next()?;
            Some(format!("{pod} {} {}", replica["type"].as_str()?, replica["state"].as_str()?))
        };
        let mut lines: Vec<String> = replicas.into_iter().flat_map(|it| it.values()).filter_map(line).collect();
        lines.sort();
        Ok(lines)
    }

    pub async fn collections(&self) -> Result<Vec<String>> {
        Ok(serde_json::from_value(self.action("LIST", &[]).await?["collections"].take())?)
    }

    pub async fn count(&self, collection: &str) -> Result<Option<u64>> {
        Ok(self.solr_get(&format!("/{collection}/select"), &[("q", "*:*"), ("rows", "0")]).await?.1["response"]["numFound"].as_u64())
    }

    /// As the operator submits it, and no more.
    pub async fn submit(&self, collection: &str) -> Result<()> {
        let id = self.id(collection);
        let params = [
            ("collection", collection),
            ("name", &id),
            ("async", &id),
            ("location", LOCATION),
            ("repository", REPOSITORY),
        ];
        self.action("BACKUP", &params).await.map(drop)
    }

    pub async fn state_of(&self, async_id: &str) -> Result<String> {
        // Solr fails this for as long as another test's CREATE is in its queue.
        let ask = async || {
            Ok(self.try_action("REQUESTSTATUS", &[("requestid", async_id)]).await?.1["status"]["state"].take())
        };
        until("a request's state", async || ask().await.map(|state: Value| state.as_str().map(str::to_owned))).await
    }

    pub async fn state(&self, collection: &str) -> Result<String> {
        self.state_of(&self.id(collection)).await
    }

    pub async fn await_state(&self, collection: &str, state: &str) -> Result<()> {
        until(&format!("{collection} to be {state}"), async || {
            Ok((self.state(collection).await? == state).then_some(()))
        })
        .await
    }

    /// Submits them all, and waits until each has completed.
    pub async fn back_up(&self, collections: &[&str]) -> Result<()> {
        for collection in collections {
            self.submit(collection).await?;
        }
        for collection in collections {
            self.await_state(collection, "completed").await?;
        }
        Ok(())
    }

    /// Leaves a `failed` record. Later backups fail too, unless [`Site::mend`] is called.
    pub async fn fail_backup(&self, collection: &str) -> Result<()> {
        self.backstage.set_failing(LOCATION, &self.id(collection), collection, true).await?;
        self.submit(collection).await?;
        self.await_state(collection, "failed").await
    }

    pub async fn mend(&self, collection: &str) -> Result<()> {
        self.backstage.set_failing(LOCATION, &self.id(collection), collection, false).await
    }

    /// Leaves it `running`, which also holds up every other backup of that collection.
    pub async fn start_held(&self, collection: &str) -> Result<()> {
        self.backstage.hold(LOCATION, &self.id(collection), collection).await?;
        self.submit(collection).await?;
        self.await_state(collection, "running").await
    }

    pub async fn release(&self, collection: &str) -> Result<()> {
        self.backstage.release(LOCATION, &self.id(collection), collection).await
    }

    pub async fn damage(&self, collection: &str) -> Result<()> {
        self.backstage.delete_index_files(LOCATION, &self.id(collection), collection).await
    }

    pub async fn purge(&self, collection: &str) -> Result<()> {
        self.action("DELETESTATUS", &[("requestid", &self.id(collection))]).await.map(drop)
    }

    pub async fn points_at(&self, location: &str, collection: &str) -> Result<Vec<Value>> {
        let params = [("name", &*self.id(collection)), ("location", location), ("repository", REPOSITORY)];
        let (status, reply) = self.try_action("LISTBACKUP", &params).await?;
        let is_unused = reply["error"]["msg"].as_str().is_some_and(|message| message.ends_with("Number found: 0"));
        ensure!(status == 200 || is_unused, "LISTBACKUP: {}", reply["error"]["msg"]);
        Ok(list(&reply["backups"]).to_vec())
    }

    pub async fn points(&self, collection: &str) -> Result<Vec<Value>> {
        self.points_at(LOCATION, collection).await
    }
}
