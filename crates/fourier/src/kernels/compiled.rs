//! [`Kernels`], and where the generic kernels are instantiated for each vector type.

use alloc::boxed::Box;

use num_complex::Complex;

use super::codelets::{
    self, Shape, blocks, dense, dense_columns, folded, grouped, matrix::MatrixShape,
};
use super::finish::{complex, cosine, real};
use super::fused::{ends, middle};
use super::interleaved::{across, columns, down, prime, whole};
use super::movers::neighbouring::{self, Panel};
use super::movers::{copy, halfcomplex, runs, squares, swaps, transposed, widening};
use super::passes::bound::PassKernels;
use super::passes::{self, PassFn, first, gathering, last, mirror};
use super::pointwise::{few_taps, folds, partitions, products, taps};
use super::{Ends, Lines, Lookup, Operation, Order, Partitions, RowFn, Slots, Squares, Turns};
use crate::base::{Buffers, Direction, Packing, Real, Symmetry};
use crate::simd::{Vector, VectorSet, VectorVisitor, VisitVector};

/// A precision that has kernels. The public `Float` does not imply it, so no generic code in a
/// user's crate can name them, and they are compiled only here.
pub trait Precision: Real + VisitVector {}

impl<T: Real + VisitVector> Precision for T {}

/// Defines a trait of kernels and its one implementation together, since each method only names a generic kernel. A
/// program links all of a trait or none, so what most do not use has a trait of its own.
macro_rules! kernels {
    ($(#[$about:meta])* $name:ident $(: $base:ident)?, |$token:ident| $($(#[$doc:meta])* [$($head:tt)*] ($($argument:ident: $type:ty),*) $(-> $result:ty)? = $body:expr;)*) => {
        $(#[$about])*
        pub trait $name<T>: $($base<T> +)? Sync {
            $($(#[$doc])* $($head)*(&self, $($argument: $type),*) $(-> $result)?;)*
        }

        impl<T: Real, V: Vector<Real = T>, const L: usize, const LEVEL: u8> $name<T> for Compiled<V, L, LEVEL> {
            $(#[allow(unused_variables, unsafe_op_in_unsafe_fn, reason = "a method has the conditions of its kernel")]
            $($head)*(&self, $($argument: $type),*) $(-> $result)? {
                let $token = self.0;
                $body
            })*
        }
    };
}

kernels! {
    /// The kernels of one instruction set and precision. Each panics if it is asked for a radix that it lacks.
    Kernels: PassKernels, |token|
    [fn lanes]() -> usize = L;

    [fn first_pass](radix: usize) -> PassFn<T> = first::of_interleaved::<V>(token, radix);
    [fn gathering_pass](radix: usize) -> PassFn<T> = gathering::kernel::<V>(token, radix);
    [fn last_pass](radix: usize) -> Option<last::LastFn<T>> =
        last::writes_lines(V::SET, radix).then(|| last::kernel::<V>(token, radix));

    [fn finish](lookup: Lookup) -> [complex::FinishFn<T>; 2] = complex::kernels::<V, L>(token, lookup);
    [fn real_finish]() -> [real::RealFn<T>; 2] = real::kernels::<V, L>(token);

    [fn down](radix: usize) -> down::DownFn<T> = down::in_row::<V>(token, radix);
    [fn column_butterflies](radix: usize) -> columns::ColumnsFn<T> = columns::kernel::<V>(token, radix);
    [fn across](radix: usize) -> across::AcrossFn<T> = across::kernel::<V, L>(token, radix);
    [fn real_steps]() -> [super::interleaved::real::StepFn<T>; 3] = super::interleaved::real::kernels::<V, L>(token);
    [fn prime_sum]() -> prime::SumFn<T> = prime::kernel::<V, L>(token);
    [fn whole](radix: usize) -> RowFn<T> = whole::kernel::<V, L>(token, radix);

    [fn codelet](shape: Shape, height: usize) -> [RowFn<T>; 2] = codelets::kernels::<V, L>(token, shape, height);
    [fn dense](shape: &MatrixShape) -> RowFn<T> = match shape.symmetry {
        Symmetry::None => dense::row_kernel::<V, L>(token, shape.len, shape.reals[1]),
        symmetry => folded::kernel::<V, L>(token, symmetry, shape.width(L).div_ceil(L)),
    };
    [fn grouped](terms: usize) -> RowFn<T> = grouped::kernel::<V, L>(token, terms);

    /// # Safety
    /// As for [`neighbouring::load`].
    [unsafe fn load_neighbours](from: &Lines<'_, T>, to: &Panel<'_, T>) = neighbouring::load::<V>(token, from, to);
    /// # Safety
    /// As for [`neighbouring::store`].
    [unsafe fn store_neighbours](from: &Panel<'_, T>, to: &Lines<'_, T>, ends: Ends<T>) =
        neighbouring::store::<V>(token, from, to, ends);
    /// # Safety
    /// As for [`transposed::load`].
    [unsafe fn load_rows](rows: &Lines<'_, T>, order: &Order, tile: *mut T) =
        transposed::load::<V, L>(token, rows, order, tile);
    /// # Safety
    /// As for [`transposed::store`].
    [unsafe fn store_rows](tile: *const T, order: &Order, rows: &Lines<'_, T>, scale: T) =
        transposed::store::<V, L>(token, tile, order, rows, scale);
    /// # Safety
    /// As for [`copy::copy`].
    [unsafe fn copy](lines: &Lines<'_, T>, rows: *mut T, row_len: usize, packs: bool) =
        copy::copy::<V, L>(token, lines, rows, row_len, packs);
    /// # Safety
    /// As for [`halfcomplex::move_bins`].
    [unsafe fn move_bins](packing: Packing, lines: &Lines<'_, T>, rows: *mut T, packs: bool) =
        if const { LEVEL == ALL } { halfcomplex::move_bins(packing, lines, rows, packs) } else { unreachable!("only a request has a packing") };
    [fn widen](reals: &[T], numbers: &mut [Complex<T>]) = widening::widen::<V>(token, reals, numbers);
    [fn real_parts](numbers: &[Complex<T>], reals: &mut [T]) = widening::real_parts::<V>(token, numbers, reals);
    [fn swap_band](band: swaps::Band<'_, T>) = swaps::swap::<V>(token, band);
    /// Transposes a square from each tile of a panel into the given slots of one tile, and twiddles it.
    [fn transpose_squares](from: Squares<'_, T>, to_slots: &Slots, to: &mut [T]) =
        squares::transpose::<V, L>(token, from, to_slots, to);

    /// As [`products::multiply`].
    [fn multiply](buffers: Buffers<'_, T>, factors: &[Complex<T>], conjugates_input: bool, ends: Ends<T>) =
        products::multiply::<V>(token, buffers, factors, conjugates_input, ends);
    /// As [`products::twiddle`].
    [fn twiddle](row: &mut [Complex<T>], factors: [&[Complex<T>]; 2], conjugates: bool) = products::twiddle::<V>(token, row, factors, conjugates);
    /// Takes the two halves of a row between a real transform and a complex one of half the length.
    [fn mirror](halves: [Buffers<'_, T>; 2], twiddles: &[Complex<T>], direction: Direction) = mirror::along_row::<V>(token, halves, twiddles, direction);
}

kernels! {
    /// Those that only cosine transforms need.
    CosineKernels, |token|
    [fn dense_columns](len: usize) -> dense_columns::DenseColumnsFn<T> = dense_columns::kernel::<V>(token, len);
    [fn block](is_type_two: bool) -> RowFn<T> = blocks::kernel::<V, L>(token, is_type_two);
    /// Takes a row to the Fourier transform inside its cosine transform, or from that.
    [fn turn](turns: &Turns<T>, from: &[T], to: &mut [T], scale: T) = turns.run::<V>(token, from, to, scale);
    [fn cosine_steps]() -> cosine::CosineSteps<T> = cosine::kernels::<V, L>(token);
    /// As [`folds::fold`].
    [fn fold](weights: &[T], inverse: bool, input: &[T], output: &mut [T]) = folds::fold::<V>(token, weights, inverse, input, output);
}

kernels! {
    /// Those that only convolutions need.
    SumKernels, |token|
    /// # Safety
    /// As for [`taps::sum`].
    [unsafe fn sum_taps](sums: &taps::TapSums<'_, T>, from: *const T, to: *mut T) = taps::sum::<V>(token, sums, from, to);
    /// # Safety
    /// As for [`few_taps::sum`].
    [unsafe fn sum_few_taps](kernel: &[T], is_complex: bool, ends: (*const T, *mut T), width: usize) =
        few_taps::sum::<V>(token, kernel, is_complex, ends, width);
    /// # Safety
    /// As for [`runs::copy`].
    [unsafe fn copy_runs](from: Option<*const T>, to: *mut T, all: [usize; 3], width: usize) = runs::copy::<V>(token, from, to, all, width);
    [fn block_ends](is_real: bool) -> [ends::EndFn<T>; 2] = ends::kernels::<V, L>(token, is_real);
    [fn block_middles](across: bool) -> [middle::MiddleFn<T>; 3] = middle::kernels::<V, L>(token, across);
    /// Takes the spectrum of a stream's newest segment to that of the filtered segment.
    [fn sum_partitions](bins: &mut [Complex<T>], partitions: Partitions<'_, T>) =
        partitions::sum_partitions::<V>(token, bins, partitions);
}

/// The kernels that a [`Compiled`] has: the passes of a complex transform by its factors, all that the fastest plans
/// need, or those of the named algorithms and of halfcomplex lines too.
const FACTORS: u8 = 0;
const USUAL: u8 = 1;
const ALL: u8 = 2;

struct Compiled<V: Vector, const L: usize, const LEVEL: u8 = USUAL>(V::Token);

impl<T: Real, V: Vector<Real = T>, const L: usize, const LEVEL: u8> PassKernels<T>
    for Compiled<V, L, LEVEL>
{
    fn set(&self) -> VectorSet {
        V::SET
    }

    fn pass(&self, operation: Operation) -> PassFn<T> {
        if const { LEVEL == FACTORS } {
            passes::factor_kernel::<V>(self.0, operation)
        } else if const { LEVEL == ALL } && operation.is_named() {
            passes::others::named::<V>(self.0, operation)
        } else {
            passes::kernel::<V>(self.0, operation)
        }
    }
}

/// Defines a visitor that gives the kernels of a vector type as this trait.
macro_rules! visitor {
    ($name:ident gives $trait:ident $(, $all:ident)?) => {
        struct $name;

        impl<T: Real> VectorVisitor<T> for $name {
            type Output = &'static dyn $trait<T>;

            fn visit<V: Vector<Real = T> + 'static, const L: usize>(
                self,
                token: V::Token,
            ) -> Self::Output {
                const { assert!(L == V::LANES && size_of::<Compiled<V, L>>() == 0) };
                // It has no size, so nothing is allocated or leaked.
                Box::leak(Box::new(Compiled::<V, L $(, $all)?>(token)))
            }
        }
    };
}

/// [`select`] or [`select_all`].
pub type Select<T> = fn(VectorSet) -> &'static dyn Kernels<T>;

/// With those that only the named algorithms and halfcomplex lines need, which most programs then do not link.
#[inline(never)]
pub fn select_all<T: Precision>(isa: VectorSet) -> &'static dyn Kernels<T> {
    visitor!(All gives Kernels, ALL);
    T::visit_vector(isa, All)
}

/// The kernels for `isa`.
#[inline(never)]
pub fn select<T: Precision>(isa: VectorSet) -> &'static dyn Kernels<T> {
    visitor!(Usual gives Kernels);
    T::visit_vector(isa, Usual)
}

#[inline(never)]
pub fn select_cosines<T: Precision>(isa: VectorSet) -> &'static dyn CosineKernels<T> {
    visitor!(Cosines gives CosineKernels);
    T::visit_vector(isa, Cosines)
}

/// A [`SelectWeighing`](super::SelectWeighing).
#[inline(never)]
pub fn select_weighing<T: Precision>(isa: VectorSet, radix: usize) -> Option<PassFn<T>> {
    struct OfRadix(usize);
    impl<T: Real> VectorVisitor<T> for OfRadix {
        type Output = Option<PassFn<T>>;
        fn visit<V: Vector<Real = T> + 'static, const L: usize>(
            self,
            token: V::Token,
        ) -> Self::Output {
            first::of_weighed::<V>(token, self.0)
        }
    }
    T::visit_vector(isa, OfRadix(radix))
}

pub fn select_sums<T: Precision>(isa: VectorSet) -> &'static dyn SumKernels<T> {
    visitor!(Sums gives SumKernels);
    T::visit_vector(isa, Sums)
}

/// Just the passes of [`VectorSet::BASELINE`] in `f64`, so that tables can be made in that precision without linking
/// all its kernels into a program that only uses `f32`.
pub fn baseline_passes() -> &'static dyn PassKernels<f64> {
    visitor!(OnlyPasses gives PassKernels, FACTORS);
    f64::visit_baseline(OnlyPasses)
}
