//! The findings about what a SolrBackup rests on, whatever its run is doing: cloud, repository, Solr and operator.

use super::Observation;
use crate::plan::{Code, Finding, Rules, Severity, words};

pub fn setup_findings(observed: &Observation, rules: &Rules) -> Vec<Finding> {
    let backup = &observed.backup;
    let will_run = !backup.status.run.finished || backup.schedule().is_some();
    let matters = if will_run { Severity::Critical } else { Severity::Info };
    let Some(cloud) = &observed.cloud else {
        if let Err(failure) = &observed.solr {
            let finding = Finding::new(Code::ObjectUnreadable, "Its SolrCloud cannot be read, so Solr was not asked.");
            return vec![finding.evidence([failure.message.clone()]).advise(words::sentence(&failure.hint))];
        }
        let summary = format!("There is no SolrCloud {} in this namespace.", backup.spec.solr_cloud);
        let finding = Finding::new(Code::CloudMissing, summary).severity(matters);
        return vec![finding.advise("Correct spec.solrCloud, or delete the SolrBackup.")];
    };
    let repository = observed.request("").is_none().then(|| {
        let summary = match backup.spec.repository_name.as_str() {
            "" => "No repository is named, and the operator cannot choose one.".to_owned(),
            name => format!("{} has no repository {name}.", cloud.title()),
        };
        let known = words::list(cloud.spec.backup_repositories.iter().map(|repository| &repository.name));
        let finding = Finding::new(Code::RepositoryMissing, summary).severity(matters);
        let finding = finding.evidence([format!("spec.backupRepositories: [{known}]")]);
        finding.advise("Set spec.repositoryName to one of the SolrCloud's repositories, or add that one to it.")
    });
    let v060 = (observed.behaviour().panics_on_finished_one_off && backup.spec.recurrence.is_none()).then(|| {
        Finding::new(Code::V060FinishPanic, "Operator 0.6.0 crashes when a SolrBackup with no recurrence finishes.")
            .advise("Upgrade the operator, or give the SolrBackup a disabled recurrence.")
            .run(observed.v060_workaround(rules))
    });
    let solr = match &observed.solr {
        Ok(solr) => solr,
        Err(failure) => {
            return [Some(Finding::solr_unreachable(failure)), repository, v060].into_iter().flatten().collect();
        }
    };
    let collision = (!solr.id_collisions.is_empty()).then(|| {
        let shared = solr
            .id_collisions
            .iter()
            .map(|(name, other)| format!("{} is also SolrBackup {other}'s", backup.async_id(name)));
        Finding::new(Code::AsyncIdCollision, "Another SolrBackup derives the same async id and backup name.")
            .evidence(shared)
            .advise("Create one of the two again under another name.")
    });
    [solr.foreign.as_deref().map(|evidence| Finding::wrong_solr(evidence, rules)), repository, v060, collision]
        .into_iter()
        .flatten()
        .collect()
}
