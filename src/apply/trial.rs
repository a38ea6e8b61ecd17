//! A trial restore in the loop.

use super::Job;
use crate::cloud::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Result};
use crate::restore::trial::{Purpose, Trial};
use crate::restore::{Proof, Verification};

impl Job for Trial<'_> {
    type Why = Purpose;
    type Report = Verification;
    const IS_EXCLUSIVE: bool = true;

    fn title(&self) -> String {
        self.observed.source.title()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.observed.source.cloud.as_deref()
    }

    fn is_optional(why: &Purpose) -> bool {
        matches!(why, Purpose::KeepVerdicts | Purpose::Detach)
    }

    fn judge(&self) -> (Decision<Purpose>, Verification) {
        Trial::judge(self)
    }

    fn decide(&self) -> Decision<Purpose> {
        Trial::decide(self)
    }

    fn learn(&mut self, why: &Purpose, answer: &Answer) {
        Trial::learn(self, why, answer);
    }

    fn headway(&self) -> usize {
        self.tried()
    }

    async fn observe(&mut self, observer: &Observer) -> Result<()> {
        // What the look must read depends on the proof, and which point is proved depends on the look.
        self.observed.proof = proof_for(self, observer).await;
        let intent = self.intent();
        observer.follow_restores(vec![(&mut self.observed, intent)]).await?;
        self.observed.proof = proof_for(self, observer).await;
        self.see();
        Ok(())
    }
}

async fn proof_for(trial: &Trial<'_>, observer: &Observer) -> Proof {
    match trial.point_to_prove() {
        Some((collection, point)) => observer.proof(&trial.observed.source, collection, point).await,
        None => Proof::Pending,
    }
}
