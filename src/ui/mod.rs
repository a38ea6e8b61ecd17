//! What the user sees: pages of text, JSON and YAML documents, prompts and progress.

pub mod backups;
mod document;
mod page;
mod terminal;

pub use document::{Format, Item, Output};
pub use page::{Page, Tone};
pub use terminal::Terminal;
