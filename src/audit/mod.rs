//! What is in a corpus, and what is wrong with it.
//!
//! ```
//! use tictally::audit::Auditor;
//! use tictally::{Engine, Input, Reader, Rules, Wants};
//!
//! let engine = Engine::new();
//! let mut auditor = Auditor::new(&engine, Rules::XFirst)?;
//! let input = Input::text("board,winner\nXXXOO....,X\nXXXOO....,O\n");
//! auditor.add(Reader::open(input.wants(Wants::new().label("winner")))?)?;
//!
//! let audit = auditor.audit(None);
//! assert_eq!((audit.variety.distinct_boards, audit.labels.label_mismatches), (1, Some(1)));
//! # Ok::<(), tictally::Error>(())
//! ```
//!
//! One pass counts the records into a fixed table, with a counter for every board and every game. The statistics
//! then come from the table, at a cost that does not grow with the corpus.

mod auditor;
mod census;
mod kind;
mod labels;
mod legality;
mod meaning;
mod occurrences;
mod overlap;
mod play;
mod question;
mod report;
mod variety;

pub use auditor::Auditor;
pub use labels::{LabelReport, LabelRow};
pub use legality::InvalidRecords;
pub use meaning::{LabelMeaning, LabelMeans};
pub use overlap::PositionOverlap;
pub use play::{Mistakes, PlayReport, Sides, WinningLine};
pub use report::Audit;
pub use variety::{Overlap, Variety};

pub use crate::corpus::Proof;
