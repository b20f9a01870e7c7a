libcore_la_SOURCES += \
    src/stream/allreduce.c src/stream/deferred.c src/stream/deferred.h src/stream/enqueue.c \
    src/stream/enqueue.h src/stream/gpu_choice.c src/stream/gpu_choice.h src/stream/mailbox.c \
    src/stream/mailbox.h src/stream/pairing.c src/stream/pairing.h src/stream/port.c \
    src/stream/port.h src/stream/relay.c src/stream/relay.h src/stream/stream.c \
    src/stream/stream.h
