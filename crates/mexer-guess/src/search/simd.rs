//! Run-time choice of vector instructions.

/// Runs an `#[inline(always)]` closure with the widest vectors that the processor has. The bound
/// matters: any other kind of closure is called through a shim, which gets none of them.
#[inline(always)]
pub(super) fn vectorized<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}
