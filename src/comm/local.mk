libcore_la_SOURCES += \
    src/comm/block.c src/comm/block.h src/comm/board.c src/comm/board.h src/comm/comm.c \
    src/comm/comm.h src/comm/context.c src/comm/context.h src/comm/group.c src/comm/group.h \
    src/comm/spread.c src/comm/spread.h src/comm/topology.c src/comm/topology.h
