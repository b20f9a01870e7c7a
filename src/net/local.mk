libcore_la_SOURCES += \
    src/net/control.c src/net/control.h src/net/crate.c src/net/crate.h src/net/devices.c \
    src/net/devices.h src/net/directory.c src/net/directory.h src/net/failure.c src/net/failure.h \
    src/net/interface.c src/net/interface.h src/net/invitation.c src/net/invitation.h \
    src/net/landing.c src/net/landing.h src/net/loan.c src/net/loan.h src/net/net.c src/net/net.h \
    src/net/packing.c src/net/packing.h src/net/parcel.c src/net/parcel.h src/net/plan.c \
    src/net/plan.h src/net/receipt.c src/net/receipt.h src/net/remote.c src/net/remote.h \
    src/net/side.c src/net/side.h src/net/signals.c src/net/ticket.c src/net/ticket.h \
    src/net/transfer.c src/net/transfer.h src/net/valgrind.c src/net/voucher.c src/net/voucher.h \
    src/net/worker.c src/net/worker.h
