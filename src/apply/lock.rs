//! A cloud's lock in the loop.

use super::Job;
use crate::facts::{Record, SolrCloud, resources};
use crate::lock::{self, Attempts, Look, Options, Report, Sent};
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Effect, Failure, ObjectRef, Part, Plan};

pub struct LockJob<'a> {
    pub look: Look,
    attempts: Attempts,
    options: &'a Options,
}

impl<'a> LockJob<'a> {
    pub fn new(look: Look, options: &'a Options) -> LockJob<'a> {
        LockJob { look, attempts: Attempts::default(), options }
    }
}

impl Job for LockJob<'_> {
    type Why = Option<Sent>;
    type Report = Report;

    fn title(&self) -> String {
        self.look.cloud.title()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        Some(&self.look.cloud)
    }

    fn judge(&self) -> (Decision<Option<Sent>>, Report) {
        lock::decide(&self.look, &self.attempts, self.options)
    }

    fn patches(&self, plan: &Plan) -> Vec<(ObjectRef, Part)> {
        let set = (plan.has(Effect::EditLock) || plan.has(Effect::Nudge)).then(|| (self.look.set_ref(), Part::Main));
        let pods = self.look.marked_pods().filter(|_| plan.has(Effect::RestorePod));
        set.into_iter().chain(pods.map(|pod| (pod.metadata.to_ref(resources::PODS), Part::Status))).collect()
    }

    fn watched(&self) -> Option<ObjectRef> {
        (self.look.operator.may_act() && !self.look.set.metadata.uid.is_empty()).then(|| self.look.set_ref())
    }

    fn learn(&mut self, why: &Option<Sent>, answer: &Answer) {
        self.attempts.learn(why, answer);
    }

    async fn look(&mut self, observer: &Observer) -> Result<(), Failure> {
        let look = observer.follow_lock(&self.look).await?;
        // Without Solr the clean-up would be skipped, and that must not pass for done.
        let has_clean_up = look.marked_pods().next().is_some()
            || self.look.solr.as_ref().is_ok_and(|solr| solr.records.values().any(Record::is_finished));
        if let (Ok(_), Err(failure), true) = (&self.look.solr, &look.solr, has_clean_up && self.options.edit.is_some())
        {
            return Err(failure.clone());
        }
        self.attempts.see(&look);
        self.look = look;
        Ok(())
    }
}
