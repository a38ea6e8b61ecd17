//! Names what is wrong with a cloud's lock, queue, pods and records, with the evidence and the smallest remedy.

use jiff::{SignedDuration, Timestamp};

use super::operation::{Kind, scales_both_ways};
use super::{Look, NUDGED, Operation};
use crate::facts::{Behaviour, Event, Pod, Presence, Record};
use crate::plan::{Code, Finding, Rules, Severity, words};

/// A finding that one look suggests. It counts once a later look has the same key.
struct Suspicion {
    key: String,
    /// A working operator would make it go away.
    may_pass: bool,
    /// `None`: nothing is wrong yet, but a failure would show only for moments.
    finding: Option<Finding>,
}

/// A stalled lock is the same suspicion before a nudge and after it.
fn key(code: Code, about: &str) -> String {
    format!("{} {about}", if code == Code::ReconcileBlocked { Code::LockStalled } else { code }.name())
}

pub fn keys(look: &Look) -> Vec<String> {
    Diagnosis { look, rules: &Rules::default() }.suspicions().into_iter().map(|suspicion| suspicion.key).collect()
}

/// The confirmed findings, and when the rest of the first look's suspicions can be settled.
pub fn all(look: &Look, rules: &Rules) -> (Vec<Finding>, Option<Timestamp>) {
    let diagnosis = Diagnosis { look, rules };
    let (mut findings, mut second_look) = (diagnosis.certain(), None);
    let is_in_watch =
        |since: Timestamp| since.duration_since(look.memory.first_ended) <= rules.pause(true).saturating_mul(2);
    for Suspicion { key, may_pass, finding } in diagnosis.suspicions() {
        let Some(steady) = look.memory.suspicions.get(&key) else { continue };
        match steady.unconfirmed_until(look.began, rules.pause(may_pass && look.operator.may_act())) {
            None => findings.extend(finding),
            // What the watch for a passing failure turns up is worth one more short pause.
            until if steady.arose_with(look.memory.first_ended) || (!may_pass && is_in_watch(steady.since)) => {
                second_look = second_look.max(until)
            }
            Some(_) => {}
        }
    }
    let closed = look.marked_pods().flat_map(Pod::closed_gates).filter_map(|gate| gate.last_transition_time).min();
    for finding in &mut findings {
        finding.since = match finding.code {
            Code::PodLeftUnready => closed,
            Code::SolrUnreachable | Code::WrongSolr | Code::OperatorInactive | Code::StaleOperationRecord => None,
            Code::QueueConflictingScale | Code::QueueStaleOperation => {
                look.queued().iter().filter_map(|it| it.started).max()
            }
            _ => look.held().into_iter().chain(look.queued()).next().and_then(|operation| operation.started),
        };
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    (findings, second_look)
}

struct Diagnosis<'a> {
    look: &'a Look,
    rules: &'a Rules,
}

impl Diagnosis<'_> {
    fn command(&self, verb: &[&str], entry: Option<usize>) -> String {
        let (cloud, position) = (&self.look.cloud.metadata, entry.map(|place| (place + 1).to_string()));
        // A position means something only in the queue that was seen.
        let fingerprint = self.look.fingerprint();
        let entry = position.as_deref().map(|position| [position, "--expect", &fingerprint]);
        let args: Vec<&str> = ["lock"]
            .into_iter()
            .chain(verb.iter().copied())
            .chain([&*cloud.name])
            .chain(entry.into_iter().flatten())
            .collect();
        self.rules.solrctl(&cloud.namespace, &args)
    }

    /// What needs no second look.
    fn certain(&self) -> Vec<Finding> {
        let (look, stored) = (self.look, self.look.stored());
        let solr = match &look.solr {
            Ok(solr) => solr.foreign.as_deref().map(|evidence| Finding::wrong_solr(evidence, self.rules)),
            Err(_) if look.set.replicas() == 0 && look.pods.is_empty() && stored.lock.is_none() => None,
            Err(failure) => Some(Finding::solr_unreachable(failure)),
        };
        let has_work = stored.lock.is_some() || stored.queue.is_some() || look.next_operation(&[]).is_some();
        let has_lock = Behaviour::of(look.operator.version).has_lock;
        let inactive = (look.operator.presence == Presence::Absent || (!has_lock && stored != Default::default()))
            .then(|| {
                let summary = if has_lock {
                    "No operator is running, so no operation starts or ends."
                } else {
                    "Before 0.8.0 the operator ignores both annotations."
                };
                Finding::new(Code::OperatorInactive, summary)
                    .severity(if has_work && has_lock { Severity::Warning } else { Severity::Info })
                    .evidence([format!("operator: {}", look.operator.describe())])
                    .advise(if has_lock { "Start the operator." } else { "Nothing needs doing." })
            });
        let running =
            look.held().filter(|held| self.is_overdue(held)).map(|held| (look.in_flight(&look.ids_of(&held)), held));
        let running = running.filter(|(ids, _)| !ids.is_empty()).map(|(ids, held)| {
            let summary = format!(
                "{} is past its timeout, which does not apply while Solr works on {}.",
                held.label(),
                words::list(ids)
            );
            Finding::new(Code::LockRequestRunning, summary)
                .advise("Wait for Solr. Removing the lock would not stop it.")
        });
        [solr, inactive, running].into_iter().flatten().collect()
    }

    fn suspicions(&self) -> Vec<Suspicion> {
        let (look, stored) = (self.look, self.look.stored());
        let mut all: Vec<Suspicion> = Vec::new();
        let mut suspect = |may_pass: bool, about: &str, finding: Option<Finding>| {
            all.extend(finding.map(|it| Suspicion { key: key(it.code, about), may_pass, finding: Some(it) }));
        };
        let (lock, queue) = (stored.lock.as_deref().unwrap_or_default(), stored.queue.as_deref().unwrap_or_default());
        let missing = look.set.metadata.uid.is_empty().then(|| {
            Finding::new(Code::ReconcileBlocked, "The operator has not created the cloud's StatefulSet.")
                .possibly("a ConfigMap, an auth or TLS secret, or ZooKeeper's address is missing")
                .advise("Look in the operator's log.")
        });
        suspect(true, "", missing);
        suspect(
            false,
            lock,
            stored.held().err().map(|why| self.malformed(Code::LockMalformed, "lock", why, &["clear"])),
        );
        suspect(
            false,
            queue,
            stored
                .queued()
                .err()
                .map(|why| self.malformed(Code::QueueMalformed, "retry queue", why, &["queue", "clear"])),
        );
        for finding in self.queue_faults() {
            suspect(false, queue, Some(finding));
        }
        let held = look.held();
        let trouble = held.as_ref().and_then(|held| self.trouble(held));
        let is_untroubled = trouble.is_none();
        if let (Some(held), Some(finding)) = (&held, trouble) {
            // A stalled lock must keep its start time to be one. Other troubles outlast a restart.
            let about = if matches!(finding.code, Code::LockStalled | Code::ReconcileBlocked) {
                lock.to_owned()
            } else {
                format!("{} {}", held.name, held.metadata)
            };
            let is_evidence =
                matches!(finding.code, Code::LockBadMetadata | Code::LockRequestFailed | Code::LockCycling);
            suspect(!is_evidence, &about, Some(finding));
        }
        let is_waiting = stored.lock.is_none() && !look.queued().is_empty() && look.operator.may_act();
        suspect(
            true,
            queue,
            is_waiting
                .then(|| self.stalled("The lock is free, but the operator does not start the queued work.", None)),
        );

        let is_moving = |pod: &&Pod| look.record(&Look::move_id(&pod.metadata.name)).is_some_and(Record::in_flight);
        let left: Vec<&Pod> =
            look.marked_pods().filter(|pod| !look.lock_needs(pod)).filter(|pod| !is_moving(pod)).collect();
        let names = words::list(left.iter().map(|pod| &pod.metadata.name));
        suspect(true, &names, (!left.is_empty()).then(|| self.left_unready(&left, &names)));
        let queued_ids: Vec<String> = look.queued().iter().flat_map(|operation| look.ids_of(operation)).collect();
        let stale: Vec<String> = look.unowned_records().into_iter().filter(|id| !queued_ids.contains(id)).collect();
        suspect(true, &stale.join(" "), (!stale.is_empty()).then(|| self.stale_records(&stale)));

        let should_be_in_solr =
            held.is_some_and(|held| matches!(held.kind(), Kind::ScalingDown | Kind::BalanceReplicas));
        if should_be_in_solr
            && is_untroubled
            && look.solr.is_ok()
            && look.in_flight(&look.held_ids()).is_empty()
            && look.operator.may_act()
        {
            all.push(Suspicion { key: "no request".to_owned(), may_pass: true, finding: None });
        }
        all
    }

    fn malformed(&self, code: Code, what: &str, why: String, verb: &[&str]) -> Finding {
        Finding::new(
            code,
            format!(
                "The operator cannot parse the {what}. It starts no operation, and the SolrCloud's status freezes."
            ),
        )
        .evidence([why])
        .advise("Remove it. Work that the spec still asks for is started again.")
        .run(self.command(verb, None))
    }

    fn queue_faults(&self) -> Vec<Finding> {
        let (look, queue) = (self.look, self.look.queued());
        let drop_first = |code: Code, summary: &str, is_faulty: &dyn Fn(&Operation) -> bool| {
            let (place, operation) = queue.iter().enumerate().find(|(_, operation)| is_faulty(operation))?;
            let finding = Finding::new(code, summary).evidence([format!("{}. {}", place + 1, operation.describe())]);
            Some(
                finding
                    .advise("Drop it. Work that the spec still asks for is started again.")
                    .run(self.command(&["queue", "drop"], Some(place))),
            )
        };
        let is_stale = |operation: &Operation| {
            matches!(operation.kind(), Kind::ScalingUp | Kind::PvcExpansion)
                && !operation.has_bad_metadata()
                && !look.spec_asks_for(operation)
        };
        let conflicts = |operation: &Operation| operation.kind() == Kind::ScalingDown && scales_both_ways(&queue);
        let faults = [
            drop_first(
                Code::QueueConflictingScale,
                "The queue holds both a scale-up and a scale-down, which crashes the operator's pass.",
                &conflicts,
            ),
            drop_first(
                Code::LockBadMetadata,
                "A queued operation has metadata that the operator cannot use.",
                &Operation::has_bad_metadata,
            ),
            drop_first(
                Code::QueueStaleOperation,
                "A queued operation goes beyond what the spec now asks for, and would run as stored.",
                &is_stale,
            ),
        ];
        faults.into_iter().flatten().collect()
    }

    /// Operator 0.8.0 gave chained operations no start time, and treats them as long overdue.
    fn is_overdue(&self, held: &Operation) -> bool {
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
    fn trouble(&self, held: &Operation) -> Option<Finding> {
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

    fn stalled(&self, summary: &str, held: Option<&Operation>) -> Finding {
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
                .possibly("the operator's pass ends early: a missing ConfigMap, auth or TLS secret, or pod counts that disagree")
                .possibly("the operator hangs on a call to Solr (operator-inactive)")
                .advise("Look in the operator's log. Editing the lock does not help."),
            None => self
                .hidden_causes(Finding::new(Code::LockStalled, summary).possibly("the operator has set no timer, and waits for an event"), held)
                .advise("Make the operator look again.")
                .run(self.command(&["nudge"], None)),
        }
    }

    fn hidden_causes(&self, finding: Finding, held: Option<&Operation>) -> Finding {
        let finding = finding
            .evidence(self.look.events.as_ref().err().map(|why| format!("the operator's Events were not seen: {why}")));
        match held.map(Operation::kind) {
            Some(Kind::BalanceReplicas) if self.look.cloud.basic_auth_secret().is_some() => finding.possibly(
                "Solr forbids the balance (balance-forbidden): a security.json from before 0.9.1 lacks k8s-replica-balancing and collection-admin-edit for role k8s",
            ),
            Some(Kind::BalanceReplicas | Kind::ScalingDown) => finding.possibly("Solr fails the request, and the operator removes the record at once (lock-request-failed)"),
            _ => finding,
        }
    }

    fn left_unready(&self, pods: &[&Pod], names: &str) -> Finding {
        let is_wanted_out = pods.iter().all(|pod| self.look.spec_needs(pod));
        let summary = match is_wanted_out {
            true => format!("No operation holds {names} out of service now, though the spec asks for one that will."),
            false => format!("An operation took {names} out of service, and nothing will ever put it back."),
        };
        let gates = |pod: &&Pod| {
            format!("{}: {}", pod.metadata.name, words::list(pod.closed_gates().map(|gate| gate.describe())))
        };
        let finding = Finding::new(Code::PodLeftUnready, summary).evidence(pods.iter().map(gates));
        let finding = if is_wanted_out { finding.severity(Severity::Info) } else { finding };
        finding.advise("Restore its readiness conditions.").run(self.tidy_command())
    }

    fn stale_records(&self, ids: &[String]) -> Finding {
        let states = ids.iter().map(|id| format!("{id}: {}", self.look.record(id).map_or("", Record::state)));
        Finding::new(
            Code::StaleOperationRecord,
            "Solr holds a finished request of no current operation. The next one would take it for its own.",
        )
        .evidence(states)
        .advise("Remove the record.")
        .run(self.tidy_command())
    }

    /// `lock clear` would also remove a held lock, and one that is taken after this was printed.
    fn tidy_command(&self) -> String {
        let cloud = &self.look.cloud.metadata;
        match self.look.stored().lock {
            None => self
                .rules
                .solrctl(&cloud.namespace, &["lock", "clear", &cloud.name, "--expect", &self.look.fingerprint()]),
            Some(_) => self.rules.solrctl(&cloud.namespace, &["repair", &cloud.name]),
        }
    }
}
