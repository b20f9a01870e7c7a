libcore_la_SOURCES += \
    src/diagnose/checked.c src/diagnose/checked.h src/diagnose/claim.c src/diagnose/claim.h \
    src/diagnose/deadlock.c src/diagnose/deadlock.h src/diagnose/deadlock_report.c \
    src/diagnose/deadlock_report.h src/diagnose/leftovers.c src/diagnose/leftovers.h \
    src/diagnose/names.c src/diagnose/names.h src/diagnose/observer.c src/diagnose/observer.h \
    src/diagnose/origins.c src/diagnose/origins.h src/diagnose/signals.c src/diagnose/signals.h \
    src/diagnose/source.c src/diagnose/source.h src/diagnose/stall.c src/diagnose/stall.h \
    src/diagnose/storage.c src/diagnose/storage.h src/diagnose/stray.c src/diagnose/stray.h \
    src/diagnose/variable.c src/diagnose/variable.h src/diagnose/watched.c src/diagnose/watched.h
