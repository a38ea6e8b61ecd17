//! The insides of `solrctl`, public only for its tests and its lab. The product's interface is the command line.
#![doc(hidden)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]

#[macro_use(apply, attribute_alias)]
extern crate macro_rules_attribute;

attribute_alias! {
    // A part of what a server says, as snapshots keep it too. Any field may be absent.
    #[apply(fact!)] =
        #[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
        #[serde(default, rename_all = "camelCase")];
    // A part of what `-o json` prints.
    #[apply(report!)] =
        #[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")];
}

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
