// Eigen's templates name all three precisions, though a program calls only those that it uses.

#define EIGEN_FFTW_DEFAULT
#include <unsupported/Eigen/FFT>

#include "../common.h"

#ifndef FOURIER_PRECISION
#error The header is not ours
#endif

template <class T> static void check() {
  Eigen::FFT<T> fft;
  std::vector<T> samples = {1, 2, 3, 4}, back;
  std::vector<std::complex<T>> bins;
  fft.fwd(bins, samples);
  fft.inv(back, bins);
  CHECK(bins[1] == std::complex<T>(-2, 2) && back == samples);
}

int main() {
  CHECK(fftw_init_threads() && strstr(fftw_version, "fourier"));
  check<float>();
  check<double>();
}
