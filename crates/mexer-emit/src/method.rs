//! The ways to answer a test.

use mexer_check::Claim;
use mexer_lang::Formula;

/// How a test is answered.
#[derive(Clone, Debug)]
pub enum Method {
    /// By conditions on the input's fields. They need hold only within the constraints.
    Fields {
        /// True when the second player wins.
        second_wins: Formula,
        /// True for a draw, if there are any.
        drawn: Option<Formula>,
    },
    /// By a rule about positions, applied to the start. It need hold only at the starts that the
    /// constraints allow. A sum needs [`Claim::Grundy`].
    Claim(Claim),
    /// By exact search, or by a rule that is proved for the params of the test.
    Search,
    /// From a table of every start that the constraints allow.
    Table(std::sync::Arc<crate::answers::Answers>),
}
