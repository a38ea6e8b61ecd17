//! Restores to keep, in the loop.

use futures::future::try_join_all;

use super::Job;
use super::pace::Backoff;
use crate::cloud::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Failure, Result};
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
        let has_news = async |restore: &mut Restore| {
            Ok::<_, Failure>(!(restore.is_under_way() && observer.is_still_in_flight(&restore.observed).await?))
        };
        let news: Vec<bool> = try_join_all(self.active_mut().map(has_news)).await?;
        let with_news = self.active_mut().zip(news).filter(|(_, has_news)| *has_news).map(|(restore, _)| {
            let intent = restore.intent();
            (&mut restore.observed, intent)
        });
        observer.follow_restores(with_news.collect()).await?;
        for restore in self.active_mut() {
            if let Some(point) = restore.point_to_prove() {
                restore.observed.proof =
                    observer.proof(&restore.observed.source, &restore.options.collection, point).await;
            }
            restore.see();
        }
        self.replace_ended();
        Ok(())
    }
}
