//! The native half of the Python package. `tictally/_native.pyi` gives its types, and
//! `tictally/_api.py` the functions that users call.

mod columns;
mod error;
mod interrupt;
mod judge;
mod keywords;
mod play;
#[path = "../../src/bin/tictally/set_if.rs"]
mod set_if;
mod sniff;
mod source;
mod summary;
mod verdicts;
mod wording;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::columns::Columns;
    #[pymodule_export]
    use crate::judge::{audit, count, evaluate};
    #[pymodule_export]
    use crate::play::{generate_boards, generate_moves, simulate};
    #[pymodule_export]
    use crate::sniff::sniff;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
