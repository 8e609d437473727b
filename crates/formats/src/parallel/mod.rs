//! What the threads of a job share.

mod sequencer;
mod sync;
mod threads;
mod unwind;

pub use sequencer::{Sequencer, Ticket};
pub use sync::lock;
pub use threads::side_by_side;
pub use unwind::catch_quietly;
