//! What is done with a plan.

use std::ptr::null_mut;

use crate::arguments::Arrays;
use crate::plan::Plan;

export! {
    fn execute(plan: &Plan<Real>) {
        plan.execute(&plan.arrays)
    }

    fn execute_dft(plan: &Plan<Real>, x: *mut Real, y: *mut Real) {
        plan.execute(&Arrays::joined(x, y))
    }

    fn execute_dft_r2c(plan: &Plan<Real>, x: *mut Real, y: *mut Real) {
        plan.execute(&Arrays::joined(x, y))
    }

    fn execute_dft_c2r(plan: &Plan<Real>, x: *mut Real, y: *mut Real) {
        plan.execute(&Arrays::joined(x, y))
    }

    fn execute_r2r(plan: &Plan<Real>, x: *mut Real, y: *mut Real) {
        plan.execute(&Arrays::joined(x, y))
    }

    fn execute_split_dft(plan: &Plan<Real>, x_re: *mut Real, x_im: *mut Real, y_re: *mut Real, y_im: *mut Real) {
        plan.execute(&Arrays::split([x_re, x_im], [y_re, y_im]))
    }

    fn execute_split_dft_r2c(plan: &Plan<Real>, x: *mut Real, y_re: *mut Real, y_im: *mut Real) {
        plan.execute(&Arrays::split([x, null_mut()], [y_re, y_im]))
    }

    fn execute_split_dft_c2r(plan: &Plan<Real>, x_re: *mut Real, x_im: *mut Real, y: *mut Real) {
        plan.execute(&Arrays::split([x_re, x_im], [y, null_mut()]))
    }

    fn copy_plan(plan: Option<&Plan<Real>>) -> Option<Box<Plan<Real>>> {
        plan.cloned().map(Box::new)
    }

    fn destroy_plan(plan: Option<Box<Plan<Real>>>) {
        drop(plan)
    }

    fn flops(plan: &Plan<Real>, additions: *mut f64, products: *mut f64, fused: *mut f64) {
        // A radix-2 butterfly has six additions and four products.
        let all = plan.arguments.operations();
        (*additions, *products, *fused) = (0.6 * all, 0.4 * all, 0.0)
    }

    fn estimate_cost(plan: &Plan<Real>) -> f64 {
        plan.arguments.operations()
    }

    fn cost(plan: &Plan<Real>) -> f64 {
        plan.arguments.operations()
    }
}
