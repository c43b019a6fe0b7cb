/* Every call fits a thread with a stack of 32 KiB, on drawn problems. A call that does not ends the program. */

#include <limits.h>
#include <pthread.h>

#include "common.h"

enum { DRAWS = 600, STACK = 32 << 10, MOST_POINTS = 1 << 18, ROOM = 4 * MOST_POINTS + 8 };

static real *x, *y;

static int below(int limit) { return (int)(drand48() * limit); }

/* A power of two, a smooth number or anything, of a size that is log-uniform from 2 up. */
static int drawn_len(int most) {
  int limit = (int)(2 * pow(most / 2.0, drand48())), primes = below(3) ? 1 + 5 * below(2) : 0, len = 2;
  for (int next = 2; primes && next <= limit; next *= (int[]){2, 2, 3, 5, 7, 13}[below(primes)]) len = next;
  return primes ? len : limit;
}

static X(plan) drawn_plan(unsigned flags, int most) {
  X(iodim) axes[5];
  X(r2r_kind) kinds[4];
  int rank = below(2) ? 1 : 1 + below(4), has_batch = below(2), stride = 1 + !below(4), job = below(6);
  int is_in_place = below(2), is_by_columns = has_batch && !below(3);
  for (int i = 0; i < rank + has_batch; i++) {
    /* From the innermost. The batch is the last in the list, and the first or the last in memory. */
    X(iodim) *axis = axes + (is_by_columns ? rank - i : i < rank ? rank - 1 - i : rank);
    int len = most < 4 ? 2 : drawn_len(most);
    *axis = (X(iodim)){len, stride, stride};
    stride *= len, most /= len;
  }
  for (int i = 0; i < rank; i++) kinds[i] = (X(r2r_kind))below(11);
  real *to = is_in_place ? x : y;
  X(complex) *z = (X(complex) *)x, *w = (X(complex) *)to;
  X(iodim) *batch = axes + rank;
  int lens[4];
  for (int i = 0; i < rank; i++) lens[i] = axes[i].n;
  switch (job) {
    case 0: return X(plan_guru_dft)(rank, axes, has_batch, batch, z, w, 2 * below(2) - 1, flags);
    case 1: return X(plan_guru_split_dft)(rank, axes, has_batch, batch, x, x + ROOM, to, to + ROOM, flags);
    case 2: return X(plan_guru_r2r)(rank, axes, has_batch, batch, x, to, kinds, flags);
    case 3: return X(plan_dft)(rank, lens, z, w, FFTW_FORWARD, flags);
    case 4:
      if (below(2)) return X(plan_dft_r2c)(rank, lens, x, w, flags);
      return X(plan_guru_dft_r2c)(rank, axes, has_batch, batch, x, w, flags);
    default:
      if (below(2)) return X(plan_dft_c2r)(rank, lens, z, to, flags);
      return X(plan_guru_dft_c2r)(rank, axes, has_batch, batch, z, to, flags);
  }
}

static void plan_execute_and_print(int seed, unsigned flags, int most, FILE *sink) {
  srand48(seed);
  X(plan_with_nthreads)(1 + !below(4));
  X(plan) plan = drawn_plan(flags | (below(2) ? FFTW_PRESERVE_INPUT : 0), most);
  CHECK(plan);
  X(execute)(plan);
  X(fprint_plan)(plan, sink);
  free(X(sprint_plan)(plan));
  X(destroy_plan)(plan);
}

static void *call_everything(void *sink) {
  for (int seed = 0; seed < DRAWS; seed++) {
    plan_execute_and_print(seed, FFTW_ESTIMATE, MOST_POINTS / 8, sink);
    if (seed % 20) continue;
    plan_execute_and_print(seed, (unsigned[]){FFTW_MEASURE, FFTW_PATIENT, FFTW_EXHAUSTIVE}[seed % 3], 1 << 13, sink);
    CHECK(X(export_wisdom_to_filename)("wisdom"));
    X(forget_wisdom)();
    CHECK(X(import_wisdom_from_filename)("wisdom"));
    plan_execute_and_print(seed, FFTW_WISDOM_ONLY, 1 << 13, sink);
  }
  /* These have the largest tiles that are kept on the stack, and the deepest plans. */
  int lens[] = {512, 1024, 2048, 4096, 1 << 18, 65537, 2 * 3 * 5 * 7 * 11 * 13, 107 * 1009, 262139};
  for (int i = 0; i < 9; i++) {
    X(plan) plans[] = {X(plan_dft_1d)(lens[i], (X(complex) *)x, (X(complex) *)y, FFTW_FORWARD, FFTW_ESTIMATE),
                       X(plan_r2r_1d)(lens[i], x, y, FFTW_REDFT11, FFTW_ESTIMATE),
                       X(plan_r2r_1d)(lens[i], x, y, FFTW_HC2R, FFTW_ESTIMATE)};
    /* In place, each first makes another plan. */
    X(execute_dft)(plans[0], (X(complex) *)x, (X(complex) *)x);
    for (int j = 0; j < 3; j++) X(execute)(plans[j]), X(destroy_plan)(plans[j]);
  }
  X(export_wisdom_to_file)(sink);
  X(cleanup_threads)();
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t attributes;
  x = calloc(2 * ROOM, sizeof(real)), y = calloc(2 * ROOM, sizeof(real));
  /* On some processors no thread can have so little. */
  size_t bytes = STACK < PTHREAD_STACK_MIN ? PTHREAD_STACK_MIN : STACK;
  CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, bytes));
  CHECK(!pthread_create(&thread, &attributes, call_everything, tmpfile()));
  return pthread_join(thread, NULL);
}
