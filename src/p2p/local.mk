libcore_la_SOURCES += \
    src/p2p/brake.c src/p2p/brake.h src/p2p/buffered.c src/p2p/buffered.h src/p2p/message.c \
    src/p2p/message.h src/p2p/note.c src/p2p/note.h src/p2p/p2p.c src/p2p/p2p.h \
    src/p2p/partitioned.c src/p2p/partitioned.h
