libcore_la_SOURCES += \
    src/datatype/array.c src/datatype/array.h src/datatype/basic.c src/datatype/basic.h \
    src/datatype/buffer.c src/datatype/buffer.h src/datatype/bulk.c src/datatype/bulk.h \
    src/datatype/comb.c src/datatype/comb.h src/datatype/datatype.c src/datatype/datatype.h \
    src/datatype/device_combine.c src/datatype/device_combine.h src/datatype/device_sweep.c \
    src/datatype/device_sweep.h src/datatype/external32.c src/datatype/external32.h \
    src/datatype/external32_shape.c src/datatype/external32_shape.h src/datatype/footprint.c \
    src/datatype/footprint.h src/datatype/kernel.c src/datatype/kernel.h src/datatype/layout.c \
    src/datatype/layout.h src/datatype/op.c src/datatype/op.h src/datatype/recipe.c \
    src/datatype/recipe.h src/datatype/sanitizer.h src/datatype/shape.c src/datatype/shape.h \
    src/datatype/signature.c src/datatype/signature.h src/datatype/staging.c \
    src/datatype/staging.h src/datatype/survey.c src/datatype/survey.h src/datatype/sweep.c \
    src/datatype/sweep.h
