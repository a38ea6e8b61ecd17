//! A trial restore, and a restore to keep, in the loop.

use futures::future::join_all;

use super::Job;
use crate::facts::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Failure, Finding};
use crate::restore::several::{self, Judged};
use crate::restore::{Aim, Look, Purpose, Verification, keep, trial};

pub struct TrialJob<'a> {
    pub look: Look,
    attempts: trial::Attempts,
    options: &'a trial::Options,
}

/// All from one source.
pub struct RestoreJob {
    restores: Vec<(Look, keep::Attempts, keep::Options)>,
}

impl<'a> TrialJob<'a> {
    pub fn new(look: Look, options: &'a trial::Options) -> TrialJob<'a> {
        TrialJob { look, attempts: trial::Attempts::default(), options }
    }

    pub fn left_behind(&self) -> Option<Finding> {
        trial::left_behind(&self.look, &self.attempts, &self.options.rules)
    }
}

impl RestoreJob {
    pub fn new(looks: Vec<(Look, keep::Options)>) -> RestoreJob {
        let begin = |(look, options): (Look, keep::Options)| {
            let mut attempts = keep::Attempts::default();
            attempts.see(&look, &options);
            (look, attempts, options)
        };
        RestoreJob { restores: looks.into_iter().map(begin).collect() }
    }

    fn each(&self) -> Vec<Judged> {
        self.restores.iter().map(|(look, attempts, options)| keep::decide(look, attempts, options)).collect()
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
        self.look.source.title()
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
        self.look = look_again(observer, &self.look, self.attempts.aim(&self.look, self.options)).await?;
        self.attempts.see(&self.look, &self.options.rules);
        Ok(())
    }
}

impl Job for RestoreJob {
    type Why = (usize, Purpose);
    type Report = Vec<Judged>;

    fn title(&self) -> String {
        self.restores.first().map(|(look, ..)| look.source.title()).unwrap_or_default()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.restores.first()?.0.source.cloud.as_deref()
    }

    fn is_optional((_, why): &Self::Why) -> bool {
        matches!(why, Purpose::Mark)
    }

    fn judge(&self) -> (Decision<Self::Why>, Vec<Judged>) {
        let each = self.each();
        (several::decide(&each), each)
    }

    fn learn(&mut self, (place, why): &Self::Why, answer: &Answer) {
        if let Some((look, attempts, _)) = self.restores.get_mut(*place) {
            attempts.learn(look, why, answer);
        }
    }

    async fn look(&mut self, observer: &Observer) -> Result<(), Failure> {
        let active = several::active(&self.each());
        let restores = self.restores.iter_mut().enumerate().filter(|(place, _)| active.contains(place));
        let looks = restores.map(async |(_, (look, attempts, options))| {
            *look = look_again(observer, look, options.aim(&options.origin(&look.source))).await?;
            attempts.see(look, options);
            Ok(())
        });
        join_all(looks).await.into_iter().collect()
    }
}
