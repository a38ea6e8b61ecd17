//! A recovery in the loop. Each look reads only what its stage rests on.

use std::rc::Rc;

use super::Job;
use super::pace::Backoff;
use crate::cloud::SolrCloud;
use crate::observe::{Observer, RECENT};
use crate::plan::{Answer, Decision, Failure, Next, Result};
use crate::repository::BackupLocation;
use crate::restore::permanent::Restores;
use crate::restore::recovery::{Purpose, Recovered, Recovery};

impl Job for Recovery<'_> {
    type Why = Purpose;
    type Report = Recovered;
    const BACKOFF: Backoff = Backoff::OF_RESTORES;

    fn title(&self) -> String {
        Recovery::title(self)
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        self.around.cloud.as_deref()
    }

    fn is_optional(why: &Purpose) -> bool {
        matches!(why, Purpose::Restore(why) if Restores::is_optional(why))
    }

    /// One alias that Solr refuses does not stop the others.
    fn cleans_up_after(why: &Purpose) -> bool {
        matches!(why, Purpose::Join { .. } | Purpose::Alias(_))
    }

    fn judge(&self) -> (Decision<Purpose>, Recovered) {
        Recovery::judge(self)
    }

    fn decide(&self) -> Decision<Purpose> {
        Recovery::decide(self)
    }

    fn learn(&mut self, why: &Purpose, answer: &Answer) {
        Recovery::learn(self, why, answer);
    }

    async fn observe(&mut self, observer: &Observer) -> Result<()> {
        if let Some((inside, cloud)) = self.inside.as_mut().zip(self.around.cloud.clone())
            && self.is_keeping_over
            && !inside.restores.has_ended()
        {
            inside.restores.observe(observer).await?;
            self.around.ready_pods = observer.ready_pods(&cloud, RECENT).await?;
            return Ok(());
        }
        self.around =
            observer.surroundings_of_recovery(&self.around.cloud_name, &self.source.name, self.layout()).await?;
        match (&mut self.inside, self.around.cloud.clone()) {
            (Some(_), None) => return Err(Failure::cloud_is_gone()),
            (Some(inside), Some(cloud)) => inside.catalog = observer.solr(&cloud).await?.catalog().await?,
            (None, Some(cloud)) if self.around.is_cloud_up() || self.source.cloud.is_some() => {
                enter(self, &cloud, observer).await?
            }
            (None, _) => return look_from_outside(self, observer).await,
        }
        if let Some(keep) = self.keep.as_mut().filter(|_| !self.is_keeping_over) {
            keep.observe(observer).await?;
        }
        self.is_keeping_over = self.keep.as_ref().is_none_or(|keep| matches!(keep.judge().0.next, Next::Done));
        Ok(())
    }
}

/// So that the plan can show what will be kept, though that is done only once the cloud is up.
async fn look_from_outside(job: &mut Recovery<'_>, observer: &Observer) -> Result<()> {
    if let (None, Some(mut keep), Some(offline)) = (&job.keep, job.points_to_keep(), observer.offline(job.rules)?) {
        offline.examine(std::slice::from_mut(&mut keep.copy), None).await;
        job.keep = Some(keep);
    }
    Ok(())
}

/// From here on the backup is seen through the cloud.
async fn enter(job: &mut Recovery<'_>, cloud: &Rc<SolrCloud>, observer: &Observer) -> Result<()> {
    if job.source.cloud.is_none() {
        let at = BackupLocation::new(&job.source.name, cloud.chosen_repository(&job.repository)?, &job.location);
        job.source = Rc::new(observer.whole_backup(cloud, at, Some(&job.source), job.rules).await?);
    }
    job.keep = job.points_to_keep();
    job.inside = Some(observer.inside(job).await?);
    Ok(())
}
