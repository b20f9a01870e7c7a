check_PROGRAMS += bench/bench bench/startup
bench_bench_SOURCES = bench/bench.c bench/bench.h bench/collectives.c bench/other_forms.c bench/messages.c \
    bench/files.c bench/one_sided.c
EXTRA_DIST += bench/compare bench/contenders bench/gpu_step.cu bench/plot.awk bench/table.awk
