//! Names what is wrong with a cloud's lock, queue, pods and records, with the evidence and the smallest remedy.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::operation::{Kind, scales_both_ways};
use super::{Observation, Operation, Stage, Work};
use crate::facts::{Behaviour, Pod, Presence, Record, Roster};
use crate::plan::{Code, Finding, Rules, Severity, words};
use crate::replica::{self, Health, Hold};

/// A finding that one look suggests. It counts once a later look has the same key.
struct Suspicion {
    key: String,
    passes: Passes,
    /// `None` for one about replicas: those are told together, once it is known which have lasted.
    finding: Option<Finding>,
}

/// Whether it can go away with no person's help, in which case it must last longer to count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passes {
    Never,
    ByOperator,
    /// Through Solr's work or Kubernetes'.
    ByItself,
}

/// One fault is the same suspicion before a nudge and after it, and whether or not a lock waits for it.
fn key(code: Code, about: &str) -> String {
    let code = match code {
        Code::ReconcileBlocked | Code::WorkNotStarted => Code::LockStalled,
        Code::LockPodsUnready => Code::PodNotStarting,
        code => code,
    };
    format!("{} {about}", code.name())
}

fn is_about_pods(code: Code) -> bool {
    matches!(code, Code::PodNotStarting | Code::LockPodsUnready)
}

pub fn keys(observed: &Observation) -> Vec<String> {
    Diagnosis::of(observed, &Rules::default()).suspicions().into_iter().map(|suspicion| suspicion.key).collect()
}

/// A look, and all that follows from it.
pub struct Diagnosis<'a> {
    pub observed: &'a Observation,
    pub rules: &'a Rules,
    pub roster: Roster<'a>,
    pub health: Option<Health<'a>>,
    pub work: Option<Work>,
}

impl<'a> Diagnosis<'a> {
    pub fn of(observed: &'a Observation, rules: &'a Rules) -> Diagnosis<'a> {
        let roster = observed.roster();
        let health = observed.health(&roster);
        Diagnosis { observed, rules, work: Work::of(observed, &roster, health.as_ref()), roster, health }
    }

    /// The confirmed findings, root causes first, and when the rest of the first look's suspicions can be settled.
    pub fn findings(&self, is_for_replicas: bool) -> (Vec<Finding>, Option<Timestamp>) {
        let (observed, rules) = (self.observed, self.rules);
        let (mut findings, mut second_look, mut lasting) = (self.certain(), None, BTreeSet::new());
        let is_in_watch =
            |since: Timestamp| since.duration_since(observed.memory.first_ended) <= rules.pause(true).saturating_mul(2);
        for Suspicion { key, passes, finding } in self.suspicions() {
            let is_wanted = !is_for_replicas || finding.as_ref().is_none_or(|it| is_about_pods(it.code));
            let Some(unchanged) = observed.memory.suspicions.get(&key).filter(|_| is_wanted) else { continue };
            let may_pass = passes == Passes::ByItself || (passes == Passes::ByOperator && observed.operator.may_act());
            match unchanged.unconfirmed_until(observed.began, rules.pause(may_pass)) {
                None => {
                    findings.extend(finding);
                    lasting.insert(key);
                }
                // What the watch for a passing failure turns up is worth one more short pause.
                until
                    if unchanged.arose_with(observed.memory.first_ended)
                        || (passes == Passes::Never && is_in_watch(unchanged.since)) =>
                {
                    second_look = second_look.max(until)
                }
                Some(_) => {}
            }
        }
        findings.extend(self.replicas().iter().flat_map(|it| it.findings(|key| lasting.contains(key))));
        if findings.iter().any(|finding| finding.blocks || finding.code == Code::LockPodsUnready) {
            use Code::{LockCycling, LockRequestFailed, LockStalled, ReconcileBlocked};
            findings.retain(|it| !matches!(it.code, LockStalled | LockCycling | LockRequestFailed | ReconcileBlocked));
        }
        findings.iter_mut().for_each(|finding| finding.since = self.since(finding));
        findings.sort_by_key(|finding| Reverse((finding.blocks, finding.severity)));
        (findings, second_look)
    }

    fn since(&self, finding: &Finding) -> Option<Timestamp> {
        use Code::*;
        let (observed, work) = (self.observed, self.work.as_ref());
        let stood_still = work.and_then(|work| work.still_since.or(work.wanted_since));
        match finding.code {
            _ if finding.blocks => stood_still,
            PodLeftUnready => {
                observed.marked_pods().flat_map(Pod::closed_gates).filter_map(|it| it.last_transition_time).min()
            }
            QueueConflictingScale | QueueStaleOperation => observed.queued().iter().filter_map(|it| it.started).max(),
            LockStalled | LockRequestRunning | LockRequestFailed | LockCycling | LockSolrUnreachable
            | LockBadMetadata | LockUnknownOperation | PvcExpansionStuck | ReconcileBlocked | WorkNotStarted => {
                work?.wanted_since
            }
            _ => finding.since,
        }
    }

    /// The replicas of all collections or of one, and the findings that explain them.
    pub fn of_replicas(&self, collection: Option<&str>, lists_all: bool) -> (replica::Report, Vec<Finding>) {
        let mut only = Diagnosis::of(self.observed, self.rules);
        if let Some((health, collection)) = only.health.as_mut().zip(collection) {
            health.narrow_to(collection);
        }
        let (mut findings, _) = only.findings(true);
        let is_elsewhere = |code: Code| {
            matches!(
                code,
                Code::OperatorInactive | Code::OperatorCrashLoop | Code::LockRequestRunning | Code::NodeNameChanged
            )
        };
        findings.retain(|finding| !is_elsewhere(finding.code));
        (replica::Report::new(&self.observed.cloud, only.replicas().as_ref(), lists_all), findings)
    }

    /// The ordinals of the pods that the operator is emptying, or will take next.
    pub fn leaving(&self) -> BTreeSet<u32> {
        let pods = self
            .work
            .iter()
            .flat_map(|work| &work.pods)
            .filter(|it| matches!(it.stage, Stage::Next | Stage::BeingEmptied));
        pods.map(|pod| pod.ordinal).collect()
    }

    /// `None` if they were not examined.
    pub fn replicas(&self) -> Option<replica::Diagnosis<'_>> {
        static NONE: BTreeMap<usize, Hold> = BTreeMap::new();
        Some(replica::Diagnosis {
            health: self.health.as_ref()?,
            roster: &self.roster,
            rules: self.rules,
            holds: self.work.as_ref().map_or(&NONE, |work| &work.holds),
            restore_points: &self.observed.restore_points,
            slow_since: self.work.as_ref().and_then(|work| work.slow_since),
            is_at_rest: self.work.is_none(),
            can_balance: self.observed.why_no_balance().is_none(),
        })
    }

    pub fn command(&self, verb: &[&str], entry: Option<usize>) -> String {
        let (cloud, position) = (&self.observed.cloud.metadata, entry.map(|place| (place + 1).to_string()));
        // A position means something only in the queue that was seen.
        let fingerprint = self.observed.fingerprint();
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
        let (observed, stored) = (self.observed, self.observed.stored());
        let solr = match &observed.solr {
            Ok(solr) => solr.foreign.as_deref().map(|evidence| Finding::wrong_solr(evidence, self.rules)),
            Err(_) if observed.set.replicas() == 0 && observed.pods.is_empty() && stored.lock.is_none() => None,
            Err(failure) => Some(Finding::solr_unreachable(failure)),
        };
        let running = observed
            .held()
            .filter(|held| self.is_overdue(held) && self.is_moving())
            .map(|held| (observed.in_flight(&observed.ids_of(&held)), held));
        let running = running.filter(|(ids, _)| !ids.is_empty()).map(|(ids, held)| {
            let summary = format!(
                "{} is past its timeout, which does not apply while Solr works on {}.",
                held.label(),
                words::list(ids)
            );
            Finding::new(Code::LockRequestRunning, summary)
                .advise("Wait for Solr. Removing the lock would not stop it.")
        });
        [solr, self.operator_down(), self.unexamined(), self.node_names_changed(), self.pods_in_doubt(), running]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn is_moving(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.movement.is_some())
    }

    fn operator_down(&self) -> Option<Finding> {
        let (observed, operator) = (self.observed, &self.observed.operator);
        if let Some(crash) = &operator.crash {
            let logs = ["logs", &crash.pod, "-c", &crash.container, "--tail=50"];
            return Some(
                Finding::new(Code::OperatorCrashLoop, "The operator is in a crash loop, so nothing starts or ends.")
                    .evidence([format!("pod {}/{} {}", crash.namespace, crash.pod, crash.detail)])
                    .advise("Read why it exits.")
                    .run(self.rules.kubectl(&crash.namespace, &logs)),
            );
        }
        let (has_annotations, has_lock) =
            (observed.stored() != Default::default(), Behaviour::of(operator.version).has_lock);
        let finding = if operator.presence == Presence::Absent {
            let is_needed = (has_annotations && has_lock)
                || observed.next_operation(&[]).is_some()
                || observed.pods.iter().any(|pod| pod.unset_gates().next().is_some());
            Finding::new(Code::OperatorInactive, "No operator is running, so no operation starts or ends.")
                .severity(if is_needed { Severity::Warning } else { Severity::Info })
                .advise("Start the operator.")
        } else if has_annotations && !has_lock {
            Finding::new(Code::OperatorInactive, "Before 0.8.0 the operator ignores both annotations.")
                .severity(Severity::Info)
                .advise("Nothing needs doing.")
        } else {
            return None;
        };
        Some(finding.evidence([format!("operator: {}", operator.describe())]))
    }

    /// A Solr that cannot be asked at all, or is another cloud's, has a finding of its own.
    fn unexamined(&self) -> Option<Finding> {
        let observed = self.observed;
        observed.solr.as_ref().ok().filter(|solr| solr.foreign.is_none())?;
        Some(match (&self.health, &observed.topology) {
            (None, Some(Err(failure))) => Finding::replicas_unseen(failure),
            (None, _) => Finding::replicas_unseen(&observed.unexamined()).severity(Severity::Info),
            (Some(health), _) if health.topology.misreported.is_empty() => return None,
            (Some(health), _) => Finding::new(
                Code::ReplicasNotExamined,
                "Solr 8 misreports the replicas of a collection with perReplicaState.",
            )
            .evidence([format!("not examined: {}", words::list(&health.topology.misreported))])
            .advise("Ask COLSTATUS about these."),
        })
    }

    fn suspicions(&self) -> Vec<Suspicion> {
        let (observed, stored) = (self.observed, self.observed.stored());
        let mut all: Vec<Suspicion> = Vec::new();
        let mut suspect = |passes: Passes, about: &str, finding: Option<Finding>| {
            all.extend(finding.map(|it| Suspicion { key: key(it.code, about), passes, finding: Some(it) }));
        };
        let (lock, queue) = (stored.lock.as_deref().unwrap_or_default(), stored.queue.as_deref().unwrap_or_default());
        let missing = observed.set.metadata.uid.is_empty().then(|| {
            Finding::new(Code::ReconcileBlocked, "The operator has not created the cloud's StatefulSet.")
                .possibly("a ConfigMap, an auth or TLS secret, or ZooKeeper's address is missing")
                .advise("Remove what stops the operator.")
                .with_cause_in(observed.log_search())
        });
        suspect(Passes::ByOperator, "", missing);
        suspect(
            Passes::Never,
            lock,
            stored.held().err().map(|why| self.malformed(Code::LockMalformed, "lock", why, &["clear"])),
        );
        suspect(
            Passes::Never,
            queue,
            stored
                .queued()
                .err()
                .map(|why| self.malformed(Code::QueueMalformed, "retry queue", why, &["queue", "clear"])),
        );
        for finding in self.queue_faults() {
            suspect(Passes::Never, queue, Some(finding));
        }
        let held = observed.held();
        let trouble = held.as_ref().and_then(|held| self.trouble(held));
        if let (Some(held), Some(finding)) = (&held, trouble) {
            // A stalled lock must keep its start time to be one. Other troubles outlast a restart.
            let about = if matches!(finding.code, Code::LockStalled | Code::ReconcileBlocked) {
                lock.to_owned()
            } else {
                format!("{} {}", held.name, held.metadata)
            };
            let is_evidence =
                matches!(finding.code, Code::LockBadMetadata | Code::LockRequestFailed | Code::LockCycling);
            let is_old = self.has_long_been_abandoned(held);
            suspect(if is_evidence || is_old { Passes::Never } else { Passes::ByOperator }, &about, Some(finding));
        }
        let is_waiting = stored.lock.is_none() && !observed.queued().is_empty() && observed.operator.may_act();
        suspect(
            Passes::ByOperator,
            queue,
            is_waiting
                .then(|| self.stalled("The lock is free, but the operator does not start the queued work.", None)),
        );

        let is_moving =
            |pod: &&Pod| observed.record(&Observation::move_id(&pod.metadata.name)).is_some_and(Record::in_flight);
        let left: Vec<&Pod> =
            observed.marked_pods().filter(|pod| !observed.lock_needs(pod)).filter(|pod| !is_moving(pod)).collect();
        let names = words::list(left.iter().map(|pod| &pod.metadata.name));
        let passes =
            if Rules::has_lasted(observed.written, observed.began) { Passes::Never } else { Passes::ByOperator };
        suspect(passes, &names, (!left.is_empty()).then(|| self.left_unready(&left, &names)));
        let queued_ids: Vec<String> =
            observed.queued().iter().flat_map(|operation| observed.ids_of(operation)).collect();
        let stale: Vec<String> = observed.unowned_records().into_iter().filter(|id| !queued_ids.contains(id)).collect();
        suspect(Passes::ByOperator, &stale.join(" "), (!stale.is_empty()).then(|| self.stale_records(&stale)));

        suspect(
            if self.has_long_failing_pod() { Passes::Never } else { Passes::ByItself },
            "",
            self.pods_not_starting(),
        );
        // A snapshot from before these rules holds no second look at what they suspect.
        if observed.topology.is_some() {
            suspect(Passes::ByOperator, "unbegun", self.work_not_started());
            suspect(Passes::ByItself, "", self.pods_left_behind());
            suspect(Passes::ByItself, "", self.move_impossible());
            // A move that is still making copies changes their number.
            let replicas = self.health.as_ref().map_or(0, |health| health.replicas().count());
            suspect(Passes::ByItself, &replicas.to_string(), self.copy_failed());
        }
        let of_replicas = self.health.iter().flat_map(replica::suspicions);
        all.extend(of_replicas.map(|key| Suspicion { key, passes: Passes::ByItself, finding: None }));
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
        let (observed, queue) = (self.observed, self.observed.queued());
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
                && !observed.spec_asks_for(operation)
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

    fn left_unready(&self, pods: &[&Pod], names: &str) -> Finding {
        let is_wanted_out = pods.iter().all(|pod| self.observed.spec_needs(pod));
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
        let states = ids.iter().map(|id| format!("{id}: {}", self.observed.record(id).map_or("", Record::state)));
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
        let cloud = &self.observed.cloud.metadata;
        match self.observed.stored().lock {
            None => self
                .rules
                .solrctl(&cloud.namespace, &["lock", "clear", &cloud.name, "--expect", &self.observed.fingerprint()]),
            Some(_) => self.rules.solrctl(&cloud.namespace, &["repair", &cloud.name]),
        }
    }
}
