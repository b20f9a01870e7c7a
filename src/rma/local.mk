libcore_la_SOURCES += \
    src/rma/access.c src/rma/access.h src/rma/action.c src/rma/action.h src/rma/command.c \
    src/rma/command.h src/rma/convoy.c src/rma/convoy.h src/rma/creation.c src/rma/creation.h \
    src/rma/epoch.c src/rma/epoch.h src/rma/lock.c src/rma/lock.h src/rma/regions.c \
    src/rma/regions.h src/rma/server.c src/rma/server.h src/rma/sharing.c src/rma/sharing.h \
    src/rma/signals.c src/rma/signals.h src/rma/transfer.c src/rma/transfer.h src/rma/window.h \
    src/rma/words.c src/rma/words.h
