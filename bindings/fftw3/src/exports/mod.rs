//! The C functions, and the Fortran subroutines that call them. The conditions of each are those that FFTW's manual states.

/// Defines each function in both precisions, as `Real`, and exports it under that precision's prefix.
macro_rules! export {
    (@ $module:ident $real:ident [$prefix:literal $suffix:literal] [$($c:ident)?] $(fn $name:ident $arguments:tt $(-> $result:ty)? $body:block)*) => {
        pub mod $module {
            use super::*;
            $(use crate::exports::$c as c;)?

            type Real = $real;

            $(
                #[unsafe(export_name = concat!($prefix, stringify!($name), $suffix))]
                #[allow(unused_unsafe)]
                pub unsafe extern "C" fn $name $arguments $(-> $result)? {
                    // SAFETY: the manual's conditions are those of whatever this passes the arguments to.
                    unsafe { $body }
                }
            )*
        }
    };
    // Most compilers add one underscore to a name, and those that follow f2c add two. `c` has the precision's C functions.
    (for Fortran: $($functions:tt)*) => {
        export!(@ double f64 ["dfftw_" "_"] [double] $($functions)*);
        export!(@ single f32 ["sfftw_" "_"] [single] $($functions)*);
        export!(@ double_f2c f64 ["dfftw_" "__"] [double] $($functions)*);
        export!(@ single_f2c f32 ["sfftw_" "__"] [single] $($functions)*);
    };
    ($($functions:tt)*) => {
        export!(@ double f64 ["fftw_" ""] [] $($functions)*);
        export!(@ single f32 ["fftwf_" ""] [] $($functions)*);
    };
}

mod executing;
mod fortran;
mod memory;
mod planning;
mod settings;
mod text;

mod double {
    pub use super::{
        executing::double::*, planning::double::*, settings::double::*, text::double::*,
    };
}

mod single {
    pub use super::{
        executing::single::*, planning::single::*, settings::single::*, text::single::*,
    };
}
