//! The tests that need ranks. `cargo xtask mpi-check` starts this program on several numbers of them.
//!
//! MPI starts only once in a process, so the test of its lowest thread level has a run of its own, with `single`.

mod errors;
#[path = "../../../fourier-testkit/src/memory.rs"]
mod memory;
mod resources;
mod subject;
mod traffic;
mod values;

use std::{env, panic};

use fourier_threads::rayon::ThreadPoolBuilder;
use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;

#[global_allocator]
static ALLOCATOR: memory::Counting = memory::Counting;

fn main() {
    let is_single = env::args().any(|word| word == "single");
    let level = if is_single { Threading::Single } else { Threading::Funneled };
    let (universe, given) = mpi::initialize_with_threading(level).unwrap();
    assert!(given == level || (!is_single && given > level));
    let world = universe.world();
    // Otherwise the other ranks would wait for the one that failed.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        report(info);
        SimpleCommunicator::world().abort(1)
    }));

    macro_rules! run {
        ($least:literal: $($test:path),+) => {$(
            let runs = world.size() >= $least;
            if runs {
                $test(&world);
            }
            if world.rank() == 0 {
                let verdict = if runs { "ok" } else { "skipped: it needs more ranks" };
                println!("on {} ranks, {} ... {verdict}", world.size(), stringify!($test));
            }
        )+};
    }
    if is_single {
        run!(1: resources::no_thread_starts_if_mpi_allows_only_one);
        return;
    }
    // `mpirun` may have bound this rank to one core.
    ThreadPoolBuilder::new().num_threads(3).build_global().unwrap();
    run!(1:
        values::drawn_shapes_match_the_serial_transform,
        values::every_grid_matches_it_on_awkward_shapes,
        values::threads_change_no_bit,
        errors::bad_shapes_and_grids_are_refused,
        errors::one_wrong_buffer_stops_every_rank,
        errors::one_rank_without_memory_stops_every_rank,
        resources::memory_is_two_blocks_and_a_repeat_allocates_nothing,
        resources::each_element_is_sent_once_in_each_exchange
    );
    run!(2:
        values::part_of_the_world_can_have_its_own_transform,
        errors::ranks_that_disagree_are_all_told,
        resources::exchanges_work_past_a_lowered_limit_on_counts
    );
}
