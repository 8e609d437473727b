//! What a command that ran to its end has to report.

/// Whether a check found something, which makes the exit status 1.
pub enum Finding {
    Nothing,
    Something,
}

impl Finding {
    pub fn when(found: bool) -> Self {
        if found { Self::Something } else { Self::Nothing }
    }
}
