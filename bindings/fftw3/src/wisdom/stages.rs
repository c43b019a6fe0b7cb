//! Reads the entries that the first release stored for a plan of several stages.
//!
//! It had an entry for the real transform along each halfcomplex axis, and one for any other axes. A side that it copied
//! counted as packed. Each plan now has a single entry, so such a set stands for that one.

use fourier::{Axis, Direction, Request, Role};

use super::{ESTIMATED, Wisdom};

impl Wisdom {
    /// The name of one of the stages, if each has an entry. It is [`ESTIMATED`] if any of them is.
    pub fn find_by_stages(&self, axes: &[Axis], direction: Direction) -> Option<&str> {
        let copied_sides: &[&[usize]] = &[&[], &[0], &[1], &[0, 1]];
        copied_sides.iter().filter(|_| !self.names.is_empty()).find_map(|sides| {
            let mut axes = axes.to_vec();
            sides.iter().for_each(|&side| pack(&mut axes, side));
            let names = stages(axes, direction).into_iter().map(|(axes, direction)| {
                self.find(&Request::new(&axes, direction).ok()?.0.to_string())
            });
            names.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|&name| name == ESTIMATED)
        })
    }
}

/// Closes the gaps on one side, and keeps the order of its strides.
fn pack(axes: &mut [Axis], side: usize) {
    let (mut order, mut stride) = (Vec::from_iter(axes), 1);
    order.sort_by_key(|axis| axis.strides[side].unsigned_abs());
    for axis in order {
        let len = if (axis.role, side) == (Role::Halved, 1) { axis.len / 2 + 1 } else { axis.len };
        (axis.strides[side], stride) = (stride, stride * len as isize);
    }
}

fn stages(mut axes: Vec<Axis>, direction: Direction) -> Vec<(Vec<Axis>, Direction)> {
    let mut halfcomplex = Vec::new();
    for (index, axis) in axes.iter_mut().enumerate() {
        if matches!(axis.role, Role::ToHalfcomplex | Role::FromHalfcomplex | Role::Hartley) {
            halfcomplex.push((index, axis.role == Role::FromHalfcomplex));
            axis.role = Role::Batch;
        }
    }
    let has_others = axes.iter().any(|axis| axis.role != Role::Batch);
    let mut stages = Vec::from_iter(has_others.then(|| (axes.clone(), direction)));
    for (along, is_inverse) in halfcomplex {
        // Its bins were packed, and any stage but the first worked in the output.
        let (samples, mut bins) =
            (usize::from(is_inverse || !stages.is_empty()), axes[along].len as isize / 2 + 1);
        let lines = axes.iter().enumerate().map(|(index, &Axis { len, strides, .. })| {
            if index == along {
                return Axis::halved(len, [strides[samples], 1]);
            }
            let stride = bins;
            bins *= len as isize;
            Axis::batch(len, [strides[samples], stride])
        });
        stages.push((
            lines.collect(),
            if is_inverse { Direction::Inverse } else { Direction::Forward },
        ));
    }
    stages
}
