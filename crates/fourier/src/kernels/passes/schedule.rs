//! A transform as plain data: a list of passes over the slots of a tile.
//!
//! A pass applies one operation at each of its sites, in place. No data is ever reordered: the
//! schedule says which slot takes each input and which holds each output, and whatever fills and
//! empties the tile follows that at no extra cost.
//!
//! The fields are private because the kernels trust them: building a schedule checks every site.

use alloc::vec::Vec;
use core::ops::{Deref, Range};

use num_complex::Complex;

use crate::base::{NoMemory, Roots, try_extend, try_filled, try_list, try_reserve};
use crate::kernels::{Butterfly, LARGEST_DIRECT, LARGEST_RADIX};

/// More than the longest transform needs, and few enough that no sum of spans can wrap.
const MOST_SLOTS: usize = 1 << 30;

/// The kernel takes its outputs in groups, which add up only from here on.
const SMALLEST_DIRECT: usize = 11;

/// What a pass does at each site, to slots (its *legs*) that are the pass's stride apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Butterfly {
        family: Butterfly,
        radix: usize,
        twiddled: bool,
    },
    /// The L-shaped butterfly of split radix.
    SplitRadixStep,
    /// A transform of any odd prime length, by its defining sum. Its roots start at that twiddle. Any twiddles of a
    /// site are on its inputs, in the order of its legs.
    Direct {
        prime: usize,
        roots: u32,
        twiddled: bool,
    },
    /// Multiplies one slot by its twiddle.
    Multiply,
    Zero,
    /// Takes Rader's [sum, x₀] to [sum·twiddle + x₀, sum + x₀].
    RaderSum,
    /// The step between a real transform and a complex one. It takes its sites in pairs.
    Mirror,
    /// Copies the first leg to the second.
    Copy,
    Conjugate,
    /// Keeps only the real part, times that of the twiddle.
    RealPart,
    /// A step of a cosine transform. It takes its sites in fours, and they count half slots.
    Turn,
}

impl Operation {
    pub fn legs(self) -> usize {
        match self {
            Self::Butterfly { radix, .. } => radix,
            Self::SplitRadixStep => 4,
            Self::Direct { prime, .. } => prime,
            Self::Multiply
            | Self::Zero
            | Self::Mirror
            | Self::Conjugate
            | Self::RealPart
            | Self::Turn => 1,
            Self::RaderSum | Self::Copy => 2,
        }
    }

    /// Whether only the named algorithms have it.
    pub fn is_named(self) -> bool {
        matches!(
            self,
            Self::Butterfly { family: Butterfly::Dif | Butterfly::SplitRadix, .. }
                | Self::SplitRadixStep
        )
    }

    fn sites_per_slot(self) -> u32 {
        if self == Self::Turn { 2 } else { 1 }
    }

    fn has_kernel(self) -> bool {
        match self {
            Self::Butterfly { radix, .. } => (2..=LARGEST_RADIX).contains(&radix),
            Self::Direct { prime, .. } => {
                (SMALLEST_DIRECT..=LARGEST_DIRECT).contains(&prime) && prime % 2 == 1
            }
            _ => true,
        }
    }

    fn twiddle_count(self) -> usize {
        match self {
            Self::Butterfly { twiddled: true, .. } | Self::Direct { twiddled: true, .. } => {
                self.legs() - 1
            }
            Self::Butterfly { .. }
            | Self::Direct { .. }
            | Self::Zero
            | Self::Copy
            | Self::Conjugate => 0,
            Self::SplitRadixStep => 2,

            Self::Multiply | Self::RaderSum | Self::Mirror | Self::RealPart | Self::Turn => 1,
        }
    }
}

/// One application of an operation: the slot of its first leg, and the index of its first twiddle.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    slot: u32,
    twiddles: u32,
}

impl Site {
    /// The limit on length keeps both numbers far below 2³².
    pub fn new(slot: usize, twiddles: usize) -> Self {
        Self { slot: slot as u32, twiddles: twiddles as u32 }
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    #[inline(always)]
    pub fn twiddles(self) -> usize {
        self.twiddles as usize
    }

    /// Volatile, or the compiler would load several sites at once, and compute their addresses in the vector unit.
    #[inline(always)]
    pub fn twiddles_by_itself(&self) -> usize {
        // SAFETY: it is read through a reference.
        unsafe { (&raw const self.twiddles).read_volatile() as usize }
    }
}

/// A slot for each element of a sequence.
#[derive(Debug, Default)]
pub struct Slots {
    slots: Vec<u32>,
    span: usize,
}

impl Slots {
    pub fn new(slots: Vec<u32>) -> Self {
        let span = slots
            .iter()
            .copied()
            .reduce(u32::max)
            .map_or(0, |last| (last as usize).saturating_add(1));
        assert!(span <= MOST_SLOTS);
        Self { slots, span }
    }

    /// Every slot is below this.
    pub fn span(&self) -> usize {
        self.span
    }
}

impl Deref for Slots {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.slots
    }
}

/// One pass of a schedule.
#[derive(Clone)]
pub struct ListedPass<'a> {
    pub operation: Operation,
    pub stride: usize,
    pub sites: &'a [Site],
    /// All its legs are within these.
    pub slots: Range<usize>,
}

impl ListedPass<'_> {
    /// The slots that the operation works on at `site`.
    pub fn legs(&self, site: Site) -> impl Iterator<Item = usize> + Clone + use<> {
        let stride = self.stride;
        (0..self.operation.legs()).map(move |leg| site.slot() + leg * stride)
    }
}

#[derive(Debug)]
struct StoredStage {
    operation: Operation,
    stride: usize,
    sites: Range<usize>,
    slots: Range<usize>,
}

/// Its twiddles are rounded when it is bound, so one schedule serves both precisions.
#[derive(Debug, Default)]
pub struct Schedule {
    passes: Vec<StoredStage>,
    sites: Vec<Site>,
    twiddles: Vec<Complex<f64>>,
    inputs: Slots,
    outputs: Slots,
    data_span: usize,
    spare_span: usize,
    visits: usize,
}

impl Schedule {
    /// An empty one, with room for so many of each.
    pub fn with_room(passes: usize, sites: usize, twiddles: usize) -> Result<Self, NoMemory> {
        let mut this = Self::default();
        try_reserve(&mut this.passes, passes)?;
        try_reserve(&mut this.sites, sites)?;
        try_reserve(&mut this.twiddles, twiddles).map(|()| this)
    }

    /// Appends twiddles, and returns the index of the first.
    pub fn add_twiddles(
        &mut self,
        twiddles: impl Iterator<Item = Complex<f64>>,
    ) -> Result<usize, NoMemory> {
        let first = self.twiddles.len();
        try_extend(&mut self.twiddles, twiddles)?;
        Ok(first)
    }

    /// Likewise, from a list.
    #[inline(never)]
    pub fn add_listed_twiddles(&mut self, twiddles: &[Complex<f64>]) -> Result<usize, NoMemory> {
        self.add_twiddles(twiddles.iter().copied())
    }

    /// Appends the roots whose exponents are j·k·`unit`: for each k below `sets`, those of each j from 1 up to the radix.
    /// They are in that order, unless each j is given its leg.
    pub fn add_twiddle_sets(
        &mut self,
        roots: &Roots,
        sets: usize,
        radix: usize,
        unit: usize,
        legs: Option<&[u32]>,
    ) -> Result<usize, NoMemory> {
        let first = self.twiddles.len();
        try_reserve(&mut self.twiddles, sets * (radix - 1))?;
        self.twiddles.resize(first + sets * (radix - 1), Complex::ONE);
        for (k, set) in self.twiddles[first..].chunks_mut(radix - 1).enumerate().skip(1) {
            match legs {
                None => roots.fill(set, k * unit, k * unit),
                Some(legs) => {
                    (1..radix).for_each(|j| set[legs[j] as usize - 1] = roots.get(j * k * unit))
                }
            }
        }
        Ok(first)
    }

    /// Appends a pass. Panics if no kernel can do it, or it names a twiddle that has not been added.
    pub fn add_pass(
        &mut self,
        operation: Operation,
        stride: usize,
        sites: impl Iterator<Item = Site>,
    ) -> Result<(), NoMemory> {
        let first = self.sites.len();
        try_extend(&mut self.sites, sites)?;
        self.check_pass(operation, stride, first)
    }

    /// Makes a pass of the sites from number `first` on.
    #[inline(never)]
    fn check_pass(
        &mut self,
        operation: Operation,
        stride: usize,
        first: usize,
    ) -> Result<(), NoMemory> {
        assert!(operation.has_kernel(), "no kernel does {operation:?}");
        let added = &self.sites[first..];
        if added.is_empty() {
            return Ok(());
        }
        let (first_slot, last_slot, last_set) =
            added.iter().fold((u32::MAX, 0, 0), |(first, last, set), site| {
                (site.slot.min(first), site.slot.max(last), site.twiddles.max(set))
            });
        let [first_slot, last_slot] =
            [first_slot, last_slot].map(|site| site / operation.sites_per_slot());
        let reach = (operation.legs() - 1).saturating_mul(stride);
        let slots = first_slot as usize..reach.saturating_add(last_slot as usize).saturating_add(1);
        assert!(slots.end <= MOST_SLOTS, "a pass reaches past any tile");
        let twiddle_count = operation.twiddle_count();

        assert!(
            twiddle_count == 0
                || (last_set as usize).saturating_add(twiddle_count) <= self.twiddles.len()
        );
        self.data_span = self.data_span.max(slots.end);
        self.visits += if operation == Operation::Turn {
            added.len() / 4
        } else {
            added.len() * operation.legs()
        };
        if let Operation::Direct { prime, roots, .. } = operation {
            assert!(roots as usize + prime - 2 <= self.twiddles.len());
            self.spare_span = self.spare_span.max(prime - 1);
        }
        try_extend(
            &mut self.passes,
            [StoredStage { operation, stride, sites: first..self.sites.len(), slots }].into_iter(),
        )
    }

    /// Says where each input goes and each output is found, once all the passes are added.
    pub fn with_slots(mut self, inputs: Vec<u32>, outputs: Vec<u32>) -> Self {
        (self.inputs, self.outputs) = (Slots::new(inputs), Slots::new(outputs));
        self.data_span = self.data_span.max(self.inputs.span).max(self.outputs.span);
        self
    }

    /// The schedule for so many transforms at once, with their inputs and outputs end to end. Each has its slots
    /// [`Schedule::spare`] after those of the one before.
    pub fn repeated(&self, copies: usize) -> Result<Self, NoMemory> {
        let offsets = (0..copies).map(|copy| (copy * self.data_span) as u32);
        let mut all = Self::default();
        all.add_listed_twiddles(&self.twiddles)?;
        for pass in self.passes() {
            let shifted =
                |by| pass.sites.iter().map(move |&site| Site { slot: site.slot + by, ..site });
            all.add_pass(
                pass.operation,
                pass.stride,
                offsets.clone().map(|by| by * pass.operation.sites_per_slot()).flat_map(shifted),
            )?;
        }
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|slots| {
            try_list(offsets.clone().flat_map(|by| slots.iter().map(move |slot| slot + by)))
        });
        Ok(all.with_slots(inputs?, outputs?))
    }

    /// The first pass, if it can read the caller's lines: its site c must have the inputs c + j·n/R as its legs.
    /// Good-Thomas's index map does not allow that.
    pub fn reading_pass(&self) -> Option<ListedPass<'_>> {
        let pass = self.passes().next()?;
        let Operation::Butterfly { family: Butterfly::Dit, radix, twiddled: false } =
            pass.operation
        else {
            return None;
        };
        let is_leg = |(leg, inputs): (usize, &[u32])| {
            inputs
                .iter()
                .zip(pass.sites)
                .all(|(&slot, site)| slot as usize == site.slot() + leg * pass.stride)
        };
        (pass.sites.len() * radix == self.len()
            && self.inputs.chunks(pass.sites.len()).enumerate().all(is_leg))
        .then_some(pass)
    }

    /// For a first pass of untwiddled butterflies on every input: each leg in turn, as the slot of its site and its input.
    pub fn gathered_legs(&self) -> Result<Option<Vec<Site>>, NoMemory> {
        let is_untwiddled = |pass: &ListedPass<'_>| {
            matches!(
                pass.operation,
                Operation::Butterfly { family: Butterfly::Dit, twiddled: false, .. }
            )
        };
        let first = self
            .passes()
            .next()
            .filter(is_untwiddled)
            .filter(|pass| pass.sites.len() * pass.operation.legs() == self.len());
        let Some(pass) = first else { return Ok(None) };
        let mut input_at = try_filled(usize::MAX, self.data_span)?;
        self.inputs.iter().enumerate().for_each(|(input, &slot)| input_at[slot as usize] = input);
        let legs = pass
            .sites
            .iter()
            .flat_map(|&site| pass.legs(site).map(move |slot| (site.slot(), slot)));
        let legs = try_list(legs.map(|(first, slot)| Site::new(first, input_at[slot])))?;
        Ok(legs.iter().all(|leg| leg.twiddles() < self.len()).then_some(legs))
    }

    /// Whether output k is in slot k.
    pub fn is_in_order(&self) -> bool {
        (0..)
            .zip(self.outputs.iter())
            .fold(self.outputs.len() == self.len(), |all, (k, &slot)| all & (slot == k))
    }

    /// The radix of the last pass, if it can write the caller's lines: its sites, their twiddles and the outputs must
    /// all be in order.
    pub fn last_radix(&self) -> Option<usize> {
        let pass = self.passes().next_back()?;
        let Operation::Butterfly { family: Butterfly::Dit, radix, twiddled: true } = pass.operation
        else {
            return None;
        };
        let first = pass.sites[0].twiddles();
        let follows = |(k, site): (usize, &Site)| {
            (site.slot(), site.twiddles()) == (k, first + k * (radix - 1))
        };
        let is_whole = [pass.sites.len(), radix * pass.stride] == [pass.stride, self.len()];
        (is_whole && pass.sites.iter().enumerate().all(follows) && self.is_in_order())
            .then_some(radix)
    }

    /// The number of inputs.
    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    pub fn inputs(&self) -> &Slots {
        &self.inputs
    }

    pub fn outputs(&self) -> &Slots {
        &self.outputs
    }

    /// The slots that a tile needs.
    pub fn span(&self) -> usize {
        self.data_span + self.spare_span
    }

    /// How many times the passes touch a slot, in all.
    pub fn visits(&self) -> usize {
        self.visits
    }

    /// The first of the slots that [`Operation::Direct`] may use as it likes.
    pub fn spare(&self) -> usize {
        self.data_span
    }

    /// The inputs, and the outputs.
    pub fn into_slots(self) -> [Slots; 2] {
        [self.inputs, self.outputs]
    }

    pub fn twiddles(&self) -> &[Complex<f64>] {
        &self.twiddles
    }

    pub fn passes(&self) -> impl DoubleEndedIterator<Item = ListedPass<'_>> + ExactSizeIterator {
        self.passes.iter().map(|&StoredStage { operation, stride, ref sites, ref slots }| {
            ListedPass {
                operation,
                stride,
                sites: &self.sites[sites.clone()],
                slots: slots.clone(),
            }
        })
    }
}

#[test]
fn a_pass_that_would_leave_its_tile_is_refused() {
    let refused = |operation, stride| {
        let mut schedule = Schedule::default();
        schedule.add_twiddles([Complex::ONE; 20].into_iter()).unwrap();
        let add = move || schedule.add_pass(operation, stride, [Site::new(1, 0)].into_iter());
        std::panic::catch_unwind(add).is_err()
    };
    let direct = |prime| Operation::Direct { prime, roots: 0, twiddled: true };
    assert!(refused(Operation::Copy, usize::MAX) && !refused(Operation::Copy, 5));
    assert!(refused(direct(14), 1) && refused(direct(18), 1));
    assert!(!refused(direct(17), 1));
}
