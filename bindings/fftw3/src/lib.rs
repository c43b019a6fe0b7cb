//! FFTW's C interface, as its manual describes it, on `fourier`'s engine.
//!
//! | Module | Job |
//! |---|---|
//! | `exports` | The C functions and the Fortran subroutines, in both precisions |
//! | `arguments` | From those of the basic, advanced and guru planners to one list of axes |
//! | `plan` | What C holds a pointer to |
//! | `planner`, `wisdom` | Each precision's global state, and the text of its wisdom |

mod arguments;
mod exports;
mod plan;
mod planner;
mod wisdom;
