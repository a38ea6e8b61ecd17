//! The one place where steps become writes, and where each change gets its Event.

use futures::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::cloud::operation::NUDGED;
use crate::cloud::{Scratch, SolrCloud, resources};
use crate::observe::Observer;
use crate::plan::{Action, Answer, Batch, Failure, ObjectRef, Part, Plan, Rebuild, Result, Write, describe, words};
use crate::repository::Trials;
use crate::user::Level;
use crate::user::consent::Consent;
use crate::user::stop::WIND_UP;

const MAX_EVENT_CHARS: usize = 1000;

pub struct Executor<'a> {
    observer: &'a Observer,
    user: OnceCell<Option<String>>,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
pub enum EventKind {
    Normal,
    Warning,
}

impl<'a> Executor<'a> {
    pub fn new(observer: &'a Observer) -> Executor<'a> {
        Executor { observer, user: OnceCell::new() }
    }

    /// Finds a missing right before the first write, and not halfway through the plan.
    pub async fn check_rights(&self, basis: &ObjectRef, plan: &Plan) -> Result<()> {
        let patched = |action: &Action| match action {
            Action::EditStatus(_) => Some((basis.clone(), Part::Status)),
            Action::EditLock(_) | Action::Nudge => Some((basis.clone(), Part::Main)),
            Action::RestorePod { pod } => {
                Some((ObjectRef { resource: resources::PODS, name: pod.clone(), ..basis.clone() }, Part::Status))
            }
            _ => None,
        };
        for (object, part) in plan.actions().filter_map(patched).dedup() {
            self.observer.kube.check_may_patch(&object, part).await?;
        }
        for action in plan.actions() {
            if let Action::Rebuild(Rebuild::Create(manifest)) = action {
                self.observer.kube.check_may_create(manifest).await?;
            }
        }
        Ok(())
    }

    /// One answer for each step, in order. `keep` gets them at once, as a signal may cut the Event short.
    pub async fn carry_out<Why>(
        &self,
        batch: &Batch<Why>,
        cloud: Option<&SolrCloud>,
        consent: &Consent,
        keep: impl FnOnce(&[Answer]),
    ) -> Vec<Answer> {
        let stop = &self.observer.stop;
        let checked = self.check(batch, consent).await;
        let _in_flight = stop.batch_in_flight();
        let send = async |write: &Write| {
            tokio::select! {
                biased;
                answer = self.send(write, &batch.basis, cloud, consent) => answer.unwrap_or_else(Answer::Failed),
                () = stop.after(WIND_UP) => Answer::Unknown("it was not waited for".to_owned()),
            }
        };
        let answers = match checked {
            Ok(()) => join_all(batch.steps.iter().map(|step| send(&step.write))).await,
            Err(answer) => vec![answer; batch.steps.len()],
        };
        keep(&answers);
        let confirmed = answered(batch, &answers, Answer::is_applied);
        self.tell(batch, &answers, &confirmed, consent).await;
        answers
    }

    /// The error is the answer for every step, none of which is sent.
    async fn check<Why>(&self, batch: &Batch<Why>, consent: &Consent) -> Result<(), Answer> {
        let basis = &batch.basis;
        let writes = || batch.steps.iter().map(|step| &step.write);
        let leaves_namespace = |write: &Write| match write {
            Write::RestorePod { pod, .. } => pod.namespace != basis.namespace,
            Write::Rebuild(Rebuild::Create(manifest)) => manifest.namespace != basis.namespace,
            _ => false,
        };
        let is_in_scope = self.observer.scope.includes(&basis.namespace) && !writes().any(leaves_namespace);
        if !is_in_scope || !writes().all(|write| consent.covers(write)) {
            let message =
                format!("{basis}: the approved plan does not hold the step to {}", describe(&batch.actions()));
            let hint = "it was not sent; please report this fault of solrctl";
            return Err(Answer::Failed(Failure::error(message, hint)));
        }
        if writes().all(Write::has_precondition) {
            return Ok(());
        }
        // A write to Solr or a pod has no precondition on the object that was decided on, so that is read just before.
        match self.observer.kube.current(basis).await {
            Ok(Some(now)) if now.resource_version == basis.resource_version => Ok(()),
            Err(failure) if !failure.passing => Err(Answer::Failed(failure)),
            _ => Err(Answer::Outdated),
        }
    }

    async fn send(
        &self,
        write: &Write,
        basis: &ObjectRef,
        cloud: Option<&SolrCloud>,
        consent: &Consent,
    ) -> Result<Answer> {
        let kube = &self.observer.kube;
        let annotate = async |annotations: Value| {
            kube.patch(basis, Part::Main, &json!({"metadata": {"annotations": annotations}}), consent).await
        };
        let cloud = || cloud.ok_or_else(Failure::cloud_is_gone);
        let solr = async || self.observer.solr(cloud()?).await;
        Ok(match write {
            Write::EditStatus { status, .. } => {
                kube.patch(basis, Part::Status, &json!({"status": status}), consent).await
            }
            Write::EditLock { annotations, .. } => annotate(json!(annotations)).await,
            Write::Nudge(time) => annotate(json!({NUDGED: time.to_string()})).await,
            Write::KeepVerdicts(text) => annotate(json!({Trials::ANNOTATION: text})).await,
            Write::RestorePod { pod, gates } => kube.patch(pod, Part::Status, &self.opening(gates), consent).await,
            Write::RemoveRecord { async_id, began } => solr().await?.purge(async_id, *began, consent).await,
            Write::StartBackup(request) => solr().await?.submit(request, consent).await,
            Write::Restore(request) => solr().await?.restore(request, consent).await,
            Write::Store(write) => super::store::write(self.observer, cloud()?, write, consent).await?,
            Write::InPlace(write) => solr().await?.change_in_place(write, consent).await,
            Write::Rebuild(Rebuild::Create(manifest)) => kube.create(manifest, consent).await,
            Write::Rebuild(Rebuild::JoinAlias { collection, alias }) => {
                solr().await?.join_alias(collection, alias, consent).await
            }
            Write::Rebuild(Rebuild::SetAliasProperties { alias, properties }) => {
                solr().await?.set_alias_properties(alias, properties, consent).await
            }
            Write::Detach(copy) => solr().await?.detach(&copy.to_string(), consent).await,
            Write::Mark { collection, properties, .. } => {
                solr().await?.mark_restored(collection, properties, consent).await
            }
            Write::PointAlias(switch) => solr().await?.point_alias(switch, consent).await,
            Write::DeleteScratch(name) => {
                solr().await?.delete_scratch(&name.to_string(), &Scratch::of(cloud()?), consent).await
            }
            Write::DeleteConfigset(name) => solr().await?.delete_configset(&name.to_string(), consent).await,
            Write::AddReplica { repair, new } => solr().await?.add_replica(repair, new, consent).await,
            Write::DeleteReplica { repair, old, active, only_if_down } => {
                solr().await?.delete_replica(repair, old, *active, *only_if_down, consent).await
            }
        })
    }

    /// The patch that turns these readiness conditions on, as the operator does for a pod that has started.
    fn opening(&self, gates: &[String]) -> Value {
        let now = words::time(self.observer.clock.now());
        let open = |gate: &String| {
            json!({
                "type": gate, "status": "True", "reason": "PodStarted",
                "message": "Put back in service by solrctl", "lastTransitionTime": now,
            })
        };
        json!({"status": {"conditions": gates.iter().map(open).collect::<Vec<Value>>()}})
    }

    /// Tells the user what has become of a batch, and leaves an Event for what may have changed.
    async fn tell<Why>(&self, batch: &Batch<Why>, answers: &[Answer], confirmed: &[Action], consent: &Consent) {
        let basis = &batch.basis;
        let say = |level: Level, text: &str| {
            self.observer.console.say(level, &format!("{}/{}: {text}", basis.namespace, basis.name));
        };
        let mut changes: Vec<String> = Vec::new();
        if !confirmed.is_empty() {
            let level = if confirmed.iter().all(Action::is_bookkeeping) { Level::Detail } else { Level::Normal };
            say(level, &format!("done: {}", describe(confirmed)));
            changes.push(describe(confirmed));
        }
        if let Some(Answer::Unknown(why)) = answers.iter().find(|answer| answer.is_unknown()) {
            let unsure = describe(&answered(batch, answers, Answer::is_unknown));
            say(Level::Normal, &format!("no clear answer to \"{unsure}\" ({why}); looking to see"));
            changes.push(format!("{unsure} (sent, but not answered)"));
        }
        if answers.iter().any(Answer::is_throttled) {
            say(Level::Warning, "the server asks for fewer requests (HTTP 429); still trying");
        }
        if answers.contains(&Answer::Outdated) && !self.observer.stop.has_come() {
            say(Level::Normal, "changed meanwhile; deciding again");
        }
        if let Some(first) = batch.actions().first()
            && !changes.is_empty()
        {
            self.leave_event(basis, EventKind::Normal, first.reason(), &changes.join("; "), consent).await;
        }
    }

    pub async fn leave_event(&self, object: &ObjectRef, kind: EventKind, reason: &str, what: &str, consent: &Consent) {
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
            "type": <&str>::from(kind), "reason": reason, "source": {"component": "solrctl"},
            "message": words::cut(&words::printable(&format!("By {who}: {what}")), MAX_EVENT_CHARS),
            "firstTimestamp": now, "lastTimestamp": now, "count": 1,
        });
        if let Err(failure) = kube.create_event(&object.namespace, &event, consent).await {
            self.observer.console.say(Level::Warning, &format!("changes leave no Event: {}", failure.message));
        }
    }
}

/// The actions of the steps that got such an answer.
fn answered<Why>(batch: &Batch<Why>, answers: &[Answer], is_wanted: fn(&Answer) -> bool) -> Vec<Action> {
    let steps = batch.steps.iter().zip(answers).filter(|(_, answer)| is_wanted(answer));
    steps.flat_map(|(step, _)| step.write.actions()).collect()
}
