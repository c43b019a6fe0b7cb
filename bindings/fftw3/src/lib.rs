//! FFTW's C interface, as its manual describes it, on `fourier`'s engine.
//!
//! | Module | Job |
//! |---|---|
//! | `exports` | The C functions, in both precisions |
//! | `request` | From the arguments of the basic, advanced and guru planners to one checked list of axes |
//! | `plan` | What C holds a pointer to |
//! | `pipeline` | The engine's transforms for a request, between any copies that they need |
//! | `halfcomplex`, `loops` | The real-to-real kinds that only rearrange a spectrum, and the walk that copies take |
//! | `planner`, `wisdom` | Each precision's global state, and the text of its wisdom |

mod exports;
mod halfcomplex;
mod loops;
mod pipeline;
mod plan;
mod planner;
mod request;
mod wisdom;
