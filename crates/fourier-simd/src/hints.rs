//! Hints to the compiler and the processor, which change no result.

use core::mem::MaybeUninit;

/// Aligns the caller's stack for a `V`. The compiler does that for a variable, but not for spilled
/// registers, which would then straddle cache lines.
#[inline(always)]
pub fn align_stack<V>() {
    core::hint::black_box(&MaybeUninit::<V>::uninit());
}

/// Keeps the branch that it is in. The compiler might otherwise compute both sides, and then choose.
#[inline(always)]
pub fn keep_branch() {
    core::hint::black_box(());
}

/// The same address, whose origin the compiler then forgets.
///
/// Where a loop reaches many places at fixed distances from a moving one, the compiler would step a
/// pointer for each, and soon run out of registers. After this it keeps the one, and the distances.
#[inline(always)]
#[allow(unsafe_code, unused_mut, reason = "assembly with no instructions, on some architectures")]
pub fn opaque<X>(mut address: *const X) -> *mut X {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[allow(clippy::pointers_in_nomem_asm_block, reason = "it does not follow the pointer")]
    // SAFETY: it has no instructions.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) address, options(pure, nomem, nostack, preserves_flags));
    }
    address.cast_mut()
}

macro_rules! prefetch {
    ($name:ident, $hint:ident, $arm:literal, $into:literal) => {
        #[doc = concat!("Asks for the memory at `address`, which need not be valid, to be brought into ", $into)]
        #[inline(always)]
        #[allow(unsafe_code, unused_unsafe, unused_variables, reason = "an instruction of some architectures")]
        pub fn $name<X>(address: *const X) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 processor has this instruction, and it never faults.
            unsafe {
                core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::$hint }>(address.cast());
            }
            #[cfg(target_arch = "aarch64")]
            // SAFETY: likewise on Arm. It changes no memory, register or flag.
            unsafe {
                core::arch::asm!(concat!("prfm ", $arm, ", [{}]"), in(reg) address, options(readonly, nostack, preserves_flags));
            }
        }
    };
}

prefetch!(prefetch_near, _MM_HINT_T0, "pldl1keep", "every cache.");
prefetch!(prefetch_far, _MM_HINT_T1, "pldl2keep", "the outer caches.");
