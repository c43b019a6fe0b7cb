! Calls every subroutine of the legacy interface, and prints numbers that must be the same on FFTW and on our library.

#ifdef SINGLE
#define X(name) sfftw_/**/name
#define BYTES 4
#else
#define X(name) dfftw_/**/name
#define BYTES 8
#endif

! Every array is one of reals, with room for any transform here. No two lengths, strides or kinds are alike.
program legacy
  implicit none
  include 'fftw3.f'
  integer, parameter :: room = 2000, e = FFTW_ESTIMATE, k0 = FFTW_REDFT10, k1 = FFTW_RODFT01, k2 = FFTW_DHT
  integer, parameter :: n(3) = [4, 5, 6], kinds(3) = [k0, k1, k2], wide(2) = [7, 6], wider(2) = [8, 9]
  integer, parameter :: is(2) = [1, 7], os(2) = [9, 1], batch(1) = 3, batch_is(1) = 50, batch_os(1) = 60
  real(BYTES) :: x(room), xi(room), y(room), yi(room)
  double precision :: add, mul, fmas, cost
  integer*8 :: p, copy
  integer :: found, threads, text(0:100000)
  external :: put, get

  call X(init_threads)(found)
  call X(plan_with_nthreads)(2)
  call X(planner_nthreads)(threads)
  if (found == 0 .or. threads /= 2) error stop 'threads'
  call X(set_timelimit)(10d0)

  call X(plan_dft)(p, 3, n, x, y, FFTW_BACKWARD, e); call run
  call X(plan_dft_1d)(p, 7, x, y, FFTW_FORWARD, e); call run
  call X(plan_dft_2d)(p, 4, 5, x, y, FFTW_FORWARD, e); call run
  call X(plan_dft_3d)(p, 4, 5, 6, x, y, FFTW_BACKWARD, e); call run
  call X(plan_dft_r2c)(p, 3, n, x, y, e); call run
  call X(plan_dft_r2c_1d)(p, 7, x, y, e); call run
  call X(plan_dft_r2c_2d)(p, 4, 5, x, y, e); call run
  call X(plan_dft_r2c_3d)(p, 4, 5, 6, x, y, e); call run
  call X(plan_dft_c2r)(p, 3, n, x, y, e); call run
  call X(plan_dft_c2r_1d)(p, 7, x, y, e); call run
  call X(plan_dft_c2r_2d)(p, 4, 5, x, y, e); call run
  call X(plan_dft_c2r_3d)(p, 4, 5, 6, x, y, e); call run
  call X(plan_r2r)(p, 3, n, x, y, kinds, e); call run
  call X(plan_r2r_1d)(p, 7, x, y, k0, e); call run
  call X(plan_r2r_2d)(p, 4, 5, x, y, k0, k1, e); call run
  call X(plan_r2r_3d)(p, 4, 5, 6, x, y, k0, k1, k2, e); call run

  call X(plan_many_dft)(p, 2, n, 3, x, wide, 2, 100, y, wider, 3, 250, FFTW_FORWARD, e)
  call fill; call X(execute_dft)(p, xi, yi); call show
  call X(plan_many_dft_r2c)(p, 2, n, 3, x, wide, 2, 100, y, wider, 3, 250, e)
  call fill; call X(execute_dft_r2c)(p, xi, yi); call show
  call X(plan_many_dft_c2r)(p, 2, n, 3, x, wide, 2, 100, y, wider, 3, 250, e)
  call fill; call X(execute_dft_c2r)(p, xi, yi); call show
  call X(plan_many_r2r)(p, 2, n, 3, x, wide, 2, 100, y, wider, 3, 250, kinds, e)
  call fill; call X(execute_r2r)(p, xi, yi); call show

  call X(plan_guru_dft)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, y, FFTW_BACKWARD, e); call run
  call X(plan_guru_dft_r2c)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, y, e); call run
  call X(plan_guru_dft_c2r)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, y, e); call run
  call X(plan_guru_r2r)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, y, kinds, e); call run
  call X(plan_guru_split_dft)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, xi, y, yi, e)
  call fill; call X(execute_split_dft)(p, x, xi, y, yi); call show
  call X(plan_guru_split_dft_r2c)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, y, yi, e)
  call fill; call X(execute_split_dft_r2c)(p, x, y, yi); call show
  call X(plan_guru_split_dft_c2r)(p, 2, n, is, os, 1, batch, batch_is, batch_os, x, xi, y, e)
  call fill; call X(execute_split_dft_c2r)(p, x, xi, y); call show

  call X(plan_dft_1d)(p, 60, x, y, FFTW_FORWARD, FFTW_MEASURE)
  call X(flops)(p, add, mul, fmas)
  call X(estimate_cost)(cost, p)
  if (add + mul + fmas <= 0 .or. cost <= 0) error stop 'operations'
  cost = -1
  call X(cost)(cost, p)
  if (cost < 0) error stop 'cost'
#ifdef OURS
  ! Older releases of FFTW have no copies.
  call X(copy_plan)(copy, p)
  call X(destroy_plan)(p)
  p = copy
#endif
  if (command_argument_count() > 0) call X(print_plan)(p)
  call run

  text = -1
  text(0) = 0
  call X(export_wisdom)(put, text)
  call X(forget_wisdom)
  call X(plan_dft_1d)(p, 60, x, y, FFTW_FORWARD, FFTW_WISDOM_ONLY)
  if (p /= 0) error stop 'the wisdom was not forgotten'
  text(0) = 0
  call X(import_wisdom)(found, get, text)
  call X(plan_dft_1d)(p, 60, x, y, FFTW_FORWARD, FFTW_WISDOM_ONLY)
  if (found == 0) error stop 'the wisdom was not read'
  call run
  found = -1
  call X(import_system_wisdom)(found)
  if (found < 0) error stop 'the system wisdom gave no answer'
  call X(cleanup_threads)
  call X(cleanup)

contains

  subroutine fill
    integer :: j
    if (p == 0) error stop 'there is no plan'
    x = [(sin(0.37d0 * j * j), j = 1, room)]
    xi = x(room:1:-1)
    y = 0
    yi = 0
  end subroutine

  subroutine run
    call fill; call X(execute)(p); call show
  end subroutine

  ! Each output has its own weight, so one in the wrong place changes the sum.
  subroutine show
    integer :: j
    print *, sum([(cos(1.1d0 * j * j) * y(j) + sin(0.7d0 * j * j) * yi(j), j = 1, room)])
    call X(destroy_plan)(p)
  end subroutine
end program

! A text starts with the place that has been reached.
subroutine put(letter, text)
  character :: letter
  integer :: text(0:*)
  text(0) = text(0) + 1
  text(text(0)) = ichar(letter)
end subroutine

subroutine get(code, text)
  integer :: code, text(0:*)
  text(0) = text(0) + 1
  code = text(text(0))
end subroutine
