#!/usr/bin/env bash
# Tests and measures the GPU code, in under ten minutes.
#
#   run [FOLDER]    leaves a log and the benchmark's records in FOLDER [default: results]
set -uo pipefail
programs=$(cd "$(dirname "$0")/programs" && pwd) || exit
results=${1:-results}
mkdir -p "$results" || exit

# NVRTC and cuFFT are often installed off the loader's path.
toolkit=${CUDA_HOME:-/usr/local/cuda}
export PATH=$PATH:$toolkit/bin
export LD_LIBRARY_PATH=$programs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:$toolkit/lib64
wheels=$(python3 -c 'import nvidia; print(*nvidia.__path__)' 2>/dev/null)
for wheel in $wheels; do
  LD_LIBRARY_PATH+=:$wheel/cu13/lib:$wheel/cuda_nvrtc/lib:$wheel/cufft/lib
done

summary=() status=0

# step NAME SECONDS COMMAND...: the limits come to 555 seconds.
step() {
  local name=$1 limit=$2 start=$SECONDS outcome
  echo "== $name"
  timeout --signal=KILL "$limit" "${@:3}"
  case $? in
    0) outcome=passed ;;
    137) outcome="TIMED OUT" status=1 ;;
    *) outcome=FAILED status=1 ;;
  esac
  summary+=("$outcome: $name ($((SECONDS - start)) s)")
}

sanitize() {
  step "$1 of $3" "$2" compute-sanitizer --tool "$1" --error-exitcode 1 "$programs/$3"-* --ignored "${@:4}"
}

race() {
  step "benchmark: $1" "$2" "$programs/comparison" --quick --out "$results" "${@:3}"
}

everything() {
  nvidia-smi
  step "finding the GPU" 10 "$programs"/device-* --ignored gpu::a_buffer_that_nothing_would_order_is_refused
  if [ "$status" != 0 ]; then
    echo "Nothing else was run."
    return
  fi

  step "tests of cuda-jit" 10 "$programs"/device-* --ignored gpu::
  step "tests of kl-divergence" 30 "$programs"/measures-* --ignored gpu::
  step "tests of fourier-cuda" 180 "$programs"/transforms-* --ignored gpu::

  if command -v compute-sanitizer >/dev/null; then
    sanitize memcheck 35 transforms gpu::named_algorithms_in_f32 gpu::ours::device_memory
    sanitize racecheck 20 transforms gpu::ours::every_norm
    sanitize memcheck 15 measures gpu::known_answers
    sanitize racecheck 15 measures gpu::known_answers
  else
    summary+=("SKIPPED: compute-sanitizer was not found")
  fi

  race "large batches, measured plans and host slices" 165 batches --precision f32
  race "pow2, any and kl" 55 pow2 any kl --precision f32 --contender cuda,cufft,fftw
  race algorithms 20 algorithms --len 128 --contender cuda
}

{
  everything
  printf '%s\n' "" "${summary[@]}" "Log: $results/log"
  exit "$status"
} 2>&1 | tee "$results/log"
