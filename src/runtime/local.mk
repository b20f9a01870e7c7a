libcore_la_SOURCES += \
    src/runtime/exit.c src/runtime/exit.h src/runtime/runtime.c src/runtime/runtime.h \
    src/runtime/stdio_setup.c
