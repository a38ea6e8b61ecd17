//! The insides of `solrctl`, public only for its tests and its lab. The product's interface is the command line.
#![doc(hidden)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]

pub mod apply;
pub mod backup;
pub mod cli;
pub mod consent;
pub mod facts;
pub mod k8s;
pub mod lock;
pub mod observe;
pub mod plan;
pub mod replica;
pub mod restore;
pub mod seams;
pub mod solr;
pub mod stop;
pub mod text_file;
pub mod trust;
pub mod ui;
