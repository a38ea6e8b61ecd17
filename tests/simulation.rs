//! A sample of the fault simulation, with debug assertions on. `cargo lab sim` runs the rest in an optimised build.

use lab::sim::{Story, play_all};

#[test]
fn the_first_seeds() {
    match play_all(|number| (number < 50).then(|| Story::from_seed(number as u64))) {
        Ok(tally) => assert_eq!(tally.runs, 50),
        Err(report) => panic!("{report}"),
    }
}

#[test]
fn a_seed_replays_exactly() {
    for story in (0..10).map(Story::from_seed) {
        let trace = story.play(true).trace;
        assert!(trace.len() > 20);
        assert_eq!(story.play(true).trace, trace);
    }
}

#[test]
fn the_first_replica_repairs() {
    for seed in 0..10 {
        lab::sim::replicas::play(seed).unwrap();
    }
}
