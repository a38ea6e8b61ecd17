//! A SolrBackup in the loop.

use super::Job;
use crate::backup::{self, Attempts, Look, Options, Purpose, Report};
use crate::facts::{Record, SolrCloud};
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Effect, Failure, ObjectRef, Part, Plan};

pub struct BackupJob<'a> {
    look: Look,
    attempts: Attempts,
    options: &'a Options,
}

impl<'a> BackupJob<'a> {
    pub fn new(look: Look, options: &'a Options) -> BackupJob<'a> {
        let mut attempts = Attempts::default();
        attempts.see(&look);
        BackupJob { look, attempts, options }
    }
}

impl Job for BackupJob<'_> {
    type Why = Purpose;
    type Report = Report;

    fn title(&self) -> String {
        self.look.backup.to_ref().to_string()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.look.cloud.as_deref()
    }

    fn judge(&self) -> (Decision<Purpose>, Report) {
        backup::decide(&self.look, &self.attempts, self.options)
    }

    fn patches(&self, plan: &Plan) -> Vec<(ObjectRef, Part)> {
        plan.has(Effect::EditStatus).then(|| (self.look.backup.to_ref(), Part::Status)).into_iter().collect()
    }

    fn causes(&self) -> Vec<(ObjectRef, String)> {
        self.attempts.causes().map(|cause| (self.look.backup.to_ref(), cause)).collect()
    }

    fn polls(&self) -> usize {
        self.look.solr.as_ref().map_or(0, |solr| Record::polls(&solr.records))
    }

    fn watched(&self) -> Option<ObjectRef> {
        self.look.operator.may_act().then(|| self.look.backup.to_ref())
    }

    fn learn(&mut self, why: &Purpose, answer: &Answer) {
        self.attempts.learn(&self.look, why, answer);
    }

    async fn look(&mut self, observer: &Observer) -> Result<(), Failure> {
        let look = observer.follow_backup(&self.look).await?;
        if let (Ok(_), Err(failure)) = (&self.look.solr, &look.solr) {
            return Err(failure.clone());
        }
        self.attempts.see(&look);
        self.look = look;
        Ok(())
    }
}
