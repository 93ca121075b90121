//! How one unit of a search ends.

/// The result of one unit of work.
#[derive(Clone, Debug)]
pub enum Step<T> {
    /// It found this.
    Found(T),
    /// It found nothing, and has more to try.
    Again,
    /// Nothing is left to try.
    Done,
}
