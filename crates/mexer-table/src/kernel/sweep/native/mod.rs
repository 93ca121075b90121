//! Shapeless moves as machine code, by Cranelift.
//!
//! The code is made for one array, so every variable has a known range. Only moves whose every
//! step provably fits a word are compiled, and they run without overflow checks. On a fault, or a
//! move out of the array, the code gives the cell back to the closures.

mod expr;
mod moves;

use std::sync::atomic::AtomicU32;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use mexer_lang::{Fuel, MoveRule};

use super::worker::Marks;
use super::{UNKNOWN, ZERO};
use crate::dense::Grid;
use crate::kernel::job::Job;
use crate::linear::Point;

const COMPILING: Fuel = Fuel::millis(2);
/// Fewer steps in all do not repay compiling.
const WORTH_COMPILING: u64 = 1 << 18;
/// The code does not read the clock, so one call must be short.
const MOST_STEPS: u64 = 1 << 24;

/// Marks `seen[min(code, last)] = stamp` for each move. Says 1, or 0 if it gave up.
type Function = unsafe extern "C" fn(
    point: *const i64,
    cells: *const AtomicU32,
    seen: *mut u32,
    last: u64,
    stamp: u64,
) -> u64;

/// Owns machine code, and frees it.
pub(super) struct Library {
    module: Option<JITModule>,
}

impl Drop for Library {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: each `Native` borrows its library, so no code of it can run any more.
            unsafe { module.free_memory() };
        }
    }
}

/// The compiled moves for one array.
#[derive(Clone, Copy)]
pub(super) struct Native<'a> {
    function: Function,
    grid: &'a Grid,
    outcomes: bool,
    /// A bound on the rounds of its loops at one cell.
    pub(super) most_steps: u64,
}

impl Library {
    pub(super) fn new() -> Self {
        Self { module: None }
    }

    /// `None` if the moves are too few, do not fit, or this machine is not supported.
    pub(super) fn compile<'a>(
        &'a mut self,
        job: &Job,
        moves: &[MoveRule],
        grid: &'a Grid,
    ) -> Option<Native<'a>> {
        let supported = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
        (supported && !moves.is_empty() && job.grid.cells >= 256).then_some(())?;
        let flags = [("opt_level", "speed"), ("enable_verifier", "false")];
        let module = self
            .module
            .insert(JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names()).ok()?));
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params = vec![AbiParam::new(types::I64); 5];
        context.func.signature.returns = vec![AbiParam::new(types::I64)];
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let most_steps = moves::emit(&mut builder, moves, grid, job.outcomes)
            .filter(|&steps| steps <= MOST_STEPS)?;
        (most_steps.saturating_mul(job.grid.cells as u64) >= WORTH_COMPILING).then_some(())?;
        job.budget.charge(COMPILING);
        builder.finalize(module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function takes five words and returns one, in the platform's convention.
        let function = unsafe {
            std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
        };
        Some(Native { function, grid, outcomes: job.outcomes, most_steps })
    }
}

impl Native<'_> {
    /// Marks the codes that the moves lead to, and says whether those suffice to settle the cell.
    #[inline]
    pub(super) fn read_moves(&self, point: &Point, cells: &[AtomicU32], marks: &mut Marks) -> bool {
        assert!(
            cells.len() == self.grid.cells
                && self.grid.index(point.iter().map(|&n| n as usize)).is_some()
        );
        let last = marks.seen.len().checked_sub(1).expect("there is room for a mark") as u64;
        // SAFETY: the point is in the grid, as the ranges assume. The code reads `cells` only at
        // points that it has tested to be in the grid, and writes `seen` only up to `last`.
        let done = unsafe {
            (self.function)(
                point.as_ptr(),
                cells.as_ptr(),
                marks.seen.as_mut_ptr(),
                last,
                marks.stamp.into(),
            )
        };
        done == 1 && (!marks.has(UNKNOWN) || self.outcomes && marks.has(ZERO))
    }
}
