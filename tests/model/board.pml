/*
 * The slots and outboxes of src/comm/board.c. In each round the ranks agree on who writes and who
 * reads, but each goes at its own pace, and a writer's data has any size. A reader must find the
 * data of its own round, and nobody may wait for ever.
 */
#ifndef RANKS
#define RANKS 2
#endif
#define ROUNDS (6 - RANKS)
#define RING 2
#define OUTBOX 2 /* cells; a post takes none, if it is inline, or up to all */

#define ROW (round % RING * RANKS)

/* A datum is the number of the round that wrote it. */
typedef Slot { byte round, size, place, data }
Slot slots[RING * RANKS];
byte cells[RANKS * OUTBOX];
byte finished[RANKS];

/* Rank 0 or 1 broadcasts, rank 0 gathers, or all exchange. The first to reach a round chooses. */
mtype = { from_0, from_1, to_0, all }
mtype calls[ROUNDS + 1];
#define writes(rank) (calls[round] == all || (calls[round] == from_0 && rank == 0) || \
                      (calls[round] == from_1 && rank == 1) || (calls[round] == to_0 && rank != 0))
#define reads (calls[round] != to_0 || _pid == 0)

/* Cursors only rise, so to wait for this is the same as to wait for each in turn. */
#define all_finished(n) (finished[0] >= n && finished[1] >= n && finished[RANKS - 1] >= n)

inline claim_outbox() {
    atomic {
        if
        :: head % OUTBOX + size <= OUTBOX -> position = head
        :: head % OUTBOX != 0 -> position = head + OUTBOX - head % OUTBOX /* it may rewind early */
        fi
        head = position + size
    }
    do
    :: first < end && (end - first == RING || head - positions[first % RING] > OUTBOX) ->
#ifndef MUTANT_REUSE_OUTBOX_EARLY
        all_finished(rounds[first % RING])
#endif
        first++
    :: else -> break
    od
    atomic { positions[end % RING] = position; rounds[end % RING] = round; end++ }
}

inline write_data() {
    d_step {
        slots[ROW + _pid].size = size
        slots[ROW + _pid].place = _pid * OUTBOX + position % OUTBOX
        slots[ROW + _pid].data = round
        for (i : 1 .. size) { cells[slots[ROW + _pid].place + i - 1] = round }
        i = 0; size = 0; position = 0
    }
}

inline post() {
#ifndef MUTANT_REUSE_SLOT_EARLY
    all_finished(round - RING)
#endif
    if
    :: size = 0
    :: _pid == 1 -> size = 1; claim_outbox() /* outboxes do not interact, so one shows all */
    :: _pid == 1 -> size = 2; claim_outbox()
    fi
#ifdef MUTANT_POST_BEFORE_WRITING
    slots[ROW + _pid].round = round
    write_data()
#else
    write_data()
    slots[ROW + _pid].round = round
#endif
}

inline read(writer) {
    slots[ROW + writer].round >= round
    d_step {
        assert(slots[ROW + writer].data == round)
        for (i : 1 .. slots[ROW + writer].size) {
            assert(cells[slots[ROW + writer].place + i - 1] == round)
        }
        i = 0
    }
}

active [RANKS] proctype Rank() {
    byte round, peer, size, i
    byte head, position, first, end, positions[RING], rounds[RING] /* the outbox's parcels */
    for (round : 1 .. ROUNDS) {
        atomic {
            if
            :: calls[round] == 0 -> calls[round] = from_0
            :: calls[round] == 0 -> calls[round] = from_1
            :: calls[round] == 0 -> calls[round] = to_0
            :: calls[round] == 0 -> calls[round] = all
            :: else
            fi
        }
        if
        :: writes(_pid) -> post()
        :: else
        fi
        for (peer : 0 .. RANKS - 1) {
            if
            :: reads && peer != _pid && writes(peer) -> read(peer)
            :: else
            fi
        }
        atomic {
            finished[_pid] = round
            /* Forgetting what is past spares Spin from telling such states apart. */
            calls[round] = (all_finished(round) -> 0 : calls[round])
        }
    }
}
