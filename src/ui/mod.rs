//! What the user sees: pages of text, JSON and YAML documents, prompts and progress.

pub mod backups;
mod document;
mod junit;
pub mod locks;
pub mod metrics;
mod page;
pub mod replicas;
pub mod restores;
pub mod status;
mod telling;
mod terminal;

pub use document::{Document, Format, Item, Output, json};
pub use page::{Page, Tone};
pub use telling::Telling;
pub use terminal::Terminal;
