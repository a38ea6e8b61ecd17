//! Documents that only take up room.

use anyhow::Result;
use serde_json::json;

use super::Rig;

const DOCUMENT_BYTES: usize = 16_384;

impl Rig {
    /// Of index, in documents of 16 KiB that do not compress. Ids with a `prefix` such as `one!` go to one shard.
    pub async fn add_mebibytes(&self, collection: &str, prefix: &str, mebibytes: usize) -> Result<()> {
        let noise: String = std::iter::repeat_with(fastrand::alphanumeric).take(4 << 20).collect();
        let document = |id: &usize| {
            let start = fastrand::usize(..noise.len() - DOCUMENT_BYTES);
            json!({"id": format!("{prefix}{id}"), "noise_s": noise[start..start + DOCUMENT_BYTES]})
        };
        // Solr keeps such a field three times: as a term, as a doc value and as it is.
        let ids: Vec<usize> = (0..mebibytes * 64 / 3).collect();
        for batch in ids.chunks(256) {
            self.store.post(&format!("/{collection}/update"), &batch.iter().map(document).collect()).await?;
        }
        self.store.post(&format!("/{collection}/update?commit=true"), &json!([])).await
    }
}
