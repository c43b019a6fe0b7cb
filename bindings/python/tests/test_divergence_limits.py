"""``fourier_rs.divergence`` with little memory or little stack. Each runs in a new process, which a fault would end."""

import pytest
from test_processes import on_linux, run


@on_linux
@pytest.mark.parametrize(
    ("rows", "step", "call"),
    [
        (100_000, 256 << 10, "compare_logits(a, b, tokens)"),
        (100_000, 256 << 10, "compare_logits(a, b[::-1], mask=tokens)"),
        # So many rows that their percentiles come from a digest.
        (1_100_000, 6 << 20, "compare_logits(a, b, tokens)"),
        (100_000, 256 << 10, "kl_logits(a, b)"),
        (100_000, 256 << 10, "kl_gradient(a, b)"),
        (100_000, 256 << 10, "entropy(a, b, axis=1)"),
        (100_000, 256 << 10, "jensenshannon(a, b[::-1])"),
        (100_000, 256 << 10, "pairwise_js(a, b[:2])"),
    ],
)
def test_a_lack_of_memory_at_any_point_is_a_memory_error(rows, step, call):
    run(f"""
        a, b = np.tile([1.0, 2.0], ({rows}, 1)), np.tile([5.0, 1.0], ({rows}, 1))
        tokens, failures = np.arange({rows}) // 2 % 2, 0
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        for spare in range({step}, 1 << 30, {step}):
            resource.setrlimit(resource.RLIMIT_AS, (used + spare, resource.RLIM_INFINITY))
            try:
                divergence.{call}
                break
            except MemoryError:
                failures += 1
        else:
            assert False, "it never had enough"
        assert failures
    """)


@on_linux
def test_every_call_fits_a_stack_of_64_kib():
    run("""
        import itertools, ml_dtypes
        try:
            threading.stack_size(64 << 10)
        except ValueError:
            # The C library allows no stack so small, as on Arm.
            sys.exit()

        def calls(a, b):
            divergence.entropy(a[0]), divergence.entropy(a, b, axis=1), divergence.jensenshannon(a, b, axis=1)
            divergence.pairwise_js(a, b), divergence.kl_logits(a, b), divergence.kl_logits(a, b, 2, mask=[1, 0])
            divergence.entropy(a, b), divergence.kl_gradient(a, b), divergence.kl_gradient(a[:, :9], b[:, :9])
            return str(divergence.compare_logits(a, b, [0, 1]))

        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(divergence.kl_logits, [0.0, 1.0], [1.0, 0.0]).result() > 0
            types = ["d", "f", "e", ml_dtypes.bfloat16]
            # Equal rows, and logits that are far apart, go the slower ways.
            pairs = (x[:2], x[2:4]), (x[:2], x[:2]), (1000 * x[:2], x[2:4])
            for (a, b), first, second in itertools.product(pairs, types, types):
                assert "Perplexity" in pool.submit(calls, a.astype(first), b.astype(second)).result()
    """)
