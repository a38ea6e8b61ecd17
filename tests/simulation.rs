//! The fault simulation's share of every test run. `cargo lab sim` runs as many seeds as asked.

use lab::sim::{Story, play_all};

fn passes(stories: &[Story]) {
    match play_all(|number| stories.get(number).cloned()) {
        Ok(tally) => assert_eq!(tally.runs, stories.len()),
        Err(report) => panic!("{report}"),
    }
}

#[test]
fn every_single_fault_at_every_call() {
    let stories = Story::single_faults();
    assert!(stories.len() > 1000, "{}", stories.len());
    passes(&stories);
}

#[test]
fn a_fixed_set_of_seeds() {
    passes(&(0..1000).map(Story::from_seed).collect::<Vec<_>>());
}

#[test]
fn a_seed_replays_exactly() {
    for story in (0..10).map(Story::from_seed) {
        let trace = story.play(true).trace;
        assert!(trace.len() > 20);
        assert_eq!(story.play(true).trace, trace);
    }
}
