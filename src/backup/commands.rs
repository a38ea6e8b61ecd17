//! The commands that findings and refusals suggest for a SolrBackup.

use super::Observation;

use crate::plan::Rules;

impl Observation {
    /// `solrctl backup <verb> <this one> <flags>`
    pub fn command(&self, rules: &Rules, verb: &str, flags: &[&str]) -> String {
        let metadata = &self.backup.metadata;
        rules.solrctl(&metadata.namespace, &[&["backup", verb, &metadata.name], flags].concat())
    }

    pub fn in_first_pod(&self, rules: &Rules, command: &[&str]) -> String {
        self.cloud.as_ref().map(|cloud| cloud.in_first_pod(rules, command)).unwrap_or_default()
    }

    pub fn unclaim_command(&self, rules: &Rules, async_id: &str) -> String {
        self.cloud.as_ref().map(|cloud| cloud.unclaim_command(rules, async_id)).unwrap_or_default()
    }

    /// Keeps operator 0.6.0 from crashing on a SolrBackup with no recurrence.
    pub fn v060_workaround(&self, rules: &Rules) -> String {
        self.patch_command(rules, r#"{"spec":{"recurrence":{"schedule":"@yearly","disabled":true}}}"#)
    }

    pub fn patch_command(&self, rules: &Rules, patch: &str) -> String {
        let metadata = &self.backup.metadata;
        rules.kubectl(&metadata.namespace, &["patch", "solrbackup", &metadata.name, "--type=merge", "-p", patch])
    }
}
