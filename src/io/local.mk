libcore_la_SOURCES += \
    src/io/access.h src/io/aggregator.c src/io/aggregator.h src/io/collective.c src/io/disk.c \
    src/io/disk.h src/io/file.c src/io/file.h src/io/hints.c src/io/hints.h src/io/independent.c \
    src/io/operation.c src/io/operation.h src/io/payload.c src/io/payload.h src/io/pointer.c \
    src/io/pointer.h src/io/view.c src/io/view.h
