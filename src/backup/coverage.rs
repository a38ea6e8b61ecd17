//! The collections of a cloud that no SolrBackup takes. That may be its owner's choice, so it is only information.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::json;

use super::Report;
use crate::facts::{Scratch, SolrCloud, Topology};
use crate::plan::{Code, Finding, Rules, words};

/// A cloud, and its collections as far as they were seen.
pub struct Holdings {
    cloud: Rc<SolrCloud>,
    collections: BTreeSet<String>,
}

impl Holdings {
    pub fn new(cloud: &Rc<SolrCloud>, topology: Option<&Topology>) -> Holdings {
        let names = topology.iter().flat_map(|it| &it.shards).map(|shard| &shard.collection);
        Holdings {
            cloud: cloud.clone(),
            collections: names.filter(|it| !it.starts_with(Scratch::PREFIX)).cloned().collect(),
        }
    }

    pub fn not_backed_up<'a>(mut self, backups: impl Iterator<Item = &'a Report>, rules: &Rules) -> Option<Finding> {
        let (namespace, name) = (&self.cloud.metadata.namespace, &self.cloud.metadata.name);
        let own: Vec<&Report> = backups.filter(|it| it.namespace == *namespace && it.cloud == *name).collect();
        for backup in &own {
            match backup.named.is_empty() {
                true => backup.collections.iter().for_each(|it| _ = self.collections.remove(&it.name)),
                false => backup.named.iter().for_each(|name| _ = self.collections.remove(name)),
            }
        }
        let left = Some(words::list(&self.collections)).filter(|names| !names.is_empty())?;
        let summary = if own.is_empty() {
            format!("It has no SolrBackup, and holds {left}.")
        } else {
            format!("No SolrBackup takes {left}.")
        };
        let finding = Finding::new(Code::NotBackedUp, summary);
        Some(
            match (
                own.iter().find(|it| it.schedule.is_some() && !it.named.is_empty()),
                self.cloud.spec.backup_repositories.first(),
            ) {
                (Some(backup), _) => {
                    let all: Vec<&String> = backup.named.iter().chain(&self.collections).collect();
                    let patch = json!({"spec": {"collections": all}}).to_string();
                    let command =
                        rules.kubectl(namespace, &["patch", "solrbackup", &backup.name, "--type=merge", "-p", &patch]);
                    finding.advise("If that is not meant, add to the collections of its SolrBackup.").run(command)
                }
                (None, Some(repository)) => {
                    let spec = json!({"solrCloud": name, "repositoryName": repository.name, "recurrence": {"schedule": "@daily"}});
                    let metadata = json!({"name": format!("{name}-daily")});
                    let backup = json!({"apiVersion": self.cloud.api_version(), "kind": "SolrBackup", "metadata": metadata, "spec": spec});
                    let (echo, create) = (
                        words::command("echo", [&*backup.to_string()]),
                        rules.kubectl(namespace, &["create", "-f", "-"]),
                    );
                    finding
                        .advise("If that is not meant, create one for all collections.")
                        .run(format!("{echo} | {create}"))
                }
                (None, None) => {
                    finding.advise("If that is not meant, add spec.backupRepositories, and then a SolrBackup.")
                }
            },
        )
    }
}
