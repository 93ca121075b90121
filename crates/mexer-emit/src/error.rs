//! Why there is no program.

/// Why there is no program.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The rules are at fault, or the program would pass a limit.
    #[error(transparent)]
    Invalid(#[from] mexer_lang::Error),
    /// The method cannot answer the tests of this game, though another might.
    #[error("{0}")]
    Unsuited(&'static str),
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        mexer_lang::Error::new(message).into()
    }
}
