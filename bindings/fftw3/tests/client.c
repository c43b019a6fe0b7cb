/* Holds the library to the rules of FFTW's manual that its verifier does not test. It is both C and C++. */

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

#include "common.h"

static int near(double found, double expected) { return fabs(found - expected) < 1e-9; }

static void run_once(fftw_plan plan) {
  CHECK(plan);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

static void nothing_is_scaled(void) {
  fftwf_complex *x = fftwf_alloc_complex(6);
  for (int j = 0; j < 6; j++) x[j][0] = j, x[j][1] = 1;
  for (int sign = FFTW_FORWARD; sign <= FFTW_BACKWARD; sign += 2) {
    fftwf_plan plan = fftwf_plan_dft_1d(6, x, x, sign, FFTW_MEASURE);
    fftwf_execute(plan);
    fftwf_destroy_plan(plan);
  }
  CHECK(fabs(x[5][0] - 30) < 1e-4 && fabs(x[5][1] - 6) < 1e-4);
  fftwf_free(x);
}

static void real_rows_are_padded_in_place_and_null_embeds_follow_suit(void) {
  double rows[2][6] = {{1, 2, 3, 4, NAN, NAN}, {5, 6, 7, 8, NAN, NAN}}, back[2][4];
  fftw_complex *bins = (fftw_complex *)rows;
  int n[2] = {2, 4};
  run_once(fftw_plan_many_dft_r2c(2, n, 1, rows[0], NULL, 1, 0, bins, NULL, 1, 0, FFTW_ESTIMATE));
  CHECK(near(bins[0][0], 36) && near(bins[1][1], 4) && near(bins[3][0], -16));
  run_once(fftw_plan_many_dft_c2r(2, n, 1, bins, NULL, 1, 0, back[0], NULL, 1, 0, FFTW_PRESERVE_INPUT));
  CHECK(near(back[0][0], 8) && near(back[1][3], 64));
  CHECK(near(bins[0][0], 36) && near(bins[1][1], 4) && near(bins[3][0], -16));
}

static void no_arrays_and_no_axes_are_valid(void) {
  fftw_complex x[2] = {{1, 2}, {3, 4}}, y[2] = {{7, 7}, {7, 7}};
  int n = 2;
  run_once(fftw_plan_many_dft(1, &n, 0, x, NULL, 1, 2, y, NULL, 1, 2, FFTW_FORWARD, FFTW_MEASURE));
  CHECK(y[0][0] == 7);
  run_once(fftw_plan_dft(0, NULL, x, y, FFTW_FORWARD, FFTW_MEASURE));
  CHECK(y[0][1] == 2 && y[1][0] == 7);

  double matrix[6] = {1, 2, 3, 4, 5, 6};
  fftw_iodim transposition[2] = {{2, 3, 1}, {3, 1, 2}};
  run_once(fftw_plan_guru_r2r(0, NULL, 2, transposition, matrix, matrix, NULL, FFTW_ESTIMATE));
  CHECK(matrix[1] == 4 && matrix[2] == 2 && matrix[4] == 3);
}

static void strides_may_be_negative_or_interleave(void) {
  fftw_complex x[6] = {{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}}, y[8];
  fftw_iodim64 line = {3, -1, 2}, batch = {2, -3, 3};
  run_once(fftw_plan_guru64_dft(1, &line, 1, &batch, x + 5, y, FFTW_FORWARD, FFTW_ESTIMATE));
  CHECK(near(y[0][0], 15) && near(y[3][0], 6) && near(y[2][1], -sqrt(0.75)) && near(y[7][1], sqrt(0.75)));
}

static void planning_touches_no_array(void) {
  double *x = (double *)mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fftw_plan plans[2] = {fftw_plan_dft_r2c_2d(12, 30, x, (fftw_complex *)x, FFTW_PATIENT),
                        fftw_plan_r2r_1d(360, x, x + 360, FFTW_DHT, FFTW_EXHAUSTIVE)};
  for (int i = 0; i < 2; i++) {
    CHECK(plans[i]);
    fftw_destroy_plan(plans[i]);
  }
  munmap(x, 1 << 16);
}

static void bad_arguments_give_no_plan(void) {
  fftw_complex x[4], y[4];
  double *real = x[0];
  int n = 4, huge[3] = {1 << 27, 1 << 27, 1 << 27};
  CHECK(!fftw_plan_dft_1d(0, x, y, FFTW_FORWARD, FFTW_ESTIMATE) && !fftw_plan_dft_1d(-4, x, y, FFTW_FORWARD, 0));
  CHECK(!fftw_plan_dft_1d((1 << 27) + 1, x, y, FFTW_FORWARD, 0) && !fftw_plan_dft_1d(INT_MAX, x, y, FFTW_FORWARD, 0));
  CHECK(!fftw_plan_dft_1d(4, x, y, 0, 0) && !fftw_plan_dft(-1, &n, x, y, 1, 0) && !fftw_plan_dft(1, NULL, x, y, 1, 0));
  CHECK(!fftw_plan_dft(3, huge, x, y, FFTW_FORWARD, FFTW_ESTIMATE));
  CHECK(!fftw_plan_many_dft(1, &n, -1, x, NULL, 1, 4, y, NULL, 1, 4, FFTW_FORWARD, 0));
  CHECK(!fftw_plan_r2r_1d(1, real, real, FFTW_REDFT00, 0) && !fftw_plan_r2r_1d(4, real, real, (fftw_r2r_kind)11, 0));
  fftw_iodim64 overflowing = {4, PTRDIFF_MAX / 2, 1}, line = {4, 1, 1}, batch = {(ptrdiff_t)1 << 50, 4, 5};
  CHECK(!fftw_plan_guru64_dft(1, &overflowing, 0, NULL, x, y, FFTW_FORWARD, 0));
  /* It moves its rows in place, and a copy of them could not be allocated. */
  CHECK(!fftw_plan_guru64_dft(1, &line, 1, &batch, x, x, FFTW_FORWARD, FFTW_ESTIMATE));
  CHECK(!fftw_alloc_complex(SIZE_MAX / 8));
  fftw_destroy_plan(NULL);
  fftw_free(NULL);
}

static void a_copy_outlives_its_plan(void) {
  double x[4] = {1, 2, 3, 4};
  fftw_plan plan = fftw_plan_r2r_1d(4, x, x, FFTW_R2HC, FFTW_ESTIMATE), copy = fftw_copy_plan(plan);
  fftw_destroy_plan(plan);
  run_once(copy);
  CHECK(near(x[0], 10) && near(x[3], 2) && !fftw_copy_plan(NULL));
}

/* Rust's own `fmod` sets no `errno`. */
static void the_programs_mathematics_is_still_the_systems(void) {
  volatile double zero = 0;
  errno = 0;
  CHECK(isnan(fmod(1, zero)) && errno == EDOM);
}

enum { LEN = 1 << 16 };

/* Its arrays start one real past a cache line, and it also plans. */
static void *use_plan(void *plan) {
  double *room = fftw_alloc_real(2 * LEN + 1), *x = room + 1, *y = x + LEN;
  for (int round = 1; round <= 5; round++) {
    for (int j = 0; j < LEN; j++) x[j] = j == 1 ? round : 0;
    fftw_execute_r2r((fftw_plan)plan, x, y);
    CHECK(near(y[0], round) && near(y[LEN / 2], -round) && near(y[3 * LEN / 4], -round));
    run_once(fftw_plan_r2r_1d(20 + round, x, y, FFTW_REDFT10, FFTW_ESTIMATE));
  }
  fftw_free(room);
  return NULL;
}

static void many_threads_execute_one_plan_on_new_arrays(void) {
  double x, y;
  pthread_t threads[8];
  CHECK(fftw_init_threads());
  fftw_plan_with_nthreads(2);
  CHECK(fftw_planner_nthreads() == 2 && fftwf_planner_nthreads() == 1);
  fftw_plan plan = fftw_plan_r2r_1d(LEN, &x, &y, FFTW_R2HC, FFTW_ESTIMATE | FFTW_UNALIGNED);
  for (int i = 0; i < 8; i++) CHECK(!pthread_create(threads + i, NULL, use_plan, plan));
  for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
  fftw_destroy_plan(plan);
  fftw_cleanup_threads();
}

static void a_plan_runs_in_place_though_it_was_not_made_so(void) {
  double x[6] = {1, 2, 3, 4, 0, 0};
  fftw_complex y[3];
  fftw_plan plan = fftw_plan_dft_r2c_1d(4, x, y, FFTW_ESTIMATE);
  fftw_execute_dft_r2c(plan, x, (fftw_complex *)x);
  CHECK(near(x[0], 10) && near(x[3], 2) && near(x[4], -2));
  fftw_destroy_plan(plan);
}

/* What the plan for one problem prints as, or null if there is none. */
static char *described(unsigned flags) {
  fftw_plan plan = fftw_plan_dft_2d(24, 360, NULL, NULL, FFTW_FORWARD, flags);
  char *text = plan ? fftw_sprint_plan(plan) : NULL;
  fftw_destroy_plan(plan);
  return text;
}

static void wisdom_brings_back_the_measured_plan(void) {
  CHECK(!described(FFTW_WISDOM_ONLY));
  char *measured = described(FFTW_MEASURE), *wisdom = fftw_export_wisdom_to_string();
  FILE *file = tmpfile();
  fftw_export_wisdom_to_file(file);
  fputs("more", file);
  CHECK(fftw_export_wisdom_to_filename("wisdom") && !fftw_export_wisdom_to_filename("no/such/folder"));
  for (int way = 0; way < 3; way++) {
    fftw_forget_wisdom();
    CHECK(!described(FFTW_WISDOM_ONLY));
    rewind(file);
    CHECK(way == 0   ? fftw_import_wisdom_from_string(wisdom)
          : way == 1 ? fftw_import_wisdom_from_filename("wisdom")
                     : fftw_import_wisdom_from_file(file) && fgetc(file) == '\n' && fgetc(file) == 'm');
    char *recalled = described(FFTW_WISDOM_ONLY);
    CHECK(recalled && !strcmp(recalled, measured));
    free(recalled);
  }

  fftw_forget_wisdom();
  CHECK(!fftwf_import_wisdom_from_string(wisdom) && !fftw_import_wisdom_from_filename("no such file"));
  CHECK(!fftw_import_wisdom_from_string("(fftw-3.3.10 fftw_wisdom #x1 (solver 0 #x0))"));
  wisdom[strlen(wisdom) - 2] = 0;
  CHECK(!fftw_import_wisdom_from_string(wisdom) && !described(FFTW_WISDOM_ONLY));

  /* The first format, as an editor on Windows saves it, with a name that no plan here has. */
  CHECK(fftw_import_wisdom_from_string("\xef\xbb\xbf(fourier-wisdom 1 double\r\n  1,complex:24,complex:360 00000000\r\n)"));
  char *usual = described(FFTW_WISDOM_ONLY);
  CHECK(usual);
  free(usual), free(measured), free(wisdom), fclose(file);
}

static int has_plan(unsigned flags) {
  char *text = described(flags);
  int is_there = text != NULL;
  free(text);
  return is_there;
}

static int wisdom_has(const char *text) {
  char *wisdom = fftw_export_wisdom_to_string();
  int is_there = strstr(wisdom, text) != NULL;
  free(wisdom);
  return is_there;
}

static void a_name_that_matches_no_plan_is_measured_again(void) {
  const char *names[] = {"00000000", "alone[nothing].strips[nothing]"};
  for (int i = 0; i < 2; i++) {
    char text[100];
    snprintf(text, sizeof text, "(fourier-wisdom 1 double 1,complex:24,complex:360 %s)", names[i]);
    CHECK(fftw_import_wisdom_from_string(text));
    CHECK(has_plan(FFTW_ESTIMATE) && has_plan(FFTW_WISDOM_ONLY) && wisdom_has(names[i]));
    CHECK(has_plan(FFTW_MEASURE) && !wisdom_has(names[i]) && wisdom_has("1,complex:24,complex:360 "));
  }
}

static void an_estimate_is_wisdom_only_for_estimating(void) {
  fftw_forget_wisdom();
  CHECK(!has_plan(FFTW_ESTIMATE | FFTW_WISDOM_ONLY) && has_plan(FFTW_ESTIMATE));
  CHECK(has_plan(FFTW_ESTIMATE | FFTW_WISDOM_ONLY) && !has_plan(FFTW_WISDOM_ONLY));
  char *estimated = fftw_export_wisdom_to_string();
  fftw_forget_wisdom();
  CHECK(fftw_import_wisdom_from_string(estimated));
  CHECK(has_plan(FFTW_ESTIMATE | FFTW_WISDOM_ONLY) && !has_plan(FFTW_WISDOM_ONLY));
  CHECK(has_plan(FFTW_MEASURE) && fftw_import_wisdom_from_string(estimated));
  CHECK(has_plan(FFTW_ESTIMATE) && has_plan(FFTW_WISDOM_ONLY));
  free(estimated);
}

int main(void) {
  CHECK(strstr(fftw_version, "fourier") && !strcmp(fftw_version, fftwf_version));
  nothing_is_scaled();
  real_rows_are_padded_in_place_and_null_embeds_follow_suit();
  no_arrays_and_no_axes_are_valid();
  strides_may_be_negative_or_interleave();
  planning_touches_no_array();
  bad_arguments_give_no_plan();
  a_copy_outlives_its_plan();
  the_programs_mathematics_is_still_the_systems();
  many_threads_execute_one_plan_on_new_arrays();
  a_plan_runs_in_place_though_it_was_not_made_so();
  wisdom_brings_back_the_measured_plan();
  a_name_that_matches_no_plan_is_measured_again();
  an_estimate_is_wisdom_only_for_estimating();
  fftw_cleanup();
  fftwf_cleanup();
  return 0;
}
