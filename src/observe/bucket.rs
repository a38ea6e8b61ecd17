//! Finds the backups in an S3 or GCS bucket. Solr has no call that lists their names.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::gcp::GoogleCloudStorageBuilder;
use object_store::path::Path;
use object_store::{ClientOptions, ObjectStore, RetryConfig};

use super::Observer;
use crate::facts::{Repository, S3, SolrCloud, StoredBackup};
use crate::plan::{Failure, Result, words};
use crate::seams::{Level, root_cause};
use crate::trust;

/// A bucket may hold much else.
const MOST_DIRECTORIES: usize = 20_000;
const IN_FLIGHT: usize = 16;
const OWN_CREDENTIALS: &str = "solrctl itself must reach the bucket, with the repository's secret or else with \
                               AWS_ACCESS_KEY_ID and its kin, or GOOGLE_APPLICATION_CREDENTIALS";

impl Observer {
    /// The collections' directories, at most `depth` levels below `top`.
    pub(super) async fn search_bucket(
        &self,
        cloud: &SolrCloud,
        repository: &Repository,
        top: &str,
        depth: usize,
    ) -> Result<Vec<String>> {
        let failure = |error: object_store::Error| {
            let why = words::cut(&words::masked(&root_cause(&error)), 300);
            Failure::error(format!("cannot list the bucket of repository {}: {why}", repository.name), OWN_CREDENTIALS)
        };
        let store = self.open_bucket(cloud, repository).await.map_err(failure)?;
        let list =
            async |directory: Path| Ok((store.list_with_delimiter(Some(&directory)).await?.common_prefixes, directory));
        let (mut level, mut found) = (vec![Path::parse(top).map_err(|error| failure(error.into()))?], Vec::new());
        for _ in 0..=depth {
            if level.len() > MOST_DIRECTORIES {
                let message = format!("repository {} has over {MOST_DIRECTORIES} directories", repository.name);
                return Err(Failure::error(message, "narrow it with --location"));
            }
            let listed = stream::iter(std::mem::take(&mut level)).map(list).buffered(IN_FLIGHT);
            for (inside, directory) in listed.try_collect::<Vec<(Vec<Path>, Path)>>().await.map_err(failure)? {
                match inside.iter().any(|it| it.filename() == Some(StoredBackup::MARKER)) {
                    true => found.push(directory.to_string()),
                    false => level.extend(inside),
                }
            }
        }
        Ok(found)
    }

    async fn open_bucket(
        &self,
        cloud: &SolrCloud,
        repository: &Repository,
    ) -> object_store::Result<Box<dyn ObjectStore>> {
        trust::install_provider();
        let retry = RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
        let client = ClientOptions::new().with_timeout(self.kube.timeout);
        let secret = async |named: &Option<_>| {
            let unread = |it: &Failure| {
                self.console.say(Level::Warning, &format!("{}; trying your own credentials", it.message))
            };
            self.secret_text(cloud, named.as_ref()?).await.inspect_err(unread).ok()
        };
        if let Some(gcs) = &repository.gcs {
            let builder = match secret(&gcs.gcs_credential_secret).await {
                Some(key) => GoogleCloudStorageBuilder::new().with_service_account_key(key),
                None => GoogleCloudStorageBuilder::from_env(),
            };
            let builder = builder.with_bucket_name(&gcs.bucket).with_retry(retry);
            return Ok(Box::new(builder.with_client_options(client).build()?));
        }
        let S3 { bucket, region, endpoint, credentials } = repository.s3.clone().unwrap_or_default();
        let keys =
            secret(&credentials.access_key_id_secret).await.zip(secret(&credentials.secret_access_key_secret).await);
        let mut builder = match keys {
            Some((id, key)) => {
                let builder = AmazonS3Builder::new().with_access_key_id(id).with_secret_access_key(key);
                secret(&credentials.session_token_secret).await.into_iter().fold(builder, AmazonS3Builder::with_token)
            }
            None => AmazonS3Builder::from_env(),
        };
        // The one in the spec may be a name that only pods can reach.
        let endpoint = std::env::var("AWS_ENDPOINT_URL").unwrap_or(endpoint);
        if !endpoint.is_empty() {
            builder = builder.with_config(AmazonS3ConfigKey::Endpoint, &endpoint);
        }
        let client = client.with_allow_http(endpoint.starts_with("http://"));
        let builder = builder.with_bucket_name(bucket).with_region(region).with_retry(retry);
        Ok(Box::new(builder.with_client_options(client).build()?))
    }
}
