libcore_la_SOURCES += \
    src/trace/journal.h src/trace/recorded.c src/trace/recorded.h src/trace/recorder.c \
    src/trace/recorder.h src/trace/sites.c src/trace/sites.h src/trace/traffic.c \
    src/trace/traffic.h
