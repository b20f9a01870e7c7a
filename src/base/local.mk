libcore_la_SOURCES += \
    src/base/attribute.c src/base/attribute.h src/base/clock.h src/base/compiler.h \
    src/base/debuginfo.c src/base/debuginfo.h src/base/errhandler.c src/base/errhandler.h \
    src/base/error.c src/base/error.h src/base/error_code.c src/base/error_code.h \
    src/base/handle.c src/base/handle.h src/base/info.c src/base/info.h src/base/lock.c \
    src/base/lock.h src/base/memory.c src/base/memory.h src/base/memory_file.h src/base/mistake.c \
    src/base/mistake.h src/base/numbers.h src/base/once.c src/base/once.h src/base/pool.h src/base/range.h \
    src/base/settings.c src/base/settings.h src/base/site.c src/base/site.h src/base/text_file.c \
    src/base/text_file.h \
    src/base/yield.c src/base/yield.h
