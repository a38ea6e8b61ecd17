//! Everything that solrctl is developed against. Never shipped.

pub mod demo;
pub mod operator;
pub mod real;
pub mod scenario;
pub mod site;
