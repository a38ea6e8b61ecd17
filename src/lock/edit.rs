//! What each edit makes of the lock and the queue.

use jiff::Timestamp;

use super::operation::{ASKED_BY_SOLRCTL, Kind, scales_both_ways};
use super::undo::{UNDO, Undo};
use super::{Operation, Stored};
use crate::facts::Meta;
use crate::plan::{Failure, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Clear,
    Requeue,
    /// Each with a position from 1 or an operation's name.
    Retry(Option<String>),
    Drop(Option<String>),
    ClearQueue,
    Undo,
    Nudge,
    /// Queue a balance, unless one is held or queued.
    Balance,
    /// Only restore pods and remove records that no operation needs.
    Tidy,
}

impl Edit {
    pub fn name(&self) -> &'static str {
        match self {
            Edit::Clear => "clear",
            Edit::Requeue => "requeue",
            Edit::Retry(_) => "queue retry",
            Edit::Drop(_) => "queue drop",
            Edit::ClearQueue => "queue clear",
            Edit::Undo => "undo",
            Edit::Nudge => "nudge",
            Edit::Balance => "replica balance",
            Edit::Tidy => "repair",
        }
    }

    /// The annotations after the edit. `cloud` is for messages.
    pub fn apply(&self, set: &Meta, cloud: &str, now: Timestamp) -> Result<Stored, Failure> {
        let before = Stored::of(set);
        let unparsed = |what: &'static str, verb: &'static str| {
            move |why: String| {
                Failure::refused(
                    format!("the {what} of {cloud} does not parse: {why}"),
                    format!("remove it with lock {verb}"),
                )
            }
        };
        let queue = || before.queued().map_err(unparsed("retry queue", "queue clear"));
        match self {
            Edit::Nudge | Edit::Tidy => Ok(before),
            Edit::Clear => Ok(Stored { lock: None, ..before }),
            Edit::ClearQueue => Ok(Stored { queue: None, ..before }),
            Edit::Requeue => {
                let Some(held) = before.held().map_err(unparsed("lock", "clear"))? else { return Ok(before) };
                let mut queue = queue()?;
                queue.push(usable(held, cloud)?);
                one_way(&queue, cloud)?;
                Ok(Stored::default().with_queue(&queue))
            }
            Edit::Drop(entry) => {
                let mut queue = queue()?;
                queue.remove(place(&queue, entry.as_deref().or((queue.len() == 1).then_some("1")), cloud)?);
                Ok(before.with_queue(&queue))
            }
            Edit::Retry(entry) => {
                if before.lock.is_some() {
                    let holder = before
                        .held()
                        .ok()
                        .flatten()
                        .map_or("something that does not parse".to_owned(), |held| held.describe());
                    return Err(Failure::refused(
                        format!("the lock of {cloud} is held by {holder}"),
                        "wait for it, or free it with lock requeue or lock clear",
                    ));
                }
                let mut queue = queue()?;
                let place = place(&queue, entry.as_deref().or(Some("1")), cloud)?;
                let chosen = usable(queue.remove(place), cloud)?
                    .restarted(now)
                    .map_err(unparsed("queued operation", "queue drop"))?;
                // A timeout would put it back beside the others.
                one_way(queue.iter().chain([&chosen]), cloud)?;
                Ok(Stored { lock: Some(chosen.text), queue: None }.with_queue(&queue))
            }
            Edit::Balance => {
                let (held, mut queue) = (before.held().map_err(unparsed("lock", "clear"))?, queue()?);
                if held.iter().chain(&queue).any(|operation| operation.kind() == Kind::BalanceReplicas) {
                    return Ok(before);
                }
                // The metadata becomes the async id. An old record under it would be taken for the result.
                let balance = Operation::new("BalanceReplicas", &format!("{ASKED_BY_SOLRCTL}{}", now.as_second()));
                queue.push(balance.restarted(now).map_err(unparsed("retry queue", "queue clear"))?);
                Ok(before.with_queue(&queue))
            }
            Edit::Undo => undone(set, cloud),
        }
    }
}

fn undone(set: &Meta, cloud: &str) -> Result<Stored, Failure> {
    let see = "see what holds now with lock show";
    let text =
        set.annotations.get(UNDO).ok_or_else(|| Failure::refused(format!("{cloud} has no edit to undo"), see))?;
    let undo = Undo::parse(text).map_err(|why| {
        Failure::error(
            format!("cannot read the annotation {UNDO} of {cloud}: {why}"),
            "undo with the solrctl that made the edit",
        )
    })?;
    if undo.after != Stored::of(set).fingerprint(&set.uid) {
        let message =
            format!("the lock or queue of {cloud} has changed since the {} of {}", undo.edit, words::time(undo.time));
        return Err(Failure::refused(message, see));
    }
    Ok(undo.before)
}

fn usable(operation: Operation, cloud: &str) -> Result<Operation, Failure> {
    match operation.has_bad_metadata() {
        true => Err(Failure::refused(
            format!("{} of {cloud} could never end", operation.describe()),
            "remove it with lock clear or lock queue drop",
        )),
        false => Ok(operation),
    }
}

fn one_way<'a>(operations: impl IntoIterator<Item = &'a Operation>, cloud: &str) -> Result<(), Failure> {
    let message = format!("{cloud} would have both ScalingUp and ScalingDown, which crashes the operator's pass");
    if scales_both_ways(operations) {
        Err(Failure::refused(message, "first remove the other with lock queue drop"))
    } else {
        Ok(())
    }
}

fn place(queue: &[Operation], entry: Option<&str>, cloud: &str) -> Result<usize, Failure> {
    let listed = words::list(
        queue.iter().enumerate().map(|(place, operation)| format!("{} ({})", place + 1, operation.label())),
    );
    let is_named = |place: &usize| {
        entry.is_none_or(|entry| {
            entry.parse() == Ok(place + 1) || queue.get(*place).is_some_and(|it| it.name.eq_ignore_ascii_case(entry))
        })
    };
    match (0..queue.len()).filter(is_named).collect::<Vec<_>>().as_slice() {
        [only] => Ok(*only),
        [] if queue.is_empty() => {
            Err(Failure::error(format!("the retry queue of {cloud} is empty"), "see what holds now with lock show"))
        }
        [] => Err(Failure::error(
            format!("the retry queue of {cloud} has no entry {}", entry.unwrap_or_default()),
            format!("choose from: {listed}"),
        )),
        _ => Err(Failure::usage(
            format!("that could be several entries in the retry queue of {cloud}"),
            format!("give a position: {listed}"),
        )),
    }
}
