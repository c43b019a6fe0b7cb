//! Lets NumPy take a tensor of `bfloat16` by DLPack, although it has no such type.

#![allow(unsafe_code, reason = "DLPack is a C interface")]

use std::ffi::c_void;

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// The values of `DLDataTypeCode`.
const UNSIGNED: u8 = 1;
const BFLOAT: u8 = 4;

/// The start of a `DLTensor`, which is also that of a `DLManagedTensor`.
#[repr(C)]
struct Tensor {
    data: *mut c_void,
    device: [i32; 2],
    rank: i32,
    code: u8,
    bits: u8,
}

/// The start of a `DLManagedTensorVersioned`, in major version 1.
#[repr(C)]
struct Versioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: *mut c_void,
    flags: u64,
    tensor: Tensor,
}

/// If a capsule from `__dlpack__` describes `bfloat16`, makes it describe `uint16` instead, and says so.
#[pyfunction]
pub fn relabel_bfloat16(capsule: &Bound<PyCapsule>) -> PyResult<bool> {
    // SAFETY: a capsule of either name holds such a description, which was made for the one consumer who now has it.
    let tensor = unsafe {
        match capsule.pointer_checked(Some(c"dltensor_versioned")) {
            Ok(pointer) if pointer.cast::<u32>().read() != 1 => return Ok(false),
            Ok(pointer) => &mut pointer.cast::<Versioned>().as_mut().tensor,
            Err(_) => capsule.pointer_checked(Some(c"dltensor"))?.cast::<Tensor>().as_mut(),
        }
    };
    let is_bfloat16 = (tensor.code, tensor.bits) == (BFLOAT, 16);
    if is_bfloat16 {
        tensor.code = UNSIGNED;
    }
    Ok(is_bfloat16)
}
