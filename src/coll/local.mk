libcore_la_SOURCES += \
    src/coll/agreement.c src/coll/agreement.h src/coll/algorithm.h src/coll/audit.c \
    src/coll/audit.h src/coll/bruck.c src/coll/bundled.c src/coll/chain.c src/coll/choice.c \
    src/coll/choice.h src/coll/collective.c src/coll/collective.h src/coll/courier.c \
    src/coll/doubling.c src/coll/exchange.c src/coll/inter.c src/coll/label.c src/coll/label.h \
    src/coll/logbook.c src/coll/logbook.h src/coll/mismatch.c src/coll/mismatch.h \
    src/coll/roll_call.c src/coll/roll_call.h src/coll/schedule.c src/coll/schedule.h \
    src/coll/scratch.c src/coll/scratch.h src/coll/shared.c src/coll/shared.h \
    src/coll/shared_deal.c src/coll/shared_gather.c src/coll/shared_reduce.c \
    src/coll/shared_spread.c src/coll/sliced.c src/coll/star.c src/coll/tiered.c src/coll/tree.c \
    src/coll/verdict.c src/coll/verdict.h
