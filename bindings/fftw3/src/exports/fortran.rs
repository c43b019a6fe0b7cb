//! The manual's legacy Fortran interface. Every argument comes by reference, and a result goes to the first.
//!
//! Fortran's first index varies fastest, so lists of lengths and of kinds are turned round. A guru planner's dimensions are
//! left in C's order, though its kinds are turned: FFTW does that, and programs must get the same answers here.

use std::ffi::{c_char, c_int as int, c_uint as uint, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use super::text::stdout;
use crate::arguments::{Dimension, list};
use crate::plan::Plan;

type List = *const int;
/// Where a result goes.
type Out<'a, X> = &'a mut MaybeUninit<X>;
type NewPlan<'a, T> = Out<'a, *mut Plan<T>>;
/// Compilers pass the length of a `CHARACTER` last.
type WriteChar = unsafe extern "C" fn(&c_char, *mut c_void, usize);
/// It stores a negative number at the end.
type ReadChar = unsafe extern "C" fn(&mut int, *mut c_void);

/// A negative rank gives nothing, and the C function then refuses it.
unsafe fn turned(first: List, rank: &int) -> Vec<int> {
    // SAFETY: the manual has callers pass so many.
    unsafe { list(first, *rank) }.unwrap_or_default().iter().rev().copied().collect()
}

/// From a list of lengths, and one of strides for each side.
unsafe fn dimensions(rank: &int, lists: [List; 3]) -> Vec<Dimension<int>> {
    // SAFETY: the manual has callers pass so many.
    let [lens, inputs, outputs] =
        lists.map(|first| unsafe { list(first, *rank) }.unwrap_or_default());
    (0..lens.len()).map(|i| Dimension { len: lens[i], strides: [inputs[i], outputs[i]] }).collect()
}

unsafe extern "C" fn write_by(letter: c_char, callback: *mut c_void) {
    // SAFETY: `export_wisdom` passes its subroutine and that one's data.
    unsafe {
        let (write, data) = *callback.cast::<(WriteChar, *mut c_void)>();
        write(&letter, data, 1);
    }
}

unsafe extern "C" fn read_by(callback: *mut c_void) -> int {
    let mut letter = libc::EOF;
    // SAFETY: `import_wisdom` passes its subroutine and that one's data.
    unsafe {
        let (read, data) = *callback.cast::<(ReadChar, *mut c_void)>();
        read(&mut letter, data);
    }
    letter
}

/// Calls an advanced planner. Each side is its array, the lengths that it is embedded in, its stride and its distance.
macro_rules! many {
    ($planner:path, $rank:ident $n:ident $count:ident, $([$array:ident $room:ident $stride:ident $step:ident])*, $($rest:expr),*) => {
        $planner(*$rank, turned($n, $rank).as_ptr(), *$count, $($array, turned($room, $rank).as_ptr(), *$stride, *$step,)* $($rest),*)
    };
}

/// Calls a guru planner, with the dimensions to transform and then the batch's.
macro_rules! guru {
    ($planner:path, $([$rank:ident $($list:ident)*])*, $($rest:expr),*) => {
        $planner($(*$rank, dimensions($rank, [$($list),*]).as_ptr(),)* $($rest),*)
    };
}

export! {
    for Fortran:

    fn plan_dft(p: NewPlan<Real>, rank: &int, n: List, x: *mut Real, y: *mut Real, sign: &int, flags: &uint) {
        p.write(c::plan_dft(*rank, turned(n, rank).as_ptr(), x, y, *sign, *flags));
    }

    fn plan_dft_1d(p: NewPlan<Real>, n: &int, x: *mut Real, y: *mut Real, sign: &int, flags: &uint) {
        p.write(c::plan_dft_1d(*n, x, y, *sign, *flags));
    }

    fn plan_dft_2d(p: NewPlan<Real>, n0: &int, n1: &int, x: *mut Real, y: *mut Real, sign: &int, flags: &uint) {
        p.write(c::plan_dft_2d(*n1, *n0, x, y, *sign, *flags));
    }

    fn plan_dft_3d(p: NewPlan<Real>, n0: &int, n1: &int, n2: &int, x: *mut Real, y: *mut Real, sign: &int, flags: &uint) {
        p.write(c::plan_dft_3d(*n2, *n1, *n0, x, y, *sign, *flags));
    }

    fn plan_dft_r2c(p: NewPlan<Real>, rank: &int, n: List, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_r2c(*rank, turned(n, rank).as_ptr(), x, y, *flags));
    }

    fn plan_dft_r2c_1d(p: NewPlan<Real>, n: &int, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_r2c_1d(*n, x, y, *flags));
    }

    fn plan_dft_r2c_2d(p: NewPlan<Real>, n0: &int, n1: &int, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_r2c_2d(*n1, *n0, x, y, *flags));
    }

    fn plan_dft_r2c_3d(p: NewPlan<Real>, n0: &int, n1: &int, n2: &int, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_r2c_3d(*n2, *n1, *n0, x, y, *flags));
    }

    fn plan_dft_c2r(p: NewPlan<Real>, rank: &int, n: List, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_c2r(*rank, turned(n, rank).as_ptr(), x, y, *flags));
    }

    fn plan_dft_c2r_1d(p: NewPlan<Real>, n: &int, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_c2r_1d(*n, x, y, *flags));
    }

    fn plan_dft_c2r_2d(p: NewPlan<Real>, n0: &int, n1: &int, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_c2r_2d(*n1, *n0, x, y, *flags));
    }

    fn plan_dft_c2r_3d(p: NewPlan<Real>, n0: &int, n1: &int, n2: &int, x: *mut Real, y: *mut Real, flags: &uint) {
        p.write(c::plan_dft_c2r_3d(*n2, *n1, *n0, x, y, *flags));
    }

    fn plan_r2r(p: NewPlan<Real>, rank: &int, n: List, x: *mut Real, y: *mut Real, kinds: List, flags: &uint) {
        p.write(c::plan_r2r(*rank, turned(n, rank).as_ptr(), x, y, turned(kinds, rank).as_ptr(), *flags));
    }

    fn plan_r2r_1d(p: NewPlan<Real>, n: &int, x: *mut Real, y: *mut Real, k0: &int, flags: &uint) {
        p.write(c::plan_r2r_1d(*n, x, y, *k0, *flags));
    }

    fn plan_r2r_2d(p: NewPlan<Real>, n0: &int, n1: &int, x: *mut Real, y: *mut Real, k0: &int, k1: &int, flags: &uint) {
        p.write(c::plan_r2r_2d(*n1, *n0, x, y, *k1, *k0, *flags));
    }

    fn plan_r2r_3d(
        p: NewPlan<Real>, n0: &int, n1: &int, n2: &int, x: *mut Real, y: *mut Real, k0: &int, k1: &int, k2: &int, flags: &uint
    ) {
        p.write(c::plan_r2r_3d(*n2, *n1, *n0, x, y, *k2, *k1, *k0, *flags));
    }

    fn plan_many_dft(
        p: NewPlan<Real>, rank: &int, n: List, count: &int,
        x: *mut Real, x_room: List, x_stride: &int, x_step: &int,
        y: *mut Real, y_room: List, y_stride: &int, y_step: &int, sign: &int, flags: &uint
    ) {
        p.write(many!(c::plan_many_dft, rank n count, [x x_room x_stride x_step] [y y_room y_stride y_step], *sign, *flags));
    }

    fn plan_many_dft_r2c(
        p: NewPlan<Real>, rank: &int, n: List, count: &int,
        x: *mut Real, x_room: List, x_stride: &int, x_step: &int,
        y: *mut Real, y_room: List, y_stride: &int, y_step: &int, flags: &uint
    ) {
        p.write(many!(c::plan_many_dft_r2c, rank n count, [x x_room x_stride x_step] [y y_room y_stride y_step], *flags));
    }

    fn plan_many_dft_c2r(
        p: NewPlan<Real>, rank: &int, n: List, count: &int,
        x: *mut Real, x_room: List, x_stride: &int, x_step: &int,
        y: *mut Real, y_room: List, y_stride: &int, y_step: &int, flags: &uint
    ) {
        p.write(many!(c::plan_many_dft_c2r, rank n count, [x x_room x_stride x_step] [y y_room y_stride y_step], *flags));
    }

    fn plan_many_r2r(
        p: NewPlan<Real>, rank: &int, n: List, count: &int,
        x: *mut Real, x_room: List, x_stride: &int, x_step: &int,
        y: *mut Real, y_room: List, y_stride: &int, y_step: &int, kinds: List, flags: &uint
    ) {
        let kinds = turned(kinds, rank);
        p.write(many!(c::plan_many_r2r, rank n count, [x x_room x_stride x_step] [y y_room y_stride y_step], kinds.as_ptr(), *flags));
    }

    fn plan_guru_dft(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x: *mut Real, y: *mut Real, sign: &int, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_dft, [rank n is os] [batch b_n b_is b_os], x, y, *sign, *flags));
    }

    fn plan_guru_dft_r2c(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x: *mut Real, y: *mut Real, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_dft_r2c, [rank n is os] [batch b_n b_is b_os], x, y, *flags));
    }

    fn plan_guru_dft_c2r(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x: *mut Real, y: *mut Real, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_dft_c2r, [rank n is os] [batch b_n b_is b_os], x, y, *flags));
    }

    fn plan_guru_r2r(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x: *mut Real, y: *mut Real, kinds: List, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_r2r, [rank n is os] [batch b_n b_is b_os], x, y, turned(kinds, rank).as_ptr(), *flags));
    }

    fn plan_guru_split_dft(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x_re: *mut Real, x_im: *mut Real, y_re: *mut Real, y_im: *mut Real, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_split_dft, [rank n is os] [batch b_n b_is b_os], x_re, x_im, y_re, y_im, *flags));
    }

    fn plan_guru_split_dft_r2c(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x: *mut Real, y_re: *mut Real, y_im: *mut Real, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_split_dft_r2c, [rank n is os] [batch b_n b_is b_os], x, y_re, y_im, *flags));
    }

    fn plan_guru_split_dft_c2r(
        p: NewPlan<Real>, rank: &int, n: List, is: List, os: List, batch: &int, b_n: List, b_is: List, b_os: List,
        x_re: *mut Real, x_im: *mut Real, y: *mut Real, flags: &uint
    ) {
        p.write(guru!(c::plan_guru_split_dft_c2r, [rank n is os] [batch b_n b_is b_os], x_re, x_im, y, *flags));
    }

    fn execute(p: &&Plan<Real>) {
        c::execute(p)
    }

    fn execute_dft(p: &&Plan<Real>, x: *mut Real, y: *mut Real) {
        c::execute_dft(p, x, y)
    }

    fn execute_dft_r2c(p: &&Plan<Real>, x: *mut Real, y: *mut Real) {
        c::execute_dft_r2c(p, x, y)
    }

    fn execute_dft_c2r(p: &&Plan<Real>, x: *mut Real, y: *mut Real) {
        c::execute_dft_c2r(p, x, y)
    }

    fn execute_r2r(p: &&Plan<Real>, x: *mut Real, y: *mut Real) {
        c::execute_r2r(p, x, y)
    }

    fn execute_split_dft(p: &&Plan<Real>, x_re: *mut Real, x_im: *mut Real, y_re: *mut Real, y_im: *mut Real) {
        c::execute_split_dft(p, x_re, x_im, y_re, y_im)
    }

    fn execute_split_dft_r2c(p: &&Plan<Real>, x: *mut Real, y_re: *mut Real, y_im: *mut Real) {
        c::execute_split_dft_r2c(p, x, y_re, y_im)
    }

    fn execute_split_dft_c2r(p: &&Plan<Real>, x_re: *mut Real, x_im: *mut Real, y: *mut Real) {
        c::execute_split_dft_c2r(p, x_re, x_im, y)
    }

    // The two may be one variable.
    fn copy_plan(copy: *mut *mut Plan<Real>, p: *const *mut Plan<Real>) {
        *copy = c::copy_plan((*p).as_ref()).map_or(null_mut(), Box::into_raw)
    }

    fn destroy_plan(p: *const Option<Box<Plan<Real>>>) {
        c::destroy_plan(p.read())
    }

    fn print_plan(p: &&Plan<Real>) {
        c::print_plan(p);
        // Fortran's own output has another buffer.
        libc::fflush(stdout);
    }

    fn flops(p: &&Plan<Real>, additions: *mut f64, products: *mut f64, fused: *mut f64) {
        c::flops(p, additions, products, fused)
    }

    fn estimate_cost(cost: Out<f64>, p: &&Plan<Real>) {
        cost.write(c::estimate_cost(p));
    }

    fn cost(cost: Out<f64>, p: &&Plan<Real>) {
        cost.write(c::cost(p));
    }

    fn set_timelimit(seconds: &f64) {
        c::set_timelimit(*seconds)
    }

    fn cleanup() {
        c::cleanup()
    }

    fn forget_wisdom() {
        c::forget_wisdom()
    }

    fn export_wisdom(write: WriteChar, data: *mut c_void) {
        c::export_wisdom(write_by, std::ptr::from_mut(&mut (write, data)).cast())
    }

    fn import_wisdom(found: Out<int>, read: ReadChar, data: *mut c_void) {
        found.write(c::import_wisdom(read_by, std::ptr::from_mut(&mut (read, data)).cast()));
    }

    fn import_system_wisdom(found: Out<int>) {
        found.write(c::import_system_wisdom());
    }

    fn init_threads(started: Out<int>) {
        started.write(c::init_threads());
    }

    fn plan_with_nthreads(threads: &int) {
        c::plan_with_nthreads(*threads)
    }

    fn planner_nthreads(threads: Out<int>) {
        threads.write(c::planner_nthreads());
    }

    fn cleanup_threads() {
        c::cleanup_threads()
    }
}
