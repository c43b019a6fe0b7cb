/* Planning and executing under a limit on the program's memory. */

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common.h"

/* From now on, only so many more bytes can be had. */
static void leave(size_t bytes) {
  size_t pages;
  malloc_trim(0);
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fscanf(file, "%zu", &pages) == 1 && !fclose(file));
  struct rlimit limit;
  CHECK(!getrlimit(RLIMIT_AS, &limit));
  limit.rlim_cur = bytes == (size_t)-1 ? limit.rlim_max : pages * getpagesize() + bytes;
  CHECK(!setrlimit(RLIMIT_AS, &limit));
}

/* Takes all that there is, down to the smallest block, as a list. */
static void **exhaust(void) {
  void **list = NULL, **next;
  leave(0);
  for (size_t bytes = 1 << 20; bytes >= sizeof list; bytes /= 2)
    while ((next = malloc(bytes))) *next = list, list = next;
  return list;
}

/* The plan must turn an impulse into ones, with no memory left. */
static void run_with_none(X(plan) plan, X(complex) *x, size_t len) {
  memset(x, 0, len * sizeof *x);
  x[0][0] = 1;
  void **list = exhaust();
  X(execute)(plan);
  for (void **next; list; list = next) next = *list, free(list);
  leave(-1);
  CHECK(fabs(x[0][0] - 1) < 1e-4 && fabs(x[len - 1][0] - 1) < 1e-4);
  X(destroy_plan)(plan);
}

int main(void) {
  enum { SIDE = 700, PRIME = 100003 };
  X(complex) *x = X(alloc_complex)(SIDE * SIDE);
  /* Otherwise large blocks stay with the allocator once some have been freed. */
  mallopt(M_MMAP_THRESHOLD, 64 << 10);

  leave(2 << 20);
  X(plan) plan = X(plan_dft_2d)(SIDE, SIDE, x, x, FFTW_FORWARD, FFTW_MEASURE);
  CHECK(plan && !X(plan_dft_2d)(SIDE, SIDE, x, x, FFTW_FORWARD, FFTW_WISDOM_ONLY));
  run_with_none(plan, x, SIDE * SIDE);

  /* At each limit there is either no plan, or one that runs. */
  int refusals = 0, plans = 0;
  for (size_t bytes = 256 << 10; plans < 3; bytes += 256 << 10) {
    leave(bytes);
    plan = X(plan_dft_1d)(PRIME, x, x, FFTW_FORWARD, FFTW_ESTIMATE);
    plan ? run_with_none(plan, x, PRIME), plans++ : refusals++;
    leave(-1);
  }
  CHECK(refusals > 0);
  return 0;
}
