/* The interface that FFTW's manual describes, for the library of the `fourier` workspace.
 *
 * This is not FFTW, and is not by its makers. It is licensed under MIT or Apache-2.0, at your option.
 * It has double precision, as fftw_, and single precision, as fftwf_. Long double, as fftwl_, is declared so that
 * templates which name it compile. To call it, link FFTW's own libfftw3l.
 *
 * Fortran's files are made from this one. Its callers can name their arguments, so these have the manual's names.
 */
#ifndef FFTW3_H
#define FFTW3_H

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sign of the exponent. */
#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD (+1)

/* How a plan is chosen. All but ESTIMATE time the candidates, and for equally long. */
#define FFTW_ESTIMATE (1U << 6)
#define FFTW_MEASURE (0U)
#define FFTW_PATIENT (1U << 5)
#define FFTW_EXHAUSTIVE (1U << 3)
#define FFTW_WISDOM_ONLY (1U << 21)
#define FFTW_NO_TIMELIMIT (-1.0)

/* Out of place, only a complex-to-real plan writes its input, and not with PRESERVE_INPUT. */
#define FFTW_PRESERVE_INPUT (1U << 4)
#define FFTW_DESTROY_INPUT (1U << 0)

/* These change nothing. Every plan takes arrays of any alignment. */
#define FFTW_UNALIGNED (1U << 1)
#define FFTW_CONSERVE_MEMORY (1U << 2)
#define FFTW_ESTIMATE_PATIENT (1U << 7)
#define FFTW_BELIEVE_PCOST (1U << 8)
#define FFTW_NO_DFT_R2HC (1U << 9)
#define FFTW_NO_NONTHREADED (1U << 10)
#define FFTW_NO_BUFFERING (1U << 11)
#define FFTW_NO_INDIRECT_OP (1U << 12)
#define FFTW_ALLOW_LARGE_GENERIC (1U << 13)
#define FFTW_NO_RANK_SPLITS (1U << 14)
#define FFTW_NO_VRANK_SPLITS (1U << 15)
#define FFTW_NO_VRECURSE (1U << 16)
#define FFTW_NO_SIMD (1U << 17)
#define FFTW_NO_SLOW (1U << 18)
#define FFTW_NO_FIXED_RADIX_LARGE_N (1U << 19)
#define FFTW_ALLOW_PRUNING (1U << 20)

enum fourier_r2r_kind {
  FFTW_R2HC, FFTW_HC2R, FFTW_DHT,
  FFTW_REDFT00, FFTW_REDFT01, FFTW_REDFT10, FFTW_REDFT11,
  FFTW_RODFT00, FFTW_RODFT01, FFTW_RODFT10, FFTW_RODFT11
};

/* A length, and its strides in the input and in the output. */
struct fourier_iodim { int n, is, os; };
struct fourier_iodim64 { ptrdiff_t n, is, os; };

/* Complex numbers are C's own if <complex.h> came first. */
#if defined(_Complex_I) && defined(complex) && defined(I) && !defined(FFTW_NO_Complex)
typedef double _Complex fftw_complex;
typedef float _Complex fftwf_complex;
typedef long double _Complex fftwl_complex;
#else
typedef double fftw_complex[2];
typedef float fftwf_complex[2];
typedef long double fftwl_complex[2];
#endif

/* Libraries that are built for each precision spell its names with these. */
#define FFTW_CONCAT(start, end) start##end
#define FFTW_MANGLE_DOUBLE(rest) FFTW_CONCAT(fftw_, rest)
#define FFTW_MANGLE_FLOAT(rest) FFTW_CONCAT(fftwf_, rest)
#define FFTW_MANGLE_LONG_DOUBLE(rest) FFTW_CONCAT(fftwl_, rest)

/* Below, P is a precision's prefix and R is its real type. A planner's EXTRA argument is one of these. */
#define FOURIER_SIGN(P) int sign,
#define FOURIER_KINDS(P) const P##r2r_kind *kind,
#define FOURIER_NOTHING(P)

#define FOURIER_PLANNERS(P, NAME, IN, OUT, EXTRA) \
  P##plan P##plan_##NAME(int rank, const int *n, IN *in, OUT *out, EXTRA(P) unsigned flags); \
  P##plan P##plan_many_##NAME(int rank, const int *n, int howmany, \
    IN *in, const int *inembed, int istride, int idist, \
    OUT *out, const int *onembed, int ostride, int odist, EXTRA(P) unsigned flags); \
  P##plan P##plan_guru_##NAME(int rank, const P##iodim *dims, int howmany_rank, const P##iodim *howmany_dims, \
    IN *in, OUT *out, EXTRA(P) unsigned flags); \
  P##plan P##plan_guru64_##NAME(int rank, const P##iodim64 *dims, int howmany_rank, const P##iodim64 *howmany_dims, \
    IN *in, OUT *out, EXTRA(P) unsigned flags); \
  void P##execute_##NAME(const P##plan p, IN *in, OUT *out);

#define FOURIER_DFT_PLANNERS(P, NAME, IN, OUT, EXTRA) \
  FOURIER_PLANNERS(P, NAME, IN, OUT, EXTRA) \
  P##plan P##plan_##NAME##_1d(int n, IN *in, OUT *out, EXTRA(P) unsigned flags); \
  P##plan P##plan_##NAME##_2d(int n0, int n1, IN *in, OUT *out, EXTRA(P) unsigned flags); \
  P##plan P##plan_##NAME##_3d(int n0, int n1, int n2, IN *in, OUT *out, EXTRA(P) unsigned flags);

#define FOURIER_SPLIT_PLANNERS(P, R, GURU, DIM) \
  P##plan P##plan_##GURU##_split_dft(int rank, const DIM *dims, int howmany_rank, const DIM *howmany_dims, \
    R *ri, R *ii, R *ro, R *io, unsigned flags); \
  P##plan P##plan_##GURU##_split_dft_r2c(int rank, const DIM *dims, int howmany_rank, const DIM *howmany_dims, \
    R *in, R *ro, R *io, unsigned flags); \
  P##plan P##plan_##GURU##_split_dft_c2r(int rank, const DIM *dims, int howmany_rank, const DIM *howmany_dims, \
    R *ri, R *ii, R *out, unsigned flags);

#define FOURIER_PRECISION(P, R) \
  typedef struct P##plan_s *P##plan; \
  typedef struct fourier_iodim P##iodim; \
  typedef struct fourier_iodim64 P##iodim64; \
  typedef enum fourier_r2r_kind P##r2r_kind; \
  typedef void (*P##write_char_func)(char, void *); \
  typedef int (*P##read_char_func)(void *); \
  extern const char P##version[], P##cc[], P##codelet_optim[]; \
  FOURIER_DFT_PLANNERS(P, dft, P##complex, P##complex, FOURIER_SIGN) \
  FOURIER_DFT_PLANNERS(P, dft_r2c, R, P##complex, FOURIER_NOTHING) \
  FOURIER_DFT_PLANNERS(P, dft_c2r, P##complex, R, FOURIER_NOTHING) \
  FOURIER_PLANNERS(P, r2r, R, R, FOURIER_KINDS) \
  P##plan P##plan_r2r_1d(int n, R *in, R *out, P##r2r_kind kind, unsigned flags); \
  P##plan P##plan_r2r_2d(int n0, int n1, R *in, R *out, P##r2r_kind kind0, P##r2r_kind kind1, unsigned flags); \
  P##plan P##plan_r2r_3d(int n0, int n1, int n2, R *in, R *out, \
    P##r2r_kind kind0, P##r2r_kind kind1, P##r2r_kind kind2, unsigned flags); \
  FOURIER_SPLIT_PLANNERS(P, R, guru, P##iodim) \
  FOURIER_SPLIT_PLANNERS(P, R, guru64, P##iodim64) \
  void P##execute(const P##plan p); \
  void P##execute_split_dft(const P##plan p, R *ri, R *ii, R *ro, R *io); \
  void P##execute_split_dft_r2c(const P##plan p, R *in, R *ro, R *io); \
  void P##execute_split_dft_c2r(const P##plan p, R *ri, R *ii, R *out); \
  P##plan P##copy_plan(P##plan p); \
  void P##destroy_plan(P##plan p); \
  void P##flops(const P##plan p, double *add, double *mul, double *fmas); \
  double P##cost(const P##plan p); \
  double P##estimate_cost(const P##plan p); \
  void P##print_plan(const P##plan p); \
  void P##fprint_plan(const P##plan p, FILE *output_file); \
  char *P##sprint_plan(const P##plan p); \
  void *P##malloc(size_t n); \
  R *P##alloc_real(size_t n); \
  P##complex *P##alloc_complex(size_t n); \
  void P##free(void *p); \
  int P##alignment_of(R *p); \
  void P##set_timelimit(double t); \
  void P##cleanup(void); \
  int P##init_threads(void); \
  void P##plan_with_nthreads(int nthreads); \
  int P##planner_nthreads(void); \
  void P##cleanup_threads(void); \
  void P##make_planner_thread_safe(void); \
  void P##threads_set_callback(void (*)(void *(*)(char *), char *, size_t, int, void *), void *data); \
  void P##forget_wisdom(void); \
  void P##export_wisdom(P##write_char_func write_char, void *data); \
  char *P##export_wisdom_to_string(void); \
  void P##export_wisdom_to_file(FILE *output_file); \
  int P##export_wisdom_to_filename(const char *filename); \
  int P##import_wisdom(P##read_char_func read_char, void *data); \
  int P##import_wisdom_from_string(const char *input_string); \
  int P##import_wisdom_from_file(FILE *input_file); \
  int P##import_wisdom_from_filename(const char *filename); \
  int P##import_system_wisdom(void);

FOURIER_PRECISION(fftw_, double)
FOURIER_PRECISION(fftwf_, float)
FOURIER_PRECISION(fftwl_, long double)

#ifdef __cplusplus
}
#endif

#endif
