//! One site's part of Solr's repository, on disk or in a bucket, and how a test steers Solr through it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::process::Command;

use super::s3::Steering;
use super::solr::SolrAddress;
use crate::site::Backstage;

pub struct Store {
    /// As Solr knows it. Every location is below it.
    root: PathBuf,
    solr: SolrAddress,
}

impl Store {
    pub async fn new(solr: &SolrAddress, namespace: &str) -> Result<Store> {
        let top = if solr.bucket.is_some() { Path::new("/") } else { &solr.home };
        let store = Store { root: top.join("repositories").join(namespace), solr: solr.clone() };
        store.make_location("").await?;
        Ok(store)
    }

    pub async fn post(&self, path: &str, json: &Value) -> Result<()> {
        let body = ("application/json", json.to_string().into_bytes());
        let reply = self.solr.upstream()?.call(&http::Method::POST, &format!("/solr{path}"), Some(&body)).await;
        ensure!(reply.as_ref().is_ok_and(|reply| reply.status == 200), "{path}: {reply:?}");
        Ok(())
    }

    /// Where a backup `location` really is.
    pub fn path(&self, location: &str) -> String {
        self.root.join(location.trim_start_matches('/')).display().to_string().trim_end_matches('/').to_owned()
    }

    /// A file, or a directory with all that is in it.
    pub async fn remove(&self, location: &str) -> Result<()> {
        match (&self.solr.bucket, self.path(location)) {
            (Some(bucket), path) => bucket.remove(&path).await,
            (None, path) if Path::new(&path).is_dir() => Ok(fs::remove_dir_all(path)?),
            (None, path) => Ok(fs::remove_file(path)?),
        }
    }

    pub async fn rename(&self, from: &str, to: &str) -> Result<()> {
        match &self.solr.bucket {
            Some(bucket) => bucket.rename(&self.path(from), &self.path(to)).await,
            None => Ok(fs::rename(self.path(from), self.path(to))?),
        }
    }

    /// Frees a held backup of a Solr that has been killed.
    pub async fn forget_hold(&self, location: &str, name: &str) -> Result<()> {
        if let Some(bucket) = &self.solr.bucket {
            bucket.steer(&self.path(&format!("{location}/{name}")), None)?;
        }
        self.remove(&format!("{location}/{name}")).await
    }

    /// False on disk, where the file system itself is made to do it.
    fn steer(&self, location: &str, name: &str, steering: Option<Steering>) -> Result<bool> {
        let steer = |bucket: &super::s3::Bucket| bucket.steer(&self.path(&format!("{location}/{name}")), steering);
        Ok(self.solr.bucket.as_ref().map(steer).transpose()?.is_some())
    }

    /// A file that Solr writes near the end of this backup's next point.
    fn last_file(&self, location: &str, name: &str, collection: &str) -> Result<PathBuf> {
        let dir = PathBuf::from(self.path(location)).join(name).join(collection);
        for inner in ["index", "shard_backup_metadata"] {
            fs::create_dir_all(dir.join(inner))?;
        }
        let id = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.strip_prefix("backup_")?.strip_suffix(".properties")?.parse::<u32>().ok()
        };
        let next = fs::read_dir(&dir)?.flatten().filter_map(id).max().map_or(0, |newest| newest + 1);
        fs::create_dir_all(dir.join(format!("zk_backup_{next}")))?;
        Ok(dir.join(format!("zk_backup_{next}/collection_state.json")))
    }
}

#[async_trait(?Send)]
impl Backstage for Store {
    async fn next_change(&self) {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }

    async fn add_documents(&self, collection: &str, count: usize) -> Result<()> {
        let documents: Vec<Value> = (0..count).map(|_| json!({"kind_s": collection})).collect();
        self.post(&format!("/{collection}/update?commit=true"), &json!(documents)).await
    }

    async fn make_location(&self, location: &str) -> Result<()> {
        match &self.solr.bucket {
            Some(bucket) => bucket.make_dir(&self.path(location)).await,
            None => Ok(fs::create_dir_all(self.path(location))?),
        }
    }

    async fn hold(&self, location: &str, name: &str, collection: &str) -> Result<()> {
        if !self.steer(location, name, Some(Steering::Hold))? {
            let made = Command::new("mkfifo").arg(self.last_file(location, name, collection)?).status().await?;
            ensure!(made.success(), "mkfifo failed");
        }
        Ok(())
    }

    async fn release(&self, location: &str, name: &str, collection: &str) -> Result<()> {
        if self.steer(location, name, None)? {
            return Ok(());
        }
        let pipe = self.last_file(location, name, collection)?;
        let swap = move || {
            let state = fs::read(&pipe)?;
            fs::remove_file(&pipe)?;
            fs::write(&pipe, state)
        };
        tokio::task::spawn_blocking(swap).await?.context("releasing a backup")
    }

    async fn set_failing(&self, location: &str, name: &str, collection: &str, failing: bool) -> Result<()> {
        if self.steer(location, name, failing.then_some(Steering::Fail))? {
            return Ok(());
        }
        let obstacle = self.last_file(location, name, collection)?;
        Ok(if failing { fs::create_dir(obstacle) } else { fs::remove_dir(obstacle) }?)
    }

    async fn delete_index_files(&self, location: &str, name: &str, collection: &str) -> Result<()> {
        let index = format!("{location}/{name}/{collection}/index");
        self.remove(&index).await?;
        self.make_location(&index).await
    }

    async fn claim(&self, async_id: &str) -> Result<()> {
        self.solr.zk(&["mkroot", &format!("/overseer/async_ids/mn-{async_id}")]).await
    }
}
