//! The commands that findings and refusals suggest for a SolrBackup.

use super::Look;
use crate::facts::SolrCloud;
use crate::plan::Rules;

impl Look {
    /// `solrctl backup <verb> <this one> <flags>`
    pub fn command(&self, rules: &Rules, verb: &str, flags: &[&str]) -> String {
        let metadata = &self.backup.metadata;
        rules.solrctl(&metadata.namespace, &[&["backup", verb, &metadata.name], flags].concat())
    }

    pub fn in_first_pod(&self, rules: &Rules, command: &[&str]) -> String {
        let pod = self.cloud.as_ref().map(|cloud| cloud.pod_name(0)).unwrap_or_default();
        let exec = ["exec", &pod, "-c", SolrCloud::CONTAINER, "--"];
        rules.kubectl(&self.backup.metadata.namespace, &[&exec, command].concat())
    }

    /// Frees an id that Solr holds without a record.
    pub fn unclaim_command(&self, rules: &Rules, async_id: &str) -> String {
        self.in_first_pod(rules, &["solr", "zk", "rm", &format!("zk:/overseer/async_ids/mn-{async_id}")])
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
