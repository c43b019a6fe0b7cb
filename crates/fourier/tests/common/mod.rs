//! Every named function, as data.

use fourier::{Error, Fft, Float, adhoc, planned, preprocessed};

pub type Make<T> = fn(usize) -> Result<Fft<T>, Error>;

/// Each function, with its path.
pub fn functions<T: Float>() -> Vec<(String, Make<T>)> {
    macro_rules! functions {
        ($($tier:ident: $($name:ident)*;)*) => {
            vec![$($((format!("{}::{}", stringify!($tier), stringify!($name)), $tier::$name as Make<T>),)*)*]
        };
    }
    functions! {
        adhoc: dit2 dif2 dit_split_radix chirp2 chirp235 dit235 transform;
        preprocessed: dit2 dif2 dit_split_radix chirp2 chirp235;
        planned: dit2 dif2 dit_split_radix chirp2 chirp235 decompose transform;
    }
}

/// Whether the function of that name is meant to do `len`.
pub fn supports(name: &str, len: usize) -> bool {
    match name.split_once("::").unwrap().1 {
        "dit2" | "dif2" | "dit_split_radix" => len.is_power_of_two(),
        "dit235" => 30_u128.pow(24).is_multiple_of(len as u128),
        _ => true,
    }
}
