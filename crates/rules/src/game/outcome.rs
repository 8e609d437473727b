use crate::named_enum;

named_enum! {
    /// The verdict on a record. `outcome as u8` is its code, 0 to 4.
    #[derive(PartialOrd, Ord, bytemuck::NoUninit, bytemuck::CheckedBitPattern)]
    #[repr(u8)]
    pub enum Outcome as "outcome" {
        /// X has a line.
        X = "x",
        /// O has a line.
        O = "o",
        /// The board is full and nobody has a line.
        Draw = "draw",
        /// The game can go on.
        Pending = "pending",
        /// The record is impossible under the chosen [`Rules`](crate::Rules).
        Invalid = "invalid",
    }
}
