//! `backup run`: moves the next run's time into the past, and sees the operator open that run.

use jiff::SignedDuration;
use serde_json::json;

use super::assessment::Assessment;
use super::{Purpose, guards, steps};
use crate::facts::{Record, Scratch};
use crate::plan::{Action, Batch, Check, Effect, Exit, Failure, Next, Part, Plan, Step, Write, words};

/// Past for an operator whose clock is behind too.
pub const BACKDATED_BY: SignedDuration = SignedDuration::from_secs(60);
/// An operator reacts to the write at once, unless it hangs on another SolrBackup.
const PATIENCE: SignedDuration = SignedDuration::from_secs(60);

pub fn decide(run: &Assessment<'_>) -> (Plan, Next<Purpose>) {
    let observed = run.observed;
    let next = if observed.superseded {
        Next::Done
    } else if let (true, Some(asked)) = (is_due(run), run.attempts.last_step) {
        await_opening(run, asked)
    } else if let Some(refusal) = objection(run) {
        Next::Stop(refusal)
    } else {
        // A record that Solr fails to show for a moment would wedge the new run.
        let pause = run.options.rules.pause(false);
        let unconfirmed =
            observed.memory.collections.values().filter_map(|it| it.unconfirmed_until(observed.began, pause));
        return (plan(run), unconfirmed.max().map_or_else(|| Next::Act(batch(run)), Next::Confirm));
    };
    (steps::no_plan(), next)
}

/// A run that is due is the one to wait for, not the one before it.
pub fn await_due(run: &Assessment<'_>) -> Next<Purpose> {
    let observed = run.observed;
    let is_coming =
        observed.backup.schedule().is_some() && observed.operator.may_act() && is_due(run) && !observed.superseded;
    if is_coming { Next::Wait(steps::progress(run, "the operator to open the run".to_owned())) } else { Next::Done }
}

fn is_due(run: &Assessment<'_>) -> bool {
    run.observed.backup.status.next_scheduled_time.is_some_and(|next| next <= run.observed.began)
}

fn await_opening(run: &Assessment<'_>, asked: jiff::Timestamp) -> Next<Purpose> {
    match asked.checked_add(PATIENCE).ok().filter(|until| run.observed.began < *until) {
        Some(until) => Next::Confirm(until),
        None => Next::Stop(Failure::new(
            Exit::TimedOut,
            format!(
                "the operator has not opened the run of {} in {}",
                run.observed.backup.to_ref(),
                words::span(PATIENCE)
            ),
            "look in its log; the run stays due, and begins as soon as the operator acts",
        )),
    }
}

fn targets<'a>(run: &Assessment<'a>) -> &'a [String] {
    run.observed.backup.targets(run.observed.existing(), run.observed.behaviour())
}

fn objection(run: &Assessment<'_>) -> Option<Failure> {
    let (observed, backup, rules) = (run.observed, &run.observed.backup, &run.options.rules);
    let object = backup.to_ref();
    let refuse = |why: String, hint: String| Some(Failure::refused(format!("{object} gets no new run: {why}"), hint));
    let see = |verb: &str, purpose: &str| format!("{purpose} with {}", run.command(verb, &[]));
    if backup.schedule().is_none() {
        return match backup.spec.recurrence {
            Some(_) => refuse("its recurrence is disabled".into(), "set spec.recurrence.disabled to false".into()),
            None => refuse(
                "it has no spec.recurrence, so the operator runs it only once".into(),
                "create another SolrBackup with the same spec and a new name, or give this one a recurrence".into(),
            ),
        };
    }
    if !backup.status.run.finished {
        return refuse("a run is still open".into(), see("reconcile", "see it end, and repair it if it is stuck,"));
    }
    if !observed.operator.may_act() {
        return refuse(format!("no operator is running ({})", observed.operator.evidence), "start the operator".into());
    }
    if observed.request("").is_none() {
        return refuse("its SolrCloud or repository is missing".into(), see("show", "see which"));
    }
    if let Err(failure) = &observed.solr {
        let risk = format!("or, at the risk that the run cannot finish, add {}", Check::SolrUnreachable.flag());
        let refusal = refuse(format!("Solr cannot be asked: {}", failure.message), format!("{}; {risk}", failure.hint));
        return refusal.filter(|_| !rules.forces(Check::SolrUnreachable));
    }
    if targets(run).is_empty() {
        return refuse(
            "it covers no collection, so its run could not finish".into(),
            "name some in spec.collections".into(),
        );
    }
    let those = |test: &dyn Fn(&String) -> bool| {
        Some(words::list(targets(run).iter().filter(|name| test(name)))).filter(|names| !names.is_empty())
    };
    if let Some(taken) = those(&|name| observed.record(name) != Some(&Record::NotFound)) {
        let why = format!("Solr still holds a request for {taken}, and would refuse the new one");
        return refuse(why, see("reconcile", "clean up"));
    }
    if let Some(missing) = those(&|name| !observed.existing().contains(name)) {
        return refuse(format!("Solr has no collection {missing}"), "correct spec.collections".into());
    }
    if let Some(scratch) = those(&|name| observed.cloud.as_deref().is_some_and(|it| Scratch::of(it).resembles(name))) {
        let hint = format!("let the trial end, or remove what it left with {}", run.command("verify", &["--restore"]));
        return refuse(format!("it would take the scratch collection {scratch} too"), hint);
    }
    guards::unsafe_to_write(run)
}

fn plan(run: &Assessment<'_>) -> Plan {
    let actions =
        vec![Action::new(Effect::EditStatus, SUMMARY), Action::new(Effect::Wait, "let the operator take the backups")];
    let new_backups = targets(run).iter().map(|collection| steps::new_backup(run, collection)).collect();
    Plan { actions, new_backups: Some(new_backups), ..Plan::default() }
}

const SUMMARY: &str = "make the next run due now";

fn batch(run: &Assessment<'_>) -> Batch<Purpose> {
    let (basis, began) = (run.observed.backup.to_ref(), run.observed.began);
    let body = json!({"status": {"nextScheduledTime": words::time(began.checked_sub(BACKDATED_BY).unwrap_or(began))}});
    let write = Write::Patch { object: basis.clone(), part: Part::Status, body };
    let why = Purpose { moves: Vec::new(), takes_over: false };
    Batch {
        basis,
        reason: "RunRequested",
        summary: SUMMARY.to_owned(),
        steps: vec![Step { write, subject: None, why }],
    }
}
