//! The methods that the public types have in common. Each type has its `Transformer` as field 0.

macro_rules! common_methods {
    () => {
        /// The same transform with other scaling. Only the transformed axes count in it.
        #[must_use]
        pub fn with_norm(self, norm: $crate::Norm) -> Self {
            Self(self.0.with_norm(norm))
        }

        /// The same transform, using the caller's rayon pool wherever that pays.
        ///
        /// The results are the same to the bit. Small calls, calls with your own scratch, and all
        /// calls without the `rayon` feature stay on the calling thread. So do those whose pool has
        /// no threads, because none could start or because the process has forked since.
        #[must_use]
        pub fn parallel(mut self) -> Self {
            self.0.ways.iter_mut().for_each(|way| way.pool = $crate::drive::Pool::CALLERS);
            self
        }

        /// The same transform for data that is not packed. A forward call reads the `signal` and
        /// writes the `spectrum`, and an inverse one does the opposite. Each layout is for its own
        /// side's shape and elements. [`Layout`](crate::Layout) has examples.
        ///
        /// A call is then refused if its buffers hold different numbers of arrays, if what it writes
        /// could overlap itself, or if it is in place and the two layouts differ. A real transform
        /// with layouts is never in place.
        ///
        /// # Errors
        /// If a layout does not have a stride for each axis or reaches before its buffer, if both
        /// overlap themselves, or if there is no memory for more tables.
        pub fn with_layouts(
            self,
            signal: $crate::Layout,
            spectrum: $crate::Layout,
        ) -> Result<Self, Error> {
            self.0.with_layouts(signal, spectrum).map(Self)
        }

        /// The same transform by whichever plan is fastest on this machine, for calls on so many rows
        /// or whole arrays. Any other number is still transformed correctly, but perhaps more slowly.
        ///
        /// It times up to eight other plans for each length, on packed buffers of its own, of 32 MiB
        /// at most. A larger array is timed on some of its lines, and a longer row is not timed.
        /// It starts none after a quarter of a second. Timing
        /// varies, so the plan and the last bits of its results can differ from run to run, as those
        /// of no other transform do. The [`adhoc`](crate::adhoc) tier, and WebAssembly with no clock,
        /// keep the plan that they have.
        ///
        /// ```
        /// let fft = fourier::Fft::<f32>::new(1200)?.measured(4)?;
        /// println!("{}", fft.plan());
        /// # Ok::<(), fourier::Error>(())
        /// ```
        ///
        /// # Errors
        /// If there is no memory for the buffers, or for a plan's tables.
        #[cfg(feature = "std")]
        pub fn measured(self, rows: usize) -> Result<Self, Error> {
            self.0.with_forward(self.0.ways[0].clone().measured(rows)?).map(Self)
        }

        /// One word that spells out the algorithms in its plan. Store that of a [`measured`](Self::measured)
        /// transform, and [`with_plan_named`](Self::with_plan_named) gets them again with no timing.
        #[cfg(feature = "std")]
        pub fn plan_name(&self) -> alloc::string::String {
            self.0.plan().name()
        }

        /// The same transform by the plan that was measured for so many rows, and had this name before it was
        /// given any layouts.
        ///
        /// A name only chooses among the plans that `measured` would try here. Any other text, such as the name
        /// of a plan for another processor, leaves the plan as it is, and so with another `plan_name`.
        ///
        /// ```
        /// let measured = fourier::Fft::<f32>::new(1200)?.measured(4)?;
        /// let recalled = fourier::Fft::<f32>::new(1200)?.with_plan_named(4, &measured.plan_name())?;
        /// assert_eq!(recalled.plan(), measured.plan());
        /// # Ok::<(), fourier::Error>(())
        /// ```
        ///
        /// # Errors
        /// If there is no memory for the plan's tables.
        #[cfg(feature = "std")]
        pub fn with_plan_named(self, rows: usize, name: &str) -> Result<Self, Error> {
            self.0.with_forward(self.0.ways[0].clone().with_plan_named(rows, name)?).map(Self)
        }

        /// All that [`measured`](Self::measured) could try first.
        #[cfg(feature = "std")]
        #[doc(hidden)]
        pub fn candidates(&self, rows: usize) -> Result<alloc::vec::Vec<Self>, Error> {
            let candidates = self.0.ways[0].candidates(rows)?;
            candidates.into_iter().map(|forward| self.0.with_forward(forward).map(Self)).collect()
        }

        /// The elements in one row, or in one whole array, of the signal.
        #[inline]
        pub fn len(&self) -> usize {
            self.0.geometry().len()
        }

        /// What a forward call does, for printing.
        pub fn plan(&self) -> &$crate::Plan {
            self.0.plan()
        }

        /// Working memory for the calls that take it, in either direction and for any number of rows.
        ///
        /// If there is no memory for it, it is empty, and running with it is an error.
        pub fn make_scratch(&self) -> Scratch<T> {
            self.0.make_scratch()
        }

        /// Transforms `count` arrays, given where their buffers start. It touches only the elements
        /// of the [layouts](Self::with_layouts), so others may be using the memory between them, as a
        /// slice would not allow. A complex number is its real part and then its imaginary part.
        ///
        /// # Errors
        /// If the layouts do not allow the call, or memory runs out.
        ///
        /// # Safety
        /// Each element of the input must be aligned and readable, and each of the output writable,
        /// with nothing else writing the one or using the other. The two must have no element in
        /// common, except that a complex or cosine transform is in place if the pointers are equal. To go from
        /// one channel of a buffer to another, offset the pointers and not the layouts.
        #[allow(unsafe_code, reason = "it takes pointers")]
        pub unsafe fn run_raw(
            &self,
            direction: Direction,
            input: *const T,
            output: *mut T,
            count: usize,
        ) -> Result<(), Error> {
            // SAFETY: these are its conditions.
            unsafe { self.0.run_raw(direction, input, output, count) }
        }
    };
}
pub(super) use common_methods;

macro_rules! complex_methods {
    () => {
        $crate::transform_shorthands!(pub);

        /// Transforms each row, or each whole array. An empty buffer has none.
        ///
        /// # Errors
        /// If the buffers are not the same whole number of them, or memory runs out.
        #[inline]
        pub fn run(&self, direction: Direction, buffers: Buffers<'_, T>) -> Result<(), Error> {
            self.0.complex(direction, buffers, None)
        }

        /// [`run`](Self::run) on this thread, with no allocation and no lock even the first time: fit
        /// for an audio callback.
        ///
        /// The [`adhoc`](crate::adhoc) tier allocates all the same, to make its tables.
        ///
        /// ```
        /// use fourier::{Buffers, Complex, Direction, Fft};
        ///
        /// let fft = Fft::<f32>::new(480)?;
        /// let mut scratch = fft.make_scratch();
        /// let mut block = [Complex::from(0.5); 480];
        /// fft.run_with_scratch(Direction::Forward, Buffers::InPlace(&mut block), &mut scratch)?;
        /// assert_eq!(block[0].re, 240.0);
        /// # Ok::<(), fourier::Error>(())
        /// ```
        ///
        /// # Errors
        /// As for that, or if the scratch was made for another transform and does not suit this one.
        #[inline]
        pub fn run_with_scratch(
            &self,
            direction: Direction,
            buffers: Buffers<'_, T>,
            scratch: &mut Scratch<T>,
        ) -> Result<(), Error> {
            self.0.complex(direction, buffers, Some(&mut scratch.0))
        }

        /// [`forward`](Self::forward), with the real and the imaginary parts in separate slices. Any
        /// layout applies to each.
        ///
        /// ```
        /// let (mut re, mut im) = ([1.0, 3.0], [2.0, 4.0]);
        /// fourier::Fft::<f32>::new(2)?.forward_split(&mut re, &mut im)?;
        /// assert_eq!((re, im), ([4.0, -2.0], [6.0, -2.0]));
        /// # Ok::<(), fourier::Error>(())
        /// ```
        ///
        /// # Errors
        /// If the two are not the same whole number of rows, or memory runs out.
        pub fn forward_split(&self, re: &mut [T], im: &mut [T]) -> Result<(), Error> {
            self.0.split(Direction::Forward, re, im)
        }

        /// Undoes [`forward_split`](Self::forward_split).
        ///
        /// # Errors
        /// As for that.
        pub fn inverse_split(&self, re: &mut [T], im: &mut [T]) -> Result<(), Error> {
            self.0.split(Direction::Inverse, re, im)
        }
    };
}
pub(super) use complex_methods;
