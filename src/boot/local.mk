libcore_la_SOURCES += \
    src/boot/cpu_quota.c src/boot/cpu_quota.h src/boot/hardware.c src/boot/hardware.h \
    src/boot/host.c src/boot/host.h src/boot/identity.c src/boot/identity.h src/boot/job.c \
    src/boot/job.h src/boot/segment.c src/boot/segment.h src/boot/shortage.c src/boot/shortage.h
