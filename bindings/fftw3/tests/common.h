/* What the test programs share. Those that use `X` are for double precision, unless SINGLE is defined. */

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(1)

#ifdef SINGLE
#define X(name) fftwf_##name
typedef float real;
#else
#define X(name) fftw_##name
typedef double real;
#endif
