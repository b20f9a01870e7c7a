/*
 * The sleep and wake handshake of src/progress/presence.c and wait.c: a writer raises a counter, and
 * sleepers wait for each of its values. Sleep has no time-out here, so a lost wake-up is a deadlock.
 *
 * The counter's store is the only one that is not sequentially consistent. It lingers in the
 * writer's store buffer until a fence, or for as long as the processor likes, though not for a
 * millisecond. The writer has that fence only on a crowded host.
 */
#define SLEEPERS 2
#define ROUNDS 2

bool is_decided, crowded;
byte counter, buffered;

/* struct presence */
short watchers;
bool watching[SLEEPERS];

/* Each sleeper's UCX worker. A message signals its descriptor only while it is armed. */
byte messages[SLEEPERS];
bool armed[SLEEPERS], signalled[SLEEPERS];

inline end_watch(sleeper) {
    atomic { ended = watching[sleeper]; watching[sleeper] = false }
    if
    :: ended -> watchers--
    :: else
    fi
}

inline net_wake(sleeper) {
    messages[sleeper]++
    atomic { signalled[sleeper] = signalled[sleeper] || armed[sleeper]; armed[sleeper] = false }
}

inline fall_asleep() {
#ifdef MUTANT_WATCH_BEFORE_COUNTING
    watching[_pid] = true
    watchers++
#else
    watchers++
    watching[_pid] = true
#endif
}

active [SLEEPERS] proctype Sleeper() {
    byte target = 1, stored
    bool ended
    is_decided
    do
    :: target > ROUNDS -> break
    :: target <= ROUNDS && counter >= target -> target++
    :: target <= ROUNDS && counter < target ->
        messages[_pid] = 0 /* net_progress() */
        atomic { signalled[_pid] = false; armed[_pid] = true }
        if
        :: messages[_pid] > 0 /* net_arm() refuses */
        :: else ->
            fall_asleep()
#ifndef MUTANT_NO_SHORT_SLEEP
            if
            :: !crowded && counter < target ->
                stored = buffered
                atomic { signalled[_pid] || counter >= stored -> stored = 0 }
            :: else
            fi
#endif
            if
#ifndef MUTANT_NO_SECOND_TEST
            :: counter >= target
#else
            :: false
#endif
            :: else -> signalled[_pid] /* net_sleep() */
            fi
            end_watch(_pid)
        fi
    od
}

active proctype Writer() {
    byte round, sleeper
    bool ended
    if
    :: crowded = true
    :: crowded = false
    fi
    is_decided = true
    for (round : 1 .. ROUNDS) {
        buffered = round
#ifndef MUTANT_NO_FENCE
        !crowded || counter == buffered
#endif
        if
        :: watchers != 0 ->
            for (sleeper : 0 .. SLEEPERS - 1) {
                end_watch(sleeper)
                if
                :: ended -> net_wake(sleeper)
                :: else
                fi
            }
        :: else
        fi
    }
}

active proctype StoreBuffer() {
end:
    do
    :: atomic { counter != buffered -> counter = buffered }
    od
}

/* Some other rank's message may end a sleep at any time. */
active proctype Stranger() {
    if
    :: net_wake(0)
    :: skip
    fi
}
