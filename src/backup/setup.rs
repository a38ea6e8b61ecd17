//! The findings about what a SolrBackup rests on, whatever its run is doing: cloud, repository, Solr and operator.

use super::Observation;
use crate::plan::{Code, Finding, Rules, words};

pub fn setup_findings(observed: &Observation, rules: &Rules) -> Vec<Finding> {
    let backup = &observed.backup;
    let is_over = backup.status.run.finished && backup.schedule().is_none();
    let Some(cloud) = &observed.cloud else {
        if let Err(why) = &observed.solr {
            return vec![Finding::unseen(
                Code::ObjectUnreadable,
                "Its SolrCloud cannot be read, so Solr was not asked.",
                why,
            )];
        }
        let summary = format!("There is no SolrCloud {} in this namespace.", backup.spec.solr_cloud);
        let finding = Finding::new(Code::CloudMissing, summary).harmless(is_over);
        return vec![finding.advise("Correct spec.solrCloud, or delete the SolrBackup.")];
    };
    let repository = observed.request("").is_none().then(|| {
        let summary = match backup.spec.repository_name.as_str() {
            "" => "No repository is named, and the operator cannot choose one.".to_owned(),
            name => format!("{} has no repository {name}.", cloud.title()),
        };
        let known = words::list(cloud.spec.backup_repositories.iter().map(|repository| &repository.name));
        let finding = Finding::new(Code::RepositoryMissing, summary).harmless(is_over);
        let finding = finding.evidence([format!("spec.backupRepositories: [{known}]")]);
        finding.advise("Set spec.repositoryName to one of the SolrCloud's repositories, or add that one to it.")
    });
    let v060 = (observed.behaviour().panics_on_finished_one_off && backup.spec.recurrence.is_none()).then(|| {
        Finding::new(Code::V060FinishPanic, "Operator 0.6.0 crashes when a SolrBackup with no recurrence finishes.")
            .remedy(
                "Upgrade the operator, or give the SolrBackup a disabled recurrence.",
                observed.v060_workaround(rules),
            )
    });
    let solr = match &observed.solr {
        Ok(solr) => solr.foreign.as_deref().map(|evidence| Finding::wrong_solr(evidence, rules)),
        Err(failure) => Some(Finding::solr_unreachable(failure)),
    };
    let shared = observed.solr.iter().flat_map(|solr| &solr.id_collisions);
    let collision =
        Finding::new(Code::AsyncIdCollision, "Another SolrBackup derives the same async id and backup name.")
            .advise("Create one of the two again under another name.")
            .if_any(shared.map(|(name, other)| format!("{} is also SolrBackup {other}'s", backup.async_id(name))));
    [solr, repository, v060, collision].into_iter().flatten().collect()
}
