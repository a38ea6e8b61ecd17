//! The commands that findings and refusals suggest for a SolrBackup.

use serde_json::json;

use super::Observation;
use crate::plan::Rules;

impl Observation {
    /// `solrctl backup <verb> <this one> <flags>`
    pub fn command(&self, rules: &Rules, verb: &str, flags: &[&str]) -> String {
        let metadata = &self.backup.metadata;
        rules.solrctl(&metadata.namespace, &[&["backup", verb, &metadata.name], flags].concat())
    }

    /// Keeps operator 0.6.0 from crashing on a SolrBackup with no recurrence.
    pub fn v060_workaround(&self, rules: &Rules) -> String {
        let (metadata, spec) =
            (&self.backup.metadata, json!({"recurrence": {"schedule": "@yearly", "disabled": true}}));
        rules.patch_backup(&metadata.namespace, &metadata.name, spec)
    }
}
