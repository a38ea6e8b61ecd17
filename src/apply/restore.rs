//! A trial restore, and a restore to keep, in the loop.

use super::Job;
use crate::facts::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Failure, Finding};
use crate::restore::{Aim, Look, Purpose, Restoration, Verification, keep, trial};

pub struct TrialJob<'a> {
    pub look: Look,
    attempts: trial::Attempts,
    options: &'a trial::Options,
}

pub struct RestoreJob<'a> {
    look: Look,
    attempts: keep::Attempts,
    options: &'a keep::Options,
}

impl<'a> TrialJob<'a> {
    pub fn new(look: Look, options: &'a trial::Options) -> TrialJob<'a> {
        TrialJob { look, attempts: trial::Attempts::default(), options }
    }

    pub fn left_behind(&self) -> Option<Finding> {
        trial::left_behind(&self.look, &self.attempts, &self.options.rules)
    }
}

impl<'a> RestoreJob<'a> {
    pub fn new(look: Look, options: &'a keep::Options) -> RestoreJob<'a> {
        let mut attempts = keep::Attempts::default();
        attempts.see(&look, options);
        RestoreJob { look, attempts, options }
    }
}

async fn look_again(observer: &Observer, earlier: &Look, aim: Aim<'_>) -> Result<Look, Failure> {
    let look = observer.look_for_restore(earlier.source.clone(), aim, Some(earlier)).await;
    match (&earlier.ground, &look.ground) {
        (Ok(_), Err(failure)) => Err(failure.clone()),
        _ => Ok(look),
    }
}

impl Job for TrialJob<'_> {
    type Why = Purpose;
    type Report = Verification;
    const TAKES_TURNS: bool = true;

    fn title(&self) -> String {
        self.look.basis.to_string()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.look.source.cloud.as_deref()
    }

    fn is_optional(why: &Purpose) -> bool {
        matches!(why, Purpose::KeepVerdicts)
    }

    fn judge(&self) -> (Decision<Purpose>, Verification) {
        trial::decide(&self.look, &self.attempts, self.options)
    }

    fn learn(&mut self, why: &Purpose, answer: &Answer) {
        self.attempts.learn(&mut self.look, why, answer);
    }

    async fn look(&mut self, observer: &Observer) -> Result<(), Failure> {
        self.look = look_again(observer, &self.look, self.attempts.aim(&self.look)).await?;
        self.attempts.see(&self.look, &self.options.rules);
        Ok(())
    }
}

impl Job for RestoreJob<'_> {
    type Why = Purpose;
    type Report = Restoration;

    fn title(&self) -> String {
        self.look.basis.to_string()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.look.source.cloud.as_deref()
    }

    fn judge(&self) -> (Decision<Purpose>, Restoration) {
        keep::decide(&self.look, &self.attempts, self.options)
    }

    fn learn(&mut self, why: &Purpose, answer: &Answer) {
        self.attempts.learn(&mut self.look, why, answer);
    }

    async fn look(&mut self, observer: &Observer) -> Result<(), Failure> {
        self.look = look_again(observer, &self.look, self.options.aim()).await?;
        self.attempts.see(&self.look, self.options);
        Ok(())
    }
}
