! Uses `fftw3.f03` as the manual shows, and prints numbers that must be the same on FFTW and on our library.

module fftw3
  use, intrinsic :: iso_c_binding
  implicit none
  include 'fftw3.f03'
end module

program modern
  use fftw3
  implicit none
  integer, parameter :: l = 6, m = 5
  type(C_PTR) :: plan, memory
  real(C_DOUBLE), pointer :: samples(:, :)
  complex(C_DOUBLE_COMPLEX), pointer :: bins(:, :)
  real(C_FLOAT) :: x(l, m), y(m, l)
  real(C_DOUBLE) :: add, mul, fmas
  integer :: j

  memory = fftw_alloc_complex(int((l / 2 + 1) * m, C_SIZE_T))
  call c_f_pointer(memory, samples, [2 * (l / 2 + 1), m])
  call c_f_pointer(memory, bins, [l / 2 + 1, m])
  plan = fftw_plan_dft_r2c_2d(n0=m, n1=l, in=samples, out=bins, flags=ior(FFTW_MEASURE, FFTW_UNALIGNED))
  x = reshape([(sin(0.37d0 * j * j), j = 1, l * m)], [l, m])
  samples(:l, :) = x
  call fftw_execute_dft_r2c(plan, samples, bins)
  print *, real(bins), aimag(bins)
  call fftw_flops(plan, add, mul, fmas)
  if (add + mul + fmas <= 0) error stop 'operations'
  call fftw_destroy_plan(plan)
  call fftw_free(memory)
  if (fftw_export_wisdom_to_filename(C_CHAR_'wisdom' // C_NULL_CHAR) == 0) error stop 'export'
  if (fftw_import_wisdom_from_filename(C_CHAR_'wisdom' // C_NULL_CHAR) == 0) error stop 'import'

  plan = fftwf_plan_guru64_r2r(1, [fftwf_iodim64(l, 1, m)], 1, [fftwf_iodim64(n=m, is=l, os=1)], x, y, &
                               [integer(C_FFTW_R2R_KIND) :: FFTW_REDFT10], FFTW_ESTIMATE)
  x = reshape([(sin(0.37d0 * j * j), j = 1, l * m)], [l, m])
  call fftwf_execute_r2r(plan, x, y)
  print *, y
  call fftwf_destroy_plan(plan)
end program
