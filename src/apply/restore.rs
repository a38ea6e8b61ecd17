//! Restores to keep, in the loop.

use futures::future::join_all;

use super::Job;
use super::pace::Backoff;
use crate::cloud::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Result};
use crate::restore::Source;
use crate::restore::permanent::{Judged, Purpose, Restore, Restores};

impl Job for Restores {
    type Why = (usize, Purpose);
    type Report = Vec<Judged>;
    const BACKOFF: Backoff = Backoff::OF_RESTORES;

    fn title(&self) -> String {
        self.source().map(Source::title).unwrap_or_default()
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.source()?.cloud.as_deref()
    }

    fn part((index, _): &Self::Why) -> usize {
        *index
    }

    fn is_optional((_, purpose): &Self::Why) -> bool {
        *purpose == Purpose::Mark
    }

    fn judge(&self) -> (Decision<Self::Why>, Vec<Judged>) {
        Restores::judge(self)
    }

    fn decide(&self) -> Decision<Self::Why> {
        Restores::decide(self)
    }

    fn learn(&mut self, (index, purpose): &Self::Why, answer: &Answer) {
        Restores::learn(self, *index, *purpose, answer);
    }

    async fn observe(&mut self, observer: &Observer) -> Result<()> {
        let look = async |restore: &mut Restore| {
            if !(restore.is_under_way() && observer.is_still_in_flight(&restore.observed).await?) {
                let intent = restore.options.intent(&restore.observed.source);
                observer.follow_restore(&mut restore.observed, &intent).await?;
            }
            if let Some(point) = restore.point_to_prove() {
                restore.observed.proof =
                    observer.proof(&restore.observed.source, &restore.options.collection, point).await;
            }
            restore.see();
            Ok(())
        };
        let looks: Vec<Result<()>> = join_all(self.active_mut().map(look)).await;
        self.replace_ended();
        looks.into_iter().collect()
    }
}
