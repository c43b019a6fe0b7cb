/* A child can make every kind of call, whatever other threads were doing when it was forked. */

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

enum { SHORT = 8, LONG = 1 << 16 };

static X(plan) halfcomplex, apart, threaded;
static real *long_row;

/* `halfcomplex` borrows room for its bins, and `apart` needs another plan to run in place. */
static void execute(void) {
  real x[SHORT + 2] = {3}, y[SHORT];
  X(execute_r2r)(halfcomplex, x, y);
  X(execute_dft_r2c)(apart, x, (X(complex) *)x);
  /* The twiddles of bin 2 are exact, where those of bin 1 round in some plans. */
  CHECK(y[2] == 3 && x[4] == 3);
}

static void execute_on_threads(void) {
  memset(long_row, 0, 2 * LONG * sizeof(real));
  long_row[0] = 3;
  X(execute)(threaded);
  CHECK(long_row[2 * LONG - 2] == 3);
}

static void plan_and_export(void) {
  X(plan) plan = X(plan_dft_1d)(12, NULL, NULL, FFTW_FORWARD, FFTW_ESTIMATE);
  char *wisdom = X(export_wisdom_to_string)();
  CHECK(plan && X(import_wisdom_from_string)(wisdom));
  X(destroy_plan)(plan), free(wisdom);
}

static void use_everything(void) {
  execute();
  plan_and_export();
  execute_on_threads();
  X(forget_wisdom)();
}

/* The alarm ends a child that hangs. */
static void in_child(void (*job)(void)) {
  int status = -1;
  pid_t child = fork();
  if (child == 0) alarm(30), job(), _exit(0);
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static atomic_int is_stepping, has_ended;
static _Thread_local int is_main;
static sem_t stopped, resumed;

/* While stepping, each allocation on another thread waits for the main thread to fork. */
void *malloc(size_t bytes) {
  extern void *__libc_malloc(size_t);
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  if (is_stepping && !is_main) {
    pthread_mutex_lock(&turn);
    sem_post(&stopped), sem_wait(&resumed);
    pthread_mutex_unlock(&turn);
  }
  return __libc_malloc(bytes);
}

static void *use_everything_once(void *unused) {
  use_everything();
  has_ended = 1;
  sem_post(&stopped);
  return unused;
}

static void stop_stepping_and_use_everything(void) {
  is_stepping = 0;
  use_everything();
}

/* Most locks are held across an allocation, and this finds each of those every time. */
static void fork_at_each_allocation(void) {
  pthread_t thread;
  int forks = 0;
  CHECK(!sem_init(&stopped, 0, 0) && !sem_init(&resumed, 0, 0));
  is_stepping = 1;
  CHECK(!pthread_create(&thread, NULL, use_everything_once, NULL));
  for (; !sem_wait(&stopped) && !has_ended; forks++) in_child(stop_stepping_and_use_everything), sem_post(&resumed);
  is_stepping = 0;
  /* A thread of the pool may still be waiting for its turn. */
  for (int threads = 0; threads < 3; threads++) sem_post(&resumed);
  pthread_join(thread, NULL);
  CHECK(forks > 20);
}

static void *keep_executing(void *unused) {
  while (!has_ended) execute();
  return unused;
}

static void fork_at_any_moment(void) {
  pthread_t thread;
  has_ended = 0;
  CHECK(!pthread_create(&thread, NULL, keep_executing, NULL));
  for (int forks = 0; forks < 500; forks++) in_child(execute);
  has_ended = 1;
  pthread_join(thread, NULL);
}

int main(void) {
  real x[SHORT], y[SHORT + 2];
  is_main = 1;
  long_row = X(alloc_real)(2 * LONG);
  halfcomplex = X(plan_r2r_1d)(SHORT, x, y, FFTW_R2HC, FFTW_ESTIMATE);
  apart = X(plan_dft_r2c_1d)(SHORT, x, (X(complex) *)y, FFTW_ESTIMATE);
  X(plan_with_nthreads)(2);
  X(complex) *z = (X(complex) *)long_row;
  threaded = X(plan_dft_2d)(256, LONG / 256, z, z, FFTW_FORWARD, FFTW_ESTIMATE);
  fork_at_each_allocation();
  fork_at_any_moment();
  return 0;
}
