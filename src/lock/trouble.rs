//! Why an operation that holds the lock is not getting on.

use jiff::{SignedDuration, Timestamp};

use super::findings::Diagnosis;
use super::operation::Kind;
use super::{NUDGED, Operation};
use crate::facts::{Event, Pod};
use crate::plan::{Code, Finding, words};

impl Diagnosis<'_> {
    /// Operator 0.8.0 gave chained operations no start time, and treats them as long overdue.
    pub fn is_overdue(&self, held: &Operation) -> bool {
        held.started.is_none_or(|started| self.look.began.duration_since(started) > held.timeout())
    }

    fn recent_event(&self, reason: &str, held: &Operation) -> Option<&Event> {
        let is_recent = |event: &&Event| {
            event.last_timestamp.is_some_and(|time| self.look.began.duration_since(time) < held.timeout() * 2)
        };
        self.look
            .events
            .iter()
            .flatten()
            .filter(|event| event.reason == reason)
            .filter(is_recent)
            .max_by_key(|event| event.last_timestamp)
    }

    /// The one best explanation of a held lock that is not getting on.
    pub fn trouble(&self, held: &Operation) -> Option<Finding> {
        let (look, name) = (self.look, held.label());
        let clear = |finding: Finding, advice: &str| finding.advise(advice).run(self.command(&["clear"], None));
        if held.has_bad_metadata() {
            let finding = Finding::new(
                Code::LockBadMetadata,
                format!("{name} has metadata that the operator cannot use, so it never ends."),
            );
            return Some(clear(finding, "Remove the lock."));
        }
        if held.kind() == Kind::Unknown {
            let finding = Finding::new(
                Code::LockUnknownOperation,
                format!("The lock is held by {name}, which solrctl does not know."),
            );
            let finding = finding.possibly("a newer operator that does know it").possibly("a downgrade or a hand edit");
            return Some(
                finding
                    .advise("Make the operator look: it removes a lock that it does not know.")
                    .run(self.command(&["nudge"], None)),
            );
        }
        let failures = look.memory.failures.iter().map(|(id, cause)| format!("{id}: {cause}"));
        // An Event outlives the retry that succeeds.
        let is_still_marked = |event: &&Event| {
            look.marked_pods().any(|pod| look.lock_needs(pod) && event.message.contains(&pod.metadata.name))
        };
        let reported = self.recent_event("ReplicaMigrationFailed", held).filter(is_still_marked);
        let failures: Vec<String> = failures.chain(reported.map(Event::quote)).collect();
        if !failures.is_empty() {
            let finding = Finding::new(
                Code::LockRequestFailed,
                format!("Solr fails the request of {name}, and the operator sends it again without end."),
            );
            return Some(self.advise_on_failure(finding.evidence(failures), held));
        }
        if !look.in_flight(&look.ids_of(held)).is_empty() {
            return None;
        }
        let paused = self
            .recent_event("ClusterOperationRetry", held)
            .filter(|event| event.message.contains(name) && held.kind() != Kind::RollingUpdate);
        let is_cycling = look.memory.restarted || paused.is_some();
        let is_late = self.is_overdue(held) || is_cycling;
        if let Some(finding) = self.pods_unready(held, is_late) {
            return Some(finding);
        }
        if !is_late {
            return None;
        }
        Some(if !look.spec_asks_for(held) {
            let finding = Finding::new(
                Code::LockStalled,
                format!("{name} is past its timeout, and the spec no longer asks for it."),
            );
            clear(finding, "Remove the lock. A nudge would let the operation go on.")
        } else if held.kind() == Kind::PvcExpansion {
            Finding::new(Code::PvcExpansionStuck, format!("The volumes have not grown to {}.", held.metadata))
                .possibly("the storage backend refuses that size")
                .advise("Ask for a size that it can give. If you go back to the old one, clear the lock.")
                .run(
                    self.rules.kubectl(
                        &look.cloud.metadata.namespace,
                        &["describe", "pvc", "-l", &look.cloud.pod_selector()],
                    ),
                )
        } else if held.kind() == Kind::RollingUpdate && look.solr.is_err() {
            let finding =
                Finding::new(Code::LockSolrUnreachable, "A rolling update that cannot ask Solr never times out.");
            finding
                .advise("Restore access to Solr, then make the operator look again.")
                .run(self.command(&["nudge"], None))
        } else if is_cycling {
            let finding = Finding::new(Code::LockCycling, format!("{name} times out, is queued, and is taken again."));
            let finding = self.hidden_causes(finding.evidence(paused.map(Event::quote)), Some(held));
            finding.advise("Find the cause in the operator's log, or take the request out of the spec. Removing the lock achieves nothing.")
        } else if look.operator.may_act() {
            self.stalled(&format!("{name} is past its timeout, and Solr has no request running for it."), Some(held))
        } else {
            return None;
        })
    }

    fn advise_on_failure(&self, finding: Finding, held: &Operation) -> Finding {
        let look = self.look;
        let finding = finding.possibly("no other node can take the replicas: disk, or placement rules");
        if held.kind() == Kind::BalanceReplicas || !look.spec_asks_for(held) {
            finding
                .advise("Nothing in the spec asks for it any more, so it can be given up.")
                .run(self.command(&["clear"], None))
        } else if held.kind() == Kind::ScalingDown {
            let replicas = format!("--replicas={}", look.set.replicas());
            let scale = self
                .rules
                .kubectl(&look.cloud.metadata.namespace, &["scale", "solrcloud", &look.cloud.metadata.name, &replicas]);
            finding.advise("Remove the cause, or ask for the old size again and let the timeout clean up.").run(scale)
        } else {
            finding.advise("Remove the cause. The operator then goes on by itself.")
        }
    }

    fn pods_unready(&self, held: &Operation, is_late: bool) -> Option<Finding> {
        let look = self.look;
        let unready: Vec<&Pod> =
            look.pods.iter().filter(|pod| !pod.is_ready() && pod.closed_gates().next().is_none()).collect();
        let missing = (look.set.replicas() as usize).saturating_sub(look.pods.len());
        let blocks_update = held.kind() != Kind::RollingUpdate && look.wants_rolling_update();
        let needs_pods = matches!(held.kind(), Kind::RollingUpdate | Kind::ScalingUp | Kind::BalanceReplicas);
        let is_hopeless = blocks_update && unready.iter().any(|pod| look.is_outdated(pod));
        if !needs_pods || (unready.is_empty() && missing == 0) || !(is_late || is_hopeless) {
            return None;
        }
        let evidence = unready.iter().map(|pod| format!("{} is not ready: {}", pod.metadata.name, pod.trouble()));
        let evidence =
            evidence.chain((missing > 0).then(|| format!("{missing} of {} pods do not exist", look.set.replicas())));
        let waits = format!("{} waits for pods that do not come up", held.label());
        Some(if blocks_update {
            Finding::new(
                Code::LockPodsUnready,
                format!("{waits}, and its lock blocks the rolling update that would give them the new template."),
            )
            .evidence(evidence)
            .advise("Put it in the queue, so that the rolling update goes first.")
            .run(self.command(&["requeue"], None))
        } else {
            Finding::new(Code::LockPodsUnready, format!("{waits}."))
                .evidence(evidence)
                .possibly("a bad pod template, no room in the cluster, or replicas that do not recover")
                .advise("Mend the pods or the SolrCloud's spec, then make the operator look again.")
                .run(self.command(&["nudge"], None))
        })
    }

    pub fn stalled(&self, summary: &str, held: Option<&Operation>) -> Finding {
        let look = self.look;
        let nudged = look.set.metadata.annotations.get(NUDGED).and_then(|time| time.parse::<Timestamp>().ok());
        let ignored = nudged.filter(|nudged| {
            let came_late =
                |held: &Operation| held.started.is_none_or(|started| nudged.duration_since(started) > held.timeout());
            let age = look.began.duration_since(*nudged);
            age >= self.rules.pause(true) && held.map_or(age < SignedDuration::from_mins(10), came_late)
        });
        match ignored {
            Some(nudged) => Finding::new(Code::ReconcileBlocked, format!("{summary} A nudge changed nothing."))
                .evidence([format!("nudged at {}", words::time(nudged))])
                .possibly(
                    "the operator's pass ends early: a missing ConfigMap, auth or TLS secret, \
                     or pod counts that disagree",
                )
                .possibly("the operator hangs on a call to Solr (operator-inactive)")
                .advise("Look in the operator's log. Editing the lock does not help."),
            None => {
                let finding = Finding::new(Code::LockStalled, summary);
                self.hidden_causes(finding.possibly("the operator has set no timer, and waits for an event"), held)
                    .advise("Make the operator look again.")
                    .run(self.command(&["nudge"], None))
            }
        }
    }

    fn hidden_causes(&self, finding: Finding, held: Option<&Operation>) -> Finding {
        let finding = finding
            .evidence(self.look.events.as_ref().err().map(|why| format!("the operator's Events were not seen: {why}")));
        match held.map(Operation::kind) {
            Some(Kind::BalanceReplicas) if self.look.cloud.basic_auth_secret().is_some() => finding.possibly(
                "Solr forbids the balance (balance-forbidden): a security.json from before 0.9.1 \
                 lacks k8s-replica-balancing and collection-admin-edit for role k8s",
            ),
            Some(Kind::BalanceReplicas | Kind::ScalingDown) => finding
                .possibly("Solr fails the request, and the operator removes the record at once (lock-request-failed)"),
            _ => finding,
        }
    }
}
