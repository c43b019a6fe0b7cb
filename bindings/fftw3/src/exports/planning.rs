//! The planners. A complex array is passed as its first real.

use std::ffi::{c_int as int, c_uint as uint};
use std::ptr::null_mut;

use crate::arguments::{Arguments, Arrays, Dimension, Embedding, Job, list};
use crate::plan::Plan;
use crate::planner::Precision;

type Lens = *const int;
type Kinds = *const int;
type Dims = *const Dimension<int>;
type Dims64 = *const Dimension<isize>;

unsafe fn basic<T: Precision>(
    job: Job,
    lens: Option<&[int]>,
    [x, y]: [*mut T; 2],
    flags: uint,
) -> *mut Plan<T> {
    // SAFETY: any kinds are the C caller's.
    Plan::create(Arrays::joined(x, y), |arrays| unsafe {
        Arguments::basic(job, lens?, arrays, flags)
    })
}

/// Each side is its array, the lengths that it is embedded in, its stride and its distance.
unsafe fn many<T: Precision>(
    job: Job,
    lens: Option<&[int]>,
    count: int,
    sides: [(*mut T, Lens, int, int); 2],
    flags: uint,
) -> *mut Plan<T> {
    let embeddings = sides.map(|(_, lens, stride, distance)| Embedding { lens, stride, distance });
    // SAFETY: the embeddings, and any kinds, are the C caller's.
    let arguments =
        |arrays: &_| unsafe { Arguments::advanced(job, lens?, count, embeddings, arrays, flags) };
    Plan::create(Arrays::joined(sides[0].0, sides[1].0), arguments)
}

/// The two lists are of the dimensions to transform, and of the batch's.
unsafe fn guru<T: Precision, I: Copy + TryInto<isize>>(
    job: Job,
    [own, batch]: [(*const Dimension<I>, int); 2],
    arrays: Arrays<T>,
    flags: uint,
) -> *mut Plan<T> {
    // SAFETY: the lists, and any kinds, are the C caller's.
    Plan::create(arrays, |arrays| unsafe {
        Arguments::guru(job, list(own.0, own.1)?, list(batch.0, batch.1)?, arrays, flags)
    })
}

/// Split arrays go backward by having their parts swapped.
const SPLIT: Job = Job::Complex { sign: -1 };

export! {
    fn plan_dft(rank: int, n: Lens, x: *mut Real, y: *mut Real, sign: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::Complex { sign }, list(n, rank), [x, y], flags)
    }

    fn plan_dft_1d(n: int, x: *mut Real, y: *mut Real, sign: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::Complex { sign }, Some(&[n]), [x, y], flags)
    }

    fn plan_dft_2d(n0: int, n1: int, x: *mut Real, y: *mut Real, sign: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::Complex { sign }, Some(&[n0, n1]), [x, y], flags)
    }

    fn plan_dft_3d(n0: int, n1: int, n2: int, x: *mut Real, y: *mut Real, sign: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::Complex { sign }, Some(&[n0, n1, n2]), [x, y], flags)
    }

    fn plan_dft_r2c(rank: int, n: Lens, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::ToHalf, list(n, rank), [x, y], flags)
    }

    fn plan_dft_r2c_1d(n: int, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::ToHalf, Some(&[n]), [x, y], flags)
    }

    fn plan_dft_r2c_2d(n0: int, n1: int, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::ToHalf, Some(&[n0, n1]), [x, y], flags)
    }

    fn plan_dft_r2c_3d(n0: int, n1: int, n2: int, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::ToHalf, Some(&[n0, n1, n2]), [x, y], flags)
    }

    fn plan_dft_c2r(rank: int, n: Lens, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::FromHalf, list(n, rank), [x, y], flags)
    }

    fn plan_dft_c2r_1d(n: int, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::FromHalf, Some(&[n]), [x, y], flags)
    }

    fn plan_dft_c2r_2d(n0: int, n1: int, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::FromHalf, Some(&[n0, n1]), [x, y], flags)
    }

    fn plan_dft_c2r_3d(n0: int, n1: int, n2: int, x: *mut Real, y: *mut Real, flags: uint) -> *mut Plan<Real> {
        basic(Job::FromHalf, Some(&[n0, n1, n2]), [x, y], flags)
    }

    fn plan_r2r(rank: int, n: Lens, x: *mut Real, y: *mut Real, kinds: Kinds, flags: uint) -> *mut Plan<Real> {
        basic(Job::RealToReal(kinds), list(n, rank), [x, y], flags)
    }

    fn plan_r2r_1d(n: int, x: *mut Real, y: *mut Real, k0: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::RealToReal([k0].as_ptr()), Some(&[n]), [x, y], flags)
    }

    fn plan_r2r_2d(n0: int, n1: int, x: *mut Real, y: *mut Real, k0: int, k1: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::RealToReal([k0, k1].as_ptr()), Some(&[n0, n1]), [x, y], flags)
    }

    fn plan_r2r_3d(n0: int, n1: int, n2: int, x: *mut Real, y: *mut Real, k0: int, k1: int, k2: int, flags: uint) -> *mut Plan<Real> {
        basic(Job::RealToReal([k0, k1, k2].as_ptr()), Some(&[n0, n1, n2]), [x, y], flags)
    }

    fn plan_many_dft(
        rank: int, n: Lens, count: int,
        x: *mut Real, x_room: Lens, x_stride: int, x_step: int,
        y: *mut Real, y_room: Lens, y_stride: int, y_step: int, sign: int, flags: uint
    ) -> *mut Plan<Real> {
        let sides = [(x, x_room, x_stride, x_step), (y, y_room, y_stride, y_step)];
        many(Job::Complex { sign }, list(n, rank), count, sides, flags)
    }

    fn plan_many_dft_r2c(
        rank: int, n: Lens, count: int,
        x: *mut Real, x_room: Lens, x_stride: int, x_step: int,
        y: *mut Real, y_room: Lens, y_stride: int, y_step: int, flags: uint
    ) -> *mut Plan<Real> {
        let sides = [(x, x_room, x_stride, x_step), (y, y_room, y_stride, y_step)];
        many(Job::ToHalf, list(n, rank), count, sides, flags)
    }

    fn plan_many_dft_c2r(
        rank: int, n: Lens, count: int,
        x: *mut Real, x_room: Lens, x_stride: int, x_step: int,
        y: *mut Real, y_room: Lens, y_stride: int, y_step: int, flags: uint
    ) -> *mut Plan<Real> {
        let sides = [(x, x_room, x_stride, x_step), (y, y_room, y_stride, y_step)];
        many(Job::FromHalf, list(n, rank), count, sides, flags)
    }

    fn plan_many_r2r(
        rank: int, n: Lens, count: int,
        x: *mut Real, x_room: Lens, x_stride: int, x_step: int,
        y: *mut Real, y_room: Lens, y_stride: int, y_step: int, kinds: Kinds, flags: uint
    ) -> *mut Plan<Real> {
        let sides = [(x, x_room, x_stride, x_step), (y, y_room, y_stride, y_step)];
        many(Job::RealToReal(kinds), list(n, rank), count, sides, flags)
    }

    fn plan_guru_dft(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x: *mut Real, y: *mut Real, sign: int, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::Complex { sign }, [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru_dft_r2c(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x: *mut Real, y: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::ToHalf, [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru_dft_c2r(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x: *mut Real, y: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::FromHalf, [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru_r2r(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x: *mut Real, y: *mut Real, kinds: Kinds, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::RealToReal(kinds), [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru_split_dft(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x_re: *mut Real, x_im: *mut Real, y_re: *mut Real, y_im: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(SPLIT, [(dims, rank), (batch, batch_rank)], Arrays::split([x_re, x_im], [y_re, y_im]), flags)
    }

    fn plan_guru_split_dft_r2c(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x: *mut Real, y_re: *mut Real, y_im: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::ToHalf, [(dims, rank), (batch, batch_rank)], Arrays::split([x, null_mut()], [y_re, y_im]), flags)
    }

    fn plan_guru_split_dft_c2r(
        rank: int, dims: Dims, batch_rank: int, batch: Dims,
        x_re: *mut Real, x_im: *mut Real, y: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::FromHalf, [(dims, rank), (batch, batch_rank)], Arrays::split([x_re, x_im], [y, null_mut()]), flags)
    }

    fn plan_guru64_dft(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x: *mut Real, y: *mut Real, sign: int, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::Complex { sign }, [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru64_dft_r2c(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x: *mut Real, y: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::ToHalf, [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru64_dft_c2r(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x: *mut Real, y: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::FromHalf, [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru64_r2r(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x: *mut Real, y: *mut Real, kinds: Kinds, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::RealToReal(kinds), [(dims, rank), (batch, batch_rank)], Arrays::joined(x, y), flags)
    }

    fn plan_guru64_split_dft(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x_re: *mut Real, x_im: *mut Real, y_re: *mut Real, y_im: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(SPLIT, [(dims, rank), (batch, batch_rank)], Arrays::split([x_re, x_im], [y_re, y_im]), flags)
    }

    fn plan_guru64_split_dft_r2c(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x: *mut Real, y_re: *mut Real, y_im: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::ToHalf, [(dims, rank), (batch, batch_rank)], Arrays::split([x, null_mut()], [y_re, y_im]), flags)
    }

    fn plan_guru64_split_dft_c2r(
        rank: int, dims: Dims64, batch_rank: int, batch: Dims64,
        x_re: *mut Real, x_im: *mut Real, y: *mut Real, flags: uint
    ) -> *mut Plan<Real> {
        guru(Job::FromHalf, [(dims, rank), (batch, batch_rank)], Arrays::split([x_re, x_im], [y, null_mut()]), flags)
    }
}
