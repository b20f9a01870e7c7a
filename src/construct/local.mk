libcore_la_SOURCES += \
    src/construct/construct.h src/construct/dims.c src/construct/dims.h src/construct/duplicate.c \
    src/construct/intercomm.c src/construct/roster.c src/construct/roster.h src/construct/split.c \
    src/construct/split_type.c src/construct/topologies.c
