libcore_la_SOURCES += \
    src/progress/generalized.c src/progress/generalized.h \
    src/progress/homing.c src/progress/homing.h src/progress/presence.c \
    src/progress/presence.h src/progress/progress.c src/progress/progress.h src/progress/request.c \
    src/progress/request.h src/progress/status.h src/progress/wait.c src/progress/wait.h \
    src/progress/wrapper.h
