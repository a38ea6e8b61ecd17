//! Names what is wrong with a cloud's lock, queue, pods and records, with the evidence and the smallest remedy.

use jiff::Timestamp;

use super::operation::{Kind, scales_both_ways};
use super::{Look, Operation};
use crate::facts::{Behaviour, Pod, Presence, Record};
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

pub struct Diagnosis<'a> {
    pub look: &'a Look,
    pub rules: &'a Rules,
}

impl Diagnosis<'_> {
    pub fn command(&self, verb: &[&str], entry: Option<usize>) -> String {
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
