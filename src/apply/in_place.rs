//! A rollback or a refill in the loop.

use jiff::SignedDuration;

use super::pace::Backoff;
use super::{Job, survey};
use crate::cloud::{InPlaceStage, Reads, SolrCloud};
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Result};
use crate::restore::in_place::{InPlace, Purpose, RestoredInPlace};

/// While Solr works on a request, the rest of a look is only for the report. And a look slows Solr's reloads.
const FULL_LOOK_WHILE_WAITING: SignedDuration = SignedDuration::from_secs(1);

impl Job for InPlace<'_> {
    type Why = Purpose;
    type Report = RestoredInPlace;
    const BACKOFF: Backoff = Backoff::OF_RESTORES;

    fn title(&self) -> String {
        self.source.title()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        Some(&self.live.observed.cloud)
    }

    fn judge(&self) -> (Decision<Purpose>, RestoredInPlace) {
        InPlace::judge(self)
    }

    fn learn(&mut self, why: &Purpose, answer: &Answer) {
        InPlace::learn(self, why, answer);
    }

    fn headway(&self) -> usize {
        InPlace::headway(self)
    }

    fn cleans_up_after(_: &Purpose) -> bool {
        true
    }

    /// The storage comes first, as reading it can take long. The records come before the state that they tell of.
    async fn observe(&mut self, observer: &Observer) -> Result<()> {
        let is_preparing = self.stage() == InPlaceStage::Preparing;
        if let Some(saving) = self.saving.as_mut().filter(|_| is_preparing) {
            observer.follow_saving(saving, self.rules).await?;
        }
        observer.look_at_staging(self).await?;
        let records = observer.solr(&self.live.observed.cloud).await?.records(self.request_ids()).await?;
        let is_recent = observer.clock.now().duration_since(self.live.observed.began) < FULL_LOOK_WHILE_WAITING;
        if is_recent && self.is_solr_changing_state() && records == self.live.records {
            return Ok(());
        }
        let observed = survey::follow_cloud(observer, &self.live.observed, Reads::State).await?;
        self.live = observer.live_collection(observed, records, &self.collection, self.shard()).await?;
        self.see();
        Ok(())
    }
}
