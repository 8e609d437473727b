//! The native half of the Python package. `tictally/_native.pyi` gives its types, and
//! `tictally/_api.py` the functions that users call.

mod columns;
mod convert;
mod error;
mod interrupt;
mod judge;
mod keywords;
mod play;
mod player;
mod sniff;
mod source;
mod summary;
mod verify;
mod wording;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::columns::Columns;
    #[pymodule_export]
    use crate::convert::{collect, convert};
    #[pymodule_export]
    use crate::judge::{audit, count, count_groups, grade};
    #[pymodule_export]
    use crate::play::{generate_boards, generate_moves, simulate, write_corpus};
    #[pymodule_export]
    use crate::player::{Player, open_boards};
    #[pymodule_export]
    use crate::sniff::sniff;
    #[pymodule_export]
    use crate::source::files;
    #[pymodule_export]
    use crate::verify::verify;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
