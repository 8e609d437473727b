//! The meaning of a field with nothing in it.

use crate::named::named_enum;

named_enum! {
    /// What an empty field is, where a move list should be.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Empty as "meaning of an empty field" {
        /// A game of no moves.
        #[default]
        Pending = "pending",
        /// A record that cannot be read.
        Malformed = "malformed",
    }
}
