libcore_la_SOURCES += \
    src/cuda/abi.h src/cuda/constant.c src/cuda/constant.h src/cuda/context.c src/cuda/context.h \
    src/cuda/device.c src/cuda/device.h src/cuda/driver.c src/cuda/driver.h src/cuda/kernels.c \
    src/cuda/kernels.h src/cuda/kinds.c src/cuda/kinds.h src/cuda/memory.c src/cuda/memory.h \
    src/cuda/pin.c src/cuda/pin.h src/cuda/placement.c src/cuda/placement.h src/cuda/ptx.c \
    src/cuda/ptx.h src/cuda/slab.c src/cuda/slab.h src/cuda/watch.c src/cuda/watch.h \
    src/cuda/workspace.c src/cuda/workspace.h
