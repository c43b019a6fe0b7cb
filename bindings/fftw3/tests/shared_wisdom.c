/* FFTW finds all of its wisdom in what we export. Our library is linked statically, and the installed FFTW is loaded. */

#include <dlfcn.h>

#include "common.h"

#define QUOTED(name) #name
#define NAME_OF(name) QUOTED(name)
/* The installed FFTW's function of that name. */
#define THEIR(name) ((__typeof__(X(name)) *)dlsym(fftw, NAME_OF(X(name))))

#ifdef SINGLE
#define OTHER(name) fftw_##name
#define LIBRARY "libfftw3f.so.3"
#else
#define OTHER(name) fftwf_##name
#define LIBRARY "libfftw3.so.3"
#endif

enum Way { NAMED_FILE, STRING, STREAM, CALLBACK, WAYS };

static void *fftw;
static X(complex) x[64], y[64];

static void fftw_writes(const char *path, int len) {
  THEIR(forget_wisdom)();
  THEIR(destroy_plan)(THEIR(plan_dft_1d)(len, x, y, FFTW_FORWARD, FFTW_MEASURE));
  CHECK(THEIR(export_wisdom_to_filename)(path));
}

static int fftw_finds(const char *path, int len) {
  THEIR(forget_wisdom)();
  THEIR(import_wisdom_from_filename)(path);
  return THEIR(plan_dft_1d)(len, x, y, FFTW_FORWARD, FFTW_WISDOM_ONLY) != NULL;
}

static int we_plan(unsigned flags) { return X(plan_dft_1d)(20, x, y, FFTW_FORWARD, flags) != NULL; }

/* It lasts until the next call. */
static char *text_of(const char *path) {
  static char text[1 << 16];
  FILE *file = fopen(path, "r");
  text[fread(text, 1, sizeof text - 1, file)] = 0;
  fclose(file);
  return text;
}

static void write_text(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  fputs(text, file), fclose(file);
}

static int read_char(void *file) { return fgetc(file); }

static void write_char(char letter, void *file) { fputc(letter, file); }

static int we_import(const char *path, enum Way way) {
  if (way == NAMED_FILE) return X(import_wisdom_from_filename)(path);
  if (way == STRING) return X(import_wisdom_from_string)(text_of(path));
  FILE *file = fopen(path, "r");
  int result = way == STREAM ? X(import_wisdom_from_file)(file) : X(import_wisdom)(read_char, file);
  /* Nothing past FFTW's closing bracket was taken. */
  CHECK(ftell(file) == strstr(text_of(path), "\n)") + 2 - text_of(path));
  fclose(file);
  return result;
}

static void we_export(const char *path, enum Way way) {
  if (way == NAMED_FILE) {
    CHECK(X(export_wisdom_to_filename)(path));
  } else if (way == STRING) {
    write_text(path, X(export_wisdom_to_string)());
  } else {
    FILE *file = fopen(path, "w");
    way == STREAM ? X(export_wisdom_to_file)(file) : X(export_wisdom)(write_char, file);
    fclose(file);
  }
}

static void a_file_that_is_read_and_written_back_serves_both(enum Way in, enum Way out) {
  write_text("file", text_of("48"));
  X(forget_wisdom)();
  CHECK(!we_import("file", in) && we_plan(FFTW_MEASURE));
  we_export("file", out);
  CHECK(fftw_finds("file", 48) && !fftw_finds("file", 60));

  int looks_further = in == NAMED_FILE || in == STRING;
  char *before = strdup(text_of("file"));
  X(forget_wisdom)();
  CHECK(we_import("file", in) == looks_further && we_plan(FFTW_WISDOM_ONLY) == looks_further);
  we_export("file", out);
  CHECK(fftw_finds("file", 48) && (!looks_further || !strcmp(before, text_of("file"))));
}

static void imports_add_up_until_they_are_forgotten(void) {
  X(forget_wisdom)();
  CHECK(!we_import("48", STREAM) && !we_import("60", NAMED_FILE));
  char *once = X(export_wisdom_to_string)();
  CHECK(!we_import("48", STRING) && !strcmp(once, X(export_wisdom_to_string)()));
  we_export("file", NAMED_FILE);
  CHECK(fftw_finds("file", 48) && fftw_finds("file", 60));
  X(forget_wisdom)();
  CHECK(!strstr(X(export_wisdom_to_string)(), "fftw"));
}

static void what_fftw_would_refuse_does_not_spoil_the_rest(void) {
  char *cut = strdup(text_of("60")), *misspelt = strdup(cut), *other_build = strdup(cut);
  *strstr(cut, "\n)") = 0;
  *strrchr(misspelt, '#') = '?';
  strstr(other_build, "fftw-3")[5] = '2';
  write_text("other", other_build);
  write_text("file", text_of("48"));
  X(forget_wisdom)();
  CHECK(!we_import("file", NAMED_FILE) && !X(import_wisdom_from_string)(cut) && !X(import_wisdom_from_string)(misspelt));
  we_export("copy", STREAM);
  CHECK(fftw_finds("copy", 48) && !fftw_finds("copy", 60));

  CHECK(!we_import("other", NAMED_FILE));
  we_export("file", NAMED_FILE), we_export("other", NAMED_FILE);
  CHECK(fftw_finds("file", 48) && !strncmp(text_of("other"), "(fftw-2", 7));
}

static void each_precision_keeps_its_own(void) {
  X(forget_wisdom)();
  CHECK(!OTHER(import_wisdom_from_filename)("48") && !strstr(OTHER(export_wisdom_to_string)(), "fftw"));

  /* One stream has the other precision's wisdom, and then this one's. */
  FILE *file = tmpfile();
  OTHER(export_wisdom_to_file)(file);
  fputs(text_of("48"), file);
  rewind(file);
  CHECK(!X(import_wisdom_from_file)(file));
  we_export("file", NAMED_FILE);
  CHECK(fftw_finds("file", 48));
}

int main(void) {
  fftw = dlopen(LIBRARY, RTLD_NOW);
  CHECK(fftw && !strstr(dlsym(fftw, NAME_OF(X(version))), "fourier") && strstr(X(version), "fourier"));
  fftw_writes("48", 48), fftw_writes("60", 60);
  for (int in = 0; in < WAYS; in++)
    for (int out = 0; out < WAYS; out++) a_file_that_is_read_and_written_back_serves_both(in, out);
  imports_add_up_until_they_are_forgotten();
  what_fftw_would_refuse_does_not_spoil_the_rest();
  each_precision_keeps_its_own();
  return 0;
}
