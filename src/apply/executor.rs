//! The one place where steps become writes, and where each change gets its Event.

use futures::future::join_all;
use serde_json::json;
use tokio::sync::OnceCell;

use crate::consent::Consent;
use crate::facts::{Record, Scratch, SolrCloud};
use crate::observe::Observer;
use crate::plan::{Answer, Batch, Failure, ObjectRef, Write, words};
use crate::seams::Level;
use crate::stop::WIND_UP;

const MAX_EVENT_CHARS: usize = 1000;

pub struct Executor<'a> {
    observer: &'a Observer,
    user: OnceCell<Option<String>>,
}

impl<'a> Executor<'a> {
    pub fn new(observer: &'a Observer) -> Executor<'a> {
        Executor { observer, user: OnceCell::new() }
    }

    /// One answer for each step, in order. What a server confirmed is added to `applied`.
    pub async fn carry_out<Why>(
        &self,
        batch: &Batch<Why>,
        cloud: Option<&SolrCloud>,
        consent: &Consent,
        applied: &mut Vec<String>,
    ) -> Vec<Answer> {
        let stop = &self.observer.stop;
        let (checked, _in_flight) = (self.check(batch, consent).await, stop.batch_in_flight());
        let write = async |write: &Write| {
            tokio::select! {
                biased;
                answer = self.write(write, cloud, consent) => answer,
                () = stop.after(WIND_UP) => Answer::Unknown("it was not waited for".to_owned()),
            }
        };
        let answers = match checked {
            Ok(()) => join_all(batch.steps.iter().map(|step| write(&step.write))).await,
            Err(answer) => vec![answer; batch.steps.len()],
        };

        let (console, name) = (&self.observer.console, format!("{}/{}", batch.basis.namespace, batch.basis.name));
        let answered = |wanted: fn(&Answer) -> bool| {
            answers.iter().any(wanted).then(|| batch.describe(|place| answers.get(place).is_some_and(wanted)))
        };
        let done = answered(|answer| *answer == Answer::Applied);
        let unsure = answered(|answer| matches!(answer, Answer::Unknown(_)));
        if let Some(done) = &done {
            console.say(Level::Normal, &format!("{name}: done: {done}"));
            applied.push(done.clone());
        }
        if let (Some(unsure), Some(Answer::Unknown(why))) =
            (&unsure, answers.iter().find(|it| matches!(it, Answer::Unknown(_))))
        {
            console.say(Level::Normal, &format!("{name}: no clear answer to \"{unsure}\" ({why}); looking to see"));
        }
        if answers.iter().any(|answer| matches!(answer, Answer::Throttled(_))) {
            console
                .say(Level::Warning, &format!("{name}: the server asks for fewer requests (HTTP 429); still trying"));
        }
        if answers.contains(&Answer::Outdated) && !stop.has_come() {
            console.say(Level::Normal, &format!("{name}: changed meanwhile; deciding again"));
        }
        let told: Vec<String> =
            done.into_iter().chain(unsure.map(|unsure| format!("{unsure} (sent, but not answered)"))).collect();
        if !told.is_empty() {
            self.leave_event(&batch.basis, ("Normal", batch.reason), &told.join("; "), consent).await;
        }
        answers
    }

    /// The error is the answer for every step, none of which is sent.
    async fn check<Why>(&self, batch: &Batch<Why>, consent: &Consent) -> Result<(), Answer> {
        let (basis, writes) = (&batch.basis, || batch.steps.iter().map(|step| &step.write));
        if !self.observer.scope.includes(&basis.namespace) || !writes().all(|write| consent.covers(write, basis)) {
            let message = format!("{basis}: the approved plan does not hold the step to {}", batch.describe(|_| true));
            return Err(Answer::Failed(Failure::error(
                message,
                "it was not sent; please report this fault of solrctl",
            )));
        }
        // A write to Solr or a pod has no precondition on the object that was decided on, so that is read just before.
        if writes().all(|write| matches!(write, Write::Patch { object, .. } if object == basis)) {
            return Ok(());
        }
        match self.observer.kube.is_unchanged(basis).await {
            Ok(true) => Ok(()),
            Err(failure) if !failure.passing => Err(Answer::Failed(failure)),
            _ => Err(Answer::Outdated),
        }
    }

    async fn write(&self, write: &Write, cloud: Option<&SolrCloud>, consent: &Consent) -> Answer {
        let cloud = || cloud.ok_or_else(Failure::cloud_is_gone);
        let reach = async || self.observer.solr(cloud()?).await;
        let answer = async {
            Ok(match write {
                Write::Patch { object, part, body } => self.observer.kube.patch(object, *part, body, consent).await,
                Write::Purge { async_id, began } => {
                    let is_the_same = |record: &Record| record.is_finished() && record.began() == *began;
                    reach().await?.solr.purge(async_id, is_the_same, consent).await
                }
                Write::Submit(request) => reach().await?.solr.submit(request, consent).await,
                Write::Restore(request) => reach().await?.solr.restore(request, consent).await,
                Write::MarkRestored { collection, origin } => {
                    reach().await?.solr.mark_restored(collection, origin, consent).await
                }
                Write::PointAlias { name, collection, replaces } => {
                    reach().await?.solr.point_alias(name, collection, replaces.as_deref(), consent).await
                }
                Write::DeleteScratch(name) => {
                    reach().await?.solr.delete_scratch(name, &Scratch::of(cloud()?), consent).await
                }
                Write::DeleteConfigset(name) => reach().await?.solr.delete_configset(name, consent).await,
                Write::AddReplica(new) => reach().await?.solr.add_replica(new, consent).await,
                Write::DeleteReplica(old) => reach().await?.solr.delete_replica(old, consent).await,
            })
        };
        answer.await.unwrap_or_else(Answer::Failed)
    }

    pub async fn leave_event(&self, object: &ObjectRef, (kind, reason): (&str, &str), what: &str, consent: &Consent) {
        let kube = &self.observer.kube;
        let user = self.user.get_or_init(|| kube.user_name()).await;
        let who = user.clone().unwrap_or_else(|| format!("the user of context {}", kube.context));
        let now = words::time(self.observer.clock.now());
        let event = json!({
            "apiVersion": "v1", "kind": "Event",
            "metadata": {"generateName": format!("{}.solrctl-", object.name)},
            "involvedObject": {
                "apiVersion": object.resource.api_version, "kind": object.resource.kind,
                "namespace": object.namespace, "name": object.name, "uid": object.uid,
            },
            "type": kind, "reason": reason, "source": {"component": "solrctl"},
            "message": words::cut(&words::printable(&format!("By {who}: {what}")), MAX_EVENT_CHARS),
            "firstTimestamp": now, "lastTimestamp": now, "count": 1,
        });
        if let Err(failure) = kube.create_event(&object.namespace, &event, consent).await {
            self.observer.console.say(Level::Warning, &format!("changes leave no Event: {}", failure.message));
        }
    }
}
